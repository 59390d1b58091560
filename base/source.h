/* Source text in the one form that is parsed, stored and shown: valid UTF-8, no byte-order mark,
 * lines ended by LF. Every line and column in the index refers to this form. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/error.h"
#include "base/strbuf.h"
#include "base/vec.h"

enum {
    SOURCE_SIZE_LIMIT = 64 << 20
};

/* Converts CRLF, lone CR and UTF-16 with a byte-order mark, and reads a byte that is not valid
 * UTF-8 as Latin-1. True if anything changed. */
bool source_normalise(struct strbuf *text);

typedef VEC(uint32_t) offset_vec;

/* The same. Appends to `strays`, on the heap, where each byte that was read as Latin-1 now lies. */
bool source_normalise_noting(struct strbuf *text, offset_vec *strays);

/* Reads and normalises a file. `changed` may be NULL. */
bool source_read(const char *path, struct strbuf *out, bool *changed, struct error *err);

/* The length of the valid UTF-8 sequence at `text`, or 0. */
size_t utf8_sequence_length(const char *text, size_t available);

#endif
