/* A function's `if`s and loops as they are written, for words that the IR no longer has. */
#ifndef QUERY_STATEMENTS_H
#define QUERY_STATEMENTS_H

#include "base/lexer.h"
#include "ir/ir.h"
#include "query/query.h"

/* Indexes of tokens, from `first` up to but without `end`. */
struct token_span {
    size_t first, end;
};

/* An `if`, `switch`, `while` or `for`. */
struct test_statement {
    const struct token *keyword;
    struct token_span condition, body, otherwise;
};

struct statements {
    struct query *query;
    VEC(struct token) tokens;         /* with their places in the file */
    VEC(struct test_statement) tests; /* outer ones first */
};

/* Those of some lines. They live in the session's arena. */
struct statements *statements_read(struct query *query, const struct query_file *file,
                                   uint32_t first_line, uint32_t last_line);

/* The first token at or after a position. */
size_t token_at(const struct statements *statements, struct ir_pos pos);
bool span_holds(struct token_span span, size_t token);
/* The token after the bracket that closes the one at `open`. */
size_t skip_brackets(const struct statements *statements, size_t open);
/* On one line, with a blank wherever the source has white space. */
const char *span_text(const struct statements *statements, struct token_span span);

/* The statement whose keyword or condition is at that token; NULL if there is none. */
const struct test_statement *test_at(const struct statements *statements, size_t token);
/* What holds where its body runs; or with `holds` false, where it does not. */
const char *test_text(const struct statements *statements, const struct test_statement *test,
                      bool holds);
/* What holds at a token of a `switch`, by the labels before it: "type == A || type == B". */
const char *case_text(const struct statements *statements, const struct test_statement *test,
                      size_t token);
/* The conditions of the `if`s and `switch`es around a token, outermost first. */
string_vec conditions_around(const struct statements *statements, size_t token);
/* The first string of words, with those that the compiler joins to it; NULL if there is none. */
const char *message_in(const struct statements *statements, struct token_span span);

#endif
