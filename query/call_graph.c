/* Nothing here recurses: a chain of calls can be deeper than the stack. */
#include "query/call_graph.h"

#include <string.h>

#include "base/hash.h"
#include "query/chains.h"

#define SITE_COLUMNS "b.file_id, s.line, s.col, s.pointer, s.member_id"
static const char EDGES_DOWN[] =
    "SELECT " SITE_COLUMNS ", s.callee_id, 'direct'"
    "  FROM body AS b CROSS JOIN site AS s ON s.body_id = b.id"
    " WHERE b.symbol_id = ?1 AND NOT s.plumbing"
    "   AND (s.callee_id IS NOT NULL OR NOT EXISTS"
    "        (SELECT 1 FROM target WHERE body_id = s.body_id AND number = s.number))"
    " UNION ALL "
    "SELECT " SITE_COLUMNS ", t.function_id, t.edge"
    "  FROM body AS b CROSS JOIN target AS t ON t.body_id = b.id"
    " CROSS JOIN site AS s ON s.body_id = t.body_id AND s.number = t.number"
    " WHERE b.symbol_id = ?1";
static const char EDGES_UP[] =
    "SELECT " SITE_COLUMNS ", b.symbol_id, 'direct'"
    "  FROM site AS s CROSS JOIN body AS b ON b.id = s.body_id"
    " WHERE s.callee_id = ?1"
    " UNION ALL "
    "SELECT " SITE_COLUMNS ", b.symbol_id, t.edge"
    "  FROM target AS t CROSS JOIN site AS s ON s.body_id = t.body_id AND s.number = t.number"
    " CROSS JOIN body AS b ON b.id = s.body_id"
    " WHERE t.function_id = ?1";

const char *const branch_end_names[BRANCH_END_COUNT] = {
    [BRANCH_CYCLE] = "cycle", [BRANCH_REPEATED] = "repeated", [BRANCH_CUT] = "cut"};

static enum edge_kind edge_kind_named(const char *name)
{
    enum edge_kind kind = EDGE_KIND_COUNT - 1;

    while (kind && strcmp(edge_kind_names[kind], name) != 0)
        kind--;
    return kind;
}

static void read_edges(struct query *query, const char *sql, const struct symbol *function,
                       call_edge_vec *edges)
{
    for (struct db_rows *row = db_query(query->db, sql, "l", function->id); db_next(row);) {
        struct call_edge edge = {
            .site = {query_file(query, db_int(row, 0)), (uint32_t)db_int(row, 1),
                     (uint32_t)db_int(row, 2)},
            .pointer = db_copy(row, 3, &query->arena),
            .member_id = db_int(row, 4),
            .function = query_symbol(query, db_int(row, 5)),
            .kind = edge_kind_named(db_text(row, 6)),
        };
        if (!edge.function)
            edge.kind = EDGE_POINTER;
        else if (sql == EDGES_DOWN)
            edge.function = implementation_of(query, edge.function);
        if (edge.function || edge.pointer)
            VEC_PUSH_IN(&query->arena, edges, edge);
    }
}

static int compare_edges(const void *left, const void *right)
{
    const struct call_edge *a = left, *b = right;
    int order = compare_places(&a->site, &b->site);

    if (!order)
        order = strcmp(a->function ? a->function->label : a->pointer,
                       b->function ? b->function->label : b->pointer);
    if (!order && a->function && b->function)
        order = COMPARE(a->function->id, b->function->id);
    return order ? order : COMPARE(a->kind, b->kind);
}

call_edge_vec call_edges(struct query *query, const struct symbol *function,
                         enum direction direction)
{
    const struct symbol *declared = direction == UPWARDS ? public_name_of(query, function) : NULL;
    call_edge_vec edges = {0};
    size_t kept = 0;

    read_edges(query, direction == UPWARDS ? EDGES_UP : EDGES_DOWN, function, &edges);
    if (declared)
        read_edges(query, EDGES_UP, declared, &edges);
    VEC_SORT(&edges, compare_edges);
    VEC_EACH (edge, &edges)
        if (!kept || compare_edges(&edges.items[kept - 1], edge) != 0)
            edges.items[kept++] = *edge;
    edges.count = kept;
    return edges;
}

struct child {
    struct call_node node;
    struct visit *visit; /* NULL for a pointer without targets */
};

/* A function as a breadth-first search met it, with one state of the chain. */
struct visit {
    struct reached reached; /* as the child of `from` */
    struct visit *from;
    struct chain chain;
    VEC(struct child) children;
    bool is_narrowed; /* the chain refused a call in it or below it */
    bool was_given;
};

