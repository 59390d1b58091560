/* Checks that a body keeps the promises of ir/ir.h. On a fault, `err` names the body, the line
 * and the broken rule. */
#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "base/error.h"
#include "ir/ir.h"

/* What makes a body safe to walk: indexes in range, operands present, lvalues where they are
 * needed, and every backward edge leading to a loop head. The decoder checks this. */
bool ir_verify_shape(const struct ir_body *body, struct error *err);

/* That, and the types of operands, `address_taken` and the order of blocks. */
bool ir_verify(const struct ir_body *body, struct error *err);

#endif
