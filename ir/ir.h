/* The intermediate form: typed control-flow graphs, static initializers and record layouts.
 *
 * Expressions are trees without side effects. Calls, stores, `&&`, `||`, `?:`, `++` and statement
 * expressions become instructions and blocks, with temporaries for their values. An lvalue that
 * stands as an operand is read. Every conversion is an explicit IR_CAST. What the compiler can
 * fold is folded, but a constant keeps the name it was written with.
 *
 * A body holds everything it mentions, so it is stored and loaded alone. It lives in an arena
 * and does not change after it is built. Nodes may be shared: never identify one by its address
 * across bodies. */
#ifndef IR_IR_H
#define IR_IR_H

#include <stdbool.h>
#include <stdint.h>

/* No expression and no type is deeper than this, so both can be walked by recursion. */
enum {
    IR_DEPTH_LIMIT = 128
};

/* A row of the `symbol` table; 0 is none. Until it is stored, IR holds keys instead (db/keys.h). */
typedef int64_t symbol_id;

/* Where the user wrote it, in the body's file: for code from a macro, the macro's name. */
struct ir_pos {
    uint32_t line, column;
};

enum ir_type_kind {
    IR_TYPE_VOID,
    IR_TYPE_BOOL,
    IR_TYPE_INT, /* enums too */
    IR_TYPE_FLOAT,
    IR_TYPE_POINTER,
    IR_TYPE_ARRAY,
    IR_TYPE_STRUCT,
    IR_TYPE_UNION,
    IR_TYPE_FUNCTION,
    IR_TYPE_OTHER, /* vectors, complex numbers */
    IR_TYPE_KIND_COUNT
};

struct ir_type {
    enum ir_type_kind kind;
    bool is_signed, is_const, is_volatile;
    /* In bytes; -1 if unknown. Also -1 for a record that is only pointed to, since that depends
     * on what else was included: look its layout up by name. */
    int64_t size;
    const char *name;     /* tag of a record or enum, else its typedef's name; or NULL */
    const char *typedefs; /* the typedef chain as written, "net32_t __be32 __u32"; or NULL */
    symbol_id symbol;     /* the enum, or the record where `size` is known */
    const struct ir_type *target; /* pointee, element or result */
};

/* One member. An anonymous struct or union is no step of its own: its members belong to the
 * named record around it, with offsets from that record's start. */
struct ir_field {
    symbol_id symbol;
    const char *name, *owner; /* "status", "ib_wc" */
    uint64_t bit_offset;
    uint32_t bit_width; /* 0 unless it is a bit-field */
    bool in_union;      /* it shares bytes with another member */
    const struct ir_type *type;
};

struct ir_layout {
    symbol_id symbol;
    const char *name;
    bool is_union;
    uint64_t size;
    struct ir_field *fields;
    uint32_t field_count;
};

/* A function, or a variable of static storage (a static local too). */
struct ir_global {
    symbol_id symbol;
    const char *name;
    bool is_weak; /* the linker may leave it undefined, at address 0 */
};

enum ir_expr_kind {
    IR_UNKNOWN, /* any value of its type: floats, va_arg, what could not be lowered */
    IR_CONST,
    IR_FUNCTION, /* its address */
    /* Lvalues. */
    IR_STRING, /* an array of char */
    IR_LOCAL,
    IR_GLOBAL,
    IR_DEREF,  /* *left; p[i] is *(p + i) */
    IR_MEMBER, /* left.field; p->f is (*p).f */
    IR_INDEX,  /* left[right], where left is an lvalue of array type */
    /* Operators. */
    IR_ADDRESS, /* &left, and an array's decay to a pointer */
    IR_CAST,
    IR_NEGATE,
    IR_COMPLEMENT,
    IR_NOT,
    IR_ADD,
    IR_SUB,
    IR_MUL,
    IR_DIV,
    IR_MOD,
    IR_SHL,
    IR_SHR,
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_EQ,
    IR_NE,
    IR_LT,
    IR_LE,
    IR_GT,
    IR_GE,
    IR_POINTER_ADD,  /* left + right * scale bytes; a subtraction has a negative scale */
    IR_POINTER_DIFF, /* (left - right) / scale */
    IR_EXPR_KIND_COUNT
};

/* How a constant was made. */
enum ir_const_origin {
    IR_CONST_NUMBER,
    IR_CONST_ENUMERATOR,
    IR_CONST_MACRO,
    IR_CONST_SIZEOF, /* sizeof, or arithmetic on one: a count of bytes */
    IR_CONST_OFFSETOF,
    IR_CONST_MOVED_FROM, /* the NULL that a smart pointer is left with */
    IR_CONST_ORIGIN_COUNT
};

struct ir_expr {
    enum ir_expr_kind kind;
    struct ir_pos pos;
    const struct ir_type *type;
    const struct ir_expr *left, *right;
    union {
        struct {
            uint64_t value; /* sign-extended if the type is signed */
            enum ir_const_origin origin;
            /* "IB_QPT_RC", "GFP_KERNEL", "A|B"; for offsetof "ib_qp.device"; or NULL */
            const char *name;
        } constant;
        struct {
            const char *bytes; /* NULL if it depends on who includes the header */
            uint32_t length;   /* without the final NUL */
        } string;
        uint32_t local; /* index into ir_body.locals */
        const struct ir_global *global;
        const struct ir_field *field;
        int64_t scale;
        bool is_explicit; /* IR_CAST: the source has the cast */
    };
};

/* The name of the type of a key of a C++ map, which stands where an index would. */
#define IR_MAP_KEY "map key"

