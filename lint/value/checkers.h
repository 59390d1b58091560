/* The general checkers about values; docs/value-checkers.md gives their settings. */
#ifndef LINT_VALUE_CHECKERS_H
#define LINT_VALUE_CHECKERS_H

#include "lint/checker.h"

extern const struct lint_checker argument_constraint_checker;
extern const struct lint_checker byte_order_checker;
extern const struct lint_checker call_sequence_checker;
extern const struct lint_checker flag_table_checker;
extern const struct lint_checker initialised_checker;
extern const struct lint_checker paired_arguments_checker;
extern const struct lint_checker result_checked_checker;
extern const struct lint_checker result_convention_checker;
extern const struct lint_checker result_count_checker;
extern const struct lint_checker untrusted_input_checker;
extern const struct lint_checker valid_fields_checker;

#endif
