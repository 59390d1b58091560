/* Narrows findings to those that a change has touched, by asking git. */
#ifndef LINT_SINCE_H
#define LINT_SINCE_H

#include "lint/report/report.h"

/* Keeps a finding if its line, or that of one of its steps, differs between `revision` and the
 * working tree, or if lines were deleted beside one or between two in the same function. All of an
 * untracked file is changed. Trees outside git have no changes; it is an error if all are. */
bool keep_findings_since(struct lint_report *report, const char *revision, struct error *err);

#endif
