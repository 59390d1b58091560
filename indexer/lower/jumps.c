/* Labels, goto, and asm, which can jump too. */
#include <string.h>

#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/outline.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/statement.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

static struct destination *label_of(struct builder *b, CXCursor statement)
{
    struct destination *label = map_get(&b->labels, (uintptr_t)statement.data[1]);
    if (!label) {
        label = ARENA_NEW(b->arena, struct destination);
        label->block = add_block(b);
        map_put(&b->labels, (uintptr_t)statement.data[1], label);
    }
    return label;
}

static const char *name_of(struct builder *b, const struct ast *label)
{
    return take_string(b->arena, clang_getCursorSpelling(label->cursor));
}

void enter_label(struct builder *b, const struct ast *node)
{
    struct destination *label = label_of(b, node->cursor);
    struct ir_pos pos = position_of(b, node);
    const char *name = name_of(b, node);
    label->cleanups = b->cleanups;
    label->block->ir.label = is_spelled_at(b, pos, name) ? name : NULL;
    enter(b, label->block, pos);
}

static void go_to(struct builder *b, CXCursor statement, enum ir_exit_origin origin,
                  struct ir_pos pos)
{
    const struct destination *label = label_of(b, statement);
    if (b->cleanups)
        VEC_PUSH_IN(b->arena, &b->gotos, (struct pending_goto){{b->current, b->cleanups}, label});
    jump(b, label->block, origin, pos);
}

void lower_goto(struct builder *b, const struct ast *node)
{
    go_to(b, clang_getCursorReferenced(node->first->cursor), IR_FROM_GOTO, position_of(b, node));
}

void finish_gotos(struct builder *b)
{
    VEC_EACH (pending, &b->gotos) {
        struct block *from = pending->from.block;
        /* A destructor may need blocks of its own. */
        b->current = is_cxx(b) ? from->next.items[0] = add_block(b) : from;
        emit_cleanups(b, pending->from.cleanups, pending->label->cleanups, from->ir.exit_pos);
        if (is_cxx(b))
            jump(b, pending->label->block, IR_FROM_FLOW, from->ir.exit_pos);
    }
}

/* Each way out of `fork` has a block of its own, for its cleanups. */
static void add_way(struct builder *b, struct block *fork, CXCursor label)
{
    add_edge(b, fork, b->current);
    go_to(b, label, IR_FROM_FLOW, fork->ir.exit_pos);
}

void lower_computed_goto(struct builder *b, const struct ast *node)
{
    lower_effects(b, node->first, USE_NONE);
    struct block *fork = end_block(b, b->label_addresses.count ? IR_ANY : IR_UNREACHABLE,
                                   IR_FROM_GOTO, position_of(b, node), NULL);
    VEC_EACH (address, &b->label_addresses)
        add_way(b, fork, clang_getCursorReferenced((*address)->cursor));
}

/* With __label__, a function can have several of one name: the nearest is meant. */
static const struct ast *label_named(struct builder *b, const struct ast *user, const char *name)
{
    const struct ast *searched = user;
    for (const struct ast *scope = user->parent; scope; searched = scope, scope = scope->parent)
        for (const struct ast *node = scope; node;
             node = node == searched ? ast_skip(node, scope) : ast_walk(node, scope))
            if (node->kind == CXCursor_LabelStmt && !strcmp(name_of(b, node), name))
                return node;
    return NULL;
}

static void lower_asm_jumps(struct builder *b, const struct ast *node, const string_vec *labels)
{
    struct block *fork = end_block(b, IR_ANY, IR_FROM_GOTO, position_of(b, node), NULL);
    struct block *after = add_block(b);
    add_edge(b, fork, after);
    VEC_EACH (name, labels) {
        const struct ast *label = label_named(b, node, *name);
        if (label)
            add_way(b, fork, label->cursor);
    }
    b->current = after;
}

/* What any asm statement can do. */
static struct asm_outline worst_asm(struct builder *b, const struct ast *node)
{
    struct asm_outline outline = {.output_count = node->child_count, .clobbers_memory = true};
    VEC_EACH (label, &b->label_statements)
        VEC_PUSH_IN(b->arena, &outline.labels, name_of(b, *label));
    b->body->unknown_count++;
    return outline;
}

static bool is_fixed_at_link_time(const struct ir_expr *value)
{
    value = ir_strip_casts(value);
    return value->kind == IR_CONST || (value->kind == IR_ADDRESS && value->left->kind == IR_STRING);
}

/* Assembly may keep the address of what it names, and call or change that. Only the file's own
 * declarations count: among all others, some would be spelled like an instruction. */
static void lower_asm_names(struct builder *b, const struct asm_outline *outline, struct ir_pos pos)
{
    struct lowering *lowering = b->lowering;
    const char *text = b->file && b->file->is_main ? outline->text : NULL;
    for (const char *name; text && (name = next_asm_name(&text, outline->text_end, b->arena));) {
        const CXCursor *named = declaration_linked_as(&lowering->linkages, name);
        if (!named || unit_place(lowering->unit, clang_getCursorLocation(*named)).file != b->file)
            continue;
        const struct ir_expr *global = make_global(b, *named, pos);
        bool is_function = global->kind == IR_FUNCTION;
        const struct ir_expr *address =
            is_function ? global : make_address(b, global, pointer_to(b->types, global->type), pos);
        emit(b, (struct ir_insn){IR_EVAL, pos, .value = address});
        emit(b, (struct ir_insn){IR_CLOBBER, pos, is_function ? NULL : global});
    }
}

void lower_asm(struct builder *b, const struct ast *node)
{
    struct asm_outline outline;
    if (!outline_asm(b, node, &outline))
        outline = worst_asm(b, node);

    struct ir_pos pos = position_of(b, node);
    VEC(const struct ir_expr *) outputs = {0};
    unsigned index = 0;
    AST_EACH_CHILD (operand, node) {
        if (!is_expression(operand) || operand->kind == CXCursor_AddrLabelExpr)
            continue;
        const struct ir_expr *value = lower_expr(b, operand, USE_VALUE);
        if (index++ < outline.output_count && ir_is_lvalue(value) && !is_implicit_cast(operand))
            VEC_PUSH_IN(b->arena, &outputs, value);
        else if (!is_fixed_at_link_time(value))
            emit(b, (struct ir_insn){IR_EVAL, pos, .value = as_value(b, value)});
    }
    lower_asm_names(b, &outline, pos);
    VEC_EACH (output, &outputs)
        emit(b, (struct ir_insn){IR_CLOBBER, pos, *output});
    if (outline.clobbers_memory)
        emit(b, (struct ir_insn){IR_CLOBBER, pos});
    if (outline.labels.count)
        lower_asm_jumps(b, node, &outline.labels);
}
