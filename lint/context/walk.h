/* Follows real paths from one function, the root, down into the callees that a checker wants.
 *
 * Direct calls are stepped into, so arguments, flags and stores decide what is reached. A call
 * through a pointer is followed by a run of its own, which starts from the numbers that are known
 * of its arguments. One walk costs a bounded number of steps. */
#ifndef LINT_CONTEXT_WALK_H
#define LINT_CONTEXT_WALK_H

#include "lint/context/survey.h"

/* A lock that the root took, and that is still held. */
struct hold {
    const struct lock_use *use;
    struct value address; /* none behind a call through a pointer */
    struct place place;
};

typedef VEC(struct hold) hold_vec;
/* Calls, from one in the root down. */
typedef VEC(const struct site *) chain_vec;

/* A call that one path is about to make. */
struct walk_call {
    struct path *path;
    const struct call_event *event;
    const struct site *site;
    const struct site *root_site; /* the root's call that has led here */
    hold_vec holds;
};

struct walk {
    const struct lock_survey *survey;
    struct lint_visit *visit; /* the root's */
    void *context;
    /* At the root's entry; may be NULL. */
    void (*start)(struct walk *walk, struct path *path);
    /* True if that is all there is to say about the call, and it is not to be followed. */
    bool (*inspect)(struct walk *walk, const struct walk_call *call);
    bool (*wants)(struct walk *walk, const struct walk_call *call, const struct node *callee);

    /* At the root's returns; may be NULL. */
    void (*end)(struct walk *walk, struct path *path, struct value result);
    bool follows_last_puts; /* into what frees an object when its last reference goes */

    const struct node *root; /* set by walk_run() */
    struct walk_state *state;
};

void walk_run(struct walk *walk);

/* In the visit's arena. It does not end inside another folder's header. */
chain_vec walk_chain(const struct walk *walk, const struct walk_call *call);
/* Whether a value is the root's first parameter, or is found by following members from it. */
bool walk_stems_from_first_param(const struct walk *walk, struct path *path, struct value value);

/* What a call waits for. */
struct acquisition {
    struct lock_use use;
    struct value address;
    struct place place;
};

/* False unless the call is a lock primitive that waits, or takes the lock of a handler. */
bool walk_acquisition(const struct walk *walk, const struct walk_call *call,
                      struct acquisition *out);

#endif
