/* data/symbols/N.js: all that is known of the symbols whose label hashes to N. A list too long to
 * load with them goes into data/more/, in parts. webui/data.d.ts describes the fields. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "query/calls.h"
#include "webui/answers/answers.h"
#include "webui/classes.h"

enum {
    INLINE_ROWS = 200,
    ROWS_IN_PART = 2000,
    NAME_MARK = 0x7f,
};

/* Source text about a symbol, with DEL in place of its name: that saves a twentieth of the site. */
static void write_excerpt(struct json_writer *json, const char *text,
                          const struct site_symbol *symbol)
{
    const char *name = is_scoped(symbol) ? "" : symbol->name; /* which its label does not tell */
    char shorter[256];
    const char *found = text && *name && !strchr(text, NAME_MARK) ? strstr(text, name) : NULL;
    size_t length = found ? strlen(text) : 0;
    if (!found || length >= sizeof shorter) {
        jw_string(json, NULL, text);
        return;
    }
    size_t before = (size_t)(found - text), after = length - before - strlen(name);
    memcpy(shorter, text, length + 1);
    shorter[before] = NAME_MARK;
    memcpy(shorter + before + 1, text + length - after, after + 1);
    jw_text(json, NULL, shorter, before + 1 + after);
}

/* Writes row `index` of a list; `is_first` if no row stands before it in its part. */
typedef void row_writer(struct json_writer *json, const struct site_symbol *symbol, size_t index,
                        bool is_first);

/* [line, role, text, function, file]; the last two are left out where they repeat. */
static void write_use(struct json_writer *json, const struct site_symbol *symbol, size_t index,
                      bool is_first)
{
    const struct site_use *use = symbol->uses.items[index];
    const struct site_use *before = is_first ? NULL : symbol->uses.items[index - 1];
    bool is_new_file = !before || before->file != use->file;
    jw_array(json, NULL);
    jw_int(json, NULL, use->line);
    jw_int(json, NULL, use->role);
    write_excerpt(json, use->text, symbol);
    if (is_new_file || before->function != use->function)
        jw_string(json, NULL, use->function ? use->function->key : "");
    if (is_new_file)
        jw_string(json, NULL, use->file->key);
    jw_end(json);
}

/* [line, column, edge, caller, file], likewise. */
static void write_caller(struct json_writer *json, const struct site_symbol *symbol, size_t index,
                         bool is_first)
{
    const struct site_edge *edge = symbol->callers.items[index];
    const struct site_edge *before = is_first ? NULL : symbol->callers.items[index - 1];
    bool is_new_file = !before || before->file != edge->file;
    jw_array(json, NULL);
    jw_int(json, NULL, edge->line);
    jw_int(json, NULL, edge->column);
    jw_int(json, NULL, edge->kind);
    if (is_new_file || before->caller != edge->caller)
        jw_string(json, NULL, edge->caller->key);
    if (is_new_file)
        jw_string(json, NULL, edge->file->key);
    jw_end(json);
}

/* What the page needs to filter a list without loading it. */
struct facet {
    const struct site_file *file;
    unsigned sort; /* a role, or a kind of edge */
};

static struct facet facet_of_use(const struct site_symbol *symbol, size_t index)
{
    return (struct facet){symbol->uses.items[index]->file, symbol->uses.items[index]->role};
}

static struct facet facet_of_caller(const struct site_symbol *symbol, size_t index)
{
    return (struct facet){symbol->callers.items[index]->file, symbol->callers.items[index]->kind};
}

struct list {
    const char *key;
    size_t count;
    row_writer *write_row;
    struct facet (*facet_of)(const struct site_symbol *symbol, size_t index);
};

/* [file, sort, count] for the rows of one part. */
static void write_tally(struct json_writer *json, const struct site_symbol *symbol,
                        const struct list *list, size_t first)
{
    _Static_assert((int)EDGE_KIND_COUNT <= ROLE_COUNT, "a sort is an index of `counts`");
    const size_t end = first + ROWS_IN_PART < list->count ? first + ROWS_IN_PART : list->count;
    for (size_t next = first; next < end;) {
        const struct site_file *file = list->facet_of(symbol, next).file;
        int64_t counts[ROLE_COUNT] = {0};
        for (; next < end && list->facet_of(symbol, next).file == file; next++)
            counts[list->facet_of(symbol, next).sort]++;
        for (unsigned sort = 0; sort < ROLE_COUNT; sort++) {
            if (!counts[sort])
                continue;
            jw_array(json, NULL);
            jw_string(json, NULL, file->key);
            jw_int(json, NULL, sort);
            jw_int(json, NULL, counts[sort]);
            jw_end(json);
        }
    }
}

