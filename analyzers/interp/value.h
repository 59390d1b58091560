/* Making values, and asking what they can be on a path. */
#ifndef ANALYZERS_INTERP_VALUE_H
#define ANALYZERS_INTERP_VALUE_H

#include "analyzers/interp/state.h"

enum {
    INT_WIDTH = 32, /* of a comparison's result */
    BYTE_BITS = 8,
};

/* How many bits a value of the type has; 0 for what we do not follow: records, floats. */
static inline unsigned scalar_width(const struct ir_type *type)
{
    if (type->kind == IR_TYPE_POINTER)
        return POINTER_WIDTH;
    bool is_integer = type->kind == IR_TYPE_INT || type->kind == IR_TYPE_BOOL;
    return is_integer && type->size > 0 && type->size <= 8 ? (unsigned)type->size * BYTE_BITS : 0;
}

static inline struct value typed(value_id id, const struct ir_type *type)
{
    return (struct value){id, type->kind == IR_TYPE_INT && type->is_signed};
}

static inline unsigned width_of(const struct interp *run, value_id id)
{
    return node_of(run, id)->key.width;
}

static inline bool is_kind(const struct interp *run, value_id id, enum origin_kind kind)
{
    return node_of(run, id)->key.kind == kind;
}

/* value.c */

void values_reset(struct interp *run);
/* Finds the value, or adds it with any range; `is_new` may be NULL. */
value_id value_intern(struct interp *run, const struct node_key *key, bool *is_new);
/* 0 if there is none. */
value_id value_find(const struct interp *run, const struct node_key *key);
const struct number *keep_range(struct interp *run, const struct number *range);
/* A stamp that nothing else has. */
uint64_t unique_stamp(struct interp *run);
/* A stamp that is new on this path, and the same on the paths that do the same at this moment. */
uint64_t next_stamp(struct path *path);

value_id value_constant(struct interp *run, unsigned width, uint64_t bits);
value_id value_named_constant(struct interp *run, unsigned width, uint64_t bits, const char *name,
                              enum api_unit unit);
value_id value_unknown(struct path *path, unsigned width);
/* Any value of the type; of no particular width if that is no scalar. */
value_id value_of_type(struct path *path, const struct ir_type *type);
/* A new value of which just `known` is known. */
value_id value_from_known(struct interp *run, unsigned width, const struct known *known);
/* Takes over all but the range and the members. */
void value_learn(struct interp *run, value_id id, const struct known *known);
value_id value_uninitialised(struct path *path, unsigned width);

value_id local_address(struct interp *run, struct activation *activation, uint32_t local);
/* The linker's name for an end of a section, behind which other variables lie. */
bool is_section_bound(const struct ir_global *global);
/* `size` is negative if it is not known. */
value_id global_address(struct interp *run, const struct ir_global *global, int64_t size);
value_id function_address(struct interp *run, const struct ir_global *function);
value_id string_address(struct interp *run, const struct ir_expr *string);

/* From now on, code that we do not follow may reach the object that the value points into. */
void value_escape(struct interp *run, value_id id);
/* True if such code can reach the object `root`. */
bool is_shared(const struct node *root);

/* operator.c */

/* `op` is one of IR_ADD to IR_GE. But for shifts, the operands have one width. */
value_id value_operator(struct interp *run, enum ir_expr_kind op, value_id left, value_id right,
                        bool is_signed);
value_id value_is_zero(struct interp *run, value_id id);
/* `is_signed` is the sign that it has now. */
value_id value_resize(struct interp *run, value_id id, unsigned width, bool is_signed);
value_id value_offset(struct interp *run, value_id pointer, int64_t bytes);
value_id value_element(struct interp *run, value_id pointer, value_id bytes);
/* Splits a pointer into a base and a constant number of bytes. */
value_id split_pointer(const struct interp *run, value_id pointer, int64_t *bytes);

/* range.c */

/* What a node with operands can be, given theirs; `right` is NULL if it has only one. */
void derive_range(const struct node_key *key, const struct number *left, const struct number *right,
                  struct number *out);
/* Never empty. It is either `scratch` or lasts for the run. */
const struct number *range_of(const struct path *path, value_id id, struct number *scratch);
bool constant_of(const struct path *path, value_id id, uint64_t *bits);
/* Each is false, and ends the path, if that cannot be. */
bool assume_within(struct path *path, value_id id, const struct number *range);
bool assume_truth(struct path *path, value_id id, bool is_nonzero);
/* Notes the range of a deep expression, which range_of() would not follow to the end later. */
void settle_range(struct path *path, value_id id);

/* describe.c */

/* All but the members. */
void describe(struct path *path, value_id id, struct known *out);
/* The members that are known of the object at `pointer`, within `size` bytes. */
void describe_members(struct path *path, value_id pointer, int64_t size, struct known *out);
struct place place_of(const struct interp *run, value_id id);

#endif
