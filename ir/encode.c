/* Writes the format of ir/format.h. Table rows are shared by content, never by address, so the
 * bytes do not depend on how the builder shared its nodes. */
#include <string.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/map.h"
#include "ir/codec.h"
#include "ir/format.h"

struct table {
    struct strbuf rows;
    struct map by_address, by_content;
    uint64_t count;
};

struct encoder {
    struct table strings, types, fields, globals;
    struct strbuf content;
    struct ir_pos pos;
    uint64_t expr_count;
    bool is_placeless; /* for ir_hash_body(): the bytes do not decode */
};

static void put_symbol(const struct encoder *enc, struct strbuf *out, symbol_id symbol)
{
    if (!enc->is_placeless)
        put_u64(out, (uint64_t)symbol);
}

static uint64_t known_row(const struct table *table, const void *item)
{
    const struct map_entry *entry = map_find(&table->by_address, (uintptr_t)item);
    return entry ? (uint64_t)entry->number : 0;
}

/* Numbers the row that was written from `start` on, and takes it back if it is a repeat. */
static uint64_t close_row(struct table *table, const void *item, size_t start)
{
    uint64_t hash = hash_bytes(0, table->rows.data + start, table->rows.length - start);
    struct map_entry *entry = map_entry(&table->by_content, hash);
    if (entry->number)
        strbuf_truncate(&table->rows, start);
    else
        entry->number = (int64_t)++table->count;
    map_entry(&table->by_address, (uintptr_t)item)->number = entry->number;
    return (uint64_t)entry->number;
}

static uint64_t string_row(struct encoder *enc, const char *text)
{
    uint64_t row = text ? known_row(&enc->strings, text) : 0;
    if (row || !text)
        return row;
    size_t start = enc->strings.rows.length;
    strbuf_add(&enc->strings.rows, text, strlen(text) + 1);
    return close_row(&enc->strings, text, start);
}

static uint64_t type_row(struct encoder *enc, const struct ir_type *type)
{
    uint64_t row = type ? known_row(&enc->types, type) : 0;
    if (row || !type)
        return row;
    uint64_t target = type_row(enc, type->target);
    struct strbuf *out = &enc->types.rows;
    size_t start = out->length;
    put_varint(out, type->kind);
    put_varint(out, FLAG(0, type->is_signed) | FLAG(1, type->is_const) |
                        FLAG(2, type->is_volatile) | FLAG(3, type->symbol));
    put_signed(out, type->size);
    put_varint(out, string_row(enc, type->name));
    put_varint(out, string_row(enc, type->typedefs));
    if (type->symbol)
        put_symbol(enc, out, type->symbol);
    put_varint(out, target);
    return close_row(&enc->types, type, start);
}

static uint64_t field_row(struct encoder *enc, const struct ir_field *field)
{
    uint64_t row = known_row(&enc->fields, field);
    if (row)
        return row;
    struct strbuf *out = &enc->fields.rows;
    size_t start = out->length;
    put_symbol(enc, out, field->symbol);
    put_varint(out, string_row(enc, field->name));
    put_varint(out, string_row(enc, field->owner));
    put_varint(out, field->bit_offset);
    put_varint(out, field->bit_width);
    put_varint(out, field->in_union);
    put_varint(out, type_row(enc, field->type));
    return close_row(&enc->fields, field, start);
}

static uint64_t global_row(struct encoder *enc, const struct ir_global *global)
{
    uint64_t row = known_row(&enc->globals, global);
    if (row)
        return row;
    struct strbuf *out = &enc->globals.rows;
    size_t start = out->length;
    put_symbol(enc, out, global->symbol);
    put_varint(out, string_row(enc, global->name));
    put_varint(out, FLAG(0, global->is_weak));
    return close_row(&enc->globals, global, start);
}

static void put(struct encoder *enc, uint64_t number)
{
    put_varint(&enc->content, number);
}