static void write_rows(struct json_writer *json, const char *key, const struct site_symbol *symbol,
                       const struct list *list, size_t first)
{
    jw_array(json, key);
    for (size_t i = first; i < list->count && i < first + ROWS_IN_PART; i++)
        list->write_row(json, symbol, i, i == first);
    jw_end(json);
}

static const char *name_of_part(struct writer *writer, const struct site_symbol *symbol,
                                const struct list *list, size_t first)
{
    return arena_printf(&writer->scratch, "more/%" PRIx64 "-%s-%zu", (uint64_t)symbol->id,
                        list->key, first / ROWS_IN_PART);
}

static void write_list(struct writer *writer, struct json_writer *json,
                       const struct site_symbol *symbol, struct list list)
{
    if (!list.count)
        return;
    if (list.count <= INLINE_ROWS) {
        write_rows(json, list.key, symbol, &list, 0);
        return;
    }
    jw_object(json, list.key);
    jw_int(json, "count", (int64_t)list.count);
    jw_array(json, "parts");
    for (size_t first = 0; first < list.count; first += ROWS_IN_PART) {
        jw_array(json, NULL);
        jw_string(json, NULL, name_of_part(writer, symbol, &list, first));
        write_tally(json, symbol, &list, first);
        jw_end(json);
    }
    jw_end(json);
    jw_end(json);
}

static void write_parts_of_list(struct writer *writer, const struct site_symbol *symbol,
                                struct list list)
{
    for (size_t first = 0; list.count > INLINE_ROWS && first < list.count; first += ROWS_IN_PART) {
        const char *name = name_of_part(writer, symbol, &list, first);
        if (data_keep(writer->output, name, symbol->key_hash + symbol->listing_hash))
            continue;
        struct json_writer json = data_begin(&writer->buffer, name);
        write_rows(&json, NULL, symbol, &list, first);
        data_end(writer->output, &writer->buffer, name);
    }
}

static struct list uses_of(const struct site_symbol *symbol)
{
    return (struct list){"uses", symbol->uses.count, write_use, facet_of_use};
}

static struct list callers_of(const struct site_symbol *symbol)
{
    return (struct list){"callers", symbol->callers.count, write_caller, facet_of_caller};
}

static void write_callees(struct json_writer *json, const struct site_symbol *symbol)
{
    if (!symbol->callees.count)
        return;
    struct map seen = {0};
    jw_array(json, "callees");
    VEC_EACH (edge, &symbol->callees) {
        if (!map_add(&seen, (uintptr_t)(*edge)->callee))
            continue;
        jw_array(json, NULL);
        jw_string(json, NULL, (*edge)->callee->key);
        jw_int(json, NULL, (*edge)->kind);
        jw_end(json);
    }
    jw_end(json);
    map_free(&seen);
}

/* What kernel-doc says of a member in its record's comment: from "@name:" to the next such tag. */
static const char *member_comment(struct arena *arena, const struct site_symbol *member)
{
    const char *tag = arena_printf(arena, "@%s:", member->name);
    VEC_EACH (definition, &member->owner->definitions) {
        const char *start = (*definition)->comment ? strstr((*definition)->comment, tag) : NULL;
        if (!start)
            continue;
        const char *end = start += strlen(tag);
        for (; *(end += strcspn(end, "\n")); end++) {
            char first = end[1 + strspn(end + 1, " \t*")];
            if (first == '@' || first == '\n' || first == '/')
                break;
        }
        return arena_strndup(arena, start, (size_t)(end - start));
    }
    return NULL;
}

