/* The stored form of summaries. */
#include "analyzers/interp/summary.h"

#include "base/hash.h"

bool summary_releases_a_lock(const struct summary *summary)
{
    for (uint32_t i = 0; summary && i < summary->outcome_count; i++)
        for (uint32_t j = 0; j < summary->outcomes[i].lock_count; j++)
            if (summary->outcomes[i].locks[j].is_release)
                return true;
    return false;
}

static void encode_value(struct strbuf *out, const struct summary_value *value)
{
    known_encode(out, &value->known);
    put_signed(out, value->param);
    put_signed(out, value->offset);
}

static void encode_outcome(struct strbuf *out, const struct outcome *outcome, uint32_t param_count)
{
    encode_value(out, &outcome->result);
    for (uint32_t i = 0; i < param_count; i++) {
        put_varint(out, outcome->params[i] != NULL);
        if (outcome->params[i])
            number_encode(out, outcome->params[i]);
    }
    put_varint(out, outcome->store_count);
    for (uint32_t i = 0; i < outcome->store_count; i++) {
        const struct summary_store *store = &outcome->stores[i];
        put_varint(out, store->param);
        put_signed(out, store->bit_offset);
        put_varint(out, store->bit_size);
        put_varint(out, store->field);
        encode_value(out, &store->value);
    }
    put_varint(out, outcome->lock_count);
    for (uint32_t i = 0; i < outcome->lock_count; i++) {
        lock_encode(out, &outcome->locks[i].lock);
        put_varint(out, outcome->locks[i].is_release);
        put_varint(out, outcome->locks[i].is_certain);
    }
    put_varint(out, outcome->task_state);
    put_varint(out, outcome->written_params);
}

void summary_encode(struct strbuf *out, const struct summary *summary)
{
    put_varint(out, summary->forgets_shared);
    for (unsigned i = 0; i < FIELD_SET_WORDS; i++)
        put_varint(out, summary->written.words[i]);
    put_varint(out, summary->param_count);
    for (uint32_t i = 0; i < summary->param_count; i++) {
        const struct param_effect *effect = &summary->params[i];
        put_varint(out, effect->escapes);
        put_signed(out, effect->first_byte);
        put_signed(out, effect->last_byte);
        put_varint(out, effect->is_untyped);
        put_varint(out, effect->taint);
    }
    put_varint(out, summary->outcome_count);
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        encode_outcome(out, &summary->outcomes[i], summary->param_count);
}

static void decode_value(struct reader *in, struct summary_value *value, struct arena *arena)
{
    known_decode(in, &value->known, arena);
    value->param = (int32_t)get_signed(in);
    value->offset = get_signed(in);
}

static void decode_outcome(struct reader *in, struct outcome *outcome, uint32_t param_count,
                           struct arena *arena)
{
    decode_value(in, &outcome->result, arena);
    outcome->params = ARENA_ARRAY(arena, const struct number *, param_count);
    for (uint32_t i = 0; i < param_count; i++) {
        if (!get_varint(in))
            continue;
        struct number *range = ARENA_NEW(arena, struct number);
        number_decode(in, range);
        outcome->params[i] = range;
    }
    outcome->store_count = (uint32_t)get_count(in);
    outcome->stores = ARENA_ARRAY(arena, struct summary_store, outcome->store_count);
    for (uint32_t i = 0; i < outcome->store_count; i++) {
        struct summary_store *store = &outcome->stores[i];
        store->param = (uint32_t)get_varint(in);
        store->bit_offset = (int32_t)get_signed(in);
        store->bit_size = (uint32_t)get_varint(in);
        store->field = (uint16_t)get_varint(in);
        decode_value(in, &store->value, arena);
        in->damaged |= !store->bit_size || store->bit_size > 64;
    }
    outcome->lock_count = (uint32_t)get_count(in);
    outcome->locks = ARENA_ARRAY(arena, struct summary_lock, outcome->lock_count);
    for (uint32_t i = 0; i < outcome->lock_count; i++) {
        lock_decode(in, &outcome->locks[i].lock);
        outcome->locks[i].is_release = get_varint(in);
        outcome->locks[i].is_certain = get_varint(in);
    }
    uint64_t task_state = get_varint(in);
    in->damaged |= task_state > API_TASK_RUNNING;
    outcome->task_state = in->damaged ? API_TASK_UNCHANGED : (enum api_task_state)task_state;
    outcome->written_params = (uint32_t)get_varint(in);
}

const struct summary *summary_decode(const void *bytes, size_t length, struct arena *arena)
{
    struct reader in = reader_of(arena_copy(arena, bytes, length), length);
    struct summary *summary = ARENA_NEW(arena, struct summary);
    summary->forgets_shared = get_varint(&in);
    for (unsigned i = 0; i < FIELD_SET_WORDS; i++)
        summary->written.words[i] = get_varint(&in);
    summary->param_count = (uint32_t)get_count(&in);
    summary->params = ARENA_ARRAY(arena, struct param_effect, summary->param_count);
    for (uint32_t i = 0; i < summary->param_count; i++) {
        struct param_effect *effect = &summary->params[i];
        effect->escapes = get_varint(&in);
        effect->first_byte = (int32_t)get_signed(&in);
        effect->last_byte = (int32_t)get_signed(&in);
        effect->is_untyped = get_varint(&in);
        effect->taint = (uint8_t)get_varint(&in);
    }
    summary->outcome_count = (uint32_t)get_count(&in);
    summary->outcomes = ARENA_ARRAY(arena, struct outcome, summary->outcome_count);
    for (uint32_t i = 0; i < summary->outcome_count && !in.damaged; i++)
        decode_outcome(&in, &summary->outcomes[i], summary->param_count, arena);
    return in.damaged || in.next != in.end ? NULL : summary;
}

uint64_t summary_hash(const struct summary *summary)
{
    struct strbuf bytes = {0};
    summary_encode(&bytes, summary);
    uint64_t hash = hash_bytes(0, bytes.data, bytes.length);
    strbuf_free(&bytes);
    return hash;
}
