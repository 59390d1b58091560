/* One pass, no allocation. A literal that is not closed ends with its line, as in a compiler, so
 * an apostrophe in `#if 0` prose costs nothing more. */
#include "base/lexer.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

/* Sorted. */
static const char *const KEYWORDS[] = {
    "_Alignas",
    "_Alignof",
    "_Atomic",
    "_Bool",
    "_Complex",
    "_Generic",
    "_Noreturn",
    "_Static_assert",
    "_Thread_local",
    "__alignof__",
    "__asm",
    "__asm__",
    "__attribute",
    "__attribute__",
    "__auto_type",
    "__const",
    "__extension__",
    "__inline",
    "__inline__",
    "__int128",
    "__label__",
    "__restrict",
    "__restrict__",
    "__signed__",
    "__thread",
    "__typeof",
    "__typeof__",
    "__volatile__",
    "asm",
    "auto",
    "break",
    "case",
    "char",
    "const",
    "continue",
    "default",
    "do",
    "double",
    "else",
    "enum",
    "extern",
    "float",
    "for",
    "goto",
    "if",
    "inline",
    "int",
    "long",
    "register",
    "restrict",
    "return",
    "short",
    "signed",
    "sizeof",
    "static",
    "struct",
    "switch",
    "typedef",
    "typeof",
    "union",
    "unsigned",
    "void",
    "volatile",
    "while",
};

struct lexer lexer_of(const char *text, size_t length)
{
    return (struct lexer){.next = text, .end = text + length, .line_start = text, .line = 1};
}

static char peek(const struct lexer *lexer, size_t ahead)
{
    return (char)((size_t)(lexer->end - lexer->next) > ahead ? lexer->next[ahead] : '\0');
}

