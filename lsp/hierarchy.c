/* The call hierarchy. Its items are functions; and members and macros, which calls go through. */
#include <inttypes.h>
#include <string.h>

#include "lsp/methods.h"
#include "query/call_graph.h"

/* Whether the symbol can be an item, and where. */
static const struct definition *item_of(struct view *view, const struct symbol *symbol,
                                        struct range *name)
{
    const struct definition *definition = main_definition(view->query, symbol);

    return definition && view_range(view, &definition->place, name) ? definition : NULL;
}

static void write_item(struct question *question, const char *key,
                       const struct definition *definition, struct range name, const char *detail)
{
    struct json_writer *json = question->json;
    const struct symbol *symbol = definition->symbol;

    jw_object(json, key);
    jw_string(json, "name", definition->written_name ? definition->written_name : symbol->label);
    jw_int(json, "kind", symbol_kind_of(symbol));
    jw_string(json, "detail", detail ? detail : short_path(definition->place.file));
    jw_string(json, "uri", view_source_of(question->view, definition->place.file)->uri);
    write_range(json, "range", view_extent(question->view, definition, name));
    write_range(json, "selectionRange", name);
    /* As text, since a double would lose digits. */
    jw_string(json, "data", arena_printf(&question->query->arena, "%" PRId64, symbol->id));
    jw_end(json);
}

static bool is_callable(struct query *query, const struct symbol *symbol)
{
    if (symbol->kind == KIND_MEMBER && implementations_of(query, symbol).count)
        return true;
    return symbol->kind == KIND_FUNCTION || calls_to(query, symbol).count;
}

void answer_hierarchy(struct question *question)
{
    struct query *query = question->query;
    bool is_open = false;
    struct range name;

    VEC_EACH (each, &question->cursor.symbols) {
        const struct symbol *symbol =
            (*each)->kind == KIND_FUNCTION ? implementation_of(query, *each) : *each;
        const struct definition *definition =
            is_callable(query, symbol) ? item_of(question->view, symbol, &name) : NULL;
        if (!definition)
            continue;
        if (!is_open)
            jw_array(question->json, NULL);
        is_open = true;
        write_item(question, NULL, definition, name, NULL);
    }
    if (is_open)
        jw_end(question->json);
    else
        jw_null(question->json, NULL);
}

/* By its data; some clients drop that, and an edit can outdate it. NULL if it is gone. */
static const struct symbol *symbol_of_item(struct question *question)
{
    const char *data = json_text_at(question->params, "item.data");
    const struct symbol *symbol =
        data ? query_symbol(question->query, strtoll(data, NULL, 10)) : NULL;

    if (symbol)
        return symbol;
    struct cursor cursor = cursor_at(question->view, question->source, question->position);
    return cursor.symbols.count ? cursor.symbols.items[0] : NULL;
}

static const char *way_of(struct arena *arena, const struct call_edge *edge)
{
    if (edge->kind == EDGE_POINTER)
        return arena_printf(arena, "through %s", edge->pointer ? edge->pointer : "a pointer");
    return edge->kind == EDGE_DIRECT ? NULL : edge_kind_names[edge->kind];
}

static bool go_together(const struct call_edge *a, const struct call_edge *b)
{
    return a->function == b->function && a->kind == b->kind &&
           strcmp(a->pointer ? a->pointer : "", b->pointer ? b->pointer : "") == 0;
}

/* One call for each function and way to it. Its ranges lie in the caller's file. */
static void write_calls(struct question *question, call_edge_vec edges, const char *key,
                        const struct query_file *callers_file)
{
    struct json_writer *json = question->json;
    const struct call_edge *end = edges.items + edges.count;
    struct range name, range;

    jw_array(json, NULL);
    VEC_EACH (edge, &edges) {
        const struct call_edge first = *edge;
        const struct definition *definition =
            first.function ? item_of(question->view, first.function, &name) : NULL;
        if (!definition)
            continue;
        jw_object(json, NULL);
        write_item(question, key, definition, name, way_of(&question->query->arena, &first));
        jw_array(json, "fromRanges");
        for (struct call_edge *other = edge; other < end; other++) {
            if (!go_together(&first, other))
                continue;
            other->function = NULL;
            if (other->site.file == (callers_file ? callers_file : definition->place.file) &&
                view_range(question->view, &other->site, &range))
                write_range(json, NULL, range);
        }
        jw_end(json);
        jw_end(json);
    }
    jw_end(json);
}

void answer_incoming_calls(struct question *question)
{
    struct query *query = question->query;
    const struct symbol *symbol = symbol_of_item(question);
    call_edge_vec edges = {0};

    if (symbol && symbol->kind == KIND_FUNCTION) {
        edges = call_edges(query, symbol, UPWARDS);
    } else if (symbol) {
        call_site_vec sites = query_callers(query, &(symbol_vec){&symbol, 1});
        VEC_EACH (site, &sites)
            if (!edges.count || compare_places(&VEC_LAST(&edges).site, &site->place) != 0)
                VEC_PUSH_IN(&query->arena, &edges, (struct call_edge){site->caller, site->place});
    }
    write_calls(question, edges, "from", NULL);
}

static call_edge_vec edges_of_member(struct query *query, const struct symbol *member)
{
    implementation_vec held = query_implementations(query, &(symbol_vec){&member, 1});
    struct place place = place_of_symbol(query, member);
    call_edge_vec edges = {0};
    struct map seen = {0};

    VEC_EACH (each, &held)
        if (map_add(&seen, each->function->id))
            VEC_PUSH_IN(&query->arena, &edges,
                        (struct call_edge){each->function, place, EDGE_POINTER, member->label});
    map_free(&seen);
    return edges;
}

void answer_outgoing_calls(struct question *question)
{
    struct query *query = question->query;
    const struct symbol *symbol = symbol_of_item(question);
    call_edge_vec edges = {0};

    if (symbol)
        edges = symbol->kind == KIND_MEMBER ? edges_of_member(query, symbol)
                                            : call_edges(query, symbol, DOWNWARDS);
    /* A call with unknown targets is still shown, by the member that it goes through. */
    VEC_EACH (edge, &edges)
        if (!edge->function) {
            edge->function = query_symbol(query, edge->member_id);
            edge->pointer = "a pointer with unknown targets";
        }
    write_calls(question, edges, "to", question->source->file);
}
