/* Sets of machine integers: disjoint ranges and known bits.
 *
 * A set holds bit patterns of one width and has no sign: operations that need one take it as an
 * argument. Arithmetic wraps around. Every operation gives a superset of the exact answer, and its
 * output may be one of its inputs. */
#ifndef ANALYZERS_INTERP_NUMBER_H
#define ANALYZERS_INTERP_NUMBER_H

#include "base/bytes.h"
#include "ir/ir.h"

/* Holds every value of every integer type, signed or not. */
__extension__ typedef __int128 wide_int;

enum {
    NUMBER_MAX_SPANS = 12, /* beyond it, the narrowest gaps are filled */
    POINTER_WIDTH = 64,
    FIRST_VALID_ADDRESS = 4096,
    MAX_ERRNO = 4095,
};

struct span {
    uint64_t low, high;
};

struct number {
    uint8_t width;
    uint8_t count;        /* 0: the empty set */
    uint64_t ones, zeros; /* the bits that are set, and clear, in every member */
    struct span spans[NUMBER_MAX_SPANS];
};

struct interval {
    wide_int low, high;
};

static inline uint64_t width_mask(unsigned width)
{
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* What the low `width` bits stand for in a signed or an unsigned type. */
wide_int bits_as_integer(uint64_t bits, unsigned width, bool is_signed);

/* `op` is one of IR_ADD to IR_XOR. False where C defines no result. */
bool bits_apply(uint64_t *left, enum ir_expr_kind op, uint64_t right, unsigned width,
                bool is_signed);

/* The bounds of a sum, difference or product that does not wrap around. Those of a product stop
 * far beyond any type's. */
struct interval interval_apply(struct interval a, enum ir_expr_kind op, struct interval b);

void number_any(struct number *out, unsigned width);
void number_none(struct number *out, unsigned width);
void number_constant(struct number *out, unsigned width, uint64_t bits);
/* `low` to `high`, wrapped to the width. */
void number_between(struct number *out, unsigned width, wide_int low, wide_int high);
/* The values with these bits set and those clear. */
void number_with_bits(struct number *out, unsigned width, uint64_t ones, uint64_t zeros);
void number_valid_pointer(struct number *out);
void number_error_pointer(struct number *out);

bool number_is_any(const struct number *number);
bool number_is_constant(const struct number *number, uint64_t *bits);
bool number_contains(const struct number *number, uint64_t bits);
bool number_is_subset(const struct number *part, const struct number *whole);
bool number_overlaps(const struct number *a, const struct number *b);
/* The least and greatest member of a set that is not empty. */
struct interval number_bounds(const struct number *number, bool is_signed);
/* Fills `out`, which has room for NUMBER_MAX_SPANS + 1, in rising order; returns how many. */
unsigned number_intervals(const struct number *number, bool is_signed, struct interval *out);

void number_join(struct number *into, const struct number *other);
/* False if nothing is left. */
bool number_meet(struct number *into, const struct number *other);
/* All that lies outside the ranges. */
void number_invert(struct number *number);
/* A join that stops growing after a few steps. */
void number_widen(struct number *into, const struct number *other);

/* Truncates, or extends by the sign that the members have now. */
void number_resize(struct number *number, unsigned width, bool is_signed);
/* `op` is one of IR_ADD to IR_XOR. The result has the width of `left`. */
void number_apply(struct number *left, enum ir_expr_kind op, const struct number *right,
                  bool is_signed);
/* Keeps the members x for which `x op y` holds for some y in `right`; `op` is one of IR_EQ to
 * IR_GE. False if nothing is left. */
bool number_restrict(struct number *left, enum ir_expr_kind op, const struct number *right,
                     bool is_signed);

enum number_style {
    NUMBER_UNSIGNED,
    NUMBER_SIGNED,
    NUMBER_POINTER,
};

static inline enum number_style number_style_of(const struct ir_type *type)
{
    if (type->kind == IR_TYPE_POINTER)
        return NUMBER_POINTER;
    return type->is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED;
}

/* "(-22),0-15,64-s32max"; for a pointer "(-4095)-(-1),0,4096-ptr_max". */
void number_print(struct strbuf *out, const struct number *number, enum number_style style);
void number_encode(struct strbuf *out, const struct number *number);
void number_decode(struct reader *in, struct number *out);

#endif
