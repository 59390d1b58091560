/* Each cleanup in scope has one landing pad, which runs it and goes on to the pad of the next. A
 * `throw` runs them itself, as a `return` does, so that it has an exit of its own. */
#include "indexer/cxx/unwinding.h"

#include <string.h>

#include "indexer/cxx/objects.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/declaration.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/statement.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

static struct cleanup *push(struct builder *b, struct cleanup cleanup)
{
    struct cleanup *pushed = arena_copy(b->arena, &cleanup, sizeof cleanup);
    pushed->outer = b->cleanups;
    b->cleanups = pushed;
    return pushed;
}

struct cleanup *push_destructor(struct builder *b, struct object object, struct ir_pos pos)
{
    const struct class_info *class = class_of(b->types, element_of(object.type));
    if (!class || !class->needs[SPECIAL_DESTRUCTOR])
        return NULL;
    return push(b, (struct cleanup){.variable = object.at, .type = object.type, .pos = pos});
}

void make_conditional(struct builder *b, struct cleanup *cleanup)
{
    const struct full_expression *full = b->cxx.full;
    if (!full || full->branch_count == b->branch_count)
        return;
    struct ir_pos pos = cleanup->pos;
    cleanup->was_made = add_local(b, (struct local){.ir = {.type = &int_type, .pos = pos}});
    emit_assign(b, pos, cleanup->was_made, make_constant(b, &int_type, pos, 1));

    struct ir_insn reset = {IR_ASSIGN, pos, cleanup->was_made, make_constant(b, &int_type, pos, 0)};
    VEC_PUSH_IN(b->arena, &full->block->insns, reset);
    struct ir_insn *start = full->block->insns.items + full->insn_count;
    memmove(start + 1, start, (full->block->insns.count - full->insn_count - 1) * sizeof *start);
    *start = reset;
}

void run_destructor(struct builder *b, const struct cleanup *cleanup)
{
    bool was_cleaning = b->cxx.is_cleaning;
    struct block *after = cleanup->was_made ? begin_if(b, cleanup->was_made, cleanup->pos) : NULL;
    b->cxx.is_cleaning = true;
    run_special(b, SPECIAL_DESTRUCTOR, (struct object){cleanup->variable, cleanup->type}, NULL,
                cleanup->pos);
    b->cxx.is_cleaning = was_cleaning;
    if (after)
        enter(b, after, cleanup->pos);
}

void begin_full_expression(struct builder *b, struct full_expression *full)
{
    *full = (struct full_expression){b->cxx.full, b->cleanups, b->current, b->current->insns.count,
                                     b->branch_count};
    b->cxx.full = full;
}

void end_full_expression(struct builder *b, const struct full_expression *full)
{
    emit_cleanups(b, b->cleanups, full->cleanups, b->body->pos);
    b->cleanups = full->cleanups;
    b->cxx.full = full->outer;
}

static const struct cleanup *nearest_handler(const struct builder *b)
{
    const struct cleanup *cleanup = b->cleanups;
    while (cleanup && cleanup->variable)
        cleanup = cleanup->outer;
    return cleanup;
}

bool is_in_try(const struct builder *b)
{
    return nearest_handler(b) != NULL;
}

bool can_unwind(const struct builder *b)
{
    return !b->cxx.is_cleaning && (b->cxx.may_throw || is_in_try(b));
}

static void run_while_unwinding(struct builder *b, const struct cleanup *cleanup)
{
    if (cleanup->function)
        emit_cleanups(b, cleanup, cleanup->outer, cleanup->variable->pos);
    else
        run_destructor(b, cleanup);
}

static struct block *pad_of(struct builder *b, const struct cleanup *innermost)
{
    struct block *current = b->current, *first = NULL;
    unsigned effect_count = b->effect_count, branch_count = b->branch_count;

    for (const struct cleanup *cleanup = innermost;; cleanup = cleanup->outer) {
        struct block **pad = cleanup ? &((struct cleanup *)cleanup)->pad : &b->cxx.last_pad;
        bool is_new = !*pad;
        if (is_new)
            *pad = add_block(b);
        if (first)
            jump(b, *pad, IR_FROM_FLOW, b->body->end);
        first = first ? first : *pad;
        b->current = *pad;
        if (is_new && !cleanup)
            end_block(b, IR_THROW, IR_FROM_FLOW, b->body->end, NULL);
        if (!is_new || !cleanup)
            break;
        run_while_unwinding(b, cleanup);
    }
    b->current = current;
    b->effect_count = effect_count;
    b->branch_count = branch_count;
    return first;
}

static void fork_to_pad(struct builder *b, enum ir_exit_origin origin, struct ir_pos pos)
{
    struct block *pad = pad_of(b, b->cleanups);
    struct block *block = end_block(b, IR_MAY_THROW, origin, pos, NULL);
    b->branch_count--;
    add_edge(b, block, b->current);
    add_edge(b, block, pad);
}

void add_unwind_edge(struct builder *b, struct ir_pos pos)
{
    fork_to_pad(b, IR_FROM_FLOW, pos);
}

void lower_throw(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    if (node->last) {
        const struct ir_type *type = pointer_to(b->types, &void_type);
        struct object exception =
            pointee(b, in_temporary(b, make_unknown(b, type, pos)), type_of_node(node->last));
        initialize(b, exception, &(struct argument){node->last}, pos);
    }
    if (!can_unwind(b)) {
        end_block(b, IR_UNREACHABLE, IR_FROM_FLOW, pos, NULL);
        return;
    }
    const struct cleanup *handler = nearest_handler(b);
    enter(b, add_block(b), pos);
    for (const struct cleanup *cleanup = b->cleanups; cleanup != handler; cleanup = cleanup->outer)
        run_while_unwinding(b, cleanup);
    if (handler)
        jump(b, handler->pad, IR_FROM_THROW, pos);
    else
        end_block(b, IR_THROW, IR_FROM_THROW, pos, NULL);
}

static void lower_handler(struct builder *b, const struct ast *node)
{
    if (node->first->kind == CXCursor_VarDecl) {
        const struct ast *caught = node->first;
        const struct ir_expr *variable = declare_local(b, caught->cursor, type_of(b, caught));
        emit(b, (struct ir_insn){IR_CLOBBER, variable->pos, variable});
    }
    lower_statement(b, node->last);
}

/* The type of an exception is not followed, so any handler may get it. */
void lower_try(struct builder *b, const struct ast *node)
{
    struct ir_pos pos = position_of(b, node);
    struct block *end = add_block(b);
    const struct cleanup *handlers = push(b, (struct cleanup){.pad = add_block(b)});
    lower_statement(b, node->first);
    jump(b, end, IR_FROM_FLOW, pos);
    b->cleanups = handlers->outer;

    b->current = handlers->pad;
    pos = position_of(b, node->last);
    if (can_unwind(b))
        fork_to_pad(b, IR_FROM_CATCH, pos);
    struct block *choice = end_block(b, IR_ANY, IR_FROM_CATCH, pos, NULL);
    for (const struct ast *handler = node->first->next; handler; handler = handler->next) {
        add_edge(b, choice, b->current);
        if (handler->first)
            lower_handler(b, handler);
        jump(b, end, IR_FROM_FLOW, pos);
    }
    b->current = end;
}
