/* result-count: a call gives a negative error, or how many of the entries asked for it has dealt
 * with. The error must be told from a count, no entry past the count is valid, and where a short
 * count means unfinished work, that must be noticed too. */
#include "base/hash.h"
#include "lint/checks/pairs.h"
#include "lint/formulas/results.h"
#include "lint/formulas/scope.h"

enum {
    SLOT_LATEST,                  /* of its call and its array */
    SLOT_DECIDED = SLOT_OWN_SOFT, /* a branch has found that it is an error, or that it is none */
    SAMPLE_ERROR = -22,
    SAMPLE_SHORT = 2,
    SAMPLE_ASKED = 4,
};

/* Beside the pointer in a mark: the signs that the count can have. Paths on which they differ stay
 * apart, and if they have to be joined the count is no longer followed. */
static const uint64_t SIGN_BITS = 7;

enum reason {
    ERROR_HANDLED,
    SHORT_HANDLED,
    OTHERS_SEEN, /* an entry past the first is looked at, or somebody else may do so */
};

struct counted_call {
    const struct lint_rule *rule;
    const struct operation *operation;
    const struct formula *asked, *entries;
    string_vec status; /* the member that says of each entry whether it is good */
    bool must_finish;
    struct pairing
        pairing; /* where the number asked for comes from; its rule is NULL if not said */
};

struct counted_calls {
    struct watch watch;
    VEC(struct counted_call) all;
};

struct count {
    struct result result;
    const struct counted_call *kind;
    struct value source, entries; /* the first is none unless it is picked from an array */
    int64_t entry_size;
    uint64_t way;                          /* a hash of the calls that lead to it */
    struct blame last_test;                /* its frame is NULL before any */
    const struct ir_expr *written_entries; /* the argument */
    bool entries_are_used, asks_for_several;
    unsigned handled; /* a bit for each reason, once some path has done so */
};

/* A comparison of a local with something: the condition of a loop over the entries, perhaps. */
struct bound {
    const struct frame *frame;
    uint32_t local;
    struct ir_pos pos;
    const struct ir_insn *count_call; /* if it keeps the local below that call's count */
    bool is_fixed;
};

struct count_run {
    struct result_run results;
    VEC(struct bound) bounds;
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"on",          "calls",  "asked",  "entries",
                                       "must_finish", "paired", "status", NULL};
    struct counted_calls *self = context;
    struct formula_pool *pool = &self->watch.formulas;
    const struct yaml_node *node = rule->settings;
    struct counted_call kind = {.rule = rule};
    size_t first = pool->nodes.count;

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "asked", err) ||
        !(kind.operation = operations_select(&self->watch.operations, node, err)) ||
        !formula_read(pool, yaml_get(node, "asked"), &kind.asked, err) ||
        !formula_read(pool, yaml_get(node, "entries"), &kind.entries, err) ||
        !members_read(yaml_get(node, "status"), pool->arena, &kind.status, err) ||
        !yaml_bool(yaml_get(node, "must_finish"), &kind.must_finish, err) ||
        (yaml_get(node, "paired") &&
         !pairing_read(&self->watch, rule, yaml_get(node, "paired"), &kind.pairing, err)))
        return false;
    VEC_PUSH_IN(pool->arena, &self->all, kind);
    return operations_check_names(&self->watch.operations, kind.operation, first, err);
}

static void survey(void *context, struct task *task)
{
    struct counted_calls *self = context;

    VEC_EACH (kind, &self->all)
        if (kind->pairing.rule)
            pairing_survey(&self->watch, &kind->pairing, task);
    watch_survey(self, task);
}

static void check_all(void *context)
{
    struct counted_calls *self = context;

    VEC_EACH (kind, &self->all)
        if (kind->pairing.rule)
            pairing_check(&self->watch, &kind->pairing);
    watch_check(self);
}

static void report(struct result_run *run, const struct count *count, struct blame blame,
                   const char *problem, bool is_note)
{
    struct lint_finding finding = {.rule = count->kind->rule, .is_note = is_note};

    finding.message = arena_printf(run->base.task->arena, "'%s' %s", count->result.name, problem);
    if (count->kind->must_finish)
        finding.fault =
            hash_number((uint64_t)count->result.place.file_id, count->result.place.line);
    result_add_origin(run, &count->result, &finding);
    watch_report(&run->base, &blame, &finding);
}

static struct blame blame_last_test(const struct count *count)
{
    return count->last_test.frame ? count->last_test : result_blame(&count->result);
}

