#include "indexer/part.h"

#include <string.h>

#include "base/bytes.h"

int compare_positions(struct ir_pos a, struct ir_pos b)
{
    return a.line != b.line ? COMPARE(a.line, b.line) : COMPARE(a.column, b.column);
}

static int same_symbol(const void *a, const void *b)
{
    return COMPARE(((const struct part_symbol *)a)->id, ((const struct part_symbol *)b)->id);
}

static int same_def(const void *left, const void *right)
{
    const struct part_def *a = left, *b = right;
    int order = compare_positions(a->pos, b->pos);
    return order ? order : COMPARE(a->symbol, b->symbol);
}

/* A macro may declare and define a function in one place. */
static int better_def(const void *left, const void *right)
{
    const struct part_def *a = left, *b = right;
    int order = same_def(a, b);
    if (!order)
        order = COMPARE(a->kind == KIND_PROTOTYPE, b->kind == KIND_PROTOTYPE);
    return order ? order : COMPARE(a->value, b->value);
}

static int same_ref(const void *left, const void *right)
{
    const struct part_ref *a = left, *b = right;
    int order = compare_positions(a->pos, b->pos);
    return order ? order : COMPARE(a->symbol, b->symbol);
}

/* A macro may use its argument several times: the role that says most stands. */
static int better_ref(const void *left, const void *right)
{
    static const int RANK[ROLE_COUNT] = {
        [ROLE_CALL] = 12,    [ROLE_WRITE] = 11, [ROLE_CASE] = 10,  [ROLE_STORE] = 9,
        [ROLE_ARGUMENT] = 8, [ROLE_RETURN] = 7, [ROLE_INDEX] = 6,  [ROLE_COMPARE] = 5,
        [ROLE_ADDRESS] = 4,  [ROLE_READ] = 3,   [ROLE_EXPAND] = 2, [ROLE_TYPE] = 1,
    };
    const struct part_ref *a = left, *b = right;
    int order = same_ref(a, b);
    if (!order)
        order = COMPARE(a->is_implied, b->is_implied);
    if (!order)
        order = RANK[b->role] - RANK[a->role];
    if (!order)
        order = COMPARE(b->is_also_read, a->is_also_read);
    return order ? order : COMPARE(b->function, a->function);
}

static int same_local(const void *left, const void *right)
{
    const struct local_use *a = left, *b = right;
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->column, b->column);
}

static int same_span(const void *left, const void *right)
{
    const struct part_span *a = left, *b = right;
    int order = compare_positions(a->start, b->start);
    return order ? order : COMPARE(a->function, b->function);
}

static int same_inclusion(const void *left, const void *right)
{
    const struct part_inclusion *a = left, *b = right;
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->file_id, b->file_id);
}

static int same_ir(const void *left, const void *right)
{
    const struct part_ir *a = left, *b = right;
    if (a->symbol != b->symbol)
        return COMPARE(a->symbol, b->symbol);
    return a->length != b->length ? COMPARE(a->length, b->length)
                                  : memcmp(a->bytes, b->bytes, a->length);
}

#define TIDY(vec, better, same) (VEC_SORT(vec, better), VEC_UNIQUE(vec, same))

void part_tidy(struct part *part)
{
    TIDY(&part->symbols, same_symbol, same_symbol);
    TIDY(&part->defs, better_def, same_def);
    TIDY(&part->refs, better_ref, same_ref);
    TIDY(&part->locals, same_local, same_local);
    TIDY(&part->spans, same_span, same_span);
    TIDY(&part->inclusions, same_inclusion, same_inclusion);
    TIDY(&part->irs, same_ir, same_ir);
}

const struct part_symbol *part_symbol(const struct part *part, symbol_id id)
{
    return VEC_SEARCH(&part->symbols, &(struct part_symbol){.id = id}, same_symbol);
}

static int compare_line_to_range(const void *key, const void *element)
{
    uint32_t line = *(const uint32_t *)key;
    const struct line_range *range = element;
    return line < range->first ? -1 : line > range->last;
}

bool part_is_inactive(const struct part *part, uint32_t line)
{
    return VEC_SEARCH(&part->inactive, &line, compare_line_to_range) != NULL;
}

static void put_position(struct strbuf *out, struct ir_pos pos)
{
    put_varint(out, pos.line);
    put_varint(out, pos.column);
}

static struct ir_pos get_position(struct reader *in)
{
    uint32_t line = get_varint(in);
    return (struct ir_pos){line, get_varint(in)};
}

static void put_names(const struct part *part, struct strbuf *out)
{
    put_varint(out, part->symbols.count);
    VEC_EACH (symbol, &part->symbols) {
        put_u64(out, symbol->id);
        put_u64(out, symbol->owner_id);
        put_varint(out, symbol->kind << 2 | symbol->is_static << 1 | symbol->is_unbound);
        put_string(out, symbol->name);
        put_string(out, symbol->owner_name);
    }
    put_varint(out, part->defs.count);
    VEC_EACH (def, &part->defs) {
        put_position(out, def->pos);
        put_u64(out, def->symbol);
        put_varint(out, def->kind << 1 | def->has_value);
        put_varint(out, def->first_line);
        put_varint(out, def->last_line);
        put_string(out, def->type);
        put_string(out, def->written_name);
        put_signed(out, def->value);
    }
    put_varint(out, part->refs.count);
    VEC_EACH (ref, &part->refs) {
        put_position(out, ref->pos);
        put_u64(out, ref->symbol);
        put_u64(out, ref->function);
        put_varint(out, ref->role << 2 | ref->is_also_read << 1 | ref->is_implied);
    }
}

