#include "query/trace/route.h"

#include <string.h>

#include "query/trace/moves.h"

const char *const hop_end_names[END_COUNT] = {
    [END_DRIVER] = "driver",
    [END_USER_SPACE] = "user-space",
    [END_UNKNOWN] = "unknown",
    [END_SIDE_WAY] = "side-way",
    [END_SYSTEM_CALL] = "system-call",
    [END_NOT_IMPLEMENTED] = "not-implemented",
    [END_NO_HANDLER] = "no-handler",
    [END_NO_KERNEL] = "no-kernel",
    [END_CORE] = "core",
    [END_FIRMWARE] = "firmware",
    [END_REPEATED] = "repeated",
};

static const char *const hop_kind_names[HOP_KIND_COUNT] = {
    [HOP_START] = "start",       [HOP_CALL] = "call",   [HOP_MACRO] = "macro",
    [HOP_POINTER] = "pointer",   [HOP_TABLE] = "table", [HOP_SYSTEM_CALL] = "syscall",
    [HOP_FIRMWARE] = "firmware",
};

struct link {
    struct move move;
    struct node *node; /* the next in the direction of the trace */
};

struct node {
    struct state state;
    size_t identity;
    VEC(struct link) links;
    enum hop_end end;
    const char *detail;
    bool has_depth, was_unfolded;
    unsigned depth; /* the least */
};

/* Upwards every way that was kept ends in the goal, so drivers need not be told apart. */
static struct node *node_of(struct route *route, const struct state *state)
{
    struct state key = *state;

    if (route->tracer->goals.count)
        key.driver = NULL;
    if (symbols_include(&route->tracer->goals, key.function))
        key = (struct state){key.function};
    struct map_entry *entry = map_entry(&route->nodes, hash_state(&key));
    if (!entry->value) {
        struct node *node = ARENA_NEW(route->tracer->arena, struct node);
        *node = (struct node){key, route->nodes.count};
        entry->value = node;
    }
    return entry->value;
}

static bool is_same_edge(const struct move *a, const struct move *b)
{
    if (a->kind != HOP_COMMAND || b->kind != HOP_COMMAND)
        return a->kind == b->kind;
    return a->command.channel == b->command.channel &&
           (!a->command.channel->joins_by_name || !strcmp(a->through, b->through));
}

/* Of two calls, the earlier stands for both; of a command's aliases, the shortest. */
static bool is_better(const struct move *a, const struct move *b)
{
    if (a->on_error_path != b->on_error_path)
        return b->on_error_path;
    if (a->kind == HOP_COMMAND && strlen(a->through) != strlen(b->through))
        return strlen(a->through) < strlen(b->through);
    return compare_places(&a->site, &b->site) < 0;
}

void route_add(struct route *route, const struct state *from, const struct move *move)
{
    bool upwards = route->tracer->goals.count;
    struct node *near = node_of(route, upwards ? &move->to : from);
    struct node *far = node_of(route, upwards ? from : &move->to);

    VEC_EACH (link, &near->links)
        if (link->node == far && is_same_edge(&link->move, move)) {
            if (is_better(move, &link->move))
                link->move = *move;
            return;
        }
    VEC_PUSH_IN(route->tracer->arena, &near->links, (struct link){*move, far});
}

void route_end(struct route *route, const struct state *state, enum hop_end end, const char *detail)
{
    struct node *node = node_of(route, state);

    node->end = end;
    node->detail = detail;
}

static int compare_links(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    const struct state *x = &a->node->state, *y = &b->node->state;
    int order = compare_places(&a->move.site, &b->move.site);

    if (!order)
        order = COMPARE((uintptr_t)x->driver, (uintptr_t)y->driver); /* one sorted array */
    if (!order && x->function && y->function)
        order = strcmp(x->function->name, y->function->name);
    return order ? order : COMPARE(a->node->identity, b->node->identity);
}

