/* Takes the checkers through their steps (lint/checker.h). */
#ifndef LINT_RUN_H
#define LINT_RUN_H

#include "lint/checker.h"
#include "lint/lint.h"

bool lint_rule_uses(const struct lint_rule *rule, const struct lint_checker *checker);

/* Finds mistakes in the rules' checkers, settings and tables. Needs no index. */
bool checkers_validate(const struct lint_request *request, struct error *err);

bool checkers_run(const struct lint_request *request, struct lint_report *report,
                  struct error *err);

#endif