struct search {
    struct query *query;
    struct call_walk walk;
    struct chains *chains; /* NULL: every call is followed, and a function is visited once */
    struct map edges;      /* by symbol */
    struct map visits;     /* by visit_key() */
    VEC(struct visit *) queue;
    size_t next, root_count;
};

static const struct symbol *function_of(const struct visit *visit)
{
    return visit->reached.node.edge.function;
}

static uint64_t visit_key(const struct symbol *function, struct chain chain)
{
    return hash_bytes((uint64_t)function->id, &chain, sizeof chain);
}

/* A chain that remembers less can go wherever this one can. */
static struct visit *visit_of(const struct search *search, const struct symbol *function,
                              struct chain chain)
{
    const struct chain covers[] = {chain, {chain.receiver}, {NULL, chain.item}, {0}};
    struct visit *visit = NULL;

    for (size_t i = 0; !visit && i < COUNT_OF(covers); i++)
        visit = map_get(&search->visits, visit_key(function, covers[i]));
    return visit;
}

static struct visit *meet(struct search *search, const struct call_node *node, struct chain chain,
                          struct visit *from)
{
    struct visit *visit = visit_of(search, node->edge.function, chain);

    if (visit)
        return visit;
    visit = ARENA_NEW(&search->query->arena, struct visit);
    *visit = (struct visit){{*node, from ? &from->reached : NULL}, from, chain};
    map_put(&search->visits, visit_key(node->edge.function, chain), visit);
    VEC_PUSH_IN(&search->query->arena, &search->queue, visit);
    return visit;
}

static void begin_search(struct search *search, const symbol_vec *roots)
{
    map_free(&search->visits);
    search->queue.count = search->next = 0;
    VEC_EACH (root, roots) {
        const struct symbol *function = implementation_of(search->query, *root);
        struct call_node node = {.edge = {function, place_of_symbol(search->query, function)}};
        struct chain chain = search->walk.start ? *search->walk.start : (struct chain){0};

        if (!(*root)->tree->excluded &&
            (!search->chains || chain_enter(search->chains, &chain, function)))
            meet(search, &node, chain, NULL);
    }
    search->root_count = search->queue.count;
}

static void end_search(struct search *search)
{
    map_free(&search->edges);
    map_free(&search->visits);
}

static const call_edge_vec *edges_of(struct search *search, const struct symbol *function)
{
    struct map_entry *entry = map_entry(&search->edges, (uint64_t)function->id);

    if (!entry->value) {
        const call_edge_vec edges = call_edges(search->query, function, search->walk.direction);

        entry->value = arena_copy(&search->query->arena, &edges, sizeof edges);
    }
    return entry->value;
}

static void find_children(struct search *search, struct visit *visit)
{
    const struct call_walk *walk = &search->walk;
    const struct symbol *function = function_of(visit);

    if (walk->through_statics_only && visit->reached.node.depth && !function->is_static)
        return;
    const call_edge_vec *edges = edges_of(search, function);

    VEC_EACH (edge, edges) {
        struct child child = {{*edge, function, visit->reached.node.depth + 1, 1}};
        struct chain chain = visit->chain;

        if (!(edge->site.file->selected || walk->is_everywhere) ||
            (walk->direct_only && edge->kind != EDGE_DIRECT))
            continue;
        if (search->chains &&
            !chain_follow(search->chains, &chain, function, edge, walk->direction)) {
            visit->is_narrowed = true;
            continue;
        }
        if (walk->follows && !walk->follows(walk->context, edge))
            continue;
        child.visit = edge->function ? meet(search, &child.node, chain, visit) : NULL;
        VEC_PUSH_IN(&search->query->arena, &visit->children, child);
    }
}

static void search_one_level(struct search *search)
{
    for (size_t end = search->queue.count; search->next < end; search->next++)
        find_children(search, search->queue.items[search->next]);
}

static const struct visit *goal_met(const struct search *search, const struct search *goals)
{
    for (size_t i = search->next; goals && i < search->queue.count; i++) {
        const struct visit *goal =
            visit_of(goals, function_of(search->queue.items[i]), (struct chain){0});

        if (goal && !goal->from)
            return search->queue.items[i];
    }
    return NULL;
}

/* To the walk's depth, or to the first root of `goals`, which may be NULL. */
static const struct visit *search_chains(struct search *search, const symbol_vec *roots,
                                         const struct search *goals)
{
    for (size_t known = SIZE_MAX; known != search->chains->item_count;) {
        known = search->chains->item_count;
        begin_search(search, roots);
        for (unsigned depth = 0; depth < search->walk.depth && search->next < search->queue.count &&
                                 !goal_met(search, goals);
             depth++)
            search_one_level(search);
    }
    return goal_met(search, goals);
}

