/* What leaks.c notes on the paths of a run, for judge.c to weigh after it. */
#ifndef LINT_OWNERSHIP_CANDIDATE_H
#define LINT_OWNERSHIP_CANDIDATE_H

#include "base/hash.h"
#include "lint/ownership/holders.h"

/* Facts of one run. */
enum evidence {
    RELEASED_AFTER_CALL = 1000,
    RELEASED_AFTER_CALL_IN_SUCCESS,
    RELEASED_IN_CALL,
    CONTAINER_UNWOUND,
    ANY_UNWOUND,
    CANDIDATE_SEEN,
};

struct candidate {
    struct object object;
    struct spot exit, blame;
    enum reach reach;
    enum ending ending;
    bool is_repeat;
    key_vec containers;
    link_vec present;             /* the members that are filled, if no caller can be asked */
    key_vec obstacles;            /* if there are any, it is faulty only by one of these facts */
    const struct escape *escapes; /* those whose container is still there */
    bool is_partial;              /* other paths hand the object on */
    bool is_leak, is_note, is_reported;
    const struct candidate *leader; /* the exit that is reported for this one's cause; or NULL */
    const char *doubt;              /* why it is not faulty, though it may be a leak; or NULL */
};

static inline uint64_t evidence_key(enum evidence evidence, const void *a, uint64_t b)
{
    return hash_number(hash_number(evidence, (uintptr_t)a), b);
}

#endif
