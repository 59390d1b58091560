/* In C++ one member of an unknown type costs its whole class, and all the methods with it. So the
 * stand-ins are for what declarations need: types, templates and macros. An unknown function costs
 * only its call, and needs none. */
#include <ctype.h>
#include <string.h>

#include "base/assets.h"
#include "base/yaml.h"
#include "indexer/stand_in_lesson.h"

enum {
    TEMPLATE_ARGUMENTS_READ = 6
};

static bool looks_like_macro(const struct token *token)
{
    for (size_t i = 0; i < token->length; i++)
        if (islower((unsigned char)token->text[i]))
            return false;
    return token->kind == TOKEN_NAME && token->length > 2;
}

static struct token peek(struct lexer rest)
{
    return lexer_next_code(&rest);
}

/* Moves past the parentheses that come next, if any, and returns them as one token. */
static struct token skip_parentheses(struct lexer *rest)
{
    struct token all = peek(*rest);
    int depth = 0;

    if (!token_is(&all, "("))
        return (struct token){0};
    for (struct token token; (token = lexer_next_code(rest)).kind;) {
        depth += token_is(&token, "(") - token_is(&token, ")");
        all.length = (size_t)(token.text + token.length - all.text);
        if (!depth)
            break;
    }
    return all;
}

static bool lacks_standard_name(const char *message)
{
    return ends_with(message, " in namespace 'std'") ||
           starts_with(message, "templates must have C++ linkage") || /* unless read before */
           ends_with(message, "undeclared identifier 'std'") ||
           strstr(message, "undefined template 'std::") ||
           strstr(message, "incomplete type 'std::");
}

void learn_cxx_cause(struct lesson *lesson, const char *message, struct lexer rest,
                     struct arena *arena)
{
    const char *tag = text_after(message, "variable has incomplete type 'class ");
    const struct token name = lexer_next_code(&rest), arguments = skip_parentheses(&rest),
                       next = peek(rest);

    if (lacks_standard_name(message) && !lesson->stand_ins->lacks_standard_header)
        lesson->stand_ins->lacks_standard_header = lesson->has_news = lesson->waits_for_standard =
            true;
    if (tag &&
        looks_like_macro(&(struct token){TOKEN_NAME, .text = tag, .length = strcspn(tag, "'")}))
        learn_stand_in(lesson, tag, strcspn(tag, "'"), STAND_IN_ATTRIBUTE);
    if (!looks_like_macro(&name))
        return;
    /* `struct Name FINAL : Base {` */
    if (starts_with(message, "variable has incomplete type") && token_is(&next, ":"))
        learn_stand_in(lesson, name.text, name.length, STAND_IN_ATTRIBUTE);
    if (starts_with(message, "a type specifier is required") && arguments.kind)
        learn_stand_in(lesson, name.text, name.length,
                       token_is(&next, "{") ? STAND_IN_TEST : STAND_IN_MACRO);
    else if (starts_with(message, "expected ';' at end of declaration") ||
             (starts_with(message, "unknown type name") && next.kind == TOKEN_KEYWORD &&
              !token_is(&next, "const")))
        learn_stand_in(lesson, name.text, name.length,
                       arguments.kind ? STAND_IN_MACRO : STAND_IN_ATTRIBUTE);
    else
        return;
    VEC_PUSH_IN(arena, &lesson->arguments_of_macros, arguments);
}

static bool is_mere_consequence(const struct lesson *lesson, const struct token *at)
{
    VEC_EACH (arguments, &lesson->arguments_of_macros)
        if ((uintptr_t)at->text - (uintptr_t)arguments->text < arguments->length)
            return true;
    return lesson->waits_for_standard;
}

/* `rest` follows the `<`. STAND_IN_VALUE if that is a comparison. */
static int template_kind(struct lexer rest)
{
    int numbers = 0, index = 0, depth = 1;
    bool begins_argument = true;

    for (struct token token; depth > 0;) {
        token = lexer_next_code(&rest);
        if (!token.kind || strchr(";{}", *token.text) || token_is(&token, "||"))
            return STAND_IN_VALUE;
        if (begins_argument && index < TEMPLATE_ARGUMENTS_READ &&
            (token.kind == TOKEN_NUMBER || token_is(&token, "true") || token_is(&token, "false")))
            numbers |= 1 << index;
        depth += token_is(&token, "<") - token_is(&token, ">") - 2 * token_is(&token, ">>");
        begins_argument = depth == 1 && token_is(&token, ",");
        index += begins_argument;
    }
    return STAND_IN_TEMPLATE + numbers;
}

static int kind_by_use(struct lexer rest, char before, bool is_type)
{
    struct lexer ahead = rest;
    const struct token next = lexer_next_code(&ahead), second = peek(ahead);

    if (token_is(&next, "<"))
        return template_kind(ahead);
    if (is_type || is_used_as_type(rest, before) || (before == '<' && strchr(">,*", *next.text)) ||
        (token_is(&next, "&") && second.kind == TOKEN_NAME && strchr(";{}", before)))
        return STAND_IN_TYPE;
    return token_is(&next, "(") ? STAND_IN_NONE : STAND_IN_VALUE;
}

