#include "query/statements.h"

#include <string.h>

#include "query/text.h"

enum {
    NESTING_LIMIT = 200
};

static bool is_at(const struct statements *statements, size_t index, const char *text)
{
    return index < statements->tokens.count && token_is(&statements->tokens.items[index], text);
}

static int nesting(const struct token *token)
{
    return token->kind != TOKEN_PUNCTUATION
               ? 0
               : (strchr("([{", *token->text) != NULL) - (strchr(")]}", *token->text) != NULL);
}

size_t skip_brackets(const struct statements *statements, size_t open)
{
    for (int depth = 0; open < statements->tokens.count;)
        if ((depth += nesting(&statements->tokens.items[open++])) <= 0)
            break;
    return open;
}

static bool begins_test(const struct statements *statements, size_t at)
{
    return statements->tokens.items[at].kind == TOKEN_KEYWORD && is_at(statements, at + 1, "(") &&
           (is_at(statements, at, "if") || is_at(statements, at, "switch") ||
            is_at(statements, at, "while") || is_at(statements, at, "for"));
}

/* A macro with a block behind it, like list_for_each(), ends with that block. */
static size_t skip_statement(const struct statements *statements, size_t at, int depth)
{
    if (at < statements->tokens.count && begins_test(statements, at) && depth < NESTING_LIMIT) {
        size_t end = skip_statement(statements, skip_brackets(statements, at + 1), depth + 1);

        return is_at(statements, at, "if") && is_at(statements, end, "else")
                   ? skip_statement(statements, end + 1, depth + 1)
                   : end;
    }
    while (at < statements->tokens.count && !is_at(statements, at, "}")) {
        bool is_last = is_at(statements, at, ";") || is_at(statements, at, "{");

        at = skip_brackets(statements, at);
        if (is_last)
            break;
    }
    return at;
}

struct statements *statements_read(struct query *query, const struct query_file *file,
                                   uint32_t first_line, uint32_t last_line)
{
    struct statements *statements = ARENA_NEW(&query->arena, struct statements);
    const char *text = query_text_from(query, &(struct place){file, first_line, 1}, last_line);
    struct lexer lexer = lexer_of(text, strlen(text));

    statements->query = query;
    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        token.line += first_line - 1;
        if (!token.in_directive && token.kind != TOKEN_DIRECTIVE)
            VEC_PUSH_IN(&query->arena, &statements->tokens, token);
    }
    for (size_t at = 0; at < statements->tokens.count; at++) {
        if (!begins_test(statements, at))
            continue;
        size_t body = skip_brackets(statements, at + 1), end = skip_statement(statements, body, 0);
        struct test_statement test = {
            &statements->tokens.items[at], {at + 2, body - 1}, {body, end}};

        if (is_at(statements, at, "if") && is_at(statements, end, "else"))
            test.otherwise = (struct token_span){end + 1, skip_statement(statements, end + 1, 0)};
        VEC_PUSH_IN(&query->arena, &statements->tests, test);
    }
    return statements;
}

