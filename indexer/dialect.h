/* The text that makes clang read a file as GCC would. Every token keeps its offset in the
 * normalised text (base/source.h), so the compiler's positions are the index's. */
#ifndef INDEXER_DIALECT_H
#define INDEXER_DIALECT_H

#include "base/lexer.h"
#include "base/source.h"

/* Puts that text into the empty `out`, unless it is `text` itself. The literals get back the bytes
 * at `strays`. `#pragma weak a = b` loses its target, as clang would take it for a second `a`. */
void adapt_for_clang(const struct strbuf *text, const offset_vec *strays, struct strbuf *out);

/* Reads on to the next `#pragma weak name = target`. */
bool next_weak_alias(struct lexer *lexer, struct token *name, struct token *target);

#endif
