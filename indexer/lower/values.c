/* Makes well-typed expressions, and folds those of constants. Folding bottom-up is linear, and
 * sees through what the compiler's evaluator does not: pointers, and a macro's locals. */
#include <string.h>

#include "indexer/lower/blocks.h"
#include "indexer/lower/values.h"
#include "ir/opcodes.h"

enum {
    DEEP = IR_DEPTH_LIMIT - 16, /* an operand this deep goes into a temporary */
    JOINED_NAME_LIMIT = 400,
};

struct measured_expr {
    struct ir_expr expr;
    unsigned depth;
};

unsigned depth_of_expr(const struct ir_expr *expr)
{
    return expr ? ((const struct measured_expr *)expr)->depth : 0;
}

static const struct ir_expr *shallow(struct builder *b, const struct ir_expr *operand,
                                     bool is_object)
{
    if (depth_of_expr(operand) < DEEP)
        return operand;
    if (!is_object)
        return in_temporary(b, operand);
    struct measured_expr *address = ARENA_NEW(b->arena, struct measured_expr);
    address->expr = (struct ir_expr){IR_ADDRESS, operand->pos, pointer_to(b->types, operand->type),
                                     .left = operand};
    address->depth = depth_of_expr(operand) + 1;
    return make_expr(b, IR_DEREF, operand->type, operand->pos, in_temporary(b, &address->expr),
                     NULL);
}

struct ir_expr *make_expr(struct builder *b, enum ir_expr_kind kind, const struct ir_type *type,
                          struct ir_pos pos, const struct ir_expr *left,
                          const struct ir_expr *right)
{
    left = shallow(b, left, kind == IR_MEMBER || kind == IR_INDEX || kind == IR_ADDRESS);
    right = shallow(b, right, false);
    unsigned left_depth = depth_of_expr(left), right_depth = depth_of_expr(right);
    struct measured_expr *made = ARENA_NEW(b->arena, struct measured_expr);
    made->expr = (struct ir_expr){kind, pos, type, left, right};
    made->depth = 1 + (left_depth > right_depth ? left_depth : right_depth);
    return &made->expr;
}

struct ir_expr *copy_expr(struct builder *b, const struct ir_expr *expr)
{
    return arena_copy(b->arena, expr, sizeof(struct measured_expr));
}

const struct ir_expr *make_unknown(struct builder *b, const struct ir_type *type, struct ir_pos pos)
{
    return make_expr(b, IR_UNKNOWN, type, pos, NULL, NULL);
}

static bool holds_constants(const struct ir_type *type)
{
    return (ir_is_integer(type) || type->kind == IR_TYPE_POINTER) && type->size <= 8;
}

static uint64_t wrapped(uint64_t value, const struct ir_type *type)
{
    if (type->kind == IR_TYPE_BOOL)
        return value != 0;
    if (type->size >= 8 || type->size < 1)
        return value;
    uint64_t top = UINT64_C(1) << (type->size * 8 - 1);
    value &= top * 2 - 1;
    return type->is_signed ? (value ^ top) - top : value;
}

struct ir_expr *make_constant(struct builder *b, const struct ir_type *type, struct ir_pos pos,
                              uint64_t value)
{
    if (!holds_constants(type))
        return make_expr(b, IR_UNKNOWN, type, pos, NULL, NULL);
    struct ir_expr *constant = make_expr(b, IR_CONST, type, pos, NULL, NULL);
    constant->constant.value = wrapped(value, type);
    return constant;
}

const struct ir_expr *make_address(struct builder *b, const struct ir_expr *lvalue,
                                   const struct ir_type *type, struct ir_pos pos)
{
    if (type->kind != IR_TYPE_POINTER)
        return make_unknown(b, type, pos);
    if (lvalue->kind == IR_DEREF)
        return converted(b, lvalue->left, type);
    if (!ir_is_lvalue(lvalue))
        lvalue = in_temporary(b, lvalue);
    return make_expr(b, IR_ADDRESS, type, pos, lvalue, NULL);
}

const struct ir_expr *as_value(struct builder *b, const struct ir_expr *expr)
{
    if (expr->type->kind != IR_TYPE_ARRAY)
        return expr;
    return make_address(b, expr, decayed(b->types, expr->type), expr->pos);
}

