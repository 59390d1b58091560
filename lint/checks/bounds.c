#include "lint/checks/bounds.h"

enum bound {
    BY_CONSTANT = 1,
    BY_VARIABLE = 2, /* or in some way that is not understood */
};

enum {
    SEARCH_DEPTH = 10,
    SMALL_MASK = 0xffff,
    NARROW_WIDTH = 32,
};

static bool is_tainted(const struct path *path, struct value value)
{
    return value.id && (path_taint(path, value) & (TAINT_UNTRUSTED | TAINT_LENGTH));
}

static uint32_t slot_at(const struct origin *origin)
{
    return SLOT_BOUNDED_AT +
           (uint32_t)((uint64_t)origin->offset % (SLOT_AFTER_BOUNDS - SLOT_BOUNDED_AT));
}

static void add_bound(struct path *path, struct value value, enum bound bound)
{
    struct origin origin = value_origin(path, value);

    path_set_mark(path, value.id, SLOT_BOUNDED, path_mark(path, value.id, SLOT_BOUNDED) | bound);
    if (origin.kind == ORIGIN_LOAD)
        path_set_mark(path, origin.left.id, slot_at(&origin), value.id);
    if (path_mark(path, value.id, SLOT_SWAPPED))
        path_set_mark(path, (value_id)path_mark(path, value.id, SLOT_SWAPPED), SLOT_BOUNDED,
                      BY_VARIABLE);
}

void bounds_note_swap(struct path *path, struct value swapped, struct value result)
{
    swapped = value_uncast(path, swapped);
    if (!is_tainted(path, swapped))
        return;
    path_add_taint(path, result, path_taint(path, swapped), 0);
    path_set_mark(path, result.id, SLOT_SWAPPED, swapped.id);
    if (path_mark(path, swapped.id, SLOT_BOUNDED))
        add_bound(path, result, BY_VARIABLE);
}

void bounds_recall(struct path *path, struct value value)
{
    struct origin origin = value_origin(path, value);
    uint64_t bounded = path_mark(path, origin.left.id, slot_at(&origin));

    if (bounded && bounded != value.id)
        add_bound(path, value, BY_VARIABLE);
}

/* A test of one field of a word says nothing about the others. */
static bool takes_some_bits(struct path *path, const struct origin *origin)
{
    int64_t mask = 0;

    return origin->kind == ORIGIN_OPERATOR &&
           (origin->op == IR_SHR ||
            (origin->op == IR_AND &&
             (!path_is_constant(path, origin->right, &mask) || !((uint64_t)mask >> 31)) &&
             !is_tainted(path, origin->right)));
}

static bool trust_one(void *context, struct path *path, struct value value,
                      const struct origin *origin)
{
    (void)context;
    if (!is_tainted(path, value))
        return origin->kind == ORIGIN_OPERATOR || origin->kind == ORIGIN_JOIN;
    add_bound(path, value, BY_VARIABLE);
    return !takes_some_bits(path, origin);
}

void bounds_trust(struct path *path, struct value value)
{
    walk_value(path, value, trust_one, NULL);
}

static void limit(struct path *path, struct value value, struct value by)
{
    struct value plain = value_uncast(path, value);
    enum origin_kind kind = value_origin(path, plain).kind;
    int64_t constant;

    if (!is_tainted(path, value))
        return;
    if (path_is_constant(path, by, &constant) && value_origin(path, by).kind == ORIGIN_CONSTANT &&
        kind != ORIGIN_OPERATOR && kind != ORIGIN_JOIN)
        add_bound(path, plain, BY_CONSTANT);
    else if (kind != ORIGIN_OPERATOR && kind != ORIGIN_JOIN && bounds_culprit(path, by, -1).id &&
             !(path_taint(path, by) & TAINT_LENGTH))
        path_set_mark(path, plain.id, SLOT_BELOW, by.id);
    else
        bounds_trust(path, value);
}

void bounds_note_edge(struct path *path, const struct ir_block *block, uint32_t edge,
                      struct value tested)
{
    bool holds = edge == 0;
    struct origin origin = value_origin(path, tested);
    int64_t constant;

