/* What the compiler could not parse, as findings. */
#ifndef LINT_PARSE_ERRORS_H
#define LINT_PARSE_ERRORS_H

#include "lint/run.h"

extern const struct lint_checker parse_error_checker;

/* One finding for each selected source file with errors: the first, with the others as steps. */
void parse_errors_report(const struct lint_request *request, struct lint_report *report);

void *configure_without_settings(struct lint *lint, struct error *err);

#endif
