/* Which headers to precompile. Units with the same flags share a chain of precompiled headers,
 * each on top of the last: what most of them include, what several folders include, and what the
 * units of one folder include. A unit takes the last that leaves its meaning alone. */
#ifndef INDEXER_PCH_PLAN_H
#define INDEXER_PCH_PLAN_H

#include "indexer/project.h"

/* Fewer units than this do not repay a precompiled header. */
enum {
    PCH_MIN_USERS = 3
};

struct pch {
    int64_t key; /* of its flags, headers and parent; it names its files */
    struct pch *parent;
    string_vec flags, headers;

    /* For the schedule. */
    size_t users;
    enum {
        PCH_UNBUILT,
        PCH_BUILDING,
        PCH_READY,
        PCH_UNUSED
    } state;
};

typedef VEC(struct pch *) pch_vec;

/* Sets `chosen[i]` for each of the project's units, to NULL for none. Returns all that were
 * planned, parents first. Everything lives in `arena`. */
pch_vec plan_pchs(const struct project *project, struct pch **chosen, struct arena *arena);

#endif
