/* Findings and rules, printed as `lint` was asked to. */
#ifndef CLI_REVIEW_LINT_OUTPUT_H
#define CLI_REVIEW_LINT_OUTPUT_H

#include "cli/command.h"
#include "lint/report/report.h"

void print_findings(struct invocation *call, struct lint_report *report);
/* On stderr: how many there were, and how many were left out. */
void print_lint_summary(const struct lint_report *report);

void print_rule_list(struct invocation *call, const struct lint_rules *rules);
/* False if there is no such rule. */
bool print_rule_explanation(struct invocation *call, const struct lint_rules *rules,
                            const char *id);

#endif
