/* result-convention: a failure is tested and decoded in the way that its call reports it. */
#include <string.h>

#include "ir/opcodes.h"
#include "lint/formulas/results.h"

enum {
    SLOT_STALE_ERRNO,            /* the last call, if errno need not be its doing */
    SLOT_CALLED = SLOT_OWN_SOFT, /* some call may have set errno since it was cleared */
    SLOT_STALE_READ,             /* on what was read from errno then: a struct stale_read */
    SLOT_CLEARED,                /* 1 + the calls since errno was set to 0, while at most one */
    EAI_NONAME_VALUE = -2,
};

enum reason {
    TESTED_RIGHTLY,
    COMPARED_WITH_ERRNO,
};

struct conventions {
    struct watch watch;
    const struct lint_rule *rule;
    string_vec decoders, errno_printers, errno_accessors, exempt_groups;
};

struct stale_read {
    const struct result *result;
    struct blame blame;
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"decoders", "errno_printers", "errno_accessors",
                                       "lumping_allowed", NULL};
    struct conventions *self = context;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;

    if (self->rule)
        return yaml_error(rule->node, err,
                          "'%s' already covers every call in the table 'results': add rows there",
                          self->rule->id);
    self->rule = rule;
    return yaml_check_keys(node, KEYS, err) &&
           yaml_strings(yaml_get(node, "decoders"), arena, &self->decoders, err) &&
           yaml_strings(yaml_get(node, "errno_printers"), arena, &self->errno_printers, err) &&
           yaml_strings(yaml_get(node, "errno_accessors"), arena, &self->errno_accessors, err) &&
           yaml_strings(yaml_get(node, "lumping_allowed"), arena, &self->exempt_groups, err);
}

static bool calls_described_function(void *watch, const struct ir_body *body)
{
    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL && watch_convention(watch, insn->call, NULL))
            return true;
    return false;
}

static const struct conventions *instance(const struct result_run *run)
{
    return (const struct conventions *)run->base.watch;
}

static void report(struct result_run *run, const struct result *result, struct blame blame,
                   const char *problem, const char *advice, bool is_note)
{
    struct lint_finding finding = {instance(run)->rule, .advice = advice, .is_note = is_note};

    finding.message = arena_printf(run->base.task->arena, "'%s' %s%s", result->name,
                                   convention_text(result->convention), problem);
    finding.fault = result_refutation(result, is_note);
    blame.trace = NULL;
    result_add_origin(run, result, &finding);
    watch_report(&run->base, &blame, &finding);
}

static const char *right_test(const struct convention *convention)
{
    if (convention->failure == FAILS_WITH_ERRNO_VALUE)
        return "Test for any result other than 0; the result itself is the error.";
    return convention->succeeds_with_count ? "Test for a result below 0."
                                           : "Test for any result other than 0, then read errno.";
}

static void on_test(struct result_run *run, struct path *path, struct result *result,
                    const struct result_test *test, struct value other, struct ir_pos pos)
{
    const struct convention *convention = result->convention;
    bool is_equality = test->op == IR_EQ || test->op == IR_NE;
    struct blame blame = blame_here(path, pos);
    const char *problem;

    if (other.id || convention->failure == FAILS_UNSEEN)
        return;
    if (test->is_by_template)
        blame = (struct blame){blame.frame->caller, blame.frame->call->pos, blame.frame->caller,
                               blame.frame->call->pos};
    if (result_test_finds_failure(test, convention)) {
        watch_refute(&run->base, result_refutation(result, TESTED_RIGHTLY));
        return;
    }
    if (test->is_case || result_has_failed(path, result) == ANSWER_NO)
        return;
    blame.refutation = result_refutation(result, TESTED_RIGHTLY);
    if (result_test_is_idle(test, convention)) {
        problem =
            arena_printf(run->base.task->arena, ", so the test '%s %lld' cannot see a failure%s",
                         ir_opcodes[test->op].text, (long long)test->constant,
                         test->type->is_signed ? "" : " (it is unsigned)");
        if (is_equality)
            blame.refutation = result_refutation(result, COMPARED_WITH_ERRNO);
    } else if (is_equality && test->constant == 0 && convention->succeeds_with_count &&
               result_has_failed(path, result) != ANSWER_YES &&
               !strings_include(&instance(run)->exempt_groups, convention->group)) {
        problem = " and succeeds with a count, which this test takes for the same";
    } else {
        /* Code that tries both signs copes with old providers, and is not confused. */
        if (is_equality)
            watch_refute(&run->base, result_refutation(result, COMPARED_WITH_ERRNO));
        return;
    }
    report(run, result, blame, problem, right_test(convention), false);
}

