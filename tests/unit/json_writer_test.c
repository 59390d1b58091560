#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json_writer.h"

static void values_nest(void **state)
{
    struct strbuf text = {0};
    struct json_writer json = {.buffer = &text};

    (void)state;
    jw_object(&json, NULL);
    jw_array(&json, "a");
    jw_int(&json, NULL, INT64_MIN);
    jw_string(&json, NULL, NULL);
    jw_double(&json, NULL, NAN);
    jw_object(&json, NULL);
    jw_end(&json);
    jw_end(&json);
    jw_bool(&json, "b", true);
    jw_string(&json, "c", "caf\xe9 \"\\\n");
    jw_end(&json);
    assert_string_equal(text.data, "{\"a\":[-9223372036854775808,null,null,{}],\"b\":true,"
                                   "\"c\":\"caf\\u00e9 \\\"\\\\\\n\"}");
    strbuf_free(&text);
}

static void any_bytes_give_valid_json(void **state)
{
    unsigned seed = 3;

    (void)state;
    for (int round = 0; round < 20000; round++) {
        struct strbuf text = {0};
        struct json_writer json = {.buffer = &text, .for_script = true};
        char bytes[6];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)rand_r(&seed);
        jw_text(&json, NULL, bytes, sizeof bytes);
        json_t *value = json_loads(text.data, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        assert_true(json_is_string(value));
        assert_true(json_string_length(value) >= sizeof bytes);
        assert_null(strchr(text.data, '<'));
        json_decref(value);
        strbuf_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_nest),
        cmocka_unit_test(any_bytes_give_valid_json),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