/* A name in a declaration's parameters: `f(const lib::Thing &thing)`. */
static bool declares_parameter(struct lexer rest)
{
    const struct token sign = lexer_next_code(&rest), name = lexer_next_code(&rest);

    return (token_is(&sign, "&") || token_is(&sign, "*") || token_is(&sign, "&&")) &&
           (name.kind == TOKEN_NAME ? !looks_like_macro(&name) : token_is(&name, ")"));
}

bool learn_cxx_name(struct lesson *lesson, const char *message, struct lexer rest, char before,
                    struct arena *arena)
{
    const char *space = text_after(message, "' in namespace '"), *quoted = strchr(message, '\'');
    bool is_type = starts_with(message, "unknown type name") ||
                   starts_with(message, "no type named") || !strcmp(message, "expected class name");
    struct token token = lexer_next_code(&rest), next = peek(rest);

    if (is_mere_consequence(lesson, &token) ||
        (space &&
         (starts_with(space, "std'") || starts_with(space, "std::") || strchr(space, '('))))
        return true;
    if (!is_type && !space && !starts_with(message, "use of undeclared identifier") &&
        !(starts_with(message, "no template named") && !strstr(message, "' in ")))
        return false;
    /* It is in a macro's text, or in a class that exists. */
    if (token.kind != TOKEN_NAME ||
        (quoted && strncmp(quoted + 1, token.text, token.length) != 0) ||
        (!space && strstr(message, "' in ")))
        return !is_type || !starts_with(message, "unknown");
    if (!space && next.kind == TOKEN_STRING)
        return false;
    const char *name =
        arena_printf(arena, "%.*s%s%.*s", space ? (int)strcspn(space, "'") : 0, space ? space : "",
                     space ? "::" : "", (int)token.length, token.text);

    for (; token_is(&next, "::"); next = peek(rest)) {
        learn_stand_in(lesson, name, strlen(name),
                       name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789")]
                           ? STAND_IN_NAMESPACE
                           : STAND_IN_LIBRARY);
        lexer_next_code(&rest);
        token = lexer_next_code(&rest);
        if (token.kind != TOKEN_NAME)
            return true;
        name = arena_printf(arena, "%s::%.*s", name, (int)token.length, token.text);
    }
    int kind =
        kind_by_use(rest, before, is_type || (strstr(name, "::") && declares_parameter(rest)));

    if (kind != STAND_IN_NONE)
        learn_stand_in(lesson, name, strlen(name), kind);
    return true;
}

static void write_template_head(int64_t numbers, struct strbuf *out)
{
    strbuf_puts(out, "template <");
    for (; numbers; numbers >>= 1)
        strbuf_puts(out, numbers & 1 ? "long, " : "class, ");
    strbuf_puts(out, "class...> ");
}

static bool lies_in_type(const struct stand_ins *stand_ins, const char *name, struct arena *arena)
{
    for (const char *end = name; (end = strstr(end, "::")); end += 2) {
        const struct strmap_entry *scope =
            strmap_find(&stand_ins->kinds, arena_strndup(arena, name, (size_t)(end - name)));

        if (scope && scope->number != STAND_IN_NAMESPACE && scope->number != STAND_IN_LIBRARY)
            return true;
    }
    return false;
}

bool write_cxx_stand_in(const struct stand_ins *stand_ins, const char *name, int64_t kind,
                        struct strbuf *out, struct arena *arena)
{
    size_t depth = 0;

    if (kind == STAND_IN_STRING || (kind == STAND_IN_CONSTANT && !strstr(name, "::")))
        return false;
    if (lies_in_type(stand_ins, name, arena))
        return true;
    for (const char *end; (end = strstr(name, "::")); name = end + 2, depth++)
        strbuf_printf(out, "namespace %.*s { ", (int)(end - name), name);
    if (kind >= STAND_IN_TEMPLATE)
        write_template_head(kind - STAND_IN_TEMPLATE, out);
    if (kind == STAND_IN_NAMESPACE || kind == STAND_IN_LIBRARY)
        strbuf_printf(out, "namespace %s {}", name);
    else if (kind <= STAND_IN_CONSTANT)
        strbuf_printf(out, "extern long %s;", name);
    else if (kind == STAND_IN_ATTRIBUTE || kind == STAND_IN_MACRO)
        strbuf_printf(out, "#define %s%s", name, kind == STAND_IN_MACRO ? "(...)" : "");
    else if (kind == STAND_IN_TEST)
        strbuf_printf(out, "#define %s(group, name, ...) void group##_##name()", name);
    else
        strbuf_printf(out,
                      "struct %s { long unknown; %s() = default; template <class A, class... B> "
                      "%s(const A &, const B &...) noexcept; operator long() const noexcept; };",
                      name, name, name);
    while (depth--)
        strbuf_puts(out, " }");
    strbuf_puts(out, "\n");
    return true;
}

const struct yaml_node *stand_in_rules(struct arena *arena)
{
    const struct asset *file = asset_find("rules/stand-ins.yaml");
    struct error built_in;

    return yaml_parse(file->path, file->text, file->end - file->text, arena, &built_in);
}
