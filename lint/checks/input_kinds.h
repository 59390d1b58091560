/* The settings of untrusted-input, and the functions in which input arrives. */
#ifndef LINT_CHECKS_INPUT_KINDS_H
#define LINT_CHECKS_INPUT_KINDS_H

#include "lint/formulas/watch.h"

struct input_kind {
    const struct lint_rule *rule;
    const char *chooser;
    const struct operation *filler, *receiver, *copier, *allocator, *sizer;
    const struct formula *buffer, *size, *is_received, *copy_size, *allocation_size,
        *allocation_matters;
    formula_vec copy_buffers;
    string_vec members, lengths, pointers, wire_types, callbacks, macro_variables;
    string_vec packets; /* pointers to input whose headers are known to be there */
    string_vec shared;  /* members that the other side can change at any time */
};

struct input_kinds {
    struct watch watch;
    VEC(struct input_kind) all;
};

rule_reader input_kinds_read;
bool input_kind_has_variable(const struct input_kind *kind, const struct ir_local *local);
bool input_kinds_is_seed(void *context, const struct ir_body *body);
bool input_kind_has_type(const struct input_kind *kind, const struct ir_type *type);
/* There is one if a caller of the run's function, within so many levels, looks at a length. */
struct doubt input_kind_doubt_length(const struct input_kind *kind, const struct watch_run *run,
                                     int levels);

#endif
