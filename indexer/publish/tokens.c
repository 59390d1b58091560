/* Nothing is invisible: each name that the compiler did not account for becomes an unresolved use,
 * or a guessed definition where the compiler did not read the code. */
#include <string.h>

#include "base/languages.h"
#include "indexer/publish/files.h"
#include "indexer/publish/guess.h"

struct completion {
    struct part *part;
    struct arena *arena;
    struct map taken; /* positions that have a row */
    struct map named; /* symbols that were added */
    token_vec tokens;
    bool is_cxx;
};

static uint64_t key_of(uint32_t line, uint32_t column)
{
    return (uint64_t)line << 32 | column;
}

static void note_taken(struct completion *completion)
{
    const struct part *part = completion->part;
    VEC_EACH (def, &part->defs)
        map_add(&completion->taken, key_of(def->pos.line, def->pos.column));
    VEC_EACH (ref, &part->refs)
        if (!ref->is_implied)
            map_add(&completion->taken, key_of(ref->pos.line, ref->pos.column));
    VEC_EACH (use, &part->locals)
        map_add(&completion->taken, key_of(use->line, use->column));
}

/* The word after which a macro names its function belongs to that definition. */
static void note_written_names(struct completion *completion)
{
    const struct token *token = completion->tokens.items + 1;
    VEC_EACH (def, &completion->part->defs) {
        while (def->written_name && token->kind && token->line < def->pos.line)
            token++;
        for (; def->written_name && token->kind && token->line == def->pos.line; token++)
            if (token_is(token, def->written_name))
                map_add(&completion->taken, key_of(token->line, token->column));
    }
}

static void add_symbol(struct completion *completion, const struct part_symbol *symbol)
{
    if (map_add(&completion->named, symbol->id))
        VEC_PUSH_IN(completion->arena, &completion->part->symbols, *symbol);
}

static void add_guesses(struct completion *completion, const struct tree_file *file)
{
    struct part *part = completion->part;
    bool trusts_compiler = file->parts.count && (!part->has_errors || part->is_cxx);
    if (trusts_compiler && !part->inactive.count)
        return;

    guess_vec guesses = guess_definitions(&completion->tokens, file->key, completion->arena);
    id_vec accepted = {0};
    VEC_EACH (guess, &guesses) {
        struct ir_pos pos = guess->def.pos;
        if ((!trusts_compiler || part_is_inactive(part, pos.line)) &&
            map_add(&completion->taken, key_of(pos.line, pos.column)))
            VEC_PUSH(&accepted, guess - guesses.items);
    }
    /* Where the compiler knows the symbol too, its row stands. */
    VEC_EACH (symbol, &part->symbols)
        if (accepted.count)
            map_add(&completion->named, symbol->id);
    VEC_EACH (index, &accepted) {
        const struct guess *guess = &guesses.items[*index];
        add_symbol(completion, &guess->symbol);
        if (guess->symbol.owner_id)
            add_symbol(completion, &guess->owner);
        VEC_PUSH_IN(completion->arena, &part->defs, guess->def);
        if (guess->span.function)
            VEC_PUSH_IN(completion->arena, &part->spans, guess->span);
    }
    VEC_FREE(&accepted);
}

static enum ref_role guess_role(const struct token *token)
{
    const struct token *before = token - 1, *after = token + 1;
    if (token_is(before, "struct") || token_is(before, "union") || token_is(before, "enum") ||
        (after->kind == TOKEN_NAME && after->in_directive == token->in_directive))
        return ROLE_TYPE;
    if (token_is(after, "("))
        return ROLE_CALL;
    if (token_is(after, "=") || token_is(after, "++") || token_is(after, "+=") ||
        token_is(after, "|=") || token_is(after, "&=") || token_is(after, "-="))
        return ROLE_WRITE;
    if (token_is(before, "case"))
        return ROLE_CASE;
    return ROLE_READ;
}

