/* For a caller that keeps answers from one state of the index to the next: which symbols an answer
 * looked at, and hashes that tell when what is stored of them has changed. */
#ifndef QUERY_WATCH_H
#define QUERY_WATCH_H

#include "query/query.h"

/* From now on, the id of each symbol that a question looks at is added to the set, and now and
 * then a 0. NULL ends that. */
void query_watch(struct query *query, struct map *symbols);

enum stored_aspect {
    /* Its IR and layout, its summary, the targets of its calls, the functions that it holds. */
    ASPECT_CONTENT,
    /* The locks that all its callers hold, and those that it holds at each access. */
    ASPECT_CONTEXT,
};

/* One call for each stored row, in no order. */
void each_stored_hash(struct query *query,
                      void (*visit)(void *context, int64_t symbol, enum stored_aspect aspect,
                                    uint64_t hash),
                      void *context);

/* The functions for which flow_escapes() has rows. */
id_vec escaped_functions(struct query *query);

/* Of what any answer can depend on: the rules, the trees, the error numbers, and the drivers as
 * the analysis saw them. */
uint64_t hash_of_setting(struct query *query);

#endif
