/* Any bytes become valid UTF-8, whose tokens lie in order inside the text. */
#include "base/lexer.h"
#include "base/source.h"
#include "tests/fuzz/fuzz.h"

static void lex(const char *text, size_t length)
{
    struct lexer lexer = lexer_of(text, length);
    const char *reached = text;
    uint32_t line = 1;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        REQUIRE(token.length > 0 && token.text >= reached && token.line >= line &&
                token.column > 0);
        reached = token.text + token.length;
        line = token.line;
        REQUIRE(reached <= text + length);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lex((const char *)data, size);

    struct strbuf text = {0};
    strbuf_add(&text, data, size);
    source_normalise(&text);
    for (size_t at = 0; at < text.length;) {
        size_t length = utf8_sequence_length(text.data + at, text.length - at);
        REQUIRE(length > 0 && text.data[at] != '\r');
        at += length;
    }
    lex(strbuf_text(&text), text.length);
    strbuf_free(&text);
    return 0;
}
