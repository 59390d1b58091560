/* Reads the format of ir/format.h in one pass. Every count is bounded by the bytes that are left
 * and every row number by its table; the verifier then checks the shape of what was read. */
#include <string.h>

#include "base/bytes.h"
#include "ir/codec.h"
#include "ir/format.h"
#include "ir/opcodes.h"
#include "ir/verify.h"
#include "ir/walk.h"

struct decoder {
    struct reader in;
    struct arena *arena;
    const struct ir_binder *binder;
    const char **strings;
    struct ir_type *types;
    struct ir_field *fields;
    struct ir_global *globals;
    size_t string_count, type_count, field_count, global_count;
    struct ir_expr *exprs; /* the unused rest of one allocation */
    size_t exprs_left;
    struct ir_pos pos;
};

static void *damaged(struct decoder *dec)
{
    dec->in.damaged = true;
    dec->in.next = dec->in.end;
    return NULL;
}

/* Nearly every number takes one byte. */
static inline uint64_t get(struct decoder *dec)
{
    if (dec->in.next < dec->in.end && *dec->in.next < 0x80)
        return *dec->in.next++;
    return get_varint(&dec->in);
}

static inline uint64_t below(struct decoder *dec, uint64_t number, uint64_t limit)
{
    if (number < limit)
        return number;
    damaged(dec);
    return 0;
}

static inline size_t get_row(struct decoder *dec, size_t count)
{
    return below(dec, get(dec), count + 1);
}

static const char *get_name(struct decoder *dec)
{
    size_t row = get_row(dec, dec->string_count);
    return row ? dec->strings[row - 1] : NULL;
}

static const char *get_required_name(struct decoder *dec)
{
    const char *name = get_name(dec);
    return name ? name : damaged(dec);
}

static const struct ir_type *get_type(struct decoder *dec)
{
    size_t row = get_row(dec, dec->type_count);
    return row ? &dec->types[row - 1] : damaged(dec);
}

static const struct ir_field *get_field(struct decoder *dec)
{
    size_t row = get_row(dec, dec->field_count);
    return row ? &dec->fields[row - 1] : damaged(dec);
}

static const struct ir_global *get_global(struct decoder *dec)
{
    size_t row = get_row(dec, dec->global_count);
    return row ? &dec->globals[row - 1] : damaged(dec);
}

static symbol_id get_symbol(struct decoder *dec, bool is_object)
{
    symbol_id symbol = (symbol_id)get_u64(&dec->in);
    return dec->binder ? dec->binder->bind(dec->binder->context, symbol, is_object) : symbol;
}

static void read_strings(struct decoder *dec)
{
    size_t count = get_count(&dec->in);
    size_t length = 0;
    const char *stored = get_blob(&dec->in, &length);
    if (dec->in.damaged)
        return;
    const char *text = arena_strndup(dec->arena, stored, length);
    const char *end = text + length;
    dec->strings = ARENA_ARRAY(dec->arena, const char *, count);
    for (; dec->string_count < count && text < end; text += strlen(text) + 1)
        dec->strings[dec->string_count++] = text;
}

static bool is_sound_type(const struct ir_type *type)
{
    unsigned depth = 0;
    for (const struct ir_type *part = type; part && depth <= IR_DEPTH_LIMIT; part = part->target)
        depth++;
    bool needs_target = type->kind == IR_TYPE_POINTER || type->kind == IR_TYPE_ARRAY ||
                        type->kind == IR_TYPE_FUNCTION;
    bool is_scalar = ir_is_integer(type) || type->kind == IR_TYPE_POINTER;
    return depth <= IR_DEPTH_LIMIT && needs_target == (type->target != NULL) && type->size >= -1 &&
           (!is_scalar || (type->size >= 1 && type->size <= 16));
}

