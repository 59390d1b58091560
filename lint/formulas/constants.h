/* The values of the constants in formulas: from the table `constants`, or the index's enumerators.
 */
#ifndef LINT_FORMULAS_CONSTANTS_H
#define LINT_FORMULAS_CONSTANTS_H

#include "lint/checker.h"
#include "model/formula.h"

bool formula_check_constants(struct lint *lint, struct error *err);
void formula_resolve_constants(struct formula_pool *pool, struct lint *lint);
bool formula_constant(struct lint *lint, const char *name, int64_t *out);

#endif
