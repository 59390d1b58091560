#include "query/diff/side.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "db/file_text.h"

static const char FILES[] = "SELECT id, state, text_id, origin = 'source'"
                            "  FROM file WHERE tree_id = ? AND origin <> 'system'";

struct line_start {
    uint32_t offset, line;
};

/* A line may begin inside a comment, so lexing starts at the first code on or after it. */
struct lexed_text {
    const struct file_text *text;
    VEC(struct line_start) starts; /* line 1 is at index 0 */
};

static bool lacks(const struct side *side, const char *path)
{
    return side->absent && strmap_find(side->absent, path);
}

static bool has_path(const struct side *side, const char *path)
{
    if (side->paths)
        return strmap_find(side->paths, path) != NULL;
    return !lacks(side, path) && is_file(path_join(side->arena, side->parsed_at, path));
}

void side_open(struct side *side, const struct version *version,
               const struct conventions *conventions, struct arena *arena)
{
    struct query *query = version->query;

    *side =
        (struct side){.query = query,
                      .tree = version->tree,
                      .parsed_at = version->parsed_at ? version->parsed_at : version->tree->root,
                      .absent = version->absent,
                      .paths = version->paths,
                      .reader = query_ir(query),
                      .drivers = drivers_load(query, conventions),
                      .arena = arena};
    for (struct db_rows *row = db_query(query->db, FILES, "l", side->tree->id); db_next(row);) {
        const struct side_file file = {query_file(query, db_int(row, 0)), db_int(row, 1),
                                       db_int(row, 2), db_int(row, 3)};

        if (!lacks(side, file.file->path))
            strmap_put(&side->files, file.file->path, arena_copy(arena, &file, sizeof file));
    }
}

void side_close(struct side *side)
{
    drivers_free(side->drivers);
    strmap_free(&side->files);
    map_free(&side->rewritten);
    map_free(&side->texts);
}

void mark_differing_files(struct side *side, const struct side *other)
{
    STRMAP_EACH (entry, &side->files) {
        struct side_file *file = entry->value;
        const struct side_file *twin = strmap_get(&other->files, entry->key);

        if (twin)
            file->differs = file->state != twin->state;
        else if (file->is_source)
            file->differs = !has_path(other, entry->key);
    }
}

static const struct lexed_text *lexed_text_of(struct side *side, const struct query_file *file)
{
    struct lexed_text *lexed = map_get(&side->texts, (uint64_t)file->id);

    if (lexed)
        return lexed;
    lexed = ARENA_NEW(side->arena, struct lexed_text);
    lexed->text = file_text_load(side->query->db, file->id, side->arena);
    map_put(&side->texts, (uint64_t)file->id, lexed);

    struct lexer lexer = lexer_of(lexed->text->text, lexed->text->length);
    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        while (lexed->starts.count < token.line)
            VEC_PUSH_IN(
                side->arena, &lexed->starts,
                (struct line_start){(uint32_t)(token.text - lexed->text->text), token.line});
    return lexed;
}

struct token_walk diff_tokens_of(struct side *side, const struct query_file *file,
                                 uint32_t first_line, uint32_t last_line)
{
    const struct lexed_text *lexed = lexed_text_of(side, file);

    if (!first_line || first_line > lexed->starts.count)
        return (struct token_walk){lexer_of("", 0)};
    const struct file_text *text = lexed->text;
    const struct line_start start = lexed->starts.items[first_line - 1];
    struct lexer lexer = lexer_of(text->text + start.offset, text->length - start.offset);

    lexer.line = start.line;
    lexer.line_start = text->text + text->line_starts.items[start.line - 1];
    return (struct token_walk){lexer, last_line};
}

bool diff_next_token(struct token_walk *walk, struct token *token)
{
    *token = lexer_next_code(&walk->lexer);
    return token->kind != TOKEN_END && token->line <= walk->last_line;
}

uint64_t diff_hash_tokens(uint64_t seed, struct token_walk walk, const char *left_out)
{
    for (struct token token; diff_next_token(&walk, &token);) {
        /* "# if" is "#if". */
        size_t skipped = token.kind == TOKEN_DIRECTIVE ? strspn(token.text, "# \t") : 0;

        if (skipped < token.length && !(left_out && token_is(&token, left_out)))
            seed = hash_bytes(seed, token.text + skipped, token.length - skipped);
    }
    return seed;
}

const char *diff_without_root(const struct side *side, const char *text, struct arena *arena)
{
    size_t length = strlen(side->parsed_at);

    for (const char *at = text; (at = strstr(at, side->parsed_at));) {
        size_t before = (size_t)(at - text);

        if (at[length] != '/') {
            at++;
            continue;
        }
        text = arena_printf(arena, "%.*s%s", (int)before, text, at + length + 1);
        at = text + before;
    }
    return text;
}
