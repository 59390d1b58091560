/* The facts at a call that both versions make. */
#ifndef QUERY_DIFF_FACTS_H
#define QUERY_DIFF_FACTS_H

#include "query/diff/comparison.h"

/* `pair` is the caller. The calls' facts are read into `scratch`. */
void diff_facts(struct comparison *comparison, const struct function_pair *pair,
                const struct flow_call *old, const struct flow_call *new, struct arena *scratch);

/* The locks that are always held at a call, and whether it is atomic; or NULL. */
const char *diff_describe_context(struct side *side, const struct flow_call *call,
                                  struct arena *scratch);

#endif