static void spread_narrowing(const struct search *search)
{
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = search->queue.count; i-- > 0;) {
            struct visit *visit = search->queue.items[i];

            VEC_EACH (child, &visit->children)
                if (!visit->is_narrowed && child->visit && child->visit->is_narrowed)
                    has_spread = visit->is_narrowed = true;
        }
    }
}

static bool has_edges(struct search *search, const struct symbol *function)
{
    const char *sql = search->walk.direction == UPWARDS ? EDGES_UP : EDGES_DOWN;

    return db_scalar(search->query->db, sql, "l", function->id);
}

struct outline_of_calls {
    struct search *search;
    struct map whole;   /* by symbol: its first visit that is not narrowed */
    struct map on_path; /* by symbol: 1 while its children are being given */
    call_tree tree;
};

/* Where the chain makes no difference, the visits of a function are all alike. */
static struct visit *shown_visit(const struct outline_of_calls *outline, struct visit *visit)
{
    return !visit || visit->is_narrowed
               ? visit
               : map_get(&outline->whole, (uint64_t)function_of(visit)->id);
}

static void merge_alike_children(const struct outline_of_calls *outline, struct visit *visit)
{
    struct map positions = {0};
    size_t kept = 0;

    VEC_EACH (child, &visit->children) {
        child->visit = shown_visit(outline, child->visit);
        struct map_entry *position =
            child->visit ? map_entry(&positions, (uintptr_t)child->visit) : NULL;

        if (position && position->number) {
            visit->children.items[position->number - 1].node.sites += child->node.sites;
            continue;
        }
        visit->children.items[kept++] = *child;
        if (position)
            position->number = (int64_t)kept;
    }
    visit->children.count = kept;
    map_free(&positions);
}

static int64_t *path_mark(struct outline_of_calls *outline, const struct visit *visit)
{
    return &map_entry(&outline->on_path, (uint64_t)function_of(visit)->id)->number;
}

static enum branch_end end_of(struct outline_of_calls *outline, const struct call_node *node,
                              const struct visit *visit)
{
    unsigned nearest = visit->reached.node.depth;

    if (*path_mark(outline, visit) && visit->was_given)
        return BRANCH_CYCLE;
    if (nearest == outline->search->walk.depth)
        return has_edges(outline->search, node->edge.function) ? BRANCH_CUT : BRANCH_OPEN;
    if (visit->children.count && (visit->was_given || node->depth > nearest))
        return BRANCH_REPEATED;
    return BRANCH_OPEN;
}

static void add_subtree(struct outline_of_calls *outline, struct visit *root)
{
    struct frame {
        struct visit *visit;
        size_t next;
    };
    struct arena *arena = &outline->search->query->arena;
    VEC(struct frame) stack = {0};

    VEC_PUSH_IN(arena, &outline->tree, root->reached.node);
    root->was_given = true;
    ++*path_mark(outline, root);
    VEC_PUSH(&stack, (struct frame){root, 0});
    while (stack.count) {
        struct frame *top = &VEC_LAST(&stack);
        if (top->next == top->visit->children.count) {
            --*path_mark(outline, top->visit);
            stack.count--;
            continue;
        }
        const struct child *child = &top->visit->children.items[top->next++];
        struct visit *visit = child->visit;
        struct call_node node = child->node;

        node.end = visit ? end_of(outline, &node, visit) : BRANCH_OPEN;
        VEC_PUSH_IN(arena, &outline->tree, node);
        if (visit && node.end == BRANCH_OPEN) {
            visit->was_given = true;
            ++*path_mark(outline, visit);
            VEC_PUSH(&stack, (struct frame){visit, 0});
        }
    }
    VEC_FREE(&stack);
}

call_tree query_call_tree(struct query *query, const symbol_vec *roots,
                          const struct call_walk *walk)
{
    struct chains chains = chains_open(query);
    struct search search = {query, *walk, &chains};
    struct outline_of_calls outline = {&search};

    search_chains(&search, roots, NULL);
    spread_narrowing(&search);
    VEC_EACH (visit, &search.queue)
        if (!(*visit)->is_narrowed && !map_get(&outline.whole, (uint64_t)function_of(*visit)->id))
            map_put(&outline.whole, (uint64_t)function_of(*visit)->id, *visit);
    VEC_EACH (visit, &search.queue)
        merge_alike_children(&outline, *visit);
    for (size_t i = 0; i < search.root_count; i++)
        add_subtree(&outline, search.queue.items[i]);
    map_free(&outline.whole);
    map_free(&outline.on_path);
    end_search(&search);
    chains_close(&chains);
    return outline.tree;
}

