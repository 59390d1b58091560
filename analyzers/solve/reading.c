#include "analyzers/solve/reading.h"

#include <string.h>

#include "analyzers/graph/cycles.h"
#include "analyzers/solve/schedule.h"
#include "analyzers/solve/visit.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "ir/walk.h"

struct function_record *next_record(const struct reading *reading, struct function_record *after)
{
    struct function_record *record = after ? after + 1 : reading->functions;
    const struct function_record *end = reading->functions + reading->program->functions.count;

    while (record < end && !record->is_read)
        record++;
    return record < end ? record : NULL;
}

const struct call_record *call_of_edge(const struct reading *reading, const struct edge *edge)
{
    const struct function_record *caller = record_of(reading, edge->caller);

    return edge->passes_context && edge->site < caller->calls.count &&
                   record_of(reading, edge->callee)->is_read
               ? &caller->calls.items[edge->site]
               : NULL;
}

const struct call_record *call_followed(const struct reading *reading, const struct edge *edge,
                                        bool follows_doubts)
{
    const struct call_record *call = call_of_edge(reading, edge);

    return call && (follows_doubts || edge->from_param || edge->confidence != CONFIDENCE_LOW)
               ? call
               : NULL;
}

const struct handler_kind *handler_kind_of(const struct reading *reading,
                                           const struct function_record *function)
{
    VEC_EACH (kind, &reading->tables.handlers)
        if (registration_in(function, kind->member))
            return kind;
    return NULL;
}

const struct registration *registration_in(const struct function_record *function,
                                           const char *member)
{
    VEC_EACH (registration, &function->registrations)
        if (strcmp(registration->member, member) == 0)
            return registration;
    return NULL;
}

const struct lock_use *find_class(const lock_use_vec *locks, lock_class class)
{
    VEC_EACH (lock, locks)
        if (lock->class == class && !lock->is_release)
            return lock;
    return NULL;
}

static bool is_own_flag(const struct ir_body *body, const struct ir_call *call, int arg)
{
    const struct ir_expr *flags = arg == API_NO_ARG ? NULL : ir_strip_casts(call->args[arg]);

    return flags && !(flags->kind == IR_LOCAL && flags->local < body->param_count);
}

static void match_rules(const struct reading *reading, const struct ir_body *body,
                        const struct ir_call *call, struct call_record *record)
{
    const struct ir_global *named = call_function(call);

    for (size_t i = 0; i < reading->context_rules.count; i++) {
        const struct context_rule *rule = &reading->context_rules.items[i];
        const struct call_match match = match_call(rule, record, call, named ? named->name : "");
        rule_set bit = UINT64_C(1) << i;

        if (match.row ? call_may_be_in_set(match, call) : waits_for_lock(rule, record->api))
            record->may_break |= bit;
        if (match.row || record->may_break & bit)
            record->is_decided |= bit;
        if (match.row && is_own_flag(body, call, match.arg))
            record->by_own_flag |= bit;
        /* A function that the rule names may be reached through a pointer, with or without a body.
         */
        VEC_EACH (target, &record->caller->function->state->followed_calls)
            for (size_t j = 0;
                 !named && target->site == site_of(record) && j < target->targets.count; j++) {
                const char *name = target->targets.items[j].name;

                if (call_may_be_in_set(match_call(rule, record, call, name), call) ||
                    waits_for_lock(rule,
                                   model_function(reading->program->model, reading->world, name)))
                    record->may_break |= bit;
            }
    }
}

static void record_call(struct reading *reading, const struct ir_body *body,
                        const struct ir_insn *insn, struct call_record *record)
{
    const struct ir_call *call = insn->call;
    const struct ir_global *named = call_function(call);
    size_t edge_count;

    record->pos = insn->pos;
    record->name = call->written_as;
    record->first_arg = call->written_arg_count ? hash_string(0, call->written_args[0]) : 0;
    record->api = model_call(reading->program->model, reading->world, call);
    record->edges = program_targets(body, call, &edge_count);
    record->edge_count = (uint32_t)edge_count;
    record->callee = named ? program_find(reading->program, named->symbol) : NULL;
    record->is_guarded = call->is_guarded;
    record->returns_pointer = insn->target && insn->target->type->kind == IR_TYPE_POINTER;
    if (named) {
        record->assumption = assumption_for_call(&reading->tables, named->name);
        record->handler = call->arg_count
                              ? handler_for_call(&reading->tables, named->name, &record->relation)
                              : NULL;
    }
    match_rules(reading, body, call, record);
}

/* Blocks are in reverse post-order, so every way to a return passes those that no earlier block
 * jumps over. */
