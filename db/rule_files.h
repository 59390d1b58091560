/* The user's rule files, which an index remembers from one command to the next. */
#ifndef DB_RULE_FILES_H
#define DB_RULE_FILES_H

#include "db/db.h"
#include "model/model.h"

/* For `index`, inside its transaction: remembers `paths` (files or folders) in place of the
 * earlier ones, unless there are none. */
bool rule_paths_remember(struct db *db, const string_vec *paths, struct error *err);

/* The built-in rules, the remembered files as they are now, and `extra_paths` (may be NULL). A
 * remembered path that is gone is passed over with a warning. Free it with model_free(). */
struct model *model_for_index(struct db *db, const string_vec *extra_paths, enum model_scope scope,
                              struct error *err);

#endif
