/* The rules about locks, and the checks that they choose among. */
#ifndef LINT_CHECKS_LOCK_RULE_H
#define LINT_CHECKS_LOCK_RULE_H

#include "analyzers/solve/reach.h"
#include "lint/checks/draft.h"

extern const struct lint_checker calling_context_checker;

struct lock_rule {
    const struct lint_rule *rule;
    struct lint *lint;
    void (*check)(const struct lock_rule *rule);
    struct reading *reading;
    const struct balance *balance;
    unsigned kinds;
    /* Globs of the calls that declare a lock to be another of its class. Where there are any, all
     * other nesting of one class counts as taking one lock twice. */
    string_vec nesting_calls;
    /* Globs of the folders whose structs hold locks that unseen code takes too. */
    string_vec public_paths;
    string_vec thread_calls; /* they tell which thread this is */
    struct map nested_classes;
};

/* One of the `nesting_calls` takes a lock of the class, so its locks play different parts. */
static inline bool is_nested_somewhere(const struct lock_rule *rule, lock_class class)
{
    return map_find(&rule->nested_classes, class) != NULL;
}

/* Which of the locks that functions leave changed are mistakes. */
const struct balance *balance_of(struct lint *lint);
bool has_imbalance(const struct balance *balance, const struct function_record *function);
/* Whether the root would hold the lock at the link's first call even with those mistakes mended. */
bool is_rightly_held(const struct balance *balance, const struct link *link,
                     const struct lock_use *hold);

void check_balance(const struct lock_rule *rule);
void check_not_retaken(const struct lock_rule *rule);
void check_held(const struct lock_rule *rule);
void check_irq_safety(const struct lock_rule *rule);
void check_order(const struct lock_rule *rule);
/* Reports handlers that make a call which waits for themselves. */
void check_handlers(const struct lock_rule *rule, bool for_destroying);

#endif
