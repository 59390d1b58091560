#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/lexer.h"
#include "base/map.h"
#include "base/source.h"
#include "base/vec.h"

static uint64_t next_random(uint64_t *seed)
{
    return *seed = hash_number(*seed, 1);
}

static void maps_agree_with_an_array(void **state)
{
    (void)state;
    enum {
        KEYS = 500
    };
    int64_t model[KEYS] = {0};
    struct map numbers = {0};
    struct strmap names = {0};
    uint64_t seed = 1;
    for (int step = 1; step < 5000; step++) {
        uint64_t key = next_random(&seed) % KEYS;
        char name[16];
        snprintf(name, sizeof name, "k%u", (unsigned)key);
        assert_int_equal(map_find(&numbers, key << 32) != NULL, model[key] != 0);
        assert_int_equal(map_entry(&numbers, key << 32)->number, model[key]);
        assert_int_equal(strmap_entry(&names, name)->number, model[key]);
        model[key] = step;
        map_entry(&numbers, key << 32)->number = strmap_entry(&names, name)->number = step;
    }
    size_t visited = 0;
    MAP_EACH (entry, &numbers)
        visited += model[entry->key >> 32] == entry->number;
    assert_int_equal(visited, names.count);
    map_free(&numbers);
    strmap_free(&names);
}

static void sorted_arrays_are_searched(void **state)
{
    (void)state;
    id_vec ids = {0};
    for (int64_t i = 0; i < 100; i++)
        VEC_PUSH(&ids, i * 7 % 10);
    VEC_SORT(&ids, compare_ids);
    VEC_UNIQUE(&ids, compare_ids);
    assert_int_equal(ids.count, 10);
    assert_ptr_equal(VEC_SEARCH(&ids, &(int64_t){3}, compare_ids), &ids.items[3]);
    assert_null(VEC_SEARCH(&ids, &(int64_t){10}, compare_ids));
    VEC_FREE(&ids);
}

static void bytes_come_back_and_cuts_are_noticed(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (unsigned shift = 0; shift < 64; shift++) {
        uint64_t number = next_random(&seed) >> shift;
        struct strbuf out = {0};
        put_varint(&out, number);
        put_signed(&out, (int64_t)~number);
        put_string(&out, NULL);
        put_string(&out, "text");
        for (size_t length = out.length - 1; length <= out.length; length++) {
            struct reader in = reader_of(out.data, length);
            assert_int_equal(get_varint(&in), number);
            assert_int_equal(get_signed(&in), ~number);
            assert_null(get_string(&in));
            get_string(&in);
            assert_int_equal(in.damaged, length < out.length);
        }
        strbuf_free(&out);
    }
}

static void assert_normalised(const char *bytes, size_t length, const char *expected)
{
    struct strbuf text = {0};
    strbuf_add(&text, bytes, length);
    assert_true(source_normalise(&text));
    assert_string_equal(text.data, expected);
    assert_false(source_normalise(&text));
    strbuf_free(&text);
}

static void sources_get_one_form(void **state)
{
    (void)state;
    assert_normalised("a\r\nb\rc", 6, "a\nb\nc");
    assert_normalised("\xef\xbb\xbfx", 4, "x");
    assert_normalised("caf\xe9", 4, "caf\xc3\xa9");
    assert_normalised("\xff\xfex\0\r\0\n\0", 8, "x\n");
}

static void the_lexer_keeps_names_out_of_text(void **state)
{
    (void)state;
    static const char TEXT[] = "#include <a/b.h>\n#define M(x) \\\n  x /* no */\n"
                               "int n = L'\\'' + 1e+5; // no\nchar *s = \"no\\\"\"; it's\nlast";
    struct strbuf names = {0};
    struct lexer lexer = lexer_of(TEXT, sizeof TEXT - 1);
    for (struct token token; (token = lexer_next(&lexer)).kind;)
        if (token.kind == TOKEN_NAME)
            strbuf_printf(&names, "%.*s@%u:%u%s ", (int)token.length, token.text, token.line,
                          token.column, token.in_directive ? "#" : "");
    assert_string_equal(names.data, "M@2:9# x@2:11# x@3:3# n@4:5 s@5:7 it@5:19 last@6:1 ");
    strbuf_free(&names);
}

static void paths_lie_below_whole_names(void **state)
{
    (void)state;
    assert_string_equal(path_below("/a/b", "/a/b/c.h"), "c.h");
    assert_string_equal(path_below("/", "/a"), "a");
    assert_string_equal(path_below("/a", "/a"), "");
    assert_null(path_below("/a/b", "/a/bc"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_agree_with_an_array),
        cmocka_unit_test(sorted_arrays_are_searched),
        cmocka_unit_test(bytes_come_back_and_cuts_are_noticed),
        cmocka_unit_test(sources_get_one_form),
        cmocka_unit_test(the_lexer_keeps_names_out_of_text),
        cmocka_unit_test(paths_lie_below_whole_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
