/* What the files of the lowering share. One `struct builder` makes one body.
 *
 * Lowering an expression emits its side effects into the current block, and returns a tree that
 * is read where it is used. From the bottom layer to the top, the modules are syntax,
 * spelling, values, blocks and finish, and then those that lower one part of C each. */
#ifndef INDEXER_LOWER_BUILDER_H
#define INDEXER_LOWER_BUILDER_H

#include "indexer/lower/lower.h"
#include "indexer/lower/types.h"
#include "ir/walk.h"
#include "model/api_use.h"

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

    bool has_errors;
    struct api_names api_names; /* once they are needed */
    struct map captures;        /* by closure */
    struct demands *demands;    /* NULL while none are noted */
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

/* An lvalue with its type in C++, which is canonical. */
struct object {
    const struct ir_expr *at;
    CXType type;
};

/* A variable in scope that has __attribute__((cleanup)) or a destructor, and those declared before
 * it. Without a variable, it stands for the handlers of a `try`. */
struct cleanup {
    const struct cleanup *outer;
    const struct ir_global *function; /* of the attribute */
    const struct ir_expr *variable;
    CXType type;
    struct ir_pos pos;
    const struct ir_expr *was_made; /* a flag, unless that is certain */
    bool only_unwinding;
    struct block *pad; /* where an exception goes, once that is needed */
};

/* Its temporaries end with it. */
struct full_expression {
    const struct full_expression *outer;
    const struct cleanup *cleanups;
    struct block *block; /* where it starts */
    size_t insn_count;
    unsigned branch_count;
};

struct cxx_function {
    struct object self;       /* `*this` */
    struct object result;     /* with a place only if the caller gives one */
    const void *named_result; /* the declaration of a local that lies there */
    const struct full_expression *full;
    struct block *last_pad;
    bool may_throw, is_cleaning, is_guarding;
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
    struct cxx_function cxx;
};

static inline bool is_cxx(const struct builder *b)
{
    return b->lowering->unit->is_cxx;
}

/* Starts a body at the place of `declaration`, and appends it to `out`. */
void begin_body(struct builder *b, struct lowering *lowering, CXCursor declaration,
                struct arena *arena, ir_body_vec *out);
void end_body(struct builder *b);

/* What becomes of an expression's value. */
enum use {
    USE_VALUE,
    USE_NONE,
    USE_VOID, /* none, and the source says so with a cast */
};

#endif
