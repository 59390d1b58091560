#include "query/locals.h"

#include <string.h>

typedef VEC(struct token) token_vec;

/* The tokens that hold all uses of one local, between two of the kind TOKEN_END. */
struct stretch {
    token_vec tokens;
    size_t next;
};

static struct token token_of(const struct file_names *names, const struct local_use *use)
{
    struct lexer lexer = lexer_from(names->text, use->line, use->column);
    return lexer_next(&lexer);
}

static struct stretch read_stretch(const struct file_names *names, uint32_t first, uint32_t last)
{
    struct lexer lexer = lexer_from(names->text, first, 1);
    struct stretch stretch = {.next = 1};
    struct token token = {.text = ""};

    do {
        VEC_PUSH(&stretch.tokens, token);
        token = lexer_next_code(&lexer);
    } while (token.kind != TOKEN_END && token.line <= last + 1);
    VEC_PUSH(&stretch.tokens, (struct token){.text = ""});
    return stretch;
}

/* Uses are asked for in order. NULL if no token begins there. */
static const struct token *find_token(struct stretch *stretch, const struct local_use *use)
{
    const struct token *token = &stretch->tokens.items[stretch->next];

    while (token->kind != TOKEN_END &&
           (token->line < use->line || (token->line == use->line && token->column < use->column)))
        token = &stretch->tokens.items[++stretch->next];
    return token->line == use->line && token->column == use->column ? token : NULL;
}

static bool is_step(const struct token *token)
{
    return token_is(token, "++") || token_is(token, "--");
}

static bool assigns(const struct token *token)
{
    return token->kind == TOKEN_PUNCTUATION && token->text[token->length - 1] == '=' &&
           !(token->length == 2 && strchr("=!<>", token->text[0]));
}

/* After a ")", the operator is taken to follow a cast only if a pointer's type ends there. */
static bool is_unary(const struct token *sign, const char *text)
{
    if (!token_is(sign, text))
        return false;
    const struct token *before = sign - 1;
    if (token_is(before, ")"))
        return token_is(before - 1, "*") || before->line < sign->line;
    return before->kind != TOKEN_NAME && before->kind != TOKEN_NUMBER &&
           before->kind != TOKEN_CHARACTER && !token_is(before, "]");
}

static enum ref_role role_of(const struct token *name)
{
    const struct token *after = name + 1;

    if (token_is(after, "("))
        return ROLE_CALL;
    while (token_is(after, ".") && after[1].kind == TOKEN_NAME)
        after += 2;
    if (token_is(after, "->") || token_is(after, "["))
        return ROLE_READ;
    if (is_step(after) || is_step(name - 1) || (assigns(after) && !is_unary(name - 1, "*")))
        return ROLE_WRITE;
    return is_unary(name - 1, "&") ? ROLE_ADDRESS : ROLE_READ;
}

static bool defines_label(const struct token *name)
{
    const struct token *before = name - 1;

    return token_is(name + 1, ":") &&
           (before->line < name->line || before->kind == TOKEN_KEYWORD ||
            (before->length == 1 && strchr(";{}:)", *before->text))) &&
           !token_is(before, "?") && !token_is(before, "goto");
}

/* A function's parameters stand before its first brace. Outside functions there are no others. */
static enum local_kind kind_of(const struct stretch *stretch, const struct token *name,
                               const struct definition *around)
{
    if (!around || around->kind == KIND_MACRO)
        return LOCAL_PARAMETER;
    for (const struct token *token = stretch->tokens.items; token < name; token++)
        if (token_is(token, "{"))
            return defines_label(name) ? LOCAL_LABEL : LOCAL_VARIABLE;
    return LOCAL_PARAMETER;
}

static local_use_vec uses_like(struct query *query, const struct file_names *names,
                               const struct local_use *example, const char *name)
{
    local_use_vec uses = {0};

    VEC_EACH (use, &names->locals) {
        if (use->declared_line != example->declared_line)
            continue;
        struct token token = token_of(names, use);
        if (token_is(&token, name))
            VEC_PUSH_IN(&query->arena, &uses, *use);
    }
    return uses;
}

static void add_uses(struct query *query, const struct file_names *names, const local_use_vec *uses,
                     const struct definition *around, struct local *local)
{
    struct definition *definition = &local->definition;
    uint32_t first = around ? around->first_line : uses->items[0].line;
    struct stretch stretch = read_stretch(names, first, VEC_LAST(uses).line);
    bool is_declared = false;

    VEC_EACH (use, uses) {
        const struct token *token = find_token(&stretch, use);
        struct place place = {names->file, use->line, use->column};
        if (!is_declared && use->line == use->declared_line &&
            !(token && token_is(token - 1, "goto"))) {
            is_declared = true;
            definition->place = place;
            local->kind = token ? kind_of(&stretch, token, around) : LOCAL_VARIABLE;
            continue;
        }
        VEC_PUSH_IN(
            &query->arena, &local->uses,
            (struct reference){place, definition->symbol, token ? role_of(token) : ROLE_READ});
    }
    VEC_FREE(&stretch.tokens);
}

static const struct symbol *local_of(struct query *query, const struct file_names *names,
                                     const struct local_use *example)
{
    struct token token = token_of(names, example);
    const char *name = arena_strndup(&query->arena, token.text, token.length);
    local_use_vec uses = uses_like(query, names, example, name);
    if (!uses.count)
        return NULL;

    uint32_t line = example->declared_line;
    const struct definition *around = definition_around(names, line);
    struct symbol *symbol = ARENA_NEW(&query->arena, struct symbol);
    struct local *local = ARENA_NEW(&query->arena, struct local);
    *symbol = (struct symbol){.tree = names->file->tree,
                              .name = name,
                              .label = name,
                              .kind = KIND_VARIABLE,
                              .owner_id = around ? around->symbol->id : 0,
                              .owner = around ? around->symbol->name : NULL,
                              .local = local};
    /* If a macro's body declares it, this stays its place. */
    local->definition = (struct definition){.place = {names->file, line, 1},
                                            .symbol = symbol,
                                            .kind = KIND_VARIABLE,
                                            .resolved = true,
                                            .first_line = line,
                                            .last_line = line};
    add_uses(query, names, &uses, around, local);
    return symbol;
}

const struct symbol *local_at(struct query *query, const struct file_names *names, uint32_t line,
                              uint32_t column)
{
    VEC_EACH (use, &names->locals)
        if (use->line == line && use->column == column)
            return local_of(query, names, use);
    return NULL;
}

const struct symbol *local_named(struct query *query, const struct file_names *names, uint32_t line,
                                 const char *name)
{
    const struct definition *around = definition_around(names, line);
    const struct local_use *nearest = NULL;

    if (!around)
        return NULL;
    VEC_EACH (use, &names->locals) {
        if (use->line < around->first_line || use->line > (nearest ? line : around->last_line))
            continue;
        struct token token = token_of(names, use);
        if (token_is(&token, name))
            nearest = use;
    }
    return nearest ? local_of(query, names, nearest) : NULL;
}

const char *kind_name_of(const struct symbol *symbol, enum symbol_kind kind)
{
    static const char *const LOCAL_KINDS[] = {"local", "parameter", "label"};

    return symbol->local ? LOCAL_KINDS[symbol->local->kind] : symbol_kind_names[kind];
}
