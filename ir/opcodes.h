/* What each kind of expression looks like: one table for the codec, the printer and the verifier.
 */
#ifndef IR_OPCODES_H
#define IR_OPCODES_H

#include "ir/ir.h"

/* How an operator's type follows from its operands'. */
enum ir_typing {
    IR_TYPING_OWN,        /* by a rule of its own */
    IR_TYPING_ARITHMETIC, /* all operands have the result's type */
    IR_TYPING_SHIFT,      /* the left operand has */
    IR_TYPING_COMPARISON, /* both have one type, and the result is an int */
};

/* C's levels, from the loosest. */
enum ir_precedence {
    IR_BINDS_OR = 1,
    IR_BINDS_XOR,
    IR_BINDS_AND,
    IR_BINDS_EQUALITY,
    IR_BINDS_ORDER,
    IR_BINDS_SHIFT,
    IR_BINDS_SUM,
    IR_BINDS_PRODUCT,
    IR_BINDS_PREFIX,
    IR_BINDS_POSTFIX,
};

struct ir_opcode {
    const char *text;  /* the operator as C writes it, or a word */
    unsigned operands; /* 1: `left`; 2: `right` too */
    enum ir_precedence precedence;
    enum ir_typing typing;
};

extern const struct ir_opcode ir_opcodes[IR_EXPR_KIND_COUNT];

#endif