static void put_tag(struct encoder *enc, unsigned kind, struct ir_pos pos)
{
    if (enc->is_placeless)
        pos = enc->pos;
    unsigned form = pos.line != enc->pos.line       ? TAG_OTHER_LINE
                    : pos.column != enc->pos.column ? TAG_SAME_LINE
                                                    : TAG_SAME_POSITION;
    put(enc, kind << TAG_KIND_SHIFT | form);
    if (form == TAG_OTHER_LINE)
        put_signed(&enc->content, (int64_t)pos.line - enc->pos.line);
    if (form != TAG_SAME_POSITION)
        put(enc, pos.column);
    enc->pos = pos;
}

static void put_payload(struct encoder *enc, const struct ir_expr *expr)
{
    switch (expr->kind) {
    case IR_CONST:
        if (!enc->is_placeless || !expr->constant.name ||
            strcmp(expr->constant.name, "__LINE__") != 0)
            put_signed(&enc->content, (int64_t)expr->constant.value);
        put(enc, expr->constant.origin);
        put(enc, string_row(enc, expr->constant.name));
        break;
    case IR_STRING:
        put(enc, expr->string.bytes != NULL);
        if (expr->string.bytes)
            put_blob(&enc->content, expr->string.bytes, expr->string.length);
        break;
    case IR_LOCAL:
        put(enc, expr->local);
        break;
    case IR_FUNCTION:
    case IR_GLOBAL:
        put(enc, global_row(enc, expr->global));
        break;
    case IR_MEMBER:
        put(enc, field_row(enc, expr->field));
        break;
    case IR_POINTER_ADD:
    case IR_POINTER_DIFF:
        put_signed(&enc->content, expr->scale);
        break;
    case IR_CAST:
        put(enc, expr->is_explicit);
        break;
    default:
        break;
    }
}

static void put_expr(struct encoder *enc, const struct ir_expr *expr)
{
    if (!expr)
        return;
    enc->expr_count++;
    put_tag(enc, expr->kind, expr->pos);
    put(enc, type_row(enc, expr->type));
    put_payload(enc, expr);
    put_expr(enc, expr->left);
    put_expr(enc, expr->right);
}

static void put_names(struct encoder *enc, const char **names, uint32_t count)
{
    put(enc, count);
    for (uint32_t i = 0; i < count; i++)
        put(enc, string_row(enc, names[i]));
}

static void put_call(struct encoder *enc, const struct ir_call *call)
{
    put_expr(enc, call->callee);
    put(enc, call->arg_count);
    for (uint32_t i = 0; i < call->arg_count; i++)
        put_expr(enc, call->args[i]);
    put_names(enc, call->param_names, call->param_count);
    if (!enc->is_placeless || call->from_macro)
        put(enc, string_row(enc, call->written_as));
    if (!enc->is_placeless)
        put_names(enc, call->written_args, call->written_arg_count);
    put(enc, FLAG(0, call->from_macro) | FLAG(1, call->is_cleanup) | FLAG(2, call->never_returns) |
                 FLAG(3, call->cast_to_void) | FLAG(4, call->may_throw) |
                 FLAG(5, call->is_guarded));
}

static void put_insn(struct encoder *enc, const struct ir_insn *insn)
{
    put_tag(enc, insn->kind << 2 | FLAG(0, insn->target) | FLAG(1, insn->value), insn->pos);
    put_expr(enc, insn->target);
    put_expr(enc, insn->value);
    if (insn->kind == IR_CALL)
        put_call(enc, insn->call);
    else if (insn->kind == IR_OPAQUE)
        put(enc, string_row(enc, insn->reason));
}

