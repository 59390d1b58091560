/* Whether a path has bounded a value that somebody else chose.
 *
 * Ranges answer that where the program compares with constants. A comparison with another variable
 * leaves no trace in them, so branches also mark the values that they limit from above. */
#ifndef LINT_CHECKS_BOUNDS_H
#define LINT_CHECKS_BOUNDS_H

#include "lint/formulas/watch.h"

enum {
    TAINT_UNTRUSTED = TAINT_FIRST_FREE,
    TAINT_LENGTH = TAINT_FIRST_FREE << 1, /* never more than the buffer, but perhaps too little */
    SLOT_BOUNDED = SLOT_OWN_SOFT,
    SLOT_BELOW,      /* other input that it is less than: a bound only once that has one */
    SLOT_SWAPPED,    /* the value whose bytes were swapped to give this one */
    SLOT_BOUNDED_AT, /* on an object, plus an offset: the value there that was bounded */
    SLOT_AFTER_BOUNDS = SLOT_BOUNDED_AT + (1 << 16),
};

/* For a hook on edges. */
void bounds_note_edge(struct path *path, const struct ir_block *block, uint32_t edge,
                      struct value tested);
/* For a value just read: if a join has made it a new one, the old one's bound still holds. */
void bounds_recall(struct path *path, struct value value);
/* After a byte swap: a bound on one swap of a value holds for the next. */
void bounds_note_swap(struct path *path, struct value swapped, struct value result);
/* Takes all that the value is computed from for bounded. */
void bounds_trust(struct path *path, struct value value);

/* The untrusted value that lets `value` leave 0 to `most`; or none. With a negative `most` the
 * limit is unknown, and any bound at all will do. */
struct value bounds_culprit(struct path *path, struct value value, wide_int most);
/* The untrusted length from which `value` subtracts more than it is known to hold; or none. */
struct value bounds_underflow(struct path *path, struct value value);

/* The input without a bound that is subtracted to give the unsigned `value`; or none. */
struct value bounds_subtrahend(struct path *path, struct value value);
/* The input that can make `value` 0; or none. */
struct value bounds_zero(struct path *path, struct value value);

static inline bool bounds_can_wrap(enum ir_expr_kind op)
{
    return op == IR_ADD || op == IR_MUL || op == IR_SHL;
}

/* The input that can make a product or shift of up to 32 bits wrap, anywhere in `value`; or none.
 */
struct value bounds_wrapping_part(struct path *path, struct value value);
/* The input that can make a sum or product wrap inside the comparison that is to bound it; or none.
 */
struct value bounds_wrapping_sum(struct path *path, struct value tested);
/* True if an earlier read from the same place was bounded. */
bool bounds_was_refetched(const struct path *path, struct value value);

#endif
