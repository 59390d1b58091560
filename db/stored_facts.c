#include "db/stored_facts.h"

enum {
    FLAG_ATOMIC = 1,
    FLAG_ASSUMED = 2,
    FLAG_HIDDEN = 4,
    FLAG_CONTINUES = 8,
    FLAG_LIMIT = 16,
};

static const char *get_text(struct reader *in)
{
    const char *text = get_string(in);

    return text ? text : "";
}

void body_line_encode(struct strbuf *out, struct body_line place)
{
    put_varint(out, (uint64_t)place.body_id);
    put_varint(out, place.line);
}

struct body_line body_line_decode(struct reader *in)
{
    int64_t body_id = (int64_t)get_varint(in);

    return (struct body_line){body_id, (uint32_t)get_varint(in)};
}

static void put_circumstances(struct strbuf *out, const circumstance_vec *circumstances)
{
    put_varint(out, circumstances->count);
    VEC_EACH (item, circumstances) {
        put_varint(out, item->kind * FLAG_LIMIT + item->is_atomic * FLAG_ATOMIC +
                            item->is_assumed * FLAG_ASSUMED + item->is_hidden * FLAG_HIDDEN +
                            item->continues * FLAG_CONTINUES);
        put_string(out, item->key);
        put_string(out, item->class);
        put_varint(out, item->id);
        put_varint(out, item->continues ? item->id ^ item->via_id : 0);
        body_line_encode(out, item->via);
        body_line_encode(out, item->start);
    }
}

static circumstance_vec get_circumstances(struct reader *in, struct arena *arena)
{
    size_t count = get_count(in);
    circumstance_vec items = {ARENA_ARRAY(arena, struct circumstance, count), count, count};

    VEC_EACH (item, &items) {
        uint64_t flags = get_varint(in);

        item->kind = (enum circumstance_kind)(flags / FLAG_LIMIT % CIRCUMSTANCE_KIND_COUNT);
        item->is_atomic = flags & FLAG_ATOMIC;
        item->is_assumed = flags & FLAG_ASSUMED;
        item->is_hidden = flags & FLAG_HIDDEN;
        item->continues = flags & FLAG_CONTINUES;
        item->key = get_text(in);
        item->class = get_text(in);
        item->id = (uint32_t)get_varint(in);
        item->via_id = item->id ^ (uint32_t)get_varint(in);
        item->via = body_line_decode(in);
        item->start = body_line_decode(in);
    }
    return items;
}

void inherited_encode(struct strbuf *out, const struct inherited *inherited)
{
    put_circumstances(out, &inherited->circumstances);
    put_varint(out, inherited->left_out);
    put_varint(out, inherited->ends.count);
    VEC_EACH (end, &inherited->ends) {
        put_varint(out, end->site);
        put_varint(out, end->index * 2 + end->is_halved);
    }
}

struct inherited inherited_decode(const void *bytes, size_t length, struct arena *arena)
{
    struct reader in = reader_of(bytes, length);
    struct inherited inherited = {.circumstances = get_circumstances(&in, arena)};

    inherited.left_out = (uint32_t)get_varint(&in);
    for (size_t count = get_count(&in); count > 0; count--) {
        uint32_t site = (uint32_t)get_varint(&in);
        uint32_t index = (uint32_t)get_varint(&in);

        VEC_PUSH_IN(arena, &inherited.ends, (struct circumstance_end){site, index / 2, index % 2});
    }
    return inherited;
}

void site_facts_encode(struct strbuf *out, const struct site_facts *facts)
{
    put_varint(out, facts->site * 2 + facts->is_reached);
    put_varint(out, facts->values.count);
    VEC_EACH (fact, &facts->values) {
        put_varint(out, fact->type * 2 + fact->assumes_indexed_callers);
        put_varint(out, (uint64_t)fact->param);
        put_string(out, fact->key);
        put_string(out, fact->value);
        put_string(out, fact->symbolic);
        if (fact->type == FACT_PARAM_VALUE)
            put_varint(out, (uint64_t)fact->enumeration);
    }
    put_circumstances(out, &facts->own);
}

void site_facts_decode(struct reader *in, struct site_facts *out, struct arena *arena)
{
    uint64_t site = get_varint(in);
    size_t count = get_count(in);

    out->site = (uint32_t)(site / 2);
    out->is_reached = site % 2;
    out->values = (flow_fact_vec){ARENA_ARRAY(arena, struct flow_fact, count), count, count};
    VEC_EACH (fact, &out->values) {
        uint64_t type = get_varint(in);

        fact->type = (enum fact_type)(type / 2 % FACT_TYPE_COUNT);
        fact->assumes_indexed_callers = type % 2;
        fact->param = (int)get_varint(in);
        fact->key = get_text(in);
        fact->value = get_text(in);
        fact->symbolic = get_string(in);
        if (fact->type == FACT_PARAM_VALUE)
            fact->enumeration = (symbol_id)get_varint(in);
    }
    out->own = get_circumstances(in, arena);
}