static void record_calls(struct reading *reading, struct function_record *record, struct task *task)
{
    const struct ir_body *body = task->body;
    size_t count = body_calls(body, task->arena).count;
    uint32_t farthest = 0;

    record->pos = body->pos;
    record->calls.items = ARENA_ARRAY(task->arena, struct call_record, count);
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];

        for (const struct ir_insn *insn = block->insns; insn < block->insns + block->insn_count;
             insn++) {
            if (insn->kind != IR_CALL)
                continue;
            struct call_record *call = &record->calls.items[record->calls.count++];

            *call = (struct call_record){record, .block = i, .is_conditional = farthest > i};
            record_call(reading, body, insn, call);
        }
        for (uint32_t j = 0; j < block->next_count; j++)
            farthest = block->next[j] > farthest ? block->next[j] : farthest;
        if (block->exit == IR_RETURN)
            farthest = UINT32_MAX;
    }
}

static bool is_read(const struct reading *reading, const struct function *function)
{
    const struct api_function *api =
        model_function(reading->program->model, reading->world, function->name);

    /* What a lock primitive does is in the model, and not in its body. */
    return solver_checks(reading->pass.solver, function) && !(api && api->locks.count);
}

static bool is_seed(void *reading, const struct function *function)
{
    return record_of(reading, function)->is_read;
}

static void read_function(void *context, struct task *task)
{
    struct function_record record = {task->function};

    if (!is_seed(context, task->function))
        return;
    record_calls(context, &record, task);
    visit_first(context, &record, task);
    code_record(&(struct codec){&task->section}, context, &record);
    task->digest = hash_for_callers(&record) + 1;
}

static const void *adopt_record(void *context, const struct function *function, struct blob section,
                                struct arena *arena)
{
    struct function_record *record = record_of(context, function);
    struct codec codec = decoder_of(section, arena);

    code_record(&codec, context, record);
    record->hash = blob_hash(section);
    record->summary =
        record->summary_bytes.length
            ? summary_decode(record->summary_bytes.bytes, record->summary_bytes.length, arena)
            : NULL;
    return record;
}

static void add_registrations(struct reading *reading, struct function_record *record)
{
    VEC_EACH (holding, &record->function->holders) {
        const char *member =
            arena_printf(&reading->arena, "%s.%s", (*holding)->owner_name, (*holding)->member_name);

        if (!registration_in(record, member))
            VEC_PUSH_IN(&reading->arena, &record->registrations,
                        (struct registration){member, *holding});
    }
}

static int compare_records(const void *left, const void *right)
{
    return compare_cycles(&(*(const struct function_record *const *)left)->function,
                          &(*(const struct function_record *const *)right)->function);
}

void reading_make(struct reading *reading, struct solver *solver)
{
    struct program *program = reading->program;

    reading->pass = (struct pass){
        solver, hash_string(0, "reading"), reading, is_seed, read_function, adopt_record};
    pthread_mutex_init(&reading->lock, NULL);
    reading->functions =
        ARENA_ARRAY(&reading->arena, struct function_record, program->functions.count);
    VEC_EACH (function, &program->functions) {
        record_of(reading, function)->function = function;
        record_of(reading, function)->is_read = is_read(reading, function);
        add_registrations(reading, record_of(reading, function));
    }
    pass_run(&reading->pass);
    RECORD_EACH (record, reading)
        if (record->exits.count)
            VEC_PUSH_IN(&reading->arena, &reading->unbalanced, record);
    VEC_SORT(&reading->unbalanced, compare_records);
}

void reading_free(struct reading *reading)
{
    VEC_EACH (rule, &reading->context_rules)
        call_set_free(&rule->calls);
    if (reading->functions)
        pthread_mutex_destroy(&reading->lock);
    pass_free(&reading->pass);
    map_free(&reading->visits);
    arena_free(&reading->arena);
}

struct each {
    struct reading *reading;
    void (*work)(void *context, const struct function_record *function, struct worker *worker);
    void *context;
};

static void work_on(void *context, size_t index, unsigned thread)
{
    const struct each *each = context;
    struct worker *worker = &each->reading->program->workers[thread];

    if (!each->reading->functions[index].is_read)
        return;
    each->work(each->context, &each->reading->functions[index], worker);
    worker_tidy(worker);
}

void reading_each(struct reading *reading,
                  void (*work)(void *context, const struct function_record *function,
                               struct worker *worker),
                  void *context)
{
    parallel_for(reading->program->functions.count, reading->program->jobs, work_on,
                 &(struct each){reading, work, context});
}
