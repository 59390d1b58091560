/* Small questions about the IR, and walks over it. */
#ifndef IR_WALK_H
#define IR_WALK_H

#include <stddef.h>

#include "ir/ir.h"

static inline bool ir_is_lvalue(const struct ir_expr *expr)
{
    return expr->kind >= IR_STRING && expr->kind <= IR_INDEX;
}

static inline bool ir_is_integer(const struct ir_type *type)
{
    return type->kind == IR_TYPE_INT || type->kind == IR_TYPE_BOOL;
}

static inline bool ir_is_record(const struct ir_type *type)
{
    return type->kind == IR_TYPE_STRUCT || type->kind == IR_TYPE_UNION;
}

/* It chooses among its successors, and not only by whether a call throws. */
static inline bool ir_decides(const struct ir_block *block)
{
    return block->next_count > 1 && block->exit != IR_MAY_THROW;
}

/* True if both hold the same values in the same bits, whatever their names and targets. */
bool ir_same_representation(const struct ir_type *a, const struct ir_type *b);
/* True if `name` is in the type's typedef chain. */
bool ir_has_typedef(const struct ir_type *type, const char *name);

/* NULL if the record has no such member. */
const struct ir_field *ir_field_named(const struct ir_layout *layout, const char *name);

/* The expression below any casts. */
const struct ir_expr *ir_strip_casts(const struct ir_expr *expr);
/* The object of which an lvalue is a part: what lies below its IR_MEMBERs and IR_INDEXes. */
const struct ir_expr *ir_root(const struct ir_expr *lvalue);

/* It makes one call, and decides nothing. A limit on the depth of calls does not count it. */
bool ir_is_wrapper(const struct ir_body *body);

/* Instructions and blocks that can run. */
size_t ir_size(const struct ir_body *body);

/* The function that a call names; NULL through a pointer. */
const struct ir_global *ir_callee(const struct ir_call *call);
/* The expression below casts and below the locals that only give it a name. */
const struct ir_expr *ir_resolve(const struct ir_body *body, const struct ir_expr *expr);
/* Likewise, but it stops at a local that the user wrote. */
const struct ir_expr *ir_defining(const struct ir_body *body, const struct ir_expr *expr);

/* `insn` goes over the instructions that can run. */
#define EACH_INSN(insn, body)                                                     \
    for (const struct ir_block *insn##_block = (body)->blocks;                    \
         insn##_block < (body)->blocks + (body)->reachable_count; insn##_block++) \
        for (const struct ir_insn *insn = insn##_block->insns;                    \
             insn && insn < insn##_block->insns + insn##_block->insn_count; insn++)

typedef void ir_visitor(void *context, const struct ir_expr *expr);

/* These call `visit` for every node, parents first. */
void ir_walk_expr(const struct ir_expr *expr, ir_visitor *visit, void *context);
void ir_walk_insn(const struct ir_insn *insn, ir_visitor *visit, void *context);
/* The block's instructions, then the value of its exit. */
void ir_walk_block(const struct ir_block *block, ir_visitor *visit, void *context);

/* For whoever builds a body: fills in the `definition` of its locals. */
void ir_link_definitions(struct ir_body *body);
/* For an element of a map, to which no key is too large. */
bool ir_looks_up_key(const struct ir_expr *expr);

#endif
