/* Every operation on sets must contain what C computes on their members. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "analyzers/interp/number.h"

enum {
    ROUNDS = 60000
};

static const unsigned WIDTHS[] = {1, 3, 8, 8, 16, 32, 32, 64, 64};
static uint64_t random_state;

static uint64_t below(uint64_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (random_state >> 32) % limit;
}

static uint64_t any_bits(void)
{
    if (!below(4))
        return below(UINT32_MAX) << 32 | below(UINT32_MAX);
    return (below(2) ? UINT64_C(1) << below(64) : 0) + below(12) - 6;
}

/* A set of any shape, and one of its members. */
static uint64_t any_set(struct number *set, unsigned width)
{
    uint64_t member = any_bits() & width_mask(width);
    struct number part;
    number_between(set, width, (wide_int)member - (below(2) ? below(4) : any_bits()),
                   (wide_int)member + (below(2) ? below(4) : any_bits()));
    for (uint64_t more = below(2) ? 0 : below(16); more; more--) {
        wide_int low = any_bits();
        number_between(&part, width, low, low + below(3));
        number_join(set, &part);
    }
    uint64_t fixed = below(2) ? 0 : any_bits();
    number_with_bits(&part, width, member & fixed, ~member & fixed);
    number_meet(set, &part);
    assert_true(number_contains(set, member));
    return member;
}

static void arithmetic_keeps_every_result(void **state)
{
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned width = WIDTHS[below(COUNT_OF(WIDTHS))];
        struct number left;
        struct number right;
        uint64_t a = any_set(&left, width);
        uint64_t b = any_set(&right, width);
        enum ir_expr_kind op = IR_ADD + below(IR_XOR - IR_ADD + 1);
        bool is_signed = below(2);
        number_apply(&left, op, &right, is_signed);
        if (bits_apply(&a, op, b, width, is_signed))
            assert_true(number_contains(&left, a));
    }
}

static void comparisons_and_conversions_keep_every_member(void **state)
{
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned width = WIDTHS[below(COUNT_OF(WIDTHS))];
        bool is_signed = below(2);
        struct number left;
        struct number right;
        wide_int a = bits_as_integer(any_set(&left, width), width, is_signed);
        wide_int b = bits_as_integer(any_set(&right, width), width, is_signed);
        const bool holds[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
        uint64_t which = below(COUNT_OF(holds));
        if (holds[which])
            number_restrict(&left, IR_EQ + which, &right, is_signed);
        struct interval bounds = number_bounds(&left, is_signed);
        assert_true(bounds.low <= a && a <= bounds.high);
        number_resize(&left, WIDTHS[below(COUNT_OF(WIDTHS))], is_signed);
        assert_true(number_contains(&left, (uint64_t)a));
    }
}

static void widening_covers_both_and_ends(void **state)
{
    (void)state;
    for (unsigned round = 0; round < ROUNDS / 100; round++) {
        unsigned width = WIDTHS[2 + below(COUNT_OF(WIDTHS) - 2)];
        struct number all;
        uint64_t first = any_set(&all, width);
        unsigned changes = 0;
        for (unsigned step = 0; step < 100; step++) {
            struct number next;
            uint64_t member = any_set(&next, width);
            changes += !number_is_subset(&next, &all);
            number_widen(&all, &next);
            assert_true(number_contains(&all, first) && number_contains(&all, member));
            assert_true(number_is_subset(&next, &all));
        }
        assert_in_range(changes, 0, 16);
    }
}

static void assert_prints(const struct number *number, enum number_style style,
                          const char *expected)
{
    struct strbuf text = {0};
    number_encode(&text, number);
    struct reader in = reader_of(text.data, text.length);
    struct number decoded;
    number_decode(&in, &decoded);
    strbuf_truncate(&text, 0);
    number_print(&text, &decoded, style);
    assert_string_equal(strbuf_text(&text), expected);
    strbuf_free(&text);
}

static void sets_print_as_ranges(void **state)
{
    (void)state;
    struct number set;
    struct number part;
    number_constant(&set, 32, 0);
    number_invert(&set);
    assert_prints(&set, NUMBER_UNSIGNED, "1-u32max");
    assert_prints(&set, NUMBER_SIGNED, "s32min-(-1),1-s32max");
    number_between(&set, 32, -22, 15);
    assert_prints(&set, NUMBER_SIGNED, "(-22)-15");
    number_with_bits(&set, 32, 2, ~UINT64_C(0x12));
    assert_prints(&set, NUMBER_SIGNED, "2,18");
    number_valid_pointer(&set);
    number_error_pointer(&part);
    number_join(&set, &part);
    assert_prints(&set, NUMBER_POINTER, "(-4095)-(-1),4096-ptr_max");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_keeps_every_result),
        cmocka_unit_test(comparisons_and_conversions_keep_every_member),
        cmocka_unit_test(widening_covers_both_and_ends),
        cmocka_unit_test(sets_print_as_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
