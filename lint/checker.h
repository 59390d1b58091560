/* How to write a general checker: C that knows no API, driven by rules (model/lint_rule.h).
 *
 * Each folder below lint/ exports one list of checkers. A checker gets an instance for each world
 * (kernel, user space) in which some rule names it, and that instance serves all those rules:
 *
 *     configure   reads the rules' settings and the fact tables; always runs, to find mistakes
 *     prepare     any whole-program work of its own, on the main thread
 *     join        for each function, on some thread: take part in its interpreter run, or not
 *     leave       after that run, on the same thread
 *     finish      whatever needs all functions to have been seen, on the main thread
 *     release
 *
 * Only `configure` is required. The steps from prepare to finish are left out if none of the
 * instance's rules is on, or if the index has no code of its world. */
#ifndef LINT_CHECKER_H
#define LINT_CHECKER_H

#include "analyzers/interp/checker.h"
#include "analyzers/solve/witness.h"
#include "lint/finding.h"

/* A function with a body that parsed. */
struct lint_function {
    const struct ir_body *body;
    const struct function *function; /* its callers, callees and entries */
    int64_t body_id, file_id;
    enum world world;
    size_t index; /* in lint->functions, for arrays of a checker's own */
    /* Findings elsewhere are not shown (--in, --tree), so work can be spared. */
    bool is_selected;
    /* It is selected, lies in the folder of one that is, or is a few calls above one. `join` is
     * offered only these. */
    bool is_near_selection;
};

/* What one instance of a checker is given. */
struct lint {
    enum world world;
    lint_rule_vec rules; /* those that name the checker; some may be off (`is_on`) */
    const struct lint_rules *all_rules;
    const struct model *model;
    struct arena *arena; /* lasts until release; for the main thread only */

    /* From prepare on. */
    struct db *db;           /* for the main thread, while no other is at work */
    struct program *program; /* analyzers/program.h */
    /* Those of this world, but for system headers' and those that did not parse. */
    const struct lint_function *functions;
    size_t function_count;
    unsigned threads;

    struct lint_run *run; /* the driver's */
};

/* One function on one thread. */
struct lint_visit {
    const struct lint_function *function;
    unsigned thread;     /* below lint->threads */
    struct arena *arena; /* reset after the function */
    /* Ready for lint_interpret(): the body, the program as its environment, `is_trusting`. In
     * `join`, limits may be raised. */
    struct interp_request request;
};

struct lint_checker {
    const char *name;          /* as a rule's `checker` gives it */
    const char *const *tables; /* those that it reads, ending with NULL; any other is a mistake */
    /* Checkers with the same pass share one interpreter run of each function; NULL is the common
     * one. One that steps into callees, takes calls over or splits many paths, and so would
     * disturb or slow the others, names a pass of its own. */
    const char *pass;

    /* Returns the instance, or NULL with an error made by yaml_error(). */
    void *(*configure)(struct lint *lint, struct error *err);
    void (*prepare)(void *self);
    /* Fills in the zeroed `hooks`, with a context in visit->arena. False if the function cannot
     * matter: one that no checker joins is not run, and that is where lint's time is saved. */
    bool (*join)(void *self, struct lint_visit *visit, struct checker *hooks);
    /* `context` is that of the hooks. */
    void (*leave)(void *context, struct lint_visit *visit, const struct interp_result *result);
    void (*finish)(void *self);
    void (*release)(void *self);
};

/* Each ends with NULL. */
extern const struct lint_checker *const context_checkers[];
extern const struct lint_checker *const life_checkers[];
extern const struct lint_checker *const value_checkers[];

/* The rows of a fact table for this world, the user's last. */
lint_row_vec lint_table(struct lint *lint, const char *name);

/* What several checkers of one world have in common, for `prepare`: the first to ask makes it,
 * and it is freed after all have been released. */
struct lint_shared {
    void *(*make)(struct lint *lint);
    void (*release)(void *shared);
};

void *lint_shared(struct lint *lint, const struct lint_shared *kind);

/* The world's reading (analyzers/solve/reading.h), with every `calling-context` rule that is on. */
NEVER_NULL struct reading *lint_reading(struct lint *lint);

/* The entry of lint->functions for a body; NULL if it is not among them. */
const struct lint_function *lint_function_of(const struct lint *lint, const struct ir_body *body);

/* Equal for the functions of one folder, which is to say of one driver or program. */
uint64_t function_folder(const struct function *function);

/* Passes of a checker's own, for prepare and finish. */

/* Calls `work` for each of lint->functions, on all threads. */
void lint_each_function(struct lint *lint, void (*work)(void *context, struct lint_visit *visit),
                        void *context);
/* Runs visit->request with the thread's interpreter; not from within a hook. */
void lint_interpret(struct lint *lint, struct lint_visit *visit, struct interp_result *result);

/* Reporting. All of it is safe on any thread. */

/* A position in any body of the program. */
struct code_place lint_place(const struct ir_body *body, struct ir_pos pos);

/* Copies the finding. It is dropped if its rule is off, if it is a note that nobody asked for, or
 * if it lies in a system header. Reporting one many times is harmless: see `fault`. */
void lint_report(struct lint *lint, const struct lint_finding *finding);
/* Says that a function was not checked in full, so that silence is not taken for health. The
 * shared runs do so by themselves when they go over their budget. */
void lint_gave_up(struct lint *lint, const struct function *function);

#endif
