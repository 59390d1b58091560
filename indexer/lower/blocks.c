/* The graph as it is built: locals, instructions and edges. */
#include "indexer/lower/blocks.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

const struct ir_expr *add_local(struct builder *b, struct local local)
{
    struct ir_expr *use = make_expr(b, IR_LOCAL, local.ir.type, local.ir.pos, NULL, NULL);
    use->local = (uint32_t)b->locals.count;
    VEC_PUSH_IN(b->arena, &b->locals, local);
    return use;
}

const struct ir_expr *add_temporary(struct builder *b, const struct ir_type *type,
                                    struct ir_pos pos)
{
    return add_local(b, (struct local){.ir = {.type = type, .pos = pos}, .is_stable = true});
}

void emit(struct builder *b, struct ir_insn insn)
{
    b->effect_count++;
    if (!b->body->is_initializer)
        VEC_PUSH_IN(b->arena, &b->current->insns, insn);
    else if (insn.kind == IR_ASSIGN)
        VEC_PUSH_IN(b->arena, &b->blocks.items[0]->insns, insn);
}

void emit_assign(struct builder *b, struct ir_pos pos, const struct ir_expr *target,
                 const struct ir_expr *value)
{
    if (target->type->kind != IR_TYPE_ARRAY)
        value = converted(b, value, target->type);
    emit(b, (struct ir_insn){IR_ASSIGN, pos, target, value});
}

static bool reads_through_pointer(const struct ir_expr *expr, bool is_read)
{
    if (!expr)
        return false;
    if (is_read && ir_is_lvalue(expr) && (expr->kind == IR_DEREF || expr->type->is_volatile))
        return true;
    bool is_part = expr->kind == IR_MEMBER || expr->kind == IR_INDEX;
    return reads_through_pointer(expr->left, is_part ? is_read : expr->kind != IR_ADDRESS) ||
           reads_through_pointer(expr->right, true);
}

void emit_read(struct builder *b, const struct ir_expr *value)
{
    if (value->type->kind != IR_TYPE_VOID && reads_through_pointer(value, true))
        emit(b, (struct ir_insn){IR_EVAL, value->pos, .value = value});
}

const struct ir_expr *emit_opaque(struct builder *b, const struct ast *node, const char *reason)
{
    struct ir_pos pos = position_of(b, node);
    b->body->unknown_count++;
    emit(b, (struct ir_insn){IR_OPAQUE, pos, .reason = reason});
    return make_unknown(b, is_expression(node) ? value_type_of(b, node) : &void_type, pos);
}

const struct ir_expr *in_temporary(struct builder *b, const struct ir_expr *value)
{
    const struct ir_expr *temporary = add_temporary(b, value->type, value->pos);
    emit_assign(b, value->pos, temporary, value);
    return temporary;
}

const struct ir_expr *saved(struct builder *b, const struct ir_expr *value)
{
    return value->type->kind == IR_TYPE_VOID || is_stable(b, value) ? value
                                                                    : in_temporary(b, value);
}

struct block *add_block(struct builder *b)
{
    struct block *block = ARENA_NEW(b->arena, struct block);
    block->ir.exit = IR_UNREACHABLE;
    VEC_PUSH_IN(b->arena, &b->blocks, block);
    return block;
}

void add_edge(struct builder *b, struct block *from, struct block *to)
{
    VEC_PUSH_IN(b->arena, &from->next, to);
    to->entries++;
}

struct block *end_block(struct builder *b, enum ir_exit_kind exit, enum ir_exit_origin origin,
                        struct ir_pos pos, const struct ir_expr *value)
{
    struct block *block = b->current;
    block->rank = (uint32_t)b->blocks.count;
    block->ir.exit = exit;
    block->ir.origin = origin;
    block->ir.exit_pos = pos;
    block->ir.value = value;
    if (exit != IR_JUMP) {
        b->effect_count++;
        b->branch_count++;
    }
    b->current = add_block(b);
    return block;
}

void jump(struct builder *b, struct block *to, enum ir_exit_origin origin, struct ir_pos pos)
{
    add_edge(b, end_block(b, IR_JUMP, origin, pos, NULL), to);
}

void enter(struct builder *b, struct block *block, struct ir_pos pos)
{
    jump(b, block, IR_FROM_FLOW, pos);
    b->current = block;
}
