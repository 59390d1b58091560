/* The sections of summaries obey the laws of a join, and survive being stored. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "analyzers/solve/section.h"
#include "base/hash.h"

enum {
    ROUNDS = 2000
};

static struct arena arena;
static uint64_t seed = 1;

static unsigned below(unsigned limit)
{
    seed = hash_number(seed, 1);
    return (unsigned)(seed % limit);
}

static struct section joined(struct section a, struct section b)
{
    struct section both = {0};

    section_join(&both, &a, &arena);
    section_join(&both, &b, &arena);
    return both;
}

/* Of every domain's verbs; from few parts, so that sections share clauses. */
static struct section any_exit(void)
{
    static const char *const SUBJECTS[] = {"pd", "qp"};
    struct section exit = {.results = 1 + below(ANY_RESULT), .cost = below(9)};

    for (unsigned count = below(12); count > 0; count--) {
        struct clause clause = {(enum verb)below(VERB_COUNT),
                                {ACCESS_PARAM, .step_count = below(2)},
                                SUBJECTS[below(2)]};

        section_add(&exit, clause, &arena);
    }
    return exit;
}

static struct section any_section(void)
{
    struct section section = {0};

    for (unsigned count = below(4); count > 0; count--)
        section = joined(section, any_exit());
    return section;
}

static struct blob stored(struct section section)
{
    struct strbuf bytes = {0};

    code_section(&(struct codec){&bytes}, &section);
    return blob_finish(&bytes, &arena);
}

static void assert_same(struct section a, struct section b)
{
    assert_true(blob_equal(stored(a), stored(b)));
}

static void a_join_is_that_of_a_semilattice(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const struct section a = any_section(), b = any_section(), c = any_section();

        assert_same(joined(a, a), a);
        assert_same(joined(a, (struct section){0}), a);
        assert_same(joined(a, b), joined(b, a));
        assert_same(joined(joined(a, b), c), joined(a, joined(b, c)));
        arena_reset(&arena);
    }
}

static void a_clause_is_certain_only_if_every_such_exit_has_it(void **state)
{
    const struct clause release = {RELEASES, {ACCESS_PARAM}, "pd"};
    struct section success = {.results = RESULT_ZERO}, failure = {.results = RESULT_ERROR};

    (void)state;
    section_add(&success, release, &arena);
    struct section both = joined(success, failure);

    assert_true(clause_is_certain(both.clauses.items, RESULT_ZERO));
    assert_false(clause_is_certain(both.clauses.items, RESULT_ERROR));
    assert_false(clause_is_certain(both.clauses.items, ANY_RESULT));
    both = joined(both, (struct section){.results = RESULT_ZERO});
    assert_false(clause_is_certain(both.clauses.items, RESULT_ZERO));
}

static void a_section_comes_back_as_it_was_stored(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const struct section section = any_section();
        struct codec codec = decoder_of(stored(section), &arena);
        struct section back = {0};

        code_section(&codec, &back);
        assert_int_equal(back.clauses.count, section.clauses.count);
        assert_same(back, section);
        arena_reset(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_join_is_that_of_a_semilattice),
        cmocka_unit_test(a_clause_is_certain_only_if_every_such_exit_has_it),
        cmocka_unit_test(a_section_comes_back_as_it_was_stored),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&arena);
    return failed;
}
