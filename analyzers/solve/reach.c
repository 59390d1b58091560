#include "analyzers/solve/reach.h"

#include "analyzers/solve/propagate.h"

static bool passes_hit(struct propagation *upwards, const struct arrival *from,
                       const struct edge *edge)
{
    const struct reach_question *question = upwards->context;
    const struct call_record *call =
        call_followed(question->reading, edge, question->follows_doubts);

    (void)from;
    return call && question->role(question->context, call) == CALL_PASSES;
}

const bool *functions_reaching(const struct reach_question *question, struct arena *arena)
{
    const struct program *program = question->reading->program;
    struct arena scratch = {0};
    struct propagation upwards = {program, TO_CALLERS, (void *)question, passes_hit,
                                  .arena = &scratch};
    bool *flags = ARENA_ARRAY(arena, bool, program_functions(program)->count);

    RECORD_EACH (function, question->reading)
        VEC_EACH (call, &function->calls)
            if (question->role(question->context, call) == CALL_HITS)
                propagation_seed(&upwards, (struct arrival){function->function});
    propagate(&upwards);
    VEC_EACH (arrival, &upwards.arrivals)
        flags[(*arrival)->function->index] = true;
    propagation_free(&upwards);
    arena_free(&scratch);
    return flags;
}

bool call_reaches(const struct reach_question *question, const struct call_record *call,
                  const bool *flags)
{
    enum call_role role = question->role(question->context, call);

    for (uint32_t i = 0; role == CALL_PASSES && i < call->edge_count; i++)
        if (flags[call->edges[i].callee->index] &&
            call_followed(question->reading, &call->edges[i], question->follows_doubts))
            return true;
    return role == CALL_HITS;
}

struct ascent {
    const struct reading *reading;
    const struct function_record *top;
    bool has_other_way;
};

static bool is_top(const struct ascent *ascent, const struct function *function)
{
    const struct function_record *record = record_of(ascent->reading, function);

    return ascent->top ? record == ascent->top : handler_kind_of(ascent->reading, record) != NULL;
}

static bool climbs(struct propagation *upwards, const struct arrival *from, const struct edge *edge)
{
    struct ascent *ascent = upwards->context;

    if (is_top(ascent, from->function))
        return false;
    ascent->has_other_way |= !call_followed(ascent->reading, edge, false) ||
                             (!edge->caller->callers.count && !is_top(ascent, edge->caller));
    return !ascent->has_other_way;
}

bool is_only_below(const struct reading *reading, const struct function_record *function,
                   const struct function_record *top)
{
    struct arena arena = {0};
    struct ascent ascent = {reading, top};
    struct propagation upwards = {reading->program, TO_CALLERS, &ascent, climbs, .arena = &arena};

    ascent.has_other_way =
        !function->function->callers.count && !is_top(&ascent, function->function);
    propagation_seed(&upwards, (struct arrival){function->function});
    propagate(&upwards);
    propagation_free(&upwards);
    arena_free(&arena);
    return !ascent.has_other_way;
}

size_t class_number(const struct lock_reach *reach, lock_class class)
{
    const struct map_entry *entry = map_find(&reach->numbers, class);

    return entry ? (size_t)entry->number : reach->class_count;
}

bool class_set_join(const struct lock_reach *reach, class_set into, const uint64_t *from)
{
    uint64_t added = 0;

    for (size_t i = 0; from && i < reach->words; i++) {
        added |= from[i] & ~into[i];
        into[i] |= from[i];
    }
    return added != 0;
}

static bool carries_locks(const struct lock_reach *reach, const struct edge *edge)
{
    const struct call_record *call = call_followed(reach->reading, edge, reach->follows_doubts);

    return call && !call->handler && !call->assumption;
}

static bool is_waited_for(const struct lock_use *lock)
{
    return lock->class && !lock->is_try && !lock_kind_nests(lock->kind);
}

void add_classes_below(const struct lock_reach *reach, const struct call_record *call,
                       class_set set)
{
    VEC_EACH (lock, &call->taken)
        if (is_waited_for(lock))
            class_set_add(set, class_number(reach, lock->class));
    for (uint32_t i = 0; i < call->edge_count; i++)
        if (carries_locks(reach, &call->edges[i]))
            class_set_join(reach, set, reach->sets[call->edges[i].callee->index]);
}

static class_set set_of(struct lock_reach *reach, const struct function *function)
{
    if (!reach->sets[function->index])
        reach->sets[function->index] = ARENA_ARRAY(&reach->arena, uint64_t, reach->words);
    return reach->sets[function->index];
}

static bool passes_classes(struct propagation *upwards, const struct arrival *from,
                           const struct edge *edge)
{
    struct lock_reach *reach = upwards->context;

    return carries_locks(reach, edge) &&
           class_set_join(reach, set_of(reach, edge->caller), reach->sets[from->function->index]);
}

void lock_reach_make(struct lock_reach *reach)
{
    const struct program *program = reach->reading->program;
    struct propagation upwards = {program,        TO_CALLERS,         reach,
                                  passes_classes, .is_lattice = true, .arena = &reach->arena};

    RECORD_EACH (function, reach->reading)
        VEC_EACH (call, &function->calls)
            VEC_EACH (lock, &call->taken)
                if (lock->class && map_add(&reach->numbers, lock->class))
                    map_entry(&reach->numbers, lock->class)->number = (int64_t)reach->class_count++;
    reach->words = reach->class_count / 64 + 1;
    reach->sets = ARENA_ARRAY(&reach->arena, class_set, program_functions(program)->count);
    RECORD_EACH (function, reach->reading)
        VEC_EACH (call, &function->calls)
            VEC_EACH (lock, &call->taken)
                if (is_waited_for(lock)) {
                    class_set_add(set_of(reach, function->function),
                                  class_number(reach, lock->class));
                    propagation_seed(&upwards, (struct arrival){function->function});
                }
    propagate(&upwards);
    propagation_free(&upwards);
}

void lock_reach_free(struct lock_reach *reach)
{
    map_free(&reach->numbers);
    arena_free(&reach->arena);
}
