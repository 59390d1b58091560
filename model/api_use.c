#include "model/api_use.h"

#include <fnmatch.h>
#include <string.h>

#include "base/assets.h"
#include "base/lexer.h"
#include "base/strbuf.h"
#include "base/yaml.h"

enum {
    NAME_LIMIT = 128
};

struct scan {
    const struct api_names *names;
    struct lexer lexer;
    struct arena *arena;
    const struct guard_arm *arm;
    api_use_vec uses;
    struct token assertion; /* whose parentheses are open */
    int depth;              /* of those */
};

/* An arm, with the macros that lead past it. */
struct read_arm {
    struct guard_arm arm;
    string_vec negated;
};

static struct api_names names_under(const char *key, struct arena *arena)
{
    const struct asset *file = asset_find("rules/trees.yaml");
    struct api_names names = {0};
    struct error built_in;
    const struct yaml_node *node =
        yaml_get(yaml_parse(file->path, file->text, file->end - file->text, arena, &built_in), key);

    yaml_strings(yaml_get(node, "calls"), arena, &names.calls, &built_in);
    yaml_strings(yaml_get(node, "headers"), arena, &names.headers, &built_in);
    yaml_strings(yaml_get(node, "names"), arena, &names.names, &built_in);
    yaml_strings(yaml_get(node, "loaders"), arena, &names.loaders, &built_in);
    yaml_strings(yaml_get(node, "assertions"), arena, &names.assertions, &built_in);
    yaml_strings(yaml_get(node, "pure_calls"), arena, &names.pure_calls, &built_in);
    return names;
}

struct api_names api_names_load(struct arena *arena)
{
    return names_under("user", arena);
}

struct api_names api_names_of_modules(struct arena *arena)
{
    return names_under("module", arena);
}

/* No glob starts with a wildcard, so the first letters rule out most names cheaply. */
static bool fits(const string_vec *globs, const char *text, size_t length)
{
    char name[NAME_LIMIT];

    if (length < 3 || length >= sizeof name)
        return false;
    VEC_EACH (glob, globs) {
        if ((*glob)[0] != text[0] || strncmp(*glob, text, 3) != 0)
            continue;
        memcpy(name, text, length);
        name[length] = '\0';
        if (!fnmatch(*glob, name, 0))
            return true;
    }
    return false;
}

bool api_names_hold_call(const struct api_names *names, const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");

    return !name[length] && fits(&names->calls, name, length);
}

static struct token peek(const struct scan *scan)
{
    struct lexer ahead = scan->lexer;

    return lexer_next_code(&ahead);
}

static void add_use(struct scan *scan, enum api_use_kind kind, const struct token *token)
{
    const char *assertion =
        kind == USES_CALL && scan->depth &&
                !fits(&scan->names->pure_calls, token->text, token->length)
            ? arena_strndup(scan->arena, scan->assertion.text, scan->assertion.length)
            : NULL;

    if (!scan->arm || !scan->arm->is_dead)
        VEC_PUSH_IN(scan->arena, &scan->uses,
                    (struct api_use){kind, arena_strndup(scan->arena, token->text, token->length),
                                     token->line, token->column, scan->arm, assertion});
}

static void follow_assertion(struct scan *scan, const struct token *last, const struct token *token)
{
    if (token->kind != TOKEN_PUNCTUATION || token->in_directive)
        return;
    if (!scan->depth && token_is(token, "(") && last->kind == TOKEN_NAME &&
        fits(&scan->names->assertions, last->text, last->length))
        scan->assertion = *last;
    else if (!scan->depth)
        return;
    scan->depth += token_is(token, "(") - token_is(token, ")");
}

