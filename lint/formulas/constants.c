#include "lint/formulas/constants.h"

#include "base/hash.h"
#include "db/program_rows.h"

bool formula_check_constants(struct lint *lint, struct error *err)
{
    lint_row_vec rows = lint_table(lint, "constants");
    int64_t number;

    VEC_EACH (row, &rows) {
        if (!yaml_expect(*row, YAML_MAP, err))
            return false;
        YAML_EACH (value, *row)
            if (!yaml_int64(value, &number, err))
                return false;
    }
    return true;
}

bool formula_constant(struct lint *lint, const char *name, int64_t *out)
{
    lint_row_vec rows = lint_table(lint, "constants");
    struct error unused;

    while (rows.count) {
        const struct yaml_node *value = yaml_get(rows.items[--rows.count], name);

        if (value)
            return yaml_int64(value, out, &unused);
    }
    return db_enumerator_value(lint->db, name, out);
}

void formula_resolve_constants(struct formula_pool *pool, struct lint *lint)
{
    VEC_EACH (node, &pool->nodes)
        if ((*node)->kind == FORMULA_CONSTANT) {
            (*node)->is_known = formula_constant(lint, (*node)->name, &(*node)->number);
            lint->basis = hash_number(lint->basis + (*node)->is_known, (uint64_t)(*node)->number);
        }
}