static void put_block(struct encoder *enc, const struct ir_block *block)
{
    put(enc, block->insn_count);
    for (uint32_t i = 0; i < block->insn_count; i++)
        put_insn(enc, &block->insns[i]);
    put_tag(enc, block->exit, block->exit_pos);
    put(enc, block->origin << 2 | FLAG(0, block->value) | FLAG(1, block->is_loop_head));
    put(enc, string_row(enc, block->label));
    put_expr(enc, block->value);
    put(enc, block->next_count);
    for (uint32_t i = 0; i < block->next_count; i++)
        put(enc, block->next[i]);
    for (uint32_t i = 0; block->exit == IR_SWITCH && i + 1 < block->next_count; i++) {
        put_signed(&enc->content, (int64_t)block->cases[i].low);
        put(enc, block->cases[i].high - block->cases[i].low);
    }
}

static void free_table(struct table *table)
{
    strbuf_free(&table->rows);
    map_free(&table->by_address);
    map_free(&table->by_content);
}

static void finish(struct encoder *enc, struct strbuf *out)
{
    put_varint(out, enc->strings.count);
    put_blob(out, strbuf_text(&enc->strings.rows), enc->strings.rows.length);
    free_table(&enc->strings);
    struct table *tables[] = {&enc->types, &enc->fields, &enc->globals};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        put_varint(out, tables[i]->count);
        strbuf_add(out, strbuf_text(&tables[i]->rows), tables[i]->rows.length);
        free_table(tables[i]);
    }
    put_varint(out, enc->expr_count);
    strbuf_add(out, enc->content.data, enc->content.length);
    strbuf_free(&enc->content);
}

static void encode_body(const struct ir_body *body, bool is_placeless, struct strbuf *out)
{
    struct encoder enc = {.is_placeless = is_placeless};
    put_symbol(&enc, &enc.content, body->symbol);
    put(&enc, string_row(&enc, body->name));
    put(&enc, string_row(&enc, body->written_name));
    put(&enc, FLAG(0, body->is_initializer) | FLAG(1, body->is_static) | FLAG(2, body->is_inline) |
                  FLAG(3, body->is_variadic) | FLAG(4, body->has_errors) | FLAG(5, body->is_weak) |
                  FLAG(6, body->is_exposed) | FLAG(7, body->is_constructor) |
                  FLAG(8, body->is_destructor));
    put_tag(&enc, 0, body->end);
    put_tag(&enc, 0, body->pos);
    put(&enc, type_row(&enc, body->type));
    put(&enc, body->param_count);
    put(&enc, body->reachable_count);
    put(&enc, body->unknown_count);
    put(&enc, body->local_count);
    for (uint32_t i = 0; i < body->local_count; i++) {
        const struct ir_local *local = &body->locals[i];
        put_tag(&enc,
                FLAG(0, local->address_taken) | FLAG(1, local->from_macro) |
                    FLAG(2, local->is_reference),
                local->pos);
        put(&enc, string_row(&enc, local->name));
        put(&enc, type_row(&enc, local->type));
    }
    put(&enc, body->block_count);
    for (uint32_t i = 0; i < body->block_count; i++)
        put_block(&enc, &body->blocks[i]);
    finish(&enc, out);
}

void ir_encode_body(const struct ir_body *body, struct strbuf *out)
{
    encode_body(body, false, out);
}

uint64_t ir_hash_body(const struct ir_body *body)
{
    struct strbuf bytes = {0};
    encode_body(body, true, &bytes);
    uint64_t hash = hash_bytes(0, bytes.data, bytes.length);
    strbuf_free(&bytes);
    return hash;
}

void ir_encode_layout(const struct ir_layout *layout, struct strbuf *out)
{
    struct encoder enc = {0};
    put_u64(&enc.content, (uint64_t)layout->symbol);
    put(&enc, string_row(&enc, layout->name));
    put(&enc, layout->is_union);
    put(&enc, layout->size);
    put(&enc, layout->field_count);
    for (uint32_t i = 0; i < layout->field_count; i++)
        put(&enc, field_row(&enc, &layout->fields[i]));
    finish(&enc, out);
}
