/* Sparse's warnings as findings. */
#ifndef LINT_SPARSE_H
#define LINT_SPARSE_H

#include "lint/run.h"

extern const struct lint_checker sparse_checker;

/* Does nothing unless one of its rules is on; then it fails if Sparse is not installed. */
bool sparse_run(const struct lint_request *request, struct lint_report *report, struct error *err);

#endif
