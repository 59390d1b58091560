/* Which functions a checker has to run and to step into: those that hold something it looks at
 * (its seeds), and their callers up to some depth. */
#ifndef LINT_VALUE_REACH_H
#define LINT_VALUE_REACH_H

#include "analyzers/program.h"
#include "lint/value/syntax.h"

struct reach {
    size_t size_limit;    /* a larger function is never stepped into, so its callers add nothing */
    struct map distances; /* symbol -> the calls from it down to a seed */
};

typedef bool seed_test(void *context, const struct ir_body *body);

void reach_build(struct reach *reach, const struct lint *lint, seed_test *is_seed, void *context,
                 int depth);
void reach_free(struct reach *reach);
/* -1 if it is out of reach. */
int reach_distance(const struct reach *reach, symbol_id function);
/* True if the call can run one of the functions. */
bool reach_has_callee(const struct reach *reach, const struct path *path,
                      const struct call_event *event);

/* True if it can, and they are small enough to be stepped into. */
bool reach_can_enter(const struct reach *reach, const struct lint *lint, const struct path *path,
                     const struct call_event *event);

/* Adds the symbols of the functions that are stored in any of the members. */
void reach_find_callbacks(const struct lint *lint, const string_vec *members,
                          struct map *functions);

/* NULL if the callee is unknown, or is not among lint's functions. */
const struct ir_body *reach_callee_body(const struct lint *lint, const struct ir_global *callee);
/* True if it has a caller whose run can step into it. */
bool reach_is_called(const struct ir_body *body);

#endif