reached_vec query_reached(struct chains *chains, const symbol_vec *roots,
                          const struct call_walk *walk)
{
    struct query *query = chains->query;
    struct search search = {query, *walk, chains};
    reached_vec reached = {0};
    struct map given = {0};

    search_chains(&search, roots, NULL);
    VEC_EACH (visit, &search.queue)
        if (map_add(&given, (uint64_t)function_of(*visit)->id))
            VEC_PUSH_IN(&query->arena, &reached, &(*visit)->reached);
    map_free(&given);
    end_search(&search);
    return reached;
}

/* Of the newest level of `grown`, the function nearest to the roots of `other`. */
static const struct symbol *meeting_point(const struct search *grown, const struct search *other)
{
    const struct visit *nearest = NULL;

    for (size_t i = grown->next; i < grown->queue.count; i++) {
        const struct visit *visit =
            visit_of(other, function_of(grown->queue.items[i]), (struct chain){0});
        if (visit && (!nearest || visit->reached.node.depth < nearest->reached.node.depth))
            nearest = visit;
    }
    return nearest ? function_of(nearest) : NULL;
}

static unsigned count_sites(const struct visit *parent, const struct visit *visit)
{
    unsigned sites = 0;

    if (parent)
        VEC_EACH (child, &parent->children)
            sites += child->visit == visit;
    return sites;
}

/* Without a `second`, the path ends at `first`. */
static call_tree join_halves(struct query *query, const struct visit *first,
                             const struct visit *second)
{
    unsigned depth = first->reached.node.depth;
    size_t count = depth + (second ? second->reached.node.depth : 0) + 1;
    call_tree path = {ARENA_ARRAY(&query->arena, struct call_node, count), count, count};

    for (; first; first = first->from) {
        path.items[first->reached.node.depth] = first->reached.node;
        path.items[first->reached.node.depth].sites = count_sites(first->from, first);
    }
    for (; second && second->from; second = second->from) {
        struct call_node *node = &path.items[++depth];
        *node = second->reached.node;
        node->sites = count_sites(second->from, second);
        node->depth = depth;
        node->parent = function_of(second);
        node->edge.function = second->reached.node.parent;
    }
    return path;
}

static bool chain_can_take(struct chains *chains, const call_tree *path, enum direction direction)
{
    for (size_t known = SIZE_MAX; known != chains->item_count;) {
        struct chain chain = {0};

        known = chains->item_count;
        chain_enter(chains, &chain, path->items[0].edge.function);
        VEC_EACH (node, path)
            if (node->parent && !chain_follow(chains, &chain, node->parent, &node->edge, direction))
                return false;
    }
    return true;
}

/* Searches from both ends, each time on the side with less to do. That is quick, but knows nothing
 * of chains: if they cannot take its path, one search from the start has to decide. */
call_tree query_call_path(struct query *query, const symbol_vec *from, const symbol_vec *to,
                          const struct call_walk *walk)
{
    struct search sides[2] = {
        {query, *walk},
        {query, {!walk->direction, walk->depth, walk->direct_only, walk->through_statics_only}}};
    struct chains chains = chains_open(query);
    call_tree path = {0};

    begin_search(&sides[0], from);
    begin_search(&sides[1], to);
    const struct symbol *middle = meeting_point(&sides[0], &sides[1]);

    for (unsigned length = 0; !middle && length < walk->depth; length++) {
        size_t waiting[2] = {sides[0].queue.count - sides[0].next,
                             sides[1].queue.count - sides[1].next};
        bool side = waiting[1] < waiting[0];
        if (!waiting[side])
            break;
        search_one_level(&sides[side]);
        middle = meeting_point(&sides[side], &sides[!side]);
    }
    if (middle)
        path = join_halves(query, visit_of(&sides[0], middle, (struct chain){0}),
                           visit_of(&sides[1], middle, (struct chain){0}));
    if (middle && !chain_can_take(&chains, &path, walk->direction)) {
        sides[0].chains = &chains;
        const struct visit *goal = search_chains(&sides[0], from, &sides[1]);

        path = goal ? join_halves(query, goal, NULL) : (call_tree){0};
    }
    end_search(&sides[0]);
    end_search(&sides[1]);
    chains_close(&chains);
    return path;
}