const struct ir_expr *make_deref(struct builder *b, const struct ir_expr *pointer,
                                 const struct ir_type *type, struct ir_pos pos)
{
    if (pointer->type->kind != IR_TYPE_POINTER)
        pointer = make_unknown(b, pointer_to(b->types, type), pos);

    /* `*&x` is x, and so is READ_ONCE's `*(volatile T *)&x`, but for being volatile. */
    const struct ir_expr *address = pointer;
    while (address->kind == IR_CAST && address->type->kind == IR_TYPE_POINTER)
        address = address->left;
    if (address->kind == IR_ADDRESS && (address == pointer || type->is_volatile) &&
        is_same_type(address->left->type, type) &&
        ir_same_representation(address->left->type, type)) {
        struct ir_expr *object = copy_expr(b, address->left);
        object->type = type;
        return object;
    }
    return make_expr(b, IR_DEREF, type, pos, pointer, NULL);
}

const struct ir_expr *make_member(struct builder *b, const struct ir_expr *record,
                                  const struct ir_field *field, const struct ir_type *type,
                                  struct ir_pos pos)
{
    if (!ir_is_record(record->type))
        return make_deref(b, make_unknown(b, &void_type, pos), type, pos);
    if (!ir_is_lvalue(record))
        record = in_temporary(b, record);
    struct ir_expr *member = make_expr(b, IR_MEMBER, type, pos, record, NULL);
    member->field = field;
    return member;
}

const struct ir_expr *element_pointer(struct builder *b, const struct ir_expr *pointer,
                                      const struct ir_expr *index, CXType type)
{
    int64_t size = type_from(b->types, type)->size;
    if (!ir_is_integer(index->type) || size < 0)
        index = make_unknown(b, &index_type, index->pos);
    struct ir_expr *sum = make_expr(b, IR_POINTER_ADD, pointer->type, pointer->pos, pointer, index);
    sum->scale = size < 0 ? 1 : size;
    return sum;
}

const struct ir_expr *make_cast(struct builder *b, const struct ir_expr *value,
                                const struct ir_type *type, bool is_explicit)
{
    value = as_value(b, value);
    if (!is_scalar(type) || !is_scalar(value->type)) {
        if (ir_same_representation(value->type, type))
            return value;
        emit_read(b, value);
        return make_unknown(b, type, value->pos);
    }
    if (value->kind == IR_CONST && holds_constants(type)) {
        struct ir_expr *constant = copy_expr(b, value);
        constant->type = type;
        constant->constant.value = wrapped(value->constant.value, type);
        return constant;
    }
    while (type->kind == IR_TYPE_BOOL && value->kind == IR_NOT && value->left->kind == IR_NOT)
        value = value->left->left;
    if (!is_explicit && is_same_type(value->type, type))
        return value;
    struct ir_expr *cast = make_expr(b, IR_CAST, type, value->pos, value, NULL);
    cast->is_explicit = is_explicit;
    return cast;
}

const struct ir_expr *converted(struct builder *b, const struct ir_expr *value,
                                const struct ir_type *type)
{
    return value->type == type ? value : make_cast(b, value, type, false);
}

static bool is_truth_value(const struct ir_expr *expr)
{
    return expr->kind == IR_NOT || ir_opcodes[expr->kind].typing == IR_TYPING_COMPARISON;
}

static const char *plain_name(const struct ir_expr *constant)
{
    return constant->constant.origin == IR_CONST_OFFSETOF ? NULL : constant->constant.name;
}

const struct ir_expr *make_unary(struct builder *b, enum ir_expr_kind kind,
                                 const struct ir_type *type, struct ir_pos pos,
                                 const struct ir_expr *operand)
{
    if (!ir_is_integer(type) || !is_scalar(operand->type)) {
        emit_read(b, operand);
        return make_unknown(b, type, pos);
    }
    if (kind != IR_NOT)
        operand = converted(b, operand, type);
    if (kind == IR_NOT && operand->kind == IR_NOT && is_truth_value(operand->left))
        return converted(b, operand->left, type);
    if (operand->kind != IR_CONST)
        return make_expr(b, kind, type, pos, operand, NULL);

    uint64_t value = operand->constant.value;
    if (kind == IR_NOT)
        return make_constant(b, type, pos, !value);
    struct ir_expr *result = make_constant(b, type, pos, kind == IR_NEGATE ? -value : ~value);
    const char *name = plain_name(operand);
    if (name && !strpbrk(name, "|-~")) {
        result->constant.name = arena_printf(b->arena, "%s%s", ir_opcodes[kind].text, name);
        result->constant.origin = operand->constant.origin;
    }
    return result;
}

static bool fold_division(enum ir_expr_kind kind, bool is_signed, uint64_t left, uint64_t right,
                          uint64_t *out)
{
    if (right == 0)
        return false;
    if (!is_signed)
        *out = kind == IR_DIV ? left / right : left % right;
    else if ((int64_t)right == -1)
        *out = kind == IR_DIV ? -left : 0;
    else
        *out = (uint64_t)(kind == IR_DIV ? (int64_t)left / (int64_t)right
                                         : (int64_t)left % (int64_t)right);
    return true;
}

