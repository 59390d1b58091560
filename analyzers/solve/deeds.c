#include "analyzers/solve/deeds.h"

#include "analyzers/solve/environment.h"
#include "analyzers/solve/propagate.h"
#include "base/hash.h"
#include "ir/walk.h"

struct doers {
    struct map symbols;
    uint64_t hash;
};

deed_id deed_calls(const char *function)
{
    return fact_key("calls", hash_string(0, function), 0);
}

deed_id deed_mentions(symbol_id member)
{
    return fact_key("mentions", (uint64_t)member, 0);
}

void task_does(struct task *task, deed_id deed)
{
    task_state_number(task, deed, task->function->symbol);
}

void deeds_survey_calls(struct task *task)
{
    EACH_INSN (insn, task->body)
        if (insn->kind == IR_CALL && ir_callee(insn->call))
            task_does(task, deed_calls(ir_callee(insn->call)->name));
}

static void note_member(void *task, const struct ir_expr *expr)
{
    if (expr->kind == IR_MEMBER && expr->type->kind == IR_TYPE_POINTER)
        task_does(task, deed_mentions(expr->field->symbol));
}

void deeds_survey_members(struct task *task)
{
    for (uint32_t i = 0; i < task->body->reachable_count; i++)
        ir_walk_block(&task->body->blocks[i], note_member, task);
}

static bool passes_deed(struct propagation *upwards, const struct arrival *from,
                        const struct edge *edge)
{
    (void)upwards, (void)from;
    return edge->kind == EDGE_DIRECT || edge->kind == EDGE_CALLBACK ||
           (edge->kind == EDGE_POINTER && edge->passes_context && edge->is_followed &&
            !edge->is_per_driver && !edge->is_per_object);
}

static struct doers *find_doers(const struct solver *solver, deed_id deed)
{
    const blob_vec own = solver_facts(solver, deed);
    struct doers *doers = xcalloc(1, sizeof *doers);
    struct arena arena = {0};
    struct propagation upwards = {solver->program, TO_CALLERS, .passes = passes_deed,
                                  .arena = &arena};

    VEC_EACH (symbol, &own)
        for (const struct function *function = program_find(solver->program, fact_number(*symbol));
             function; function = function->variant)
            propagation_seed(&upwards, (struct arrival){function});
    propagate(&upwards);
    VEC_EACH (arrival, &upwards.arrivals)
        if (map_add(&doers->symbols, (uint64_t)(*arrival)->function->symbol))
            doers->hash += hash_number(deed, (uint64_t)(*arrival)->function->symbol);
    propagation_free(&upwards);
    arena_free(&arena);
    return doers;
}

static const struct doers *doers_of(struct solver *solver, deed_id deed)
{
    pthread_mutex_lock(&solver->doers_lock);
    struct map_entry *entry = map_entry(&solver->doers, deed);

    if (!entry->value)
        entry->value = find_doers(solver, deed);
    const struct doers *doers = entry->value;

    pthread_mutex_unlock(&solver->doers_lock);
    return doers;
}

bool task_may_do(struct task *task, symbol_id function, deed_id deed)
{
    environment_note(task->env->context, ASK_DEED, deed);
    return map_find(&doers_of(task->pass->solver, deed)->symbols, (uint64_t)function);
}

static bool function_may_do(struct task *task, const struct ir_global *function, deed_id deed)
{
    return deed_calls(function->name) == deed || task_may_do(task, function->symbol, deed);
}

bool call_may_do(struct task *task, const struct ir_call *call, deed_id deed)
{
    size_t count = 0;
    const struct edge *targets = ir_callee(call) ? NULL : program_targets(task->body, call, &count);

    for (size_t i = 0; i < count; i++)
        if (task_may_do(task, targets[i].callee->symbol, deed))
            return true;
    for (uint32_t i = 0; i < call->arg_count; i++)
        if (ir_strip_casts(call->args[i])->kind == IR_FUNCTION &&
            function_may_do(task, ir_strip_casts(call->args[i])->global, deed))
            return true;
    return ir_callee(call) && function_may_do(task, ir_callee(call), deed);
}

bool deed_is_done(struct task *task, deed_id deed)
{
    return task_facts(task, deed).count;
}

uint64_t deeds_answer(struct solver *solver, deed_id deed)
{
    return doers_of(solver, deed)->hash;
}

void deeds_free(struct solver *solver)
{
    MAP_EACH (entry, &solver->doers) {
        map_free(&((struct doers *)entry->value)->symbols);
        free(entry->value);
    }
    map_free(&solver->doers);
}
