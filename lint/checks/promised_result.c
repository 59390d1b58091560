/* promised-result: a function in a table of operations fails in the way that the API function of
 * the same name promises its callers. */
#include <string.h>

#include "lint/formulas/watch.h"

enum {
    SLOT_NEGATIVE = 1 /* on the path: a negative number was stored, which a join would hide */
};

struct promises {
    struct watch watch;
    string_vec tables;
    const char *prefix;
};

struct promise_run {
    struct watch_run base;
    const char *verb;
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"tables", "prefix", NULL};
    struct promises *self = context;
    const struct yaml_node *node = rule->settings;

    if (!node)
        return yaml_error(rule->node, err, "'%s' needs the settings 'tables' and 'prefix'",
                          rule->id);
    self->watch.rule = rule;
    return yaml_check_keys(node, KEYS, err) && yaml_require(node, "prefix", err) &&
           yaml_string(yaml_get(node, "prefix"), &self->prefix, err) &&
           yaml_strings(yaml_get(node, "tables"), self->watch.lint->arena, &self->tables, err);
}

/* The API function that the body stands behind, if that promises an errno value. */
static const char *verb_of(const struct promises *self, const struct ir_body *body,
                           struct arena *arena)
{
    VEC_EACH (holder, &program_function_of(body)->holders) {
        if (!strings_include(&self->tables, (*holder)->owner_name))
            continue;
        const char *verb = arena_printf(arena, "%s%s", self->prefix, (*holder)->member_name);
        const struct convention *convention = name_table_find(&self->watch.results.by_name, verb);

        if (convention && convention->failure == FAILS_WITH_ERRNO_VALUE)
            return verb;
    }
    return NULL;
}

static bool is_seed(void *self, const struct ir_body *body)
{
    struct arena arena = {0};
    bool stands_behind = body->type->is_signed && verb_of(self, body, &arena);

    arena_free(&arena);
    return stands_behind;
}

static bool begin(void *context)
{
    struct promise_run *run = context;
    struct task *task = run->base.task;

    run->verb = verb_of((const struct promises *)run->base.watch, task->body, task->arena);
    return run->verb;
}

/* Not what is left of an unknown value, such as "anything but 0". */
static bool find_negative(const struct path *path, struct value result, long long *number)
{
    struct interval parts[NUMBER_MAX_SPANS + 1];
    struct number range;

    path_range(path, result, &range);
    unsigned count = number_intervals(&range, true, parts);

    for (unsigned i = 0; i < count; i++)
        if (parts[i].low >= -MAX_ERRNO && parts[i].low < 0 && parts[i].high <= 0) {
            *number = (long long)parts[i].low;
            return true;
        }
    return false;
}

static void on_store(void *context, struct path *path, const struct access_event *event)
{
    long long number;

    (void)context;
    if (!path_frame(path)->caller && event->lvalue->kind == IR_LOCAL && event->value.is_signed &&
        event->value.id && find_negative(path, event->value, &number))
        path_set_mark(path, 0, SLOT_NEGATIVE, 1);
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    const struct promise_run *run = context;
    struct task *task = run->base.task;
    long long number;

    if (path_frame(path)->caller || !result.id || !find_negative(path, result, &number) ||
        !map_add(&task->seen, 1))
        return;
    struct verdict verdict = {
        {run->base.watch->rule, lint_place(task->body, block->exit_pos),
         arena_printf(task->arena, "this can return %lld, but '%s' promises a positive errno value",
                      number, run->verb)}};

    witness_add_trace(&verdict.finding.steps, task->arena, NULL, path_trace(path));
    verdict_add(task, &verdict);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct promises),
                                           sizeof(struct promise_run),
                                           read_rule,
                                           is_seed,
                                           .hooks = {.on_store = on_store, .on_return = on_return},
                                           .begin = begin};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker promised_result_checker = {WATCH_CHECKER("promised-result"),
                                                     .survey = watch_survey, .check = watch_check};
