/* The IR as text. Everything appends to `out`. */
#ifndef IR_PRINT_H
#define IR_PRINT_H

#include "base/strbuf.h"
#include "ir/ir.h"

enum ir_style {
    /* For users, close to what they wrote: `&to_mdev(dev)->lock`, `flags & IB_SEND_INLINE`.
     * Implicit conversions are left out, and a temporary or a macro's local is shown as the
     * expression that defines it. */
    IR_AS_SOURCE,
    /* For dumps: every cast, constants by value, temporaries as `%3`. */
    IR_EXACT,
};

/* `body` is the one that holds the expression. */
void ir_print_expr(struct strbuf *out, const struct ir_body *body, const struct ir_expr *expr,
                   enum ir_style style);
void ir_print_call(struct strbuf *out, const struct ir_body *body, const struct ir_call *call,
                   enum ir_style style);
/* The expression in IR_AS_SOURCE, in `arena`. */
char *ir_expr_text(struct arena *arena, const struct ir_body *body, const struct ir_expr *expr);

/* By its typedef if it has one, else "u32", "struct ib_qp *", "u8[16]", "s32()". */
void ir_print_type(struct strbuf *out, const struct ir_type *type);
/* As a C literal, quotes included; always ASCII. */
void ir_print_string(struct strbuf *out, const char *bytes, size_t length);

/* Dumps that are stable enough to diff; docs/ir.md explains them. */
void ir_dump_body(struct strbuf *out, const struct ir_body *body);
void ir_dump_layout(struct strbuf *out, const struct ir_layout *layout);

#endif
