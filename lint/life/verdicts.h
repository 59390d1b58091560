/* Findings that wait for the whole program. One function's run cannot tell whether a caller cleans
 * up after it, or how another function built the objects that it destroys: runs state facts, each
 * a hash, and a verdict names the facts that it depends on. All of it is safe on any thread. */
#ifndef LINT_LIFE_VERDICTS_H
#define LINT_LIFE_VERDICTS_H

#include <pthread.h>

#include "base/map.h"
#include "lint/checker.h"

typedef VEC(uint64_t) key_vec;

struct verdict {
    struct lint_finding finding;
    key_vec needs;     /* if there are any, one of these facts must hold */
    key_vec unless;    /* none of these may */
    uint64_t claim;    /* names the fault, if callers' runs can see it too; or 0 */
    key_vec yields_to; /* dropped if a verdict with one of these claims stands */
};

struct verdicts {
    pthread_mutex_t lock;
    VEC(struct verdict) waiting;
    struct map facts;
    struct arena arena;
};

void verdicts_init(struct verdicts *verdicts);
void verdicts_state(struct verdicts *verdicts, uint64_t fact);
/* Copies it. */
void verdicts_add(struct verdicts *verdicts, const struct verdict *verdict);
/* Reports those that stand. */
void verdicts_deliver(struct verdicts *verdicts, struct lint *lint);
void verdicts_free(struct verdicts *verdicts);

#endif
