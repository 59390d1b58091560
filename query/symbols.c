#include "query/symbols.h"

#include <string.h>

#include "query/locals.h"

#define SYMBOL_COLUMNS "s.id, s.tree_id, s.name, s.kind_id, s.owner_id, s.owner_name, s.is_static"
static const char SYMBOL_BY_ID[] = "SELECT " SYMBOL_COLUMNS " FROM symbol AS s WHERE id = ?";
static const char ALL_SYMBOLS[] =
    "SELECT " SYMBOL_COLUMNS " FROM symbol AS s WHERE kind <> 'token'";
static const char SYMBOLS_BY_NAME[] = "SELECT " SYMBOL_COLUMNS " FROM symbol AS s WHERE name = ?";
static const char SYMBOLS_BY_WRITTEN_NAME[] =
    "SELECT symbol_id FROM declaration WHERE written_name = ?";
static const char SYMBOLS_BY_OWNER[] = "SELECT " SYMBOL_COLUMNS "  FROM symbol AS s"
                                       "  JOIN def AS d ON d.symbol_id = s.id"
                                       " WHERE s.owner_id = ?"
                                       " GROUP BY s.id"
                                       " ORDER BY min(d.line), min(d.col), s.name";

#define DEFINITION_COLUMNS                                                            \
    "file_id, line, col, symbol_id, kind_id, resolved, first_line, last_line, type, " \
    "written_name, "                                                                  \
    "value"
static const char DEFINITIONS_OF_SYMBOL[] =
    "SELECT " DEFINITION_COLUMNS " FROM def WHERE symbol_id = ?";
static const char DEFINITIONS_IN_FILE[] =
    "SELECT " DEFINITION_COLUMNS " FROM def WHERE file_id = ?";

static enum symbol_kind read_kind(struct db_rows *row, int column)
{
    return (uint64_t)db_int(row, column) % KIND_COUNT;
}

static const struct symbol *read_symbol(struct query *query, struct db_rows *row)
{
    struct arena *arena = &query->lasting;
    struct symbol *symbol = map_get(&query->symbols, (uint64_t)db_int(row, 0));

    query_looks_at(query, db_int(row, 0));
    if (symbol)
        return symbol;
    symbol = ARENA_NEW(arena, struct symbol);
    symbol->id = db_int(row, 0);
    symbol->tree = query_tree(query, db_int(row, 1));
    symbol->name = db_copy(row, 2, arena);
    symbol->kind = read_kind(row, 3);
    symbol->owner_id = db_int(row, 4);
    symbol->owner = db_copy(row, 5, arena);
    symbol->is_static = db_int(row, 6);
    symbol->label = symbol_label(symbol->kind, symbol->name, symbol->owner,
                                 symbol->owner_id && symbol->is_static, arena);
    map_put(&query->symbols, (uint64_t)symbol->id, symbol);
    return symbol;
}

const struct symbol *query_symbol(struct query *query, int64_t id)
{
    const struct symbol *symbol = map_get(&query->symbols, (uint64_t)id);

    query_looks_at(query, id);
    if (!symbol && id)
        for (struct db_rows *row = db_query(query->db, SYMBOL_BY_ID, "l", id); db_next(row);)
            symbol = read_symbol(query, row);
    return symbol;
}

void load_all_symbols(struct query *query)
{
    for (struct db_rows *row = db_query(query->db, ALL_SYMBOLS, ""); db_next(row);)
        read_symbol(query, row);
}

bool symbols_include(const symbol_vec *symbols, const struct symbol *symbol)
{
    VEC_EACH (other, symbols)
        if (*other == symbol)
            return true;
    return false;
}

static symbol_vec read_symbols(struct query *query, struct db_rows *row)
{
    symbol_vec symbols = {0};

    while (db_next(row))
        VEC_PUSH_IN(&query->arena, &symbols, read_symbol(query, row));
    return symbols;
}

static symbol_vec add_written_as(struct query *query, const char *name, symbol_vec symbols)
{
    for (struct db_rows *row = db_query(query->db, SYMBOLS_BY_WRITTEN_NAME, "s", name);
         db_next(row);) {
        const struct symbol *made = query_symbol(query, db_int(row, 0));
        if (made && !symbols_include(&symbols, made))
            VEC_PUSH_IN(&query->arena, &symbols, made);
    }
    return symbols;
}

symbol_vec symbols_written_as(struct query *query, const char *name)
{
    return add_written_as(query, name, (symbol_vec){0});
}

symbol_vec symbols_named(struct query *query, const char *name)
{
    return add_written_as(query, name,
                          read_symbols(query, db_query(query->db, SYMBOLS_BY_NAME, "s", name)));
}

symbol_vec symbols_owned_by(struct query *query, const struct symbol *owner)
{
    return read_symbols(query, db_query(query->db, SYMBOLS_BY_OWNER, "l", owner->id));
}

