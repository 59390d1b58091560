/* Narrows findings to those that a change has touched, by asking git. */
#ifndef LINT_SINCE_H
#define LINT_SINCE_H

#include "lint/lint.h"

/* Keeps a finding if its line, or that of one of its steps, differs between `revision` and the
 * working tree, or if lines were deleted beside one or between two in the same function. All of an
 * untracked file is changed. Trees outside git have no changes; it is an error if all are, or
 * if git cannot compare a selected tree with the revision. */
bool keep_findings_since(const struct lint_request *request, struct lint_report *report,
                         const char *revision, struct error *err);

/* Absolute paths, indexed or not. A tree that git cannot compare gives none. */
string_vec files_changed_since(struct db *db, const char *revision, struct arena *arena);

#endif
