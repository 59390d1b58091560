/* The abstract interpreter: runs one body over a bounded set of path states.
 * docs/analysis.md has its assumptions; checker.h is for code that watches the paths.
 *
 *     struct interp *interp = interp_new();                       // one for each thread
 *     struct interp_request request = {.body = body, .env = &env, .wants_sites = true};
 *     struct interp_result result;
 *     interp_run(interp, &request, arena, &result);
 *
 * A run depends only on its request and on what the environment answers. It needs a stack as deep
 * as parallel_for() gives. */
#ifndef ANALYZERS_INTERP_INTERP_H
#define ANALYZERS_INTERP_INTERP_H

#include "analyzers/interp/summary.h"
#include "model/model.h"

struct checker;

/* The program around the body. Any callback may be NULL, and may answer NULL for "not known".
 * A body must stay where it is until interp_free(): its loops and liveness are cached. */
struct interp_env {
    void *context;
    const struct model *model;
    enum world world;
    /* Any function's body. `caller` holds the call, and is the run's body or one entered from it.
     * Asked only for a function that is_inline() accepts, or that a checker steps into. */
    const struct ir_body *(*body)(void *context, const struct ir_body *caller, symbol_id function);
    /* True if the function is applied at each call instead of its summary. interp_should_inline()
     * is the intended test; one that refuses later (too deep, recursive) asks for the summary. */
    bool (*is_inline)(void *context, const struct ir_body *caller, symbol_id function);
    const struct summary *(*summary)(void *context, const struct ir_body *caller,
                                     symbol_id function);
    /* The functions that a call can run: those behind its pointer, or for a call by name the
     * callbacks that it is handed. `is_complete` is set if the pointer can be no other. */
    size_t (*targets)(void *context, const struct ir_body *caller, const struct ir_call *call,
                      const struct ir_global **targets, bool *is_complete);
    /* The initializer of a global that never changes. */
    const struct ir_body *(*constant)(void *context, const struct ir_body *user, symbol_id global);
    /* By the record's symbol or, where that is 0, by its name. */
    const struct ir_layout *(*layout)(void *context, const struct ir_body *user,
                                      const struct ir_type *record);
};

/* True for an inline function that is small enough to be applied at each call. */
bool interp_should_inline(const struct ir_body *body);

struct interp_request {
    const struct ir_body *body;
    const struct interp_env *env;
    const struct known *entry; /* NULL, or one for each parameter */
    bool wants_summary, wants_sites;

    const struct checker *checkers; /* at most 32 */
    uint32_t checker_count;
    /* For lint, and not sound: calls and locks forget only the members that the callee is known
     * to write and the locals that it is given, and never a value that has a mark. */
    bool is_trusting;
    bool
        asks_each_target; /* `before_call` sees a call through a pointer as a call of each target */
    bool ignores_locks;   /* no path holds any, so that more of them merge */
    /* 0 picks the default. */
    uint32_t max_paths; /* kept apart at one point: 8, and 32 with checkers */
    uint32_t max_depth; /* the `level` of frames: 8 */
    uint64_t max_steps; /* instructions times paths; past it, paths merge and no body is entered */
};

/* A row of caller information. */
struct value_fact {
    const char *type; /* "PARAM_VALUE", "BUF_SIZE", ...; a string constant */
    uint32_t param;
    const char *key, *value;
    const char *symbolic; /* or NULL */
};

struct site_lock {
    struct lock lock;
    bool is_certain; /* on every path here */
};

/* The paths at one call, joined. */
struct call_site {
    const struct ir_insn *insn;
    /* If not, only what the arguments' own text says is known, and there are no locks. */
    bool is_reached;
    struct known *args;   /* one for each argument */
    struct place *places; /* where each argument points */
    struct value_fact *facts;
    uint32_t fact_count;
    /* Taken since the function's entry and still held, in the order they were taken. */
    struct site_lock *held;
    uint32_t held_count;
    /* Released since the entry without having been taken: a caller's locks. */
    struct site_lock *released;
    uint32_t released_count;
    /* Taken by this call: a lock primitive's, or those that the callee returns with. */
    struct site_lock *acquired;
    uint32_t acquired_count;
    bool is_outside_interrupts; /* every path here has tested that it serves none */
    bool may_be_not_running;    /* after set_current_state() on some path */
    bool is_running;            /* on every path, the task was set running since the entry */
    uint32_t not_running_call;  /* the index of the call that set that state */
};

/* Code without a call, so that the locks stay as they are. They are given as for a site. */
struct stretch {
    bool is_reached;
    struct site_lock *held, *released;
    uint32_t held_count, released_count;
};

/* It lies in the arena given to interp_run(), and points into the bodies, summaries and entry
 * values that the run saw. */
struct interp_result {
    const struct summary *summary; /* NULL if not wanted, or mostly if the body has errors */
    /* One for each IR_CALL of the body, in the order of blocks and then of instructions. */
    struct call_site *sites;
    uint32_t site_count;
    /* With the sites: the one after each site, and then the one that starts each block. */
    struct stretch *stretches;
    bool over_budget; /* the facts are less precise, but hold */
    uint64_t steps;
};

NEVER_NULL struct interp *interp_new(void);
void interp_free(struct interp *interp);

/* A checker's hook may start another run, with another `struct interp`. */
void interp_run(struct interp *interp, const struct interp_request *request, struct arena *arena,
                struct interp_result *result);

#endif
