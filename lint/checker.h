/* How to write a general checker: C that knows no API, driven by rules (model/lint_rule.h).
 *
 * A checker gets an instance for each world (kernel, user space) in which some rule names it, and
 * that instance serves all those rules:
 *
 *     configure   reads the rules' settings and the fact tables; always runs, to find mistakes
 *     survey      states facts about the text of each function, in one pass for all checkers
 *     check       on the main thread: runs passes and domains, and reads their facts
 *     release
 *
 * Only `configure` is required. `survey` and `check` are left out if none of the instance's rules
 * is on, or if the index has no code of its world. A checker walks no calls and keeps no bodies of
 * its own: analyzers/solve/pass.h says what its tasks may do. */
#ifndef LINT_CHECKER_H
#define LINT_CHECKER_H

#include "analyzers/solve/domain.h"
#include "analyzers/solve/witness.h"
#include "lint/report/verdict.h"
#include "lint/summary.h"

/* What one instance of a checker is given. */
struct lint {
    enum world world;
    lint_rule_vec rules; /* those that name the checker; some may be off (`is_on`) */
    const struct lint_rules *all_rules;
    const struct model *model;
    struct arena *arena; /* lasts until release; for the main thread only */
    uint64_t name;       /* a hash of the checker's */

    /* From `survey` on. */
    struct db *db; /* for the main thread, while no pass is at work */
    struct program *program;
    struct solver *solver;
    uint64_t basis; /* the checker adds a hash of whatever else its tasks will read */

    /* The functions whose summaries are asked for. A domain's sections get there by themselves. */
    worded_summary_vec summaries;

    struct lint_run *run; /* the driver's */
};

struct lint_checker {
    const char *name;          /* as a rule's `checker` gives it */
    const char *const *tables; /* those that it reads, ending with NULL; any other is a mistake */

    /* Returns the instance, or NULL with an error made by yaml_error(). */
    void *(*configure)(struct lint *lint, struct error *err);
    void (*survey)(void *self, struct task *task);
    void (*check)(void *self);
    void (*release)(void *self);
};

/* The rows of a fact table for this world, the user's last. */
lint_row_vec lint_table(struct lint *lint, const char *name);

/* What several checkers of one world have in common, for `check`: the first to ask makes it, and
 * it is freed after all have been released. */
struct lint_shared {
    void *(*make)(struct lint *lint);
    void (*release)(void *shared);
};

void *lint_shared(struct lint *lint, const struct lint_shared *kind);

/* The world's reading (analyzers/solve/reading.h), with every `calling-context` rule that is on. */
NEVER_NULL struct reading *lint_reading(struct lint *lint);

/* The key of a fact of the checker's own. */
uint64_t lint_key(const struct lint *lint, const char *name, uint64_t about);
/* Makes the task's function a seed of the checker's pass or domain of that name. */
void lint_sow(const struct lint *lint, struct task *task, const char *name);
bool lint_is_seed(const struct lint *lint, const struct function *function, const char *name);

/* Runs `work` for the seeds of that name; with `is_for_all`, for every function. True if it has
 * stated a new fact. */
bool lint_pass(struct lint *lint, const char *name, bool is_for_all,
               void (*work)(void *context, struct task *task), void *context);
void lint_solve(struct lint *lint, const char *name, struct domain *domain);

/* A position in a task's body. */
struct code_place lint_place(const struct ir_body *body, struct ir_pos pos);

/* These two are for code outside tasks, on any thread; tasks use lint/report/verdict.h and
 * task_give_up().
 *
 * Copies the finding. It is dropped if its rule is off, if it is a note that nobody asked for, or
 * if it lies in a system header. Reporting one many times is harmless: see `fault`. */
void lint_report(struct lint *lint, const struct lint_finding *finding);
/* Says that a function was not checked in full, so that silence is not taken for health. */
void lint_gave_up(struct lint *lint, const struct function *function);

#endif
