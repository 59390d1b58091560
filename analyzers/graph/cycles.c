/* Tarjan's algorithm, without recursion. */
#include "analyzers/graph/cycles.h"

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

static void step(struct search *search, bool (*counts)(const struct edge *edge))
{
    struct visit *top = &VEC_LAST(&search->path);

    if (top->next_call == top->function->calls.count) {
        leave(search);
        return;
    }
    const struct edge *edge = &top->function->calls.items[top->next_call];
    uint32_t caller = top->function->index, callee = edge->callee->index;

    if (counts(edge) && !search->lowest[callee]) {
        enter(search, edge->callee); /* this edge is looked at again afterwards */
        return;
    }
    if (counts(edge) && !search->cycles[callee] && search->lowest[callee] < search->lowest[caller])
        search->lowest[caller] = search->lowest[callee];
    top->next_call++;
}

uint32_t *number_cycles(const struct program *program, bool (*counts)(const struct edge *edge))
{
    struct search search = {xcalloc(program->functions.count + 1, sizeof(uint32_t)),
                            xcalloc(program->functions.count + 1, sizeof(uint32_t))};

    VEC_EACH (function, &program->functions) {
        if (!search.lowest[function->index])
            enter(&search, function);
        while (search.path.count)
            step(&search, counts);
    }
    free(search.lowest);
    VEC_FREE(&search.path);
    VEC_FREE(&search.unsettled);
    return search.cycles;
}