static const char *comment_of(struct arena *arena, const struct site_symbol *symbol)
{
    const char *best = NULL;
    VEC_EACH (definition, &symbol->definitions) {
        const char *comment = (*definition)->comment;
        if (comment && (!best || (starts_with(comment, "/**") && !starts_with(best, "/**"))))
            best = comment;
    }
    return best || !symbol->owner ? best : member_comment(arena, symbol);
}

/* [file, line, kind, is resolved, declaration] */
static void write_definitions(struct json_writer *json, const struct site_symbol *symbol)
{
    jw_array(json, NULL);
    VEC_EACH (each, &symbol->definitions) {
        const struct site_definition *definition = *each;
        jw_array(json, NULL);
        jw_string(json, NULL, definition->file->key);
        jw_int(json, NULL, definition->line);
        jw_int(json, NULL, definition->kind);
        jw_int(json, NULL, definition->is_resolved);
        write_excerpt(json, definition->declaration ? definition->declaration : definition->type,
                      symbol);
        jw_end(json);
    }
    jw_end(json);
}

static void write_value_and_comment(struct writer *writer, struct json_writer *json,
                                    const struct site_symbol *symbol)
{
    const struct site_definition *valued = NULL;
    VEC_EACH (each, &symbol->definitions)
        valued = !valued && (*each)->has_value ? *each : valued;
    if (valued) /* as text, since JavaScript's numbers have 53 bits */
        jw_string(json, "value", arena_printf(&writer->scratch, "%" PRId64, valued->value));
    const char *comment = comment_of(&writer->scratch, symbol);
    if (comment)
        jw_string(json, "comment", comment);
}

/* [key, value] for an enumerator, and [key, type] for a member. Those of a record that the
 * compiler laid out are in data/records/. */
static void write_parts(struct writer *writer, struct json_writer *json,
                        const struct site_symbol *symbol)
{
    if (!symbol->parts.count || is_laid_out(symbol))
        return;
    jw_array(json, "parts");
    VEC_EACH (part, &symbol->parts) {
        const struct site_definition *definition = (*part)->definitions.items[0];
        if (is_scoped(*part))
            continue;
        jw_array(json, NULL);
        jw_string(json, NULL, (*part)->key);
        if ((*part)->kind == KIND_ENUMERATOR && definition->has_value)
            jw_string(json, NULL, arena_printf(&writer->scratch, "%" PRId64, definition->value));
        else if ((*part)->kind == KIND_MEMBER)
            jw_string(json, NULL, definition->type);
        jw_end(json);
    }
    jw_end(json);
}

/* [what gets its address, where] */
static void write_escapes(struct writer *writer, struct json_writer *json,
                          const struct site_symbol *symbol)
{
    flow_escape_vec escapes = symbol->has_escaped
                                  ? flow_escapes(writer->db, symbol->id, &writer->scratch)
                                  : (flow_escape_vec){0};
    if (!escapes.count)
        return;
    jw_array(json, "escapes");
    VEC_EACH (escape, &escapes) {
        jw_array(json, NULL);
        jw_string(json, NULL, escape->through);
        write_step(json, writer->catalog, escape->place.file_id, escape->place.line,
                   escape->place.function_id);
        jw_end(json);
    }
    jw_end(json);
}

/* [the function that a member holds or the member that holds a function, where it is stored] */
static void write_holdings(struct writer *writer, struct json_writer *json,
                           const struct site_symbol *symbol)
{
    if (!symbol->is_in_holding)
        return;
    const struct catalog *catalog = writer->catalog;
    implementation_vec stores = query_implementations(
        writer->query,
        &(symbol_vec){(const struct symbol *[]){query_symbol(writer->query, symbol->id)}, 1});
    jw_array(json, "holdings");
    VEC_EACH (store, &stores) {
        if (store->member->kind == KIND_FUNCTION) /* a virtual one, which write_kin() has */
            continue;
        const struct symbol *other = symbol->kind == KIND_MEMBER ? store->function : store->member;
        jw_array(json, NULL);
        write_symbol_key(json, NULL, catalog_symbol(catalog, other->id));
        write_step(json, catalog, store->store.file->id, store->store.line,
                   store->stored_by ? store->stored_by->id : 0);
        jw_end(json);
    }
    jw_end(json);
}

