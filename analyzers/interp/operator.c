/* Values that are computed from others. They are brought to one form, so that the same test or
 * address written in two ways is one value: constants are folded and stand on the right, and the
 * only comparisons are `==` and `<`, with `== 0` for their opposites. */
#include <string.h>

#include "analyzers/interp/value.h"

enum {
    LONGEST_FLAGS_NAME = 400
};

static bool literal(const struct interp *run, value_id id, uint64_t *bits)
{
    *bits = (uint64_t)node_of(run, id)->key.offset;
    return is_kind(run, id, ORIGIN_CONSTANT);
}

static bool is_operator(const struct node *node, enum ir_expr_kind op)
{
    return node->key.kind == ORIGIN_OPERATOR && node->key.op == op;
}

static value_id make_derived(struct interp *run, const struct node_key *key)
{
    bool is_new;
    value_id id = value_intern(run, key, &is_new);
    struct node *node = node_of(run, id);
    const struct node *left = node_of(run, key->left);
    const struct node *right = node_of(run, key->right);
    if (key->kind != ORIGIN_OPERATOR)
        node->pointee_taint |= left->pointee_taint;
    else if (key->op != IR_EQ && key->op != IR_LT)
        node->taint |= left->taint | right->taint;
    if (!is_new)
        return id;

    struct number range;
    derive_range(key, left->range, key->right ? right->range : NULL, &range);
    node->range = keep_range(run, &range);
    unsigned depth = left->depth > right->depth ? left->depth : right->depth;
    node->depth = (uint8_t)(depth < UINT8_MAX ? depth + 1 : depth);
    if (key->kind != ORIGIN_OPERATOR)
        node->root = left->root;
    return id;
}

value_id value_resize(struct interp *run, value_id id, unsigned width, bool is_signed)
{
    const struct node *node = node_of(run, id);
    unsigned old_width = node->key.width;
    uint64_t bits;
    if (width == old_width)
        return id;
    if (literal(run, id, &bits))
        return value_named_constant(run, width,
                                    (uint64_t)bits_as_integer(bits, old_width, is_signed),
                                    node->name, node->unit);
    if (is_operator(node, IR_CAST)) {
        bool was_extended = width_of(run, node->key.left) < old_width;
        if (width < old_width || (was_extended && (is_signed || !node->key.is_signed)))
            return value_resize(run, node->key.left, width, node->key.is_signed);
    }
    struct node_key key = {.kind = ORIGIN_OPERATOR,
                           .op = IR_CAST,
                           .width = (uint8_t)width,
                           .is_signed = is_signed && width > old_width,
                           .left = id};
    value_id resized = make_derived(run, &key);
    node_of(run, resized)->unit = node->unit;
    node_of(run, resized)->uninitialised = node->uninitialised;
    if (old_width == POINTER_WIDTH)
        value_escape(run, id);
    return resized;
}

static value_id make_operator(struct interp *run, enum ir_expr_kind op, value_id left,
                              value_id right, bool is_signed)
{
    uint64_t bits;
    if (literal(run, left, &bits))
        left = value_constant(run, width_of(run, left), bits);
    if (literal(run, right, &bits))
        right = value_constant(run, width_of(run, right), bits);
    bool compares = op == IR_EQ || op == IR_LT;
    struct node_key key = {
        .kind = ORIGIN_OPERATOR,
        .op = (uint8_t)op,
        .width = (uint8_t)(compares ? INT_WIDTH : width_of(run, left)),
        .is_signed = is_signed && (op == IR_LT || op == IR_DIV || op == IR_MOD || op == IR_SHR),
        .left = left,
        .right = right};
    return make_derived(run, &key);
}

static bool is_comparison(const struct node *node)
{
    return is_operator(node, IR_EQ) || is_operator(node, IR_LT);
}

