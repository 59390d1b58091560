/* The project file, `.rdmaxref.yaml`: a team's choice of rules (docs/lint.md). */
#ifndef LINT_PROJECT_FILE_H
#define LINT_PROJECT_FILE_H

#include "model/lint_rule.h"

/* A zeroed one changes nothing. Paths in it are absolute, but those in `flags` start at `folder`.
 */
struct project_file {
    const char *path, *folder;
    const struct yaml_node *rules;
    string_vec rule_files, excluded, flags;
    const char *baseline;
    bool runs_sparse;
};

/* The project file of `start`, a file or a folder, or of the nearest folder above; or NULL. */
const char *project_file_find(const char *start, struct arena *arena);
bool project_file_load(const char *path, struct arena *arena, struct project_file *out,
                       struct error *err);

/* Sets the severities, and switches rules on and off. */
bool project_file_apply(const struct project_file *project, struct lint_rules *rules,
                        struct error *err);
/* `location` is absolute. */
bool project_file_excludes(const struct project_file *project, const char *location);

#endif
