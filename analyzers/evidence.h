/* What the analysis hands to its readers with a claim: the steps that lead to it, and how sure it
 * is. */
#ifndef ANALYZERS_EVIDENCE_H
#define ANALYZERS_EVIDENCE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

struct code_place {
    int64_t file_id;
    uint32_t line, column;
    const char *function; /* the one that holds the line; or NULL */
};

struct witness_step {
    struct code_place place;
    const char *text; /* "'pd' is created here" */
};

typedef VEC(struct witness_step) witness_vec;

/* How far a call, a chain of calls or a finding is to be believed. */
enum confidence {
    CONFIDENCE_LOW,
    CONFIDENCE_MEDIUM,
    CONFIDENCE_HIGH,
};

extern const char *const confidence_names[CONFIDENCE_HIGH + 1];

/* What lowers a confidence. A zeroed one lowers nothing. */
struct doubt {
    const char *reason; /* reads like a finding's message */
    bool is_grave;      /* the confidence is low; otherwise medium */
};

/* Keeps the graver, and of two alike the first. */
void doubt_add(struct doubt *doubt, struct doubt other);

#endif
