/* A definition as a reader wants to see it: its head, and the comment that explains it. */
#ifndef QUERY_DECLARATION_TEXT_H
#define QUERY_DECLARATION_TEXT_H

#include "query/symbols.h"

/* A function without its body, a parameter without its neighbours. A long one is cut, and then
 * ends in "...". */
const char *declaration_text(struct query *query, const struct definition *definition);

/* The comment just above it or, failing that, above a prototype. For a member, an enumerator or a
 * parameter it may be its entry in the kernel-doc of its owner. NULL if there is none. */
const char *comment_on(struct query *query, const struct definition *definition);

#endif
