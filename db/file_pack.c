#include <string.h>

#include "base/hash.h"
#include "db/keys.h"
#include "db/packed_file.h"
#include "db/uses.h"
#include "ir/codec.h"

enum {
    /* Larger pieces compress better, and cost more when one body is wanted. */
    IR_PIECE_BYTES = 65000,
};

struct use {
    int64_t place;
    const struct part_ref *ref;
};

static int by_symbol(const void *left, const void *right)
{
    const struct use *a = left, *b = right;
    return a->ref->symbol != b->ref->symbol ? COMPARE(a->ref->symbol, b->ref->symbol)
                                            : COMPARE(a->place, b->place);
}

static int by_symbol_then_first(const void *left, const void *right)
{
    const struct use *a = left, *b = right;
    int order = by_symbol(a, b);
    return order ? order : COMPARE(a->ref, b->ref);
}

static int by_place(const void *left, const void *right)
{
    const struct use *a = left, *b = right;
    return a->place != b->place ? COMPARE(a->place, b->place) : by_symbol(a, b);
}

/* printf() would be a third of all the packing. */
static void put_decimal(struct strbuf *out, uint64_t number)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    strbuf_add(out, first, digits + sizeof digits - first);
}

static void pack_mentions(struct packed_file *file, const struct use *use, const struct use *end,
                          struct arena *arena)
{
    struct strbuf json = {0};
    for (; use < end; use++) {
        const struct part_ref *ref = use->ref;
        strbuf_putc(&json, json.length ? ',' : '[');
        int64_t place = use->place * USES_PER_PLACE + (ref->is_implied ? IMPLIED_BIT : 0);
        put_decimal(&json, place + ref->role);
        if (ref->is_also_read) {
            strbuf_putc(&json, ',');
            put_decimal(&json, place + ROLE_READ);
        }
        if (use + 1 < end && use[1].ref->symbol == ref->symbol)
            continue;
        bool is_single = !strchr(json.data, ',');
        strbuf_puts(&json, is_single ? "" : "]");
        VEC_PUSH_IN(arena, &file->mentions,
                    (struct mention){ref->symbol, arena_strdup(arena, json.data + is_single)});
        strbuf_truncate(&json, 0);
    }
    strbuf_free(&json);
}

static void pack_refs(struct packed_file *file, struct arena *arena)
{
    const struct part *part = file->rows->part;
    file->width = 1;
    VEC_EACH (ref, &part->refs)
        if (ref->pos.column >= file->width)
            file->width = (int64_t)ref->pos.column + 1;

    VEC(struct use) uses = {0};
    VEC_EACH (ref, &part->refs)
        VEC_PUSH(&uses, (struct use){ref->pos.line * file->width + ref->pos.column, ref});
    if (!uses.items)
        return;
    /* Two names at a place can be bound to one symbol. */
    VEC_SORT(&uses, by_symbol_then_first);
    VEC_UNIQUE(&uses, by_symbol);
    pack_mentions(file, uses.items, uses.items + uses.count, arena);

    VEC_SORT(&uses, by_place);
    symbol_id function = 0;
    VEC_EACH (use, &uses) {
        if (use->ref->function == function)
            continue;
        function = use->ref->function;
        bool shares_place = use > uses.items && use[-1].place == use->place;
        VEC_PUSH_IN(arena, &file->spans,
                    (struct span){use->place, shares_place ? use->ref->symbol : 0, function});
    }
    VEC_FREE(&uses);
}

/* Neighbours in the text are alike, and are often read together. */
static int by_line(const void *left, const void *right)
{
    const struct packed_ir *a = left, *b = right;
    if (a->line != b->line)
        return COMPARE(a->line, b->line);
    return a->ir->length != b->ir->length ? COMPARE(a->ir->length, b->ir->length)
                                          : memcmp(a->ir->bytes, b->ir->bytes, a->ir->length);
}

static void describe_irs(struct packed_file *file, struct arena *arena)
{
    uint64_t seed = file_key(file->rows->path);
    VEC_EACH (binding, &file->rows->bindings)
        seed = hash_number(hash_number(seed, binding->from), binding->to);

    struct arena scratch = {0};
    VEC_EACH (ir, &file->rows->part->irs) {
        struct error fault; /* `ir --verify` reports it */
        const struct ir_body *body =
            ir->is_layout ? NULL : ir_decode_body(ir->bytes, ir->length, NULL, &scratch, &fault);
        VEC_PUSH_IN(arena, &file->irs,
                    (struct packed_ir){
                        .ir = ir,
                        .key = key_of_hash(hash_bytes(seed, ir->bytes, ir->length)),
                        .hash = body ? ir_hash_body(body) : hash_bytes(0, ir->bytes, ir->length),
                        .line = body ? body->pos.line : 0,
                    });
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static void pack_irs(struct packed_file *file, struct arena *arena)
{
    describe_irs(file, arena);
    VEC_SORT(&file->irs, by_line);
    struct strbuf piece = {0};
    VEC_EACH (each, &file->irs) {
        each->piece = file->code.pieces.count;
        each->start = piece.length;
        strbuf_add(&piece, each->ir->bytes, each->ir->length);
        if (each == &VEC_LAST(&file->irs) || piece.length + each[1].ir->length > IR_PIECE_BYTES) {
            content_add_piece(&file->code, piece.data, piece.length, arena);
            strbuf_truncate(&piece, 0);
        }
    }
    strbuf_free(&piece);
}

struct packed_file *file_rows_pack(const struct file_rows *rows, struct arena *arena)
{
    struct packed_file *file = ARENA_NEW(arena, struct packed_file);
    file->rows = rows;
    file->lines = file_text_pack(rows->text, &file->text, arena);
    pack_refs(file, arena);
    pack_irs(file, arena);
    return file;
}
