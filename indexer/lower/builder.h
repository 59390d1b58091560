/* What the files of the lowering share. One `struct builder` makes one body.
 *
 * Lowering an expression emits its side effects into the current block, and returns a tree that
 * is read where it is used. The sections below go from the bottom layer to the top. */
#ifndef INDEXER_LOWER_BUILDER_H
#define INDEXER_LOWER_BUILDER_H

#include "indexer/lower/lower.h"
#include "indexer/lower/types.h"
#include "ir/walk.h"

struct lowering {
    struct unit *unit;
    struct types types;
    struct linkages linkages;
    struct arena arena;
    bool has_includer_macros;
    struct map globals, callees; /* by symbol, and by declaration */
    struct map line_starts;      /* by file */
    struct strmap cleanups;      /* lower_list_cleanups(), once one is needed */
    bool has_cleanups;
    written_use_vec skipped; /* for the next function */
    const struct strmap *precompiled_cleanups;
};

struct block {
    VEC(struct ir_insn) insns;
    VEC(struct block *) next;
    struct ir_block ir; /* but for `insns` and `next` */
    uint32_t entries;   /* edges that lead here */
    uint32_t rank;      /* rises through the source */
    uint32_t order;     /* for finish_body() */
};

struct local {
    struct ir_local ir;
    bool is_stable; /* once it has its value, that never changes */
};

/* A variable with __attribute__((cleanup)) that is in scope, and those declared before it. */
struct cleanup {
    const struct cleanup *outer;
    const struct ir_global *function;
    const struct ir_expr *variable;
};

/* Where a jump leads, and what is in scope there. */
struct destination {
    struct block *block;
    const struct cleanup *cleanups;
};

/* A block that ends in a goto, whose cleanups wait until the label's scope is known. */
struct pending_goto {
    struct destination from;
    const struct destination *label;
};

typedef VEC(const struct ast *) ast_vec;

struct builder {
    struct lowering *lowering;
    struct types *types;
    struct arena *arena;
    const struct ast *root;
    struct ir_body *body;
    ir_body_vec *out;

    struct unit_file *file;
    const char *header_name; /* "/name.h" if it is in a header, else NULL */
    bool is_shared;          /* in a header, whose meaning must not depend on its includer */
    struct map positions, invocations;

    VEC(struct block *) blocks;
    struct block *current;
    VEC(struct local) locals;
    unsigned effect_count; /* instructions and branches so far */
    unsigned branch_count;
    struct map folded_at; /* positions of conditions that were constant */

    struct map variables; /* by declaration: the expression that each stands for */
    struct map changed;   /* declarations of those that are assigned, or whose address is taken */
    struct map statics;   /* declarations of those whose initializers are lowered */
    struct map labels;    /* by statement */
    ast_vec label_statements, label_addresses;
    struct outline *outline;

    const struct cleanup *cleanups;
    struct destination on_break, on_continue;
    struct open_switch *open_switch;
    VEC(struct pending_goto) gotos;
};

/* What becomes of an expression's value. */
enum use {
    USE_VALUE,
    USE_NONE,
    USE_VOID, /* none, and the source says so with a cast */
};

/* syntax.c: questions about cursors. */

bool is_expression(const struct ast *node);
bool is_implicit_cast(const struct ast *node);
/* Below parentheses, __extension__ and implicit casts. */
const struct ast *unwrapped(const struct ast *node);
/* NULL if the variable has none. */
const struct ast *initializer_of(const struct ast *variable);
/* A key for the declaration that a name refers to. */
uint64_t referent_key(const struct ast *name);
bool has_descendant(const struct ast *root, bool (*matches)(const struct ast *node));
bool is_effect(const struct ast *node);
/* Asks the compiler, which ignores side effects. */
bool evaluate(const struct ast *node, uint64_t *value);
const struct ir_type *type_of(struct builder *b, const struct ast *node);
/* libclang gives a parameter's type as it was written, so a value may seem to be an array. */
const struct ir_type *value_type_of(struct builder *b, const struct ast *node);
/* A declaration as clang prints it, in `arena`; with `is_whole`, its body or initializer too. */
char *printed(struct arena *arena, CXCursor declaration, bool is_whole);

/* spelling.c: positions, and what the user wrote there. */

