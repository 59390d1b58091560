#include "model/operand.h"

#include <string.h>

#include "base/strbuf.h"
#include "model/formula.h"

static bool to_operand(const struct formula *formula, struct arena *arena, struct operand *out)
{
    out->members = NULL;
    out->arg = formula->kind == FORMULA_RESULT ? API_RESULT : (int)formula->number;
    if (formula->kind != FORMULA_MEMBER)
        return formula->kind == FORMULA_RESULT ||
               (formula->kind == FORMULA_ARGUMENT && (uint64_t)formula->number < API_MAX_ARGS);
    if (!to_operand(formula->parts[0], arena, out) || out->arg == API_RESULT ||
        (out->members && !(*out->members && *formula->name)))
        return false;
    out->members =
        out->members ? arena_printf(arena, "%s.%s", out->members, formula->name) : formula->name;
    return true;
}

bool operand_read(const struct yaml_node *node, struct arena *arena, struct operand *out,
                  struct error *err)
{
    const struct formula *formula = NULL;
    const char *text = NULL;

    if (!node || !yaml_string(node, &text, err))
        return !node;
    out->is_optional = text && ends_with(text, "?");
    return (text &&
            formula_parse(&(struct formula_pool){arena}, node,
                          arena_strndup(arena, text, strlen(text) - out->is_optional), &formula,
                          err) &&
            to_operand(formula, arena, out)) ||
           yaml_error(node, err,
                      "'%s' is no operand: write result, arg0, \"*arg0\" or arg0->member",
                      text ? text : "");
}

bool operand_read_argument(const struct yaml_node *node, int *out, struct error *err)
{
    if (!node || node->kind != YAML_TEXT)
        return yaml_int(node, 0, API_MAX_ARGS - 1, out, err);
    struct yaml_node number = *node;

    number.text += starts_with(node->text, "arg") ? strlen("arg") : 0;
    return yaml_int(&number, 0, API_MAX_ARGS - 1, out, err) ||
           yaml_error(node, err, "'%.80s' is no argument: write arg0 to arg%d", node->text,
                      API_MAX_ARGS - 1);
}
