/* last-reference: a lookup that holds nothing on an object races with the release of its count.
 *
 * A count is known by the member that it is, and its release function by the puts that name it. */
#include <string.h>

#include "analyzers/solve/deeds.h"
#include "base/hash.h"
#include "ir/print.h"
#include "lint/formulas/watch.h"

enum {
    ASSIGNMENTS_FOLLOWED = 4
};

enum check {
    CHECK_GRACE,
    CHECK_REVIVAL,
};

struct release_rule {
    const struct lint_rule *rule;
    int check;
    const struct operation *gets, *puts, *finds, *releases, *excuses;
};

struct release_rules {
    struct watch watch;
    VEC(struct release_rule) all;
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"check",    "gets",    "puts", "finds",
                                       "releases", "excuses", NULL};
    struct release_rules *self = context;
    const struct yaml_node *node = rule->settings;
    struct release_rule read = {rule};

    if (!yaml_check_keys(node, KEYS, err))
        return false;
    for (const char *const *key = KEYS; strcmp(*key, "excuses") != 0; key++)
        if (!yaml_require(node, *key, err))
            return false;
    if (!yaml_choice(yaml_get(node, "check"),
                     (const char *const[]){"grace-period", "revival", NULL}, &read.check, err) ||
        !watch_read_operation(context, node, "gets", &read.gets, err) ||
        !watch_read_operation(context, node, "puts", &read.puts, err) ||
        !watch_read_operation(context, node, "finds", &read.finds, err) ||
        !watch_read_operation(context, node, "releases", &read.releases, err) ||
        !watch_read_operation(context, node, "excuses", &read.excuses, err))
        return false;
    VEC_PUSH_IN(self->watch.lint->arena, &self->all, read);
    return true;
}

static const struct ir_expr *count_of(const struct watch *watch, const struct ir_body *body,
                                      const struct operation *operation, const struct ir_insn *insn)
{
    const struct ir_expr *address =
        insn->kind == IR_CALL
            ? operations_written(&watch->operations, operation, insn->call, "object")
            : NULL;
    const struct ir_expr *count = address ? syntax_addressed(body, address) : NULL;

    return count && count->kind == IR_MEMBER && ir_root(count)->kind == IR_DEREF ? count : NULL;
}

static uint64_t fact_about(const struct release_rule *rule, const char *name, uint64_t about)
{
    return fact_key(name, hash_string(0, rule->rule->id), about);
}

static void survey(void *context, struct task *task)
{
    const struct release_rules *self = context;
    const struct operations *operations = &self->watch.operations;
    const struct ir_body *body = task->body;

    VEC_EACH (rule, &self->all) {
        if (operations_has_call(operations, rule->releases, body))
            task_does(task, fact_about(rule, "releases", 0));
        if (operations_has_call(operations, rule->excuses, body))
            task_state(task, fact_about(rule, "is excused", function_folder(task->function)));
        if (operations_has_call(operations, rule->gets, body) &&
            operations_has_call(operations, rule->finds, body))
            lint_sow(self->watch.lint, task, "lookups");
        EACH_INSN (insn, body) {
            const struct ir_expr *count = count_of(context, body, rule->puts, insn);
            const struct ir_expr *release =
                count ? operations_written(operations, rule->puts, insn->call, "release") : NULL;

            if (release && ir_resolve(body, release)->kind == IR_FUNCTION)
                task_state_number(
                    task, fact_about(rule, "is released by", (uint64_t)count->field->symbol),
                    ir_resolve(body, release)->global->symbol);
        }
    }
}

/* The pointer is the result of such a call, or the object around that. */
static bool is_found(const struct watch *watch, const struct release_rule *rule,
                     const struct ir_body *body, const struct ir_expr *pointer, int steps_left)
{
    pointer = ir_strip_casts(pointer);
    if (pointer->kind == IR_POINTER_ADD)
        return is_found(watch, rule, body, pointer->left, steps_left);
    EACH_INSN (insn, body)
        if (steps_left && pointer->kind == IR_LOCAL && insn->target &&
            insn->target->kind == IR_LOCAL && insn->target->local == pointer->local &&
            (insn->kind == IR_CALL
                 ? operations_row_of(&watch->operations, rule->finds, insn->call) != NULL
                 : insn->value && is_found(watch, rule, body, insn->value, steps_left - 1)))
            return true;
    return false;
}

