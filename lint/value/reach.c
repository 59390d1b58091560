#include "lint/value/reach.h"

/* A call with more goes through an ops table, and tells nothing about any one function in it. */
enum {
    FEW_TARGETS = 4
};

enum {
    USUAL_SIZE_LIMIT = 160
};

static bool can_be_stepped(const struct edge *edge)
{
    const struct edge *first = edge, *last = edge;
    const struct edge *begin = edge->caller->calls.items, *end = begin + edge->caller->calls.count;

    if (edge->kind != EDGE_POINTER)
        return edge->kind == EDGE_DIRECT;
    while (first > begin && first[-1].site == edge->site && last - first < FEW_TARGETS)
        first--;
    while (last + 1 < end && last[1].site == edge->site && last - first < FEW_TARGETS)
        last++;
    return last - first < FEW_TARGETS;
}

void reach_build(struct reach *reach, const struct lint *lint, seed_test *is_seed, void *context,
                 int depth)
{
    VEC(const struct function *) queue = {0};

    if (!reach->size_limit)
        reach->size_limit = USUAL_SIZE_LIMIT;
    for (size_t i = 0; i < lint->function_count; i++) {
        const struct lint_function *function = &lint->functions[i];

        if (is_seed(context, function->body)) {
            map_add(&reach->distances, (uint64_t)function->body->symbol);
            VEC_PUSH(&queue, function->function);
        }
    }
    for (size_t i = 0; i < queue.count; i++) {
        const struct function *function = queue.items[i];
        int distance = reach_distance(reach, function->symbol);

        if (distance == depth ||
            syntax_size(program_body(lint->program, function)) > reach->size_limit)
            continue;
        VEC_EACH (edge, &function->callers) {
            const struct function *caller = (*edge)->caller;

            if (!can_be_stepped(*edge) || !map_add(&reach->distances, (uint64_t)caller->symbol))
                continue;
            map_entry(&reach->distances, (uint64_t)caller->symbol)->number = distance + 1;
            VEC_PUSH(&queue, caller);
        }
    }
    VEC_FREE(&queue);
}

void reach_free(struct reach *reach)
{
    map_free(&reach->distances);
}

int reach_distance(const struct reach *reach, symbol_id function)
{
    const struct map_entry *entry = map_find(&reach->distances, (uint64_t)function);

    return entry ? (int)entry->number : -1;
}

bool reach_has_callee(const struct reach *reach, const struct path *path,
                      const struct call_event *event)
{
    const struct edge *edges;
    size_t count = 0;

    if (event->callee)
        return reach_distance(reach, event->callee->symbol) >= 0;
    edges = program_targets(path_frame(path)->body, event->call, &count);
    for (size_t i = 0; i < count && count <= FEW_TARGETS; i++)
        if (reach_distance(reach, edges[i].callee->symbol) >= 0)
            return true;
    return false;
}

bool reach_can_enter(const struct reach *reach, const struct lint *lint, const struct path *path,
                     const struct call_event *event)
{
    const struct ir_body *body;

    if (!reach_has_callee(reach, path, event))
        return false;
    body = reach_callee_body(lint, event->callee);
    return !body || syntax_size(body) <= reach->size_limit;
}

void reach_find_callbacks(const struct lint *lint, const string_vec *members, struct map *functions)
{
    VEC_EACH (holding, program_holdings(lint->program)) {
        struct ir_field member = {.owner = holding->owner_name, .name = holding->member_name};

        if (syntax_is_any_member(&member, members))
            map_add(functions, (uint64_t)holding->function);
    }
}

const struct ir_body *reach_callee_body(const struct lint *lint, const struct ir_global *callee)
{
    const struct function *function = callee ? program_find(lint->program, callee->symbol) : NULL;

    return function && !function->is_system && !function->has_errors
               ? program_body(lint->program, function)
               : NULL;
}

bool reach_is_called(const struct ir_body *body)
{
    VEC_EACH (edge, &program_function_of(body)->callers)
        if (can_be_stepped(*edge))
            return true;
    return false;
}
