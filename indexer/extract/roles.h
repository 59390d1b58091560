/* What the code around a name does with it. */
#ifndef INDEXER_EXTRACT_ROLES_H
#define INDEXER_EXTRACT_ROLES_H

#include <stdbool.h>

#include "db/symbols.h"
#include "indexer/clang/ast.h"

enum ref_role role_of_function(const struct ast *use);
/* For a variable or a member. */
enum ref_role role_of_object(const struct ast *use);
/* For an enumerator or a literal; ROLE_READ if no other role fits. */
enum ref_role role_of_constant(const struct ast *use);
/* By an increment or a compound assignment whose value is used. */
bool is_written_and_read(const struct ast *use);

#endif