static void advance(struct lexer *lexer)
{
    if (*lexer->next++ == '\n') {
        lexer->line++;
        lexer->line_start = lexer->next;
    }
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_byte(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || is_digit(c) || c == '$' ||
           (uint8_t)c >= 0x80;
}

static void skip_name(struct lexer *lexer)
{
    while (lexer->next < lexer->end && is_name_byte(*lexer->next))
        lexer->next++;
}

static void skip_space(struct lexer *lexer)
{
    while (lexer->next < lexer->end) {
        char c = *lexer->next;
        if (c == '\n')
            lexer->line_has_code = lexer->in_directive = lexer->expects_header = false;
        else if (c == '\\' && peek(lexer, 1) == '\n')
            lexer->next++;
        else if ((uint8_t)c > ' ')
            return;
        advance(lexer);
    }
}

/* Stops after `closer`, or before the end of the line. */
static void skip_quoted(struct lexer *lexer, char closer)
{
    lexer->next++;
    while (lexer->next < lexer->end && *lexer->next != '\n') {
        char c = *lexer->next++;
        if (c == closer)
            return;
        if (c == '\\' && lexer->next < lexer->end)
            advance(lexer);
    }
}

static void skip_block_comment(struct lexer *lexer)
{
    lexer->next += 2;
    while (lexer->next < lexer->end && !(*lexer->next == '*' && peek(lexer, 1) == '/'))
        advance(lexer);
    if (lexer->next < lexer->end)
        lexer->next += 2;
}

static void skip_number(struct lexer *lexer)
{
    for (lexer->next++;; lexer->next++) {
        char c = peek(lexer, 0), before = (char)(lexer->next[-1] | 0x20);
        bool is_exponent_sign = (c == '+' || c == '-') && (before == 'e' || before == 'p');
        bool is_separator = c == '\'' && is_digit(lexer->next[-1]) && is_digit(peek(lexer, 1)) &&
                            peek(lexer, 2) != '\'';
        if (!is_name_byte(c) && c != '.' && !is_exponent_sign && !is_separator)
            return;
    }
}

static size_t punctuation_length(const struct lexer *lexer)
{
    char first = peek(lexer, 0), second = peek(lexer, 1), third = peek(lexer, 2);
    if (first == second && (first == '<' || first == '>'))
        return third == '=' ? 3 : 2;
    if (first == '.' && second == '.' && third == '.')
        return 3;
    if ((first == second && strchr("+-&|#", first)) || (first == '-' && second == '>'))
        return 2;
    return second == '=' && strchr("+-*/%&|^<>=!", first) ? 2 : 1;
}

static int compare_keyword(const void *key, const void *element)
{
    const struct token *token = key;
    const char *keyword = *(const char *const *)element;
    if (token->text[0] != keyword[0])
        return (uint8_t)token->text[0] - (uint8_t)keyword[0];
    int order = strncmp(token->text, keyword, token->length);
    return order ? order : -(keyword[token->length] != '\0');
}

/* `R"tag(...)tag"`. False if it is none, or is never closed. */
static bool skip_raw_string(struct lexer *lexer)
{
    enum {
        TAG_LIMIT = 16
    };
    char closer[TAG_LIMIT + 2] = ")";
    size_t length = 1;
    for (; length <= TAG_LIMIT && is_name_byte(peek(lexer, length)); length++)
        closer[length] = peek(lexer, length);
    closer[length] = '"';
    const char *end =
        peek(lexer, length) == '('
            ? memmem(lexer->next, (size_t)(lexer->end - lexer->next), closer, length + 1)
            : NULL;
    while (end && lexer->next <= end + length)
        advance(lexer);
    return end != NULL;
}

static enum token_kind lex_word(struct lexer *lexer)
{
    struct token word = {.text = lexer->next};
    skip_name(lexer);
    word.length = (uint32_t)(lexer->next - word.text);

    char quote = peek(lexer, 0);
    if (quote == '"' && (token_is(&word, "R") || token_is(&word, "u8R")) && skip_raw_string(lexer))
        return TOKEN_STRING;
    if ((quote == '"' || quote == '\'') &&
        (token_is(&word, "u8") || (word.length == 1 && strchr("LuU", word.text[0])))) {
        skip_quoted(lexer, quote);
        return quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    }
    return bsearch(&word, (const void *)KEYWORDS, COUNT_OF(KEYWORDS), sizeof *KEYWORDS,
                   compare_keyword)
               ? TOKEN_KEYWORD
               : TOKEN_NAME;
}

static enum token_kind lex(struct lexer *lexer)
{
    char first = *lexer->next, second = peek(lexer, 1);
    if (is_digit(first) || (first == '.' && is_digit(second))) {
        skip_number(lexer);
        return TOKEN_NUMBER;
    }
    if (is_name_byte(first))
        return lex_word(lexer);
    if (first == '/' && (second == '*' || second == '/')) {
        if (second == '*')
            skip_block_comment(lexer);
        else
            skip_quoted(lexer, '\n');
        return TOKEN_COMMENT;
    }
    if (first == '"' || first == '\'' || (first == '<' && lexer->expects_header)) {
        skip_quoted(lexer, (char)(first == '<' ? '>' : first));
        return first == '\'' ? TOKEN_CHARACTER : TOKEN_STRING;
    }
    if (first == '#' && !lexer->line_has_code) {
        do
            lexer->next++;
        while (peek(lexer, 0) == ' ' || peek(lexer, 0) == '\t');
        skip_name(lexer);
        return TOKEN_DIRECTIVE;
    }
    lexer->next += punctuation_length(lexer);
    return TOKEN_PUNCTUATION;
}

struct token lexer_next(struct lexer *lexer)
{
    skip_space(lexer);
    struct token token = {
        .text = lexer->next,
        .line = lexer->line,
        .column = (uint32_t)(lexer->next - lexer->line_start) + 1,
    };
    if (lexer->next == lexer->end)
        return token;

    token.in_directive = lexer->in_directive;
    token.kind = lex(lexer);
    token.length = (uint32_t)(lexer->next - token.text);
    if (token.kind != TOKEN_COMMENT) {
        lexer->line_has_code = true;
        lexer->expects_header = false;
    }
    if (token.kind == TOKEN_DIRECTIVE) {
        lexer->in_directive = true;
        lexer->expects_header =
            token_is_directive(&token, "include") || token_is_directive(&token, "include_next");
    }
    return token;
}

struct token lexer_next_code(struct lexer *lexer)
{
    struct token token;
    do
        token = lexer_next(lexer);
    while (token.kind == TOKEN_COMMENT);
    return token;
}

bool token_is(const struct token *token, const char *text)
{
    return strlen(text) == token->length && (!token->length || *token->text == *text) &&
           memcmp(token->text, text, token->length) == 0;
}

bool token_is_directive(const struct token *token, const char *name)
{
    size_t length = strlen(name);
    if (token->kind != TOKEN_DIRECTIVE || token->length <= length)
        return false;
    const char *word = token->text + token->length - length;
    return memcmp(word, name, length) == 0 && !is_name_byte(word[-1]);
}

bool token_opens_conditional(const struct token *token)
{
    return token_is_directive(token, "if") || token_is_directive(token, "ifdef") ||
           token_is_directive(token, "ifndef");
}

bool token_is_cxx_keyword(const struct token *token)
{
    /* Sorted. */
    static const char *const WORDS[] = {"alignas",
                                        "alignof",
                                        "and",
                                        "bool",
                                        "catch",
                                        "char16_t",
                                        "char32_t",
                                        "char8_t",
                                        "class",
                                        "co_await",
                                        "co_return",
                                        "co_yield",
                                        "concept",
                                        "const_cast",
                                        "consteval",
                                        "constexpr",
                                        "constinit",
                                        "decltype",
                                        "delete",
                                        "dynamic_cast",
                                        "explicit",
                                        "false",
                                        "final",
                                        "friend",
                                        "mutable",
                                        "namespace",
                                        "new",
                                        "noexcept",
                                        "not",
                                        "nullptr",
                                        "operator",
                                        "or",
                                        "override",
                                        "private",
                                        "protected",
                                        "public",
                                        "reinterpret_cast",
                                        "requires",
                                        "static_assert",
                                        "static_cast",
                                        "template",
                                        "this",
                                        "thread_local",
                                        "throw",
                                        "true",
                                        "try",
                                        "typeid",
                                        "typename",
                                        "using",
                                        "virtual",
                                        "wchar_t"};
    return token->kind == TOKEN_NAME &&
           bsearch(token, (const void *)WORDS, COUNT_OF(WORDS), sizeof *WORDS, compare_keyword);
}
