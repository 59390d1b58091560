/* What a value can be on a path: its own range, cut by the path's fact about it and by what its
 * operands can be. An assumption flows the other way, down into the operands. Both stop after a few
 * levels, so each costs a bounded time. */
#include "analyzers/interp/path.h"

enum {
    LOOK_DEPTH = 7,
    SETTLE_DEPTH = 3,
};

static bool has_operands(const struct node *node)
{
    return node->depth;
}

static void derive_comparison(const struct node_key *key, const struct number *left,
                              const struct number *right, struct number *out)
{
    bool can_hold;
    bool can_fail;
    if (key->op == IR_EQ) {
        can_hold = number_overlaps(left, right);
        can_fail = !can_hold || !number_is_constant(left, NULL) || !number_is_constant(right, NULL);
    } else {
        struct interval a = number_bounds(left, key->is_signed);
        struct interval b = number_bounds(right, key->is_signed);
        can_hold = a.low < b.high;
        can_fail = a.high >= b.low;
    }
    number_constant(out, key->width, !can_fail);
    if (can_hold && can_fail) {
        out->spans[0].high = 1;
        out->zeros &= ~UINT64_C(1);
    }
}

/* A pointer stays within its object. A member's address is valid even if nothing is known of the
 * pointer, as no program may take it otherwise; that of a container is not. */
static void derive_pointer(const struct node_key *key, const struct number *base,
                           struct number *out)
{
    number_valid_pointer(out);
    if (number_is_subset(base, out))
        return;
    if (key->kind == ORIGIN_OFFSET && !number_overlaps(base, out)) {
        struct number bytes;
        number_constant(&bytes, POINTER_WIDTH, (uint64_t)key->offset);
        *out = *base;
        number_apply(out, IR_ADD, &bytes, false);
    } else if (key->kind == ORIGIN_ELEMENT || key->offset < 0) {
        number_any(out, POINTER_WIDTH);
    }
}

void derive_range(const struct node_key *key, const struct number *left, const struct number *right,
                  struct number *out)
{
    if (key->kind != ORIGIN_OPERATOR) {
        derive_pointer(key, left, out);
    } else if (key->op == IR_EQ || key->op == IR_LT) {
        derive_comparison(key, left, right, out);
    } else {
        *out = *left;
        if (right)
            number_apply(out, key->op, right, key->is_signed);
        else
            number_resize(out, key->width, key->is_signed);
    }
}

/* What the path has assumed of `a < b`. */
static enum answer assumed_less(const struct path *path, value_id a, value_id b, bool is_signed)
{
    struct node_key key = {.kind = ORIGIN_OPERATOR,
                           .op = IR_LT,
                           .width = INT_WIDTH,
                           .is_signed = is_signed,
                           .left = a,
                           .right = b};
    const struct number *truth = fact_about(path, value_find(path->run, &key));
    return !truth ? ANSWER_MAYBE : truth->spans[0].low ? ANSWER_YES : ANSWER_NO;
}

/* `end - start` does not wrap around once the two have been compared. False if they have not. */
static bool ordered_difference(const struct path *path, const struct node_key *key,
                               const struct number *left, const struct number *right,
                               struct number *out)
{
    for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
        bool is_greater = assumed_less(path, key->right, key->left, is_signed) == ANSWER_YES;
        if (!is_greater && assumed_less(path, key->left, key->right, is_signed) != ANSWER_NO)
            continue;
        struct interval exact =
            interval_apply(number_bounds(left, is_signed), IR_SUB, number_bounds(right, is_signed));
        number_between(out, key->width, exact.low > is_greater ? exact.low : is_greater,
                       exact.high);
        return true;
    }
    return false;
}

static const struct number *look(const struct path *path, value_id id, struct number *scratch,
                                 unsigned depth)
{
    const struct node *node = node_of(path->run, id);
    if (node->key.kind == ORIGIN_CONSTANT)
        return node->range;
    const struct number *fact = fact_about(path, id);
    const struct number *own = fact ? fact : node->range;
    if (!has_operands(node) || !depth || number_is_constant(own, NULL))
        return own;

    struct number left_scratch;
    struct number right_scratch;
    const struct number *left = look(path, node->key.left, &left_scratch, depth - 1);
    const struct number *right = NULL;
    if (node->key.kind == ORIGIN_OPERATOR && node->key.right)
        right = look(path, node->key.right, &right_scratch, depth - 1);
    if (node->key.kind != ORIGIN_OPERATOR && left == &path->run->valid_pointer)
        return fact ? fact : left;
    if (node->key.op == IR_SUB && ordered_difference(path, &node->key, left, right, scratch))
        return number_meet(scratch, own) ? scratch : own;
    if (left == node_of(path->run, node->key.left)->range &&
        (!right || right == node_of(path->run, node->key.right)->range))
        return own;
    derive_range(&node->key, left, right, scratch);
    /* A member of a pointer that turned out NULL is not valid after all. */
    if (node->key.kind == ORIGIN_OFFSET && !fact)
        return scratch;
    return number_meet(scratch, own) ? scratch : own;
}

const struct number *range_of(const struct path *path, value_id id, struct number *scratch)
{
    return look(path, id, scratch, LOOK_DEPTH);
}

bool constant_of(const struct path *path, value_id id, uint64_t *bits)
{
    struct number scratch;
    return number_is_constant(range_of(path, id, &scratch), bits);
}

void settle_range(struct path *path, value_id id)
{
    if (node_of(path->run, id)->depth < SETTLE_DEPTH)
        return;
    struct number scratch;
    if (range_of(path, id, &scratch) == &scratch &&
        !number_is_subset(node_of(path->run, id)->range, &scratch))
        set_fact(path, id, keep_range(path->run, &scratch));
}

