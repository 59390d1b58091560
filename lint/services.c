/* What lint/checker.h offers to checkers. */
#include <string.h>

#include "analyzers/solve/reading.h"
#include "base/parallel.h"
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
    reading_make(reading);
    RECORD_EACH(function, reading)
    if (function->is_over_budget)
        lint_gave_up(lint, function->function);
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

const struct lint_function *lint_function_of(const struct lint *lint, const struct ir_body *body)
{
    return lint->run->functions.by_index[program_function_of(body)->index];
}

struct own_pass {
    struct lint *lint;
    void (*work)(void *context, struct lint_visit *visit);
    void *context;
};

static void visit_function(void *context, size_t index, unsigned thread)
{
    const struct own_pass *pass = context;
    struct lint *lint = pass->lint;
    struct lint_visit visit = {.function = &lint->functions[index],
                               .thread = thread,
                               .arena = &lint->run->threads[thread].arena,
                               .request = {.body = lint->functions[index].body,
                                           .env = program_env(lint->program, lint->world),
                                           .is_trusting = true,
                                           .asks_each_target = true,
                                           .ignores_locks = true}};

    pass->work(pass->context, &visit);
    arena_reset(visit.arena);
}

void lint_each_function(struct lint *lint, void (*work)(void *context, struct lint_visit *visit),
                        void *context)
{
    struct own_pass pass = {lint, work, context};

    parallel_for(lint->function_count, lint->threads, visit_function, &pass);
}

void lint_interpret(struct lint *lint, struct lint_visit *visit, struct interp_result *result)
{
    struct lint_thread *thread = &lint->run->threads[visit->thread];

    if (!thread->interp)
        thread->interp = interp_new();
    interp_run(thread->interp, &visit->request, visit->arena, result);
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
    map_add(&lint->run->gave_up, function->index);
    pthread_mutex_unlock(&lint->run->mutex);
}
