/* C's operators and conversions on sets of numbers.
 *
 * Small sets are computed member by member. Otherwise ranges and known bits are computed apart,
 * and each then trims the other. Division by zero and a shift past the width give any value. */
#include "analyzers/interp/number_builder.h"

enum {
    FEW_MEMBERS = 16,
    FEW_PAIRS = 64,
};

#define PRODUCT_LIMIT ((wide_int)1 << 120)

static wide_int least(wide_int a, wide_int b)
{
    return a < b ? a : b;
}

static wide_int greatest(wide_int a, wide_int b)
{
    return a > b ? a : b;
}

void number_resize(struct number *number, unsigned width, bool is_signed)
{
    if (width == number->width)
        return;
    struct interval parts[NUMBER_MAX_SPANS + 1];
    unsigned count = number_intervals(number, is_signed, parts);
    struct number_builder builder;
    builder_start(&builder, width);
    for (unsigned i = 0; i < count; i++)
        builder_add(&builder, parts[i].low, parts[i].high);
    builder.ones = number->ones;
    builder.zeros = number->zeros;
    builder_finish(&builder, number);
}

bool bits_apply(uint64_t *left, enum ir_expr_kind op, uint64_t right, unsigned width,
                bool is_signed)
{
    wide_int a = bits_as_integer(*left, width, is_signed);
    if (((op == IR_DIV || op == IR_MOD) && !right) ||
        ((op == IR_SHL || op == IR_SHR) && right >= width))
        return false;
    switch (op) {
    case IR_ADD:
        *left += right;
        break;
    case IR_SUB:
        *left -= right;
        break;
    case IR_MUL:
        *left *= right;
        break;
    case IR_DIV:
        *left = (uint64_t)(a / bits_as_integer(right, width, is_signed));
        break;
    case IR_MOD:
        *left = (uint64_t)(a % bits_as_integer(right, width, is_signed));
        break;
    case IR_SHL:
        *left <<= right;
        break;
    case IR_SHR:
        *left = (uint64_t)(a >> right);
        break;
    case IR_AND:
        *left &= right;
        break;
    case IR_OR:
        *left |= right;
        break;
    default:
        *left ^= right;
    }
    *left &= width_mask(width);
    return true;
}

/* 0 if there are more than FEW_MEMBERS. */
static unsigned few_members(const struct number *number, uint64_t *out)
{
    unsigned count = 0;
    for (unsigned i = 0; i < number->count; i++) {
        struct span span = number->spans[i];
        if (span.high - span.low >= FEW_MEMBERS - count)
            return 0;
        for (uint64_t step = 0; step <= span.high - span.low; step++)
            out[count++] = span.low + step;
    }
    return count;
}

static bool apply_to_members(struct number_builder *out, const struct number *left,
                             enum ir_expr_kind op, const struct number *right, bool is_signed)
{
    uint64_t a[FEW_MEMBERS];
    uint64_t b[FEW_MEMBERS];
    unsigned a_count = few_members(left, a);
    unsigned b_count = a_count ? few_members(right, b) : 0;
    if (!b_count || a_count * b_count > FEW_PAIRS)
        return false;
    out->ones = out->zeros = UINT64_MAX;
    for (unsigned i = 0; i < a_count; i++) {
        for (unsigned j = 0; j < b_count; j++) {
            uint64_t bits = a[i];
            if (!bits_apply(&bits, op, b[j], left->width, is_signed)) {
                builder_start(out, left->width);
                return false;
            }
            builder_add_span(out, bits, bits);
            out->ones &= bits;
            out->zeros &= ~bits;
        }
    }
    return true;
}

static void add_everything(struct number_builder *out)
{
    builder_add_span(out, 0, width_mask(out->width));
}

static wide_int bounded_product(wide_int x, wide_int y)
{
    wide_int size = x < 0 ? -x : x;
    bool is_huge = size >> 32 && (y < 0 ? -y : y) > PRODUCT_LIMIT / size;
    if (is_huge)
        return (x < 0) == (y < 0) ? PRODUCT_LIMIT : -PRODUCT_LIMIT;
    return x * y;
}

/* For operators that are monotonic in each operand, the extremes lie at the corners. */
static struct interval corners(struct interval a, enum ir_expr_kind op, struct interval b)
{
    struct interval all = {0, 0};
    for (unsigned corner = 0; corner < 4; corner++) {
        wide_int x = corner & 1 ? a.high : a.low;
        wide_int y = corner & 2 ? b.high : b.low;
        if (op == IR_DIV)
            x /= y;
        else if (op == IR_SHR)
            x >>= y;
        else
            x = bounded_product(x, op == IR_SHL ? (wide_int)1 << y : y);
        all = corner ? (struct interval){least(all.low, x), greatest(all.high, x)}
                     : (struct interval){x, x};
    }
    return all;
}

struct interval interval_apply(struct interval a, enum ir_expr_kind op, struct interval b)
{
    if (op == IR_ADD)
        return (struct interval){a.low + b.low, a.high + b.high};
    return op == IR_SUB ? (struct interval){a.low - b.high, a.high - b.low} : corners(a, op, b);
}

static void add_exact(struct number_builder *out, struct interval a, enum ir_expr_kind op,
                      struct interval b)
{
    struct interval exact = interval_apply(a, op, b);
    if (exact.low <= -PRODUCT_LIMIT || exact.high >= PRODUCT_LIMIT)
        add_everything(out);
    else
        builder_add(out, exact.low, exact.high);
}

