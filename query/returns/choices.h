/* The words for a result: its value, and the condition and message beside its choice. */
#ifndef QUERY_RETURNS_CHOICES_H
#define QUERY_RETURNS_CHOICES_H

#include "analyzers/solve/results.h"
#include "query/returns.h"
#include "query/statements.h"

struct written_body {
    struct query *query;
    const struct symbol *function;
    const struct query_file *file;
    const struct ir_body *body;
    struct statements *statements; /* once they were needed */
};

/* With its kind, value and text, at the source's own place. */
struct result_row row_of_source(struct written_body *written, const struct result_source *source);
/* Adds the condition, and moves the place to the way out that it guards. False if the decision is
 * only that a test was passed: the result is what is left. */
bool add_decision(struct written_body *written, const struct result_source *source,
                  const struct decision *decision, struct result_row *row);
/* For a row without a decision: the conditions around its place. */
void add_surroundings(struct written_body *written, struct result_row *row);

#endif