value_id value_is_zero(struct interp *run, value_id id)
{
    const struct node *node = node_of(run, id);
    uint64_t bits;
    if (literal(run, id, &bits))
        return value_constant(run, INT_WIDTH, !bits);
    if (is_operator(node, IR_CAST)) {
        const struct node *source = node_of(run, node->key.left);
        if (source->key.width < node->key.width || is_comparison(source))
            return value_is_zero(run, node->key.left);
    }
    if (is_operator(node, IR_EQ) && literal(run, node->key.right, &bits) && !bits &&
        is_comparison(node_of(run, node->key.left)))
        return node->key.left;
    return make_operator(run, IR_EQ, id, value_constant(run, node->key.width, 0), false);
}

static value_id make_equal(struct interp *run, value_id left, value_id right)
{
    uint64_t a;
    uint64_t b;
    bool left_is_literal = literal(run, left, &a);
    bool right_is_literal = literal(run, right, &b);
    if (left == right || (left_is_literal && right_is_literal))
        return value_constant(run, INT_WIDTH, a == b);
    if (left_is_literal || (!right_is_literal && left > right))
        return make_equal(run, right, left);
    if (right_is_literal && !b)
        return value_is_zero(run, left);
    int64_t left_bytes;
    int64_t right_bytes;
    if (split_pointer(run, left, &left_bytes) == split_pointer(run, right, &right_bytes))
        return value_constant(run, INT_WIDTH, left_bytes == right_bytes);
    return make_operator(run, IR_EQ, left, right, false);
}

static value_id make_less(struct interp *run, value_id left, value_id right, bool is_signed)
{
    uint64_t a;
    uint64_t b;
    unsigned width = width_of(run, left);
    if (left == right)
        return value_constant(run, INT_WIDTH, 0);
    if (literal(run, left, &a) && literal(run, right, &b))
        return value_constant(run, INT_WIDTH,
                              bits_as_integer(a, width, is_signed) <
                                  bits_as_integer(b, width, is_signed));
    return make_operator(run, IR_LT, left, right, is_signed);
}

static enum api_unit unit_of_result(enum ir_expr_kind op, enum api_unit left, enum api_unit right)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
        return left && right && left != right ? UNIT_NONE : left ? left : right;
    case IR_MUL:
        if (left == UNIT_BYTE || right == UNIT_BYTE)
            return UNIT_BYTE;
        return left == UNIT_JIFFY || right == UNIT_JIFFY ? UNIT_JIFFY : UNIT_NONE;
    case IR_DIV:
        return left == UNIT_BYTE && right == UNIT_BYTE ? UNIT_ARRAY_SIZE : UNIT_NONE;
    default:
        return UNIT_NONE;
    }
}

/* Flags that are put together one by one keep their names. */
static const char *name_of_flags(struct interp *run, const struct node *a, const struct node *b)
{
    if (!(a->key.offset & ~b->key.offset))
        return b->name;
    if (!(b->key.offset & ~a->key.offset))
        return a->name;
    if (!a->name || !b->name || strlen(a->name) + strlen(b->name) > LONGEST_FLAGS_NAME)
        return NULL;
    return arena_printf(&run->arena, "%s|%s", a->name, b->name);
}

static bool is_neutral(enum ir_expr_kind op, uint64_t bits, unsigned width)
{
    if (op == IR_MUL || op == IR_DIV)
        return bits == 1;
    return op == IR_AND ? bits == width_mask(width) : op != IR_MOD && !bits;
}