static void read_types(struct decoder *dec)
{
    size_t count = get_count(&dec->in);
    dec->types = ARENA_ARRAY(dec->arena, struct ir_type, count);
    for (; dec->type_count < count && !dec->in.damaged; dec->type_count++) {
        struct ir_type *type = &dec->types[dec->type_count];
        type->kind = below(dec, get(dec), IR_TYPE_KIND_COUNT);
        uint64_t flags = get(dec);
        type->is_signed = HAS_FLAG(0, flags);
        type->is_const = HAS_FLAG(1, flags);
        type->is_volatile = HAS_FLAG(2, flags);
        type->size = get_signed(&dec->in);
        type->name = get_name(dec);
        type->typedefs = get_name(dec);
        type->symbol = HAS_FLAG(3, flags) ? get_symbol(dec, false) : 0;
        size_t target = get_row(dec, dec->type_count);
        type->target = target ? &dec->types[target - 1] : NULL;
        if (!is_sound_type(type))
            damaged(dec);
    }
}

static void read_fields(struct decoder *dec)
{
    dec->field_count = get_count(&dec->in);
    dec->fields = ARENA_ARRAY(dec->arena, struct ir_field, dec->field_count);
    for (size_t i = 0; i < dec->field_count; i++) {
        struct ir_field *field = &dec->fields[i];
        field->symbol = get_symbol(dec, false);
        field->name = get_required_name(dec);
        field->owner = get_required_name(dec);
        field->bit_offset = get(dec);
        field->bit_width = (uint32_t)below(dec, get(dec), 128 + 1);
        field->in_union = get(dec);
        field->type = get_type(dec);
    }
}

static void read_globals(struct decoder *dec)
{
    dec->global_count = get_count(&dec->in);
    dec->globals = ARENA_ARRAY(dec->arena, struct ir_global, dec->global_count);
    for (size_t i = 0; i < dec->global_count; i++) {
        dec->globals[i].symbol = get_symbol(dec, true);
        dec->globals[i].name = get_required_name(dec);
        if (!dec->binder || !dec->binder->is_version_1)
            dec->globals[i].is_weak = HAS_FLAG(0, get_varint(&dec->in));
    }
}

static void read_tables(struct decoder *dec)
{
    read_strings(dec);
    read_types(dec);
    read_fields(dec);
    read_globals(dec);
    dec->exprs_left = get_count(&dec->in);
    dec->exprs = ARENA_ARRAY(dec->arena, struct ir_expr, dec->exprs_left);
}

/* Returns the tag's kind. */
static inline uint64_t get_tag(struct decoder *dec, struct ir_pos *pos)
{
    uint64_t tag = get(dec);
    if ((tag & TAG_POSITION_MASK) == TAG_OTHER_LINE)
        dec->pos.line += (uint32_t)get_signed(&dec->in);
    if ((tag & TAG_POSITION_MASK) != TAG_SAME_POSITION)
        dec->pos.column = (uint32_t)get(dec);
    *pos = dec->pos;
    return tag >> TAG_KIND_SHIFT;
}

static void read_string_literal(struct decoder *dec, struct ir_expr *expr)
{
    if (!get(dec))
        return;
    size_t length = 0;
    const char *bytes = get_blob(&dec->in, &length);
    if (dec->in.damaged)
        return;
    expr->string.bytes = arena_strndup(dec->arena, bytes, length);
    expr->string.length = (uint32_t)length;
}

static void read_payload(struct decoder *dec, struct ir_expr *expr)
{
    switch (expr->kind) {
    case IR_CONST:
        expr->constant.value = (uint64_t)get_signed(&dec->in);
        expr->constant.origin = below(dec, get(dec), IR_CONST_ORIGIN_COUNT);
        expr->constant.name = get_name(dec);
        break;
    case IR_STRING:
        read_string_literal(dec, expr);
        break;
    case IR_LOCAL:
        expr->local = (uint32_t)get(dec);
        break;
    case IR_FUNCTION:
    case IR_GLOBAL:
        expr->global = get_global(dec);
        break;
    case IR_MEMBER:
        expr->field = get_field(dec);
        break;
    case IR_POINTER_ADD:
    case IR_POINTER_DIFF:
        expr->scale = get_signed(&dec->in);
        break;
    case IR_CAST:
        expr->is_explicit = get(dec);
        break;
    default:
        break;
    }
}

