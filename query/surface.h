/* The functions that input from one source can reach, on a device of one driver. */
#ifndef QUERY_SURFACE_H
#define QUERY_SURFACE_H

#include "query/chains.h"

/* A test of a privilege. */
struct gate {
    struct place place;
    const struct symbol *function; /* or the table, for a flag in an entry point's row */
    const char *text;              /* "capable(CAP_NET_RAW)" */
};

typedef VEC(struct gate) gate_vec;

struct exposed_function {
    const struct symbol *function, *entry;
    const struct symbol *caller; /* on a shortest chain; NULL for an entry point */
    const char *through;         /* of an entry point: its member or registrar */
    struct place place;
    unsigned depth;
    gate_vec gates; /* on that chain, up to and in the function itself */
};

struct surface {
    VEC(struct exposed_function) functions; /* with a body in a selected file, by place */
    size_t entry_count;
    string_vec handed_to; /* members whose callbacks of other code were not followed */
    size_t blind_calls;   /* through pointers without a known target */
};

/* `follows_consumers` also follows those callbacks. It fails for a damaged body. */
bool query_surface(struct drivers *drivers, const struct driver *driver,
                   const struct input_source *source, bool follows_consumers,
                   struct surface *surface, struct error *err);

#endif
