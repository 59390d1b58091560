/* Tells functions that are meant to return with a lock, or without one, from those that do so by
 * mistake. */
#ifndef LINT_CONTEXT_BALANCE_H
#define LINT_CONTEXT_BALANCE_H

#include "lint/context/survey.h"

/* Fills in the survey's `imbalances` and the functions' `strays`. */
void judge_balance(struct lock_survey *survey);

#endif
