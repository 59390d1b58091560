/* A C lexer that needs no headers and accepts any bytes. It works on text as source_read()
 * gives it, and does not preprocess: both sides of an #if are seen. */
#ifndef BASE_LEXER_H
#define BASE_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_KEYWORD,
    TOKEN_NUMBER,
    TOKEN_STRING, /* also the <file> of an #include */
    TOKEN_CHARACTER,
    TOKEN_COMMENT,
    TOKEN_PUNCTUATION, /* the longest operator, or one stray byte */
    TOKEN_DIRECTIVE,   /* from the # through the directive's name: "# define" */
};

struct token {
    enum token_kind kind;
    bool in_directive; /* on a preprocessor line, after its TOKEN_DIRECTIVE */
    const char *text;
    uint32_t length;
    uint32_t line, column; /* from 1; the column in bytes */
};

struct lexer {
    const char *next, *end, *line_start;
    uint32_t line;
    bool line_has_code, in_directive, expects_header;
};

struct lexer lexer_of(const char *text, size_t length);
struct token lexer_next(struct lexer *lexer);
/* The next token that is no comment. */
struct token lexer_next_code(struct lexer *lexer);

bool token_is(const struct token *token, const char *text);
/* True for the TOKEN_DIRECTIVE named `name` ("define"). */
bool token_is_directive(const struct token *token, const char *name);
/* A name that C++ keeps for itself. */
bool token_is_cxx_keyword(const struct token *token);

/* #if, #ifdef or #ifndef. */
bool token_opens_conditional(const struct token *token);

#endif
