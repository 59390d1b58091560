/* The trusting reading of the program, which lint works from: a record of every call, and visits.
 *
 * A visit is one run of a function on paths that look real, with its callees acting by their
 * summaries. It notes the state in which each call is reached. Every function that handles locks is
 * visited once knowing nothing of its callers, from callees to callers; confirm() asks for further
 * visits, with what a chain of calls says of the arguments. Nothing here points into a body, and
 * none of it reaches caller information. */
#ifndef ANALYZERS_SOLVE_READING_H
#define ANALYZERS_SOLVE_READING_H

#include <pthread.h>

#include "analyzers/solve/section.h"
#include "analyzers/solve/witness.h"
#include "model/context_rule.h"
#include "model/lock_tables.h"

enum {
    MAX_CONTEXT_RULES = 64
};

/* A bit for each of the reading's context rules. */
typedef uint64_t rule_set;

/* Locks that are the same member of the same struct, or the same global. 0 is unknown. */
typedef uint64_t lock_class;

struct lock_use {
    lock_class class;
    const char *name; /* of the class: "iser_conn.state_mutex", "devices_rwsem" */
    const char *text; /* as written: "&conn->state_mutex" */
    struct place place;
    enum lock_kind kind;
    bool is_shared, is_try;
    bool is_wrapped;  /* its struct is only a kind of lock, so one class has many unrelated ones */
    bool is_release;  /* of a lock that the function did not take */
    bool is_released; /* among a call's `taken`: some path of the function releases it again */
    bool is_another;  /* among a state's `held`: a test has told it from the one waited for */
    uint32_t site;    /* the call that took or released it */
    uint32_t paths;   /* among those `held`: on how many paths it certainly is */
};

typedef VEC(struct lock_use) lock_use_vec;

struct call_record {
    struct function_record *caller;
    struct ir_pos pos;
    const char *name;   /* as written */
    uint64_t first_arg; /* a hash of its text */
    const struct api_function *api;
    const struct function *callee; /* the one that it names, if that has a body */
    const struct edge *edges;
    uint32_t edge_count, block;
    bool is_conditional; /* the function can return without making it */
    bool returns_pointer, is_guarded;
    bool targets_agree; /* it goes through a pointer, and all targets change locks */
    const struct handler_kind *handler; /* if the table `handlers` names the callee */
    enum handler_relation relation;
    const struct assumption *assumption; /* about its result, or NULL */

    rule_set may_break; /* its text allows that it is a forbidden call */
    rule_set
        is_decided; /* the rule says all there is to say, and the callee's body does not count */
    rule_set by_own_flag; /* it depends on an argument that is no parameter of the caller's */

    /* From the first visit; empty in a function that has nothing to do with locks. */
    uint32_t paths;
    lock_use_vec held, taken, asserted;
};

/* A way out of a function, with what it leaves changed. */
struct exit {
    uint32_t block;
    struct ir_pos pos;
    unsigned results; /* of enum result_class; all for a void function */
    lock_use_vec locks;
    bool has_released;  /* a lock that it took on the way */
    struct ir_pos jump; /* the last goto, break or continue on the way, if it has locks */
    witness_vec witness;
};

/* A member that holds the function. */
struct registration {
    const char *member; /* "ib_device_ops.post_send" */
    const struct holding *holding;
};

struct function_record {
    const struct function *function;
    struct ir_pos pos;
    bool is_read; /* false in another world, for a system header, a lock primitive or errors */
    bool handles_locks, is_over_budget;
    VEC(struct call_record) calls; /* by site */
    VEC(struct registration) registrations;
    VEC(uint64_t) guards;     /* the tests that decide whether it takes a lock */
    VEC(struct lock) demands; /* it always asserts these, but only its caller knows their class */
    VEC(struct lock) awaits;  /* likewise, those that it may take and release again */
    VEC(struct exit) exits;   /* none if all are balanced */
    struct blob summary_bytes;
    const struct summary *summary; /* if it has `exits` */
    uint64_t hash;                 /* of all that its first visit found */
};

/* A member of an argument's object that is known to point at something else. */
struct alias {
    uint32_t arg;
    int32_t offset; /* from where the argument points */
    struct place target;
};

typedef VEC(struct alias) alias_vec;

