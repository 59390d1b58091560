#include "ir/walk.h"

#include <string.h>

bool ir_same_representation(const struct ir_type *a, const struct ir_type *b)
{
    return a->kind == b->kind && a->size == b->size && a->is_signed == b->is_signed;
}

const struct ir_field *ir_field_named(const struct ir_layout *layout, const char *name)
{
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].name && strcmp(layout->fields[i].name, name) == 0)
            return &layout->fields[i];
    return NULL;
}

bool ir_has_typedef(const struct ir_type *type, const char *name)
{
    size_t length = strlen(name);
    for (const char *word = type->typedefs; word && *word;) {
        size_t word_length = strcspn(word, " ");
        if (word_length == length && !memcmp(word, name, length))
            return true;
        word += word_length + (word[word_length] == ' ');
    }
    return false;
}

const struct ir_expr *ir_strip_casts(const struct ir_expr *expr)
{
    while (expr->kind == IR_CAST)
        expr = expr->left;
    return expr;
}

const struct ir_expr *ir_root(const struct ir_expr *lvalue)
{
    while (lvalue->kind == IR_MEMBER || lvalue->kind == IR_INDEX)
        lvalue = lvalue->left;
    return lvalue;
}

void ir_walk_expr(const struct ir_expr *expr, ir_visitor *visit, void *context)
{
    if (!expr)
        return;
    visit(context, expr);
    ir_walk_expr(expr->left, visit, context);
    ir_walk_expr(expr->right, visit, context);
}

void ir_walk_insn(const struct ir_insn *insn, ir_visitor *visit, void *context)
{
    if (insn->kind == IR_CALL) {
        ir_walk_expr(insn->call->callee, visit, context);
        for (uint32_t i = 0; i < insn->call->arg_count; i++)
            ir_walk_expr(insn->call->args[i], visit, context);
    }
    ir_walk_expr(insn->value, visit, context);
    ir_walk_expr(insn->target, visit, context);
}

void ir_walk_block(const struct ir_block *block, ir_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < block->insn_count; i++)
        ir_walk_insn(&block->insns[i], visit, context);
    ir_walk_expr(block->value, visit, context);
}

/* Stands in `definition` for a local that is written twice, or in part. */
static const struct ir_insn several_writes;

static void note_write(struct ir_body *body, const struct ir_insn *insn)
{
    if (!insn->target || insn->kind == IR_DECLARE)
        return;
    const struct ir_expr *root = ir_root(insn->target);
    if (root->kind != IR_LOCAL)
        return;
    struct ir_local *local = &body->locals[root->local];
    bool defines = root == insn->target && (insn->kind == IR_ASSIGN || insn->kind == IR_CALL);
    local->definition = defines && !local->definition ? insn : &several_writes;
}

void ir_link_definitions(struct ir_body *body)
{
    for (uint32_t i = 0; i < body->block_count; i++)
        for (uint32_t j = 0; j < body->blocks[i].insn_count; j++)
            note_write(body, &body->blocks[i].insns[j]);
    for (uint32_t i = 0; i < body->local_count; i++) {
        struct ir_local *local = &body->locals[i];
        if (local->definition == &several_writes || local->address_taken || i < body->param_count)
            local->definition = NULL;
    }
}

bool ir_is_wrapper(const struct ir_body *body)
{
    uint32_t calls = 0;

    for (const struct ir_block *block = body->blocks;
         block < body->blocks + body->reachable_count && calls <= 1; block++) {
        if (ir_decides(block))
            return false;
        for (uint32_t i = 0; i < block->insn_count; i++)
            calls += block->insns[i].kind == IR_CALL;
    }
    return calls == 1;
}

size_t ir_size(const struct ir_body *body)
{
    size_t size = body->reachable_count;

    for (uint32_t i = 0; i < body->reachable_count; i++)
        size += body->blocks[i].insn_count;
    return size;
}

bool ir_looks_up_key(const struct ir_expr *expr)
{
    const char *name = expr->kind == IR_POINTER_ADD ? expr->right->type->name : NULL;

    return name && !strcmp(name, IR_MAP_KEY);
}

const struct ir_global *ir_callee(const struct ir_call *call)
{
    return call->callee->kind == IR_FUNCTION ? call->callee->global : NULL;
}

static const struct ir_expr *follow_locals(const struct ir_body *body, const struct ir_expr *expr,
                                           bool through_named)
{
    for (unsigned depth = 0; depth < IR_DEPTH_LIMIT; depth++) {
        const struct ir_local *local;

        expr = ir_strip_casts(expr);
        local = expr->kind == IR_LOCAL ? &body->locals[expr->local] : NULL;
        if (!local || (!through_named && local->name && !local->from_macro) || !local->definition ||
            local->definition->kind != IR_ASSIGN)
            break;
        expr = local->definition->value;
    }
    return expr;
}

const struct ir_expr *ir_resolve(const struct ir_body *body, const struct ir_expr *expr)
{
    return follow_locals(body, expr, true);
}

const struct ir_expr *ir_defining(const struct ir_body *body, const struct ir_expr *expr)
{
    return follow_locals(body, expr, false);
}
