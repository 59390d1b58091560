/* Findings as SARIF 2.1.0, with their steps as code flows. */
#ifndef LINT_REPORT_SARIF_H
#define LINT_REPORT_SARIF_H

#include <stdio.h>

#include "lint/report/report.h"

/* Code hosts want paths from the repository's root, so those below `base`, an absolute folder,
 * are written relative to it, and others relative to their tree. */
void sarif_write(FILE *out, struct lint_report *report, const struct lint_rules *rules,
                 const char *base, const char *version);

#endif
