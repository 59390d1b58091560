/* The source behind the lines of a log: frames, locks, places, messages and their numbers. */
#ifndef QUERY_EXPLAIN_H
#define QUERY_EXPLAIN_H

#include "query/call_graph.h"

enum explanation_kind {
    EXPLAINS_FRAME,
    EXPLAINS_MESSAGE,
    EXPLAINS_LOCK,
    EXPLAINS_VALUE,
    EXPLAINS_PLACE,
    EXPLANATION_KIND_COUNT
};

extern const char *const explanation_kind_names[EXPLANATION_KIND_COUNT];

struct explanation {
    enum explanation_kind kind;
    size_t input_line;    /* from 1 */
    struct place place;   /* without a file if the index does not have it */
    const char *function; /* the frame, or the one around the place; or NULL */
    /* A message's format, a lock's class, a value's name or a place's source line; or NULL. */
    const char *text;

    bool is_declared_only; /* the frame's body is not indexed */
    bool is_stale;         /* of a frame with `?` */
    call_tree calls;       /* from the next frame down to this one, through inlined functions */
    const char *unjoined;  /* the next frame, if no such way is known; else NULL */

    int64_t value;
    const char *argument; /* that printed the value */
    const char *meaning;  /* the value's message, or NULL */
};

typedef VEC(struct explanation) explanation_vec;

/* By input line. Alternatives that the log cannot tell apart are all given. */
explanation_vec query_explain(struct query *query, const string_vec *lines);

#endif
