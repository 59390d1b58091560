/* The checker `typestate`: state machines whose steps are calls. One has a state for each object,
 * or for the path as a whole. */
#ifndef LINT_CHECKS_MACHINE_H
#define LINT_CHECKS_MACHINE_H

#include "lint/formulas/scope.h"

/* Slots of marks, each plus a machine's number. */
enum {
    SLOT_STATE,
    SLOT_CAUSE = SLOT_OWN_SOFT,            /* the call that led into the state */
    SLOT_OPENING = SLOT_CAUSE + (1 << 20), /* the first call on the path that is a step */
    SLOT_KEPT = SLOT_OPENING + (1 << 20),  /* without a number: others may have the pointer */
};

enum {
    MAX_MACHINES = 1024,
    MAX_PATH_STATES = 64,
    MAX_OBJECT_STATES = 13,
};

/* What takes a step, if no call does. */
enum trigger {
    AT_END,
    AT_USE,
    AT_CALLBACK_STORE,
    AT_CONTAINER_OF,
    AT_CALL,
};

struct transition {
    enum trigger trigger;
    const struct operation *operation; /* for AT_CALL */
    uint64_t key, from;
    int to;                                        /* -1: the state stays */
    const struct formula *when, *outcome, *object; /* without `object`, it moves all of them */
    string_vec links;                              /* for AT_CONTAINER_OF: names of structs */
    wording report;
    const char *advice;
    bool is_note, is_doubtful, excuses, across_calls, mends;
};

struct machine {
    const struct lint_rule *rule;
    uint32_t number;   /* among all */
    string_vec states; /* `start` is the first */
    VEC(struct transition) transitions;
    bool is_whole;    /* a pointer into an object stands for the object */
    int sticky;       /* the state that an object is in if it may be; or 0 */
    bool loads_fresh; /* what is found in memory begins in `start` */
    bool finds_fresh; /* a call's result begins in `start` */
};

struct machines {
    struct watch watch;
    VEC(struct machine) per_path, per_object;
    uint32_t count;
    unsigned triggers; /* a bit for each that some step has */
};

bool machine_read(void *machines, const struct lint_rule *rule, struct error *err);

/* Whether the step's outcome holds on the scope's path. Where it may go either way, it holds on a
 * new `fork` and no longer here; otherwise the fork has no path. */
enum answer machine_split(struct scope *scope, const struct transition *step, struct scope *fork);

/* sequence.c: the hooks for `per_path`. */
void sequence_after_call(struct watch_run *run, struct path *path, const struct call_event *event);
void sequence_on_return(struct watch_run *run, struct path *path, const struct ir_block *block,
                        struct value result);

#endif
