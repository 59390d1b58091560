/* Rule files of release 1 said what functions do in several tables, and had the checker
 * `call-sequence`. They are translated here, so that nothing else knows those forms. */
#ifndef MODEL_RELEASED_FORMS_H
#define MODEL_RELEASED_FORMS_H

#include "model/lint_rule.h"

/* Appends entries of `functions`, and leaves in `*table` what is about no function, or NULL. */
bool translate_table(const struct yaml_node **table, lint_row_vec *entries, struct arena *arena,
                     struct error *err);
const struct yaml_node *translate_rule(const struct yaml_node *rule, struct arena *arena);

#endif
