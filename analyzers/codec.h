/* Stored forms that are described once, for both directions:
 *
 *     static void code_step(struct codec *codec, struct witness_step *step)
 *     {
 *         CODE_NUMBER(codec, step->line);
 *         code_string(codec, &step->text);
 *     }
 *
 * Decoded strings and blobs point into the bytes. */
#ifndef ANALYZERS_CODEC_H
#define ANALYZERS_CODEC_H

#include "analyzers/blob.h"
#include "analyzers/evidence.h"
#include "analyzers/interp/lock.h"

struct codec {
    struct strbuf *out; /* NULL when decoding */
    struct reader in;
    struct arena *arena; /* for what is decoded */
};

static inline struct codec decoder_of(struct blob blob, struct arena *arena)
{
    return (struct codec){NULL, blob_reader(blob), arena};
}

int64_t code_signed(struct codec *codec, int64_t number);
/* Of any integer type. */
#define CODE_NUMBER(codec, lvalue) \
    ((lvalue) = (__typeof__(lvalue))code_signed(codec, (int64_t)(lvalue)))

void code_flags(struct codec *codec, bool *const *flags, size_t count);
void code_string(struct codec *codec, const char **text);
void code_blob(struct codec *codec, struct blob *blob);
void code_position(struct codec *codec, struct ir_pos *pos);
void code_way(struct codec *codec, struct place *place);
void code_place(struct codec *codec, struct code_place *place);
void code_witness(struct codec *codec, witness_vec *witness);

/* A loop over the items of a VEC, which it first makes room for when decoding. */
#define CODE_EACH(codec, item, vec)                     \
    if ((codec)->out)                                   \
        put_varint((codec)->out, (vec)->count);         \
    else                                                \
        GET_ARRAY(&(codec)->in, (codec)->arena, (vec)); \
    VEC_EACH (item, vec)

#endif
