/* Lowering: from libclang's cursors to the IR. */
#ifndef INDEXER_LOWER_LOWER_H
#define INDEXER_LOWER_LOWER_H

#include "indexer/clang/ast.h"
#include "indexer/clang/cxx_names.h"
#include "indexer/lower/linkage.h"

typedef VEC(struct ir_body *) ir_body_vec;

/* Caches for one unit. */
struct lowering;

/* `includer_macros` is the project's. */
struct lowering *lowering_new(struct unit *unit, const string_vec *includer_macros);
void lowering_free(struct lowering *lowering);
/* For the caller to fill before anything is lowered. */
struct linkages *lowering_linkages(struct lowering *lowering);

/* __attribute__((cleanup)) gives only a function's name, and libclang cannot look a name up in a
 * precompiled header. So whoever builds one lists the static functions that may be meant (name to
 * id, in `number`), and hands that list to the lowering of each unit that uses it. */
void lower_list_cleanups(struct unit *unit, struct strmap *functions);
void lowering_add_cleanups(struct lowering *lowering, const struct strmap *precompiled);

/* Whether it is a sizeof or the like whose operand is not evaluated. */
bool hides_operand(const struct ast *node);

/* Whether it defines a function, or a variable that has an initializer or is weak or exposed. */
bool needs_lowering(struct lowering *lowering, CXCursor declaration);

/* Lowers such a definition, and appends it to
 * `out`, followed by the initializers of its static locals. The bodies and `out` live in `arena`,
 * and point into the lowering and its unit.
 * It never fails: what it cannot lower is an explicit unknown. The caller fills in `written_name`
 * and `has_errors`. */
void lower_definition(struct lowering *lowering, const struct ast *definition, struct arena *arena,
                      ir_body_vec *out);

/* C++ that has code only where it is used. */
struct demand {
    enum {
        DEMAND_FUNCTION,
        DEMAND_SPECIAL, /* of a class, which does not write it */
        DEMAND_TABLES,  /* of a class's virtual functions */
    } kind;
    CXCursor declaration;
    enum special special;
    unsigned system_depth; /* functions of system headers on the way to it */
};

struct demands {
    VEC(struct demand) all;
    struct map seen;
    unsigned system_depth; /* for those that are added now */
};

/* From now on, adds what the lowered code needs to `demands`, which may be NULL. */
void lowering_note_demands(struct lowering *lowering, struct demands *demands);
void demand(struct lowering *lowering, struct demand wanted);
/* The unit has errors, so code may be missing from its trees. */
void lowering_expect_errors(struct lowering *lowering);
/* As lower_definition(), for one that is no DEMAND_FUNCTION. */
void lower_for_class(struct lowering *lowering, const struct demand *demand, struct arena *arena,
                     ir_body_vec *out);
/* Whether the compiler writes a destructor for the class that does anything. */
bool has_implicit_destructor(struct lowering *lowering, CXCursor record);

/* A function or variable that is named in code that the compiler skipped. */
struct written_use {
    const struct unit_symbol *symbol;
    const CXCursor *declaration; /* NULL for a nested function */
    struct ir_pos pos;
    bool is_called;
};

typedef VEC(struct written_use) written_use_vec;

/* Those of the function that is lowered next. */
void lowering_add_skipped(struct lowering *lowering, written_use_vec uses);
/* A body with errors, in `arena`, that may call, hand out or change what it names. */
struct ir_body *lower_nested_function(struct lowering *lowering, const struct unit_symbol *function,
                                      struct ir_pos pos, struct ir_pos end,
                                      const written_use_vec *uses, struct arena *arena);

/* The layout of a complete struct or union. */
struct ir_layout *lower_layout(struct lowering *lowering, CXCursor record, struct arena *arena);

#endif
