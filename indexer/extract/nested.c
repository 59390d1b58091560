/* GNU nested functions, which clang reports as an error and skips. They are read from their tokens:
 * a definition, and a body with errors that holds the calls, their arguments unknown. */
#include <string.h>

#include "base/hash.h"
#include "base/lexer.h"
#include "indexer/extract/rows.h"

struct nested {
    const struct token *first, *name, *open, *close;
    const struct unit_symbol *symbol;
};

struct nesting {
    struct extraction *extraction;
    const char *text;
    VEC(struct token) tokens; /* of the outer function, in compiled lines */
    VEC(struct nested) functions;
    struct strmap names;  /* cursors of the unit's functions and variables */
    struct strmap macros; /* cursors of their definitions */
};

static void read_tokens(struct nesting *nesting, struct extent extent)
{
    struct extraction *extraction = nesting->extraction;
    struct lexer lexer = lexer_of(nesting->text, extent.end.offset);
    lexer.next += extent.start.offset;
    lexer.line = extent.start.line;
    lexer.line_start = lexer.next - (extent.start.column - 1);
    for (struct token token; (token = lexer_next_code(&lexer)).kind;)
        if (!token.in_directive && token.kind != TOKEN_DIRECTIVE &&
            !part_is_inactive(extraction->file->reading->part, token.line))
            VEC_PUSH_IN(&extraction->scratch, &nesting->tokens, token);
}

static struct place place_at(const struct nesting *nesting, const struct token *token)
{
    return (struct place){nesting->extraction->file, token->line, token->column,
                          (unsigned)(token->text - nesting->text)};
}

static const char *text_of(struct nesting *nesting, const struct token *token)
{
    return arena_strndup(&nesting->extraction->unit->arena, token->text, token->length);
}

static bool is_refused(const struct nesting *nesting, const struct token *token)
{
    VEC_EACH (offset, &nesting->extraction->file->reading->error_offsets)
        if (*offset == place_at(nesting, token).offset)
            return true;
    return false;
}

/* The first name before a bracket that is no type's: `f` in `int (*f(int))(void)`. */
static const struct token *declared_name(const struct token *first, const struct token *open)
{
    int depth = 0; /* not 0 in the arguments of a macro */
    for (const struct token *token = first; token < open; token++)
        depth += token_is(token, "(") - token_is(token, ")");
    for (const struct token *token = first + 1; !depth && token < open; token++)
        if (token->kind == TOKEN_NAME && token_is(token + 1, "(") && !token_is(token + 2, "*") &&
            !token_is(token + 2, "(") && !token_is(token - 1, "("))
            return token;
    return NULL;
}

static void add_function(struct nesting *nesting, const struct unit_symbol *outer,
                         struct nested nested)
{
    struct extraction *extraction = nesting->extraction;
    int depth = 0;
    for (nested.close = nested.open; nested.close < &VEC_LAST(&nesting->tokens); nested.close++)
        if (!(depth += token_is(nested.close, "{") - token_is(nested.close, "}")))
            break;

    struct unit_symbol *symbol = ARENA_NEW(&extraction->unit->arena, struct unit_symbol);
    *symbol = (struct unit_symbol){.kind = KIND_FUNCTION,
                                   .name = text_of(nesting, nested.name),
                                   .home = extraction->file,
                                   .is_static = true};
    uint64_t scope = hash_number(outer->id, nested.name->line - nesting->tokens.items[0].line);
    symbol->id = symbol_key((int64_t)hash_string(scope, extraction->file->path), KIND_FUNCTION,
                            symbol->name);
    nested.symbol = symbol;
    VEC_PUSH_IN(&extraction->scratch, &nesting->functions, nested);
}

/* False if there is none, not even one without a name of its own, as a macro makes them. */
static bool find_functions(struct nesting *nesting, const struct unit_symbol *outer)
{
    const struct token *first = NULL; /* of the statement */
    bool has_any = false;
    VEC_EACH (token, &nesting->tokens) {
        bool opens = token_is(token, "{");
        bool is_nested = first && opens && token_is(token - 1, ")") && is_refused(nesting, token);
        const struct token *name = is_nested ? declared_name(first, token) : NULL;
        has_any |= is_nested;
        if (name)
            add_function(nesting, outer, (struct nested){first, name, token});
        if (opens || token_is(token, "}") || token_is(token, ";"))
            first = token + 1;
    }
    return has_any;
}

static void list_names(struct nesting *nesting)
{
    const struct reading *reading = nesting->extraction->reading;
    struct unit *unit = reading->unit;
    VEC_EACH (file, &reading->files)
        VEC_EACH (declaration, &(*file)->reading->declarations)
            if (declaration->kind == CXCursor_FunctionDecl || declaration->kind == CXCursor_VarDecl)
                strmap_entry(&nesting->names, unit_symbol_of(unit, *declaration)->name)->value =
                    declaration;
    VEC_EACH (event, &reading->events)
        if ((*event)->kind == EVENT_DEFINE)
            strmap_entry(&nesting->macros, unit_symbol_of(unit, (*event)->definition)->name)
                ->value = &(*event)->definition;
}

/* What is known of one function's code. */
struct name_reader {
    struct nesting *nesting;
    const struct unit_symbol *function;
    written_use_vec uses;
    struct strmap expanded; /* macros, at the current place */
};

static void read_name(struct name_reader *reader, const char *name, bool is_called,
                      struct place place);

