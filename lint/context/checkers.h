/* The checkers of this folder, and the checks that `lock-discipline` chooses among. */
#ifndef LINT_CONTEXT_CHECKERS_H
#define LINT_CONTEXT_CHECKERS_H

#include "lint/context/survey.h"

extern const struct lint_checker calling_context_checker;

/* A rule about locks, with its settings. */
struct lock_rule {
    const struct lint_rule *rule;
    struct lint *lint;
    const struct lock_survey *survey;
    unsigned kinds;
    /* Globs of the calls that declare a lock to be another of its class. Where there are any, all
     * other nesting of one class counts as taking one lock twice. */
    string_vec nesting_calls;
    /* Globs of the folders whose structs hold locks that unseen code takes too. */
    string_vec public_paths;
    struct map nested_classes;
};

/* One of the `nesting_calls` takes a lock of the class, so its locks play different parts. */
static inline bool is_nested_somewhere(const struct lock_rule *rule, lock_class class)
{
    return map_find(&rule->nested_classes, class) != NULL;
}

void check_balance(const struct lock_rule *rule);
void check_not_retaken(const struct lock_rule *rule);
void check_held(const struct lock_rule *rule);
void check_irq_safety(const struct lock_rule *rule);
void check_order(const struct lock_rule *rule);
/* Reports handlers that make a call which waits for themselves. */
void check_handlers(const struct lock_rule *rule, bool for_destroying);

#endif