static struct result *last_call(const struct path *path)
{
    return (struct result *)(uintptr_t)path_mark(path, 0, SLOT_STALE_ERRNO);
}

static void report_stale(struct result_run *run, const struct stale_read *read, bool is_note)
{
    const struct result *result = read->result;

    if (result->convention->failure == FAILS_WITH_EAI_CODE)
        report(run, result, read->blame, ", and for an EAI code errno is stale",
               "Read errno only if the result is -1; otherwise use gai_strerror(result).", false);
    else if (result->convention->errno_use == ERRNO_USUALLY)
        report(run, result, read->blame, " and need not set errno", "Use the result as the error.",
               true);
    else
        report(run, result, read->blame, " and does not set errno, which is stale here",
               "Use the result as the error, as in strerror(ret).", is_note);
}

/* A stale errno is a note until the program acts on it. `value` is none if it is only printed. */
static void use_errno(struct result_run *run, struct path *path, struct ir_pos pos,
                      struct value value)
{
    const struct result *result = last_call(path);

    if (!result || result->convention->failure == FAILS_NEVER ||
        result_has_failed(path, result) == ANSWER_NO ||
        (result->convention->failure == FAILS_WITH_EAI_CODE &&
         path_in_range(path, result->value, EAI_NONAME_VALUE, EAI_NONAME_VALUE) == ANSWER_NO))
        return;
    /* All reads after one failure are one fault, which stands at the first. */
    const struct stale_read *read =
        (const struct stale_read *)(uintptr_t)path_mark(path, 0, SLOT_STALE_READ);

    if (!read || read->result != result)
        read = arena_copy(run->base.task->arena,
                          &(struct stale_read){result, blame_here(path, pos)}, sizeof *read);
    report_stale(run, read, true);
    path_set_mark(path, 0, SLOT_STALE_READ, (uintptr_t)read);
    path_set_mark(path, value.id, SLOT_STALE_READ, (uintptr_t)read);
}

static bool act_on(void *run, struct path *path, struct value value, const struct origin *origin)
{
    const struct stale_read *read =
        (const struct stale_read *)(uintptr_t)path_mark(path, value.id, SLOT_STALE_READ);

    (void)origin;
    if (read && value.id)
        report_stale(run, read, false);
    return true;
}

static void on_return(void *run, struct path *path, const struct ir_block *block,
                      struct value result)
{
    results_return(run, path, block, result);
    walk_value(path, result, act_on, run);
}

static bool is_errno(const struct result_run *run, const struct ir_body *body,
                     const struct ir_expr *expr)
{
    const struct ir_insn *call =
        expr->kind == IR_DEREF ? syntax_defining_call(body, expr->left) : NULL;

    return call && strings_include(&instance(run)->errno_accessors, syntax_call_name(call->call));
}

/* Logging code saves errno and puts it back. */
static bool only_saves_errno(const struct result_run *run, const struct ir_body *body,
                             const struct ir_insn *read)
{
    if (!read || read->kind != IR_ASSIGN || read->target->kind != IR_LOCAL)
        return false;
    EACH_INSN (insn, body)
        if (insn->kind == IR_ASSIGN && insn->value->kind == IR_LOCAL &&
            insn->value->local == read->target->local && is_errno(run, body, insn->target))
            return true;
    return false;
}

static void on_read(void *run, struct path *path, const struct access_event *event)
{
    if (last_call(path) && is_errno(run, path_frame(path)->body, event->lvalue) &&
        !only_saves_errno(run, path_frame(path)->body, event->insn))
        use_errno(run, path, event->pos, event->value);
}