static struct count *next_count(const struct path *path, struct mark *mark)
{
    while (path_next_mark(path, mark))
        if (mark->slot == SLOT_LATEST)
            return (struct count *)(uintptr_t)(mark->data & ~SIGN_BITS);
    return NULL;
}

static enum answer is_error(const struct path *path, const struct count *count)
{
    return path_in_range(path, count->result.value, INT64_MIN, -1);
}

static bool is_undecided(const struct path *path, const struct count *count)
{
    return is_error(path, count) == ANSWER_MAYBE &&
           !path_mark(path, count->result.value.id, SLOT_DECIDED);
}

static void refute(struct result_run *run, struct count *count, enum reason reason)
{
    count->handled |= 1U << reason;
    watch_refute(&run->base, result_refutation(&count->result, (int)reason));
}

static void on_test(struct result_run *run, struct path *path, struct result *result,
                    const struct result_test *test, struct value other, struct ir_pos pos)
{
    struct count *count = (struct count *)result;
    struct result_test tried = *test;
    bool success;

    /* A loop over the entries is not where an error was meant to be seen. */
    if (count->kind->must_finish
            ? !count->last_test.frame
            : !other.id || (!count->last_test.frame && !test->type->is_signed)) {
        count->last_test = blame_here(path, pos);
        count->last_test.trace = NULL;
    }
    if (other.id)
        tried.constant = SAMPLE_ASKED;
    success = result_test_holds(&tried, tried.constant > 1 ? tried.constant : SAMPLE_ASKED);
    if (count->kind->must_finish && result_test_holds(&tried, SAMPLE_ERROR) != success)
        refute(run, count, ERROR_HANDLED);
    if ((other.id || tried.constant > 0) &&
        result_test_holds(&tried, other.id ? SAMPLE_SHORT : tried.constant - 1) !=
            result_test_holds(&tried, tried.constant) &&
        (other.id || tried.constant > 1 || tried.op == IR_EQ || tried.op == IR_NE))
        refute(run, count, SHORT_HANDLED);
}

static void on_edge(void *run, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    struct count *count;

    results_edge(run, path, block, edge, tested, is_back);
    for (struct mark mark = {0}; (count = next_count(path, &mark));) {
        struct interval bounds = path_bounds(path, count->result.value);
        uint64_t signs = (bounds.low >= 0) | (bounds.high <= 0) << 1 |
                         (path_is_zero(path, count->result.value) == ANSWER_NO) << 2;

        path_set_mark(path, mark.value, SLOT_LATEST, (uintptr_t)count | signs);
        if (is_error(path, count) != ANSWER_MAYBE)
            path_set_mark(path, mark.value, SLOT_DECIDED, 1);
        if (is_error(path, count) == ANSWER_YES)
            refute(run, count, ERROR_HANDLED);
    }
}

struct count_search {
    const struct result_run *run;
    const struct count *found;
};

static bool look_for_count(void *context, struct path *path, struct value value,
                           const struct origin *origin)
{
    struct count_search *search = context;

    (void)origin;
    if (!search->found)
        search->found = results_find(search->run, path, value);
    return !search->found;
}

static const struct count *count_within(const struct result_run *run, struct path *path,
                                        struct value value)
{
    struct count_search search = {run, NULL};

    walk_value(path, value, look_for_count, &search);
    return search.found;
}

/* For `variable op limit`. */
static void note_bound(struct count_run *run, struct path *path, const struct ir_expr *variable,
                       enum ir_expr_kind op, struct value limit, struct ir_pos pos)
{
    const struct count *count = count_within(&run->results, path, limit);
    bool is_exact = results_find(&run->results, path, limit) != NULL;
    struct bound bound = {path_frame(path), 0, pos, NULL,
                          value_origin(path, limit).kind == ORIGIN_CONSTANT};

    variable = ir_strip_casts(variable);
    if (variable->kind != IR_LOCAL)
        return;
    bound.local = variable->local;
    if (count && (!is_exact || (op != IR_LE && op != IR_GT)))
        bound.count_call = count->result.insn;
    VEC_EACH (known, &run->bounds)
        if (known->frame == bound.frame && known->local == bound.local &&
            known->pos.line == pos.line && known->count_call == bound.count_call)
            return;
    VEC_PUSH_IN(run->results.base.task->arena, &run->bounds, bound);
}

struct local_search {
    uint32_t local;
    bool is_found;
};

static void look_for_local(void *context, const struct ir_expr *expr)
{
    struct local_search *search = context;

    search->is_found |= expr->kind == IR_LOCAL && expr->local == search->local;
}