struct ir_pos position_at(struct builder *b, CXSourceLocation location);
struct ir_pos position_of(struct builder *b, const struct ast *node);
/* Of the outermost macro around the node. */
struct ir_pos expansion_of(struct builder *b, const struct ast *node);
/* Of the node's last character. */
struct ir_pos end_of(struct builder *b, const struct ast *node);
uint64_t position_key(struct ir_pos pos);
bool is_name_at(struct builder *b, struct ir_pos pos);
bool is_spelled_at(struct builder *b, struct ir_pos pos, const char *name);
bool follows_bracket(struct builder *b, struct ir_pos pos);
/* Where the arguments of the macro at `pos` end. */
uint32_t last_line_of_use(struct builder *b, struct ir_pos pos);
/* The use of a macro that gives all of `node` and nothing else, as text; or NULL. */
const char *macro_behind(struct builder *b, const struct ast *node);
/* Fills in how the call is written, and returns its position. */
struct ir_pos spell_call(struct builder *b, const struct ast *node, struct ir_call *call);
/* The node's first token, even if that is in a macro's body. */
const char *first_token_of(struct builder *b, const struct ast *node);

/* values.c: expressions, folded as they are made. */

struct ir_expr *make_expr(struct builder *b, enum ir_expr_kind kind, const struct ir_type *type,
                          struct ir_pos pos, const struct ir_expr *left,
                          const struct ir_expr *right);
struct ir_expr *copy_expr(struct builder *b, const struct ir_expr *expr);
unsigned depth_of_expr(const struct ir_expr *expr);
struct ir_expr *make_constant(struct builder *b, const struct ir_type *type, struct ir_pos pos,
                              uint64_t value);
const struct ir_expr *make_unknown(struct builder *b, const struct ir_type *type,
                                   struct ir_pos pos);
/* Both take any integer operator, and convert the operands as it needs. */
const struct ir_expr *make_unary(struct builder *b, enum ir_expr_kind kind,
                                 const struct ir_type *type, struct ir_pos pos,
                                 const struct ir_expr *operand);
const struct ir_expr *make_binary(struct builder *b, enum ir_expr_kind kind,
                                  const struct ir_type *type, const struct ir_expr *left,
                                  const struct ir_expr *right);
const struct ir_expr *make_address(struct builder *b, const struct ir_expr *lvalue,
                                   const struct ir_type *type, struct ir_pos pos);
const struct ir_expr *make_deref(struct builder *b, const struct ir_expr *pointer,
                                 const struct ir_type *type, struct ir_pos pos);
const struct ir_expr *make_member(struct builder *b, const struct ir_expr *record,
                                  const struct ir_field *field, const struct ir_type *type,
                                  struct ir_pos pos);
const struct ir_expr *make_cast(struct builder *b, const struct ir_expr *value,
                                const struct ir_type *type, bool is_explicit);
/* As by assignment. */
const struct ir_expr *converted(struct builder *b, const struct ir_expr *value,
                                const struct ir_type *type);
/* An array as the address of its first element; anything else as it is. */
const struct ir_expr *as_value(struct builder *b, const struct ir_expr *expr);
/* Whether it reads nothing that can change. */
bool is_stable(const struct builder *b, const struct ir_expr *expr);

/* blocks.c: locals, instructions and edges. */

const struct ir_expr *add_local(struct builder *b, struct local local);
const struct ir_expr *add_temporary(struct builder *b, const struct ir_type *type,
                                    struct ir_pos pos);
void emit(struct builder *b, struct ir_insn insn);
void emit_assign(struct builder *b, struct ir_pos pos, const struct ir_expr *target,
                 const struct ir_expr *value);
/* Keeps a value that is dropped, if reading it can fault. */
void emit_read(struct builder *b, const struct ir_expr *value);
/* Counts a construct that cannot be lowered, and returns any value of the node's type. */
const struct ir_expr *emit_opaque(struct builder *b, const struct ast *node, const char *reason);
/* The value as it is now: in a temporary, unless it is stable. */
const struct ir_expr *saved(struct builder *b, const struct ir_expr *value);
const struct ir_expr *in_temporary(struct builder *b, const struct ir_expr *value);

struct block *add_block(struct builder *b);
void add_edge(struct builder *b, struct block *from, struct block *to);
/* Ends the current block and returns it. What follows goes into a block that nothing leads to. */
struct block *end_block(struct builder *b, enum ir_exit_kind exit, enum ir_exit_origin origin,
                        struct ir_pos pos, const struct ir_expr *value);
void jump(struct builder *b, struct block *to, enum ir_exit_origin origin, struct ir_pos pos);
/* Falls into `block`, and goes on there. */
void enter(struct builder *b, struct block *block, struct ir_pos pos);

/* finish.c, forward.c: from the builder's blocks to the body's. */

void finish_body(struct builder *b);
/* Moves the value of each hidden local that only the next instruction reads into that one. */
void forward_values(struct builder *b, struct block **blocks, size_t count);

/* expression.c, assignment.c */

