/* The cycles are strongly connected components, found by Tarjan's algorithm without recursion. */
#include "analyzers/graph/cycles.h"

enum {
    MAX_INLINED_BODIES = 256 /* that one call may run */
};

struct visit {
    const struct function *function;
    size_t next_call;
    uint32_t number; /* in the order of the search, from 1 */
};

struct search {
    uint32_t *lowest; /* the least number that each function is known to get back to */
    uint32_t *cycles; /* 0 while it is not settled */
    uint32_t visits, settled;
    VEC(struct visit) path;
    VEC(uint32_t) unsettled;
};

static void enter(struct search *search, const struct function *function)
{
    search->lowest[function->index] = ++search->visits;
    VEC_PUSH(&search->path, (struct visit){function, 0, search->visits});
    VEC_PUSH(&search->unsettled, function->index);
}

static void leave(struct search *search)
{
    const struct visit top = search->path.items[--search->path.count];
    uint32_t index = top.function->index;

    if (search->lowest[index] != top.number)
        return;
    search->settled++;
    while (!search->cycles[index])
        search->cycles[search->unsettled.items[--search->unsettled.count]] = search->settled;
}

static void step(struct search *search)
{
    struct visit *top = &VEC_LAST(&search->path);
    const function_list *needs = &top->function->state->needs;

    if (top->next_call == needs->count) {
        leave(search);
        return;
    }
    uint32_t caller = top->function->index, callee = needs->items[top->next_call]->index;

    if (!search->lowest[callee]) {
        enter(search, needs->items[top->next_call]); /* it is looked at again afterwards */
        return;
    }
    if (!search->cycles[callee] && search->lowest[callee] < search->lowest[caller])
        search->lowest[caller] = search->lowest[callee];
    top->next_call++;
}

static void add_need(struct program *program, struct function *caller, struct function *callee)
{
    if (!callee->is_initializer && !callee->state->outline.is_modelled)
        VEC_PUSH_IN(&program->arena, &caller->state->needs, callee);
}

static void list_needs(struct program *program, struct function *caller)
{
    caller->state->needs.count = 0;
    VEC_EACH (edge, &caller->calls)
        if (edge->kind == EDGE_DIRECT)
            add_need(program, caller, edge->callee);
    VEC_EACH (call, &caller->state->followed_calls)
        VEC_EACH (target, &call->targets)
            for (struct function *callee = map_get(&program->by_symbol, (uint64_t)target->symbol);
                 callee; callee = callee->variant)
                add_need(program, caller, callee);
}

static void number_cycles(struct program *program)
{
    struct search search = {xcalloc(program->functions.count + 1, sizeof(uint32_t)),
                            xcalloc(program->functions.count + 1, sizeof(uint32_t))};

    VEC_EACH (function, &program->functions)
        list_needs(program, function);
    VEC_EACH (function, &program->functions) {
        if (!search.lowest[function->index])
            enter(&search, function);
        while (search.path.count)
            step(&search);
        function->state->cycle = search.cycles[function->index];
    }
    free(search.lowest);
    free(search.cycles);
    VEC_FREE(&search.path);
    VEC_FREE(&search.unsettled);
}

/* A core and its drivers call each other through tables of operations. Following those calls would
 * make one recursion of them all, so the ones that close a cycle count as unknown code. */
static bool drop_recursive_contracts(struct program *program, const struct function *caller)
{
    bool has_dropped = false;

    VEC_EACH (call, &caller->state->followed_calls) {
        size_t kept = 0;

        VEC_EACH (target, &call->targets) {
            const struct function *callee = program_find(program, target->symbol);

            if (!call->is_contract || !callee || callee->state->cycle != caller->state->cycle)
                call->targets.items[kept++] = *target;
        }
        has_dropped |= kept != call->targets.count;
        call->targets.count = kept;
    }
    return has_dropped;
}

int compare_cycles(const void *left, const void *right)
{
    const struct function *a = *(struct function *const *)left,
                          *b = *(struct function *const *)right;

    return a->state->cycle != b->state->cycle ? COMPARE(a->state->cycle, b->state->cycle)
                                              : COMPARE(a->index, b->index);
}

/* Inlines that each call the next twice would double the work with every level. */
static void bound_inlines(struct program *program)
{
    size_t *bodies = xcalloc(program->functions.count + 1, sizeof *bodies);
    function_list inlines = {0};

    VEC_EACH (function, &program->functions)
        if (function->is_inline)
            VEC_PUSH(&inlines, function);
    VEC_SORT(&inlines, compare_cycles);
    VEC_EACH (function, &inlines) {
        size_t count = 1;

        VEC_EACH (callee, &(*function)->state->needs)
            count += bodies[(*callee)->index];
        (*function)->is_inline = count <= MAX_INLINED_BODIES;
        bodies[(*function)->index] = (*function)->is_inline ? count : 0;
    }
    VEC_FREE(&inlines);
    free(bodies);
}

void find_cycles(struct program *program)
{
    bool has_dropped = false;

    number_cycles(program);
    VEC_EACH (caller, &program->functions)
        has_dropped |= drop_recursive_contracts(program, caller);
    if (has_dropped)
        number_cycles(program);
    bound_inlines(program);
}
