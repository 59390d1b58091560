/* The conditions and values that rules write in C's notation (docs/writing-rules.md):
 *
 *     (flags & IBV_SEND_INLINE) && request->num_sge > 0
 *
 * This file reads them; lint gives them a value on a path. */
#ifndef MODEL_FORMULA_H
#define MODEL_FORMULA_H

#include "base/yaml.h"
#include "ir/ir.h"

enum formula_kind {
    FORMULA_NUMBER,
    FORMULA_CONSTANT, /* `name`, which starts with a capital; `number` if `is_known` */
    FORMULA_NAME,     /* an operand of the call, or a member of the record at hand */
    FORMULA_ARGUMENT, /* `number` */
    FORMULA_RESULT,
    FORMULA_MEMBER, /* `name` of parts[0]; "" for what it points to */
    FORMULA_NOT,
    FORMULA_BINARY, /* `op` */
    FORMULA_AND,
    FORMULA_OR,
    /* Functions. `name` is a last argument that is a bare word. */
    FORMULA_KNOWN,
    FORMULA_MOST,
    FORMULA_SAME,
    FORMULA_SUM,
    FORMULA_MADE,
    FORMULA_TESTED,
    FORMULA_CALLED,
    FORMULA_SIZE,
    FORMULA_FIRST_SIZE,
    FORMULA_ROOM,
    FORMULA_READ_FROM,
    FORMULA_GIVEN,
    FORMULA_CHOSE,
    FORMULA_SKIPS,
    FORMULA_LOOKED_AT,
    FORMULA_SETS,
};

struct formula {
    enum formula_kind kind;
    enum ir_expr_kind op;
    const char *name;
    int64_t number;
    bool is_known;
    const struct formula *parts[2];
    const struct yaml_node *node;
};

typedef VEC(const struct formula *) formula_vec;

/* All the formulas of one checker. */
struct formula_pool {
    struct arena *arena;
    VEC(struct formula *) nodes;
};

bool formula_parse(struct formula_pool *pool, const struct yaml_node *node, const char *text,
                   const struct formula **out, struct error *err);
/* Like the readers of base/yaml.h, these leave `out` alone for a NULL node. */
bool formula_read(struct formula_pool *pool, const struct yaml_node *node,
                  const struct formula **out, struct error *err);
/* Appends one formula or a list of them. */
bool formula_read_list(struct formula_pool *pool, const struct yaml_node *node, formula_vec *out,
                       struct error *err);

/* A message with formulas in braces: "{length} bytes do not fit". */
struct wording_part {
    const char *text;
    const struct formula *formula; /* follows the text; or NULL */
    bool is_call;                  /* `{call}` follows it */
};

typedef VEC(struct wording_part) wording;

bool wording_read(struct formula_pool *pool, const struct yaml_node *node, wording *out,
                  struct error *err);

/* The first constant in it that has no value; or NULL. */
const char *formula_unknown_constant(const struct formula *formula);

#endif
