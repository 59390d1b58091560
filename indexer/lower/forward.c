/* Macros copy their arguments into locals so as to evaluate them once. Where such a copy is read
 * once, by the very next instruction, the value takes its place: container_of(p->q, ...) becomes
 * one expression. A copy that nothing reads is dropped. */
#include "indexer/lower/finish.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

struct forwarding {
    struct builder *builder;
    uint32_t *mentions; /* of each local, as a target too */
    uint32_t local;
    const struct ir_expr *value;
    bool is_done;
};

static void count_mention(void *context, const struct ir_expr *expr)
{
    uint32_t *mentions = context;
    if (expr->kind == IR_LOCAL)
        mentions[expr->local]++;
}

static const struct ir_expr *substituted(struct forwarding *step, const struct ir_expr *expr,
                                         bool is_read, unsigned depth)
{
    if (!expr || step->is_done)
        return expr;
    if (expr->kind == IR_LOCAL) {
        step->is_done = is_read && expr->local == step->local && !expr->type->is_volatile &&
                        depth + depth_of_expr(step->value) < IR_DEPTH_LIMIT / 2;
        return step->is_done ? step->value : expr;
    }
    bool takes_object =
        expr->kind == IR_ADDRESS || expr->kind == IR_MEMBER || expr->kind == IR_INDEX;
    const struct ir_expr *left = substituted(step, expr->left, !takes_object, depth + 1);
    const struct ir_expr *right = substituted(step, expr->right, true, depth + 1);
    if (!step->is_done)
        return expr;
    step->is_done = depth_of_expr(expr) < IR_DEPTH_LIMIT / 2;
    if (!step->is_done)
        return expr;
    struct ir_expr *copy = make_expr(step->builder, expr->kind, expr->type, expr->pos, left, right);
    *copy = *expr;
    copy->left = left;
    copy->right = right;
    return copy;
}

static void substitute_in(struct forwarding *step, struct ir_insn *insn)
{
    if (insn->kind == IR_CALL) {
        struct ir_call *call = (struct ir_call *)insn->call;
        call->callee = substituted(step, call->callee, true, 0);
        for (uint32_t i = 0; i < call->arg_count; i++)
            call->args[i] = substituted(step, call->args[i], true, 0);
    }
    insn->value = substituted(step, insn->value, true, 0);
    insn->target = substituted(step, insn->target, false, 0);
}

/* How often the hidden local that `insn` sets is mentioned elsewhere; -1 if it sets none. */
static int64_t other_mentions(const struct forwarding *step, const struct ir_insn *insn)
{
    if (insn->kind != IR_ASSIGN || insn->target->kind != IR_LOCAL)
        return -1;
    const struct ir_local *local = &step->builder->locals.items[insn->target->local].ir;
    bool is_hidden = !local->name || local->from_macro;
    return is_hidden && is_scalar(local->type) ? (int64_t)step->mentions[insn->target->local] - 1
                                               : -1;
}

/* Moves the values that end `block` into `user`, or into the block's exit if that is NULL. */
static void forward_into(struct forwarding *step, struct block *block, struct ir_insn *user)
{
    while (block->insns.count) {
        const struct ir_insn *last = &VEC_LAST(&block->insns);
        if (other_mentions(step, last) != 1)
            return;
        step->local = last->target->local;
        step->value = last->value;
        step->is_done = false;
        if (user)
            substitute_in(step, user);
        else
            block->ir.value = substituted(step, block->ir.value, true, 0);
        if (!step->is_done)
            return;
        block->insns.count--;
    }
}

static void forward_in_block(struct forwarding *step, struct block *block)
{
    size_t count = block->insns.count;
    block->insns.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct ir_insn insn = block->insns.items[i];
        if (other_mentions(step, &insn) == 0 && !insn.value->left)
            continue;
        forward_into(step, block, &insn);
        block->insns.items[block->insns.count++] = insn;
    }
    forward_into(step, block, NULL);
}

void forward_values(struct builder *b, struct block **blocks, size_t count)
{
    struct forwarding step = {b, ARENA_ARRAY(b->arena, uint32_t, b->locals.count)};
    for (size_t i = 0; i < count; i++) {
        VEC_EACH (insn, &blocks[i]->insns)
            ir_walk_insn(insn, count_mention, step.mentions);
        ir_walk_expr(blocks[i]->ir.value, count_mention, step.mentions);
    }
    for (size_t i = 0; i < count; i++)
        forward_in_block(&step, blocks[i]);
}