static const struct ir_expr *get_expr(struct decoder *dec, unsigned depth)
{
    if (!dec->exprs_left || depth == IR_DEPTH_LIMIT)
        return damaged(dec);
    dec->exprs_left--;
    struct ir_expr *expr = dec->exprs++;
    expr->kind = below(dec, get_tag(dec, &expr->pos), IR_EXPR_KIND_COUNT);
    expr->type = get_type(dec);
    read_payload(dec, expr);
    unsigned operands = ir_opcodes[expr->kind].operands;
    if (operands > 0)
        expr->left = get_expr(dec, depth + 1);
    if (operands > 1)
        expr->right = get_expr(dec, depth + 1);
    return expr;
}

static const char **get_names(struct decoder *dec, uint32_t *count,
                              const char *(*get_one)(struct decoder *))
{
    *count = (uint32_t)get_count(&dec->in);
    const char **names = ARENA_ARRAY(dec->arena, const char *, *count);
    for (uint32_t i = 0; i < *count; i++)
        names[i] = get_one(dec);
    return names;
}

static const struct ir_call *get_call(struct decoder *dec)
{
    struct ir_call *call = ARENA_NEW(dec->arena, struct ir_call);
    call->callee = get_expr(dec, 0);
    call->arg_count = (uint32_t)get_count(&dec->in);
    call->args = ARENA_ARRAY(dec->arena, const struct ir_expr *, call->arg_count);
    for (uint32_t i = 0; i < call->arg_count; i++)
        call->args[i] = get_expr(dec, 0);
    call->param_names = get_names(dec, &call->param_count, get_name);
    call->written_as = get_required_name(dec);
    call->written_args = get_names(dec, &call->written_arg_count, get_required_name);
    uint64_t flags = get(dec);
    call->from_macro = HAS_FLAG(0, flags);
    call->is_cleanup = HAS_FLAG(1, flags);
    call->never_returns = HAS_FLAG(2, flags);
    call->may_throw = HAS_FLAG(4, flags);
    call->is_guarded = HAS_FLAG(5, flags);
    call->cast_to_void = HAS_FLAG(3, flags);
    return call;
}

static void read_insn(struct decoder *dec, struct ir_insn *insn)
{
    uint64_t tag = get_tag(dec, &insn->pos);
    insn->kind = below(dec, tag >> 2, IR_INSN_KIND_COUNT);
    insn->target = HAS_FLAG(0, tag) ? get_expr(dec, 0) : NULL;
    insn->value = HAS_FLAG(1, tag) ? get_expr(dec, 0) : NULL;
    if (insn->kind == IR_CALL)
        insn->call = get_call(dec);
    else if (insn->kind == IR_OPAQUE)
        insn->reason = get_required_name(dec);
}

static void read_block(struct decoder *dec, struct ir_block *block)
{
    block->insn_count = (uint32_t)get_count(&dec->in);
    block->insns = ARENA_ARRAY(dec->arena, struct ir_insn, block->insn_count);
    for (uint32_t i = 0; i < block->insn_count; i++)
        read_insn(dec, &block->insns[i]);
    block->exit = below(dec, get_tag(dec, &block->exit_pos), IR_EXIT_KIND_COUNT);
    uint64_t flags = get(dec);
    block->origin = below(dec, flags >> 2, IR_EXIT_ORIGIN_COUNT);
    block->is_loop_head = HAS_FLAG(1, flags);
    block->label = get_name(dec);
    block->value = HAS_FLAG(0, flags) ? get_expr(dec, 0) : NULL;
    block->next_count = (uint32_t)get_count(&dec->in);
    block->next = ARENA_ARRAY(dec->arena, uint32_t, block->next_count);
    for (uint32_t i = 0; i < block->next_count; i++)
        block->next[i] = (uint32_t)get(dec);
    if (block->exit != IR_SWITCH)
        return;
    block->cases = ARENA_ARRAY(dec->arena, struct ir_case, block->next_count);
    for (uint32_t i = 0; i + 1 < block->next_count; i++) {
        block->cases[i].low = (uint64_t)get_signed(&dec->in);
        block->cases[i].high = block->cases[i].low + get(dec);
    }
}

