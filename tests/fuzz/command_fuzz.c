/* Whatever a command line holds, no flag that writes a file or loads code is kept. */
#include <string.h>

#include "base/words.h"
#include "indexer/discover/flags.h"
#include "tests/fuzz/fuzz.h"

static void check_flags(const string_vec *flags)
{
    static const char *const FORBIDDEN[] = {"-M", "-o", "-W", "-X", "-fplugin", "-save", "-B"};
    VEC_EACH (flag, flags) {
        REQUIRE(**flag == '-');
        for (size_t i = 0; i < COUNT_OF(FORBIDDEN); i++)
            REQUIRE(!starts_with(*flag, FORBIDDEN[i]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    const char *text = arena_strndup(&arena, (const char *)data, size);
    string_vec words = {0};
    split_words(text, &arena, &words);
    string_vec flags = read_compiler_flags(&words, "/no/such", &arena);
    check_flags(&flags);

    while (text && *text) {
        words = (string_vec){0};
        const char *next = split_command(text, &arena, &words);
        REQUIRE(!next || next > text);
        struct compiler_call call = read_compiler_call(&words, "/no/such", &arena);
        check_flags(&call.flags);
        text = next;
    }
    arena_free(&arena);
    return 0;
}
