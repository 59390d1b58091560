/* The base protocol: headers, an empty line, and a body of Content-Length bytes.
 *
 * After a fault, reading goes on at the next Content-Length line. JSON cannot hold one, so a body
 * that is too long is skipped without trusting its length, and one that is too short is noticed. */
#ifndef LSP_FRAMING_H
#define LSP_FRAMING_H

#include "base/strbuf.h"

enum {
    BODY_SIZE_LIMIT = 128 << 20
};

/* Zeroed, it stands at the start of a stream. */
struct framer {
    size_t searched; /* bytes at the front of the input that hold no later header */
    bool is_lost;
};

struct frame {
    const char *body; /* points into the input; NULL if there is none */
    size_t length;
    const char *fault; /* or NULL */
};

/* Returns how many bytes at the front of `input` are used up; call it again without them. With 0,
 * it needs more input first. */
size_t framer_next(struct framer *framer, const char *input, size_t length, struct frame *frame);

void frame_append(struct strbuf *output, const char *body, size_t length);

#endif
