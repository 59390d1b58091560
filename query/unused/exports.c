/* Exported functions and variables that only their export, or their own body, names. */
#include "base/hash.h"
#include "query/refs.h"
#include "query/search.h"
#include "query/text.h"
#include "query/unused/census.h"

#include <string.h>

static uint64_t line_key(const struct place *place)
{
    return hash_number((uint64_t)place->file->id, place->line);
}

static bool is_used(struct census *census, const struct symbol *symbol, const struct map *exports)
{
    const reference_vec uses = references_of(census->query, symbol);

    VEC_EACH (use, &uses)
        if (!map_find(exports, line_key(&use->place)) &&
            function_around(census->query, use) != symbol)
            return true;
    return may_have_unseen_use(census, symbol);
}

/* The macro's first argument. */
static symbol_vec exported_at(struct query *query, const struct place *place)
{
    const char *name = strchr(query_text_from(query, place, place->line + 1), '(');
    size_t length = 0;

    if (!name)
        return (symbol_vec){0};
    name += 1 + strspn(name + 1, " \t\n");
    while (is_name_byte(name[length]))
        length++;
    return symbols_named(query, arena_strndup(&query->arena, name, length));
}

static bool is_named_at(struct query *query, const struct symbol *symbol, const struct place *place)
{
    const struct definition *definition = main_definition(query, symbol);

    return (symbol->kind == KIND_FUNCTION || symbol->kind == KIND_VARIABLE) && definition &&
           definition->resolved && definition->place.file == place->file;
}

void find_unused_exports(struct census *census)
{
    struct query *query = census->query;
    const symbol_vec macros = symbols_matching(query, &census->conventions->export_macros);
    struct map lines = {0};
    symbol_vec exported = {0};

    VEC_EACH (macro, &macros) {
        const reference_vec uses = references_of(query, *macro);

        VEC_EACH (use, &uses) {
            const symbol_vec named = exported_at(query, &use->place);

            map_add(&lines, line_key(&use->place));
            VEC_EACH (symbol, &named)
                if (is_named_at(query, *symbol, &use->place))
                    VEC_PUSH_IN(&query->arena, &exported, *symbol);
        }
    }
    VEC_EACH (symbol, &exported)
        if (!is_used(census, *symbol, &lines))
            add_unused(census, *symbol, UNUSED_EXPORT, "it is exported, and nothing uses it");
    map_free(&lines);
}
