/* Whether two bodies do the same, and where they part. */
#ifndef QUERY_DIFF_CODE_H
#define QUERY_DIFF_CODE_H

#include "query/diff/side.h"

/* From the least telling to the most. */
enum difference_kind {
    SAME_CODE,
    OTHER_CONSTANT, /* that has no name, or a string */
    OTHER_LAYOUT,   /* `name` is the record's, or NULL for a size or offset of an unknown one */
    OTHER_TYPE,     /* of the member or variable `name` */
    OTHER_ENUMERATOR,
    OTHER_MACRO,
    OTHER_SIGNATURE,
};

struct code_difference {
    enum difference_kind kind; /* the most telling, among the instructions that are alike */
    const char *name;
    struct ir_pos pos;    /* in the new body */
    bool has_other_shape; /* from `shape_pos` on, the instructions are others */
    struct ir_pos shape_pos;
};

/* What only follows from where the code stands is no difference: line numbers, the tree's folder,
 * and the names that macros number. Nor is the size of a record that is only reached into. */
struct code_difference diff_code(const struct side *old_side, const struct ir_body *old,
                                 const struct side *new_side, const struct ir_body *new,
                                 struct arena *arena);

static inline bool is_different(const struct code_difference *difference)
{
    return difference->kind != SAME_CODE || difference->has_other_shape;
}

#endif
