#include "lint/value/reach.h"

#include "analyzers/solve/propagate.h"
#include "ir/walk.h"

enum {
    USUAL_SIZE_LIMIT = 160
};

struct ascent {
    struct reach *reach;
    struct program *program;
    int depth;
};

static bool can_be_stepped(const struct edge *edge)
{
    return edge->kind == EDGE_DIRECT || edge->is_followed;
}

static bool comes_nearer(struct propagation *upwards, const struct arrival *from,
                         const struct edge *edge)
{
    const struct ascent *ascent = upwards->context;
    int known = reach_distance(ascent->reach, edge->caller->symbol);
    int below = reach_distance(ascent->reach, from->function->symbol);
    int distance = below + (!below || !ir_is_wrapper(program_body(ascent->program, edge->caller)));

    if (!can_be_stepped(edge) || distance > ascent->depth || (known >= 0 && known <= distance) ||
        syntax_size(program_body(ascent->program, from->function)) > ascent->reach->size_limit)
        return false;
    map_entry(&ascent->reach->distances, (uint64_t)edge->caller->symbol)->number = distance;
    return true;
}

void reach_build(struct reach *reach, const struct lint *lint, seed_test *is_seed, void *context,
                 int depth)
{
    struct propagation upwards = {
        lint->program, TO_CALLERS,         &(struct ascent){reach, lint->program, depth},
        comes_nearer,  .is_lattice = true, .arena = lint->arena};

    if (!reach->size_limit)
        reach->size_limit = USUAL_SIZE_LIMIT;
    for (size_t i = 0; i < lint->function_count; i++) {
        const struct lint_function *function = &lint->functions[i];

        if (is_seed(context, function->body)) {
            map_add(&reach->distances, (uint64_t)function->body->symbol);
            propagation_seed(&upwards, (struct arrival){function->function});
        }
    }
    propagate(&upwards);
    propagation_free(&upwards);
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
    for (size_t i = 0; i < count; i++)
        if (can_be_stepped(&edges[i]) && reach_distance(reach, edges[i].callee->symbol) >= 0)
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
