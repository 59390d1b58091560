/* What lint/checker.h offers to checkers. */
#include <string.h>

#include "analyzers/solve/reading.h"
#include "lint/run_state.h"

lint_row_vec lint_table(struct lint *lint, const char *name)
{
    return lint_table_rows(lint->run->request->rules, lint->world, name, lint->arena);
}

void *lint_shared(struct lint *lint, const struct lint_shared *kind)
{
    void *value;

    VEC_EACH (thing, &lint->run->shared)
        if (thing->kind == kind && thing->world == lint->world)
            return thing->value;
    value = kind->make(lint);
    VEC_PUSH(&lint->run->shared, (struct shared_thing){kind, lint->world, value});
    return value;
}

static void describe_locks(struct reading *reading, struct worded_summary *summary)
{
    const struct function *function = program_find(reading->program, summary->function);
    struct arena *arena = &reading->arena;

    if (!function)
        return;
    VEC_EACH (call, &record_of(reading, function)->calls) {
        VEC_EACH (lock, &call->asserted)
            if (!find_class(&call->held, lock->class))
                VEC_PUSH_IN(arena, &summary->needs, arena_printf(arena, "%s is held", lock->name));
        VEC_EACH (lock, &call->taken)
            if (lock->is_released)
                VEC_PUSH_IN(arena, &summary->effects,
                            arena_printf(arena, "may take and release %s", lock->name));
    }
}

/* `configure` has found the mistakes in all that is read here. */
static void *make_reading(struct lint *lint)
{
    struct reading *reading = xcalloc(1, sizeof *reading);
    struct error ignored;

    *reading = (struct reading){lint->program, lint->world};
    lock_tables_read(lint->all_rules, lint->world, &reading->arena, &reading->tables, &ignored);
    VEC_EACH (each, &lint->all_rules->all) {
        struct context_rule rule = {0};

        if ((*each)->is_on && (*each)->applies_to[lint->world] &&
            strcmp((*each)->checker, CONTEXT_CHECKER) == 0 &&
            context_rule_read(lint->all_rules, lint->world, *each, &reading->arena, &rule,
                              &ignored))
            VEC_PUSH_IN(&reading->arena, &reading->context_rules, rule);
    }
    reading_make(reading, lint->solver);
    VEC_EACH (summary, &lint->summaries)
        describe_locks(reading, summary);
    return reading;
}

static void free_reading(void *reading)
{
    reading_free(reading);
    free(reading);
}

struct reading *lint_reading(struct lint *lint)
{
    static const struct lint_shared READING = {make_reading, free_reading};

    return lint_shared(lint, &READING);
}

uint64_t lint_key(const struct lint *lint, const char *name, uint64_t about)
{
    return fact_key(name, lint->name, about);
}

void lint_sow(const struct lint *lint, struct task *task, const char *name)
{
    task_state(task, lint_key(lint, name, (uint64_t)task->function->body_id));
}

bool lint_is_seed(const struct lint *lint, const struct function *function, const char *name)
{
    return solver_facts(lint->solver, lint_key(lint, name, (uint64_t)function->body_id)).count;
}

struct own_pass {
    struct lint *lint;
    const char *name;
    void (*work)(void *context, struct task *task);
    void *context;
};

static bool is_own_seed(void *context, const struct function *function)
{
    const struct own_pass *pass = context;

    return lint_is_seed(pass->lint, function, pass->name);
}

static void do_own_work(void *context, struct task *task)
{
    const struct own_pass *pass = context;

    pass->work(pass->context, task);
}

bool lint_pass(struct lint *lint, const char *name, bool is_for_all,
               void (*work)(void *context, struct task *task), void *context)
{
    return pass_run(&(struct pass){lint->solver, lint_key(lint, name, lint->basis),
                                   &(struct own_pass){lint, name, work, context},
                                   is_for_all ? NULL : is_own_seed, do_own_work});
}

void lint_solve(struct lint *lint, const char *name, struct domain *domain)
{
    domain->pass = (struct pass){lint->solver, lint_key(lint, name, lint->basis)};
    domain_solve(domain);
    VEC_EACH (summary, &lint->summaries) {
        const struct function *function = program_find(lint->program, summary->function);
        const struct section *section = function ? pass_section(&domain->pass, function) : NULL;

        for (size_t i = 0; section && i < section->clauses.count; i++)
            VEC_PUSH_IN(&lint->run->arena, &summary->clauses, &section->clauses.items[i]);
    }
    pass_free(&domain->pass);
}

struct code_place lint_place(const struct ir_body *body, struct ir_pos pos)
{
    return code_place_in(program_function_of(body), pos);
}

void lint_report(struct lint *lint, const struct lint_finding *finding)
{
    struct lint_run *run = lint->run;

    if (!finding_is_wanted(finding))
        return;
    pthread_mutex_lock(&run->mutex);
    VEC_PUSH(&run->findings, finding_copy(finding, &run->finding_arena));
    pthread_mutex_unlock(&run->mutex);
}

void lint_gave_up(struct lint *lint, const struct function *function)
{
    pthread_mutex_lock(&lint->run->mutex);
    map_add(&lint->run->gave_up, (uint64_t)function->body_id);
    pthread_mutex_unlock(&lint->run->mutex);
}
