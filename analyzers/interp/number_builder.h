/* Collects ranges in any order, and makes a tight `struct number` of them. */
#ifndef ANALYZERS_INTERP_NUMBER_BUILDER_H
#define ANALYZERS_INTERP_NUMBER_BUILDER_H

#include "analyzers/interp/number.h"

struct number_builder {
    unsigned width, count;
    uint64_t ones, zeros; /* set them to leave out the members that disagree */
    struct span spans[NUMBER_MAX_SPANS + 1];
};

void builder_start(struct number_builder *builder, unsigned width);
void builder_add_span(struct number_builder *builder, uint64_t low, uint64_t high);
/* Wraps around; adds nothing if `low` is above `high`. */
void builder_add(struct number_builder *builder, wide_int low, wide_int high);
void builder_finish(const struct number_builder *builder, struct number *out);

#endif
