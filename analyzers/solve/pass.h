/* The solver of lint's reading of the program: passes over the call graph, one task for each
 * function.
 *
 * A task looks at one body, and leaves two things. Its *section* is the pass's part of the
 * function's summary, for the tasks of its callers. Its *facts* are for later passes, whichever
 * function they are at: what a member holds, which faults were seen, which budgets were spent.
 *
 * A task must depend only on its function, on its pass's `basis`, and on what it asks through this
 * header or of its interpreter's environment. Those questions are stored with its output, and it
 * runs again only when an answer changes. So nothing that it leaves may be, or be hashed from, an
 * address; nor does any body outlive it. */
#ifndef ANALYZERS_SOLVE_PASS_H
#define ANALYZERS_SOLVE_PASS_H

#include <pthread.h>

#include "analyzers/codec.h"
#include "analyzers/program.h"
#include "analyzers/solve/memo_store.h"

typedef VEC(struct blob) blob_vec;

/* One thread's memory. Scratch lasts for one function, and what is kept as long as the program. */
struct worker;
struct arena *worker_scratch(struct worker *worker);
struct arena *worker_kept(struct worker *worker);
/* For the main thread, while no pass is at work. */
struct worker *program_worker(struct program *program);

struct solver {
    struct program *program;
    enum world world;
    uint64_t basis; /* a hash of the rules and their settings */
    struct memo_store *memos;
    struct map facts, known_facts;
    struct map doers; /* by deed (deeds.h) */
    pthread_mutex_t doers_lock;
    struct arena arena;
};

struct task {
    const struct pass *pass;
    const struct function *function;
    const struct ir_body *body;
    struct worker *worker;
    struct arena *arena;    /* lasts for the task */
    struct interp_env *env; /* the program */
    struct map seen;        /* for the task's own use */

    struct strbuf section; /* to be filled in, or left empty */
    /* Optional: a hash of all in the section that callers look at; 1 if that is nothing. */
    uint64_t digest;
    struct strbuf facts;
};

struct pass {
    struct solver *solver;
    uint64_t basis; /* names it, and covers what its tasks read besides the program and the rules */
    void *context;
    /* The functions to work on; all if it is NULL. It runs outside any task. */
    bool (*is_seed)(void *context, const struct function *function);
    void (*work)(void *context, struct task *task);
    /* Optional. Decodes a section. With it the pass goes from callees to callers, takes in every
     * caller of a function that has a section, and repeats a recursion until its sections settle.
     */
    const void *(*adopt)(void *context, const struct function *function, struct blob section,
                         struct arena *arena);

    struct pass_slot *slots; /* by function */
};

/* Works on all threads. The facts are the solver's afterwards. True if any of them is new. */
bool pass_run(struct pass *pass);
void pass_free(struct pass *pass);
void solver_free(struct solver *solver);

/* A further task for a function, after its pass and on any thread; `variant` tells it from others.
 * Gives its section. */
struct blob pass_ask(const struct pass *pass, const struct function *function, uint64_t variant,
                     void (*work)(void *context, struct task *task), void *context,
                     struct worker *worker);

/* Used, parsed without errors, and in a tree of the solver's world. */
bool solver_checks(const struct solver *solver, const struct function *function);

/* As `adopt` gave it; NULL if it has none. After the pass. */
const void *pass_section(const struct pass *pass, const struct function *function);
/* Likewise for a task. The section of a function that is no callee may not be ready. */
const void *task_section(struct task *task, symbol_id function);
bool task_can_see(const struct task *task, const struct function *function);

/* NULL unless the solver checks the function. `callee` may be NULL. */
const struct function *task_callee(struct task *task, const struct ir_global *callee);
const struct ir_body *task_body_of(struct task *task, const struct function *function);
const struct ir_body *task_body(struct task *task, const struct ir_global *callee);
/* For reading the `callers` of any function but the task's own. */
NEVER_NULL const struct function *task_with_callers(struct task *task, const struct ir_body *body);

/* For a task that puts callbacks of its own into `env`: the task, from their context. */
NEVER_NULL struct task *task_of_environment(void *context);

/* Facts. A key has a set of values, of which most have only the empty one. */

uint64_t fact_key(const char *name, uint64_t a, uint64_t b);
/* Names an instruction, or with NULL a position, in a fact. */
uint64_t code_key(const struct ir_body *body, const struct ir_insn *insn, struct ir_pos pos);

void task_state(struct task *task, uint64_t key);
/* Frees `value`. */
void task_state_value(struct task *task, uint64_t key, struct strbuf *value);
void task_state_number(struct task *task, uint64_t key, int64_t number);
/* Between passes: what a checker concludes from all their facts. */
void solver_state(struct solver *solver, uint64_t key);

/* What earlier passes have stated, in the order of the functions. */
blob_vec solver_facts(const struct solver *solver, uint64_t key);
blob_vec task_facts(struct task *task, uint64_t key);
int64_t fact_number(struct blob value);

/* A budget was spent, so silence about the task's function says less. It is the fact BUDGET_SPENT,
 * whose numbers are the functions' `body_id`. */
enum {
    BUDGET_SPENT = 1
};
void task_give_up(struct task *task);

/* `request` needs only its hooks and limits. */
void task_interpret(struct task *task, struct interp_request *request,
                    struct interp_result *result);

#endif
