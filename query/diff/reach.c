/* Who gets to an edited function. A walk up the calls ends at each verb: a driver's function for an
 * operation, the handler of a command, or a library's public function. The kernel's public
 * functions lie on the way, and are named last. */
#include <string.h>

#include "base/hash.h"
#include "query/call_graph.h"
#include "query/diff/comparison.h"

struct node {
    const struct symbol *function;
    call_edge_vec callers;
    symbol_vec operations; /* the members of an ops struct that a driver fills with it */
    bool is_public;
    bool is_entry; /* it is a verb under its own name */
    unsigned walk; /* the last that came by */
};

struct reaches {
    struct comparison *comparison;
    struct side *side;
    struct map nodes;   /* by the function's id */
    struct map touched; /* each pair of a driver and an operation that reaches an edit */
    unsigned walk;
};

/* What one walk found. */
struct walked {
    struct reach reach;
    symbol_vec nearest; /* the operations that are fewest calls away */
};

static bool holds_handlers(const struct conventions *conventions, const struct symbol *member)
{
    VEC_EACH (channel, &conventions->channels)
        if (channel->handler && strcmp(channel->handler, member->label) == 0)
            return true;
    return false;
}

static struct node *node_of(struct reaches *reaches, const struct symbol *function)
{
    const struct conventions *conventions = reaches->comparison->diff->conventions;
    struct query *query = reaches->side->query;
    struct node *node = map_get(&reaches->nodes, (uint64_t)function->id);

    if (node)
        return node;
    node = ARENA_NEW(reaches->side->arena, struct node);
    map_put(&reaches->nodes, (uint64_t)function->id, node);

    const struct symbol *declared = public_name_of(query, function);
    const implementation_vec stores = implementations_of(query, function);

    node->function = declared ? declared : function;
    node->callers = call_edges(query, function, UPWARDS);
    node->is_public =
        !function->is_static && name_set_has(&conventions->public_functions, node->function->name);
    node->is_entry = node->is_public && !is_kernel_tree(reaches->side->drivers, function->tree);
    VEC_EACH (store, &stores) {
        node->is_entry |= holds_handlers(conventions, store->member);
        if (store->member->owner && is_operations_struct(conventions, store->member->owner) &&
            !symbols_include(&node->operations, store->member))
            VEC_PUSH_IN(reaches->side->arena, &node->operations, store->member);
    }
    return node;
}

static void add_once(string_vec *names, struct strmap *seen, const char *name, struct arena *arena)
{
    if (strmap_add(seen, name))
        VEC_PUSH_IN(arena, names, name);
}

static string_vec callers_of(const struct node *node, struct arena *arena)
{
    string_vec callers = {0};
    struct strmap seen = {0};

    VEC_EACH (edge, &node->callers)
        if (edge->function)
            add_once(&callers, &seen, edge->function->label, arena);
    strmap_free(&seen);
    return callers;
}

static uint64_t touch_key(const struct driver *driver, const struct symbol *operation)
{
    return hash_string((uint64_t)operation->id, driver->id);
}

static const struct driver *driver_of(struct side *side, const struct symbol *function)
{
    const struct place place = place_of_symbol(side->query, function);

    return place.file ? driver_of_file(side->drivers, place.file) : NULL;
}

static struct walked walk_up(struct reaches *reaches, const struct symbol *function)
{
    struct arena *arena = reaches->side->arena;
    const struct driver *driver = driver_of(reaches->side, function);
    struct node *start = node_of(reaches, function);
    struct walked found = {{.callers = callers_of(start, arena)}};
    VEC(struct node *) queue = {0};
    struct strmap verbs = {0};
    string_vec on_the_way = {0};
    bool is_nearest = true;

    start->walk = ++reaches->walk;
    VEC_PUSH(&queue, start);
    for (size_t i = 0, level_end = 1; i < queue.count; i++) {
        const struct node *node = queue.items[i];

        if (i == level_end) {
            level_end = queue.count;
            is_nearest = !found.nearest.count;
        }
        VEC_EACH (operation, &node->operations) {
            add_once(&found.reach.verbs, &verbs, (*operation)->name, arena);
            if (driver)
                map_add(&reaches->touched, touch_key(driver, *operation));
            if (is_nearest && !symbols_include(&found.nearest, *operation))
                VEC_PUSH_IN(arena, &found.nearest, *operation);
        }
        if (node->is_entry && !node->operations.count)
            add_once(&found.reach.verbs, &verbs, node->function->label, arena);
        if (node->operations.count || node->is_entry)
            continue;
        if (node->is_public)
            VEC_PUSH_IN(arena, &on_the_way, node->function->label);
        VEC_EACH (edge, &node->callers) {
            /* A registration is no way in: what starts the work is. */
            struct node *caller = edge->function && edge->kind != EDGE_DEFERRED
                                      ? node_of(reaches, edge->function)
                                      : NULL;

            if (caller && caller->walk != reaches->walk) {
                caller->walk = reaches->walk;
                VEC_PUSH(&queue, caller);
            }
        }
    }
    VEC_EACH (name, &on_the_way)
        add_once(&found.reach.verbs, &verbs, *name, arena);
    VEC_FREE(&queue);
    strmap_free(&verbs);
    if (!driver && !start->operations.count)
        found.nearest.count = 0; /* common code serves every driver */
    return found;
}

static void add_siblings(struct reaches *reaches, const struct symbol *function,
                         struct walked *found)
{
    struct side *side = reaches->side;

    VEC_EACH (operation, &found->nearest)
        VEC_EACH (filler, fillers_of(side->drivers, *operation))
            if (filler->driver && filler->function != function &&
                !map_find(&reaches->touched, touch_key(filler->driver, *operation)))
                VEC_PUSH_IN(
                    side->arena, &found->reach.siblings,
                    (struct sibling){driver_name_in(side->drivers, filler->driver, side->tree),
                                     (*operation)->name, filler->function->label});
}

static uint64_t place_key(const struct place *place, const char *name)
{
    return hash_string((uint64_t)place->file->id, name);
}

void diff_add_reaches(struct comparison *comparison)
{
    struct reaches reaches = {comparison, &comparison->new};
    struct query *query = comparison->new.query;
    struct walked *found = ARENA_ARRAY(comparison->arena, struct walked, comparison->edited.count);
    struct map by_place = {0};

    /* All walks come first, since a sibling counts as changed if any edit lies below it. */
    for (size_t i = 0; i < comparison->edited.count; i++)
        found[i] = walk_up(&reaches, query_symbol(query, comparison->edited.items[i]->id));
    for (size_t i = 0; i < comparison->edited.count; i++) {
        const struct declared *edited = comparison->edited.items[i];

        add_siblings(&reaches, query_symbol(query, edited->id), &found[i]);
        map_put(&by_place, place_key(&edited->place, edited->name), &found[i].reach);
    }
    VEC_EACH (change, &comparison->diff->changes)
        if (change->kind == CHANGE_FUNCTION && change->way != REMOVED)
            change->reach = map_get(&by_place, place_key(&change->place, change->symbol));
    map_free(&by_place);
    map_free(&reaches.nodes);
    map_free(&reaches.touched);
}
