/* Nothing here recurses: a chain of calls can be deeper than the stack. */
#include "query/call_graph.h"

#include <string.h>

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
        order = strcmp(a->function ? a->function->name : a->pointer,
                       b->function ? b->function->name : b->pointer);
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

/* A function as a breadth-first search met it. */
struct visit {
    struct call_node node; /* as the child of `from` */
    struct visit *from;
    call_tree children;
    bool on_path, was_given;
};

struct search {
    struct query *query;
    struct call_walk walk;
    struct map visits; /* by symbol */
    VEC(struct visit *) queue;
    size_t next;
};

static struct visit *visit_of(const struct search *search, const struct symbol *function)
{
    return function ? map_get(&search->visits, (uint64_t)function->id) : NULL;
}

static void meet(struct search *search, const struct call_node *node, struct visit *from)
{
    if (!node->edge.function || visit_of(search, node->edge.function))
        return;
    struct visit *visit = ARENA_NEW(&search->query->arena, struct visit);
    *visit = (struct visit){.node = *node, .from = from};
    map_put(&search->visits, (uint64_t)node->edge.function->id, visit);
    VEC_PUSH_IN(&search->query->arena, &search->queue, visit);
}

static struct call_node root_node(struct query *query, const struct symbol *function)
{
    return (struct call_node){.edge = {function, place_of_symbol(query, function)}};
}

static struct search begin_search(struct query *query, const symbol_vec *roots,
                                  struct call_walk walk)
{
    struct search search = {.query = query, .walk = walk};

    VEC_EACH (root, roots) {
        struct call_node node = root_node(query, implementation_of(query, *root));
        if (!(*root)->tree->excluded)
            meet(&search, &node, NULL);
    }
    return search;
}

static void find_children(struct search *search, struct visit *visit)
{
    const struct symbol *function = visit->node.edge.function;
    struct map positions = {0};

    if (search->walk.through_statics_only && visit->from && !function->is_static)
        return;
    call_edge_vec edges = call_edges(search->query, function, search->walk.direction);

    VEC_EACH (edge, &edges) {
        if (!edge->site.file->selected || (search->walk.direct_only && edge->kind != EDGE_DIRECT))
            continue;
        struct map_entry *position =
            edge->function ? map_entry(&positions, (uint64_t)edge->function->id) : NULL;
        if (position && position->number) {
            visit->children.items[position->number - 1].sites++;
            continue;
        }
        VEC_PUSH_IN(&search->query->arena, &visit->children,
                    (struct call_node){*edge, function, visit->node.depth + 1, 1});
        if (position)
            position->number = (int64_t)visit->children.count;
    }
    map_free(&positions);
}

static void search_one_level(struct search *search)
{
    for (size_t end = search->queue.count; search->next < end; search->next++) {
        struct visit *visit = search->queue.items[search->next];
        find_children(search, visit);
        VEC_EACH (child, &visit->children)
            meet(search, child, visit);
    }
}

static bool has_edges(struct search *search, const struct symbol *function)
{
    const char *sql = search->walk.direction == UPWARDS ? EDGES_UP : EDGES_DOWN;

    return db_scalar(search->query->db, sql, "l", function->id);
}

static enum branch_end end_of(struct search *search, const struct call_node *node,
                              const struct visit *visit)
{
    if (visit->on_path)
        return BRANCH_CYCLE;
    if (visit->node.depth == search->walk.depth)
        return has_edges(search, node->edge.function) ? BRANCH_CUT : BRANCH_OPEN;
    if (visit->children.count && (visit->was_given || node->depth > visit->node.depth))
        return BRANCH_REPEATED;
    return BRANCH_OPEN;
}

static void add_subtree(struct search *search, struct visit *root, call_tree *tree)
{
    struct frame {
        struct visit *visit;
        size_t next;
    };
    VEC(struct frame) stack = {0};

    VEC_PUSH_IN(&search->query->arena, tree, root->node);
    root->on_path = root->was_given = true;
    VEC_PUSH(&stack, (struct frame){root, 0});
    while (stack.count) {
        struct frame *top = &VEC_LAST(&stack);
        if (top->next == top->visit->children.count) {
            top->visit->on_path = false;
            stack.count--;
            continue;
        }
        struct call_node node = top->visit->children.items[top->next++];
        struct visit *visit = visit_of(search, node.edge.function);
        node.end = visit ? end_of(search, &node, visit) : BRANCH_OPEN;
        VEC_PUSH_IN(&search->query->arena, tree, node);
        if (visit && node.end == BRANCH_OPEN) {
            visit->on_path = visit->was_given = true;
            VEC_PUSH(&stack, (struct frame){visit, 0});
        }
    }
    VEC_FREE(&stack);
}

call_tree query_call_tree(struct query *query, const symbol_vec *roots,
                          const struct call_walk *walk)
{
    struct search search = begin_search(query, roots, *walk);
    size_t root_count = search.queue.count;
    call_tree tree = {0};

    for (unsigned depth = 0; depth < walk->depth && search.next < search.queue.count; depth++)
        search_one_level(&search);
    for (size_t i = 0; i < root_count; i++)
        add_subtree(&search, search.queue.items[i], &tree);
    map_free(&search.visits);
    return tree;
}

/* Of the newest level of `grown`, the function nearest to the roots of `other`. */
static const struct symbol *meeting_point(const struct search *grown, const struct search *other)
{
    const struct visit *nearest = NULL;

    for (size_t i = grown->next; i < grown->queue.count; i++) {
        const struct visit *visit = visit_of(other, grown->queue.items[i]->node.edge.function);
        if (visit && (!nearest || visit->node.depth < nearest->node.depth))
            nearest = visit;
    }
    return nearest ? nearest->node.edge.function : NULL;
}

static call_tree join_halves(struct query *query, const struct visit *first,
                             const struct visit *second)
{
    size_t count = first->node.depth + second->node.depth + 1;
    call_tree path = {ARENA_ARRAY(&query->arena, struct call_node, count), count, count};
    unsigned depth = first->node.depth;

    for (; first; first = first->from)
        path.items[first->node.depth] = first->node;
    for (; second->from; second = second->from) {
        struct call_node *node = &path.items[++depth];
        *node = second->node;
        node->depth = depth;
        node->parent = second->node.edge.function;
        node->edge.function = second->node.parent;
    }
    return path;
}

/* Searches from both ends, each time on the side with less to do. */
call_tree query_call_path(struct query *query, const symbol_vec *from, const symbol_vec *to,
                          const struct call_walk *walk)
{
    struct call_walk back = {!walk->direction, walk->depth, walk->direct_only,
                             walk->through_statics_only};
    struct search sides[2] = {begin_search(query, from, *walk), begin_search(query, to, back)};
    const struct symbol *middle = meeting_point(&sides[0], &sides[1]);
    call_tree path = {0};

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
        path = join_halves(query, visit_of(&sides[0], middle), visit_of(&sides[1], middle));
    map_free(&sides[0].visits);
    map_free(&sides[1].visits);
    return path;
}