/* May be an lvalue, also of array type. Never NULL: without a value, it is a void IR_UNKNOWN. */
const struct ir_expr *lower_expr(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_value(struct builder *b, const struct ast *node);
/* The same, for an operand that must keep its value while its later siblings are evaluated. */
const struct ir_expr *lower_operand(struct builder *b, const struct ast *node);
void lower_effects(struct builder *b, const struct ast *node, enum use use);
/* `left op right` for numbers and pointers. `node` has the type of the result, or of `left`. */
const struct ir_expr *lower_arithmetic(struct builder *b, enum ir_expr_kind kind,
                                       const struct ir_type *type, const struct ast *left_node,
                                       const struct ir_expr *left, const struct ir_expr *right);
enum ir_expr_kind operator_of(enum CXBinaryOperatorKind operation);
const struct ir_expr *lower_assignment(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_increment(struct builder *b, const struct ast *node, enum use use);

/* leaves.c */

const struct ir_global *global_of(struct lowering *lowering, CXCursor declaration);
/* Leaves out the length of a static local string in a header: it may hold the includer's name. */
const struct ir_type *static_type_of(struct builder *b, const struct ast *node,
                                     CXCursor declaration);
/* The address of a function, or a variable of static storage. */
const struct ir_expr *make_global(struct builder *b, CXCursor declaration, struct ir_pos pos);
const struct ir_expr *lower_name(struct builder *b, const struct ast *node);
const struct ir_expr *lower_string(struct builder *b, const struct ast *node);
/* A literal, sizeof, offsetof or a test of types. NULL if it is no constant. */
const struct ir_expr *lower_constant(struct builder *b, const struct ast *node);

/* condition.c */

struct branches {
    struct block *yes, *no;
    enum ir_exit_origin origin;
};

struct branches add_branches(struct builder *b, enum ir_exit_origin origin);
void lower_condition(struct builder *b, const struct ast *node, struct branches to);
/* Whether the node has the form of WARN_ON(), which is lowered as the condition that it is. */
bool is_reported_condition(struct builder *b, const struct ast *node);
/* These are `&&` and `||`, `?:` with or without its middle, and _Generic. */
const struct ir_expr *lower_logical(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_choice(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_generic(struct builder *b, const struct ast *node, enum use use);

/* call.c */

const struct ir_expr *lower_call(struct builder *b, const struct ast *node, enum use use);
const struct ir_expr *lower_atomic(struct builder *b, const struct ast *node, enum use use);
/* The address of a function whose type is not known. */
const struct ir_expr *function_by_name(struct builder *b, const struct ir_global *function,
                                       struct ir_pos pos);
/* The `x` of `__builtin_expect(x, 1)`, or NULL for any other node. */
const struct ast *expected_value(struct builder *b, const struct ast *node);
/* A call that fails the build unless it is optimised away. */
bool is_build_assertion(struct builder *b, const struct ast *node);
/* The function that __attribute__((cleanup)) names, or NULL. */
const struct ir_global *cleanup_of(struct builder *b, const struct ast *variable);
/* Calls those from `from` up to `until`. */
void emit_cleanups(struct builder *b, const struct cleanup *from, const struct cleanup *until,
                   struct ir_pos pos);

/* initializer.c */

void lower_initializer(struct builder *b, const struct ir_expr *object, CXType type,
                       const struct ast *node, struct ir_pos pos);
const struct ir_expr *lower_compound_literal(struct builder *b, const struct ast *node);

/* declaration.c */

/* Finds what must be known ahead: labels, and which variables change. */
void survey_function(struct builder *b);
const struct ir_expr *declare_local(struct builder *b, CXCursor declaration,
                                    const struct ir_type *type);
void lower_variable(struct builder *b, const struct ast *node);

/* lengths.c */

/* Evaluates the lengths of the arrays in the type that `node` declares or names, whose children
 * from `end` on are no part of it. */
void lower_lengths(struct builder *b, const struct ast *node, const struct ast *end);

/* unparsed.c */

void lower_uses(struct builder *b, const written_use_vec *uses);

/* statement.c, jumps.c */

void lower_statement(struct builder *b, const struct ast *node);
/* Lowers `({ ... })` up to its last expression and returns that, or NULL. */
const struct ast *lower_up_to_value(struct builder *b, const struct ast *node);
const struct ir_expr *lower_statement_expr(struct builder *b, const struct ast *node, enum use use);
void enter_label(struct builder *b, const struct ast *node);
void lower_goto(struct builder *b, const struct ast *node);
void lower_computed_goto(struct builder *b, const struct ast *node);
void lower_asm(struct builder *b, const struct ast *node);
void finish_gotos(struct builder *b);

#endif
