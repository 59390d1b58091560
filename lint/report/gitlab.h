/* Findings as a Code Quality report of GitLab. */
#ifndef LINT_REPORT_GITLAB_H
#define LINT_REPORT_GITLAB_H

#include <stdio.h>

#include "lint/report/report.h"

/* Paths are relative to the absolute folder `base`, else to their tree. */
void gitlab_write(FILE *out, struct lint_report *report, const char *base);

#endif
