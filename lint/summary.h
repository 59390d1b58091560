/* A function's summary in words: the sound one of `index`, with the sections that lint adds. */
#ifndef LINT_SUMMARY_H
#define LINT_SUMMARY_H

#include "base/vec.h"
#include "ir/ir.h"

struct clause;
struct program;

struct worded_outcome {
    const char *result; /* a range, as in caller information; NULL for a void function */
    string_vec needs, effects;
};

struct worded_summary {
    symbol_id function;
    /* The rest is filled in by a run of lint. */
    bool is_known;                       /* false without a body, or with errors in it */
    bool is_partial;                     /* lint did not check it, or spent a budget in it */
    VEC(struct worded_outcome) outcomes; /* none: it never returns */
    VEC(const struct clause *) clauses;  /* valid during the run */
    string_vec needs, effects;           /* of every outcome */
};

typedef VEC(struct worded_summary) worded_summary_vec;

/* Fills in the outcomes, once the clauses and the common needs and effects are there. */
void summary_put_in_words(struct worded_summary *out, struct program *program, struct arena *arena);

#endif
