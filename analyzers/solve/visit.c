#include "analyzers/solve/visit.h"

#include "analyzers/solve/environment.h"
#include "base/hash.h"

enum {
    FIRST_VISIT_PATHS = 32,
    LATER_VISIT_PATHS = 6,
};

struct call_record *visited_call(const struct visitor *visitor, const struct path *path,
                                 const struct ir_insn *insn)
{
    for (const struct frame *frame = path_frame(path); frame->caller; frame = frame->caller)
        insn = frame->call;
    return &visitor->function->calls.items[program_site_of(visitor->body, insn->call)];
}

/* Which of several functions runs is chosen by data that we do not follow. */
enum call_action action_at(const struct visitor *visitor, const struct path *path,
                           const struct call_event *event)
{
    return event->callee || visited_call(visitor, path, event->insn)->targets_agree ? CALL_DEFAULT
                                                                                    : CALL_OPAQUE;
}

/* The functions of one recursion are visited on one thread, so they may look at one another. */
static bool is_settled(const struct function *function, const struct function *asker)
{
    return task_can_see(&(struct task){.function = asker}, function);
}

const struct function_record *lock_wrapper_of(const struct reading *reading,
                                              const struct call_record *call)
{
    const struct function_record *callee = call->callee ? record_of(reading, call->callee) : NULL;

    return callee && is_settled(call->callee, call->caller->function) && callee->exits.count
               ? callee
               : NULL;
}

bool is_balanced_inline(const struct reading *reading, const struct call_record *call)
{
    if (!call->callee || !call->callee->is_inline || call->callee == call->caller->function ||
        !is_settled(call->callee, call->caller->function))
        return false;
    const struct function_record *callee = record_of(reading, call->callee);

    if (!callee->handles_locks || callee->is_over_budget || callee->exits.count)
        return false;
    VEC_EACH (inner, &callee->calls)
        if (is_vague_wrapper(reading, inner, true))
            return true;
    return false;
}

const struct function_record *demanding_callee(const struct reading *reading,
                                               const struct function_record *caller,
                                               const struct function *callee)
{
    return callee && callee != caller->function && is_settled(callee, caller->function) &&
                   (record_of(reading, callee)->demands.count ||
                    record_of(reading, callee)->awaits.count)
               ? record_of(reading, callee)
               : NULL;
}

static const struct summary *without_locks(const struct summary *summary, struct arena *arena)
{
    struct summary *copy = summary ? arena_copy(arena, summary, sizeof *summary) : NULL;

    if (copy)
        copy->outcomes = arena_copy(arena, summary->outcomes,
                                    summary->outcome_count * sizeof *summary->outcomes);
    for (uint32_t i = 0; copy && i < copy->outcome_count; i++)
        copy->outcomes[i].lock_count = 0;
    return copy;
}

/* A sound summary is full of locks that a function only may have left changed, so locks count only
 * where the first visit has shown them. */
static const struct summary *give_summary(void *context, const struct ir_body *caller,
                                          symbol_id symbol)
{
    struct task *task = task_of_environment(context);
    const struct summary *sound = environment_summary(context, caller, symbol);
    const struct function_record *callee = sound ? task_section(task, symbol) : NULL;

    if (callee && callee->summary)
        return callee->summary;
    return !summary_changes_locks(sound) ||
                   program_find(task->pass->solver->program, symbol)->is_system
               ? sound
               : without_locks(sound, task->arena);
}

/* The hooks read the records of the function's callees as they please. */
static void begin(struct visitor *visitor, struct task *task)
{
    visitor->task = task;
    visitor->body = task->body;
    task->env->summary = give_summary;
    VEC_EACH (callee, &task->function->state->needs)
        task_section(task, (*callee)->symbol);
}

/* An inline's lock may have a class only for its caller, who passed it. */
static bool handles_locks(const struct reading *reading, const struct function_record *function,
                          bool is_inline)
{
    VEC_EACH (call, &function->calls) {
        if (call->handler || lock_wrapper_of(reading, call))
            return true;
        for (uint32_t i = 0; i < call->edge_count; i++)
            if ((call->edges[i].kind == EDGE_DIRECT || call->edges[i].is_followed) &&
                demanding_callee(reading, function, call->edges[i].callee))
                return true;
        for (size_t i = 0; call->api && i < call->api->locks.count; i++)
            if (!is_inline || call->api->locks.items[i].kind != LOCK_PREEMPT)
                return true;
        if (call->callee && call->callee->is_inline &&
            is_settled(call->callee, function->function) &&
            record_of(reading, call->callee)->handles_locks)
            return true;
    }
    return false;
}

