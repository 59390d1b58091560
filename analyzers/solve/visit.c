#include "analyzers/solve/visit.h"

#include "analyzers/solve/schedule.h"
#include "analyzers/solve/summaries.h"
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
    return function->state->cycle <= asker->state->cycle;
}

const struct function_record *lock_wrapper_of(const struct reading *reading,
                                              const struct call_record *call)
{
    const struct function_record *callee = call->callee ? record_of(reading, call->callee) : NULL;

    return callee && is_settled(call->callee, call->caller->function) && callee->exits.count
               ? callee
               : NULL;
}

const struct function_record *demanding_callee(const struct reading *reading,
                                               const struct call_record *call)
{
    const struct function_record *callee = call->callee ? record_of(reading, call->callee) : NULL;

    return callee && callee != call->caller && is_settled(call->callee, call->caller->function) &&
                   callee->demands.count
               ? callee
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
    struct visitor *visitor = context;
    struct program *program = visitor->reading->program;
    const struct function *callee = program_find(program, symbol);
    const struct summary *sound = program_env(program, visitor->reading->world)
                                      ->summary(&visitor->environment, caller, symbol);

    if (!callee || !sound)
        return NULL;
    if (is_settled(callee, visitor->function->function)) {
        if (callee->state->cycle < visitor->function->function->state->cycle)
            schedule_wait(program, callee);
        if (record_of(visitor->reading, callee)->summary)
            return record_of(visitor->reading, callee)->summary;
    }
    return callee->is_system || !summary_changes_locks(sound)
               ? sound
               : without_locks(sound, &visitor->worker->scratch);
}

static void begin(struct visitor *visitor)
{
    struct program *program = visitor->reading->program;

    environment_begin(&visitor->environment, program, visitor->reading->world, ALL_SUMMARIES,
                      visitor->worker);
    visitor->environment.takes_notes = false;
    visitor->environment.is_for_lint = true;
    visitor->environment.env.summary = give_summary;
    visitor->body = worker_body(program, visitor->worker, visitor->function->function);
}

/* An inline's lock may have a class only for its caller, who passed it. */
static bool handles_locks(const struct reading *reading, const struct function_record *function,
                          bool is_inline)
{
    VEC_EACH (call, &function->calls) {
        if (call->handler || lock_wrapper_of(reading, call) || demanding_callee(reading, call))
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

static void forget_first_visit(struct function_record *function)
{
    VEC_EACH (call, &function->calls) {
        call->paths = 0;
        call->held.count = call->taken.count = call->asserted.count = 0;
    }
    function->guards.count = function->exits.count = function->demands.count = 0;
}

void visit_first(struct reading *reading, struct function_record *function, struct worker *worker)
{
    struct visitor visitor = {.reading = reading, .function = function, .worker = worker};
    const struct checker hooks[] = {pairing_hooks(&visitor), lock_use_hooks(&visitor)};
    struct interp_result result;
    struct strbuf bytes = {0};
    bool is_balanced = true;

    function->handles_locks =
        compare_targets(reading, function) || handles_locks(reading, function, true);
    if (!function->handles_locks && !handles_locks(reading, function, false))
        return;
    begin(&visitor);
    forget_first_visit(function);
    find_lock_guards(&visitor);
    interp_run(worker->interp,
               &(struct interp_request){visitor.body, &visitor.environment.env,
                                        .wants_summary = true, .checkers = hooks,
                                        .checker_count = COUNT_OF(hooks), .is_trusting = true,
                                        .max_paths = FIRST_VISIT_PATHS},
               &worker->scratch, &result);
    function->is_over_budget = result.over_budget;
    VEC_EACH (exit, &function->exits)
        is_balanced &= !exit->locks.count;
    if (is_balanced) {
        function->exits.count = 0;
        function->summary = NULL;
        return;
    }
    summary_encode(&bytes, with_evident_locks(&visitor, result.summary));
    function->summary = summary_decode(bytes.data, bytes.length, &worker->kept);
    strbuf_free(&bytes);
}

static const struct known *entry_values(const struct visitor *visitor)
{
    const struct call_state *from = visitor->request->from;
    struct known *entry =
        ARENA_ARRAY(&visitor->worker->scratch, struct known, visitor->body->param_count);

    for (uint32_t i = 0; from && i < from->arg_count && i < visitor->body->param_count; i++)
        entry[i] = from->args[i];
    return entry;
}

const struct visit *reading_visit(struct reading *reading, const struct visit_request *request,
                                  struct worker *worker)
{
    const uint64_t parts[] = {request->function->function->index,
                              request->from ? request->from->args_hash : 0,
                              (uintptr_t)request->method, request->assuming};
    uint64_t key = hash_bytes(0, parts, sizeof parts);

    pthread_mutex_lock(&reading->lock);
    struct visit *visit = map_get(&reading->visits, key);
    pthread_mutex_unlock(&reading->lock);
    if (visit)
        return visit;

    struct visitor visitor = {.reading = reading,
                              .function = (struct function_record *)request->function,
                              .request = request,
                              .worker = worker,
                              .visit = ARENA_NEW(&worker->kept, struct visit)};
    const struct checker hooks[] = {pairing_hooks(&visitor), call_state_hooks(&visitor)};
    struct interp_result result;

    begin(&visitor);
    interp_run(worker->interp,
               &(struct interp_request){visitor.body, &visitor.environment.env,
                                        entry_values(&visitor), .checkers = hooks,
                                        .checker_count = COUNT_OF(hooks), .is_trusting = true,
                                        .max_paths = LATER_VISIT_PATHS},
               &worker->scratch, &result);
    visitor.visit->is_over_budget = result.over_budget;
    map_free(&visitor.states);
    map_free(&visitor.members);
    pthread_mutex_lock(&reading->lock);
    map_put(&reading->visits, key, visitor.visit);
    pthread_mutex_unlock(&reading->lock);
    return visitor.visit;
}