static bool fold_comparison(enum ir_expr_kind kind, bool is_signed, uint64_t left, uint64_t right)
{
    int order = is_signed ? COMPARE((int64_t)left, (int64_t)right) : COMPARE(left, right);
    if (order == 0)
        return kind == IR_EQ || kind == IR_LE || kind == IR_GE;
    return kind == IR_NE ||
           (order < 0 ? kind == IR_LT || kind == IR_LE : kind == IR_GT || kind == IR_GE);
}

/* False where C leaves the result undefined and machines differ. */
static bool fold(enum ir_expr_kind kind, const struct ir_type *type, uint64_t left, uint64_t right,
                 uint64_t *out)
{
    switch (kind) {
    case IR_DIV:
    case IR_MOD:
        return fold_division(kind, type->is_signed, left, right, out);
    case IR_SHL:
    case IR_SHR:
        if (right >= (uint64_t)type->size * 8)
            return false;
        *out = kind == IR_SHL    ? left << right
               : type->is_signed ? (uint64_t)((int64_t)left >> right)
                                 : left >> right;
        return true;
    case IR_ADD:
    case IR_SUB:
        *out = kind == IR_ADD ? left + right : left - right;
        return true;
    case IR_MUL:
        *out = left * right;
        return true;
    case IR_AND:
        *out = left & right;
        return true;
    case IR_OR:
    case IR_XOR:
        *out = kind == IR_OR ? left | right : left ^ right;
        return true;
    default:
        *out = fold_comparison(kind, type->is_signed, left, right);
        return true;
    }
}

static void name_result(struct builder *b, struct ir_expr *result, enum ir_expr_kind kind,
                        const struct ir_expr *left, const struct ir_expr *right)
{
    bool left_is_size = left->constant.origin == IR_CONST_SIZEOF;
    bool right_is_size = right->constant.origin == IR_CONST_SIZEOF;
    bool keeps_unit = kind == IR_ADD || kind == IR_SUB || kind == IR_MUL || kind == IR_AND;
    const char *first = plain_name(left), *second = plain_name(right);

    if (keeps_unit && (left_is_size || right_is_size)) {
        result->constant.origin = IR_CONST_SIZEOF;
    } else if (kind == IR_OR && first && second &&
               strlen(first) + strlen(second) < JOINED_NAME_LIMIT) {
        result->constant.name = arena_printf(b->arena, "%s|%s", first, second);
        result->constant.origin = left->constant.origin;
    }
}

const struct ir_expr *make_binary(struct builder *b, enum ir_expr_kind kind,
                                  const struct ir_type *type, const struct ir_expr *left,
                                  const struct ir_expr *right)
{
    enum ir_typing typing = ir_opcodes[kind].typing;
    bool is_comparison = typing == IR_TYPING_COMPARISON;
    bool has_pointer = left->type->kind == IR_TYPE_POINTER || right->type->kind == IR_TYPE_POINTER;
    bool has_integers = ir_is_integer(left->type) && ir_is_integer(right->type);
    if (!ir_is_integer(type) || !(has_integers || (is_comparison && has_pointer))) {
        emit_read(b, left);
        emit_read(b, right);
        return make_unknown(b, type, left->pos);
    }

    const struct ir_type *common = !is_comparison                         ? type
                                   : right->type->kind == IR_TYPE_POINTER ? right->type
                                                                          : left->type;
    if (!ir_same_representation(left->type, common))
        left = converted(b, left, common);
    if (typing != IR_TYPING_SHIFT && !ir_same_representation(right->type, common))
        right = converted(b, right, common);

    uint64_t value;
    if (left->kind != IR_CONST || right->kind != IR_CONST ||
        !fold(kind, common, left->constant.value, right->constant.value, &value))
        return make_expr(b, kind, type, left->pos, left, right);
    struct ir_expr *result = make_constant(b, type, left->pos, value);
    name_result(b, result, kind, left, right);
    return result;
}

static bool has_stable_address(const struct builder *b, const struct ir_expr *lvalue)
{
    if (lvalue->kind == IR_DEREF)
        return is_stable(b, lvalue->left);
    return !lvalue->left || (has_stable_address(b, lvalue->left) && is_stable(b, lvalue->right));
}

bool is_stable(const struct builder *b, const struct ir_expr *expr)
{
    if (!expr)
        return true;
    if (expr->kind == IR_LOCAL)
        return b->locals.items[expr->local].is_stable;
    if (expr->kind == IR_ADDRESS)
        return has_stable_address(b, expr->left);
    return expr->kind != IR_UNKNOWN && !ir_is_lvalue(expr) && is_stable(b, expr->left) &&
           is_stable(b, expr->right);
}
