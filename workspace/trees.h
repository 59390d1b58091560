/* Which trees an update is about, and what they are called. */
#ifndef WORKSPACE_TREES_H
#define WORKSPACE_TREES_H

#include "db/db.h"
#include "indexer/project.h"
#include "lint/project_file.h"

typedef VEC(struct tree_request) tree_request_vec;

/* Each that is set replaces the member of that name in a `struct tree_request`. */
struct tree_options {
    const struct project_file *project; /* in place of the one that each tree has; or NULL */
    const char *compile_commands, *kconfig, *kernel_dir, *scope;
    string_vec only, focus, flags;
    const char *flags_folder;
    bool no_build_scripts, no_pch, completes;
};

/* With no trees so far, adds those that `db` holds. Otherwise gives each a name: a folder that `db`
 * holds keeps its own. Then applies the options. */
bool settle_trees(struct db *db, const struct tree_options *options, tree_request_vec *trees,
                  struct arena *arena, struct error *err);
/* Adds those that `db` holds and `trees` does not, with their stored options. */
bool add_stored_trees(struct db *db, tree_request_vec *trees, struct arena *arena,
                      struct error *err);

/* A tree that was given no flags takes those of `chosen`, or if that is NULL of its project file.
 */
bool take_project_flags(struct tree_request *tree, const struct project_file *chosen,
                        struct arena *arena, struct error *err);

#endif