/* The index at which the call was told to start, as `have` in `poll(n - have, &out[have])`. */
static bool is_start_index(const struct path *path, const struct count *count,
                           const struct ir_expr *index)
{
    struct local_search search = {ir_strip_casts(index)->local};

    if (ir_strip_casts(index)->kind == IR_LOCAL && count->written_entries &&
        path_frame(path) == count->result.frame)
        ir_walk_expr(count->written_entries, look_for_local, &search);
    return search.is_found;
}

static void check_index(struct count_run *run, struct path *path, const struct count *count,
                        const struct ir_expr *expr, struct value index)
{
    const struct ir_expr *variable = ir_strip_casts(expr->right);
    struct blame blame = blame_here(path, expr->pos);
    struct interval bounds = path_bounds(path, index);
    bool is_loop = false;

    if (count_within(&run->results, path, index) || variable->kind != IR_LOCAL ||
        is_start_index(path, count, variable) ||
        bounds.high < path_bounds(path, count->result.value).low)
        return;
    VEC_EACH (bound, &run->bounds) {
        if (bound->frame != path_frame(path) || bound->local != variable->local)
            continue;
        if (bound->count_call == count->result.insn)
            return;
        if (bound->is_fixed || bounds.low == bounds.high) {
            blame.pos = blame.inner_pos = bound->pos;
            is_loop = true;
        }
    }
    if (!is_loop)
        return;
    path_set_mark(path, count->result.value.id, SLOT_LATEST, 0);
    report(&run->results, count, blame,
           "fills only as many entries as it returns, but this loop reads further", false);
}

static void on_operator(void *context, struct path *path, const struct ir_expr *expr,
                        struct value left, struct value right)
{
    struct count_run *run = context;
    struct count *count;

    results_operator(run, path, expr, left, right);
    if (is_comparison(expr->kind)) {
        note_bound(run, path, expr->left, expr->kind, right, expr->pos);
        note_bound(run, path, expr->right, comparison_mirrored(expr->kind), left, expr->pos);
    } else if (expr->kind == IR_INDEX || expr->kind == IR_POINTER_ADD) {
        for (struct mark mark = {0}; (count = next_count(path, &mark));)
            if (count->entries.id && count->entries.id == left.id)
                check_index(run, path, count, expr, right);
    } else if ((count = results_find(&run->results, path, left)) ||
               (count = results_find(&run->results, path, right))) {
        refute(&run->results, count, SHORT_HANDLED);
    }
}

static bool has_variable_index(const struct ir_expr *lvalue)
{
    for (; lvalue; lvalue = lvalue->left)
        if ((lvalue->kind == IR_INDEX || lvalue->kind == IR_POINTER_ADD) &&
            ir_strip_casts(lvalue->right)->kind != IR_CONST)
            return true;
    return false;
}

/* The count whose entries hold the address, and in `index` which of them does. */
static struct count *count_of_entry(struct path *path, struct value address, int64_t *index)
{
    struct count *count;

    for (struct mark mark = {0}; address.id && (count = next_count(path, &mark));) {
        int64_t start = 0, offset = 0;

        if (!count->entries.id ||
            value_base(path, count->entries, &start).id != value_base(path, address, &offset).id)
            continue;
        *index = (offset - start) / count->entry_size;
        if (offset >= start &&
            (*index == 0 || *index < path_bounds(path, count->result.value).high))
            return count;
    }
    return NULL;
}

static bool varies(const struct path *path, const struct count *count, const struct ir_expr *lvalue)
{
    for (; lvalue; lvalue = lvalue->left)
        if ((lvalue->kind == IR_INDEX || lvalue->kind == IR_POINTER_ADD) &&
            ir_strip_casts(lvalue->right)->kind != IR_CONST &&
            !is_start_index(path, count, lvalue->right))
            return true;
    return false;
}

/* A test of the first entry's status is a fault if no path ever looks at another's. */
static void check_status(struct result_run *run, struct path *path,
                         const struct access_event *event)
{
    struct count *count;

    for (struct mark mark = {0}; (count = next_count(path, &mark));) {
        struct blame blame = blame_here(path, event->pos);

        if (event->lvalue->kind != IR_MEMBER ||
            !syntax_is_any_member(event->lvalue->field, &count->kind->status))
            continue;
        blame.refutation = result_refutation(&count->result, OTHERS_SEEN);
        if (path_address(path, event->lvalue->left).id != count->entries.id ||
            blame.frame != count->result.frame || varies(path, count, event->lvalue))
            watch_refute(&run->base, blame.refutation);
        else if (count->asks_for_several && path_bounds(path, count->result.value).high > 1)
            report(run, count, blame,
                   "may fill in several entries, but only the first one's status is tested",
                   blame.frame->body->type->kind == IR_TYPE_VOID);
    }
}

