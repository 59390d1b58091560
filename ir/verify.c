/* Each check returns the rule that is broken, or NULL. */
#include "ir/verify.h"

#include "ir/opcodes.h"
#include "ir/walk.h"

#include <stdlib.h>

typedef const char *expr_check(const struct ir_body *body, const struct ir_expr *expr);

struct verifier {
    const struct ir_body *body;
    expr_check *check;
    const char *fault; /* the first */
    struct ir_pos pos;
};

static void note(struct verifier *verifier, struct ir_pos pos, const char *fault)
{
    if (fault && !verifier->fault) {
        verifier->fault = fault;
        verifier->pos = pos;
    }
}

static void visit_expr(void *context, const struct ir_expr *expr)
{
    struct verifier *verifier = context;
    note(verifier, expr->pos, verifier->check(verifier->body, expr));
}

static bool report(const struct verifier *verifier, struct error *err)
{
    return !verifier->fault || error_set(err, "the IR of %s is wrong at line %u: %s",
                                         verifier->body->name, verifier->pos.line, verifier->fault);
}

static const char *expr_shape(const struct ir_body *body, const struct ir_expr *expr)
{
    unsigned operands = ir_opcodes[expr->kind].operands;
    if ((expr->left != NULL) != (operands > 0) || (expr->right != NULL) != (operands > 1))
        return "wrong number of operands";
    switch (expr->kind) {
    case IR_LOCAL:
        return expr->local < body->local_count ? NULL : "no such local";
    case IR_MEMBER:
    case IR_INDEX:
    case IR_ADDRESS:
        return expr->left && ir_is_lvalue(expr->left) ? NULL : "the operand is no lvalue";
    case IR_POINTER_DIFF:
        return expr->scale > 0 ? NULL : "a difference without a scale";
    default:
        return NULL;
    }
}

static const char *insn_shape(const struct ir_insn *insn)
{
    bool has_value = insn->kind == IR_ASSIGN || insn->kind == IR_EVAL;
    if (has_value != (insn->value != NULL))
        return "a value is missing or left over";
    if (!insn->target)
        return insn->kind == IR_ASSIGN || insn->kind == IR_ZERO || insn->kind == IR_DECLARE
                   ? "the target is missing"
                   : NULL;
    if (insn->kind == IR_DECLARE || insn->kind == IR_CALL)
        return insn->target->kind == IR_LOCAL ? NULL : "the target is no local";
    return ir_is_lvalue(insn->target) ? NULL : "the target is no lvalue";
}

static bool has_operands_of_exit(const struct ir_block *block)
{
    switch (block->exit) {
    case IR_JUMP:
        return block->next_count == 1 && !block->value;
    case IR_BRANCH:
        return block->next_count == 2 && block->value;
    case IR_MAY_THROW:
        return block->next_count == 2 && !block->value;
    case IR_SWITCH:
        return block->next_count >= 1 && block->value;
    case IR_ANY:
        return block->next_count >= 1 && !block->value;
    case IR_RETURN:
        return block->next_count == 0;
    default:
        return block->next_count == 0 && !block->value;
    }
}

static const char *exit_shape(const struct ir_body *body, uint32_t index)
{
    const struct ir_block *block = &body->blocks[index];
    if (!has_operands_of_exit(block))
        return "the exit has the wrong operands";
    bool is_reachable = index < body->reachable_count;
    for (uint32_t i = 0; i < block->next_count; i++) {
        uint32_t next = block->next[i];
        if (next >= (is_reachable ? body->reachable_count : body->block_count))
            return "an edge leads to no block that can run";
        if (is_reachable && next <= index && !body->blocks[next].is_loop_head)
            return "a backward edge leads to no loop head";
    }
    return NULL;
}

bool ir_verify_shape(const struct ir_body *body, struct error *err)
{
    struct verifier verifier = {.body = body, .check = expr_shape};
    if (body->param_count > body->local_count || body->reachable_count == 0 ||
        body->reachable_count > body->block_count)
        note(&verifier, body->pos, "its counts disagree");
    for (uint32_t i = 0; i < body->block_count && !verifier.fault; i++) {
        const struct ir_block *block = &body->blocks[i];
        for (uint32_t j = 0; j < block->insn_count; j++)
            note(&verifier, block->insns[j].pos, insn_shape(&block->insns[j]));
        note(&verifier, block->exit_pos, exit_shape(body, i));
        ir_walk_block(block, visit_expr, &verifier);
    }
    return report(&verifier, err);
}

static bool is_pointer(const struct ir_expr *expr)
{
    return expr->type->kind == IR_TYPE_POINTER;
}

static bool is_scalar(const struct ir_expr *expr)
{
    return is_pointer(expr) || ir_is_integer(expr->type) || expr->type->kind == IR_TYPE_FLOAT;
}