static void read_macro(struct name_reader *reader, CXCursor definition, bool is_called,
                       struct place place)
{
    struct unit *unit = reader->nesting->extraction->unit;
    struct extent extent = extent_of(unit, definition);
    size_t size;
    const char *text = unit_file_text(unit, extent.start.file, &size);
    if (extent.start.offset > extent.end.offset || extent.end.offset > size)
        return;
    struct lexer lexer =
        lexer_of(text + extent.start.offset, extent.end.offset - extent.start.offset);
    lexer_next_code(&lexer);
    for (struct token token = lexer_next_code(&lexer), next; token.kind; token = next) {
        next = lexer_next_code(&lexer);
        if (token.kind == TOKEN_NAME)
            read_name(reader, text_of(reader->nesting, &token),
                      next.kind ? token_is(&next, "(") : is_called, place);
    }
}

static void read_name(struct name_reader *reader, const char *name, bool is_called,
                      struct place place)
{
    struct nesting *nesting = reader->nesting;
    struct extraction *extraction = nesting->extraction;
    const CXCursor *macro = strmap_get(&nesting->macros, name);
    if (macro && strmap_add(&reader->expanded, name))
        read_macro(reader, *macro, is_called, place);

    struct written_use use = {.pos = {place.line, place.column}, .is_called = is_called};
    const struct unit_symbol *symbol = nested_function(extraction->unit, name);
    if (!symbol && (use.declaration = strmap_get(&nesting->names, name))) {
        symbol = unit_symbol_of(extraction->unit, *use.declaration);
        link_mention(extraction, symbol, *use.declaration);
    }
    if (!symbol)
        return;
    use.symbol = symbol;
    VEC_PUSH_IN(&extraction->scratch, &reader->uses, use);
    /* A variable's name may be that of a local, so it stays a guess. */
    if (symbol->kind == KIND_FUNCTION)
        add_ref(extraction, place, symbol,
                (struct part_ref){.function = reader->function->id,
                                  .role = is_called ? ROLE_CALL : ROLE_ADDRESS,
                                  .is_implied = !is_written_at(extraction->unit, place, name)});
}

static void read_token(struct name_reader *reader, const struct token *token)
{
    if (token->kind != TOKEN_NAME || token_is(token - 1, ".") || token_is(token - 1, "->"))
        return;
    read_name(reader, text_of(reader->nesting, token), token_is(token + 1, "("),
              place_at(reader->nesting, token));
    strmap_free(&reader->expanded);
}

/* The compiler also drops each statement that takes a nested function's address. */
static void read_outer(struct nesting *nesting, const struct ast *outer)
{
    struct extraction *extraction = nesting->extraction;
    struct map parsed = {0};
    for (const struct ast *node = outer; node; node = ast_walk(node, outer))
        if (node->kind == CXCursor_DeclRefExpr || node->kind <= CXCursor_LastDecl)
            map_add(&parsed,
                    unit_place(extraction->unit, clang_getCursorLocation(node->cursor)).offset);

    struct name_reader reader = {nesting, unit_symbol_of(extraction->unit, outer->cursor)};
    size_t passed = 0; /* nested functions */
    const struct token *token = nesting->tokens.items;
    while (!token_is(token, "{"))
        token++;
    for (; token < &VEC_LAST(&nesting->tokens); token++) {
        if (passed < nesting->functions.count && token == nesting->functions.items[passed].first)
            token = nesting->functions.items[passed++].close;
        else if (!map_find(&parsed, place_at(nesting, token).offset))
            read_token(&reader, token);
    }
    lowering_add_skipped(extraction->lowering, reader.uses);
    map_free(&parsed);
}

static void extract_function(struct nesting *nesting, const struct nested *nested)
{
    struct extraction *extraction = nesting->extraction;
    struct ir_pos start = {nested->first->line, nested->first->column};
    struct ir_pos end = {nested->close->line, nested->close->column};
    add_def(
        extraction, place_at(nesting, nested->name), nested->symbol,
        (struct part_def){.kind = KIND_FUNCTION, .first_line = start.line, .last_line = end.line});

    struct name_reader reader = {nesting, nested->symbol};
    for (const struct token *token = nested->open + 1; token < nested->close; token++)
        read_token(&reader, token);
    struct ir_body *body =
        lower_nested_function(extraction->lowering, nested->symbol,
                              (struct ir_pos){nested->name->line, nested->name->column}, end,
                              &reader.uses, &extraction->scratch);
    add_body(extraction, body);
}

void extract_nested_functions(struct extraction *extraction, const struct ast *outer)
{
    struct unit *unit = extraction->unit;
    struct extent extent = extent_of(unit, outer->cursor);
    size_t size;
    struct nesting nesting = {extraction, unit_file_text(unit, extraction->file, &size)};
    if (extent.start.file != extraction->file || extent.end.file != extraction->file ||
        extent.start.offset > extent.end.offset || extent.end.offset > size)
        return;
    read_tokens(&nesting, extent);
    if (!find_functions(&nesting, unit_symbol_of(unit, outer->cursor)))
        return;

    VEC_EACH (nested, &nesting.functions)
        VEC_PUSH_IN(&unit->arena, &unit->nested, nested->symbol);
    list_names(&nesting);
    VEC_EACH (nested, &nesting.functions)
        extract_function(&nesting, nested);
    read_outer(&nesting, outer);
    strmap_free(&nesting.names);
    strmap_free(&nesting.macros);
}
