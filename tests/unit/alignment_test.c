/* Matching the lines and names of an edited text with those of the indexed one. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <string.h>

#include "lsp/alignment.h"

enum {
    LONGEST = 12
};

static struct arena arena;

/* Lines end in "|". */
static line_vec lines_of(const char *text)
{
    line_vec lines = {0};

    for (const char *end; (end = strchr(text, '|')); text = end + 1)
        VEC_PUSH_IN(&arena, &lines, (struct line){text, end - text});
    return lines;
}

static const char *random_text(unsigned *seed)
{
    char *text = arena_alloc(&arena, 2 * LONGEST + 1), *end = text;

    for (int count = rand_r(seed) % (LONGEST + 1); count; count--) {
        *end++ = (char)('a' + rand_r(seed) % 3);
        *end++ = '|';
    }
    return text;
}

static int longest_common(const line_vec *a, const line_vec *b)
{
    int table[LONGEST + 1][LONGEST + 1] = {0};

    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++) {
            int without = table[i][j + 1] > table[i + 1][j] ? table[i][j + 1] : table[i + 1][j];
            table[i + 1][j + 1] =
                *a->items[i].text == *b->items[j].text ? table[i][j] + 1 : without;
        }
    return table[a->count][b->count];
}

static void pairs_a_longest_common_sequence(void **state)
{
    (void)state;
    for (unsigned seed = 1, round = 0; round < 5000; round++, arena_reset(&arena)) {
        line_vec a = lines_of(random_text(&seed)), b = lines_of(random_text(&seed));
        const struct alignment *alignment = align(a, b, &arena);
        int pairs = 0, last = -1;

        for (size_t i = 0; i < a.count; i++) {
            int twin = alignment->twins[SIDE_INDEXED][i];
            if (twin < 0)
                continue;
            assert_true(twin > last && *a.items[i].text == *b.items[twin].text);
            assert_int_equal(alignment->twins[SIDE_EDITED][twin], i);
            last = twin;
            pairs++;
        }
        assert_int_equal(pairs, longest_common(&a, &b));
    }
}

static void finds_a_name_on_a_changed_line(void **state)
{
    (void)state;
    const struct alignment *alignment = align(lines_of("top|f(qp, qp2, qp);|end|"),
                                              lines_of("top|if (n)|  g(qp, qp);|end|"), &arena);
    struct point second = {1, 11}, gone = {1, 6}, typed = {1, 4}, moved = {3, 1};

    assert_true(alignment_move(alignment, SIDE_INDEXED, &second));
    assert_true(second.line == 2 && second.offset == 8);
    assert_false(alignment_move(alignment, SIDE_INDEXED, &gone));
    assert_false(alignment_move(alignment, SIDE_EDITED, &typed));
    assert_true(alignment_move(alignment, SIDE_EDITED, &moved));
    assert_true(moved.line == 2 && moved.offset == 1);
    assert_int_equal(alignment_near(alignment, SIDE_EDITED, 2), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_a_longest_common_sequence),
        cmocka_unit_test(finds_a_name_on_a_changed_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