static bool takes_other_lock(struct task *task)
{
    EACH_INSN (insn, task->body) {
        const struct api_function *api =
            insn->kind == IR_CALL ? model_call(task->env->model, task->env->world, insn->call)
                                  : NULL;

        if (api && api->locks.count && VEC_LAST(&api->locks).kind != LOCK_RCU)
            return true;
    }
    return false;
}

static void check_grace(const struct watch *watch, const struct release_rule *rule,
                        struct task *task, const struct ir_insn *get, const struct ir_expr *count,
                        const struct ir_body *release)
{
    EACH_INSN (insn, release) {
        if (insn->kind != IR_CALL ||
            !operations_row_of(&watch->operations, rule->releases, insn->call) ||
            !insn->call->arg_count ||
            !syntax_points_to(ir_strip_casts(insn->call->args[0])->type, count->field->owner))
            continue;
        struct verdict verdict = {
            {rule->rule, lint_place(release, insn->pos),
             arena_printf(task->arena,
                          "a '%s' is freed at once, though '%s' finds it under RCU alone",
                          count->field->owner, task->body->name)}};

        witness_add(&verdict.finding.steps, task->arena, lint_place(task->body, get->pos),
                    "a reader can still get here");
        VEC_PUSH_IN(task->arena, &verdict.unless,
                    fact_about(rule, "is excused", function_folder(task->function)));
        verdict_add(task, &verdict);
    }
}

static void check_revival(const struct release_rule *rule, struct task *task,
                          const struct ir_insn *get, const struct ir_expr *count,
                          const struct ir_body *release)
{
    struct verdict verdict = {
        {rule->rule, lint_place(task->body, get->pos),
         arena_printf(task->arena,
                      "'%s' may be 0 already, since the object can be found until '%s' runs",
                      ir_expr_text(task->arena, task->body, count), release->name)}};

    witness_add(&verdict.finding.steps, task->arena, lint_place(release, release->pos),
                "the object is withdrawn only after its last put");
    verdict_add(task, &verdict);
}

static void check_get(const struct watch *watch, const struct release_rule *rule, struct task *task,
                      const struct ir_insn *get, const struct ir_expr *count)
{
    const blob_vec releases =
        task_facts(task, fact_about(rule, "is released by", (uint64_t)count->field->symbol));

    VEC_EACH (symbol, &releases) {
        const struct ir_body *release = task_body(task, &(struct ir_global){fact_number(*symbol)});

        if (release && rule->check == CHECK_GRACE && !takes_other_lock(task))
            check_grace(watch, rule, task, get, count, release);
        else if (release && rule->check == CHECK_REVIVAL &&
                 is_found(watch, rule, task->body, ir_root(count)->left, ASSIGNMENTS_FOLLOWED) &&
                 task_may_do(task, release->symbol, fact_about(rule, "releases", 0)))
            check_revival(rule, task, get, count, release);
    }
}

static void check_lookups(void *context, struct task *task)
{
    const struct release_rules *self = context;

    VEC_EACH (rule, &self->all)
        if (rule->rule->is_on &&
            operations_has_call(&self->watch.operations, rule->finds, task->body))
            EACH_INSN (insn, task->body)
                if (count_of(context, task->body, rule->gets, insn))
                    check_get(context, rule, task, insn,
                              count_of(context, task->body, rule->gets, insn));
}

static void check(void *self)
{
    lint_pass(((struct watch *)self)->lint, "lookups", false, check_lookups, self);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct release_rules), .read = read_rule};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker last_reference_checker = {WATCH_CHECKER("last-reference"),
                                                    .survey = survey, .check = check};
