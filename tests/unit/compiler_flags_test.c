#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/strbuf.h"
#include "base/words.h"
#include "indexer/discover/flags.h"

static struct arena arena;

static const char *joined(const string_vec *words)
{
    struct strbuf text = {0};
    VEC_EACH (word, words)
        strbuf_printf(&text, "%s%s", word == words->items ? "" : "|", *word);
    return strbuf_finish(&text, &arena);
}

static struct compiler_call call_of(const char *command)
{
    string_vec words = {0};
    assert_true(split_words(command, &arena, &words));
    return read_compiler_call(&words, "/no/such", &arena);
}

static const char *flags_of(const char *command)
{
    struct compiler_call call = call_of(command);
    return joined(&call.flags);
}

static void quotes_are_the_shells(void **state)
{
    (void)state;
    string_vec words = {0};
    assert_true(
        split_words("a\\ b 'c \"d\"' \"e \\\"f\\\" \\n\" '' g\\\nh -DX=\\\"y\\\"", &arena, &words));
    assert_string_equal(joined(&words), "a b|c \"d\"|e \"f\" \\n||gh|-DX=\"y\"");
    assert_false(split_words("gcc 'open", &arena, &words));
}

static void a_command_ends_at_an_unquoted_separator(void **state)
{
    (void)state;
    string_vec words = {0};
    assert_string_equal(split_command("trap 'a; b' HUP; gcc", &arena, &words), " gcc");
    assert_string_equal(joined(&words), "trap|a; b|HUP");
}

static void any_quoted_words_come_back(void **state)
{
    (void)state;
    static const char ALPHABET[] = "a -\"'\\$;\n\t\xe9";
    uint32_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        struct strbuf command = {0};
        string_vec expected = {0};
        for (int count = 0; count < 4; count++) {
            struct strbuf word = {0};
            strbuf_puts(&command, " '");
            for (int length = 0; length < (round + count) % 7; length++) {
                seed = (seed * 1664525) + 1013904223;
                char byte = ALPHABET[(seed >> 16) % (sizeof ALPHABET - 1)];
                strbuf_putc(&word, byte);
                strbuf_puts(&command, byte == '\'' ? "'\\''" : (char[]){byte, 0});
            }
            strbuf_putc(&command, '\'');
            VEC_PUSH_IN(&arena, &expected, strbuf_finish(&word, &arena));
        }
        string_vec words = {0};
        assert_true(split_words(strbuf_finish(&command, &arena), &arena, &words));
        assert_string_equal(joined(&words), joined(&expected));
    }
}

static void paths_become_absolute_and_flags_one_word(void **state)
{
    (void)state;
    assert_string_equal(flags_of("cc -I inc -I../up/./x/ -isystem /s -D A=1 -UB -include c.h a.c"),
                        "-I/no/such/inc|-I/no/up/x|-isystem/s|-DA=1|-UB|-includec.h");
    struct compiler_call call = call_of("cc -c -o x/a.o ../a.c -MF b.c");
    assert_string_equal(call.source, "/no/a.c");
    assert_string_equal(call.output, "x/a.o");
}

static void what_writes_or_is_unknown_is_dropped(void **state)
{
    (void)state;
    assert_string_equal(flags_of("cc -MD -MF -DNO -Wp,-MMD,a.d,-DYES -save-temps -fplugin=p.so "
                                 "-Werror -std=gnu77 -march=z99 -fconserve-stack -O2 a.c"),
                        "-DYES|-O2");
    assert_string_equal(flags_of("clang -Xclang -include-pch -Xclang p.pch -Xclang -include "
                                 "-Xclang p.h -Xclang -load -Xclang x.so -std=gnu23 a.c"),
                        "-includep.h|-std=gnu2x");
}

static void wrappers_and_cross_compilers(void **state)
{
    (void)state;
    assert_string_equal(
        flags_of("A=1 /usr/bin/ccache distcc /opt/bin/s390x-none-gcc-12 -nostdinc -m64"),
        "-nostdinc|--target=s390x-none");
    struct compiler_call call = call_of("s390x-none-gcc -mbig-endian -DA a.c");
    assert_string_equal(call.unavailable_target, "s390x-none");
    assert_string_equal(joined(&call.flags), "-DA");
    assert_string_equal(flags_of("musl-gcc -DA a.c"), "-DA");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_are_the_shells),
        cmocka_unit_test(a_command_ends_at_an_unquoted_separator),
        cmocka_unit_test(any_quoted_words_come_back),
        cmocka_unit_test(paths_become_absolute_and_flags_one_word),
        cmocka_unit_test(what_writes_or_is_unknown_is_dropped),
        cmocka_unit_test(wrappers_and_cross_compilers),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return failed;
}