struct ir_local {
    const char *name; /* NULL for a temporary */
    const struct ir_type *type;
    struct ir_pos pos;
    bool address_taken; /* some IR_ADDRESS names it or a part of it */
    bool from_macro;    /* declared by a macro's body: its name means nothing to the reader */
    bool is_reference;  /* a pointer that C++ follows without saying so, as it does `this` */
    /* The IR_ASSIGN or IR_CALL that gives it its value, if nothing else can; otherwise NULL. */
    const struct ir_insn *definition;
};

struct ir_call {
    const struct ir_expr *callee; /* IR_FUNCTION, or any pointer for an indirect call */
    const struct ir_expr **args;  /* converted to the parameters' types */
    uint32_t arg_count;
    /* The callee's names for its parameters, from its first declaration that has them. A name
     * may be NULL; a variadic call has more arguments than parameters. */
    const char **param_names;
    uint32_t param_count;
    /* The name that stands at the instruction's position: the callee's own, or the macro whose
     * expansion holds the call. For an indirect call outside a macro, the callee's text. */
    const char *written_as;
    /* The text of the arguments that follow `written_as`: the macro's, if it is one. */
    const char **written_args;
    uint32_t written_arg_count;
    bool from_macro;    /* `written_as` is a macro */
    bool is_cleanup;    /* made at the end of a scope: a destructor, __attribute__((cleanup)) */
    bool is_guarded;    /* a lock guard makes it, and so undoes it on every path */
    bool may_throw;     /* it ends its block, with IR_MAY_THROW */
    bool never_returns; /* declared noreturn */
    bool cast_to_void;  /* `(void)f()`: the result is dropped on purpose */
};

enum ir_insn_kind {
    IR_ASSIGN,  /* target = value; records are copied whole */
    IR_ZERO,    /* every byte of target becomes 0, as before an initializer list */
    IR_DECLARE, /* the local `target` comes into scope without a value */
    IR_CALL,    /* target = call(...); target is a temporary, or NULL if the result is dropped */
    IR_EVAL,    /* `value` is read and dropped: an asm input, `(void)x` */
    IR_CLOBBER, /* target gets any value (an asm output); without one, all escaped memory does */
    IR_OPAQUE,  /* could not be lowered, and may do anything; `reason` says what it was */
    IR_INSN_KIND_COUNT
};

struct ir_insn {
    enum ir_insn_kind kind;
    struct ir_pos pos;
    const struct ir_expr *target, *value;
    union {
        const struct ir_call *call;
        const char *reason;
    };
};

enum ir_exit_kind {
    IR_JUMP,        /* to next[0] */
    IR_BRANCH,      /* to next[0] if `value` is not zero, else to next[1] */
    IR_SWITCH,      /* to next[i] if `value` is in cases[i]; the last of `next` is the default */
    IR_ANY,         /* to any of `next`: asm goto, computed goto */
    IR_RETURN,      /* `value` may be NULL */
    IR_UNREACHABLE, /* after a call that never returns */
    IR_THROW,       /* an exception leaves the function */
    /* To next[1] if the last call threw, else to next[0]. With the origin IR_FROM_CATCH there is no
     * call: next[0] leads to the handlers, and next[1] is for an exception that fits none. */
    IR_MAY_THROW,
    IR_EXIT_KIND_COUNT
};

/* The statement behind an exit, for reports. */
enum ir_exit_origin {
    IR_FROM_FLOW, /* nothing was written: a block's or the function's end */
    IR_FROM_IF,
    IR_FROM_LOOP, /* a loop's condition */
    IR_FROM_EXPRESSION,
    IR_FROM_SWITCH,
    IR_FROM_GOTO,
    IR_FROM_BREAK,
    IR_FROM_CONTINUE,
    IR_FROM_RETURN,
    IR_FROM_THROW,
    IR_FROM_CATCH,
    IR_EXIT_ORIGIN_COUNT
};

struct ir_case {
    uint64_t low, high; /* inclusive, in the type of the switch's value */
};

struct ir_block {
    struct ir_insn *insns;
    uint32_t insn_count;
    enum ir_exit_kind exit;
    enum ir_exit_origin origin;
    struct ir_pos exit_pos;
    const struct ir_expr *value;
    uint32_t *next; /* indexes of blocks */
    uint32_t next_count;
    struct ir_case *cases; /* next_count - 1 of them */
    const char *label;     /* the C label that starts the block, or NULL */
    bool is_loop_head;     /* the target of an edge from itself or a later block */
};

/* A function's body, or a static object's initializer.
 *
 * Blocks are in reverse post-order, from the entry at 0. Those from `reachable_count` on cannot
 * run (`if (0)`), and are kept only for the calls in them.
 *
 * An initializer is one block of IR_ASSIGNs to parts of the IR_GLOBAL; all else in the object is
 * zero. Its locals are the compound literals that it points to, and have static storage. */
struct ir_body {
    symbol_id symbol;
    const char *name;
    const char *written_name; /* for one that a macro made: the name its user wrote; or NULL */
    bool is_initializer;
    bool is_static, is_inline, is_variadic;
    bool has_errors; /* the compiler dropped code here: trust no fact */
    bool is_weak;    /* the linker may take another definition instead */
    /* It can be reached without its name in C: it is a constructor or destructor, lies in a section
     * that is read as a table, is kept for assembly, or is static with an external alias. */
    bool is_exposed;
    bool is_constructor, is_destructor; /* of the C++ class that the first parameter points to */
    struct ir_pos pos, end;
    const struct ir_type *type; /* the function's result, or the object's type */
    struct ir_local *locals;    /* the parameters come first */
    uint32_t local_count, param_count;
    struct ir_block *blocks;
    uint32_t block_count, reachable_count;
    uint32_t unknown_count; /* constructs that could not be lowered */
};

#endif