static bool fits_type(uint64_t value, const struct ir_type *type)
{
    if (type->kind == IR_TYPE_BOOL)
        return value <= 1;
    if (type->size >= 8 || type->size < 1)
        return true;
    unsigned bits = (unsigned)type->size * 8;
    uint64_t bias = type->is_signed ? UINT64_C(1) << (bits - 1) : 0;
    return (value + bias) >> bits == 0;
}

static bool has_own_typing(const struct ir_body *body, const struct ir_expr *expr)
{
    switch (expr->kind) {
    case IR_CONST:
        return is_scalar(expr) && fits_type(expr->constant.value, expr->type);
    case IR_LOCAL:
        return ir_same_representation(expr->type, body->locals[expr->local].type);
    case IR_STRING:
        return expr->type->kind == IR_TYPE_ARRAY;
    case IR_FUNCTION:
    case IR_ADDRESS:
        return is_pointer(expr);
    case IR_DEREF:
        return is_pointer(expr->left);
    case IR_MEMBER:
        return ir_is_record(expr->left->type);
    case IR_INDEX:
        return expr->left->type->kind == IR_TYPE_ARRAY && ir_is_integer(expr->right->type);
    case IR_CAST:
    case IR_NOT:
        return is_scalar(expr) && is_scalar(expr->left);
    case IR_POINTER_ADD:
        return is_pointer(expr) && is_pointer(expr->left) && ir_is_integer(expr->right->type);
    case IR_POINTER_DIFF:
        return ir_is_integer(expr->type) && is_pointer(expr->left) && is_pointer(expr->right);
    default:
        return true;
    }
}

static bool is_well_typed(const struct ir_body *body, const struct ir_expr *expr)
{
    switch (ir_opcodes[expr->kind].typing) {
    case IR_TYPING_ARITHMETIC:
        return ir_is_integer(expr->type) && ir_same_representation(expr->type, expr->left->type) &&
               (!expr->right || ir_same_representation(expr->type, expr->right->type));
    case IR_TYPING_SHIFT:
        return ir_same_representation(expr->type, expr->left->type) &&
               ir_is_integer(expr->right->type);
    case IR_TYPING_COMPARISON:
        return ir_is_integer(expr->type) &&
               ir_same_representation(expr->left->type, expr->right->type);
    default:
        return has_own_typing(body, expr);
    }
}

static const char *expr_meaning(const struct ir_body *body, const struct ir_expr *expr)
{
    if (!is_well_typed(body, expr))
        return "an expression's type does not suit its operands";
    const struct ir_expr *root = expr->kind == IR_ADDRESS ? ir_root(expr->left) : NULL;
    if (root && root->kind == IR_LOCAL && !body->locals[root->local].address_taken)
        return "a local's address is taken unannounced";
    return NULL;
}

static const char *insn_meaning(const struct ir_body *body, const struct ir_insn *insn)
{
    if (insn->kind == IR_ASSIGN && insn->target->type->kind != IR_TYPE_ARRAY &&
        !ir_same_representation(insn->target->type, insn->value->type))
        return "an assignment converts its value";
    if (insn->kind == IR_CALL && !is_pointer(insn->call->callee))
        return "the callee is no pointer";
    if (insn->kind == IR_CALL && body->is_initializer)
        return "an initializer calls a function";
    return NULL;
}

static const char *exit_meaning(const struct ir_body *body, const struct ir_block *block)
{
    if (block->exit == IR_BRANCH && !is_scalar(block->value))
        return "the condition is no scalar";
    if (block->exit == IR_SWITCH && !ir_is_integer(block->value->type))
        return "the switch's value is no integer";
    if (block->exit == IR_RETURN && block->value &&
        !ir_same_representation(block->value->type, body->type))
        return "a return converts its value";
    return NULL;
}

/* In reverse post-order, each block but the entry has a predecessor before it. */
static void check_order(struct verifier *verifier)
{
    const struct ir_body *body = verifier->body;
    bool *entered = xcalloc(body->reachable_count, sizeof *entered);
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];
        if (i > 0 && !entered[i])
            note(verifier, block->exit_pos, "a block stands before all its predecessors");
        for (uint32_t j = 0; j < block->next_count; j++)
            entered[block->next[j]] = true;
    }
    free(entered);
}

bool ir_verify(const struct ir_body *body, struct error *err)
{
    if (!ir_verify_shape(body, err))
        return false;
    struct verifier verifier = {.body = body, .check = expr_meaning};
    for (uint32_t i = 0; i < body->block_count; i++) {
        const struct ir_block *block = &body->blocks[i];
        ir_walk_block(block, visit_expr, &verifier);
        for (uint32_t j = 0; j < block->insn_count; j++)
            note(&verifier, block->insns[j].pos, insn_meaning(body, &block->insns[j]));
        note(&verifier, block->exit_pos, exit_meaning(body, block));
    }
    check_order(&verifier);
    return report(&verifier, err);
}