    if (block->exit != IR_BRANCH)
        return;
    while (origin.kind == ORIGIN_OPERATOR &&
           (origin.op == IR_NOT || origin.op == IR_CAST ||
            ((origin.op == IR_EQ || origin.op == IR_NE) &&
             value_origin(path, origin.right).kind == ORIGIN_CONSTANT &&
             path_is_constant(path, origin.right, &constant) && constant == 0))) {
        holds ^= origin.op == IR_NOT || origin.op == IR_EQ;
        tested = origin.left;
        origin = value_origin(path, tested);
    }
    if (origin.kind != ORIGIN_OPERATOR && origin.kind != ORIGIN_JOIN)
        return;
    if (origin.kind == ORIGIN_JOIN || !is_comparison(origin.op)) {
        /* What a mask lets through is small; an overflow check or the like is a bound. */
        if (origin.kind == ORIGIN_JOIN || !holds)
            bounds_trust(path, tested);
        return;
    }
    if (!holds)
        origin.op = comparison_negated(origin.op);
    /* Two numbers that the same side chose may well be equal, and both too large. */
    if (origin.op == IR_EQ && bounds_culprit(path, origin.left, -1).id &&
        bounds_culprit(path, origin.right, -1).id)
        return;
    if (origin.op == IR_EQ || origin.op == IR_LT || origin.op == IR_LE)
        limit(path, origin.left, origin.right);
    if (origin.op == IR_EQ || origin.op == IR_GT || origin.op == IR_GE)
        limit(path, origin.right, origin.left);
    /* A length that is at least some variable is enough for what is subtracted from it. */
    if ((path_taint(path, origin.left) | path_taint(path, origin.right)) & TAINT_LENGTH &&
        value_origin(path, origin.left).kind != ORIGIN_CONSTANT &&
        value_origin(path, origin.right).kind != ORIGIN_CONSTANT)
        bounds_trust(path, origin.op == IR_GT || origin.op == IR_GE ? origin.left : origin.right);
}

static bool is_narrowing(struct path *path, struct value value, const struct origin *origin)
{
    /* A table's owner chooses the shift so that the top bits fit it. */
    if (origin->op == IR_SHR)
        return !is_tainted(path, origin->right) &&
               value_origin(path, origin->right).kind != ORIGIN_CONSTANT;
    if (origin->op == IR_MOD)
        return !is_tainted(path, origin->right);
    return origin->op == IR_AND && (path_bounds(path, value).high <= SMALL_MASK ||
                                    (!is_tainted(path, origin->right) &&
                                     value_origin(path, origin->right).kind != ORIGIN_CONSTANT));
}

/* `is_exact` holds while ranges tell all: the way from the use has only added constants. */
static struct value search(struct path *path, struct value value, bool is_exact, int depth)
{
    struct value none = {0}, found;
    uint64_t bound = value.id ? path_mark(path, value.id, SLOT_BOUNDED) : 0;
    struct origin origin;

    if (!value.id || !(path_taint(path, value) & TAINT_UNTRUSTED) || depth > SEARCH_DEPTH ||
        (bound & BY_VARIABLE) || (bound && !is_exact))
        return none;
    origin = value_origin(path, value);
    if (origin.kind != ORIGIN_OPERATOR && origin.kind != ORIGIN_JOIN) {
        struct interval range = path_bounds(path, value);
        const struct value above = {(value_id)path_mark(path, value.id, SLOT_BELOW)};
        struct number any;

        if (above.id && !search(path, above, false, depth + 1).id)
            return none;
        /* A range that a test had narrowed, and is whole again, was lost in a join. */
        path_range(path, value, &any);
        return range.low == range.high || (bound && number_is_any(&any)) ? none : value;
    }
    if (origin.kind == ORIGIN_JOIN)
        is_exact = false;
    else if (is_narrowing(path, value, &origin) &&
             !(is_exact && origin.op == IR_AND &&
               value_origin(path, origin.right).kind == ORIGIN_CONSTANT))
        return none;
    else if (origin.right.id && value_origin(path, origin.right).kind != ORIGIN_CONSTANT)
        is_exact = false;
    found = search(path, origin.left, is_exact, depth + 1);
    return found.id ? found : search(path, origin.right, is_exact, depth + 1);
}

struct value bounds_culprit(struct path *path, struct value value, wide_int most)
{
    struct value none = {0};

    if (!value.id || path_in_range(path, value, 0, most >= 0 ? most : UINT8_MAX - 1) == ANSWER_YES)
        return none;
    return search(path, value, most >= 0, 0);
}

static bool look_for_underflow(void *context, struct path *path, struct value value,
                               const struct origin *origin)
{
    struct value *found = context, length;
    int64_t taken;

    if (!is_tainted(path, value) || path_mark(path, value.id, SLOT_BOUNDED) ||
        origin->kind == ORIGIN_JOIN || path_in_range(path, value, 0, INT32_MAX / 2) == ANSWER_YES)
        return false;
    if (origin->kind != ORIGIN_OPERATOR || (origin->op != IR_SUB && origin->op != IR_ADD) ||
        !path_is_constant(path, origin->right, &taken))
        return true;
    length = value_uncast(path, origin->left);
    taken = origin->op == IR_ADD ? -taken : taken;
    if (taken > 0 && path_bounds(path, length).low < taken &&
        !(path_mark(path, length.id, SLOT_BOUNDED) & BY_VARIABLE))
        *found = length;
    return false;
}