/* Reads a number that is below `limit` when shifted past its `flag_count` flags. */
static unsigned get_flagged(struct reader *in, unsigned flag_count, unsigned limit)
{
    uint64_t number = get_varint(in);
    if (number >> flag_count < limit)
        return number;
    in->damaged = true;
    return 0;
}

static void get_names(struct part *part, struct reader *in, struct arena *arena)
{
    for (size_t left = get_count(in); left; left--) {
        struct part_symbol symbol = {.id = (symbol_id)get_u64(in)};
        symbol.owner_id = (symbol_id)get_u64(in);
        unsigned bits = get_flagged(in, 2, KIND_COUNT);
        symbol.kind = bits >> 2;
        symbol.is_static = bits & 2;
        symbol.is_unbound = bits & 1;
        symbol.name = get_string(in);
        symbol.owner_name = get_string(in);
        VEC_PUSH_IN(arena, &part->symbols, symbol);
    }
    for (size_t left = get_count(in); left; left--) {
        struct part_def def = {.pos = get_position(in)};
        def.symbol = (symbol_id)get_u64(in);
        unsigned bits = get_flagged(in, 1, KIND_COUNT);
        def.kind = bits >> 1;
        def.has_value = bits & 1;
        def.first_line = get_varint(in);
        def.last_line = get_varint(in);
        def.type = get_string(in);
        def.written_name = get_string(in);
        def.value = get_signed(in);
        VEC_PUSH_IN(arena, &part->defs, def);
    }
    for (size_t left = get_count(in); left; left--) {
        struct part_ref ref = {.pos = get_position(in)};
        ref.symbol = (symbol_id)get_u64(in);
        ref.function = (symbol_id)get_u64(in);
        unsigned bits = get_flagged(in, 2, ROLE_COUNT);
        ref.role = bits >> 2;
        ref.is_also_read = bits & 2;
        ref.is_implied = bits & 1;
        VEC_PUSH_IN(arena, &part->refs, ref);
    }
}

static void put_code(const struct part *part, struct strbuf *out)
{
    put_varint(out, part->locals.count);
    VEC_EACH (use, &part->locals) {
        put_position(out, (struct ir_pos){use->line, use->column});
        put_varint(out, use->declared_line);
    }
    put_varint(out, part->spans.count);
    VEC_EACH (span, &part->spans) {
        put_position(out, span->start);
        put_position(out, span->end);
        put_u64(out, span->function);
    }
    put_varint(out, part->inclusions.count);
    VEC_EACH (inclusion, &part->inclusions) {
        put_varint(out, inclusion->line);
        put_u64(out, inclusion->file_id);
    }
    put_varint(out, part->irs.count);
    VEC_EACH (ir, &part->irs) {
        put_u64(out, ir->symbol);
        put_varint(out, (uint64_t)ir->unknown_count << 2 | ir->is_layout << 1 | ir->is_initializer);
        put_blob(out, ir->bytes, ir->length);
    }
}

static void get_code(struct part *part, struct reader *in, struct arena *arena)
{
    for (size_t left = get_count(in); left; left--) {
        struct ir_pos pos = get_position(in);
        VEC_PUSH_IN(arena, &part->locals, (struct local_use){pos.line, pos.column, get_varint(in)});
    }
    for (size_t left = get_count(in); left; left--) {
        struct part_span span = {.start = get_position(in)};
        span.end = get_position(in);
        span.function = (symbol_id)get_u64(in);
        VEC_PUSH_IN(arena, &part->spans, span);
    }
    for (size_t left = get_count(in); left; left--) {
        uint32_t line = get_varint(in);
        VEC_PUSH_IN(arena, &part->inclusions, (struct part_inclusion){line, (int64_t)get_u64(in)});
    }
    for (size_t left = get_count(in); left; left--) {
        struct part_ir ir = {.symbol = (symbol_id)get_u64(in)};
        uint64_t bits = get_varint(in);
        ir.unknown_count = bits >> 2;
        ir.is_layout = bits & 2;
        ir.is_initializer = bits & 1;
        ir.bytes = get_blob(in, &ir.length);
        VEC_PUSH_IN(arena, &part->irs, ir);
    }
}

void part_encode(const struct part *part, struct strbuf *out)
{
    put_names(part, out);
    put_code(part, out);
    put_varint(out, part->has_errors + 2 * part->is_cxx);
    put_varint(out, part->inactive.count);
    VEC_EACH (range, &part->inactive) {
        put_varint(out, range->first);
        put_varint(out, range->last);
    }
}

static line_range_vec intersect(const line_range_vec *a, const line_range_vec *b,
                                struct arena *arena)
{
    line_range_vec both = {0};
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        struct line_range x = a->items[i], y = b->items[j];
        struct line_range shared = {x.first > y.first ? x.first : y.first,
                                    x.last < y.last ? x.last : y.last};
        if (shared.first <= shared.last)
            VEC_PUSH_IN(arena, &both, shared);
        if (x.last < y.last)
            i++;
        else
            j++;
    }
    return both;
}

bool part_decode_into(struct part *part, const void *bytes, size_t length, bool is_first,
                      struct arena *arena)
{
    struct reader in = reader_of(bytes, length);
    get_names(part, &in, arena);
    get_code(part, &in, arena);
    uint64_t flags = get_varint(&in);
    part->has_errors |= flags % 2;
    part->is_cxx |= flags / 2 != 0;

    line_range_vec inactive = {0};
    for (size_t left = get_count(&in); left; left--) {
        uint32_t first = get_varint(&in);
        VEC_PUSH_IN(arena, &inactive, (struct line_range){first, get_varint(&in)});
    }
    part->inactive = is_first ? inactive : intersect(&part->inactive, &inactive, arena);
    return !in.damaged;
}
