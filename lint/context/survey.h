/* What the checkers of this folder start from: every call of every function, with the locks that
 * the function's own code holds there.
 *
 * They work in two steps. Closures over this graph, which ignore conditions and arguments, pick
 * the few functions in which a rule can be broken; lint/context/walk.h then follows real paths
 * from those. The survey does not change once it is made. */
#ifndef LINT_CONTEXT_SURVEY_H
#define LINT_CONTEXT_SURVEY_H

#include "base/map.h"
#include "lint/context/assumptions.h"
#include "lint/context/handlers.h"

/* Locks that are the same member of the same struct, or the same global. 0 is unknown. */
typedef uint64_t lock_class;

struct lock_use {
    lock_class class;
    const char *name; /* of the class: "iser_conn.state_mutex", "devices_rwsem" */
    const char *text; /* as written: "&conn->state_mutex" */
    enum lock_kind kind;
    bool is_shared, is_try;
    bool is_wrapped;  /* its struct is only a kind of lock, so one class has many unrelated ones */
    bool is_release;  /* of a lock that the function did not take */
    bool is_released; /* among a site's `taken`: some path of the function releases it again */
    uint32_t site;    /* the call that took or released it */
    uint32_t paths;   /* among a site's `held`: on how many of the site's paths */
};

typedef VEC(struct lock_use) lock_use_vec;

/* What a callee that is no lock primitive leaves of its locks. */
enum lock_effect {
    LOCKS_UNCHANGED,
    LOCKS_CHANGED,
    LOCKS_DOUBTED, /* its summary has locks that are not to be believed */
};

struct site {
    const struct ir_insn *insn;
    const struct api_function *api;
    struct node *node;
    const struct edge *edges;
    uint32_t edge_count, block;
    uint32_t targets_at_home;           /* in the caller's folder */
    const struct handler_kind *handler; /* if the table `handlers` names the callee */
    enum handler_relation relation;
    const struct assumption *assumption; /* about its result, or NULL */

    enum lock_effect effect;
    uint32_t paths; /* that reach it; 0 in a function that has nothing to do with locks */
    lock_use_vec held, taken, asserted;
};

enum result_class {
    RESULT_ZERO = 1,
    RESULT_ERROR = 2,
    RESULT_OTHER = 4,
    ANY_RESULT = 7,
};

/* A way out of a function, with what it leaves changed. */
struct exit {
    const struct ir_block *block;
    unsigned results; /* of enum result_class; all for a void function */
    lock_use_vec locks;
    bool has_released;  /* a lock that it took on the way */
    struct ir_pos jump; /* the last goto, break or continue on the way, if it has locks */
    lint_step_vec steps;
};

/* A member that holds the function. */
struct registration {
    const char *member; /* "ib_device_ops.post_send" */
    const struct holding *holding;
};

struct node {
    const struct function *function;
    const struct ir_body *body; /* NULL if lint does not check it */
    uint64_t folder;
    struct site *sites;
    uint32_t site_count;
    VEC(struct registration) registrations;
    VEC(uint64_t) guards;   /* the tests that decide whether it takes a lock */
    VEC(struct exit) exits; /* none if all are balanced */
    VEC(uint32_t) strays;   /* the sites whose locks it leaves changed by mistake */
};

/* A function leaves with a lock that nobody releases, or releases one that nobody took. */
struct imbalance {
    const struct node *node;
    const struct exit *exit;
    const struct lock_use *lock;
};

struct lock_survey {
    struct lint lint;
    struct node *nodes; /* by the index of their function */
    size_t node_count;
    handler_kind_vec handlers;
    string_vec lock_destroyers, lock_types;
    assumption_vec assumptions;
    VEC(struct imbalance) imbalances;
    struct map sites; /* by the address of their instruction */
    struct arena arena, *thread_arenas;
};

/* For a checker's `tables`. */
extern const char *const SURVEY_TABLES[];

bool read_survey_tables(struct lint *lint, struct lock_survey *survey, struct error *err);
/* For a checker's `prepare` or `finish`. */
const struct lock_survey *lock_survey_of(struct lint *lint);

#define NODE_EACH(each, all) \
    for (struct node *each = next_node(all, NULL); each; each = next_node(all, each))
/* Steps through the functions that lint checks. */
struct node *next_node(const struct lock_survey *survey, struct node *after);

#define SITE_EACH(each, owner)                                                                    \
    for (struct site *each = (owner)->sites; each && each < (owner)->sites + (owner)->site_count; \
         each++)

static inline struct node *node_of(const struct lock_survey *survey,
                                   const struct function *function)
{
    return &survey->nodes[function->index];
}

/* NULL in a function that lint does not check. */
struct site *site_of_call(const struct lock_survey *survey, const struct ir_insn *insn);
/* The call behind an edge, if the callee runs under the caller's locks; else NULL. */
struct site *site_passing(const struct lock_survey *survey, const struct edge *edge);
/* The same, but only if that call is likely to go that way. A pointer with many targets is chosen
 * by data that we do not follow, and one into another folder may lead to any driver. */
struct site *site_followed(const struct lock_survey *survey, const struct edge *edge);
/* The function that the call names, if it has a body. */
const struct function *site_callee(const struct site *site);

const struct registration *node_registration(const struct node *node, const char *member);

/* The lock of a handler belongs to one object, and the objects of different consumers do not mix,
 * so its class depends on the `user`. */
lock_class class_named(const struct lock_survey *survey, const char *name, const struct node *user);
struct lock_use lock_use_of(const struct lock_survey *survey, const struct lock *lock,
                            const struct node *user, struct arena *arena);
/* The lock that a handler of this kind runs under. */
struct lock_use handler_lock(const struct lock_survey *survey, const struct handler_kind *kind,
                             const struct node *user);
/* NULL if there is none; releases do not count. */
const struct lock_use *find_class(const lock_use_vec *locks, lock_class class);
/* True for a lock that is only held because a callee forgot to release it. */
bool is_stray(const struct lock_survey *survey, const struct node *holder,
              const struct lock_use *lock);

/* True for one that the holder forgets itself. That is one fault, whatever follows from it. */
bool is_forgotten(const struct node *holder, const struct lock_use *lock);

/* A set of lock kinds, from a list of their names. */
bool read_lock_kinds(const struct yaml_node *node, unsigned *kinds, struct error *err);

static inline bool has_kind(unsigned kinds, enum lock_kind kind)
{
    return kinds >> kind & 1;
}

#endif
