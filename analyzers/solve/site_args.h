/* The arguments of a body's calls, kept for the functions that they reach. */
#ifndef ANALYZERS_SOLVE_SITE_ARGS_H
#define ANALYZERS_SOLVE_SITE_ARGS_H

#include "analyzers/interp/known.h"
#include "analyzers/solve/memo.h"

struct site_arg {
    struct blob known; /* from known_encode() */
    bool is_assumed;   /* it rests on the indexed callers of an open function */
};

/* A site that cannot be reached has none. */
struct site_args {
    uint32_t site;
    VEC(struct site_arg) args;
};

struct args_index {
    VEC(struct site_args) sites;
};

/* Appends one site; they must come in order. */
void site_args_encode(struct strbuf *out, const struct site_args *site);
/* The index points into the bytes. */
NEVER_NULL const struct args_index *site_args_decode(struct blob bytes, struct arena *arena);
/* NULL if the site cannot be reached. */
const struct site_args *site_args_find(const struct args_index *index, uint32_t site);

#endif