static void on_read(void *context, struct path *path, const struct access_event *event)
{
    struct result_run *run = context;
    int64_t index = 0;
    struct count *count = count_of_entry(path, event->address, &index);
    const struct ir_insn *insn = event->insn;
    struct blame blame = blame_here(path, event->pos);

    check_status(run, path, event);
    if (!count)
        return;
    count->entries_are_used = true;
    if (index < path_bounds(path, count->result.value).low || has_variable_index(event->lvalue) ||
        (insn && insn->kind == IR_CALL && watch_is_logger(run->base.watch, insn->call)))
        return;
    for (; blame.frame->depth > count->result.frame->depth; blame.frame = blame.frame->caller)
        blame.pos = blame.frame->call->pos;
    if (is_error(path, count) != ANSWER_NO && count->last_test.frame &&
        path_is_zero(path, count->result.value) == ANSWER_NO)
        report(run, count, blame_last_test(count),
               "fails with a negative number, which this test takes for a count", false);
    else
        report(run, count, blame, "may have returned fewer entries than are read here", false);
    refute(run, count, ERROR_HANDLED);
    path_set_mark(path, count->result.value.id, SLOT_LATEST, 0);
}

static void on_store(void *run, struct path *path, const struct access_event *event)
{
    struct count *count = results_find(run, path, event->value);

    if (!count || event->lvalue->kind == IR_LOCAL)
        return;
    refute(run, count, ERROR_HANDLED);
    refute(run, count, SHORT_HANDLED);
}

static void check_room(struct scope *scope, const struct count *count, const struct term *asked)
{
    wide_int least = number_bounds(&asked->range, true).low, room;
    struct known known;

    path_describe(scope->path, count->entries, &known);
    if (!known.buffer_size)
        return;
    room = number_bounds(known.buffer_size, false).high / count->entry_size;
    if (room > 0 && least > room)
        report((struct result_run *)scope->run, count, scope_blame(scope, count->kind->entries),
               arena_printf(scope->run->task->arena,
                            "is asked for %lld entries, but the array holds %lld", (long long)least,
                            (long long)room),
               false);
}

static void retire_earlier(struct result_run *run, struct path *path, const struct count *latest)
{
    struct count *count;

    for (struct mark mark = {0}; (count = next_count(path, &mark));) {
        bool is_repeated = count->result.place.line == latest->result.place.line &&
                           count->result.place.file_id == latest->result.place.file_id;

        if (!is_repeated && (!count->entries.id || count->entries.id != latest->entries.id))
            continue;
        if (is_repeated && count != latest && count->source.id == latest->source.id &&
            count->way == latest->way && !count->kind->must_finish && is_undecided(path, count))
            report(run, count, blame_last_test(count),
                   "fails with a negative number, but then it is just called again", false);
        path_set_mark(path, mark.value, SLOT_LATEST, 0);
        path_set_mark(path, mark.value, SLOT_DECIDED, 0);
    }
}

static void start(struct scope *scope, const struct counted_call *kind)
{
    struct result_run *run = (struct result_run *)scope->run;
    struct count *count = results_add(run, scope->path, scope->event, sizeof *count);
    struct term asked = scope_evaluate(scope, kind->asked);
    wide_int most = number_bounds(&asked.range, true).high;

    int entries_arg = kind->entries ? operation_argument(scope->row, kind->entries) : -1;

    count->kind = kind;
    if (scope->event->call->arg_count && has_variable_index(scope->event->call->args[0]))
        count->source = scope->event->args[0];
    for (const struct frame *frame = path_frame(scope->path); frame->caller; frame = frame->caller)
        count->way = hash_number(count->way, (uintptr_t)frame->call);
    /* A wrapper's callers may all ask for one. */
    count->asks_for_several =
        most > 1 && (value_origin(scope->path, asked.value).kind != ORIGIN_PARAM ||
                     !watch_root_is_called(scope->run));
    if (entries_arg >= 0 && (uint32_t)entries_arg < scope->event->call->arg_count)
        count->written_entries = scope->event->call->args[entries_arg];
    if (kind->entries) {
        struct term entries = scope_evaluate(scope, kind->entries);
        struct term first = scope_member(scope, &entries, "");

        if (first.size > 0) {
            count->entries = entries.value;
            count->entry_size = first.size;
            check_room(scope, count, &asked);
        }
    }
    retire_earlier(run, scope->path, count);
    if (most > 0 && most < INT32_MAX &&
        !path_assume_range(scope->path, count->result.value, INT32_MIN, most))
        return;
    if (most == 1 && kind->must_finish)
        refute(run, count, SHORT_HANDLED);
    if (!scope->event->call->cast_to_void)
        path_set_mark(scope->path, count->result.value.id, SLOT_LATEST, (uintptr_t)count);
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct result_run *run = context;
    const struct counted_calls *self = (const struct counted_calls *)run->base.watch;

    watch_after_call(run, path, event);
    results_hand_over(run, path, event);
    VEC_EACH (kind, &self->all) {
        const struct operation_row *row =
            operations_match(&self->watch.operations, kind->operation, event);
        struct scope scope = scope_of_call(&run->base, path, row, event);

        if (row && kind->rule->is_on && event->result.id)
            start(&scope, kind);
    }
}

