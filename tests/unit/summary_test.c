/* Known values and summaries: joining, storing, and reading damaged bytes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "analyzers/interp/summary.h"

static struct arena arena;

static const struct number *constant(unsigned width, uint64_t bits)
{
    struct number *number = ARENA_NEW(&arena, struct number);
    number_constant(number, width, bits);
    return number;
}

static struct known named(uint64_t bits, const char *name)
{
    struct choice choice = {CHOICE_NUMBER, bits, 0, name};
    return (struct known){.range = constant(32, bits),
                          .choices = arena_copy(&arena, &choice, sizeof choice),
                          .choice_count = 1};
}

static void names_survive_a_join_until_there_are_too_many(void **state)
{
    (void)state;
    struct known all = named(319, "RDMA_PS_IB");
    struct known other = named(262, "RDMA_PS_TCP");
    known_join(&all, &other, &arena);
    assert_int_equal(all.choice_count, 2);
    assert_string_equal(all.choices[0].name, "RDMA_PS_TCP");
    assert_false(number_contains(all.range, 300));
    for (unsigned i = 0; i < MAX_CHOICES; i++) {
        other = named(i, "SMALL");
        known_join(&all, &other, &arena);
    }
    assert_int_equal(all.choice_count, 0);
    assert_true(number_contains(all.range, 319));
}

static void null_does_not_weaken_a_buffer_but_another_pointer_does(void **state)
{
    (void)state;
    struct known pointer = {.range = constant(64, 0)};
    known_join(&pointer, &(struct known){.buffer_size = constant(64, 8)}, &arena);
    assert_non_null(pointer.buffer_size);
    known_join(&pointer, &(struct known){0}, &arena);
    assert_true(known_is_nothing(&pointer));
}

static uint64_t below(uint64_t limit)
{
    static uint64_t seed = 1;

    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 32) % limit;
}

/* Few enough numbers that no join of three meets a limit. */
static struct known any_known(void)
{
    static const char *const NAMES[] = {"A", "B", "C", "D"};
    uint64_t number = 1 + below(COUNT_OF(NAMES));
    struct known known = named(number, NAMES[number - 1]);

    known.choice_count = (uint32_t)below(2);
    known.range = known.choice_count || below(3) ? known.range : NULL;
    known.buffer_size = below(3) ? constant(64, 8 * (1 + below(3))) : NULL;
    known.is_terminated = below(2);
    known.taint = (uint8_t)below(4);
    return known;
}

static struct known joined(struct known a, struct known b)
{
    known_join(&a, &b, &arena);
    return a;
}

static void assert_same(struct known a, struct known b)
{
    struct strbuf left = {0};
    struct strbuf right = {0};

    known_encode(&left, &a);
    known_encode(&right, &b);
    assert_int_equal(left.length, right.length);
    assert_memory_equal(left.data, right.data, left.length);
    strbuf_free(&left);
    strbuf_free(&right);
}

static void a_join_is_idempotent_commutative_and_associative(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 2000; round++) {
        const struct known a = any_known();
        const struct known b = any_known();
        const struct known c = any_known();

        assert_same(joined(a, a), a);
        assert_same(joined(a, b), joined(b, a));
        assert_same(joined(joined(a, b), c), joined(a, joined(b, c)));
    }
}

static void a_callee_sees_a_place_from_its_parameter(void **state)
{
    (void)state;
    const struct place lock = {PLACE_PARAM, 1, 0, {16, 40}};
    struct place seen;
    assert_true(place_into_callee(&lock, &(struct place){PLACE_PARAM, 1, 0, {16, 8}}, 2, &seen));
    assert_true(place_equal(&seen, &(struct place){PLACE_PARAM, 0, 2, {32}}));
    assert_false(place_into_callee(&lock, &(struct place){PLACE_PARAM, 1, 0, {24, 0}}, 2, &seen));
}

static void a_summary_comes_back_whole_or_not_at_all(void **state)
{
    (void)state;
    const struct number *params[] = {constant(64, 4096)};
    struct summary_store store = {0, 32, 32, 7, {named(3, "IB_QPS_RTS"), NO_PARAM, 0}};
    struct summary_lock lock = {.lock = {.place = {PLACE_PARAM, 0, 0, {8}},
                                         .text = "&qp->lock",
                                         .owner = "qp",
                                         .member = "lock"},
                                .is_certain = true};
    struct outcome outcome = {{named(0, NULL), NO_PARAM, 0}, params, &store, 1, &lock, 1};
    struct param_effect effect = {.first_byte = 4, .last_byte = 7};
    struct summary summary = {&outcome, 1, &effect, 1};

    struct strbuf bytes = {0};
    summary_encode(&bytes, &summary);
    const struct summary *read = summary_decode(bytes.data, bytes.length, &arena);
    assert_non_null(read);
    assert_string_equal(read->outcomes[0].locks[0].lock.text, "&qp->lock");
    assert_string_equal(read->outcomes[0].stores[0].value.known.choices[0].name, "IB_QPS_RTS");
    assert_true(summary_hash(read) == summary_hash(&summary));
    for (size_t length = 0; length < bytes.length; length++)
        assert_null(summary_decode(bytes.data, length, &arena));
    strbuf_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_survive_a_join_until_there_are_too_many),
        cmocka_unit_test(null_does_not_weaken_a_buffer_but_another_pointer_does),
        cmocka_unit_test(a_join_is_idempotent_commutative_and_associative),
        cmocka_unit_test(a_callee_sees_a_place_from_its_parameter),
        cmocka_unit_test(a_summary_comes_back_whole_or_not_at_all),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failures;
}