static void add_unresolved(struct completion *completion, const struct token *token)
{
    char *name = arena_strndup(completion->arena, token->text, token->length);
    struct part_symbol symbol = {
        .id = symbol_key(GLOBAL_SCOPE, KIND_TOKEN, name), .kind = KIND_TOKEN, .name = name};
    add_symbol(completion, &symbol);
    VEC_PUSH_IN(completion->arena, &completion->part->refs,
                (struct part_ref){.pos = {token->line, token->column},
                                  .symbol = symbol.id,
                                  .role = guess_role(token)});
}

/* The parameters of the macro that `directive` defines; they run up to the ")". */
static const struct token *macro_parameters(const struct token *directive)
{
    if (!token_is_directive(directive, "define") || !directive[1].in_directive)
        return NULL;
    const struct token *name = directive + 1, *open = directive + 2;
    return token_is(open, "(") && open->text == name->text + name->length ? open + 1 : NULL;
}

static const struct token *find_parameter(const struct token *parameters, const struct token *name)
{
    for (const struct token *each = parameters; each->in_directive && *each->text != ')'; each++)
        if (each->length == name->length && memcmp(each->text, name->text, name->length) == 0)
            return each;
    return NULL;
}

/* A namespace is no symbol. A destructor's row stands at its `~`. */
static bool is_cxx_syntax(const struct completion *completion, const struct token *token)
{
    bool is_qualifier =
        token_is(token + 1, ":") && token[1].text + 1 == token[2].text && token_is(token + 2, ":");
    return token_is_cxx_keyword(token) || token_is(token - 1, "namespace") ||
           (is_qualifier && !token->in_directive && completion->part->is_cxx &&
            !part_is_inactive(completion->part, token->line)) ||
           (token_is(token - 1, "~") &&
            map_find(&completion->taken, key_of(token[-1].line, token[-1].column)));
}

static void add_leftover_names(struct completion *completion)
{
    const struct token *parameters = NULL;
    VEC_EACH (token, &completion->tokens) {
        if (!token->in_directive)
            parameters = token->kind == TOKEN_DIRECTIVE ? macro_parameters(token) : NULL;
        if (token->kind != TOKEN_NAME || (completion->is_cxx && is_cxx_syntax(completion, token)) ||
            map_find(&completion->taken, key_of(token->line, token->column)))
            continue;
        const struct token *parameter =
            parameters && token >= parameters ? find_parameter(parameters, token) : NULL;
        if (parameter)
            VEC_PUSH_IN(completion->arena, &completion->part->locals,
                        (struct local_use){token->line, token->column, parameter->line});
        else if (!token->in_directive ||
                 !(token_is(token, "defined") || token_is(token, "__VA_ARGS__")))
            add_unresolved(completion, token);
    }
}

static void place_in_functions(struct part *part)
{
    size_t next = 0;
    const struct part_span *span = NULL;
    VEC_EACH (ref, &part->refs) {
        while (next < part->spans.count &&
               compare_positions(part->spans.items[next].start, ref->pos) <= 0)
            span = &part->spans.items[next++];
        if (!ref->function && span && compare_positions(ref->pos, span->end) < 0)
            ref->function = span->function;
    }
}

void add_from_tokens(struct part *part, const struct tree_file *file, const struct strbuf *text,
                     struct arena *arena)
{
    struct completion completion = {
        .part = part, .arena = arena, .is_cxx = part->is_cxx || is_cxx_file(file->path)};
    struct lexer lexer = lexer_of(strbuf_text(text), text->length);
    VEC_PUSH(&completion.tokens, (struct token){0});
    do
        VEC_PUSH(&completion.tokens, lexer_next_code(&lexer));
    while (VEC_LAST(&completion.tokens).kind != TOKEN_END);

    note_taken(&completion);
    note_written_names(&completion);
    add_guesses(&completion, file);
    add_leftover_names(&completion);
    part_tidy(part);
    place_in_functions(part);

    VEC_FREE(&completion.tokens);
    map_free(&completion.taken);
    map_free(&completion.named);
}