/* Those that are given an entry or the count answer for them. */
static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct result_run *run = context;
    enum call_action action = watch_before_call(run, path, event);
    int64_t index;

    if (action != CALL_DEFAULT || watch_is_logger(run->base.watch, event->call))
        return action;
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        struct count *count = count_of_entry(path, event->args[i], &index);

        if (count && syntax_is_record_pointer(event->call->args[i]->type))
            count->entries_are_used = true;
        if (count && !watch_knows_call(run->base.watch, event))
            watch_refute(&run->base, result_refutation(&count->result, OTHERS_SEEN));
        if (count && index >= path_bounds(path, count->result.value).low)
            return watch_enter(&run->base, path, event);
        count = results_find(run, path, event->args[i]);
        if (count && !count->kind->must_finish)
            return watch_enter(&run->base, path, event);
    }
    return action;
}

static void report_unhandled(struct result_run *run, const struct count *count, bool is_swallowed)
{
    struct blame blame = blame_last_test(count);

    blame.refutation = result_refutation(&count->result, ERROR_HANDLED);
    if ((count->kind->must_finish || is_swallowed) && !(count->handled >> ERROR_HANDLED & 1))
        report(run, count, blame, "fails with a negative number, which nothing tells from a count",
               !count->kind->must_finish &&
                   (!count->entries_are_used || run->base.task->body->type->kind == IR_TYPE_VOID));
    blame.refutation = result_refutation(&count->result, SHORT_HANDLED);
    if (count->kind->must_finish && !(count->handled >> SHORT_HANDLED & 1))
        report(run, count, blame,
               "may do less than was asked, but its count is never compared with that", false);
}

/* `if (poll(...) != 1) return 1;` takes an error and no entry alike for a failure. */
static bool fails_without_entries(const struct path *path, const struct count *count,
                                  struct value result)
{
    int64_t status = 0;

    return path_bounds(path, count->result.value).high <= 0 &&
           path_is_constant(path, result, &status) && status;
}

static void on_return(void *run, struct path *path, const struct ir_block *block,
                      struct value result)
{
    const struct count *count = count_within(run, path, result);

    results_return(run, path, block, result);
    if (count && is_error(path, count) != ANSWER_NO)
        watch_refute(run, result_refutation(&count->result, ERROR_HANDLED));
    if (count && path_bounds(path, count->result.value).high > 0) {
        watch_refute(run, result_refutation(&count->result, SHORT_HANDLED));
        watch_refute(run, result_refutation(&count->result, OTHERS_SEEN));
    }
    if (path_frame(path)->caller)
        return;
    for (struct mark mark = {0}; (count = next_count(path, &mark));)
        report_unhandled(run, count,
                         is_undecided(path, count) && !fails_without_entries(path, count, result) &&
                             path_in_range(path, result, INT64_MIN, -1) != ANSWER_YES);
}

static bool begin(void *run)
{
    ((struct result_run *)run)->on_test = on_test;
    return true;
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct counted_calls),
                                           sizeof(struct count_run),
                                           read_rule,
                                           .begin = begin,
                                           .end = results_end,
                                           .hooks = {.before_call = before_call,
                                                     .after_call = after_call,
                                                     .on_read = on_read,
                                                     .on_store = on_store,
                                                     .on_operator = on_operator,
                                                     .on_edge = on_edge,
                                                     .on_return = on_return}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker result_count_checker = {WATCH_CHECKER("result-count"), .survey = survey,
                                                  .check = check_all};
