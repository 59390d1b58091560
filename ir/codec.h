/* The stored form of bodies and layouts. Equal input gives equal bytes. */
#ifndef IR_CODEC_H
#define IR_CODEC_H

#include "base/error.h"
#include "base/strbuf.h"
#include "ir/ir.h"

/* Both append to `out`. */
void ir_encode_body(const struct ir_body *body, struct strbuf *out);
void ir_encode_layout(const struct ir_layout *layout, struct strbuf *out);

/* A hash of what the body does. It leaves out positions, `__LINE__` and the spacing of the text,
 * and takes symbols by their names: so it stays when code moves, even to another file. */
uint64_t ir_hash_body(const struct ir_body *body);

/* Maps each symbol as it is decoded. An object is a function or variable. */
struct ir_binder {
    symbol_id (*bind)(const void *context, symbol_id symbol, bool is_object);
    const void *context;
    bool is_version_1; /* the bytes are from a database of that format */
};

/* The result lives in `arena` and does not point into `bytes`. Any bytes are safe to decode: on
 * damage the result is NULL. `binder` may be NULL. Safe to call from several threads. */
struct ir_body *ir_decode_body(const void *bytes, size_t length, const struct ir_binder *binder,
                               struct arena *arena, struct error *err);
struct ir_layout *ir_decode_layout(const void *bytes, size_t length, const struct ir_binder *binder,
                                   struct arena *arena, struct error *err);

#endif
