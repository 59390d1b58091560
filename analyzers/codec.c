#include "analyzers/codec.h"

int64_t code_signed(struct codec *codec, int64_t number)
{
    if (!codec->out)
        return get_signed(&codec->in);
    put_signed(codec->out, number);
    return number;
}

void code_flags(struct codec *codec, bool *const *flags, size_t count)
{
    uint64_t bits = 0;

    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)*flags[i] << i;
    CODE_NUMBER(codec, bits);
    for (size_t i = 0; i < count; i++)
        *flags[i] = bits >> i & 1;
}

void code_string(struct codec *codec, const char **text)
{
    if (codec->out)
        put_string(codec->out, *text);
    else
        *text = get_string(&codec->in);
}

void code_blob(struct codec *codec, struct blob *blob)
{
    if (codec->out)
        put_blob(codec->out, blob->bytes, blob->length);
    else
        blob->bytes = get_blob(&codec->in, &blob->length);
}

void code_position(struct codec *codec, struct ir_pos *pos)
{
    CODE_NUMBER(codec, pos->line);
    CODE_NUMBER(codec, pos->column);
}

void code_way(struct codec *codec, struct place *place)
{
    CODE_NUMBER(codec, place->root);
    CODE_NUMBER(codec, place->load_count);
    CODE_NUMBER(codec, place->id);
    for (uint32_t i = 0; i <= place->load_count && i <= PLACE_MAX_LOADS; i++)
        CODE_NUMBER(codec, place->offsets[i]);
}

void code_place(struct codec *codec, struct code_place *place)
{
    CODE_NUMBER(codec, place->file_id);
    CODE_NUMBER(codec, place->line);
    CODE_NUMBER(codec, place->column);
    code_string(codec, &place->function);
}

void code_witness(struct codec *codec, witness_vec *witness)
{
    CODE_EACH (codec, step, witness) {
        code_place(codec, &step->place);
        code_string(codec, &step->text);
    }
}
