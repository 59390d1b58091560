#include "lint/context/checkers.h"

#include "lint/context/call_set.h"

enum {
    ALL_KINDS = (1 << LOCK_KIND_COUNT) - 1
};

static const char *const DISCIPLINE_NAMES[] = {"balanced", "not-retaken", "held", "irq-safe", NULL};
static void (*const DISCIPLINES[])(const struct lock_rule *) = {check_balance, check_not_retaken,
                                                                check_held, check_irq_safety};

struct task {
    struct lock_rule rule;
    void (*check)(const struct lock_rule *rule);
};

typedef VEC(struct task) task_vec;

static bool read_task(struct lint *lint, const char *const *keys, struct task *task,
                      struct error *err)
{
    const struct yaml_node *settings = task->rule.rule->settings;
    int discipline = 0;

    if (!task->check) {
        if (!yaml_require(task->rule.rule->node, "settings", err) ||
            !yaml_check_keys(settings, keys, err) || !yaml_require(settings, "check", err) ||
            !yaml_choice(yaml_get(settings, "check"), DISCIPLINE_NAMES, &discipline, err))
            return false;
        task->check = DISCIPLINES[discipline];
    }
    task->rule.kinds = yaml_get(settings, "kinds") ? 0 : ALL_KINDS;
    return (!settings || yaml_check_keys(settings, keys, err)) &&
           read_lock_kinds(yaml_get(settings, "kinds"), &task->rule.kinds, err) &&
           yaml_strings(yaml_get(settings, "nesting_calls"), lint->arena, &task->rule.nesting_calls,
                        err) &&
           yaml_strings(yaml_get(settings, "public_paths"), lint->arena, &task->rule.public_paths,
                        err);
}

/* `check` is NULL if each rule names its own. */
static task_vec *read_tasks(struct lint *lint, const char *const *keys,
                            void (*check)(const struct lock_rule *), struct error *err)
{
    task_vec *tasks = ARENA_NEW(lint->arena, task_vec);
    struct lock_survey trial = {0};

    VEC_EACH (rule, &lint->rules) {
        struct task task = {{.rule = *rule, .lint = lint}, check};

        if (!read_task(lint, keys, &task, err))
            return NULL;
        VEC_PUSH_IN(lint->arena, tasks, task);
    }
    return read_survey_tables(lint, &trial, err) ? tasks : NULL;
}

static void *configure_discipline(struct lint *lint, struct error *err)
{
    static const char *const KEYS[] = {"check", "kinds", "nesting_calls", "public_paths", NULL};

    return read_tasks(lint, KEYS, NULL, err);
}

static void *configure_order(struct lint *lint, struct error *err)
{
    static const char *const KEYS[] = {"kinds", "nesting_calls", NULL};

    return read_tasks(lint, KEYS, check_order, err);
}

static void check_self_destruction(const struct lock_rule *rule)
{
    check_handlers(rule, true);
}

static void *configure_reentry(struct lint *lint, struct error *err)
{
    static const char *const KEYS[] = {NULL};

    return read_tasks(lint, KEYS, check_self_destruction, err);
}

static void find_nested_classes(struct lock_rule *rule)
{
    NODE_EACH (node, rule->survey)
        SITE_EACH (site, node)
            VEC_EACH (lock, &site->taken)
                if (name_matches(site->insn->call->written_as, &rule->nesting_calls))
                    map_add(&rule->nested_classes, lock->class);
}

static void run_tasks(void *instance)
{
    VEC_EACH (task, (task_vec *)instance) {
        if (!task->rule.rule->is_on)
            continue;
        task->rule.survey = lock_survey_of(task->rule.lint);
        find_nested_classes(&task->rule);
        task->check(&task->rule);
        map_free(&task->rule.nested_classes);
    }
}

static const struct lint_checker discipline_checker = {.name = "lock-discipline",
                                                       .tables = SURVEY_TABLES,
                                                       .configure = configure_discipline,
                                                       .finish = run_tasks};

static const struct lint_checker order_checker = {.name = "lock-order",
                                                  .tables = SURVEY_TABLES,
                                                  .configure = configure_order,
                                                  .finish = run_tasks};

static const struct lint_checker reentry_checker = {.name = "destroy-in-handler",
                                                    .tables = SURVEY_TABLES,
                                                    .configure = configure_reentry,
                                                    .finish = run_tasks};

const struct lint_checker *const context_checkers[] = {
    &calling_context_checker, &discipline_checker, &order_checker, &reentry_checker, NULL};
