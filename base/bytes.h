/* The building blocks of our binary formats: varints, ids and strings. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdint.h>

#include "base/strbuf.h"

void put_varint(struct strbuf *out, uint64_t value);
void put_signed(struct strbuf *out, int64_t value);
/* Eight bytes, little-endian: shorter than a varint for hashes. */
void put_u64(struct strbuf *out, uint64_t value);
void put_blob(struct strbuf *out, const void *bytes, size_t length);
/* NULL is kept apart from "". */
void put_string(struct strbuf *out, const char *text);

/* Reading past the end or a malformed item sets `damaged` and yields zeros from then on, so one
 * check after decoding is enough. */
struct reader {
    const uint8_t *next, *end;
    bool damaged;
};

struct reader reader_of(const void *bytes, size_t length);
uint64_t get_varint(struct reader *in);
int64_t get_signed(struct reader *in);
uint64_t get_u64(struct reader *in);
/* A number of items that take a byte or more each: one that cannot fit is damage. */
size_t get_count(struct reader *in);
/* These two point into the reader's bytes. */
const void *get_blob(struct reader *in, size_t *length);
const char *get_string(struct reader *in);

/* Zstandard. Both replace the contents of `out`; bytes_expand is false on damage. */
void bytes_compress(const void *bytes, size_t length, struct strbuf *out);
bool bytes_expand(const void *bytes, size_t length, struct strbuf *out);

#endif
