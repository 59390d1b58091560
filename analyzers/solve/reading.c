#include "analyzers/solve/reading.h"

#include <string.h>

#include "analyzers/graph/cycles.h"
#include "analyzers/solve/schedule.h"
#include "analyzers/solve/visit.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "ir/walk.h"

enum {
    MAX_ROUNDS = 8 /* over one recursion */
};

struct arena *worker_scratch(struct worker *worker)
{
    return &worker->scratch;
}

struct arena *worker_kept(struct worker *worker)
{
    return &worker->kept;
}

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
                        const struct ir_insn *insn, struct call_record *record, struct arena *arena)
{
    const struct ir_call *call = insn->call;
    const struct ir_global *named = call_function(call);
    size_t edge_count;

    record->pos = insn->pos;
    record->name = arena_strdup(arena, call->written_as);
    record->first_arg = call->written_arg_count ? hash_string(0, call->written_args[0]) : 0;
    record->api = model_call(reading->program->model, reading->world, call);
    record->edges = program_targets(body, call, &edge_count);
    record->edge_count = (uint32_t)edge_count;
    record->callee = named ? program_find(reading->program, named->symbol) : NULL;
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
static void record_calls(struct reading *reading, struct function_record *record,
                         struct worker *worker)
{
    const struct ir_body *body = worker_body(reading->program, worker, record->function);
    size_t count = body_calls(body, &worker->scratch).count;
    uint32_t farthest = 0;

    record->pos = body->pos;
    record->calls.items = ARENA_ARRAY(&worker->kept, struct call_record, count);
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];

        for (const struct ir_insn *insn = block->insns; insn < block->insns + block->insn_count;
             insn++) {
            if (insn->kind != IR_CALL)
                continue;
            struct call_record *call = &record->calls.items[record->calls.count++];

            *call = (struct call_record){record, .block = i, .is_conditional = farthest > i};
            record_call(reading, body, insn, call, &worker->kept);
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
    return function->world == reading->world && function->is_used && !function->is_initializer &&
           !function->is_system && !function->has_errors && !(api && api->locks.count);
}

static uint64_t hash_lock_changes(const struct function_record *record)
{
    uint64_t hash = 0;

    VEC_EACH (exit, &record->exits)
        VEC_EACH (lock, &exit->locks)
            hash = hash_number(hash_number(hash, lock->class),
                               (uint64_t)exit->results << 1 | lock->is_release);
    return hash;
}

/* A function of a recursion is visited again when one that it calls turns out to change locks. */
static void visit_cycle(struct reading *reading, const function_list *cycle, struct worker *worker)
{
    struct map stale = {0}; /* the number is 1 for a function that is due */
    bool has_changed = true;

    for (unsigned round = 0; has_changed; round++) {
        has_changed = false;
        VEC_EACH (function, cycle) {
            struct function_record *record = record_of(reading, *function);
            uint64_t before = hash_lock_changes(record);

            if (!record->is_read || (round && !map_entry(&stale, (*function)->index)->number))
                continue;
            if (round == MAX_ROUNDS) {
                record->is_over_budget = true;
                continue;
            }
            visit_first(reading, record, worker);
            map_entry(&stale, (*function)->index)->number = 0;
            if (hash_lock_changes(record) == before)
                continue;
            has_changed = true;
            VEC_EACH (edge, &(*function)->callers)
                map_entry(&stale, (*edge)->caller->index)->number = 1;
        }
    }
    map_free(&stale);
}

static void read_cycle(void *context, const function_list *cycle, struct worker *worker)
{
    struct reading *reading = context;

    VEC_EACH (function, cycle) {
        if (!record_of(reading, *function)->is_read)
            continue;
        VEC_EACH (callee, &(*function)->state->needs)
            if ((*callee)->state->cycle < (*function)->state->cycle)
                schedule_wait(reading->program, *callee);
        record_calls(reading, record_of(reading, *function), worker);
    }
    visit_cycle(reading, cycle, worker);
}

static void add_registrations(struct reading *reading)
{
    VEC_EACH (holding, &reading->program->holdings) {
        const char *member =
            arena_printf(&reading->arena, "%s.%s", holding->owner_name, holding->member_name);

        for (const struct function *function = program_find(reading->program, holding->function);
             function; function = function->variant)
            if (!registration_in(record_of(reading, function), member))
                VEC_PUSH_IN(&reading->arena, &record_of(reading, function)->registrations,
                            (struct registration){member, holding});
    }
}

static int compare_records(const void *left, const void *right)
{
    return compare_cycles(&(*(const struct function_record *const *)left)->function,
                          &(*(const struct function_record *const *)right)->function);
}

void reading_make(struct reading *reading)
{
    struct program *program = reading->program;

    pthread_mutex_init(&reading->lock, NULL);
    reading->functions =
        ARENA_ARRAY(&reading->arena, struct function_record, program->functions.count);
    VEC_EACH (function, &program->functions) {
        record_of(reading, function)->function = function;
        record_of(reading, function)->is_read = is_read(reading, function);
    }
    add_registrations(reading);
    schedule_cycles(program, read_cycle, reading);
    RECORD_EACH(record, reading)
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