static bool is_owner_implied(const struct site_symbol *symbol)
{
    const size_t length = strlen(symbol->owner->key);
    return symbol->kind == KIND_MEMBER && !strncmp(symbol->label, symbol->owner->key, length) &&
           strrchr(symbol->label, '.') == symbol->label + length;
}

/* [key, kind, tree, definitions, all else]: what each has goes without a name, to save room. */
static void write_symbol(struct writer *writer, struct json_writer *json,
                         const struct site_symbol *symbol)
{
    jw_array(json, NULL);
    jw_string(json, NULL, symbol->key);
    jw_int(json, NULL, symbol->kind);
    jw_int(json, NULL, (int64_t)symbol->tree->index);
    write_definitions(json, symbol);
    jw_object(json, NULL);
    if (symbol->is_static)
        jw_bool(json, "isStatic", true);
    if (symbol->is_built_in)
        jw_bool(json, "isBuiltIn", true);
    if (has_flow(symbol))
        jw_string(json, "flow", flow_data_name(&writer->scratch, symbol));
    if (symbol->owner ? !is_owner_implied(symbol) : symbol->kind == KIND_MEMBER)
        write_symbol_key(json, "owner", symbol->owner);
    if (symbol->implementation)
        write_symbol_key(json, "runsAs", symbol->implementation);
    write_value_and_comment(writer, json, symbol);
    write_parts(writer, json, symbol);
    write_kin(json, symbol);
    write_holdings(writer, json, symbol);
    write_callees(json, symbol);
    write_escapes(writer, json, symbol);
    write_list(writer, json, symbol, uses_of(symbol));
    write_list(writer, json, symbol, callers_of(symbol));
    jw_end(json);
    jw_end(json);
}

/* Of all that write_symbol() reads. */
static uint64_t hash_symbol(struct writer *writer, const struct site_symbol *symbol)
{
    const struct site_symbol *owner = symbol->owner, *runs_as = symbol->implementation;
    const uint64_t parts[] = {(uint64_t)symbol->id,
                              symbol->key_hash,
                              symbol->definition_hash,
                              symbol->listing_hash,
                              symbol->tree->index,
                              symbol->is_static,
                              has_flow(symbol),
                              owner ? owner->key_hash + owner->definition_hash : 0,
                              runs_as ? runs_as->key_hash : 0};
    uint64_t hash = hash_bytes(0, parts, sizeof parts);
    VEC_EACH (part, &symbol->parts)
        hash = hash_number(hash, (*part)->key_hash + (*part)->definition_hash);

    struct json_writer json = {.buffer = &writer->buffer};
    strbuf_truncate(&writer->buffer, 0);
    jw_object(&json, NULL);
    write_kin(&json, symbol);
    write_holdings(writer, &json, symbol);
    write_escapes(writer, &json, symbol);
    return hash_bytes(hash, writer->buffer.data, writer->buffer.length);
}

/* A shard's symbols lie all over the memory: asking for their rows together overlaps the waits. */
static void prefetch_lists(const struct site_symbol *symbol)
{
    __builtin_prefetch(symbol->key);
    for (size_t i = 0; i < symbol->uses.count && i < INLINE_ROWS; i++)
        __builtin_prefetch(symbol->uses.items[i]->text);
    VEC_EACH (definition, &symbol->definitions)
        __builtin_prefetch((*definition)->declaration);
}

void write_symbol_shard(struct writer *writer, uint32_t number, const site_symbol_vec *symbols)
{
    const char *name = arena_printf(&writer->scratch, "symbols/%u", number);
    uint64_t inputs = 1;
    VEC_EACH (symbol, symbols) {
        inputs = hash_number(inputs, hash_symbol(writer, *symbol));
        write_parts_of_list(writer, *symbol, uses_of(*symbol));
        write_parts_of_list(writer, *symbol, callers_of(*symbol));
    }
    if (data_keep(writer->output, name, inputs))
        return;
    struct json_writer json = data_begin(&writer->buffer, name);
    jw_array(&json, NULL);
    VEC_EACH (symbol, symbols)
        prefetch_lists(*symbol);
    VEC_EACH (symbol, symbols)
        write_symbol(writer, &json, *symbol);
    jw_end(&json);
    data_end(writer->output, &writer->buffer, name);
}
