#include "analyzers/solve/propagate.h"

#include "analyzers/graph/receivers.h"

struct function_marks {
    uint32_t round; /* the rest is stale unless this is the propagation's */
    bool is_waiting;
    bool is_open_to_all; /* it was arrived at without a receiver, which covers them all */
    uint64_t receivers;  /* a bit for each that it was arrived at with */
    const struct arrival *first;
};

static struct function_marks *marks_of(struct propagation *propagation,
                                       const struct function *function)
{
    if (!propagation->marks) {
        propagation->marks =
            xcalloc(program_functions(propagation->program)->count + 1, sizeof *propagation->marks);
        propagation->round = 1;
    }
    struct function_marks *marks = &propagation->marks[function->index];

    if (marks->round != propagation->round)
        *marks = (struct function_marks){propagation->round};
    return marks;
}

static bool is_new(const struct propagation *propagation, const struct function_marks *marks,
                   const struct arrival *arrival)
{
    if (propagation->is_lattice)
        return !marks->is_waiting;
    return !marks->first || (arrival->function->meets_drivers && !marks->is_open_to_all &&
                             !(marks->receivers & receiver_bit(arrival->receiver)));
}

void propagation_seed(struct propagation *propagation, struct arrival seed)
{
    struct function_marks *marks = marks_of(propagation, seed.function);

    if (propagation->direction == TO_CALLEES && !propagation->is_lattice)
        seed.receiver = receiver_in(seed.function, seed.receiver);
    if (!is_new(propagation, marks, &seed))
        return;
    seed.is_first = !marks->first;
    VEC_PUSH(&propagation->arrivals, arena_copy(propagation->arena, &seed, sizeof seed));
    marks->is_waiting = true;
    marks->is_open_to_all |= !seed.receiver;
    marks->receivers |= receiver_bit(seed.receiver);
    if (seed.is_first)
        marks->first = VEC_LAST(&propagation->arrivals);
}

void propagation_pass(struct propagation *propagation, const struct arrival *from,
                      const struct edge *edge, const struct function *function)
{
    propagation_seed(propagation, (struct arrival){function, edge, from, from->origin,
                                                   from->receiver, from->depth + 1});
}

void propagate(struct propagation *propagation)
{
    for (size_t next = 0; next < propagation->arrivals.count; next++) {
        const struct arrival *from = propagation->arrivals.items[next];
        struct function_marks *marks = marks_of(propagation, from->function);

        marks->is_waiting = false;
        if (propagation->direction == TO_CALLERS) {
            VEC_EACH (edge, &from->function->callers)
                if (propagation->passes(propagation, from, *edge))
                    propagation_pass(propagation, from, *edge, (*edge)->caller);
            continue;
        }
        VEC_EACH (edge, &from->function->calls)
            if ((!edge->is_per_driver || receiver_allows(from->receiver, edge)) &&
                propagation->passes(propagation, from, edge))
                propagation_pass(propagation, from, edge, edge->callee);
    }
}

const struct arrival *arrival_at(const struct propagation *propagation,
                                 const struct function *function)
{
    const struct function_marks *marks =
        propagation->marks ? &propagation->marks[function->index] : NULL;

    return marks && marks->round == propagation->round ? marks->first : NULL;
}

void propagation_restart(struct propagation *propagation)
{
    propagation->arrivals.count = 0;
    propagation->round++;
}

void propagation_free(struct propagation *propagation)
{
    VEC_FREE(&propagation->arrivals);
    free(propagation->marks);
    propagation->marks = NULL;
}

static bool tell_caller(struct propagation *propagation, const struct arrival *from,
                        const struct edge *edge)
{
    (void)propagation;
    (void)from;
    return edge->passes_context && !edge->caller->meets_drivers &&
           (edge->caller->meets_drivers = true);
}

void spread_meeting_drivers(struct program *program)
{
    struct arena arena = {0};
    struct propagation upwards = {program, TO_CALLERS, .passes = tell_caller, .arena = &arena};

    VEC_EACH (function, program_functions(program))
        if (function->meets_drivers)
            propagation_seed(&upwards, (struct arrival){function});
    propagate(&upwards);
    propagation_free(&upwards);
    arena_free(&arena);
}