static bool changes_locks(const struct reading *reading, const struct function_record *caller,
                          const struct ir_global *target)
{
    const struct api_function *api =
        model_function(reading->program->model, reading->world, target->name);
    const struct function *callee = program_find(reading->program, target->symbol);

    return (api && api->locks.count) || (callee && is_settled(callee, caller->function) &&
                                         record_of(reading, callee)->exits.count);
}

/* True if some target changes locks. */
static bool compare_targets(const struct reading *reading, struct function_record *function)
{
    bool has_any = false;

    VEC_EACH (call, &function->function->state->followed_calls) {
        size_t count = 0;

        VEC_EACH (target, &call->targets)
            count += changes_locks(reading, function, target);
        if (call->site < function->calls.count)
            function->calls.items[call->site].targets_agree = count && count == call->targets.count;
        has_any |= count;
    }
    return has_any;
}

void visit_first(struct reading *reading, struct function_record *function, struct task *task)
{
    struct visitor visitor = {.reading = reading, .function = function};
    const struct checker hooks[] = {pairing_hooks(&visitor), lock_use_hooks(&visitor)};
    struct interp_result result;
    struct strbuf bytes = {0};
    bool is_balanced = true;

    begin(&visitor, task);
    function->handles_locks =
        compare_targets(reading, function) || handles_locks(reading, function, true);
    if (!function->handles_locks && !handles_locks(reading, function, false))
        return;
    find_lock_guards(&visitor);
    task_interpret(task,
                   &(struct interp_request){.wants_summary = true,
                                            .checkers = hooks,
                                            .checker_count = COUNT_OF(hooks),
                                            .max_paths = FIRST_VISIT_PATHS},
                   &result);
    function->is_over_budget = result.over_budget;
    if (result.over_budget)
        task_give_up(task);
    VEC_EACH (exit, &function->exits)
        is_balanced &= !exit->locks.count;
    if (is_balanced) {
        function->exits.count = 0;
        return;
    }
    summary_encode(&bytes, with_evident_locks(&visitor, result.summary));
    function->summary_bytes = blob_finish(&bytes, task->arena);
}

static void visit_again(void *context, struct task *task)
{
    struct visitor *visitor = context;
    const struct checker hooks[] = {pairing_hooks(visitor), call_state_hooks(visitor)};
    const struct call_state *from = visitor->request->from;
    struct known *entry = ARENA_ARRAY(task->arena, struct known, task->body->param_count);
    struct interp_result result;

    begin(visitor, task);
    visitor->visit = ARENA_NEW(task->arena, struct visit);
    for (uint32_t i = 0; from && i < from->arg_count && i < task->body->param_count; i++)
        entry[i] = from->args[i];
    task_interpret(task,
                   &(struct interp_request){.entry = entry,
                                            .checkers = hooks,
                                            .checker_count = COUNT_OF(hooks),
                                            .max_paths = LATER_VISIT_PATHS},
                   &result);
    visitor->visit->is_over_budget = result.over_budget;
    map_free(&visitor->states);
    map_free(&visitor->members);
    code_visit(&(struct codec){&task->section}, visitor->function, visitor->visit);
}

static uint64_t hash_method(const struct method_row *method)
{
    return method
               ? hash_string(hash_number((uint64_t)method->arg << 32 | (uint32_t)method->null_arg,
                                         (uint64_t)method->bits),
                             method->within ? method->within : "")
               : 0;
}

const struct visit *reading_visit(struct reading *reading, const struct visit_request *request,
                                  struct worker *worker)
{
    const struct function_record *function = request->function;
    const uint64_t parts[] = {function->hash, request->from ? request->from->args_hash : 0,
                              hash_method(request->method), request->assuming};
    uint64_t variant = hash_bytes(0, parts, sizeof parts),
             key = variant + function->function->index;

    pthread_mutex_lock(&reading->lock);
    struct visit *visit = map_get(&reading->visits, key);
    pthread_mutex_unlock(&reading->lock);
    if (visit)
        return visit;

    struct visitor visitor = {
        .reading = reading, .function = (struct function_record *)function, .request = request};
    struct codec codec = decoder_of(
        pass_ask(&reading->pass, function->function, variant, visit_again, &visitor, worker),
        &worker->kept);

    visit = ARENA_NEW(&worker->kept, struct visit);
    code_visit(&codec, function, visit);
    pthread_mutex_lock(&reading->lock);
    map_put(&reading->visits, key, visit);
    pthread_mutex_unlock(&reading->lock);
    return visit;
}