static void on_store(void *run, struct path *path, const struct access_event *event)
{
    if (!is_errno(run, path_frame(path)->body, event->lvalue)) {
        if (event->lvalue->kind != IR_LOCAL)
            walk_value(path, event->value, act_on, run);
        return;
    }
    path_set_mark(path, 0, SLOT_STALE_ERRNO, 0);
    path_set_mark(path, 0, SLOT_CALLED, path_is_zero(path, event->value) != ANSWER_YES);
    path_set_mark(path, 0, SLOT_CLEARED, path_is_zero(path, event->value) == ANSWER_YES);
}

static bool tests_errno(const struct result_run *run, const struct ir_body *body,
                        const struct ir_expr *expr)
{
    expr = ir_resolve(body, expr);
    if (expr->kind == IR_NOT || is_comparison(expr->kind))
        return tests_errno(run, body, expr->left);
    return is_errno(run, body, expr);
}

/* `if (ret < 0) ret = -ret;` copes with both signs, and is no test for failure. */
static bool only_drops_sign(const struct ir_body *body, const struct ir_block *branch)
{
    const struct ir_block *then = &body->blocks[branch->next[0]];

    if (then->insn_count != 1 || then->exit != IR_JUMP || then->next[0] != branch->next[1])
        return false;
    const struct ir_insn *insn = then->insns;

    return insn->kind == IR_ASSIGN && insn->target->kind == IR_LOCAL &&
           insn->value->kind == IR_NEGATE && insn->value->left->kind == IR_LOCAL &&
           insn->value->left->local == insn->target->local;
}

static void refute_by_test(struct result_run *run, struct path *path, struct value tested)
{
    struct origin origin = value_origin(path, tested);
    const struct result *result =
        origin.kind == ORIGIN_OPERATOR ? results_find(run, path, origin.left) : NULL;

    if (result)
        watch_refute(&run->base, result_refutation(result, TESTED_RIGHTLY));
}

/* After `errno = 0`, a test for one error is merely never true. */
static bool cannot_mislead(const struct path *path, struct value tested)
{
    struct origin origin = value_origin(path, tested);

    if (!path_mark(path, 0, SLOT_CLEARED) || origin.kind != ORIGIN_OPERATOR || origin.op != IR_EQ)
        return false;
    return path_is_zero(path, origin.right) == ANSWER_NO || cannot_mislead(path, origin.left);
}

static void on_edge(void *run, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    const struct result *result = last_call(path);

    results_edge(run, path, block, edge, tested, is_back);
    if (block->exit == IR_BRANCH && only_drops_sign(path_frame(path)->body, block))
        refute_by_test(run, path, tested);
    if (tested.id && !cannot_mislead(path, tested) &&
        !watch_only_logs(((struct watch_run *)run)->watch, path_frame(path)->body, block))
        walk_value(path, tested, act_on, run);
    /* In the next round, errno is read for that round's reasons. */
    if (result && is_back && result_has_failed(path, result) != ANSWER_YES)
        path_set_mark(path, 0, SLOT_STALE_ERRNO, 0);
    if (!result || !last_call(path) || block->exit != IR_BRANCH)
        return;
    if (result->convention->failure == FAILS_NEVER && !path_mark(path, 0, SLOT_CALLED) &&
        tests_errno(run, path_frame(path)->body, block->value))
        report(run, result, blame_here(path, block->value->pos), ", not in errno either",
               "Drop the test.", false);
    if (result->convention->failure == FAILS_NEVER || result_has_failed(path, result) == ANSWER_NO)
        path_set_mark(path, 0, SLOT_STALE_ERRNO,
                      result->convention->failure == FAILS_NEVER && !is_back &&
                              !path_mark(path, 0, SLOT_CALLED)
                          ? (uintptr_t)result
                          : 0);
}