static void add_remainders(struct number_builder *out, struct interval a, struct interval b)
{
    wide_int most = greatest(-b.low, b.high) - 1;
    if (a.low >= 0 && a.high < b.low)
        builder_add(out, a.low, a.high);
    else
        builder_add(out, greatest(least(a.low, 0), -most), least(greatest(a.high, 0), most));
}

static void add_pair(struct number_builder *out, struct interval a, enum ir_expr_kind op,
                     struct interval b)
{
    switch (op) {
    case IR_DIV:
        /* A path that divides by zero has ended. */
        if (b.low < 0)
            add_exact(out, a, op, (struct interval){b.low, least(b.high, -1)});
        if (b.high > 0)
            add_exact(out, a, op, (struct interval){greatest(b.low, 1), b.high});
        break;
    case IR_MOD:
        add_remainders(out, a, b);
        break;
    case IR_AND:
        builder_add(out, 0, least(a.high, b.high));
        break;
    case IR_OR:
        builder_add(out, greatest(a.low, b.low), least(a.high + b.high, width_mask(out->width)));
        break;
    case IR_XOR:
        add_everything(out);
        break;
    default:
        if ((op == IR_SHL || op == IR_SHR) && b.high >= out->width)
            add_everything(out);
        else
            add_exact(out, a, op, b);
    }
}

static unsigned trailing_ones(uint64_t bits)
{
    return ~bits ? (unsigned)__builtin_ctzll(~bits) : 64;
}

static void set_sum_bits(struct number_builder *out, const struct number *a, uint64_t b_ones,
                         uint64_t b_zeros, unsigned carry)
{
    uint64_t smallest = a->ones + b_ones + carry;
    uint64_t largest = ~a->zeros + ~b_zeros + carry;
    uint64_t carry_known = (smallest ^ a->ones ^ b_ones) | ~(largest ^ a->zeros ^ b_zeros);
    uint64_t known = (a->ones | a->zeros) & (b_ones | b_zeros) & carry_known;
    out->ones = smallest & known;
    out->zeros = ~smallest & known;
}

static void set_bits(struct number_builder *out, const struct number *a, enum ir_expr_kind op,
                     const struct number *b)
{
    uint64_t count = b->spans[0].low;
    bool is_fixed_shift = number_is_constant(b, NULL) && count < a->width;
    if (op == IR_ADD) {
        set_sum_bits(out, a, b->ones, b->zeros, 0);
    } else if (op == IR_SUB) {
        set_sum_bits(out, a, b->zeros, b->ones, 1);
    } else if (op == IR_MUL) {
        out->zeros = width_mask(trailing_ones(a->zeros) + trailing_ones(b->zeros));
    } else if (op == IR_AND) {
        out->ones = a->ones & b->ones;
        out->zeros = a->zeros | b->zeros;
    } else if (op == IR_OR) {
        out->ones = a->ones | b->ones;
        out->zeros = a->zeros & b->zeros;
    } else if (op == IR_XOR) {
        out->ones = (a->ones & b->zeros) | (a->zeros & b->ones);
        out->zeros = (a->ones & b->ones) | (a->zeros & b->zeros);
    } else if (op == IR_SHL && is_fixed_shift) {
        out->ones = a->ones << count;
        out->zeros = a->zeros << count | width_mask((unsigned)count);
    } else if (op == IR_SHR && is_fixed_shift) {
        out->ones = a->ones >> count;
        out->zeros = a->zeros >> count;
    }
}

void number_apply(struct number *left, enum ir_expr_kind op, const struct number *right,
                  bool is_signed)
{
    struct number_builder out;
    builder_start(&out, left->width);
    if (left->count && right->count && !apply_to_members(&out, left, op, right, is_signed)) {
        bool has_sign = is_signed && op != IR_AND && op != IR_OR && op != IR_XOR;
        struct interval a[NUMBER_MAX_SPANS + 1];
        struct interval b[NUMBER_MAX_SPANS + 1];
        unsigned a_count = number_intervals(left, has_sign, a);
        unsigned b_count = number_intervals(right, has_sign && op != IR_SHL && op != IR_SHR, b);
        for (unsigned i = 0; i < a_count; i++)
            for (unsigned j = 0; j < b_count; j++)
                add_pair(&out, a[i], op, b[j]);
        if (!out.count)
            add_everything(&out);
        set_bits(&out, left, op, right);
    }
    builder_finish(&out, left);
}

bool number_restrict(struct number *left, enum ir_expr_kind op, const struct number *right,
                     bool is_signed)
{
    if (op == IR_EQ || !right->count)
        return number_meet(left, right);
    struct number allowed;
    if (op == IR_NE) {
        if (!number_is_constant(right, NULL))
            return left->count;
        number_constant(&allowed, left->width, right->spans[0].low);
        number_invert(&allowed);
        return number_meet(left, &allowed);
    }
    wide_int top = width_mask(left->width) >> is_signed;
    struct interval bounds = number_bounds(right, is_signed);
    if (op == IR_LT || op == IR_LE)
        number_between(&allowed, left->width, is_signed ? -top - 1 : 0,
                       bounds.high - (op == IR_LT));
    else
        number_between(&allowed, left->width, bounds.low + (op == IR_GT), top);
    return number_meet(left, &allowed);
}
