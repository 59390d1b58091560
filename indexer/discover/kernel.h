/* What the parts of the kernel's reader share. */
#ifndef INDEXER_DISCOVER_KERNEL_H
#define INDEXER_DISCOVER_KERNEL_H

#include "base/yaml.h"
#include "indexer/discover/cache.h"

struct kernel {
    struct discovery *d;
    const struct yaml_node *settings; /* `kernel` in rules/trees.yaml */
    uint64_t settings_hash;
    const char *config; /* the user's configuration, or NULL for our own */
    /* If not NULL, Kbuild is asked about this folder outside the tree, with these variables. */
    const char *module_folder;
    string_vec module_variables;
};

/* kernel.c */

/* Sets `settings`, their hash, and the project's includer macros. */
bool kernel_load_settings(struct kernel *kernel);
/* Adds the files from which Kbuild would read how to compile the scope. */
void kernel_add_makefiles(struct discovery *d, string_vec *inputs);

/* kernel_stage.c */

/* Where Kbuild runs: symbolic links to the tree, with the build folder among them. */
struct stage {
    const char *folder, *build_folder;
};

/* An empty folder whose path make can take: `name` in the work folder, or else a temporary one. */
const char *stage_make_folder(struct discovery *d, const char *name);
/* Brings the project's build folder to the stage if `keeps_build`, else starts an empty one. */
bool stage_open(struct discovery *d, bool keeps_build, struct stage *out);
/* Removes the stage, and if `keeps_build` takes the build folder back first. */
bool stage_close(struct discovery *d, const struct stage *stage, bool keeps_build);
/* A path on the stage as it is called in the tree or the project's build folder. */
const char *stage_resolve(const struct discovery *d, const struct stage *stage, const char *path);

/* kernel_make.c */

/* Configures the kernel unless that is done, and adds the units that a dry run shows. Adds to
 * `inputs` the files on which the configuration depends. */
bool kernel_ask_make(const struct kernel *kernel, string_vec *inputs);
/* Asks a kernel that needs no configuring, a build folder or installed headers, about the module.
 */
bool kernel_ask_prepared(const struct kernel *kernel);
/* All but files that a configuration depends on. */
uint64_t kernel_config_key(const struct kernel *kernel);

/* kernel_commands.c */

/* Adds a unit for each compilation of a kernel source in scope in these shell commands. `stage` is
 * NULL if they ran in the tree itself, and `directory` unless they ran in a third place. */
void kernel_read_commands(struct discovery *d, const struct stage *stage, const char *directory,
                          const char *commands);
/* Adds the units that a build in place recorded in its .cmd files. */
void kernel_read_saved_commands(struct discovery *d);

#endif
