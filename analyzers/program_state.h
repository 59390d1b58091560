/* The inside of a `struct program`, for the files of analyzers/, and the steps that build it. */
#ifndef ANALYZERS_PROGRAM_STATE_H
#define ANALYZERS_PROGRAM_STATE_H

#include <pthread.h>
#include <stdatomic.h>

#include "analyzers/graph/outline.h"
#include "analyzers/program.h"
#include "analyzers/solve/memo.h"
#include "db/bodies.h"
#include "db/flow_writer.h"

typedef VEC(struct function *) function_list;

struct program_tree {
    int64_t id, linked_id;
    const char *name;
    enum world world;
    bool is_one_program; /* with its `main` */
    bool is_whole;       /* and all of it parsed: no other code calls its functions */
};

struct program_file {
    int64_t id;
    const struct program_tree *tree;
    const char *path;
    struct component *component;
    uint32_t rank; /* by tree and path */
    bool is_system;
    bool is_unit;   /* it is compiled by itself, as a header is that lint is given */
    bool is_public; /* a header that other code may include; in a kernel, one apart from sources */
    uint64_t bindings_hash;
};

/* The functions that a call can run, for the interpreter to follow: those behind its pointer, or
 * the callbacks that it hands to code without a body. */
struct target_set {
    uint32_t site;
    bool is_complete;
    bool is_trusted;  /* lint takes it for complete */
    bool is_contract; /* a public table of operations, or very many functions */
    VEC(struct ir_global) targets;
};

/* A function's address goes where we cannot see its calls. */
struct escape {
    symbol_id function;
    symbol_id through; /* the member, variable or function that gets it; or 0 */
    uint32_t line, column;
};

/* A function that a call can run besides the one it names; it may have no body. */
struct target {
    uint32_t site;
    symbol_id function;
    enum edge_kind kind;
};

/* What a run found, in the forms that are stored. */
struct call_facts {
    struct blob facts; /* db/stored_facts.h, compressed */
    struct blob args;  /* site_args.h */
    struct blob locks; /* site_locks.h */
    bool over_budget;
};

struct function_state {
    const struct program_file *file;
    uint64_t stamp;
    struct outline outline;
    bool has_outline; /* in the database, from an earlier analysis */
    VEC(struct target) targets;
    VEC(struct escape) escapes; /* of the functions that it names */
    VEC(struct target_set) followed_calls;
    function_list needs; /* the functions whose summaries its run may use */
    uint32_t cycle;      /* shared by those that need each other; a callee's is never greater */

    struct memo memo;
    bool memo_changed;
    uint32_t position;   /* in the order of the current pass */
    atomic_bool is_done; /* in the current pass */

    /* Set when they are first needed. */
    _Atomic(uint64_t) hash, callers_hash; /* see environment.h */
    atomic_bool has_summary;
    const struct summary *summary;
    _Atomic(const struct args_index *) args, plain_args;

    /* Set if this process made the plain run. */
    struct blob summary_bytes;
    const struct call_facts *plain;
};

struct worker {
    struct interp *interp;
    struct arena bodies;  /* lasts as long as `interp` */
    struct map body_of;   /* those, by the function's index */
    struct arena scratch; /* for one function */
    struct arena kept;    /* until program_free() */
};

struct program {
    struct db *db;
    const struct model *model;
    int64_t version;     /* analysis_version() */
    bool stores;         /* results go into the database */
    bool has_memos;      /* what the database holds was made by this program and this model */
    bool is_summarising; /* the plain runs are under way */
    unsigned jobs;
    struct worker *workers;

    pthread_mutex_t lock; /* for `db`, `arena` and `failure` while threads are at work */
    struct arena arena;
    bool has_failed;
    struct error failure;

    pthread_mutex_t progress_lock;
    pthread_cond_t progress; /* a function is done */
    atomic_uint waiting;

    struct ir_reader *ir;
    struct map files;     /* by id */
    struct map by_symbol; /* the first of a symbol's bodies */
    struct map namesakes; /* by symbol, for a variable whose name is not its alone: where it lies */
    struct map layouts;   /* see layouts.h */
    function_vec functions;
    holding_vec holdings;
    struct cycle *cycles; /* in the order of work, once schedule.c has found it */
    size_t cycle_count;
};

/* Nothing may sleep under the lock. */
static inline bool makes_atomic(const struct function *function, const struct lock *lock)
{
    return function->world == WORLD_KERNEL && lock_kind_is_atomic(lock->kind);
}

/* Loads the functions, builds the call graph and brings the summaries up to date. */
struct program *program_build(struct db *db, const struct model *model, unsigned jobs, bool stores,
                              struct error *err);

/* Changes with this program's code, the model and the names of locks: nothing stored outlives it.
 */
int64_t analysis_version(struct db *db, const struct model *model);

/* Decodes a body into `arena`. A damaged one comes back empty, with `has_errors`. */
NEVER_NULL const struct ir_body *
program_decode(struct program *program, const struct function *function, struct arena *arena);
/* The site number of a call in such a body. */
uint32_t program_site_of(const struct ir_body *body, const struct ir_call *call);

/* Any thread may use these two. The blob is copied into `arena`. */
struct blob program_read(struct program *program, enum body_table table, int64_t body_id,
                         struct arena *arena);
void program_write(struct program *program, enum body_table table, int64_t body_id,
                   struct blob blob);

#endif
