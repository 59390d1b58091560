/* A leaf that differs names its cause. Other instructions come from another branch of an #if, or
 * from a macro whose definition differs: the nearest such macro is looked for, breadth first, from
 * the line where the two bodies part. */
#include "query/diff/causes.h"

#include <string.h>

#include "base/hash.h"

static const char MACROS_NAMED[] =
    "SELECT d.file_id, d.first_line, d.last_line"
    "  FROM symbol AS s CROSS JOIN def AS d ON d.symbol_id = s.id"
    " WHERE s.name = ? AND s.tree_id = ? AND d.kind = 'macro' AND d.resolved";

/* The definitions of a name in the headers, or in one source file. */
struct macro {
    uint64_t hashes[2]; /* old and new; 0 where it has none */
    string_vec names;   /* in the new ones */
};

static void add_names(struct causes *causes, struct token_walk walk, string_vec *names)
{
    for (struct token token; next_token(&walk, &token);)
        if (token.kind == TOKEN_NAME)
            VEC_PUSH_IN(causes->new->arena, names,
                        arena_strndup(causes->new->arena, token.text, token.length));
}

static struct macro *macro_entry(struct causes *causes, const char *name, const char *source)
{
    struct strbuf key = {0};

    strbuf_printf(&key, "%s %s", name, source);
    struct strmap_entry *entry = strmap_entry(&causes->macros, strbuf_text(&key));
    if (!entry->value)
        entry->value = ARENA_NEW(causes->new->arena, struct macro);
    strbuf_free(&key);
    return entry->value;
}

static void load_macro(struct causes *causes, const char *name, bool is_new)
{
    struct side *side = is_new ? causes->new : causes->old;

    for (struct db_rows *row = db_query(side->query->db, MACROS_NAMED, "sl", name, side->tree->id);
         db_next(row);) {
        const struct query_file *file = query_file(side->query, db_int(row, 0));
        struct macro *macro =
            macro_entry(causes, name, ends_with(file->path, ".c") ? file->path : "");
        const struct token_walk walk =
            tokens_of(side, file, (uint32_t)db_int(row, 1), (uint32_t)db_int(row, 2));

        macro->hashes[is_new] += hash_tokens(0, walk, NULL);
        if (is_new)
            add_names(causes, walk, &macro->names);
    }
}

/* As `file` sees it. */
static const struct macro *macro_named(struct causes *causes, const char *name,
                                       const struct query_file *file)
{
    if (strmap_add(&causes->macros, name)) {
        load_macro(causes, name, false);
        load_macro(causes, name, true);
    }
    const struct macro *own = macro_entry(causes, name, file->path);

    return own->hashes[0] || own->hashes[1] ? own : macro_entry(causes, name, "");
}

/* `names` grows by those that their macros use. */
static const char *nearest_changed_macro(struct causes *causes, const struct query_file *file,
                                         string_vec names)
{
    struct strmap seen = {0};
    const char *found = NULL;

    for (size_t i = 0; !found && i < names.count; i++) {
        if (!strmap_add(&seen, names.items[i]))
            continue;
        const struct macro *macro = macro_named(causes, names.items[i], file);

        if (macro->hashes[0] != macro->hashes[1])
            found = names.items[i];
        VEC_EACH (name, &macro->names)
            VEC_PUSH_IN(causes->new->arena, &names, *name);
    }
    strmap_free(&seen);
    return found;
}

static const char *changed_macro_in(struct causes *causes, const struct query_file *file,
                                    struct line_range lines)
{
    string_vec names = {0};

    add_names(causes, tokens_of(causes->new, file, lines.first, lines.last), &names);
    const char *name = nearest_changed_macro(causes, file, names);
    return name ? arena_printf(causes->new->arena, "macro %s", name) : NULL;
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

    for (size_t i = 0; i < new->extents.count &&i < old->extents.count; i++) {
        const struct line_range a = old->extents.items[i], b = new->extents.items[i];
        struct token_walk before = tokens_of(causes->old, old->place.file, a.first, a.last);
        struct token_walk after = tokens_of(causes->new, new->place.file, b.first, b.last);
        uint32_t line = b.first;

        for (struct token x, y; next_token(&before, &x) && next_token(&after, &y);) {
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
    struct token_walk walk = tokens_of(causes->new, file, pos.line, pos.line);

    for (struct token token; next_token(&walk, &token);) {
        if (token.column != pos.column || token.kind != TOKEN_NAME)
            continue;
        const char *name = arena_strndup(arena, token.text, token.length);

        if (macro_named(causes, name, file)->hashes[1])
            return arena_printf(arena, "%s in macro %s", what, name);
    }
    return arena_printf(arena, "%s at line %u", what, pos.line);
}

const char *cause_of(struct causes *causes, const struct declared *declared,
                     const struct code_difference *difference)
{
    const struct query_file *file = declared->place.file;
    const struct ir_pos pos = difference->has_other_shape ? difference->shape_pos : difference->pos;
    const char *named = named_cause(difference, causes->new->arena), *cause;

    if (!difference->has_other_shape && named)
        return named;
    if (!difference->has_other_shape && difference->kind == OTHER_LAYOUT)
        return cause_at(causes, file, pos, "layout: a size or offset");
    uint32_t line = switched_conditional(causes, declared);
    if (line) {
        cause = changed_macro_in(causes, file, (struct line_range){line, line});
        return cause ? cause : arena_printf(causes->new->arena, "#if around line %u", line);
    }
    cause = changed_macro_in(causes, file, (struct line_range){pos.line, pos.line});
    if (!cause)
        cause = named ? named : changed_macro_in(causes, file, declared->lines);
    return cause ? cause : cause_at(causes, file, pos, "a type or constant");
}

void causes_free(struct causes *causes)
{
    strmap_free(&causes->macros);
}
