/* Runs a fuzz target on the named files, with any compiler. */
#include "tests/fuzz/fuzz.h"

int main(int argc, char **argv)
{
    struct strbuf input = {0};
    struct error err;
    for (int i = 1; i < argc; i++) {
        puts(argv[i]);
        fflush(stdout);
        REQUIRE(file_read(argv[i], SIZE_MAX, &input, &err));
        LLVMFuzzerTestOneInput((const uint8_t *)strbuf_text(&input), input.length);
    }
    strbuf_free(&input);
    return 0;
}
