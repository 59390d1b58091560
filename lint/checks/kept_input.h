/* Input that is kept in a member, and so reaches other entry points.
 *
 * A first round of runs notes each store of input that is still without a bound later. A second
 * round takes such a member for input:
 *
 * - in each function of a callback, if the object was handed to that callback;
 * - wherever the folder reads it, if the storing function succeeded, and nothing in the program
 *   compares the member with a limit. */
#ifndef LINT_CHECKS_KEPT_INPUT_H
#define LINT_CHECKS_KEPT_INPUT_H

#include "lint/checks/input_kinds.h"
#include "lint/checks/inputs.h"

enum {
    SLOT_KEPT_INPUT = SLOT_AFTER_INPUTS, /* on the path: its stores of input */
    SLOT_AFTER_KEPT,
};

struct keeping {
    uint32_t kind; /* its place among the checker's */
    uint64_t site, most;
    struct code_place place;
};

void kept_input_survey(struct task *task);

/* For the first round. */
void kept_input_on_store(struct path *path, uint32_t kind, const struct access_event *event);
void kept_input_on_success(struct task *task, struct path *path);
/* Before a call. True if it goes through a member, and so the second round sees to what it is
 * handed. */
bool kept_input_on_call(struct task *task, struct path *path, const struct call_event *event);

/* For the second. */
bool kept_input_is_in_body(struct task *task);
bool kept_input_is_handed(struct task *task, uint32_t parameter);
/* False if that member of the object keeps none. */
bool kept_input_at(struct task *task, const struct path *path, struct value object,
                   const struct ir_field *member, struct keeping *out);

#endif
