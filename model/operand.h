/* Operands: the formulas that only name a part of a call, as `result`, `arg1`, `*arg1` or
 * `arg1->cap.pd`. Like the readers of base/yaml.h, these leave `out` alone for a NULL node. */
#ifndef MODEL_OPERAND_H
#define MODEL_OPERAND_H

#include "base/yaml.h"
#include "model/api.h"

struct operand {
    int arg;             /* API_RESULT, or API_NO_ARG if there is no operand */
    const char *members; /* NULL for the argument itself, "" for what it points to */
    bool is_optional;    /* it ends with `?`, and may be NULL */
};

bool operand_read(const struct yaml_node *node, struct arena *arena, struct operand *out,
                  struct error *err);
/* Where only an argument will do: `arg1`, or its bare number. */
bool operand_read_argument(const struct yaml_node *node, int *out, struct error *err);

#endif
