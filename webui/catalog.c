#include "webui/catalog.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "db/files.h"
#include "db/occurrences.h"
#include "db/trees.h"
#include "query/watch.h"
#include "webui/classes.h"
#include "webui/output.h"

enum {
    KEY_MASK = 0xffffff,
    /* What a shard holds at most, on average. */
    SYMBOLS_IN_SHARD = 128,
    SYMBOLS_FOR_RECORD_SHARD = 1024,
    LINES_FOR_LOCK_SHARD = 16000,
    LINES_FOR_MESSAGE_SHARD = 2000,
    LINES_IN_SHARD = 8000,
};

struct site_file *catalog_file(const struct catalog *catalog, int64_t id)
{
    return map_get(&catalog->files_by_id, (uint64_t)id);
}

struct site_symbol *catalog_symbol(const struct catalog *catalog, int64_t id)
{
    return map_get(&catalog->symbols_by_id, (uint64_t)id);
}

struct site_symbol *catalog_symbol_labelled(const struct catalog *catalog, const char *label,
                                            int64_t tree_id, unsigned kinds)
{
    struct site_symbol *const *symbols = catalog->symbols.items;
    struct site_symbol *found = NULL;
    size_t first = 0;
    for (size_t end = catalog->symbols.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(symbols[middle]->label, label) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < catalog->symbols.count && !strcmp(symbols[i]->label, label); i++) {
        if (symbols[i]->tree->id != tree_id || !(kinds >> symbols[i]->kind & 1))
            continue;
        if (found)
            return NULL;
        found = symbols[i];
    }
    return found;
}

static void load_trees(struct db *db, struct catalog *catalog)
{
    struct arena *arena = &catalog->arena;
    tree_row_vec trees = db_trees(db, arena);
    VEC_EACH (row, &trees) {
        struct site_tree tree = {row->id, row->name, .index = catalog->trees.count};
        struct strbuf folder = {0};
        strbuf_puts(&folder, "source/");
        put_safe_path(&folder, tree.name);
        for (char *slash = folder.data + strlen("source/"); (slash = strchr(slash, '/'));)
            *slash = '+';
        strbuf_putc(&folder, '/');
        tree.folder = strbuf_finish(&folder, arena);
        VEC_PUSH_IN(arena, &catalog->trees, tree);
    }
}

/* The end of an id, or all of it if that end is taken. */
static const char *short_id(struct arena *arena, struct map *taken, int64_t id)
{
    uint64_t end = (uint64_t)id & KEY_MASK;
    return arena_printf(arena, "%" PRIx64, map_add(taken, end) ? end : (uint64_t)id);
}

static void load_files(struct db *db, struct catalog *catalog)
{
    struct arena *arena = &catalog->arena;
    struct map keys = {0};
    VEC_EACH (tree, &catalog->trees) {
        file_row_vec files = db_files_of_tree(db, tree->id, arena);
        VEC_EACH (row, &files) {
            struct site_file file = {
                .id = row->id,
                .tree = tree,
                .path = row->path,
                .key = short_id(arena, &keys, row->id),
                .is_compiled = row->is_compiled,
                .lines = row->lines,
            };
            if (!row->is_system) {
                struct strbuf page = {0};
                strbuf_puts(&page, tree->folder);
                put_safe_path(&page, file.path);
                strbuf_puts(&page, ".html");
                file.page = strbuf_finish(&page, arena);
            }
            VEC_PUSH_IN(arena, &catalog->files, file);
        }
    }
    VEC_EACH (file, &catalog->files)
        map_put(&catalog->files_by_id, (uint64_t)file->id, file);
    map_free(&keys);
}

static const struct site_tree *tree_with_id(const struct catalog *catalog, int64_t id)
{
    VEC_EACH (tree, &catalog->trees)
        if (tree->id == id)
            return tree;
    return NULL;
}

static int compare_symbols(const void *left, const void *right)
{
    const struct site_symbol *a = *(struct site_symbol *const *)left;
    const struct site_symbol *b = *(struct site_symbol *const *)right;
    int order = strcmp(a->label, b->label);
    if (!order)
        order = COMPARE(a->tree->index, b->tree->index);
    return order ? order : COMPARE(a->id, b->id);
}