static void read_definitions(struct query *query, struct db_rows *row, bool only_selected,
                             definition_vec *definitions)
{
    while (db_next(row)) {
        const struct query_file *file = query_file(query, db_int(row, 0));
        if (only_selected && !file->selected)
            continue;
        struct definition definition = {
            .place = {file, (uint32_t)db_int(row, 1), (uint32_t)db_int(row, 2)},
            .symbol = query_symbol(query, db_int(row, 3)),
            .kind = read_kind(row, 4),
            .resolved = db_int(row, 5),
            .first_line = (uint32_t)db_int(row, 6),
            .last_line = (uint32_t)db_int(row, 7),
            .type = db_copy(row, 8, &query->arena),
            .written_name = db_copy(row, 9, &query->arena),
            .has_value = !db_is_null(row, 10),
            .value = db_int(row, 10),
        };
        if (definition.symbol)
            VEC_PUSH_IN(&query->arena, definitions, definition);
    }
}

static int compare_definitions(const void *left, const void *right)
{
    const struct definition *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    if (!order)
        order = strcmp(a->symbol->label, b->symbol->label);
    return order ? order : COMPARE(a->kind, b->kind);
}

/* A file that is compiled twice can define two symbols of one name at one place. */
static definition_vec sort_and_merge(definition_vec definitions)
{
    size_t kept = 0;

    VEC_SORT(&definitions, compare_definitions);
    VEC_EACH (definition, &definitions)
        if (!kept || compare_definitions(&definitions.items[kept - 1], definition) != 0)
            definitions.items[kept++] = *definition;
    definitions.count = kept;
    return definitions;
}

definition_vec query_definitions(struct query *query, const symbol_vec *symbols)
{
    definition_vec definitions = {0};

    VEC_EACH (symbol, symbols) {
        const struct local *local = (*symbol)->local;
        if (!local)
            read_definitions(query, db_query(query->db, DEFINITIONS_OF_SYMBOL, "l", (*symbol)->id),
                             true, &definitions);
        else if (local->definition.place.file->selected)
            VEC_PUSH_IN(&query->arena, &definitions, local->definition);
    }
    return sort_and_merge(definitions);
}

definition_vec definitions_in_file(struct query *query, const struct query_file *file)
{
    definition_vec definitions = {0};

    read_definitions(query, db_query(query->db, DEFINITIONS_IN_FILE, "l", file->id), false,
                     &definitions);
    return sort_and_merge(definitions);
}

static int rank(const struct definition *definition)
{
    return 2 * (definition->kind != KIND_PROTOTYPE) + definition->resolved;
}

const struct definition *main_definition(struct query *query, const struct symbol *symbol)
{
    definition_vec definitions = {0};
    const struct definition *best = NULL;

    if (symbol->local)
        return &symbol->local->definition;
    read_definitions(query, db_query(query->db, DEFINITIONS_OF_SYMBOL, "l", symbol->id), false,
                     &definitions);
    VEC_SORT(&definitions, compare_definitions);
    VEC_EACH (definition, &definitions)
        if (!best || rank(definition) > rank(best))
            best = definition;
    return best;
}

struct place place_of_symbol(struct query *query, const struct symbol *symbol)
{
    const struct definition *definition = symbol ? main_definition(query, symbol) : NULL;

    return definition ? definition->place : (struct place){0};
}

struct placed_symbol {
    struct place place;
    const struct symbol *symbol;
};

static int compare_placed_symbols(const void *left, const void *right)
{
    const struct placed_symbol *a = left, *b = right;
    int order = a->place.file && b->place.file ? compare_places(&a->place, &b->place)
                                               : COMPARE(!a->place.file, !b->place.file);

    return order ? order : strcmp(a->symbol->label, b->symbol->label);
}

void sort_by_definition(struct query *query, symbol_vec *symbols)
{
    VEC(struct placed_symbol) placed = {0};

    VEC_EACH (symbol, symbols)
        VEC_PUSH(&placed, (struct placed_symbol){place_of_symbol(query, *symbol), *symbol});
    VEC_SORT(&placed, compare_placed_symbols);
    for (size_t i = 0; i < placed.count; i++)
        symbols->items[i] = placed.items[i].symbol;
    VEC_FREE(&placed);
}

const struct symbol *function_at(struct query *query, const struct place *place)
{
    definition_vec definitions = definitions_in_file(query, place->file);

    VEC_EACH (definition, &definitions)
        if (definition->kind == KIND_FUNCTION && definition->first_line <= place->line &&
            place->line <= definition->last_line)
            return definition->symbol;
    return NULL;
}

definition_vec system_prototypes(struct query *query, const struct symbol *symbol)
{
    symbol_vec namesakes = symbols_named(query, symbol->name);
    definition_vec all = query_definitions(query, &namesakes), prototypes = {0};

    VEC_EACH (definition, &all)
        if (definition->kind == KIND_PROTOTYPE && definition->place.file->is_system &&
            definition->symbol->tree == symbol->tree && definition->symbol->kind == symbol->kind)
            VEC_PUSH_IN(&query->arena, &prototypes, *definition);
    return prototypes;
}
