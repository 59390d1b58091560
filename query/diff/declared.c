/* Keys would pair most declarations, but not one that moved to another file, nor one that is
 * compiled in only one version. So they are paired by name. */
#include "query/diff/declared.h"

#include <ctype.h>
#include <string.h>

#include "base/hash.h"

/* A prototype matters only to code that uses it. */
static const char DECLARED_IN_FILE[] =
    "SELECT d.kind_id, s.name, s.owner_name, d.symbol_id, d.line, d.col, d.first_line,"
    "       d.last_line, d.type, d.value, d.resolved"
    "  FROM def AS d CROSS JOIN symbol AS s ON s.id = d.symbol_id"
    " WHERE d.file_id = ? AND d.kind NOT IN ('macro', 'enum')"
    "   AND (d.resolved OR d.kind IN ('function', 'variable'))"
    "   AND (d.kind <> 'variable' OR s.owner_id IS NULL AND s.name NOT GLOB '__*')"
    "   AND (d.kind <> 'prototype' OR EXISTS (SELECT 1 FROM mention WHERE symbol_id = s.id))"
    " ORDER BY d.line, d.col, s.name";

/* A macro may paste `__LINE__` to a variable's name, as DECLARE_UVERBS_NAMED_OBJECT does. */
static const char *without_line_number(struct side *side, const struct declared *variable)
{
    const char *name = variable->name, *digits = name + strlen(name);

    while (digits > name && isdigit((unsigned char)digits[-1]))
        digits--;
    for (; *digits; digits++) {
        unsigned long line = strtoul(digits, NULL, 10);
        struct token token;

        if (line < variable->lines.first || line > variable->lines.last)
            continue;
        for (struct token_walk walk = diff_tokens_of(side, variable->place.file,
                                                     variable->lines.first, variable->lines.last);
             diff_next_token(&walk, &token);)
            if (token_is(&token, name))
                return name;
        return arena_strndup(side->arena, name, (size_t)(digits - name));
    }
    return name;
}

static struct declared read_declared(struct side *side, const struct query_file *file,
                                     struct db_rows *row)
{
    struct declared declared = {
        .kind = (enum symbol_kind)db_int(row, 0),
        .name = db_copy(row, 1, side->arena),
        .owner = db_copy(row, 2, side->arena),
        .id = db_int(row, 3),
        .place = {file, (uint32_t)db_int(row, 4), (uint32_t)db_int(row, 5)},
        .lines = {(uint32_t)db_int(row, 6), (uint32_t)db_int(row, 7)},
        .type = db_copy(row, 8, side->arena),
        .value = db_int(row, 9),
        .has_value = !db_is_null(row, 9),
        .is_compiled = db_int(row, 10),
    };

    if (declared.kind == KIND_VARIABLE)
        declared.name = without_line_number(side, &declared);
    declared.label = declared.kind == KIND_MEMBER && declared.owner
                         ? arena_printf(side->arena, "%s.%s", declared.owner, declared.name)
                         : declared.name;
    return declared;
}

static uint64_t by_name(struct side *side, const struct declared *declared)
{
    (void)side;
    return hash_string(declared->kind, declared->label);
}

static void load_file(struct side *side, const struct query_file *file, declared_vec *all)
{
    struct map known = {0};

    for (struct db_rows *row = db_query(side->query->db, DECLARED_IN_FILE, "l", file->id);
         db_next(row);) {
        struct declared next = read_declared(side, file, row);
        struct map_entry *entry = map_entry(&known, by_name(side, &next));
        struct declared *first = entry->value;

        if (!first) {
            first = entry->value = arena_copy(side->arena, &next, sizeof next);
            VEC_PUSH_IN(side->arena, all, first);
        } else if (next.is_compiled && !first->is_compiled) {
            next.extents = first->extents;
            *first = next;
        }
        if (next.kind == KIND_FUNCTION || next.kind == KIND_VARIABLE)
            VEC_PUSH_IN(side->arena, &first->extents, next.lines);
    }
    map_free(&known);
}

declared_vec load_declared(struct side *side)
{
    string_vec paths = {0};
    declared_vec all = {0};

    STRMAP_EACH (entry, &side->files)
        if (((const struct side_file *)entry->value)->differs)
            VEC_PUSH(&paths, entry->key);
    VEC_SORT(&paths, compare_strings);
    VEC_EACH (path, &paths)
        load_file(side, ((const struct side_file *)strmap_get(&side->files, *path))->file, &all);
    VEC_FREE(&paths);
    return all;
}

uint64_t hash_declared(struct side *side, const struct declared *declared)
{
    uint64_t hash = 0;

    VEC_EACH (lines, &declared->extents)
        hash = diff_hash_tokens(
            hash, diff_tokens_of(side, declared->place.file, lines->first, lines->last),
            declared->name);
    return hash;
}

static uint64_t by_name_and_file(struct side *side, const struct declared *declared)
{
    return hash_string(by_name(side, declared), declared->place.file->path);
}

static uint64_t by_tokens_and_file(struct side *side, const struct declared *declared)
{
    return declared->kind == KIND_FUNCTION
               ? hash_string(hash_declared(side, declared), declared->place.file->path)
               : 0;
}

/* 0 for what takes no part. */
typedef uint64_t pairing_key(struct side *side, const struct declared *declared);

/* A key that several have leads to NULL. */
static struct map index_unpaired(struct side *side, const declared_vec *all, pairing_key *key_of)
{
    struct map index = {0};

    VEC_EACH (declared, all) {
        uint64_t key = (*declared)->twin ? 0 : key_of(side, *declared);

        if (key)
            map_put(&index, key, map_find(&index, key) ? NULL : *declared);
    }
    return index;
}

void pair_declared(struct side *old, const declared_vec *olds, struct side *new,
                   const declared_vec *news)
{
    static pairing_key *const KEYS[] = {by_name_and_file, by_name, by_tokens_and_file};

    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        struct map before = index_unpaired(old, olds, KEYS[i]);
        struct map after = index_unpaired(new, news, KEYS[i]);

        MAP_EACH (entry, &after) {
            struct declared *now = entry->value, *then = map_get(&before, entry->key);

            if (now && then) {
                now->twin = then;
                then->twin = now;
            }
        }
        map_free(&before);
        map_free(&after);
    }
}