size_t token_at(const struct statements *statements, struct ir_pos pos)
{
    size_t low = 0, high = statements->tokens.count;

    while (low < high) {
        const struct token *token = &statements->tokens.items[(low + high) / 2];

        if (token->line != pos.line ? token->line < pos.line : token->column < pos.column)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return low;
}

bool span_holds(struct token_span span, size_t token)
{
    return span.first <= token && token < span.end;
}

const char *span_text(const struct statements *statements, struct token_span span)
{
    struct strbuf text = {0};

    for (size_t at = span.first; at < span.end && at < statements->tokens.count; at++) {
        const struct token *token = &statements->tokens.items[at];

        if (at > span.first && token[-1].text + token[-1].length != token->text &&
            nesting(token - 1) <= 0)
            strbuf_putc(&text, ' ');
        strbuf_add(&text, token->text, token->length);
    }
    return strbuf_finish(&text, &statements->query->arena);
}

const struct test_statement *test_at(const struct statements *statements, size_t token)
{
    const struct test_statement *found = NULL;

    VEC_EACH (test, &statements->tests)
        if (span_holds((struct token_span){test->condition.first - 2, test->condition.end}, token))
            found = test;
    return found;
}

/* True for a name with its members and arguments, which `!` needs no brackets for. */
static bool is_operand(const struct statements *statements, struct token_span span)
{
    for (size_t at = span.first; at < span.end; at = skip_brackets(statements, at)) {
        const struct token *token = &statements->tokens.items[at];

        if (token->kind == TOKEN_PUNCTUATION && !nesting(token) && !token_is(token, "->") &&
            !token_is(token, "."))
            return false;
    }
    return true;
}

const char *test_text(const struct statements *statements, const struct test_statement *test,
                      bool holds)
{
    struct token_span span = test->condition;

    if (token_is(test->keyword, "for")) {
        while (span.first < span.end && !is_at(statements, span.first++, ";"))
            continue;
        while (span.end > span.first && !is_at(statements, --span.end, ";"))
            continue;
    }
    const struct token_span rest = {span.first + 1, span.end};

    if (holds)
        return span_text(statements, span);
    if (is_at(statements, span.first, "!") && is_operand(statements, rest))
        return span_text(statements, rest);
    return arena_printf(&statements->query->arena, is_operand(statements, span) ? "!%s" : "!(%s)",
                        span_text(statements, span));
}

/* Whether the statement before a label is a jump, so that nothing falls through to it. */
static bool follows_jump(const struct statements *statements, size_t label)
{
    size_t at = label;

    while (at > 0 && is_at(statements, at - 1, "}"))
        at--;
    if (!at-- || !is_at(statements, at, ";"))
        return false;
    while (at > 0 && !strchr(";{}:", *statements->tokens.items[at - 1].text))
        at--;
    return is_at(statements, at, "break") || is_at(statements, at, "return") ||
           is_at(statements, at, "goto") || is_at(statements, at, "continue");
}

const char *case_text(const struct statements *statements, const struct test_statement *test,
                      size_t token)
{
    const char *subject = span_text(statements, test->condition);
    struct strbuf text = {0};
    bool is_default = false;

    for (size_t at = test->body.first + 1; span_holds(test->body, token) && at < token;) {
        size_t end = at + 1;

        if (!is_at(statements, at, "case") && !is_at(statements, at, "default")) {
            at = skip_brackets(statements, at);
            continue;
        }
        while (end < token && !is_at(statements, end, ":"))
            end++;
        if (follows_jump(statements, at))
            strbuf_truncate(&text, 0);
        is_default = (text.length && is_default) || end == at + 1;
        strbuf_printf(&text, "%s%s == %s", text.length ? " || " : "", subject,
                      span_text(statements, (struct token_span){at + 1, end}));
        at = end + 1;
    }
    if (is_default || !text.length) {
        strbuf_truncate(&text, 0);
        strbuf_printf(&text, "switch (%s) default", subject);
    }
    return strbuf_finish(&text, &statements->query->arena);
}

string_vec conditions_around(const struct statements *statements, size_t token)
{
    struct arena *arena = &statements->query->arena;
    string_vec conditions = {0};

    VEC_EACH (test, &statements->tests) {
        bool holds = span_holds(test->body, token);

        if (holds && token_is(test->keyword, "switch"))
            VEC_PUSH_IN(arena, &conditions, case_text(statements, test, token));
        else if (token_is(test->keyword, "if") && (holds || span_holds(test->otherwise, token)))
            VEC_PUSH_IN(arena, &conditions, test_text(statements, test, holds));
    }
    return conditions;
}

const char *message_in(const struct statements *statements, struct token_span span)
{
    struct strbuf text = {0};

    for (size_t at = span.first; at < span.end; at++) {
        const struct token *token = &statements->tokens.items[at];
        const char *quote =
            token->kind == TOKEN_STRING ? memchr(token->text, '"', token->length) : NULL;

        if (quote && quote + 2 <= token->text + token->length)
            strbuf_add(&text, quote + 1, (size_t)(token->text + token->length - quote) - 2);
        else if (token->kind != TOKEN_NAME && strchr(strbuf_text(&text), ' '))
            break;
        else if (token->kind != TOKEN_NAME)
            strbuf_truncate(&text, 0);
    }
    if (ends_with(strbuf_text(&text), "\\n"))
        strbuf_truncate(&text, text.length - 2);
    const char *message = strbuf_finish(&text, &statements->query->arena);

    return *message ? message : NULL;
}
