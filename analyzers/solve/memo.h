/* What is remembered of one body's analysis, so that an update can skip it.
 *
 * A body is run twice: plainly, knowing nothing of its callers, for its summary; and finally, with
 * its parameters' values, for its facts. A run notes each question that it asks of the program,
 * and still holds as long as the answers hash to the same. */
#ifndef ANALYZERS_SOLVE_MEMO_H
#define ANALYZERS_SOLVE_MEMO_H

#include "analyzers/blob.h"

struct run_memo {
    struct blob questions; /* see environment.h */
    uint64_t answers;      /* 0 if there was no run */
};

struct memo {
    struct run_memo plain, final;
    uint64_t summary_hash;
    uint64_t callers_hash; /* of all that the parameters' values were joined from */
    uint64_t entry_hash;   /* of those values */
    uint64_t basis_hash;   /* of what else the findings rest on */
    uint64_t args_hash;    /* of its row in `flow_args` */
    struct blob locks;     /* see site_locks.h */
    uint64_t links_hash;   /* of its rows in `target` and `holding` */
    uint64_t inherited_hash;
};

void memo_encode(struct strbuf *out, const struct memo *memo);
/* The memo points into the bytes. Damaged ones give an empty memo. */
struct memo memo_decode(struct reader in);

#endif
