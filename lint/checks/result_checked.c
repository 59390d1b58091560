/* result-checked: a result that tells of failure is looked at before the program relies on it.
 *
 * A result is pending until a path tests it or passes it on. One that is pending at the end is
 * reported only if no path at all did so, since an earlier failure may well cut a path short. */
#include "lint/formulas/results.h"

enum {
    SLOT_PENDING,
    SLOT_FAILED,               /* keeps the path apart from those where the call has succeeded */
    SLOT_SEEN = SLOT_OWN_SOFT, /* tested, on this path */
};

struct policy {
    const struct lint_rule *rule;
    string_vec groups, uses, mild;
    bool storing_counts; /* as handing the result to whoever reads that memory */
};

struct policies {
    struct watch watch;
    VEC(struct policy) all;
    string_vec testers;
};

struct status {
    struct result result;
    const struct policy *policy;
    struct value output; /* the object that the call fills in */
    int64_t output_size;
    bool output_was_set;  /* so a failure leaves defaults in it */
    struct value verdict; /* of the function that tests it */
};

struct status_run {
    struct result_run results;
    bool output_was_set; /* of the call under way */
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"groups", "uses", "mild", "storing_counts", NULL};
    struct policies *self = context;
    struct arena *arena = self->watch.lint->arena;
    const struct yaml_node *node = rule->settings;
    struct policy policy = {.rule = rule, .storing_counts = true};
    string_vec groups = {0};

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "groups", err) ||
        !yaml_strings(yaml_get(node, "groups"), arena, &policy.groups, err) ||
        !yaml_strings(yaml_get(node, "uses"), arena, &policy.uses, err) ||
        !yaml_strings(yaml_get(node, "mild"), arena, &policy.mild, err) ||
        !yaml_bool(yaml_get(node, "storing_counts"), &policy.storing_counts, err))
        return false;
    VEC_EACH (convention, &self->watch.results.all) {
        if ((*convention)->group)
            VEC_PUSH_IN(arena, &groups, (*convention)->group);
        VEC_EACH (tester, &(*convention)->testers)
            VEC_PUSH_IN(arena, &self->testers, *tester);
    }
    VEC_EACH (group, &policy.groups)
        if (!strings_include(&groups, *group))
            return yaml_error(yaml_get(node, "groups"), err, "no function has the group '%s'",
                              *group);
    VEC_PUSH_IN(arena, &self->all, policy);
    return true;
}

static const struct policy *policy_for(const struct watch *watch, const struct ir_call *call,
                                       const struct ir_global *callee)
{
    const struct convention *convention = watch_convention(watch, call, callee);

    if (convention)
        VEC_EACH (policy, &((const struct policies *)watch)->all)
            if (policy->rule->is_on && strings_include(&policy->groups, convention->group))
                return policy;
    return NULL;
}

static bool is_tester(const struct watch *watch, const struct ir_call *call)
{
    return strings_include(&((const struct policies *)watch)->testers, syntax_call_name(call));
}

static bool has_status(void *watch, const struct ir_body *body)
{
    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL &&
            (policy_for(watch, insn->call, NULL) || is_tester(watch, insn->call)))
            return true;
    return false;
}

static void report(struct result_run *run, const struct status *status, struct blame blame,
                   const char *problem, bool is_note)
{
    const struct result *result = &status->result;
    struct lint_finding finding = {status->policy->rule,
                                   .is_note = is_note ||
                                              name_matches(result->name, &status->policy->mild)};
    struct code_place place = code_place_on_path(blame.frame, blame.pos);

    finding.message = arena_printf(
        run->base.task->arena, "'%s' %s, but %s", result->name,
        result->convention->failure == FAILS_WITH_ZERO ? "fails with 0" : "can fail", problem);
    if (place.line != result->place.line || place.file_id != result->place.file_id)
        result_add_origin(run, result, &finding);
    watch_report(&run->base, &blame, &finding);
}

static bool is_pending(const struct path *path, const struct status *status)
{
    return status && path_mark(path, status->result.value.id, SLOT_PENDING);
}

/* From a zeroed `mark`. */
static struct status *next_status(const struct path *path, struct mark *mark, uint32_t slot)
{
    while (path_next_mark(path, mark))
        if (mark->slot == slot)
            return (struct status *)(uintptr_t)mark->data;
    return NULL;
}

static void settle(struct result_run *run, struct path *path, struct status *status)
{
    watch_refute(&run->base, result_refutation(&status->result, 0));
    path_set_mark(path, status->result.value.id, SLOT_PENDING, 0);
    if ((status->output.id && !status->output_was_set) || status->policy->uses.count)
        path_set_mark(path, status->result.value.id, SLOT_SEEN, (uintptr_t)status);
}

/* Any attention will do for a plain status: result-convention judges the test. */
static bool settle_plain(void *run, struct path *path, struct value value,
                         const struct origin *origin)
{
    struct status *status = results_find(run, path, value);

    (void)origin;
    if (status && status->policy->storing_counts)
        settle(run, path, status);
    return true;
}

