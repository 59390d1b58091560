/* The settings of untrusted-input, and the functions in which input arrives. */
#ifndef LINT_VALUE_INPUT_KINDS_H
#define LINT_VALUE_INPUT_KINDS_H

#include "lint/value/watch.h"

enum {
    CALLEE_SIZE_LIMIT = 700 /* of the functions that input is followed into */
};

struct input_kind {
    const struct lint_rule *rule;
    const char *chooser;
    const struct operation *filler, *receiver, *copier, *allocator;
    const struct formula *buffer, *size, *is_received, *copy_size, *allocation_size,
        *allocation_matters;
    formula_vec copy_buffers;
    string_vec members, lengths, pointers, wire_types, callbacks, macro_variables;
    struct map callback_functions;
};

struct input_kinds {
    struct watch watch;
    VEC(struct input_kind) all;
};

void *input_kinds_configure(struct lint *lint, struct error *err);
bool input_kind_has_variable(const struct input_kind *kind, const struct ir_local *local);
void input_kinds_prepare(void *context);
void input_kinds_release(void *context);
bool input_kind_has_type(const struct input_kind *kind, const struct ir_type *type);
/* True if a caller of the run's function looks at a length, and so may have tested it. */
bool input_kind_callers_read_length(const struct input_kind *kind, const struct watch_run *run,
                                    int levels);

#endif
