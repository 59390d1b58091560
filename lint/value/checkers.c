#include "lint/value/checkers.h"

const struct lint_checker *const value_checkers[] = {
    &argument_constraint_checker, &call_sequence_checker,   &flag_table_checker,
    &initialised_checker,         &result_checked_checker,  &result_convention_checker,
    &result_count_checker,        &valid_fields_checker,    &byte_order_checker,
    &paired_arguments_checker,    &untrusted_input_checker, NULL,
};
