#include "base/hash.h"
#include "cli/call_listing.h"
#include "cli/outline.h"
#include "cli/terminal.h"
#include "query/call_graph.h"
#include "query/writes.h"

enum {
    DEFAULT_DEPTH = 3,
    ANY_DEPTH = 1000000,
};

static const char *const end_marks[BRANCH_END_COUNT] = {
    [BRANCH_OPEN] = "",
    [BRANCH_CYCLE] = " (cycle)",
    [BRANCH_REPEATED] = " (expanded elsewhere)",
    [BRANCH_CUT] = " ...",
};

static const char *node_name(const struct call_node *node)
{
    return node->edge.function ? node->edge.function->label : node->edge.pointer;
}

static void write_node(struct invocation *call, const struct call_node *node)
{
    struct json_writer json = begin_result(call, &node->edge.site);

    jw_string(&json, "function", node_name(node));
    jw_int(&json, "depth", node->depth);
    jw_string(&json, "parent", name_of(node->parent));
    jw_string(&json, "edge", node->parent ? edge_kind_names[node->edge.kind] : NULL);
    jw_string(&json, "pointer", node->edge.pointer);
    jw_int(&json, "sites", node->sites);
    jw_string(&json, "end", node->edge.function ? branch_end_names[node->end] : "unknown");
    jw_end(&json);
}

static void print_node(struct invocation *call, const struct call_node *node, bool upwards)
{
    const struct call_edge *edge = &node->edge;

    if (call->quickfix && !edge->site.file)
        return;
    if (call->quickfix)
        begin_line(call, &edge->site);
    print_indent(node->depth);
    if (node->parent)
        printf(upwards ? "<%c " : "%c> ", edge->kind == EDGE_DIRECT ? '-' : '=');
    print_styled(STYLE_NAME, "%s", node_name(node));
    if (!edge->function)
        print_styled(STYLE_DIM, " (target unknown)");
    else if (edge->kind != EDGE_DIRECT)
        print_styled(STYLE_DIM, " [%s]",
                     edge->kind == EDGE_POINTER && edge->pointer ? edge->pointer
                                                                 : edge_kind_names[edge->kind]);
    if (node->sites > 1)
        print_styled(STYLE_DIM, " x%u", node->sites);
    print_styled(node->end == BRANCH_CYCLE ? STYLE_WARNING : STYLE_DIM, "%s", end_marks[node->end]);
    end_line(call, &edge->site);
}

static void print_dot(struct invocation *call, const call_tree *tree, bool upwards)
{
    struct dot_graph graph = dot_begin("calls");

    VEC_EACH (node, tree) {
        const struct call_edge *edge = &node->edge;
        uint64_t id = edge->function ? (uint64_t)edge->function->id : hash_string(0, edge->pointer);
        struct place place = place_of_symbol(call->query, edge->function);
        dot_node(&graph, id, node_name(node), place.file ? shown_path(call, place.file) : "");
        if (!node->parent)
            continue;
        uint64_t parent = (uint64_t)node->parent->id;
        dot_edge(&graph, upwards ? id : parent, upwards ? parent : id,
                 edge->kind > EDGE_POINTER ? edge_kind_names[edge->kind] : edge->pointer,
                 edge->kind != EDGE_DIRECT);
    }
    dot_end(&graph);
}

static enum exit_status find_path(struct invocation *call, const symbol_vec *from,
                                  const struct call_walk *walk, call_tree *path)
{
    const char *names[2] = {call->arguments.items[0], option_value(call, "to")};
    struct lookup goal;
    enum exit_status status = find_function(call, names[1], &goal);

    if (status != STATUS_OK)
        return status;
    *path = query_call_path(call->query, from, &goal.symbols, walk);
    return path->count ? STATUS_OK
                       : nothing_found(call, "no path of calls from '%s' to '%s'%s",
                                       names[walk->direction], names[!walk->direction],
                                       option_given(call, "depth") ? " within that depth" : "");
}

/* Upwards, a member or variable stands for the functions that use it. */
static enum exit_status find_roots(struct invocation *call, const char *text, struct lookup *lookup)
{
    const string_vec role_lists = option_values(call, "role");
    role_set roles = role_lists.count ? 0 : ALL_ROLES;
    symbol_vec users = {0};

    VEC_EACH (list, &role_lists)
        if (!parse_roles(*list, &roles, &call->error))
            return STATUS_FAILED;
    if (role_lists.count && !option_given(call, "up"))
        return fail(call, "--role needs --up");
    if (!option_given(call, "up"))
        return find_function(call, text, lookup);
    enum exit_status status =
        find_symbol_of(call, text, 1U << KIND_FUNCTION | 1U << KIND_MEMBER | 1U << KIND_VARIABLE,
                       "a function, member or variable", lookup);
    if (status != STATUS_OK)
        return status;
    if (!role_lists.count && lookup_of_kind(call->query, lookup, KIND_FUNCTION).count)
        return find_function(call, text, lookup);
    const reference_vec uses = query_uses_and_writes(call->query, lookup, roles, NULL);

    VEC_EACH (use, &uses) {
        const struct symbol *user = function_around(call->query, use);

        if (user && user->kind == KIND_FUNCTION && !symbols_include(&users, user))
            VEC_PUSH_IN(&call->arena, &users, user);
    }
    lookup->symbols = users;
    return users.count ? STATUS_OK
                       : nothing_found(call, "no function has such a use of '%s'", text);
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    bool upwards = option_given(call, "up"), wants_path = option_given(call, "to");
    struct call_walk walk = {upwards ? UPWARDS : DOWNWARDS, wants_path ? ANY_DEPTH : DEFAULT_DEPTH,
                             option_given(call, "direct")};
    struct lookup lookup;
    call_tree tree = {0};

    if (!option_number(call, "depth", 1, ANY_DEPTH, &walk.depth) || !sole_format(call, "dot"))
        return STATUS_FAILED;
    enum exit_status status = find_roots(call, text, &lookup);
    if (status == STATUS_OK && wants_path)
        status = find_path(call, &lookup.symbols, &walk, &tree);
    if (status != STATUS_OK)
        return status;
    if (!wants_path)
        tree = query_call_tree(call->query, &lookup.symbols, &walk);
    if (!tree.count)
        return nothing_found(call, "no function '%s'", text);

    if (option_given(call, "dot")) {
        print_dot(call, &tree, upwards);
        return STATUS_OK;
    }
    VEC_EACH (node, &tree) {
        if (call->json)
            write_node(call, node);
        else
            print_node(call, node, upwards);
    }
    return STATUS_OK;
}

static const struct command_option options[] = {
    {"up", 0, NULL, "follow callers"},
    {"role", 0, "ROLE,...", "with --up, start from these uses of a member: read, write, ..."},
    {"depth", 0, "N", "follow N calls (default: 3; with --to, any number)"},
    {"to", 0, "FUNCTION", "only a shortest path to this function"},
    {"direct", 0, NULL, "do not follow pointers, callbacks and deferred calls"},
    {"dot", 0, NULL, "print a graph for Graphviz"},
    {0},
};

const struct command calltree_command = {
    .name = "calltree",
    .synopsis = "FUNCTION",
    .summary = "show a tree of calls, or the shortest path between two functions",
    .details =
        "Each line has the place of the call. '=' in an arrow marks a call that does not name\n"
        "its target, and '...' a function with more calls beyond the depth. With --up, a\n"
        "STRUCT.MEMBER or a variable stands for the functions that use it.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .is_paged = true,
    .run = run,
};