static const char *note_for(struct tracer *tracer, const struct node *node, const struct hop *hop)
{
    const struct driver *driver = node->state.driver;
    bool in_kernel = hop->place.file && is_kernel_tree(tracer->drivers, hop->place.file->tree);

    switch (hop->end) {
    case END_USER_SPACE:
        return "ends in user space: no system call, so from here it never enters the kernel";
    case END_UNKNOWN:
        return arena_printf(tracer->arena, "no system call seen, but %s", node->detail);
    case END_SIDE_WAY:
        return "has no command of its own, but can enter the kernel as follows";
    case END_BYPASS:
        return arena_printf(tracer->arena, "%s can run here too, without the kernel's driver",
                            node->detail);
    case END_SYSTEM_CALL:
        return "enters the kernel without an RDMA command; not followed";
    case END_NOT_IMPLEMENTED:
        if (driver && in_kernel && !driver->name)
            return arena_printf(tracer->arena, "the indexed kernel has no driver for %s",
                                driver->id);
        return arena_printf(tracer->arena, "%s %s", hop->driver ? hop->driver : "no driver",
                            hop->driver ? "does not implement it" : "implements it");
    case END_NO_HANDLER:
        return "the indexed kernel has no handler for this command";
    case END_NO_KERNEL:
        return "enters the kernel, which is not indexed";
    case END_CORE:
        return "ends in the kernel's core: no operation of the driver is on the way";
    case END_FIRMWARE:
        return node->detail;
    default:
        return NULL;
    }
}

static struct hop make_hop(struct tracer *tracer, const struct node *node, const struct move *move,
                           bool is_repeated)
{
    const struct state *state = &node->state;
    struct hop hop = {
        .function = state->function,
        .place = place_of_symbol(tracer->query, state->function),
        .identity = node->identity,
        .kind = move->kind,
        .edge =
            move->kind == HOP_COMMAND ? move->command.channel->name : hop_kind_names[move->kind],
        .through = move->through,
        .site = move->site,
        .on_error_path = move->on_error_path,
        .end = is_repeated ? END_REPEATED : node->end,
    };
    const struct driver *driver = state->function ? owner_of(tracer, state->function) : NULL;

    if (!hop.place.file)
        hop.place = move->site;
    if (!driver && (move->exit == EXIT_DISPATCH || move->exit == EXIT_OPERATION))
        driver = state->driver;
    if (driver && hop.place.file)
        hop.driver = driver_name_in(tracer->drivers, driver, hop.place.file->tree);
    hop.note = note_for(tracer, node, &hop);
    return hop;
}

static void find_depths(struct node *root)
{
    VEC(struct node *) queue = {0};

    root->has_depth = true;
    root->depth = 0;
    VEC_PUSH(&queue, root);
    for (size_t i = 0; i < queue.count; i++) {
        const struct node *near = queue.items[i];
        VEC_EACH (link, &near->links) {
            if (link->node->has_depth)
                continue;
            link->node->has_depth = true;
            link->node->depth = near->depth + 1;
            VEC_PUSH(&queue, link->node);
        }
    }
    VEC_FREE(&queue);
}

void route_unfold(struct route *route, const struct state *root)
{
    struct pending {
        struct link link;
        unsigned depth;
        size_t parent;
    };
    VEC(struct pending) stack = {0};

    find_depths(node_of(route, root));
    VEC_PUSH(&stack, (struct pending){.link.node = node_of(route, root)});
    while (stack.count) {
        struct pending next = stack.items[--stack.count];
        struct node *node = next.link.node;
        bool is_repeated = node->links.count && (node->was_unfolded || next.depth > node->depth);
        struct hop hop = make_hop(route->tracer, node, &next.link.move, is_repeated);
        hop.continues_below = is_repeated && !node->was_unfolded;
        hop.depth = next.depth;
        hop.parent = next.parent;
        VEC_PUSH_IN(route->tracer->arena, &route->hops, hop);
        if (is_repeated)
            continue;
        node->was_unfolded = true;
        VEC_SORT(&node->links, compare_links);
        for (size_t i = node->links.count; i--;)
            VEC_PUSH(&stack,
                     (struct pending){node->links.items[i], next.depth + 1, node->identity});
    }
    VEC_FREE(&stack);
}
