/* Why code differs whose own text is the same. */
#ifndef QUERY_DIFF_CAUSES_H
#define QUERY_DIFF_CAUSES_H

#include "query/diff/code.h"
#include "query/diff/declared.h"

/* Set the sides; the rest starts zeroed. */
struct causes {
    struct side *old, *new;
    struct map meanings; /* private */
};

/* Such as "macro MAX_SGE" or "layout of ib_qp". `declared` is in the new version, and has a twin.
 */
const char *diff_cause_of(struct causes *causes, const struct declared *declared,
                          const struct code_difference *difference);
void causes_free(struct causes *causes);

#endif
