/* The memory that holds untrusted input on a path. What is read from it is tainted. */
#ifndef LINT_CHECKS_INPUTS_H
#define LINT_CHECKS_INPUTS_H

#include "lint/checks/bounds.h"

enum {
    SLOT_INPUT = SLOT_AFTER_BOUNDS,
    SLOT_AFTER_INPUTS,
};

/* One for each object. */
struct input {
    int64_t start, size; /* from the object's address; a negative size reaches to its end */
    bool needs_cover;    /* how much of it is there, only a length tells */
};

void inputs_add(struct path *path, struct value address, int64_t size, bool needs_cover);
/* NULL if there is none at that address. */
const struct input *inputs_at(const struct path *path, struct value address);
/* True if any part of the object is input. */
bool inputs_within(const struct path *path, struct value address);
/* Makes the copy of input input too. */
void inputs_copy(struct path *path, struct value to, struct value from, int64_t size);
/* For code that may have checked the object, in ways that will not show when it is read again. */
void inputs_trust(struct path *path, struct value address);

#endif
