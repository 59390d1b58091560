/* The stored form of bodies and layouts. Equal input gives equal bytes. */
#ifndef IR_CODEC_H
#define IR_CODEC_H

#include "base/error.h"
#include "base/strbuf.h"
#include "ir/ir.h"

/* Both append to `out`. */
void ir_encode_body(const struct ir_body *body, struct strbuf *out);
void ir_encode_layout(const struct ir_layout *layout, struct strbuf *out);

/* Maps the id of each function and variable as it is decoded: see the `binding` table. */
struct ir_binder {
    symbol_id (*bind)(const void *context, symbol_id symbol);
    const void *context;
};

/* The result lives in `arena` and does not point into `bytes`. Any bytes are safe to decode: on
 * damage the result is NULL. `binder` may be NULL. Safe to call from several threads. */
struct ir_body *ir_decode_body(const void *bytes, size_t length, const struct ir_binder *binder,
                               struct arena *arena, struct error *err);
struct ir_layout *ir_decode_layout(const void *bytes, size_t length, struct arena *arena,
                                   struct error *err);

#endif
