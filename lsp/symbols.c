/* The outline of a document, and the search for a name. */
#include <ctype.h>
#include <string.h>

#include "lsp/methods.h"
#include "query/search.h"

enum {
    MOST_FOUND = 200,
    DEEPEST_OUTLINE = 16,
};

int symbol_kind_of(const struct symbol *symbol)
{
    static const int KINDS[KIND_COUNT] = {
        [KIND_FUNCTION] = 12, [KIND_MACRO] = 14,      [KIND_STRUCT] = 23, [KIND_UNION] = 23,
        [KIND_ENUM] = 10,     [KIND_ENUMERATOR] = 22, [KIND_TYPEDEF] = 5, [KIND_MEMBER] = 8,
        [KIND_VARIABLE] = 13, [KIND_PROTOTYPE] = 12,  [KIND_TOKEN] = 13,
    };

    return KINDS[symbol->kind];
}

static const char *shown_name(const struct definition *definition)
{
    return definition->written_name ? definition->written_name : definition->symbol->name;
}

static void begin_symbol(struct json_writer *json, const struct definition *definition,
                         const char *name)
{
    jw_object(json, NULL);
    jw_string(json, "name", name);
    jw_int(json, "kind", symbol_kind_of(definition->symbol));
}

/* A SymbolInformation. */
static void write_flat(struct question *question, const struct definition *definition,
                       const char *name)
{
    struct range range;

    if (!view_range(question->view, &definition->place, &range))
        return;
    begin_symbol(question->json, definition, name);
    if (definition->symbol->owner)
        jw_string(question->json, "containerName", definition->symbol->owner);
    view_write_location(question->view, question->json, "location", definition->place.file, range);
    jw_end(question->json);
}

/* What encloses comes first. */
static int compare_extents(const void *left, const void *right)
{
    const struct definition *a = left, *b = right;

    if (a->first_line != b->first_line)
        return COMPARE(a->first_line, b->first_line);
    if (a->last_line != b->last_line)
        return COMPARE(b->last_line, a->last_line);
    int order = compare_places(&a->place, &b->place);
    return order ? order : strcmp(a->symbol->label, b->symbol->label);
}

/* An unnamed record is no symbol: its members go under the member, typedef or variable of its
 * type. */
static bool encloses(const struct definition *outer, const struct definition *inner)
{
    if (inner->last_line > outer->last_line)
        return false;
    return inner->symbol->owner_id == outer->symbol->id ||
           (inner->symbol->owner_id && inner->symbol->owner_id != outer->symbol->owner_id &&
            outer->first_line < outer->last_line);
}

/* Writes the DocumentSymbol at `next` with those in it, and returns the one after them. */
static const struct definition *write_tree(struct question *question, const struct definition *next,
                                           const struct definition *end, unsigned depth)
{
    const struct definition *definition = next++;
    struct json_writer *json = question->json;
    struct range name;

    if (!view_range(question->view, &definition->place, &name))
        return next;
    begin_symbol(json, definition, shown_name(definition));
    if (definition->type)
        jw_string(json, "detail", definition->type);
    write_range(json, "range", view_extent(question->view, definition, name));
    write_range(json, "selectionRange", name);
    jw_array(json, "children");
    while (next < end && depth < DEEPEST_OUTLINE && encloses(definition, next))
        next = write_tree(question, next, end, depth + 1);
    jw_end(json);
    jw_end(json);
    return next;
}

void answer_document_symbols(struct question *question)
{
    const struct query_file *file = question->source->file;
    definition_vec definitions = {0};

    if (file) {
        VEC_EACH (definition, &view_names(question->view, file)->definitions)
            VEC_PUSH(&definitions, *definition);
    }
    jw_array(question->json, NULL);
    if (question->view->client->takes_symbol_trees) {
        VEC_SORT(&definitions, compare_extents);
        for (const struct definition *next = definitions.items, *end = next + definitions.count;
             next < end;)
            next = write_tree(question, next, end, 0);
    } else {
        VEC_EACH (definition, &definitions)
            write_flat(question, definition, shown_name(definition));
    }
    jw_end(question->json);
    VEC_FREE(&definitions);
}

static const char *glob_for(struct arena *arena, const char *text)
{
    struct strbuf glob = {0};

    strbuf_putc(&glob, '*');
    for (; *text; text++) {
        if (strchr("[]\\", *text))
            strbuf_putc(&glob, '\\');
        strbuf_putc(&glob, isspace((unsigned char)*text) ? '*' : *text);
    }
    strbuf_putc(&glob, '*');
    return strbuf_finish(&glob, arena);
}

/* The name itself, then those that begin with it, then those that hold it in any case. */
static symbol_vec search(struct query *query, const char *text)
{
    const struct name_pattern patterns[] = {
        {text, PATTERN_PREFIX, false, MOST_FOUND},
        {glob_for(&query->arena, text), PATTERN_GLOB, true, 2 * MOST_FOUND}};
    struct lookup exact = {0};
    struct error ignored;

    if (!strchr(text, ':'))
        lookup_symbol(query, text, &exact, &ignored);
    symbol_vec found = exact.symbols;
    sort_by_definition(query, &found);
    for (size_t i = 0; i < COUNT_OF(patterns) && found.count < MOST_FOUND; i++)
        search_symbols(query, &patterns[i], &found, &ignored);
    return found;
}

void answer_workspace_symbols(struct question *question)
{
    symbol_vec found = search(question->query, json_text_at(question->params, "query"));
    struct map seen = {0};

    jw_array(question->json, NULL);
    VEC_EACH (symbol, &found) {
        const struct definition *definition =
            seen.count < MOST_FOUND && map_add(&seen, (*symbol)->id)
                ? main_definition(question->query, *symbol)
                : NULL;
        if (definition)
            write_flat(question, definition, shown_name(definition));
    }
    jw_end(question->json);
    map_free(&seen);
}
