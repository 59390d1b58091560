/* confirm(): which of the chains of calls that the graph suggests can really run.
 *
 * It starts at the calls of one function, the root, and goes down breadth first. Each callee is
 * visited (reading.h) with what the call says of its arguments, so constants, flags and callbacks
 * decide what is reached, at any depth. A chain keeps its receiver. */
#ifndef ANALYZERS_SOLVE_CONFIRM_H
#define ANALYZERS_SOLVE_CONFIRM_H

#include "analyzers/solve/reading.h"

/* The last call of a chain that can run. */
struct link {
    const struct link *previous; /* NULL for a call in the root */
    const struct link *first;
    const struct call_state *state;
    const struct call_record *call;
    uint32_t length;
    uint32_t
        conditions; /* the calls before it that are made on some paths, or to some targets, only */
    struct doubt doubt;
    struct lock_use awaited; /* the state's; with the class that a caller knows it by */
    lock_use_vec holds;      /* what the root took and is still held; the places are the root's */
    rule_set knows_context;
    bool is_given_new_object; /* by a call on the way */
    bool follows_a_put;       /* it runs only if some reference was the last */
    const struct component *receiver;
    const struct place *params; /* where its function's parameters point, as the root sees it */
    uint32_t param_count;
    alias_vec aliases; /* of those parameters; the targets are the root's */
};

enum confirmation {
    REFUTED,
    CONFIRMED,
    UNKNOWN, /* a budget was spent before anything was confirmed */
};

enum link_verdict {
    LINK_GOES_ON,
    LINK_ENDS,
    LINK_CONFIRMS, /* and ends */
};

struct question {
    struct reading *reading;
    const struct function_record *root;
    struct worker *worker; /* the links lie in its scratch memory */
    void *context;
    enum link_verdict (*inspect)(struct question *question, const struct link *link);
    /* Whether the callee, which the link's call can run, is worth a visit. */
    bool (*wants)(struct question *question, const struct link *link,
                  const struct function_record *callee);
    /* Optional. A callee is visited once for each call of the root, each state, and each of these.
     */
    uint64_t (*distinction)(struct question *question, const struct link *link,
                            const struct function *callee);

    const struct method_row *method; /* whose flag is clear when the root is called; or NULL */
    enum assuming assuming;
    bool follows_doubts;   /* also the chains of low confidence, after all others */
    bool bears_conditions; /* many conditions on the way are no grave doubt */
    bool follows_objects;  /* chains differ if they pass other objects */

    bool is_cut_short; /* set if some chain was not followed to its end */
};

enum confirmation confirm(struct question *question);

/* It waits for a lock that it is given, whose class only its caller knows. */
bool takes_given_lock(const struct function_record *function);

/* A place in the link's function as the root sees it; unknown if it cannot. */
struct place place_in_root(const struct link *link, const struct place *place);

typedef VEC(const struct call_record *) call_chain;

/* The chain from its first call on. It does not end inside another component's header. */
call_chain chain_of(const struct link *link, struct arena *arena);

/* What lowers the confidence in a chain that takes the edge. */
struct doubt doubt_of_edge(const struct edge *edge, const struct component *receiver);

#endif