static void read_header(struct decoder *dec, struct ir_body *body)
{
    body->symbol = get_symbol(dec, true);
    body->name = get_required_name(dec);
    body->written_name = get_name(dec);
    uint64_t flags = get(dec);
    body->is_initializer = HAS_FLAG(0, flags);
    body->is_static = HAS_FLAG(1, flags);
    body->is_inline = HAS_FLAG(2, flags);
    body->is_variadic = HAS_FLAG(3, flags);
    body->has_errors = HAS_FLAG(4, flags);
    body->is_weak = HAS_FLAG(5, flags);
    body->is_exposed = HAS_FLAG(6, flags);
    body->is_constructor = HAS_FLAG(7, flags);
    body->is_destructor = HAS_FLAG(8, flags);
    get_tag(dec, &body->end);
    get_tag(dec, &body->pos);
    body->type = get_type(dec);
    body->param_count = (uint32_t)get(dec);
    body->reachable_count = (uint32_t)get(dec);
    body->unknown_count = (uint32_t)get(dec);
}

static void read_locals(struct decoder *dec, struct ir_body *body)
{
    body->local_count = (uint32_t)get_count(&dec->in);
    body->locals = ARENA_ARRAY(dec->arena, struct ir_local, body->local_count);
    for (uint32_t i = 0; i < body->local_count; i++) {
        struct ir_local *local = &body->locals[i];
        uint64_t flags = get_tag(dec, &local->pos);
        local->address_taken = HAS_FLAG(0, flags);
        local->from_macro = HAS_FLAG(1, flags);
        local->is_reference = HAS_FLAG(2, flags);
        local->name = get_name(dec);
        local->type = get_type(dec);
    }
}

static bool ended_well(const struct decoder *dec, struct error *err)
{
    return (!dec->in.damaged && dec->in.next == dec->in.end) ||
           error_set(err, "the stored IR is damaged");
}

struct ir_body *ir_decode_body(const void *bytes, size_t length, const struct ir_binder *binder,
                               struct arena *arena, struct error *err)
{
    struct decoder dec = {.in = reader_of(bytes, length), .arena = arena, .binder = binder};
    struct ir_body *body = ARENA_NEW(arena, struct ir_body);
    read_tables(&dec);
    read_header(&dec, body);
    read_locals(&dec, body);
    body->block_count = (uint32_t)get_count(&dec.in);
    body->blocks = ARENA_ARRAY(arena, struct ir_block, body->block_count);
    for (uint32_t i = 0; i < body->block_count && !dec.in.damaged; i++)
        read_block(&dec, &body->blocks[i]);
    if (!ended_well(&dec, err) || !ir_verify_shape(body, err))
        return NULL;
    ir_link_definitions(body);
    return body;
}

struct ir_layout *ir_decode_layout(const void *bytes, size_t length, const struct ir_binder *binder,
                                   struct arena *arena, struct error *err)
{
    struct decoder dec = {.in = reader_of(bytes, length), .arena = arena, .binder = binder};
    struct ir_layout *layout = ARENA_NEW(arena, struct ir_layout);
    read_tables(&dec);
    layout->symbol = get_symbol(&dec, false);
    layout->name = get_required_name(&dec);
    layout->is_union = get(&dec);
    layout->size = get(&dec);
    layout->field_count = (uint32_t)get_count(&dec.in);
    layout->fields = ARENA_ARRAY(arena, struct ir_field, layout->field_count);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const struct ir_field *field = get_field(&dec);
        if (field)
            layout->fields[i] = *field;
    }
    return ended_well(&dec, err) ? layout : NULL;
}