static value_id make_arithmetic(struct interp *run, enum ir_expr_kind op, value_id left,
                                value_id right, bool is_signed)
{
    const struct node *a = node_of(run, left);
    const struct node *b = node_of(run, right);
    unsigned width = a->key.width;
    enum api_unit unit = unit_of_result(op, a->unit, b->unit);
    uint64_t x;
    uint64_t y;
    bool left_is_literal = literal(run, left, &x);
    bool right_is_literal = literal(run, right, &y);
    if (left_is_literal && right_is_literal && bits_apply(&x, op, y, width, is_signed))
        return value_named_constant(run, width, x, op == IR_OR ? name_of_flags(run, a, b) : NULL,
                                    unit);
    bool commutes = op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
    if (commutes && left_is_literal)
        return make_arithmetic(run, op, right, left, is_signed);
    if (right_is_literal && is_neutral(op, y, width))
        return left;
    if (right_is_literal && op == IR_SUB)
        return make_arithmetic(run, IR_ADD, left,
                               value_named_constant(run, width, -y, NULL, b->unit), is_signed);
    if (right_is_literal && op == IR_ADD && is_operator(a, IR_ADD) &&
        literal(run, a->key.right, &x))
        return make_arithmetic(run, op, a->key.left,
                               value_named_constant(run, width, x + y, NULL, unit), is_signed);
    if (left == right && (op == IR_SUB || op == IR_XOR))
        return value_constant(run, width, 0);

    /* Arithmetic on an address hides where it points. */
    if (width == POINTER_WIDTH) {
        value_escape(run, left);
        value_escape(run, right);
    }
    value_id result = make_operator(run, op, left, right, is_signed);
    if (unit)
        node_of(run, result)->unit = (uint8_t)unit;
    if (op == IR_OR && right_is_literal && b->name)
        node_of(run, result)->name = b->name;
    return result;
}

value_id value_operator(struct interp *run, enum ir_expr_kind op, value_id left, value_id right,
                        bool is_signed)
{
    if (op != IR_SHL && op != IR_SHR)
        right = value_resize(run, right, width_of(run, left), is_signed);
    switch (op) {
    case IR_EQ:
        return make_equal(run, left, right);
    case IR_NE:
        return value_is_zero(run, make_equal(run, left, right));
    case IR_LT:
        return make_less(run, left, right, is_signed);
    case IR_GT:
        return make_less(run, right, left, is_signed);
    case IR_GE:
        return value_is_zero(run, make_less(run, left, right, is_signed));
    case IR_LE:
        return value_is_zero(run, make_less(run, right, left, is_signed));
    default:
        return make_arithmetic(run, op, left, right, is_signed);
    }
}

value_id split_pointer(const struct interp *run, value_id pointer, int64_t *bytes)
{
    const struct node *node = node_of(run, pointer);
    bool has_offset = node->key.kind == ORIGIN_OFFSET;
    *bytes = has_offset ? node->key.offset : 0;
    return has_offset ? node->key.left : pointer;
}

static value_id make_element(struct interp *run, value_id base, value_id bytes)
{
    struct node_key key = {
        .kind = ORIGIN_ELEMENT, .width = POINTER_WIDTH, .left = base, .right = bytes};
    return make_derived(run, &key);
}

value_id value_offset(struct interp *run, value_id pointer, int64_t bytes)
{
    /* Far enough below the limit that offsets in bits never overflow. */
    const int64_t farthest = INT64_C(1) << 40;
    uint64_t bits;
    if (!bytes)
        return pointer;
    if (literal(run, pointer, &bits))
        return value_constant(run, POINTER_WIDTH, bits + (uint64_t)bytes);
    int64_t before;
    value_id base = split_pointer(run, pointer, &before);
    int64_t total = (int64_t)((uint64_t)before + (uint64_t)bytes);
    if (!total)
        return base;
    if (total > farthest || total < -farthest)
        return make_element(run, base, value_constant(run, POINTER_WIDTH, (uint64_t)total));
    struct node_key key = {
        .kind = ORIGIN_OFFSET, .width = POINTER_WIDTH, .left = base, .offset = total};
    return make_derived(run, &key);
}

value_id value_element(struct interp *run, value_id pointer, value_id bytes)
{
    uint64_t bits;
    if (literal(run, bytes, &bits))
        return value_offset(run, pointer, (int64_t)bits);
    int64_t before;
    value_id base = split_pointer(run, pointer, &before);
    return value_offset(run, make_element(run, base, bytes), before);
}