/* Of alternatives joined by `||`, the first that names a macro will do. */
static void read_condition(struct scan *scan, const struct token *directive, struct read_arm *out)
{
    bool is_negated = token_is_directive(directive, "ifndef"), has_enough = false;
    struct strbuf text = {0};
    const char *end = directive->text + directive->length;
    unsigned count = 0;
    bool has_zero = false;

    strbuf_add(&text, directive->text, directive->length);
    for (; peek(scan).in_directive && peek(scan).kind != TOKEN_DIRECTIVE; count++) {
        struct token token = lexer_next_code(&scan->lexer);

        strbuf_printf(&text, "%s%.*s", token.text > end ? " " : "", (int)token.length, token.text);
        end = token.text + token.length;
        has_zero |= token_is(&token, "0");
        has_enough |= token_is(&token, "||") && out->arm.macros.count;
        is_negated |= token_is(&token, "!");
        if (token.kind != TOKEN_NAME || token_is(&token, "defined"))
            continue;
        struct token next = peek(scan);

        if (!has_enough && !(next.in_directive && token_is(&next, "(")))
            VEC_PUSH_IN(scan->arena, is_negated ? &out->negated : &out->arm.macros,
                        arena_strndup(scan->arena, token.text, token.length));
        is_negated = false;
    }
    out->arm.text = strbuf_finish(&text, scan->arena);
    out->arm.is_dead = has_zero && count == 1;
}

static void enter_arm(struct scan *scan, const struct token *directive, bool is_first)
{
    const struct read_arm *previous = is_first ? NULL : (const struct read_arm *)scan->arm;
    struct read_arm *read = ARENA_NEW(scan->arena, struct read_arm);
    struct guard_arm *arm = &read->arm;

    arm->outer = previous ? previous->arm.outer : scan->arm;
    arm->first = previous ? previous->arm.first : arm;
    arm->line = directive->line;
    read_condition(scan, directive, read);
    if (previous && token_is_directive(directive, "else")) {
        arm->text = arena_printf(scan->arena, "%s ... #else", previous->arm.text);
        arm->macros = previous->negated;
        arm->is_dead = !strcmp(previous->arm.text, "#if 1");
    }
    arm->is_dead |= arm->outer && arm->outer->is_dead;
    scan->arm = arm;
}

static void read_directive(struct scan *scan, const struct token *directive)
{
    struct token next = peek(scan);

    if (token_opens_conditional(directive)) {
        enter_arm(scan, directive, true);
    } else if (scan->arm &&
               (token_is_directive(directive, "else") || token_is_directive(directive, "elif"))) {
        enter_arm(scan, directive, false);
    } else if (scan->arm && token_is_directive(directive, "endif")) {
        scan->arm = scan->arm->outer;
    } else if (token_is_directive(directive, "define") && next.kind == TOKEN_NAME) {
        add_use(scan, USES_DEFINE, &next);
    } else if (token_is_directive(directive, "include") && next.kind == TOKEN_STRING &&
               next.length > 2) {
        next.text++;
        next.length -= 2;
        add_use(scan,
                fits(&scan->names->headers, next.text, next.length) ? USES_HEADER
                                                                    : USES_OTHER_HEADER,
                &next);
    }
}

/* Whether a name after this token is being declared. */
static bool ends_type(const struct token *token)
{
    return !token->in_directive && (token->kind == TOKEN_NAME || token_is(token, "*") ||
                                    (token->kind == TOKEN_KEYWORD && !token_is(token, "return") &&
                                     !token_is(token, "else") && !token_is(token, "do")));
}

api_use_vec api_uses_in(const struct api_names *names, const char *text, size_t length,
                        struct arena *arena)
{
    struct scan scan = {names, lexer_of(text, length), arena};

    for (struct token token, last = {0}; (token = lexer_next_code(&scan.lexer)).kind;
         last = token) {
        if (token.kind == TOKEN_DIRECTIVE)
            read_directive(&scan, &token);
        follow_assertion(&scan, &last, &token);
        if (token.kind == TOKEN_STRING && token.length > 2 &&
            fits(&names->calls, token.text + 1, token.length - 2))
            add_use(&scan, USES_TEXT, &token);
        if (token.kind != TOKEN_NAME)
            continue;
        if (!token.in_directive && fits(&names->calls, token.text, token.length) &&
            !ends_type(&last)) {
            struct token next = peek(&scan);

            if (token_is(&next, "(")) {
                add_use(&scan, USES_CALL, &token);
                continue;
            }
        }
        if (fits(&names->names, token.text, token.length))
            add_use(&scan, USES_NAME, &token);
        else if (fits(&names->loaders, token.text, token.length))
            add_use(&scan, USES_LOADER, &token);
    }
    return scan.uses;
}

bool api_uses_call(const api_use_vec *uses)
{
    VEC_EACH (use, uses)
        if (use->kind == USES_CALL)
            return true;
    return false;
}