struct value bounds_underflow(struct path *path, struct value value)
{
    struct value found = {0};

    walk_value(path, value, look_for_underflow, &found);
    return found;
}

struct value bounds_subtrahend(struct path *path, struct value value)
{
    for (struct origin origin = value_origin(path, value_uncast(path, value));
         !value.is_signed && origin.kind == ORIGIN_OPERATOR && origin.op == IR_SUB &&
         !path_mark(path, value.id, SLOT_BOUNDED);
         origin = value_origin(path, value_uncast(path, origin.left))) {
        const struct value culprit = bounds_culprit(path, origin.right, -1);

        if (culprit.id && !path_mark(path, culprit.id, SLOT_BELOW))
            return culprit;
    }
    return (struct value){0};
}

struct value bounds_zero(struct path *path, struct value value)
{
    struct value plain = value_uncast(path, value);

    return value_origin(path, plain).kind == ORIGIN_LOAD &&
                   path_is_zero(path, plain) != ANSWER_NO &&
                   !(path_mark(path, plain.id, SLOT_BOUNDED) & BY_VARIABLE)
               ? plain
               : (struct value){0};
}

/* Otherwise it is something else in the term that can be large. */
static bool is_wide(const struct path *path, struct value input)
{
    return input.id && path_bounds(path, input).high >= INT32_MAX;
}

static struct value wrapping_factor(struct path *path, const struct origin *origin)
{
    struct number range;

    if (origin->kind != ORIGIN_OPERATOR || (origin->op != IR_MUL && origin->op != IR_SHL))
        return (struct value){0};
    path_range(path, origin->left, &range);
    for (int side = 0; range.width <= NARROW_WIDTH && side <= (origin->op == IR_MUL); side++) {
        const struct value factor = side ? origin->right : origin->left;
        const wide_int other = path_bounds(path, side ? origin->left : origin->right).high;

        if (other > (origin->op == IR_MUL) && path_bounds(path, factor).high >= INT32_MAX &&
            is_wide(path, bounds_culprit(path, factor, -1)))
            return bounds_culprit(path, factor, -1);
    }
    return (struct value){0};
}

static bool look_for_wrap(void *context, struct path *path, struct value value,
                          const struct origin *origin)
{
    struct value *found = context;

    if (found->id || !is_tainted(path, value) || path_mark(path, value.id, SLOT_BOUNDED))
        return false;
    *found = wrapping_factor(path, origin);
    return true;
}

struct value bounds_wrapping_part(struct path *path, struct value value)
{
    struct value found = {0};

    walk_value(path, value, look_for_wrap, &found);
    return found;
}

static struct value wrapping_term(struct path *path, struct value sum, struct value limit)
{
    struct origin origin = value_origin(path, value_uncast(path, sum));
    struct number range;

    if (wrapping_factor(path, &origin).id)
        return wrapping_factor(path, &origin);
    /* `a + b < a` is the test for that very thing. */
    if (origin.kind != ORIGIN_OPERATOR || origin.op != IR_ADD || limit.id == origin.left.id ||
        limit.id == origin.right.id ||
        (is_tainted(path, limit) && value_origin(path, limit).kind == ORIGIN_OPERATOR))
        return (struct value){0};
    path_range(path, origin.left, &range);
    const wide_int most = ((wide_int)1 << range.width) - 1;

    for (int side = 0; side < 2; side++) {
        struct value term = side ? origin.right : origin.left,
                     other = side ? origin.left : origin.right;

        if (!term.is_signed && path_bounds(path, term).high == most &&
            path_bounds(path, other).high > 0 && value_origin(path, term).kind != ORIGIN_JOIN &&
            is_wide(path, bounds_culprit(path, term, -1)))
            return bounds_culprit(path, term, -1);
    }
    return (struct value){0};
}

struct value bounds_wrapping_sum(struct path *path, struct value tested)
{
    struct origin origin = value_origin(path, tested);

    while (origin.kind == ORIGIN_OPERATOR && (origin.op == IR_NOT || origin.op == IR_CAST))
        origin = value_origin(path, origin.left);
    if (origin.kind != ORIGIN_OPERATOR || origin.op < IR_LT || origin.op > IR_GE)
        return (struct value){0};
    const struct value found = wrapping_term(path, origin.left, origin.right);

    return found.id ? found : wrapping_term(path, origin.right, origin.left);
}

bool bounds_was_refetched(const struct path *path, struct value value)
{
    struct origin origin = value_origin(path, value);
    uint64_t bounded =
        origin.kind == ORIGIN_LOAD ? path_mark(path, origin.left.id, slot_at(&origin)) : 0;

    return bounded && bounded != value.id;
}
