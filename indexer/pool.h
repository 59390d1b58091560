/* Worker processes. libclang crashes, hangs and leaks on bad input; here that costs one job.
 * Workers are forks, so they see the caller's memory as it was when they started. */
#ifndef INDEXER_POOL_H
#define INDEXER_POOL_H

#include "base/bytes.h"
#include "base/error.h"

struct pool_client {
    void *context;
    /* Fills `job` for the worker in `slot`; false if there is none now. `is_fresh` says that the
     * worker has had no job before. The pool ends when no job runs and there is none. */
    bool (*next)(void *context, unsigned slot, bool is_fresh, struct strbuf *job);
    /* Runs in the worker. */
    void (*work)(void *context, struct reader *job, struct strbuf *answer);
    /* Either `answer`, or why there is none. False ends the pool. */
    bool (*done)(void *context, unsigned slot, struct reader *answer, const char *failure);
};

/* False if no worker can be started. */
bool pool_run(const struct pool_client *client, unsigned size, struct error *err);

#endif
