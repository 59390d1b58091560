/* Definitions found in tokens alone, for code that the compiler did not read. */
#ifndef INDEXER_PUBLISH_GUESS_H
#define INDEXER_PUBLISH_GUESS_H

#include "base/lexer.h"
#include "indexer/part.h"

/* Without comments, and with a TOKEN_END at both ends. */
typedef VEC(struct token) token_vec;

struct guess {
    struct part_symbol symbol, owner;
    struct part_def def;
    struct part_span span; /* of a function with a body; else zero */
};

typedef VEC(struct guess) guess_vec;

/* Symbols get the keys that the compiler would give them. The result lives in `arena`. */
guess_vec guess_definitions(const token_vec *tokens, int64_t file_key, struct arena *arena);

#endif
