/* A test is judged by trying it on a few typical results. */
#include "lint/formulas/conventions.h"

static const struct failure_kind {
    const char *text;
    int count;
    int64_t samples[3];
} FAILURES[FAILURE_COUNT] = {
    [FAILS_WITH_ERRNO_VALUE] = {"fails with a positive errno value", 3, {1, 22, 110}},
    [FAILS_WITH_MINUS_ONE] = {"fails with -1", 1, {-1}},
    [FAILS_NEGATIVE] = {"fails with a negative number", 2, {-1, -22}},
    [FAILS_NONZERO] = {"fails with a number other than 0", 2, {-1, 22}},
    [FAILS_WITH_ZERO] = {"fails with 0", 1, {0}},
    [FAILS_WITH_EAI_CODE] = {"fails with -1 or an EAI code", 2, {-1, -2}},
    [FAILS_UNSEEN] = {"may fail with any result", 0, {0}},
    [FAILS_NEVER] = {"reports no failure", 0, {0}},
};

const char *convention_text(const struct convention *convention)
{
    return FAILURES[convention->failure].text;
}

enum ir_expr_kind comparison_mirrored(enum ir_expr_kind op)
{
    return op == IR_LT   ? IR_GT
           : op == IR_GT ? IR_LT
           : op == IR_LE ? IR_GE
           : op == IR_GE ? IR_LE
                         : op;
}

enum ir_expr_kind comparison_negated(enum ir_expr_kind op)
{
    static const enum ir_expr_kind OPPOSITE[] = {[IR_EQ] = IR_NE, [IR_NE] = IR_EQ, [IR_LT] = IR_GE,
                                                 [IR_LE] = IR_GT, [IR_GT] = IR_LE, [IR_GE] = IR_LT};

    return OPPOSITE[op];
}

bool is_comparison(enum ir_expr_kind op)
{
    return op >= IR_EQ && op <= IR_GE;
}

bool result_test_holds(const struct result_test *test, int64_t result)
{
    unsigned width = test->type->size > 0 && test->type->size < 8 ? 8 * test->type->size : 64;
    wide_int left = bits_as_integer((uint64_t)result, width, test->type->is_signed);
    wide_int right = bits_as_integer((uint64_t)test->constant, width, test->type->is_signed);

    switch (test->op) {
    case IR_EQ:
        return left == right;
    case IR_NE:
        return left != right;
    case IR_LT:
        return left < right;
    case IR_LE:
        return left <= right;
    case IR_GT:
        return left > right;
    default:
        return left >= right;
    }
}

static bool all_failures_give(const struct result_test *test, const struct convention *convention,
                              bool answer)
{
    const struct failure_kind *kind = &FAILURES[convention->failure];

    for (int i = 0; i < kind->count; i++)
        if (result_test_holds(test, kind->samples[i]) != answer)
            return false;
    return kind->count > 0;
}

bool result_test_finds_failure(const struct result_test *test, const struct convention *convention)
{
    int64_t success = !convention->succeeds_with_count ? 0
                      : test->constant > 1             ? test->constant
                                                       : 1;

    return all_failures_give(test, convention, !result_test_holds(test, success));
}

bool result_test_is_idle(const struct result_test *test, const struct convention *convention)
{
    bool answer = result_test_holds(test, convention->succeeds_with_count);
    bool is_a_failure = (convention->failure == FAILS_WITH_ERRNO_VALUE && test->constant > 0) ||
                        (convention->failure == FAILS_NEGATIVE && test->constant < 0) ||
                        (convention->failure == FAILS_WITH_EAI_CODE && test->constant < 0) ||
                        (convention->failure == FAILS_NONZERO && test->constant != 0);

    if (is_a_failure || (convention->succeeds_with_count && test->constant > 0))
        return false;
    return all_failures_give(test, convention, answer) && result_test_holds(test, 0) == answer;
}
