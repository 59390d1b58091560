#include "lint/checks/lock_rule.h"

enum {
    ALL_KINDS = (1 << LOCK_KIND_COUNT) - 1
};

static const char *const DISCIPLINE_NAMES[] = {"balanced", "not-retaken", "held", "irq-safe", NULL};
static void (*const DISCIPLINES[])(const struct lock_rule *) = {check_balance, check_not_retaken,
                                                                check_held, check_irq_safety};

typedef VEC(struct lock_rule) lock_rule_vec;

static bool read_rule(struct lint *lint, const char *const *keys, struct lock_rule *self,
                      struct error *err)
{
    const struct yaml_node *settings = self->rule->settings;
    int discipline = 0;

    if (!self->check) {
        if (!yaml_require(self->rule->node, "settings", err) ||
            !yaml_check_keys(settings, keys, err) || !yaml_require(settings, "check", err) ||
            !yaml_choice(yaml_get(settings, "check"), DISCIPLINE_NAMES, &discipline, err))
            return false;
        self->check = DISCIPLINES[discipline];
    }
    self->kinds = yaml_get(settings, "kinds") ? 0 : ALL_KINDS;
    return (!settings || yaml_check_keys(settings, keys, err)) &&
           read_lock_kinds(yaml_get(settings, "kinds"), &self->kinds, err) &&
           yaml_strings(yaml_get(settings, "nesting_calls"), lint->arena, &self->nesting_calls,
                        err) &&
           yaml_strings(yaml_get(settings, "thread_calls"), lint->arena, &self->thread_calls,
                        err) &&
           yaml_strings(yaml_get(settings, "public_paths"), lint->arena, &self->public_paths, err);
}

/* `check` is NULL if each rule names its own. */
static lock_rule_vec *read_rules(struct lint *lint, const char *const *keys,
                                 void (*check)(const struct lock_rule *), struct error *err)
{
    lock_rule_vec *rules = ARENA_NEW(lint->arena, lock_rule_vec);
    struct lock_tables trial = {0};

    VEC_EACH (rule, &lint->rules) {
        struct lock_rule self = {*rule, lint, check};

        if (!read_rule(lint, keys, &self, err))
            return NULL;
        VEC_PUSH_IN(lint->arena, rules, self);
    }
    return lock_tables_read(lint->all_rules, lint->world, lint->arena, &trial, err) ? rules : NULL;
}

static void *configure_discipline(struct lint *lint, struct error *err)
{
    static const char *const KEYS[] = {"check",        "kinds",        "nesting_calls",
                                       "public_paths", "thread_calls", NULL};

    return read_rules(lint, KEYS, NULL, err);
}

static void *configure_order(struct lint *lint, struct error *err)
{
    static const char *const KEYS[] = {"kinds", "nesting_calls", NULL};

    return read_rules(lint, KEYS, check_order, err);
}

static void check_self_destruction(const struct lock_rule *rule)
{
    check_handlers(rule, true);
}

static void *configure_reentry(struct lint *lint, struct error *err)
{
    static const char *const KEYS[] = {NULL};

    return read_rules(lint, KEYS, check_self_destruction, err);
}

static void find_nested_classes(struct lock_rule *rule)
{
    RECORD_EACH (function, rule->reading)
        VEC_EACH (call, &function->calls)
            VEC_EACH (lock, &call->taken)
                if (name_matches(call->name, &rule->nesting_calls))
                    map_add(&rule->nested_classes, lock->class);
}

static void run_rules(void *instance)
{
    VEC_EACH (self, (lock_rule_vec *)instance) {
        if (!self->rule->is_on)
            continue;
        self->reading = lint_reading(self->lint);
        self->balance = balance_of(self->lint);
        find_nested_classes(self);
        self->check(self);
        map_free(&self->nested_classes);
    }
}

const struct lint_checker discipline_checker = {.name = "lock-discipline",
                                                .tables = LOCK_TABLES,
                                                .configure = configure_discipline,
                                                .check = run_rules};

const struct lint_checker order_checker = {
    .name = "lock-order", .tables = LOCK_TABLES, .configure = configure_order, .check = run_rules};

const struct lint_checker reentry_checker = {.name = "destroy-in-handler",
                                             .tables = LOCK_TABLES,
                                             .configure = configure_reentry,
                                             .check = run_rules};
