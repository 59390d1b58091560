/* argument-constraint: a call is reported where its `when` holds and its `require` cannot. */
#include "lint/formulas/scope.h"

enum {
    SLOT_GUARD = SLOT_OWN_SOFT, /* plus the number of a guard; on the path as a whole */
    DEFINITIONS_SEARCHED = 4,
};

/* A limit that the device reports. Code that branches on it is trusted to keep within it. */
struct guard {
    string_vec members;
    uint64_t key; /* of the facts that name its holders: members and globals that it is copied to,
                     and functions that use it */
};

struct check {
    const struct lint_rule *rule;
    const struct operation *operation;
    const struct formula *when, *require, *blame;
    wording message;
    const char *advice;
    bool is_note;
    struct guard guard;
};

struct constraints {
    struct watch watch;
    VEC(struct check) checks;
};

static bool read_check(struct constraints *self, const struct lint_rule *rule,
                       const struct yaml_node *node, struct error *err)
{
    static const char *const KEYS[] = {"on",      "calls",  "when", "require",       "blame",
                                       "message", "advice", "note", "unless_tested", NULL};
    struct formula_pool *pool = &self->watch.formulas;
    struct check check = {.rule = rule};
    size_t first = pool->nodes.count;

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "require", err) ||
        !(check.operation = operations_select(&self->watch.operations, node, err)) ||
        !formula_read(pool, yaml_get(node, "when"), &check.when, err) ||
        !formula_read(pool, yaml_get(node, "require"), &check.require, err) ||
        !formula_read(pool, yaml_get(node, "blame"), &check.blame, err) ||
        !wording_read(pool, yaml_get(node, "message"), &check.message, err) ||
        !yaml_string(yaml_get(node, "advice"), &check.advice, err) ||
        !yaml_bool(yaml_get(node, "note"), &check.is_note, err) ||
        !members_read(yaml_get(node, "unless_tested"), pool->arena, &check.guard.members, err) ||
        !operations_check_names(&self->watch.operations, check.operation, first, err))
        return false;
    check.guard.key = lint_key(self->watch.lint, "guard", self->checks.count);
    VEC_PUSH_IN(pool->arena, &self->checks, check);
    return true;
}

static bool read_rule(void *self, const struct lint_rule *rule, struct error *err)
{
    if (!yaml_expect(rule->settings, YAML_LIST, err))
        return false;
    YAML_EACH (node, rule->settings)
        if (!read_check(self, rule, node, err))
            return false;
    return true;
}

static uint64_t fact_holds(const struct guard *guard, symbol_id holder)
{
    return guard->key + (uint64_t)holder;
}

static bool holds_guard(struct task *task, const struct guard *guard, symbol_id holder)
{
    return guard->members.count && task_facts(task, fact_holds(guard, holder)).count;
}

static bool is_holder(struct task *task, const struct guard *guard, const struct ir_field *field)
{
    return field && (syntax_is_any_member(field, &guard->members) ||
                     holds_guard(task, guard, field->symbol));
}

static bool mentions_holder(struct task *task, const struct guard *guard,
                            const struct ir_body *body, const struct ir_expr *expr, int depth)
{
    const struct ir_insn *call;

    if (!expr || depth > DEFINITIONS_SEARCHED)
        return false;
    expr = ir_resolve(body, expr);
    call = syntax_defining_call(body, expr);
    if (call)
        expr = call->call->callee;
    if (expr->kind == IR_GLOBAL || expr->kind == IR_FUNCTION)
        return holds_guard(task, guard, expr->global->symbol);
    if (expr->kind == IR_MEMBER)
        return is_holder(task, guard, expr->field);
    return mentions_holder(task, guard, body, expr->left, depth + 1) ||
           mentions_holder(task, guard, body, expr->right, depth + 1);
}

/* One that only answers a question; the status of any other says nothing about a length. */
static bool is_pure_helper(const struct ir_body *body)
{
    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL || (insn->target && ir_root(insn->target)->kind != IR_LOCAL))
            return false;
    return true;
}

static void find_holders(struct task *task, const struct guard *guard)
{
    const struct ir_body *body = task->body;

    EACH_INSN (insn, body) {
        const struct ir_expr *target = insn->target;

        if (insn->kind != IR_ASSIGN || (target->kind != IR_MEMBER && target->kind != IR_GLOBAL) ||
            !mentions_holder(task, guard, body, insn->value, 0))
            continue;
        task_state(task, fact_holds(guard, target->kind == IR_MEMBER ? target->field->symbol
                                                                     : target->global->symbol));
    }
    if (!is_pure_helper(body))
        return;
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (mentions_holder(task, guard, body, body->blocks[i].value, 0))
            task_state(task, fact_holds(guard, body->symbol));
}

