/* `=`, `+=` and its kind, `++` and `--`. */
#include "indexer/lower/blocks.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/values.h"

/* The type in which C computes with what `object` holds. */
static const struct ir_type *promoted(const struct ir_expr *object)
{
    if (!ir_is_integer(object->type))
        return object->type;
    uint32_t width = object->kind == IR_MEMBER ? object->field->bit_width : 0;
    int64_t bits = width ? width : object->type->size * 8;
    return bits < int_type.size * 8 ? &int_type : object->type;
}

/* Whether reading `target` right after a store to it gives what was stored. */
static bool can_be_read_again(const struct ir_expr *target)
{
    if (target->type->is_volatile)
        return false;
    while (target->kind == IR_MEMBER)
        target = target->left;
    return target->kind == IR_DEREF ? target->left->kind == IR_LOCAL : target->kind != IR_INDEX;
}

/* Returns the value of the assignment. That is the target itself where it can be, so that
 * `if ((p = f()))` tests p. */
static const struct ir_expr *store(struct builder *b, const struct ast *node, enum use use,
                                   const struct ir_expr *target, const struct ir_expr *value)
{
    if (!ir_is_lvalue(target))
        return emit_opaque(b, node, "a store to a part of a vector or a complex number");
    struct ir_pos pos = position_of(b, node);
    value = converted(b, value, target->type);
    bool is_truncated = target->kind == IR_MEMBER && target->field->bit_width;
    bool is_read_again = is_truncated || (value->kind != IR_CONST && can_be_read_again(target));
    if (use == USE_VALUE && !is_read_again)
        value = saved(b, value);
    emit_assign(b, pos, target, value);
    if (use != USE_VALUE)
        return make_unknown(b, &void_type, pos);
    return is_read_again ? target : value;
}

const struct ir_expr *lower_assignment(struct builder *b, const struct ast *node, enum use use)
{
    const struct ir_expr *target = lower_expr(b, node->first, USE_VALUE);
    const struct ir_expr *value = lower_value(b, node->last);
    if (node->kind == CXCursor_CompoundAssignOperator) {
        enum ir_expr_kind kind = operator_of(clang_getCursorBinaryOperatorKind(node->cursor));
        /* But for a shift, the compiler has brought the right side to the common type. */
        const struct ir_type *type =
            kind == IR_SHL || kind == IR_SHR ? promoted(target) : value->type;
        value = lower_arithmetic(b, kind, type, node->first, target, value);
    }
    return store(b, node, use, target, value);
}

const struct ir_expr *lower_increment(struct builder *b, const struct ast *node, enum use use)
{
    enum CXUnaryOperatorKind operation = clang_getCursorUnaryOperatorKind(node->cursor);
    bool adds = operation == CXUnaryOperator_PostInc || operation == CXUnaryOperator_PreInc;
    bool gives_old_value = use == USE_VALUE && operation <= CXUnaryOperator_PostDec;

    const struct ir_expr *target = lower_expr(b, node->first, USE_VALUE);
    const struct ir_expr *old = gives_old_value ? in_temporary(b, target) : target;
    const struct ir_expr *one = make_constant(b, &int_type, target->pos, 1);
    const struct ir_expr *sum =
        lower_arithmetic(b, adds ? IR_ADD : IR_SUB, promoted(target), node->first,
                         target->type->is_volatile ? old : target, one);
    const struct ir_expr *value = store(b, node, gives_old_value ? USE_NONE : use, target, sum);
    return gives_old_value ? old : value;
}
