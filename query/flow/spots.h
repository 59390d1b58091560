/* Where a value lies, as one body sees it. */
#ifndef QUERY_FLOW_SPOTS_H
#define QUERY_FLOW_SPOTS_H

#include "ir/ir.h"

enum {
    SPOT_SHARED = -1, /* in any object: the member or variable `symbol`, or unknown without one */
    SPOT_RESULT = -2,
};

struct spot {
    int32_t local;        /* an index of the body's locals, or one of the above */
    bool is_indirect;     /* in what the local points to */
    bool is_element;      /* of an array, all of whose elements are one spot */
    bool is_changed;      /* going backwards: arithmetic lies between it and the start */
    bool is_on_stack_too; /* SPOT_SHARED: also in the records that are local variables */
    int64_t offset, size; /* in bits; a negative size has no known end */
    symbol_id symbol;     /* the innermost member, or the variable; or 0 */
};

struct spot spot_at(const struct ir_body *body, const struct ir_expr *lvalue);
struct spot spot_behind(const struct ir_body *body, const struct ir_expr *pointer);

/* Whether `value` lies in `whole`, or is it. */
bool spot_lies_in(const struct ir_body *body, struct spot value, struct spot whole);
/* Where it lies in `to`, once `from` is taken for that. */
struct spot spot_moved(struct spot value, struct spot from, struct spot to);
/* Whether the instruction leaves nothing of what was there. */
bool spot_is_overwritten(const struct ir_body *body, struct spot value, const struct ir_insn *insn);

/* Whether the expression is computed from it, and not just chosen or decided by it. */
bool spot_feeds(const struct ir_body *body, struct spot value, const struct ir_expr *expr);

uint64_t spot_hash(uint64_t seed, struct spot spot);

static inline struct spot spot_of_parameter(uint32_t number, bool is_indirect)
{
    return (struct spot){(int32_t)number, is_indirect, .size = -1};
}

#endif
