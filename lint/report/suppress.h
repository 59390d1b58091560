/* Comments that silence a rule:
 *
 *     rdmaxref: ignore RULE[, RULE...] [reason]        this line, or the statement below
 *     rdmaxref: ignore-file RULE[, RULE...] [reason]   the whole file */
#ifndef LINT_REPORT_SUPPRESS_H
#define LINT_REPORT_SUPPRESS_H

#include "lint/report/report.h"

/* Takes the silenced findings out. In a file that has findings, a comment that names no known
 * rule gets a remark. */
void suppress_findings(struct lint_report *report, const struct lint_rules *rules);

#endif
