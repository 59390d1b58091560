/* The stored form of summaries. */
#include "analyzers/interp/summary.h"

#include "base/hash.h"

bool summary_changes_locks(const struct summary *summary)
{
    for (uint32_t i = 0; summary && i < summary->outcome_count; i++)
        if (summary->outcomes[i].lock_count)
            return true;
    return false;
}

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
    put_varint(out, 2 * outcome->task_state + outcome->throws);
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
        put_varint(out, effect->copied_from);
        put_varint(out, effect->copied_from ? effect->copied_bits : 0);
    }
    put_varint(out, summary->outcome_count);
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        encode_outcome(out, &summary->outcomes[i], summary->param_count);
}

/* Zero, an error, and the rest each count whole or not at all. */
static const struct number *widened_result(const struct number *range, struct arena *arena)
{
    if (!range || range->width < 32)
        return NULL;
    const wide_int top = (wide_int)width_mask(range->width);
    const wide_int classes[][2] = {{0, 0}, {1, top - MAX_ERRNO}, {top - MAX_ERRNO + 1, top}};
    struct number *widened = NULL, class;

    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        number_between(&class, range->width, classes[i][0], classes[i][1]);
        if (number_overlaps(&class, range) && widened)
            number_join(widened, &class);
        else if (number_overlaps(&class, range))
            widened = arena_copy(arena, &class, sizeof class);
    }
    return widened;
}

struct encoded_outcome {
    struct outcome outcome;
    uint64_t hash;
};

static int compare_outcomes(const void *a, const void *b)
{
    return COMPARE(((const struct encoded_outcome *)a)->hash,
                   ((const struct encoded_outcome *)b)->hash);
}

const struct summary *summary_widened(const struct summary *summary, struct arena *arena)
{
    struct summary *widened = arena_copy(arena, summary, sizeof *summary);
    const struct number **any_params =
        ARENA_ARRAY(arena, const struct number *, summary->param_count);
    VEC(struct encoded_outcome) all = {0};
    struct strbuf bytes = {0};

    for (uint32_t i = 0; i < summary->outcome_count; i++) {
        struct outcome outcome = summary->outcomes[i];

        outcome.result = (struct summary_value){{widened_result(outcome.result.known.range, arena),
                                                 .taint = outcome.result.known.taint},
                                                NO_PARAM};
        outcome.params = any_params;
        outcome.store_count = 0;
        outcome.written_params = UINT32_MAX;
        strbuf_truncate(&bytes, 0);
        encode_outcome(&bytes, &outcome, summary->param_count);
        VEC_PUSH_IN(arena, &all,
                    (struct encoded_outcome){outcome, hash_bytes(0, bytes.data, bytes.length)});
    }
    strbuf_free(&bytes);
    VEC_SORT(&all, compare_outcomes);
    widened->outcome_count = (uint32_t)VEC_UNIQUE(&all, compare_outcomes);
    widened->outcomes = ARENA_ARRAY(arena, struct outcome, all.count);
    VEC_EACH (one, &all)
        widened->outcomes[one - all.items] = one->outcome;
    /* A pointer that walks along its object is written a little further in each round, and one
     * that was returned or stored is no longer known to be the argument. */
    widened->params =
        arena_copy(arena, summary->params, summary->param_count * sizeof *summary->params);
    for (struct param_effect *effect = widened->params;
         effect < widened->params + summary->param_count; effect++) {
        effect->copied_from = 0;
        effect->escapes = true;
        if (effect->first_byte > effect->last_byte)
            continue;
        effect->first_byte = effect->first_byte < 0 ? INT32_MIN : 0;
        effect->last_byte = INT32_MAX;
    }
    return widened;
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
    uint64_t ending = get_varint(in), task_state = ending / 2;
    outcome->throws = ending % 2;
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
        effect->copied_from = (uint8_t)get_varint(&in);
        effect->copied_bits = (uint8_t)get_varint(&in);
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
