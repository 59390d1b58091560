/* A body for code that the compiler skipped, from the names in it. */
#include "indexer/lower/unparsed.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/finish.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/values.h"

static void lower_use(struct builder *b, const struct written_use *use)
{
    const struct ir_expr *value;
    if (use->declaration) {
        value = as_value(b, make_global(b, *use->declaration, use->pos));
    } else {
        struct ir_global *function = ARENA_NEW(b->arena, struct ir_global);
        *function = (struct ir_global){use->symbol->id, use->symbol->name};
        value = function_by_name(b, function, use->pos);
    }
    if (value->kind == IR_FUNCTION && !use->is_called)
        emit(b, (struct ir_insn){IR_EVAL, use->pos, .value = value});
    if (use->is_called && value->type->kind == IR_TYPE_POINTER) {
        struct ir_call *call = ARENA_NEW(b->arena, struct ir_call);
        *call = (struct ir_call){.callee = value, .written_as = use->symbol->name};
        emit(b, (struct ir_insn){IR_CALL, use->pos, .call = call});
    }
    if (value->kind == IR_GLOBAL && value->type->kind == IR_TYPE_POINTER) {
        emit(b, (struct ir_insn){IR_EVAL, use->pos, .value = value});
        if (!value->type->is_const)
            emit(b, (struct ir_insn){IR_CLOBBER, use->pos, value});
    }
}

void lower_uses(struct builder *b, const written_use_vec *uses)
{
    VEC_EACH (use, uses)
        lower_use(b, use);
}

void lower_refused_call(struct builder *b, const struct ast *name)
{
    const CXCursor function = clang_getCursorReferenced(name->cursor);
    if (!b->body->is_initializer)
        lower_use(b, &(struct written_use){.symbol = unit_symbol_of(b->lowering->unit, function),
                                           .declaration = &function,
                                           .pos = position_of(b, name),
                                           .is_called = true});
}

struct ir_body *lower_nested_function(struct lowering *lowering, const struct unit_symbol *function,
                                      struct ir_pos pos, struct ir_pos end,
                                      const written_use_vec *uses, struct arena *arena)
{
    struct ir_body *body = ARENA_NEW(arena, struct ir_body);
    *body = (struct ir_body){.symbol = function->id,
                             .name = function->name,
                             .is_static = true,
                             .has_errors = true,
                             .pos = pos,
                             .end = end,
                             .type = &void_type,
                             .unknown_count = 1};
    struct builder b = {
        .lowering = lowering, .types = &lowering->types, .arena = arena, .body = body};
    b.current = add_block(&b);
    emit(&b, (struct ir_insn){IR_OPAQUE, pos, .reason = "a nested function"});
    lower_uses(&b, uses);
    end_block(&b, IR_RETURN, IR_FROM_FLOW, end, NULL);
    finish_body(&b);
    return body;
}