/* strerror() wants a positive errno value. */
static void check_decoding(struct result_run *run, struct path *path,
                           const struct call_event *event)
{
    struct origin origin = value_origin(path, value_uncast(path, event->args[0]));
    bool is_negated =
        origin.kind == ORIGIN_OPERATOR && (origin.op == IR_NEGATE || origin.op == IR_SUB);
    const struct result *result = results_find(run, path,
                                               !is_negated           ? event->args[0]
                                               : origin.op == IR_SUB ? origin.right
                                                                     : origin.left);
    enum failure failure = result ? result->convention->failure : FAILS_UNSEEN;

    if (failure == FAILS_WITH_MINUS_ONE || failure == FAILS_WITH_EAI_CODE ||
        (failure == FAILS_WITH_ERRNO_VALUE && is_negated &&
         path_in_range(path, result->value, 1, INT32_MAX) != ANSWER_NO))
        report(run, result, blame_here(path, event->insn->pos),
               arena_printf(run->base.task->arena, ", so '%s' is given no errno value",
                            syntax_call_name(event->call)),
               failure == FAILS_WITH_ERRNO_VALUE ? "Pass the result as it is."
               : failure == FAILS_WITH_MINUS_ONE ? "Pass errno."
                                                 : "Use gai_strerror(), or errno for -1.",
               false);
}

static bool prints_errno(const struct conventions *self, const struct ir_call *call)
{
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *arg = ir_strip_casts(call->args[i]);
        const struct ir_expr *text = arg->kind == IR_ADDRESS ? ir_root(arg->left) : arg;

        if (text->kind == IR_STRING && text->string.bytes &&
            memmem(text->string.bytes, text->string.length, "%m", 2))
            return true;
    }
    return strings_include(&self->errno_printers, syntax_call_name(call));
}

/* A program's own strerror(). */
static bool puts_into_words(const struct call_event *event)
{
    const struct ir_expr *target = event->insn->target;

    return event->call->arg_count == 1 && ir_is_integer(event->call->args[0]->type) && target &&
           target->type->kind == IR_TYPE_POINTER && target->type->target->is_const &&
           target->type->target->size == 1;
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct result_run *run = context;
    const struct conventions *self = instance(run);
    const char *name = syntax_call_name(event->call);
    const struct convention *convention =
        watch_convention(&self->watch, event->call, event->callee);
    enum call_action action = watch_before_call(run, path, event);

    if (action != CALL_ENTER && results_are_referred_to(run, path, event))
        action = watch_enter(&run->base, path, event);
    if (strings_include(&self->decoders, name) && event->call->arg_count) {
        check_decoding(run, path, event);
    } else if (prints_errno(self, event->call)) {
        use_errno(run, path, event->insn->pos, (struct value){0});
    } else if (action != CALL_ENTER && !strings_include(&self->errno_accessors, name) &&
               !puts_into_words(event) && !watch_is_logger(&self->watch, event->call) &&
               !starts_with(name, "__builtin_")) {
        for (uint32_t i = 0; i < event->call->arg_count; i++)
            walk_value(path, event->args[i], act_on, run);
        path_set_mark(path, 0, SLOT_STALE_ERRNO, 0);
        path_set_mark(path, 0, SLOT_CLEARED, path_mark(path, 0, SLOT_CLEARED) == 1 ? 2 : 0);
        if (!convention || convention->failure != FAILS_NEVER)
            path_set_mark(path, 0, SLOT_CALLED, 1);
    }
    return action;
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct result_run *run = context;
    const struct convention *convention =
        watch_convention(run->base.watch, event->call, event->callee);
    struct result *result;

    watch_after_call(run, path, event);
    if (!convention) {
        results_hand_over(run, path, event);
        return;
    }
    result = results_add(run, path, event, sizeof *result);
    if (convention->errno_use != ERRNO_SET || convention->failure == FAILS_WITH_EAI_CODE)
        path_set_mark(path, 0, SLOT_STALE_ERRNO, (uintptr_t)result);
}

static bool begin(void *run)
{
    ((struct result_run *)run)->on_test = on_test;
    return true;
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct conventions),
                                           sizeof(struct result_run),
                                           read_rule,
                                           calls_described_function,
                                           .begin = begin,
                                           .end = results_end,
                                           .hooks = {.before_call = before_call,
                                                     .after_call = after_call,
                                                     .on_read = on_read,
                                                     .on_store = on_store,
                                                     .on_operator = results_operator,
                                                     .on_edge = on_edge,
                                                     .on_return = on_return}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker result_convention_checker = {
    WATCH_CHECKER("result-convention"), .survey = watch_survey, .check = watch_check};
