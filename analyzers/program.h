/* The whole program: functions, the call graph through pointers, callbacks and summaries.
 *
 * Once loaded it does not change, and threads can share it. It holds no bodies: the tasks of
 * solve/pass.h read them from `db` under a lock, so do not use `db` while a pass is at work. */
#ifndef ANALYZERS_PROGRAM_H
#define ANALYZERS_PROGRAM_H

#include "analyzers/component.h"
#include "analyzers/evidence.h"
#include "analyzers/interp/interp.h"
#include "db/db.h"
#include "db/flow.h"

struct program;
struct function;

/* One call can run one function. */
struct edge {
    struct function *caller, *callee;
    uint32_t site; /* a body's calls count from 0, block by block */
    uint32_t line;
    enum edge_kind kind;
    bool passes_arguments; /* the call's arguments are the callee's parameters */
    /* The callee runs under the caller's locks and in its context. Not so for a deferred call, nor
     * for the dispatch site of a callback whose context the model gives: see `struct entry`. */
    bool passes_context;
    uint32_t from_param; /* if the caller was given the callee: 1 + that parameter's number */
    bool is_followed;    /* lint's paths run the callee at this call */
    bool is_per_object, is_per_driver; /* as in `struct api_callback` */
    /* High if the call can run nothing else; medium if data chooses among functions of a closed
     * set; low if that set holds the callbacks of unrelated users. */
    enum confidence confidence;
    const struct api_callback
        *receive_entry; /* the member that it goes through, if that receives */
};

/* A way into a function that is no call in the index: a work item, an interrupt, a completion. */
struct entry {
    enum api_context context; /* CONTEXT_CALLER: whatever unindexed code calls it in */
    bool receives;            /* a receive entry */
    const char *through;      /* "work_struct.func", "request_irq"; NULL if it is not known */
    const struct function *registrar; /* the function or table that names the callback */
    uint32_t line;
    const struct function *queue_maker; /* where the queue's context was chosen, or NULL */
    uint32_t queue_line;
    const char *queue_choice; /* "IB_POLL_SOFTIRQ" */
};

/* A row of the `body` table: a function, or the initializer of a static object. */
struct function {
    uint32_t index; /* in program_functions() */
    int64_t body_id, file_id, tree_id;
    int64_t linked_tree_id; /* a module's kernel; else `tree_id` */
    symbol_id symbol;
    const char *name, *tree, *path;
    const char *written_name; /* as its author knows it, which differs if a macro made it */
    uint32_t line;
    struct component *component; /* NULL in a header that lies apart from sources */
    enum world world;
    bool is_initializer, is_static, has_errors;
    bool is_system;           /* from a header outside the tree */
    bool is_inline;           /* small enough to be applied at each call */
    bool is_used;             /* false for a header's function that no source file needs */
    bool has_sites;           /* it has calls whose facts are stored */
    bool meets_drivers;       /* a call through a `per_driver` member lies in it or below it */
    bool is_open;             /* code outside the index may call it too */
    struct function *variant; /* the next body of the same symbol, compiled with another meaning */

    VEC(struct edge) calls;           /* by site; only to functions that have a body */
    VEC(const struct edge *) callers; /* from used functions only */
    VEC(struct entry) entries;
    VEC(const struct holding *) holders; /* the stores of it in members */

    struct function_state *state; /* for analyzers/ itself */
};

typedef VEC(struct function) function_vec;

/* Takes summaries from what `index` stored, and works out in memory those that are missing or were
 * made with another model. Writes nothing. `db` and `model` must outlive the program. It is for
 * lint, and so has ir_assume_loaded(). */
struct program *program_load(struct db *db, const struct model *model, unsigned jobs,
                             struct error *err);
void program_free(struct program *program);
/* False if a body turned out to be damaged or the database failed. */
bool program_ok(struct program *program, struct error *err);

/* By tree, path and line. */
const function_vec *program_functions(const struct program *program);
/* The first body of a function or of an object's initializer; NULL if it has none. */
const struct function *program_find(const struct program *program, symbol_id symbol);

/* For a body that a task or the environment gave. */
NEVER_NULL const struct function *program_function_of(const struct ir_body *body);

/* Changes with this build and the model: nothing derived from the program outlives it. */
uint64_t program_version(const struct program *program);
/* Equal for the functions of one folder, which is to say of one driver or program. */
uint64_t function_folder(const struct function *function);

/* Every edge of a call in such a body, whether or not other targets may exist. */
const struct edge *program_targets(const struct ir_body *body, const struct ir_call *call,
                                   size_t *count);

/* A function that a member can hold. */
struct holding {
    symbol_id member, function;
    const char *owner_name, *member_name;
    const struct function *store; /* the function or table that has the store */
    struct ir_pos pos;
    const struct function *origin; /* where the function is named */
    uint32_t origin_line;
};

typedef VEC(struct holding) holding_vec;

#endif
