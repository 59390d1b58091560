/* What decodes can be printed, and encodes to bytes that decode to the same again. */
#include <string.h>

#include "ir/codec.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "tests/fuzz/fuzz.h"

static void check_body(const struct ir_body *body, struct arena *arena)
{
    struct strbuf first = {0};
    struct strbuf second = {0};
    struct error err;
    ir_verify(body, &err);
    ir_dump_body(&first, body);
    strbuf_truncate(&first, 0);

    ir_encode_body(body, &first);
    const struct ir_body *again = ir_decode_body(first.data, first.length, NULL, arena, &err);
    REQUIRE(again);
    ir_encode_body(again, &second);
    REQUIRE(first.length == second.length && !memcmp(first.data, second.data, first.length));
    strbuf_free(&first);
    strbuf_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct error err;
    const struct ir_body *body = ir_decode_body(data, size, NULL, &arena, &err);
    if (body)
        check_body(body, &arena);
    const struct ir_layout *layout = ir_decode_layout(data, size, NULL, &arena, &err);
    if (layout) {
        struct strbuf text = {0};
        ir_dump_layout(&text, layout);
        strbuf_free(&text);
    }
    arena_free(&arena);
    return 0;
}