static bool narrow(struct path *path, value_id id, const struct number *allowed, unsigned depth);

static bool narrow_comparison(struct path *path, const struct node *node, bool holds,
                              unsigned depth)
{
    const struct node_key *key = &node->key;
    struct number scratch;
    struct number left = *range_of(path, key->left, &scratch);
    struct number right = *range_of(path, key->right, &scratch);
    enum ir_expr_kind op = key->op == IR_EQ ? (holds ? IR_EQ : IR_NE) : (holds ? IR_LT : IR_GE);
    enum ir_expr_kind mirrored = op == IR_LT ? IR_GT : op == IR_GE ? IR_LE : op;
    if (key->op == IR_LT) {
        value_id smaller = holds ? key->left : key->right;
        node_of(path->run, value_uncast(path, (struct value){smaller, false}).id)->was_compared =
            true;
    }
    return number_restrict(&left, op, &right, key->is_signed) &&
           number_restrict(&right, mirrored, &left, key->is_signed) &&
           narrow(path, key->left, &left, depth) && narrow(path, key->right, &right, depth);
}

static bool narrow_conversion(struct path *path, const struct node *node,
                              const struct number *result, unsigned depth)
{
    struct number scratch;
    const struct number *source = range_of(path, node->key.left, &scratch);
    struct number allowed = *result;
    if (source->width < result->width) {
        number_resize(&allowed, source->width, false);
        return narrow(path, node->key.left, &allowed, depth);
    }
    /* A truncation can be undone if it lost nothing. */
    for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
        struct interval bounds = number_bounds(source, is_signed);
        wide_int top = width_mask(result->width) >> is_signed;
        if (bounds.high <= top && bounds.low >= -top - 1) {
            number_resize(&allowed, source->width, is_signed);
            return narrow(path, node->key.left, &allowed, depth);
        }
    }
    number_with_bits(&allowed, source->width, result->ones, result->zeros);
    return narrow(path, node->key.left, &allowed, depth);
}

/* Narrows the operand `id` of a bitwise or additive operator whose other operand is `other_id`. */
static bool narrow_operand(struct path *path, value_id id, enum ir_expr_kind op, value_id other_id,
                           const struct number *result, unsigned depth)
{
    if (is_kind(path->run, id, ORIGIN_CONSTANT))
        return true;
    struct number scratch;
    const struct number *other = range_of(path, other_id, &scratch);
    struct number allowed;
    if (op == IR_AND) {
        number_with_bits(&allowed, result->width, result->ones, result->zeros & other->ones);
        /* Some bit of the mask is set. */
        uint64_t mask = ~other->zeros & width_mask(result->width);
        struct number large;
        if (mask && !number_contains(result, 0)) {
            number_between(&large, result->width, mask & -mask, width_mask(result->width));
            number_meet(&allowed, &large);
        }
    } else if (op == IR_OR) {
        number_with_bits(&allowed, result->width, result->ones & other->zeros, result->zeros);
    } else {
        allowed = *result;
        number_apply(&allowed, op == IR_ADD ? IR_SUB : op == IR_SUB ? IR_ADD : op, other, false);
    }
    return narrow(path, id, &allowed, depth);
}

static bool narrow_operands(struct path *path, const struct node *node, const struct number *result,
                            unsigned depth)
{
    const struct node_key *key = &node->key;
    uint64_t bits;
    switch (key->op) {
    case IR_EQ:
    case IR_LT:
        return !number_is_constant(result, &bits) || narrow_comparison(path, node, bits, depth);
    case IR_CAST:
        return narrow_conversion(path, node, result, depth);
    case IR_SUB:
        return narrow_operand(path, key->left, key->op, key->right, result, depth);
    case IR_ADD:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return narrow_operand(path, key->left, key->op, key->right, result, depth) &&
               narrow_operand(path, key->right, key->op, key->left, result, depth);
    default:
        return true;
    }
}

/* Its outcome needs no fact: the other operand's range tells it. */
static bool compares_with_constant(const struct interp *run, const struct node *node)
{
    return node->depth < LOOK_DEPTH && (node->key.op == IR_EQ || node->key.op == IR_LT) &&
           (is_kind(run, node->key.left, ORIGIN_CONSTANT) ||
            is_kind(run, node->key.right, ORIGIN_CONSTANT));
}

static bool narrow(struct path *path, value_id id, const struct number *allowed, unsigned depth)
{
    struct number scratch;
    const struct number *now = range_of(path, id, &scratch);
    if (!id || now == allowed || now->width != allowed->width)
        return true;
    if (allowed->count && number_is_subset(now, allowed))
        return true;
    struct number narrowed = *now;
    if (!number_meet(&narrowed, allowed))
        return false;
    const struct node *node = node_of(path->run, id);
    if (!depth || !compares_with_constant(path->run, node))
        set_fact(path, id, keep_range(path->run, &narrowed));
    return node->key.kind != ORIGIN_OPERATOR || !depth ||
           narrow_operands(path, node, &narrowed, depth - 1);
}

bool assume_within(struct path *path, value_id id, const struct number *range)
{
    if (!narrow(path, id, range, LOOK_DEPTH))
        path->is_ended = true;
    return !path->is_ended;
}

bool assume_truth(struct path *path, value_id id, bool is_nonzero)
{
    struct number allowed;
    number_constant(&allowed, width_of(path->run, id), 0);
    if (is_nonzero) {
        allowed.spans[0] = (struct span){1, allowed.zeros};
        allowed.zeros = 0;
    }
    return assume_within(path, id, &allowed);
}
