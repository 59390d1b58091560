/* A leaf that differs names its cause. Otherwise the cause is another branch of an #if, or a name
 * whose meaning differs: the nearest such name is looked for through the macros, breadth first,
 * from the line where the two bodies part. */
#include "query/diff/causes.h"

#include <string.h>

#include "base/hash.h"
#include "base/languages.h"

static const char DEFINITIONS_NAMED[] =
    "SELECT d.file_id, d.first_line, d.last_line, d.kind_id,"
    "       coalesce((SELECT hash FROM layout WHERE symbol_id = s.id AND file_id = d.file_id),"
    "                d.value)"
    "  FROM symbol AS s CROSS JOIN def AS d ON d.symbol_id = s.id"
    " WHERE s.name = ? AND s.tree_id = ? AND d.resolved"
    "   AND d.kind IN ('macro', 'enumerator', 'struct', 'union')";

/* The definitions of a name in the headers, or in one source file. */
struct meaning {
    /* Old and new; 0 where there is none. */
    uint64_t macros[2], enumerators[2], records[2];
    string_vec names; /* in the new macros */
};

static void add_names(struct causes *causes, struct token_walk walk, string_vec *names)
{
    for (struct token token; diff_next_token(&walk, &token);)
        if (token.kind == TOKEN_NAME)
            VEC_PUSH_IN(causes->new->arena, names,
                        arena_strndup(causes->new->arena, token.text, token.length));
}

/* `source` is "" for the headers. */
static uint64_t meaning_key(const char *name, const char *source)
{
    return hash_string(hash_string(0, name), source);
}

static struct meaning *meaning_entry(struct causes *causes, const char *name, const char *source)
{
    struct map_entry *entry = map_entry(&causes->meanings, meaning_key(name, source));

    if (!entry->value)
        entry->value = ARENA_NEW(causes->new->arena, struct meaning);
    return entry->value;
}

static void load_meanings(struct causes *causes, const char *name, bool is_new)
{
    struct side *side = is_new ? causes->new : causes->old;

    for (struct db_rows *row =
             db_query(side->query->db, DEFINITIONS_NAMED, "sl", name, side->tree->id);
         db_next(row);) {
        const struct query_file *file = query_file(side->query, db_int(row, 0));
        struct meaning *meaning =
            meaning_entry(causes, name, is_source_file(file->path) ? file->path : "");

        if (db_int(row, 3) != KIND_MACRO) {
            (db_int(row, 3) == KIND_ENUMERATOR ? meaning->enumerators : meaning->records)[is_new] +=
                hash_number(0, (uint64_t)db_int(row, 4));
            continue;
        }
        const struct token_walk walk =
            diff_tokens_of(side, file, (uint32_t)db_int(row, 1), (uint32_t)db_int(row, 2));

        meaning->macros[is_new] += diff_hash_tokens(0, walk, NULL);
        if (is_new)
            add_names(causes, walk, &meaning->names);
    }
}

/* As `file` sees it. */
static const struct meaning *meaning_of(struct causes *causes, const char *name,
                                        const struct query_file *file)
{
    if (!map_find(&causes->meanings, meaning_key(name, ""))) {
        load_meanings(causes, name, false);
        load_meanings(causes, name, true);
    }
    const struct meaning *shared = meaning_entry(causes, name, "");
    const struct meaning *own = map_get(&causes->meanings, meaning_key(name, file->path));

    return own ? own : shared;
}

/* Either a macro or enumerator, or a record. */
static const char *changed_name_in(struct causes *causes, const struct query_file *file,
                                   struct line_range lines, bool wants_record)
{
    struct arena *arena = causes->new->arena;
    struct strmap seen = {0};
    string_vec names = {0};
    const char *found = NULL;

    add_names(causes, diff_tokens_of(causes->new, file, lines.first, lines.last), &names);
    for (size_t i = 0; !found && i < names.count; i++) {
        const char *name = names.items[i];
        const struct meaning *meaning = meaning_of(causes, name, file);

        if (meaning->macros[0] != meaning->macros[1] && !wants_record)
            found = arena_printf(arena, "macro %s", name);
        else if (meaning->enumerators[0] != meaning->enumerators[1] && !wants_record)
            found = arena_printf(arena, "enumerator %s", name);
        else if (meaning->records[0] != meaning->records[1] && wants_record)
            found = arena_printf(arena, "layout of %s", name);
        VEC_EACH (used, &meaning->names)
            if (strmap_add(&seen, *used))
                VEC_PUSH_IN(arena, &names, *used);
    }
    strmap_free(&seen);
    return found;
}

