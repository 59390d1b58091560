#include "lsp/cursor.h"

#include <string.h>

#include "base/languages.h"
#include "query/locals.h"
#include "query/text.h"

enum {
    MOST_GUESSES = 50
};

/* The token of code before the name at `point`. False if that lies in a comment or a string. */
static bool token_before(struct view *view, struct source *source, struct point point,
                         struct token *before)
{
    const struct document *document = source->document;
    const struct file_text *stored = document ? NULL : view_names(view, source->file)->text;
    const char *text = document ? strbuf_text(&document->text) : stored->text;
    size_t start = (document ? document->line_starts.items : stored->line_starts.items)[point.line];
    const char *name = text + start + point.offset;
    struct lexer lexer = lexer_of(text, document ? document->text.length : stored->length);

    *before = (struct token){.text = ""};
    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END; *before = token)
        if (token.text >= name)
            return token.text == name && token.kind == TOKEN_NAME;
    return false;
}

static bool selects_member(const struct token *before)
{
    return token_is(before, ".") || token_is(before, "->");
}

static bool can_follow(const struct symbol *symbol, const struct token *before)
{
    if (is_tag_kind(symbol->kind))
        return token_is(before, symbol_kind_names[symbol->kind]);
    if (symbol->kind == KIND_TOKEN || token_is(before, "struct") || token_is(before, "union") ||
        token_is(before, "enum"))
        return false;
    return symbol->kind == KIND_MACRO || (symbol->kind == KIND_MEMBER) == selects_member(before);
}

/* 0 for what this file cannot mean. */
static int likelihood(struct view *view, const struct source *source, const struct symbol *symbol)
{
    if (source->file) {
        VEC_EACH (name, &view_names(view, source->file)->written)
            if (name->symbol_id == symbol->id)
                return 3;
    }
    struct place home =
        symbol->is_static ? place_of_symbol(view->query, symbol) : (struct place){0};
    if (home.file && is_source_file(home.file->path))
        return 0;
    return source->file && source->file->tree == symbol->tree ? 2 : 1;
}

static symbol_vec guess(struct view *view, struct source *source, struct point point,
                        const char *name)
{
    struct query *query = view->query;
    symbol_vec best = {0};
    struct token before;
    int best_likelihood = 1;

    if (!token_before(view, source, point, &before))
        return best;
    const struct symbol *local =
        source->file && can_follow(&(struct symbol){.kind = KIND_VARIABLE}, &before)
            ? local_named(query, view_names(view, source->file),
                          view_indexed_line(view, source, point.line), name)
            : NULL;
    if (local) {
        VEC_PUSH_IN(&query->arena, &best, local);
        return best;
    }
    symbol_vec namesakes = symbols_named(query, name);
    VEC_EACH (symbol, &namesakes) {
        int own = can_follow(*symbol, &before) ? likelihood(view, source, *symbol) : 0;
        if (own > best_likelihood) {
            best_likelihood = own;
            best.count = 0;
        }
        if (own == best_likelihood)
            VEC_PUSH_IN(&query->arena, &best, *symbol);
    }
    sort_by_definition(query, &best);
    best.count = best.count < MOST_GUESSES ? best.count : MOST_GUESSES;
    return best;
}

static symbol_vec known_at(struct view *view, const struct place *place)
{
    const struct file_names *names = view_names(view, place->file);
    symbol_vec all = names_at(view->query, names, place->line, place->column), known = {0};

    VEC_EACH (symbol, &all)
        if ((*symbol)->kind != KIND_TOKEN)
            VEC_PUSH_IN(&view->query->arena, &known, *symbol);
    const struct symbol *local = local_at(view->query, names, place->line, place->column);
    if (local)
        VEC_PUSH_IN(&view->query->arena, &known, local);
    return known;
}

/* Where a macro defines things, they all stand at its name. The cursor means the name itself. */
static void keep_those_named(struct view *view, symbol_vec *symbols, const char *name)
{
    symbol_vec named = {0};

    VEC_EACH (symbol, symbols)
        if (strcmp((*symbol)->name, name) == 0)
            VEC_PUSH_IN(&view->query->arena, &named, *symbol);
    if (named.count)
        *symbols = named;
}

struct cursor cursor_at(struct view *view, struct source *source, struct position position)
{
    struct line line = view_line(view, source, position.line);
    struct point start = {position.line,
                          offset_of_character(line, position.character, view->client->encoding)};
    struct cursor cursor = {0};

    while (start.offset && !name_length_at(line, start.offset) &&
           is_name_byte(line.text[start.offset - 1]))
        start.offset--;
    struct point end = {start.line, start.offset + name_length_at(line, start.offset)};
    if (end.offset == start.offset)
        return cursor;

    const char *name =
        arena_strndup(&view->query->arena, line.text + start.offset, end.offset - start.offset);
    if (source->file)
        view_names(view, source->file);
    cursor.range.start = view_position(view, source, start);
    cursor.range.end = view_position(view, source, end);
    cursor.place = view_place(view, source, start);
    if (cursor.place.file)
        cursor.symbols = known_at(view, &cursor.place);
    if (cursor.symbols.count > 1) {
        keep_those_named(view, &cursor.symbols, name);
        sort_by_definition(view->query, &cursor.symbols);
    }
    cursor.is_guess = !cursor.symbols.count;
    if (cursor.is_guess)
        cursor.symbols = guess(view, source, start, name);
    return cursor;
}
