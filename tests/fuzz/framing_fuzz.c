/* Any bytes give the same messages and faults however they are split, and a sound message after
 * them is read once the stream has found its way. Each body is also parsed and applied as an edit.
 */
#include <string.h>

#include "base/hash.h"
#include "lsp/documents.h"
#include "lsp/framing.h"
#include "lsp/methods.h"
#include "tests/fuzz/fuzz.h"

static const char LAST[] = "{\"last\":true}";

struct outcome {
    uint64_t hash;
    bool ends_well;
};

static void use_body(const struct frame *frame)
{
    static const char TEXT[] = "a\xc3\xa9\xf0\x9f\x98\x80\r\nb\rc\n";
    struct client client = {0};
    struct documents documents = {0};
    struct message message;
    struct error err;

    if (message_parse(&client, frame->body, frame->length, &message)) {
        const struct method *method = message.method ? method_named(message.method) : NULL;
        const char *uri = json_text_at(message.params, "textDocument.uri");
        const json_t *changes = json_at(message.params, "contentChanges");
        struct document *document = uri ? document_open(&documents, uri, TEXT, strlen(TEXT)) : NULL;
        if (method)
            method_check(method, message.params);
        client_read_capabilities(&client, message.params);
        for (size_t i = 0; document && i < json_array_size(changes); i++)
            document_change(&documents, document, json_array_get(changes, i), i % ENCODING_COUNT,
                            &err);
        json_decref(message.json);
    } else {
        REQUIRE(client.channel.output.length);
    }
    documents_free(&documents);
    channel_free(&client.channel);
}

static struct outcome read_in_steps(const struct strbuf *stream, size_t step)
{
    struct framer framer = {0};
    struct outcome outcome = {0};

    for (size_t taken = 0, come = 0; come < stream->length;) {
        come = stream->length - come > step ? come + step : stream->length;
        struct frame frame;
        for (size_t used;
             (used = framer_next(&framer, stream->data + taken, come - taken, &frame));) {
            taken += used;
            REQUIRE(taken <= come);
            if (frame.fault)
                outcome = (struct outcome){hash_string(outcome.hash, frame.fault)};
            if (!frame.body)
                continue;
            outcome = (struct outcome){hash_bytes(outcome.hash, frame.body, frame.length),
                                       frame.length == strlen(LAST) &&
                                           memcmp(frame.body, LAST, frame.length) == 0};
            if (step == SIZE_MAX)
                use_body(&frame);
        }
    }
    return outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct strbuf stream = {0};

    /* A header that is cut short takes the first with it, and the body that it promised can end
     * within the header of the second. */
    strbuf_add(&stream, data, size);
    frame_append(&stream, "{}", 2);
    frame_append(&stream, "{}", 2);
    frame_append(&stream, LAST, strlen(LAST));
    struct outcome whole = read_in_steps(&stream, SIZE_MAX);
    REQUIRE(whole.ends_well);
    REQUIRE(read_in_steps(&stream, 1 + size % 23).hash == whole.hash);
    strbuf_free(&stream);
    return 0;
}