static void on_test(struct result_run *run, struct path *path, struct result *result,
                    const struct result_test *test, struct value other, struct ir_pos pos)
{
    struct status *status = (struct status *)result;
    bool is_equality = test->op == IR_EQ || test->op == IR_NE;

    (void)pos;
    if (result->convention->failure == FAILS_UNSEEN
            ? is_equality && !other.id && test->constant == -1
            : status->policy->storing_counts || (other.id && is_equality) ||
                  (!other.id && result_test_finds_failure(test, result->convention) &&
                   (test->op != IR_EQ || !test->constant)))
        settle(run, path, status);
}

static bool has_failed(struct path *path, const struct status *status)
{
    return result_has_failed(path, &status->result) == ANSWER_YES ||
           path_is_zero(path, status->verdict) == ANSWER_NO;
}

static void on_edge(void *run, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    const struct status *status;

    results_edge(run, path, block, edge, tested, is_back);
    walk_value(path, tested, settle_plain, run);
    for (struct mark mark = {0}; (status = next_status(path, &mark, SLOT_SEEN));)
        if (is_back || has_failed(path, status))
            path_set_mark(path, mark.value, SLOT_FAILED, !is_back);
}

static void on_operator(void *run, struct path *path, const struct ir_expr *expr, struct value left,
                        struct value right)
{
    results_operator(run, path, expr, left, right);
    walk_value(path, left, settle_plain, run);
    walk_value(path, right, settle_plain, run);
}

static void before_insn(void *run, struct path *path, const struct ir_insn *insn)
{
    if (insn->kind == IR_EVAL)
        walk_value(path, path_eval(path, insn->value), settle_plain, run);
}

static void report_loss(struct result_run *run, struct path *path, struct status *status,
                        const char *problem)
{
    report(run, status, result_blame(&status->result), problem, false);
    path_set_mark(path, status->result.value.id, SLOT_PENDING, 0);
}

static bool is_in_output(struct path *path, const struct status *status, struct value address)
{
    int64_t start = 0, offset = 0;

    return status->output.id &&
           value_base(path, status->output, &start).id == value_base(path, address, &offset).id &&
           offset >= start && offset < start + status->output_size;
}

static void on_read(void *context, struct path *path, const struct access_event *event)
{
    struct result_run *run = context;
    const struct ir_insn *insn = event->insn;
    struct status *status;

    /* A copy into a local is no reliance yet, and the test may come next. */
    if (!event->address.id || (insn && insn->kind == IR_ASSIGN && insn->target->kind == IR_LOCAL))
        return;
    for (struct mark mark = {0}; (status = next_status(path, &mark, SLOT_PENDING));)
        if (is_in_output(path, status, event->address))
            report_loss(run, path, status, "its output is read before its result is tested");
    for (struct mark mark = {0}; (status = next_status(path, &mark, SLOT_SEEN));)
        if (is_in_output(path, status, event->address) && has_failed(path, status)) {
            bool is_logged =
                insn && insn->kind == IR_CALL && watch_is_logger(run->base.watch, insn->call);

            report(run, status, blame_here(path, event->pos),
                   "its output is read on the path where it has failed", is_logged);
            if (!is_logged)
                path_set_mark(path, mark.value, SLOT_SEEN, 0);
        }
}

/* Whatever writes to the output makes up for a failure. */
static void forget_output(struct path *path, struct value address)
{
    struct status *status;

    for (struct mark mark = {0}; (status = next_status(path, &mark, SLOT_SEEN));)
        if (is_in_output(path, status, address))
            path_set_mark(path, mark.value, SLOT_SEEN, 0);
}

static void on_store(void *run, struct path *path, const struct access_event *event)
{
    const struct ir_expr *lvalue = event->lvalue;
    struct status *old, *new;

    forget_output(path, event->address);
    if (lvalue->kind != IR_LOCAL) {
        walk_value(path, event->value, settle_plain, run);
        return;
    }
    new = results_find(run, path, event->value);
    old = new && path_frame(path)->body->locals[lvalue->local].name
              ? results_find(run, path, path_eval(path, lvalue))
              : NULL;
    if (old != new && is_pending(path, old) && old->policy->storing_counts)
        report_loss(run, path, old, "its result is overwritten before any test");
}

static void check_use(struct result_run *run, struct path *path, const struct call_event *event)
{
    const char *name = syntax_call_name(event->call);
    struct arena *arena = run->base.task->arena;
    struct status *status;

    for (struct mark mark = {0}; (status = next_status(path, &mark, SLOT_PENDING));)
        if (strings_include(&status->policy->uses, name))
            report_loss(run, path, status,
                        arena_printf(arena, "'%s' comes before any test that would show it", name));
    for (struct mark mark = {0}; (status = next_status(path, &mark, SLOT_SEEN));)
        if (strings_include(&status->policy->uses, name) &&
            status->result.frame == path_frame(path) && has_failed(path, status))
            report(run, status, blame_here(path, event->insn->pos),
                   arena_printf(arena, "'%s' is reached on the path where it has", name), false);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct status_run *run = context;
    const struct watch *watch = run->results.base.watch;
    const struct convention *convention = watch_convention(watch, event->call, event->callee);
    enum call_action action = watch_before_call(run, path, event);

    check_use(&run->results, path, event);
    if (convention && convention->fills >= 0 &&
        (uint32_t)convention->fills < event->call->arg_count)
        run->output_was_set = path_first_unwritten(path, event->args[convention->fills], 1) < 0;
    for (uint32_t i = 0; i < event->call->arg_count && action != CALL_ENTER; i++) {
        forget_output(path, event->args[i]);
        if (!watch_is_logger(watch, event->call))
            walk_value(path, event->args[i], settle_plain, run);
    }
    return action;
}

