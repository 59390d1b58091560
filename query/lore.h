/* What questions need to know of APIs besides the model: rules/questions.yaml. */
#ifndef QUERY_LORE_H
#define QUERY_LORE_H

#include "analyzers/solve/stored_program.h"
#include "query/query.h"

enum {
    CHANGED_ARGUMENTS = 2
};

struct lore {
    string_vec errno_makers, errno_headers, logged_errors, error_makers, frees, sets_up;
    string_vec changers[CHANGED_ARGUMENTS], readers;
};

/* Both are read when they are first needed, and live as long as the session. */
NEVER_NULL const struct lore *query_lore(struct query *query);
/* The model that the index was made with. If the user's rule files no longer load, it says so on
 * stderr and gives the built-in one. */
NEVER_NULL const struct model *query_model(struct query *query);
/* The bodies and summaries that questions have needed so far. */
NEVER_NULL struct stored_program *query_program(struct query *query);

enum world world_of_tree(struct query *query, const struct query_tree *tree);

/* The functions of the model that have this `role`, or whose `does` has this name; as globs. */
string_vec functions_in_role(struct query *query, const char *role);

#endif