/* What the compiler itself gives a meaning has no definition, and so no resolved use. */
static bool is_built_in(const struct site_symbol *symbol)
{
    static const char *const names[] = {
        "__func__",      "__FUNCTION__",      "__PRETTY_FUNCTION__", "__LINE__",   "__FILE__",
        "__FILE_NAME__", "__BASE_FILE__",     "__COUNTER__",         "__DATE__",   "__TIME__",
        "__TIMESTAMP__", "__INCLUDE_LEVEL__", "__VA_ARGS__",         "__VA_OPT__", "_Pragma"};
    static const char *const prefixes[] = {"__builtin_", "__atomic_", "__sync_", "__has_"};
    if (symbol->kind != KIND_TOKEN || symbol->name[0] != '_')
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(symbol->name, names[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(symbol->name, prefixes[i]))
            return true;
    return false;
}

struct ownership {
    struct site_symbol *symbol;
    int64_t owner_id;
};

struct symbol_loader {
    struct catalog *catalog;
    VEC(struct ownership) owned;
};

static void add_symbol(void *context, const struct symbol_row *row)
{
    struct symbol_loader *loader = context;
    struct catalog *catalog = loader->catalog;
    struct arena *arena = &catalog->arena;
    struct site_symbol *symbol = ARENA_NEW(arena, struct site_symbol);
    symbol->id = row->id;
    symbol->tree = tree_with_id(catalog, row->tree_id);
    symbol->name = arena_strdup(arena, row->name);
    symbol->kind = row->kind;
    symbol->is_static = row->is_static;
    if (!symbol->tree || symbol->kind == KIND_COUNT)
        return;
    symbol->is_built_in = is_built_in(symbol);
    symbol->label = symbol_label(symbol->kind, symbol->name,
                                 row->owner_name ? arena_strdup(arena, row->owner_name) : NULL,
                                 row->owner_id && row->is_static, arena);
    if (row->owner_id)
        VEC_PUSH(&loader->owned, (struct ownership){symbol, row->owner_id});
    VEC_PUSH(&catalog->symbols, symbol);
    map_put(&catalog->symbols_by_id, (uint64_t)symbol->id, symbol);
}

static void load_symbols(struct db *db, struct catalog *catalog)
{
    struct symbol_loader loader = {catalog};
    db_each_symbol(db, add_symbol, &loader);
    VEC_EACH (ownership, &loader.owned)
        ownership->symbol->owner = catalog_symbol(catalog, ownership->owner_id);
    VEC_FREE(&loader.owned);
    VEC_SORT(&catalog->symbols, compare_symbols);
}

/* Unresolved uses are shown with every symbol of their name, and so need no key of their own. */
static void name_namesakes(struct catalog *catalog, struct site_symbol **first, size_t count)
{
    size_t resolved = 0;
    for (size_t i = 0; i < count; i++)
        resolved += first[i]->kind != KIND_TOKEN;
    struct map taken = {0};
    for (size_t i = 0; i < count; i++) {
        struct site_symbol *symbol = first[i];
        symbol->key = resolved < 2 || symbol->kind == KIND_TOKEN
                          ? symbol->label
                          : arena_printf(&catalog->arena, "%s~%s", symbol->label,
                                         short_id(&catalog->arena, &taken, symbol->id));
    }
    map_free(&taken);
}

static void name_symbols(struct catalog *catalog)
{
    struct site_symbol **symbols = catalog->symbols.items;
    for (size_t first = 0, end = 0; first < catalog->symbols.count; first = end) {
        while (end < catalog->symbols.count && !strcmp(symbols[first]->label, symbols[end]->label))
            end++;
        name_namesakes(catalog, symbols + first, end - first);
    }
}

static void add_definition(struct catalog *catalog, struct site_file *file,
                           const struct definition_row *row, struct site_symbol *symbol)
{
    struct arena *arena = &catalog->arena;
    struct site_definition *definition = ARENA_NEW(arena, struct site_definition);
    *definition = (struct site_definition){
        .symbol = symbol,
        .file = file,
        .line = row->line,
        .column = row->column,
        .first_line = row->first_line,
        .last_line = row->last_line,
        .kind = row->kind == KIND_COUNT ? symbol->kind : row->kind,
        .is_resolved = row->is_resolved,
        .has_value = row->has_value,
        .value = row->value,
        .type = row->type ? arena_strdup(arena, row->type) : NULL,
    };
    if (symbol->owner && symbol->owner->kind != KIND_FUNCTION && !symbol->definitions.count)
        VEC_PUSH_IN(arena, &symbol->owner->parts, symbol);
    VEC_PUSH_IN(arena, &symbol->definitions, definition);
    VEC_PUSH_IN(arena, &file->definitions, definition);
}

static void load_definitions(struct db *db, struct catalog *catalog)
{
    struct strmap by_written_name = {0};
    struct arena scratch = {0};
    VEC_EACH (file, &catalog->files) {
        definition_row_vec definitions = db_definitions_in_file(db, file->id, &scratch);
        VEC_EACH (row, &definitions) {
            struct site_symbol *symbol = catalog_symbol(catalog, row->symbol_id);
            if (symbol)
                add_definition(catalog, file, row, symbol);
            if (symbol && row->written_name)
                strmap_put(&by_written_name, row->written_name, symbol);
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    VEC_EACH (each, &catalog->symbols) {
        struct site_symbol *symbol = *each;
        const struct site_symbol *made = strmap_get(&by_written_name, symbol->name);
        if (made && made != symbol && made->tree == symbol->tree && symbol->kind == KIND_FUNCTION)
            symbol->implementation = made;
    }
    strmap_free(&by_written_name);
}

static void find_drivers(const struct drivers *drivers, struct catalog *catalog)
{
    VEC_EACH (file, &catalog->files) {
        const struct driver *driver = driver_of_file(drivers, query_file(drivers->query, file->id));
        file->driver = driver ? 1 + (uint32_t)(driver - drivers->all.items) : 0;
        VEC_EACH (each, &file->definitions) {
            struct site_symbol *symbol = (*each)->symbol;
            const bool agrees =
                *each == symbol->definitions.items[0] || symbol->driver == file->driver;
            symbol->driver = agrees ? file->driver : 0;
        }
    }
}

/* A power of two, so that it seldom changes. */
static uint32_t shards_for(size_t count, size_t in_each)
{
    uint32_t shards = 1;
    while (shards * in_each < count)
        shards *= 2;
    return shards;
}

static void measure(struct catalog *catalog)
{
    uint32_t lines = 0;
    VEC_EACH (file, &catalog->files) {
        file->lines_before = lines;
        lines += file->page ? file->lines : 0;
    }
    catalog->shards = (struct shard_counts){
        .symbols = shards_for(catalog->symbols.count, SYMBOLS_IN_SHARD),
        .records = shards_for(catalog->symbols.count, SYMBOLS_FOR_RECORD_SHARD),
        .locks = shards_for(lines, LINES_FOR_LOCK_SHARD),
        .messages = shards_for(lines, LINES_FOR_MESSAGE_SHARD),
        .lines = shards_for(lines, LINES_IN_SHARD),
    };
}

void catalog_load(const struct drivers *drivers, struct catalog *catalog)
{
    struct db *db = drivers->query->db;
    *catalog = (struct catalog){0};
    load_trees(db, catalog);
    load_files(db, catalog);
    load_symbols(db, catalog);
    name_symbols(catalog);
    load_definitions(db, catalog);
    VEC_EACH (each, &catalog->symbols) {
        struct site_symbol *symbol = *each;
        const uint64_t runs_as = symbol->implementation ? (uint64_t)symbol->implementation->id : 0;
        symbol->key_hash = hash_string(runs_as + symbol->kind, symbol->key);
    }
    find_drivers(drivers, catalog);
    find_kin(drivers->query, catalog);
    measure(catalog);
    id_vec in_holdings = db_symbols_in_holdings(db, &catalog->arena);
    VEC_EACH (id, &in_holdings) {
        struct site_symbol *symbol = catalog_symbol(catalog, *id);
        if (symbol)
            symbol->is_in_holding = true;
    }
    id_vec escaped = escaped_functions(drivers->query);
    VEC_EACH (id, &escaped) {
        struct site_symbol *symbol = catalog_symbol(catalog, *id);
        if (symbol)
            symbol->has_escaped = true;
    }
}

void catalog_link(struct catalog *catalog)
{
    struct arena *arena = &catalog->arena;
    VEC_EACH (file, &catalog->files) {
        VEC_EACH (use, &file->uses)
            VEC_PUSH_IN(arena, &use->symbol->uses, use);
        VEC_EACH (edge, &file->edges) {
            VEC_PUSH_IN(arena, &edge->callee->callers, edge);
            if (edge->is_named)
                VEC_PUSH_IN(arena, &edge->caller->callees, edge);
        }
    }
}

void catalog_free(struct catalog *catalog)
{
    VEC_EACH (file, &catalog->files) {
        VEC_FREE(&file->uses);
        VEC_FREE(&file->edges);
        VEC_FREE(&file->hashed_lines);
    }
    VEC_FREE(&catalog->symbols);
    map_free(&catalog->files_by_id);
    map_free(&catalog->symbols_by_id);
    arena_free(&catalog->arena);
}

const struct site_symbol *function_around_line(const struct site_file *file, uint32_t line)
{
    const struct site_symbol *innermost = NULL;
    VEC_EACH (each, &file->definitions)
        if ((*each)->kind == KIND_FUNCTION && (*each)->first_line <= line &&
            line <= (*each)->last_line)
            innermost = (*each)->symbol;
    return innermost;
}

void write_symbol_key(struct json_writer *json, const char *key, const struct site_symbol *symbol)
{
    jw_string(json, key, symbol ? symbol->key : NULL);
}

void write_step(struct json_writer *json, const struct catalog *catalog, int64_t file_id,
                uint32_t line, int64_t function_id)
{
    const struct site_file *file = catalog_file(catalog, file_id);
    jw_array(json, NULL);
    jw_string(json, NULL, file ? file->key : NULL);
    jw_int(json, NULL, line);
    write_symbol_key(json, NULL, catalog_symbol(catalog, function_id));
    jw_end(json);
}
