/* The rule `not-checked`: compares the calls of the RDMA libraries in the text of each file with
 * the functions that the checkers have seen. */
#ifndef LINT_COVERAGE_H
#define LINT_COVERAGE_H

#include "lint/run.h"

extern const struct lint_checker coverage_checker;

/* After the checkers have run. Counts the functions that use the API, too. */
void coverage_report(const struct lint_request *request, struct lint_report *report);
bool file_calls_api(struct lint_report *report, int64_t file_id);

#endif
