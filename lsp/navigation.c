/* The requests whose answer is a list of places. */
#include "db/files.h"
#include "lsp/methods.h"
#include "query/refs.h"

typedef VEC(struct place) place_vec;

enum highlight_kind {
    HIGHLIGHT_TEXT = 1,
    HIGHLIGHT_READ,
    HIGHLIGHT_WRITE,
};

static int compare(const void *a, const void *b)
{
    return compare_places(a, b);
}

static void write_locations(struct question *question, place_vec *places)
{
    struct range range;

    VEC_SORT(places, compare);
    VEC_UNIQUE(places, compare);
    jw_array(question->json, NULL);
    VEC_EACH (place, places)
        if (view_range(question->view, place, &range))
            view_write_location(question->view, question->json, NULL, place->file, range);
    jw_end(question->json);
    VEC_FREE(places);
}

/* The wanted kind goes before the other, and what was compiled before what was not. */
static int rank(const struct definition *definition, bool wants_prototype)
{
    return 2 * ((definition->kind == KIND_PROTOTYPE) == wants_prototype) + definition->resolved;
}

static void add_definitions(struct query *query, const struct symbol *symbol, bool wants_prototype,
                            place_vec *places)
{
    if (!wants_prototype && symbol->kind == KIND_FUNCTION)
        symbol = implementation_of(query, symbol);
    definition_vec definitions = query_definitions(query, &(symbol_vec){&symbol, 1});
    int best = 0;

    if (!definitions.count)
        definitions = system_prototypes(query, symbol);
    VEC_EACH (definition, &definitions)
        if (rank(definition, wants_prototype) > best)
            best = rank(definition, wants_prototype);
    VEC_EACH (definition, &definitions)
        if (rank(definition, wants_prototype) == best)
            VEC_PUSH(places, definition->place);
}

/* False if the line is no #include. */
static bool write_included(struct question *question)
{
    struct query *query = question->query;
    struct place here =
        view_place(question->view, question->source, (struct point){question->position.line});
    bool is_found = false;

    if (!here.file)
        return false;
    inclusion_row_vec inclusions = db_inclusions(query->db, here.file->id, &query->arena);
    VEC_EACH (inclusion, &inclusions) {
        const struct query_file *file =
            inclusion->line == here.line ? query_file(query, inclusion->included_id) : NULL;
        if (!file || !file->id)
            continue;
        if (!is_found)
            jw_array(question->json, NULL);
        is_found = true;
        view_write_location(question->view, question->json, NULL, file, (struct range){0});
    }
    if (is_found)
        jw_end(question->json);
    return is_found;
}

static void write_definitions(struct question *question, bool wants_prototype)
{
    place_vec places = {0};

    VEC_EACH (symbol, &question->cursor.symbols)
        add_definitions(question->query, *symbol, wants_prototype, &places);
    if (places.count || !write_included(question))
        write_locations(question, &places);
}

void answer_definition(struct question *question)
{
    write_definitions(question, false);
}

void answer_declaration(struct question *question)
{
    write_definitions(question, true);
}

/* With both names of a versioned function: callers write one, and its body has the other. */
static struct lookup lookup_of(struct question *question)
{
    struct query *query = question->query;
    struct lookup lookup = {0};

    VEC_EACH (symbol, &question->cursor.symbols) {
        bool is_function = (*symbol)->kind == KIND_FUNCTION;
        const struct symbol *names[] = {*symbol,
                                        is_function ? public_name_of(query, *symbol) : NULL,
                                        is_function ? implementation_of(query, *symbol) : NULL};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (names[i] && !symbols_include(&lookup.symbols, names[i]))
                VEC_PUSH_IN(&query->arena, &lookup.symbols, names[i]);
    }
    return lookup;
}

void answer_references(struct question *question)
{
    struct lookup lookup = lookup_of(question);
    reference_vec uses = query_references(question->query, &lookup, ALL_ROLES);
    place_vec places = {0};

    VEC_EACH (use, &uses)
        VEC_PUSH(&places, use->place);
    if (json_is_true(json_at(question->params, "context.includeDeclaration"))) {
        definition_vec definitions = query_definitions(question->query, &lookup.symbols);
        VEC_EACH (definition, &definitions)
            VEC_PUSH(&places, definition->place);
    }
    write_locations(question, &places);
}

struct highlight {
    struct place place; /* first, for compare() */
    enum highlight_kind kind;
};

static int compare_highlights(const void *left, const void *right)
{
    const struct highlight *a = left, *b = right;
    int order = compare(a, b);

    return order ? order : COMPARE(b->kind, a->kind);
}

void answer_highlights(struct question *question)
{
    const struct query_file *file = question->source->file;
    struct lookup lookup = lookup_of(question);
    definition_vec definitions = query_definitions(question->query, &lookup.symbols);
    VEC(struct highlight) found = {0};
    struct range range;

    VEC_EACH (definition, &definitions)
        if (definition->place.file == file)
            VEC_PUSH(&found, (struct highlight){definition->place, HIGHLIGHT_TEXT});
    VEC_EACH (symbol, &lookup.symbols) {
        reference_vec uses = references_of(question->query, *symbol);
        VEC_EACH (use, &uses)
            if (use->place.file == file && !use->implied)
                VEC_PUSH(&found,
                         (struct highlight){use->place, use->role == ROLE_WRITE ? HIGHLIGHT_WRITE
                                                                                : HIGHLIGHT_READ});
    }
    VEC_SORT(&found, compare_highlights);
    VEC_UNIQUE(&found, compare);
    jw_array(question->json, NULL);
    VEC_EACH (highlight, &found) {
        if (!view_range(question->view, &highlight->place, &range))
            continue;
        jw_object(question->json, NULL);
        write_range(question->json, "range", range);
        jw_int(question->json, "kind", highlight->kind);
        jw_end(question->json);
    }
    jw_end(question->json);
    VEC_FREE(&found);
}

static void add_held(struct query *query, const struct symbol *member, place_vec *places)
{
    implementation_vec held = implementations_of(query, member);
    struct map seen = {0};

    VEC_EACH (each, &held)
        if (map_add(&seen, each->function->id))
            add_definitions(query, each->function, false, places);
    map_free(&seen);
}

/* Of a function, it is what its calls through a pointer can run: ib_post_send() leads to the
 * drivers. Failing those, it is the function's own body. */
static void add_dispatched(struct query *query, const struct symbol *function, place_vec *places)
{
    call_site_vec sites = calls_in(query, implementation_of(query, function));
    size_t before = places->count;

    VEC_EACH (site, &sites) {
        const struct symbol *member = query_symbol(query, site->flow.member_id);
        if (member)
            add_held(query, member, places);
    }
    if (places->count == before)
        add_definitions(query, function, false, places);
}

void answer_implementation(struct question *question)
{
    place_vec places = {0};

    VEC_EACH (symbol, &question->cursor.symbols) {
        if ((*symbol)->kind == KIND_MEMBER)
            add_held(question->query, *symbol, &places);
        else if ((*symbol)->kind == KIND_FUNCTION)
            add_dispatched(question->query, *symbol, &places);
    }
    write_locations(question, &places);
}