/* A call as some paths of a visit reach it. */
struct call_state {
    const struct call_record *call;
    symbol_id target; /* the function behind its pointer, if the paths know it */
    lock_use_vec held;
    struct lock_use awaited; /* what it waits for, if it `waits` */
    bool waits;
    rule_set breaks;
    rule_set knows_context;  /* the paths have asked which context they are in */
    bool has_null_object;    /* its first argument is NULL, */
    bool has_new_object;     /* has just been made, */
    bool has_other_object;   /* or has been told from the function's first parameter */
    bool may_return_nonzero; /* the function, afterwards; known under ASSUME_ALL_BUT_PUTS */
    uint32_t arg_count;
    struct known *args; /* as far as they can decide a branch */
    struct place *places;
    alias_vec aliases;
    uint64_t args_hash;
};

/* Which rows of the table `assumptions` a visit applies. */
enum assuming {
    ASSUME_ALL,
    ASSUME_ALL_BUT_PUTS, /* a reference may be the last */
};

struct visit_request {
    const struct function_record *function;
    const struct call_state *from;   /* the call that gives it its arguments; or NULL */
    const struct method_row *method; /* the flag that is clear on entry; or NULL */
    enum assuming assuming;
};

struct visit {
    VEC(struct call_state) states;
    bool is_over_budget;
};

struct reading {
    struct program *program;
    enum world world;
    struct pass pass; /* the first visits */
    struct lock_tables tables;
    VEC(struct context_rule) context_rules;
    struct function_record *functions;              /* by their index */
    VEC(const struct function_record *) unbalanced; /* those with `exits`, callees first */
    struct arena arena;

    pthread_mutex_t lock; /* for `visits` */
    struct map visits;
};

/* For a pass before the reading. A small struct that is the type of several members is taken for a
 * kind of lock, if it has one. */
void survey_lock_types(struct task *task);

/* The tables and the context rules must be filled in. */
void reading_make(struct reading *reading, struct solver *solver);
void reading_free(struct reading *reading);

/* Remembered, and the same on any thread. */
NEVER_NULL const struct visit *
reading_visit(struct reading *reading, const struct visit_request *request, struct worker *worker);

/* Calls `work` for each function that is read, on all threads. The worker's scratch memory lasts
 * for one function. */
void reading_each(struct reading *reading,
                  void (*work)(void *context, const struct function_record *function,
                               struct worker *worker),
                  void *context);

static inline struct function_record *record_of(const struct reading *reading,
                                                const struct function *function)
{
    return &reading->functions[function->index];
}

#define RECORD_EACH(record, reading)                                          \
    for (struct function_record *record = next_record(reading, NULL); record; \
         record = next_record(reading, record))
struct function_record *next_record(const struct reading *reading, struct function_record *after);

/* The call behind an edge, if both ends are read and the callee runs under the caller's locks. */
const struct call_record *call_of_edge(const struct reading *reading, const struct edge *edge);
/* Likewise, but NULL too if locks and contexts are not followed along it. */
const struct call_record *call_followed(const struct reading *reading, const struct edge *edge,
                                        bool follows_doubts);
/* The kind of handler that the function is; or NULL. */
const struct handler_kind *handler_kind_of(const struct reading *reading,
                                           const struct function_record *function);
/* NULL if that member does not hold the function. */
const struct registration *registration_in(const struct function_record *function,
                                           const char *member);
/* NULL if there is none; releases do not count. */
const struct lock_use *find_class(const lock_use_vec *locks, lock_class class);

/* The lock that a handler of this kind runs under. It belongs to one object, and the objects of
 * different consumers do not mix, so its class depends on the `user`. */
struct lock_use handler_lock(const struct handler_kind *kind, const struct function *user);
/* The record of the function that the call names, if it returns with other locks than it got. */
const struct function_record *lock_wrapper_of(const struct reading *reading,
                                              const struct call_record *call);
/* The callee's exits differ in their locks, and its result does not say which was taken. */
bool is_vague_wrapper(const struct reading *reading, const struct call_record *call,
                      bool is_release);
/* It names an inline that calls such a wrapper to release, and whose own exits are balanced. */
bool is_balanced_inline(const struct reading *reading, const struct call_record *call);

static inline uint32_t site_of(const struct call_record *call)
{
    return (uint32_t)(call - call->caller->calls.items);
}

#endif
