#include "query/arguments.h"

#include <string.h>

#include "query/text.h"

static int nesting_of(const struct token *token)
{
    if (token->kind != TOKEN_PUNCTUATION)
        return 0;
    return (strchr("([{", *token->text) != NULL) - (strchr(")]}", *token->text) != NULL);
}

/* Reads the list that follows a name. It is empty if there is none, or if an #if lies in it. */
static argument_vec read_list(struct lexer lexer, struct arena *arena)
{
    argument_vec list = {0};
    struct argument argument = {0};
    struct strbuf text = {0};
    struct token token = lexer_next_code(&lexer);

    for (int depth = token_is(&token, "("); depth;) {
        token = lexer_next_code(&lexer);
        if (token.kind == TOKEN_END || token.kind == TOKEN_DIRECTIVE) {
            list.count = 0;
            break;
        }
        depth += nesting_of(&token);
        if (!depth || (depth == 1 && token_is(&token, ","))) {
            argument.text = text.length ? strbuf_finish(&text, arena) : NULL;
            VEC_PUSH_IN(arena, &list, argument);
            continue;
        }
        if (!text.length)
            argument.first = token;
        else if (argument.last.text + argument.last.length < token.text)
            strbuf_putc(&text, ' ');
        strbuf_add(&text, token.text, token.length);
        argument.last = token;
    }
    strbuf_free(&text);
    return list;
}

/* Whether it is the parameter, perhaps in parentheses. */
static bool is_just(const char *text, const char *parameter)
{
    size_t length = strlen(parameter);

    return strcmp(text, parameter) == 0 || (*text == '(' && starts_with(text + 1, parameter) &&
                                            strcmp(text + 1 + length, ")") == 0);
}

static bool mentions(const char *text, const char *name)
{
    struct lexer lexer = lexer_of(text, strlen(text));

    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
        if (token_is(&token, name))
            return true;
    return false;
}

/* Whether it stands for the last arguments of a variadic macro: `__VA_ARGS__` or `##args`. */
static bool is_rest(const char *text, const argument_vec *parameters)
{
    const char *last = parameters->count ? VEC_LAST(parameters).text : NULL;
    size_t length = last ? strcspn(last, ". ") : 0;

    text += strspn(text, "# ");
    if (!last || !ends_with(last, "..."))
        return false;
    return length ? strlen(text) == length && strncmp(text, last, length) == 0
                  : strcmp(text, "__VA_ARGS__") == 0;
}

static struct argument substitute(struct argument inner, const argument_vec *parameters,
                                  const argument_vec *given)
{
    for (size_t i = 0; inner.text && i < parameters->count; i++) {
        const char *parameter = parameters->items[i].text;
        if (parameter && is_just(inner.text, parameter))
            return i < given->count ? given->items[i] : (struct argument){0};
        if (parameter && mentions(inner.text, parameter))
            return (struct argument){0};
    }
    return (struct argument){.text = inner.text, .is_from_macro = true};
}

static argument_vec through_macro(struct query *query, const struct symbol *macro,
                                  const char *callee, const argument_vec *given)
{
    definition_vec definitions = query_definitions(query, &(symbol_vec){&macro, 1});
    const struct definition *definition = NULL;
    argument_vec arguments = {0};

    VEC_EACH (each, &definitions) {
        if (each->resolved && definition)
            return arguments;
        definition = each->resolved ? each : definition;
    }
    if (!definition || !definition->type)
        return arguments;

    const char *text = query_text_from(query, &definition->place, definition->last_line);
    struct lexer lexer = lexer_of(text, strlen(text));
    struct token token = lexer_next_code(&lexer);
    argument_vec parameters = read_list(lexer, &query->arena);
    do
        token = lexer_next_code(&lexer);
    while (token.kind != TOKEN_END && !token_is(&token, callee));
    if (mentions(lexer.next, callee))
        return arguments;
    argument_vec inner = read_list(lexer, &query->arena);
    VEC_EACH (argument, &inner) {
        if (!argument->text || !is_rest(argument->text, &parameters)) {
            VEC_PUSH_IN(&query->arena, &arguments, substitute(*argument, &parameters, given));
            continue;
        }
        for (size_t i = parameters.count - 1; i < given->count; i++)
            VEC_PUSH_IN(&query->arena, &arguments, given->items[i]);
    }
    return arguments;
}

argument_vec arguments_of(struct query *query, const struct file_names *names,
                          const struct call_site *site)
{
    struct lexer lexer = lexer_from(names->text, site->place.line, site->place.column);
    struct token name = lexer_next_code(&lexer);
    argument_vec given = read_list(lexer, &query->arena);

    if (name.kind != TOKEN_NAME)
        return (argument_vec){0};
    symbol_vec here = names_at(query, names, name.line, name.column);
    VEC_EACH (symbol, &here)
        if ((*symbol)->kind == KIND_MACRO && site->flow.from_macro)
            return through_macro(query, *symbol, site->flow.callee, &given);
    return given;
}
