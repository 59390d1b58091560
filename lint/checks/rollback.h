#ifndef LINT_CHECKS_ROLLBACK_H
#define LINT_CHECKS_ROLLBACK_H

#include "lint/checks/attempts.h"

/* For the survey of the checker `unwinding`. */
void rollbacks_check(const struct lint_rule *rule, struct task *task);

#endif
