#include "indexer/outcome.h"

static void put_ids(struct strbuf *out, const id_vec *ids)
{
    put_varint(out, ids->count);
    VEC_EACH (id, ids)
        put_u64(out, *id);
}

static id_vec get_ids(struct reader *in, struct arena *arena)
{
    size_t count = get_count(in);
    id_vec ids = {ARENA_ARRAY(arena, int64_t, count), count, count};
    for (size_t i = 0; i < count; i++)
        ids.items[i] = (int64_t)get_u64(in);
    return ids;
}

static const char *copy_string(struct reader *in, struct arena *arena)
{
    const char *text = get_string(in);
    return arena_strdup(arena, text ? text : "");
}

void outcome_encode(const struct outcome *outcome, struct strbuf *out)
{
    put_ids(out, &outcome->parts);
    put_ids(out, &outcome->probes);
    put_u64(out, outcome->pch);
    put_varint(out, outcome->error_count);
    put_varint(out, outcome->errors.count);
    VEC_EACH (error, &outcome->errors) {
        put_string(out, error->location);
        put_varint(out, error->line);
        put_varint(out, error->column);
        put_string(out, error->message);
    }
}

struct outcome outcome_decode(struct reader *in, struct arena *arena)
{
    struct outcome outcome = {.parts = get_ids(in, arena)};
    outcome.probes = get_ids(in, arena);
    outcome.pch = (int64_t)get_u64(in);
    outcome.error_count = get_varint(in);
    for (size_t left = get_count(in); left; left--) {
        struct parse_error error = {.location = copy_string(in, arena)};
        error.line = get_varint(in);
        error.column = get_varint(in);
        error.message = copy_string(in, arena);
        VEC_PUSH_IN(arena, &outcome.errors, error);
    }
    return outcome;
}

void delivery_encode(const struct delivery *delivery, struct strbuf *out)
{
    outcome_encode(&delivery->outcome, out);
    put_u64(out, delivery->probes_id);
    put_blob(out, delivery->probes, delivery->probes_length);
    put_varint(out, delivery->parts.count);
    VEC_EACH (part, &delivery->parts) {
        put_u64(out, part->id);
        put_string(out, part->location);
        put_u64(out, part->content);
        put_u64(out, part->meaning);
        put_blob(out, part->links, part->links_length);
        put_blob(out, part->bytes, part->length);
    }
}

struct delivery delivery_decode(struct reader *in, struct arena *arena)
{
    struct delivery delivery = {.outcome = outcome_decode(in, arena)};
    delivery.probes_id = (int64_t)get_u64(in);
    delivery.probes = get_blob(in, &delivery.probes_length);
    for (size_t left = get_count(in); left; left--) {
        struct stored_part part = {.id = (int64_t)get_u64(in)};
        part.location = get_string(in);
        part.content = get_u64(in);
        part.meaning = get_u64(in);
        part.links = get_blob(in, &part.links_length);
        part.bytes = get_blob(in, &part.length);
        VEC_PUSH_IN(arena, &delivery.parts, part);
    }
    return delivery;
}
