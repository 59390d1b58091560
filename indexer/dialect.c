#include "indexer/dialect.h"

#include <string.h>

static bool may_have_weak_alias(const char *text, size_t length)
{
    const char *end = text + length;
    for (const char *at = text; (at = memmem(at, end - at, "pragma", strlen("pragma")));) {
        at += strlen("pragma");
        while (at < end && (*at == ' ' || *at == '\t' || *at == '\\' || *at == '\n'))
            at++;
        if (end - at > 4 && !memcmp(at, "weak", 4))
            return true;
    }
    return false;
}

bool next_weak_alias(struct lexer *lexer, struct token *name, struct token *target)
{
    for (struct token token; (token = lexer_next_code(lexer)).kind;) {
        if (!token_is_directive(&token, "pragma"))
            continue;
        struct lexer rest = *lexer;
        struct token kind = lexer_next_code(&rest);
        *name = lexer_next_code(&rest);
        struct token equals = lexer_next_code(&rest);
        *target = lexer_next_code(&rest);
        if (token_is(&kind, "weak") && name->kind == TOKEN_NAME && token_is(&equals, "=") &&
            target->kind == TOKEN_NAME && target->in_directive)
            return true;
    }
    return false;
}

static char *copy_of(const struct strbuf *text, struct strbuf *out)
{
    if (!out->length)
        strbuf_add(out, text->data, text->length);
    return out->data;
}

/* A wide literal holds characters, not bytes. */
static bool holds_bytes(const struct strbuf *text, const struct token *token)
{
    bool has_prefix = token->text > text->data && strchr("LuU", token->text[-1]);
    return (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER) && !has_prefix &&
           (token->text[0] == '"' || token->text[0] == '\'' || starts_with(token->text, "u8"));
}

/* Each stray byte became two. The literal shrinks again, and blanks fill the gap behind it. */
static void restore_literals(const struct strbuf *text, const offset_vec *strays,
                             struct strbuf *out)
{
    struct lexer lexer = lexer_of(text->data, text->length);
    size_t next = 0;
    for (struct token token; next < strays->count && (token = lexer_next_code(&lexer)).kind;) {
        size_t from = token.text - text->data, to = from, end = from + token.length;
        while (next < strays->count && strays->items[next] < from)
            next++;
        if (next == strays->count || strays->items[next] >= end || !holds_bytes(text, &token))
            continue;
        char *copy = copy_of(text, out);
        /* clang wants valid UTF-8 behind `u8`, which changes nothing else. */
        size_t quote = from + (starts_with(token.text, "u8") ? 2 : 0);
        if (quote >= 2 && starts_with(text->data + quote - 2, "u8")) {
            memset(copy + quote - 2, ' ', 2);
            from = to = quote;
        }
        while (from < end) {
            unsigned byte = (uint8_t)text->data[from];
            if (next < strays->count && strays->items[next] == from) {
                byte = (byte & 3) << 6 | (text->data[++from] & 0x3f);
                next++;
            }
            from++;
            copy[to++] = (char)byte;
        }
        memset(copy + to, ' ', end - to);
    }
}

void adapt_for_clang(const struct strbuf *text, const offset_vec *strays, struct strbuf *out)
{
    if (strays->count)
        restore_literals(text, strays, out);
    if (!text->length || !may_have_weak_alias(text->data, text->length))
        return;
    struct lexer lexer = lexer_of(text->data, text->length);
    for (struct token name, target; next_weak_alias(&lexer, &name, &target);) {
        char *copy = copy_of(text, out);
        for (const char *at = name.text + name.length; at < target.text + target.length; at++)
            if (*at != '\n' && *at != '\\')
                copy[at - text->data] = ' ';
    }
}
