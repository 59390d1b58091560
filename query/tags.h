/* Definitions as an extended-format ctags file. */
#ifndef QUERY_TAGS_H
#define QUERY_TAGS_H

#include "query/symbols.h"

/* Appends to `lines`, in `arena`, a line for each definition in the file, without a newline and
 * in no order. `path` is how they name the file. */
void tags_of_file(struct query *query, const struct query_file *file, const char *path,
                  struct arena *arena, string_vec *lines);

/* What a sorted tags file begins with. */
extern const char TAGS_HEADER[];

#endif