/* What the tester is given may have come through an array, and lost its identity there. */
static void apply_tester(struct result_run *run, struct path *path, const struct call_event *event)
{
    const char *name = syntax_call_name(event->call);
    struct status *status = NULL, *pending;

    for (uint32_t i = 0; i < event->call->arg_count && !status; i++)
        status = results_find(run, path, event->args[i]);
    for (uint32_t i = 0; i < event->call->arg_count && is_tester(run->base.watch, event->call); i++)
        if (ir_is_integer(event->call->args[i]->type) &&
            value_origin(path, value_uncast(path, event->args[i])).kind == ORIGIN_PARAM)
            section_add_possible(&run->base.domain.section, (struct clause){CALLS, .subject = name},
                                 run->base.task->arena);
    for (struct mark mark = {0}; (pending = next_status(path, &mark, SLOT_PENDING));) {
        if (!strings_include(&pending->result.convention->testers, name) ||
            (status && status != pending) || !event->insn->target)
            continue;
        pending->verdict = event->result;
        settle(run, path, pending);
    }
}

static void start(struct result_run *run, struct path *path, const struct call_event *event,
                  struct status *status)
{
    if (event->call->cast_to_void)
        path_set_mark(path, status->result.value.id, SLOT_PENDING, 0);
    else if (!event->insn->target)
        report_loss(run, path, status, "its result is dropped");
    else
        path_set_mark(path, status->result.value.id, SLOT_PENDING, (uintptr_t)status);
}

static void note_output(struct status_run *run, struct path *path, const struct call_event *event,
                        struct status *status)
{
    int fills = status->result.convention->fills;

    if (fills < 0 || (uint32_t)fills >= event->call->arg_count ||
        event->call->args[fills]->type->kind != IR_TYPE_POINTER)
        return;
    status->output = event->args[fills];
    status->output_size =
        watch_size_of(&run->results.base, path, event->call->args[fills]->type->target);
    status->output_was_set = run->output_was_set;
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct result_run *run = context;
    const struct policy *policy = policy_for(run->base.watch, event->call, event->callee);
    struct status *status = results_hand_over(run, path, event);

    watch_after_call(run, path, event);
    apply_tester(run, path, event);
    if (is_pending(path, status))
        start(run, path, event, status);
    if (!policy || !event->result.id)
        return;
    /* What this call's last round left behind is out of date. */
    for (struct mark mark = {0}; (status = next_status(path, &mark, SLOT_SEEN));)
        if (status->result.insn == event->insn)
            path_set_mark(path, mark.value, SLOT_SEEN, 0);
    status = results_add(run, path, event, sizeof *status);
    status->policy = policy;
    note_output(context, path, event, status);
    start(run, path, event, status);
}

static bool refute_by_return(void *context, struct path *path, struct value value,
                             const struct origin *origin)
{
    struct result_run *run = context;
    struct status *status = results_find(run, path, value);

    (void)origin;
    if (status)
        watch_refute(&run->base, result_refutation(&status->result, 0));
    return true;
}

static void on_return(void *run, struct path *path, const struct ir_block *block,
                      struct value result)
{
    struct status *status;

    results_return(run, path, block, result);
    walk_value(path, result, refute_by_return, run);
    if (!results_find(run, path, result))
        walk_value(path, result, settle_plain, run);
    if (path_frame(path)->caller)
        return;
    for (struct mark mark = {0}; (status = next_status(path, &mark, SLOT_PENDING));) {
        struct blame blame = result_blame(&status->result);

        blame.refutation = result_refutation(&status->result, 0);
        report(run, status, blame,
               status->result.convention->testers.count
                   ? arena_printf(((struct watch_run *)run)->task->arena,
                                  "its result is never given to '%s'",
                                  status->result.convention->testers.items[0])
                   : "nothing tests its result for that",
               false);
    }
}

static bool begin(void *run)
{
    ((struct result_run *)run)->on_test = on_test;
    return true;
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct policies),
                                           sizeof(struct status_run),
                                           read_rule,
                                           has_status,
                                           .begin = begin,
                                           .end = results_end,
                                           .hooks = {.before_insn = before_insn,
                                                     .before_call = before_call,
                                                     .after_call = after_call,
                                                     .on_read = on_read,
                                                     .on_store = on_store,
                                                     .on_operator = on_operator,
                                                     .on_edge = on_edge,
                                                     .on_return = on_return}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker result_checked_checker = {WATCH_CHECKER("result-checked"),
                                                    .survey = watch_survey, .check = watch_check};