static void find_all_holders(void *context, struct task *task)
{
    VEC_EACH (check, &((struct constraints *)context)->checks)
        if (check->guard.members.count)
            find_holders(task, &check->guard);
}

static void check_all(void *context)
{
    struct constraints *self = context;
    bool has_news = false;

    VEC_EACH (check, &self->checks)
        has_news |= check->rule->is_on && check->guard.members.count;
    while (has_news)
        has_news = lint_pass(self->watch.lint, "holders", true, find_all_holders, self);
    watch_check(self);
}

static uint32_t guard_slot(const struct constraints *self, const struct check *check)
{
    return SLOT_GUARD + (uint32_t)(check - self->checks.items);
}

struct holder_search {
    struct task *task;
    const struct guard *guard;
    bool is_found;
};

static bool look_for_holder(void *context, struct path *path, struct value value,
                            const struct origin *origin)
{
    struct holder_search *search = context;

    (void)path, (void)value;
    search->is_found |= is_holder(search->task, search->guard, origin->field);
    return true;
}

static void on_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    const struct watch_run *run = context;
    const struct constraints *self = (const struct constraints *)run->watch;

    watch_edge(context, path, block, edge, tested, is_back);
    if (block->exit != IR_BRANCH)
        return;
    VEC_EACH (check, &self->checks) {
        struct holder_search search = {run->task, &check->guard, false};
        const struct ir_body *body = path_frame(path)->body;

        if (!check->guard.members.count)
            continue;
        walk_value(path, tested, look_for_holder, &search);
        if (search.is_found || mentions_holder(run->task, &check->guard, body, block->value, 0))
            path_set_mark(path, 0, guard_slot(self, check), 1);
    }
}

static const char *describe(const struct check *check, struct scope *scope)
{
    if (check->message.count)
        return scope_word(scope, &check->message);
    return arena_printf(scope->run->task->arena, "'%s' is called where '%s' does not hold",
                        syntax_call_name(scope->event->call), check->require->node->text);
}

static bool is_broken(const struct check *check, struct scope *scope)
{
    enum answer applies = scope_holds(scope, check->when);

    return applies != ANSWER_NO && scope_holds(scope, check->require) == ANSWER_NO &&
           applies == ANSWER_YES;
}

static void apply(const struct check *check, struct scope *scope)
{
    struct lint_finding finding = {check->rule, .advice = check->advice, .is_note = check->is_note};
    const char *unknown = formula_unknown_constant(check->require);
    struct blame blame = blame_here(scope->path, scope->event->insn->pos);

    if (!unknown)
        unknown = formula_unknown_constant(check->when);
    /* Built-in rules may name what older headers lack. In a team's own it is likely a slip. */
    if (unknown && !check->rule->is_built_in) {
        finding.advice = "Name an enumerator, or give the value in the table 'constants'.";
        finding.message = arena_printf(scope->run->task->arena,
                                       "not checked: the value of '%s' is unknown", unknown);
    } else if (is_broken(check, scope)) {
        blame = scope_blame(scope, check->blame ? check->blame : check->require);
        finding.message = describe(check, scope);
        scope_add_origin(scope, &finding);
    }
    if (finding.message)
        watch_report(scope->run, &blame, &finding);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct watch_run *run = context;
    const struct constraints *self = (const struct constraints *)run->watch;

    VEC_EACH (check, &self->checks) {
        const struct operation_row *row =
            operations_match(&self->watch.operations, check->operation, event);
        struct scope scope = scope_of_call(run, path, row, event);

        if (event->callee && holds_guard(run->task, &check->guard, event->callee->symbol))
            path_set_mark(path, 0, guard_slot(self, check), 1);
        if (!row || !check->rule->is_on || path_mark(path, 0, guard_slot(self, check)))
            continue;
        scope.notes_needs = true;
        do
            apply(check, &scope);
        while (scope_next_item(&scope));
    }
    return watch_before_call(context, path, event);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {
        sizeof(struct constraints), sizeof(struct watch_run), read_rule, .follows_helpers = true,
        .hooks = {.before_call = before_call, .on_edge = on_edge}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker argument_constraint_checker = {
    WATCH_CHECKER("argument-constraint"), .survey = watch_survey, .check = check_all};
