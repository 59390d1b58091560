/* What the user may have meant by a name that matches nothing. */
#ifndef QUERY_SPELLING_H
#define QUERY_SPELLING_H

#include "query/query.h"

/* The insertions, deletions, changes and swaps that turn `a` into `b`, ignoring case; `limit` if
 * that many or more are needed. */
unsigned edit_distance(const char *a, const char *b, unsigned limit);

/* A few indexed names that are close to `text`, the closest first. For `struct_name.member` they
 * have that form too. */
string_vec close_spellings(struct query *query, const char *text);

#endif
