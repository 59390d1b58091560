/* A baseline: the findings that a team has accepted for now, as a JSON file to commit.
 *
 * An entry is a rule, a path, a function and the text of the line, and stands for one finding.
 * It holds no line number, so it survives edits around it and a change of indentation. It also
 * survives one of: the file being moved, the function being renamed. */
#ifndef LINT_REPORT_BASELINE_H
#define LINT_REPORT_BASELINE_H

#include "lint/report/report.h"

bool baseline_write(struct lint_report *report, const char *path, struct error *err);

/* Takes the findings that the baseline lists out of the report. */
bool baseline_apply(struct lint_report *report, const char *path, struct error *err);

/* The same for as long as a baseline would match the finding exactly. */
uint64_t finding_fingerprint(struct lint_report *report, const struct lint_finding *finding);

#endif
