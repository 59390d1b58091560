/* The parts of the queries that work on text alone: patterns, log formats, spellings. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <fnmatch.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "query/lookup.h"
#include "query/messages.h"
#include "query/search.h"
#include "query/spelling.h"

#define PICK(seed, list) ((list)[(size_t)rand_r(seed) % COUNT_OF(list)])

/* For LeakSanitizer: glibc's regcomp leaks on some patterns that repeat an empty match. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libc.so";
}

static bool pattern_matches(const struct name_pattern *pattern, const regex_t *regex,
                            const char *name)
{
    return pattern->syntax == PATTERN_GLOB ? !fnmatch(pattern->text, name, 0)
                                           : !regexec(regex, name, 0, NULL, 0);
}

static unsigned check_required_text(const struct name_pattern *pattern, unsigned *seed)
{
    struct arena arena = {0};
    unsigned checked = 0;
    regex_t regex;
    bool at_start;

    if (regcomp(&regex, pattern->syntax == PATTERN_GLOB ? "" : pattern->text, REG_EXTENDED))
        return 0;
    const char *required = required_text(&arena, pattern, &at_start);
    for (int i = 0; i < 60; i++) {
        char name[8] = "";
        for (int length = rand_r(seed) % 7; length--;)
            name[length] = "ab_1"[rand_r(seed) % 4];
        if (!pattern_matches(pattern, &regex, name))
            continue;
        checked += *required != '\0';
        if (at_start ? !starts_with(name, required) : !strstr(name, required))
            fail_msg("'%s' matches '%s' without '%s'", pattern->text, name, required);
    }
    regfree(&regex);
    arena_free(&arena);
    return checked;
}

static void narrowing_loses_no_match(void **state)
{
    static const char *const pieces[] = {
        "a", "b", "ab",   "_",    "1",    "*", "?",   "+",   "|",     "(",     ")",
        "^", "$", "[ab]", "[^a]", "[]a]", ".", "\\w", "{0}", "{1,2}", "(a|b)", "[[:alpha:]]"};
    unsigned seed = 7, checked = 0;

    (void)state;
    for (int round = 0; round < 6000; round++) {
        struct strbuf text = {0};
        for (int count = 1 + rand_r(&seed) % 5; count--;)
            strbuf_puts(&text, PICK(&seed, pieces));
        struct name_pattern pattern = {strbuf_text(&text),
                                       round % 3 ? PATTERN_REGEX : PATTERN_GLOB};
        checked += check_required_text(&pattern, &seed);
        strbuf_free(&text);
    }
    assert_true(checked > 1000);
}

static void a_format_matches_what_it_prints(void **state)
{
    static const char *const conversions[] = {"%d", "%5u", "%#x", "%08X", "%-3d", "%%"};
    static const char *const words[] = {"qp", " failed ", ": ", "7", "=0x"};
    unsigned seed = 11;

    (void)state;
    for (int round = 0; round < 2000; round++) {
        struct strbuf format = {0}, message = {0};
        strbuf_puts(&message, "[ 12.5] mlx5_0: ");
        for (int count = 1 + rand_r(&seed) % 4; count--;) {
            const char *word = PICK(&seed, words), *conversion = PICK(&seed, conversions);
            strbuf_printf(&format, "%s%s", word, conversion);
            strbuf_puts(&message, word);
            strbuf_printf(&message, conversion, rand_r(&seed) % 2000 - 1000);
        }
        if (!format_score(format.data, message.data))
            fail_msg("'%s' does not match '%s'", format.data, message.data);
        strbuf_free(&format);
        strbuf_free(&message);
    }
}

static void a_format_matches_nothing_else(void **state)
{
    (void)state;
    assert_int_equal(format_score("qp %d failed", "mlx5_0: qp -3 failed"), 10);
    assert_int_equal(format_score("from %pI4:%u", "from 10.0.0.1:4420"), 6);
    assert_int_equal(format_score("%s: down", ": down"), 6);
    assert_int_equal(format_score("qp %d failed", "qp seven failed"), 0);
    assert_int_equal(format_score("qp %d failed", "qp 7 failed again"), 0);
    assert_int_equal(format_score("qp%d", "qp"), 0);
}

static void distances_count_each_kind_of_slip(void **state)
{
    (void)state;
    assert_int_equal(edit_distance("ib_post_recv", "IB_POST_RECV", 3), 0);
    assert_int_equal(edit_distance("ib_post_rcev", "ib_post_recv", 3), 1);
    assert_int_equal(edit_distance("ibpost_recvv", "ib_post_recv", 3), 2);
    assert_int_equal(edit_distance("ib_post_send", "ib_poll_recv", 3), 3);
}

static void positions_are_told_from_names(void **state)
{
    struct arena arena = {0};
    uint32_t line, column;
    const char *path;

    (void)state;
    assert_true(parse_position(&arena, "core/cma.c:12:3:", &path, &line, &column));
    assert_string_equal(path, "core/cma.c");
    assert_int_equal(line, 12);
    assert_int_equal(column, 3);
    assert_true(parse_position(&arena, "cma.c:12", &path, &line, &column));
    assert_int_equal(column, 0);
    assert_false(parse_position(&arena, "cma.c:create_qp", &path, &line, &column));
    assert_false(parse_position(&arena, ":12", &path, &line, &column));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrowing_loses_no_match),
        cmocka_unit_test(a_format_matches_what_it_prints),
        cmocka_unit_test(a_format_matches_nothing_else),
        cmocka_unit_test(distances_count_each_kind_of_slip),
        cmocka_unit_test(positions_are_told_from_names),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