static bool holds_line(const line_range_vec *ranges, uint32_t line)
{
    VEC_EACH (range, ranges)
        if (range->first <= line && line <= range->last)
            return true;
    return false;
}

/* The line of the last #if, or kin, before code that only one version compiles; or 0. */
static uint32_t switched_conditional(struct causes *causes, const struct declared *new)
{
    const struct declared *old = new->twin;
    struct arena *arena = causes->new->arena;
    const line_range_vec old_skipped =
        file_inactive_lines(causes->old->query->db, old->place.file->id, arena);
    const line_range_vec new_skipped =
        file_inactive_lines(causes->new->query->db, new->place.file->id, arena);

    for (size_t i = 0; i < old->extents.count && i < new->extents.count; i++) {
        const struct line_range a = old->extents.items[i], b = new->extents.items[i];
        struct token_walk before = diff_tokens_of(causes->old, old->place.file, a.first, a.last);
        struct token_walk after = diff_tokens_of(causes->new, new->place.file, b.first, b.last);
        uint32_t line = b.first;

        for (struct token x, y; diff_next_token(&before, &x) && diff_next_token(&after, &y);) {
            if (token_opens_conditional(&y) || token_is_directive(&y, "elif"))
                line = y.line;
            if (y.kind != TOKEN_DIRECTIVE && !y.in_directive &&
                holds_line(&old_skipped, x.line) != holds_line(&new_skipped, y.line))
                return line;
        }
    }
    return 0;
}

static const char *named_cause(const struct code_difference *difference, struct arena *arena)
{
    static const char *const WORDS[] = {[OTHER_LAYOUT] = "layout of",
                                        [OTHER_TYPE] = "type of",
                                        [OTHER_ENUMERATOR] = "enumerator",
                                        [OTHER_MACRO] = "macro",
                                        [OTHER_SIGNATURE] = "signature of"};

    return difference->name && WORDS[difference->kind]
               ? arena_printf(arena, "%s %s", WORDS[difference->kind], difference->name)
               : NULL;
}

/* The last resort: what stands where the bodies part. */
static const char *cause_at(struct causes *causes, const struct query_file *file, struct ir_pos pos,
                            const char *what)
{
    struct arena *arena = causes->new->arena;
    struct token_walk walk = diff_tokens_of(causes->new, file, pos.line, pos.line);

    for (struct token token; diff_next_token(&walk, &token);) {
        if (token.column != pos.column || token.kind != TOKEN_NAME)
            continue;
        const char *name = arena_strndup(arena, token.text, token.length);

        if (meaning_of(causes, name, file)->macros[1])
            return arena_printf(arena, "%s in macro %s", what, name);
    }
    return arena_printf(arena, "%s at line %u", what, pos.line);
}

const char *diff_cause_of(struct causes *causes, const struct declared *declared,
                          const struct code_difference *difference)
{
    const struct query_file *file = declared->place.file;
    const struct ir_pos pos = difference->has_other_shape ? difference->shape_pos : difference->pos;
    const struct line_range here = {pos.line, pos.line};
    const char *named = named_cause(difference, causes->new->arena), *cause;

    if (!difference->has_other_shape && named)
        return named;
    if (!difference->has_other_shape && difference->kind == OTHER_LAYOUT) {
        cause = changed_name_in(causes, file, here, true);
        if (!cause)
            cause = changed_name_in(causes, file, here, false);
        return cause ? cause : cause_at(causes, file, pos, "a size or offset");
    }
    uint32_t line = switched_conditional(causes, declared);
    if (line) {
        cause = changed_name_in(causes, file, (struct line_range){line, line}, false);
        return cause ? cause : arena_printf(causes->new->arena, "#if around line %u", line);
    }
    cause = changed_name_in(causes, file, here, false);
    if (!cause)
        cause = named ? named : changed_name_in(causes, file, declared->lines, false);
    if (!cause)
        cause = changed_name_in(causes, file, here, true);
    return cause ? cause : cause_at(causes, file, pos, "a type or constant");
}

void causes_free(struct causes *causes)
{
    map_free(&causes->meanings);
}
