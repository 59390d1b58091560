/* valid-fields: some members of a record mean something only if a condition on others holds.
 *
 * A read where the path has not established the condition makes a candidate value. It is reported
 * when it is used, if the condition is still open then: a copy made early, or a value that is only
 * logged, does no harm. A function answers for the records that it saw being filled in; for any
 * other, only for reads where the condition is known to fail. */
#include "lint/checks/record_kinds.h"
#include "lint/formulas/scope.h"

enum {
    SLOT_VERDICT,
    SLOT_JUDGED = SLOT_OWN_SOFT,
    SLOT_CONDITION, /* on a parameter: a branch has tested its record */
    SLOT_FRESH,     /* plus a kind's number: this object holds unchecked records */
    SLOT_CANDIDATE = SLOT_FRESH + (1 << 20),
};

struct field_run {
    struct watch_run base;
    const struct ir_body *judged_body;
    bool only_translates;
};

struct candidate {
    const struct record_kind *kind;
    const struct field_check *check;
    struct location record;
    const char *member;
    struct blame blame;
};

static uint32_t fresh_slot(const struct watch_run *run, const struct record_kind *kind)
{
    return SLOT_FRESH + (uint32_t)(kind - record_kinds_of(run)->all.items);
}

static void make_fresh(const struct watch_run *run, struct path *path,
                       const struct record_kind *kind, struct value pointer)
{
    if (pointer.id)
        path_set_mark(path, value_root(path, pointer).id, fresh_slot(run, kind), 1);
}

static bool is_fresh(const struct watch_run *run, struct path *path, const struct record_kind *kind,
                     struct value pointer)
{
    return pointer.id && path_mark(path, value_root(path, pointer).id, fresh_slot(run, kind));
}

static void on_entry(void *context, struct path *path)
{
    const struct watch_run *run = context;
    const struct ir_body *body = path_frame(path)->body;

    if (path_frame(path)->caller)
        return;
    VEC_EACH (kind, &record_kinds_of(run)->all)
        for (uint32_t i = 0; i < body->param_count; i++) {
            const struct ir_type *type = body->locals[i].type;

            if (record_kind_is_pointer(kind, type) &&
                (watch_root_is_held_in(run, &kind->callbacks) ||
                 (!kind->holder && !watch_root_is_called(run) && kind->checks.count &&
                  record_kind_is_minded(run, kind, kind->checks.items, body)) ||
                 (kind->holder && !watch_root_is_called(run) &&
                  syntax_points_to(type, kind->holder))))
                make_fresh(run, path, kind, path_param(path, i));
        }
}

static enum answer is_valid(struct watch_run *run, struct path *path,
                            const struct candidate *candidate)
{
    struct scope scope = {.run = run, .path = path, .record = candidate->record};

    if (scope_holds(&scope, candidate->check->when) != ANSWER_YES)
        return ANSWER_YES;
    return scope_holds(&scope, candidate->check->require);
}

/* A helper that never looks at the condition relies on the nearest caller that does. */
static struct blame blame_read(const struct watch_run *run, struct path *path,
                               const struct candidate *candidate, struct ir_pos pos)
{
    struct blame blame = blame_here(path, pos);

    while (!record_kind_is_minded(run, candidate->kind, candidate->check, blame.frame->body)) {
        if (!blame.frame->caller)
            return blame_here(path, pos);
        blame.pos = blame.frame->call->pos;
        blame.frame = blame.frame->caller;
    }
    return blame;
}

static bool was_set_here(struct path *path, struct value value)
{
    enum origin_kind kind = value_origin(path, value).kind;

    return kind != ORIGIN_LOAD && kind != ORIGIN_UNKNOWN && kind != ORIGIN_CALL;
}

/* What a function was handed does not change under it, whatever calls seem to have done. */
static bool was_tested_before(struct path *path, const struct candidate *candidate)
{
    return candidate->check == candidate->kind->checks.items &&
           path_mark(path, candidate->record.address.id, SLOT_CONDITION) &&
           path_mark(path, 0, SLOT_VERDICT) == 1 + ANSWER_YES;
}

static bool is_condition_read(const struct watch_run *run, const struct ir_body *body,
                              const struct ir_expr *expr)
{
    for (expr = expr ? ir_resolve(body, expr) : NULL; expr && expr->kind > IR_CAST;)
        expr = ir_resolve(body, expr->left);
    return expr && expr->kind == IR_MEMBER && record_kinds_is_condition(run, expr->field);
}

/* A function that translates a record member by member leaves the test to its reader. */
static bool only_translates(struct field_run *run, const struct ir_body *body)
{
    if (run->judged_body == body)
        return run->only_translates;
    run->judged_body = body;
    run->only_translates = false;
    EACH_INSN (insn, body)
        run->only_translates |= insn->kind == IR_ASSIGN && insn->target->kind == IR_MEMBER &&
                                is_condition_read(&run->base, body, insn->value);
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];

        if (block->exit == IR_SWITCH ||
            (block->exit == IR_BRANCH && is_condition_read(&run->base, body, block->value)))
            run->only_translates = false;
    }
    return run->only_translates;
}

static void judge_read(struct watch_run *run, struct path *path, const struct record_kind *kind,
                       const struct ir_expr *member, const struct access_event *event)
{
    struct location record = {path_address(path, member->left), NULL, member->left->type};

    if (!record.address.id || was_set_here(path, event->value) ||
        only_translates((struct field_run *)run, path_frame(path)->body))
        return;
    VEC_EACH (check, &kind->checks) {
        struct candidate candidate = {kind, check, record, member->field->name};
        enum answer answer;

        if (!field_check_covers(check, candidate.member) ||
            (check->is_note && !kind->rule->shows_notes))
            continue;
        answer = is_valid(run, path, &candidate);
        if (answer == ANSWER_MAYBE && !is_fresh(run, path, kind, record.address))
            domain_need(&run->domain, path, record.address, NEEDS_TESTED, candidate.member);
        if (answer == ANSWER_YES ||
            (answer == ANSWER_MAYBE && was_tested_before(path, &candidate)) ||
            (!is_fresh(run, path, kind, record.address) &&
             (answer == ANSWER_MAYBE || record_kinds_set_nearby(run, member->field))))
            continue;
        candidate.blame = blame_read(run, path, &candidate, event->pos);
        path_set_mark(path, event->value.id, SLOT_CANDIDATE,
                      (uintptr_t)arena_copy(run->task->arena, &candidate, sizeof candidate));
        return;
    }
    path_set_mark(path, event->value.id, SLOT_CANDIDATE, 0);
}

static void on_read(void *context, struct path *path, const struct access_event *event)
{
    struct watch_run *run = context;

    if (!event->value.id)
        return;
    VEC_EACH (kind, &record_kinds_of(run)->all) {
        const struct ir_expr *member =
            kind->rule->is_on ? record_kind_member(kind, event->lvalue) : NULL;

        if (member)
            judge_read(run, path, kind, member, event);
        else if (kind->holder && syntax_points_to(event->lvalue->type, kind->holder) &&
                 value_origin(path, event->value).kind != ORIGIN_PARAM)
            make_fresh(run, path, kind, event->value);
    }
}

static const struct candidate *candidate_of(const struct path *path, struct value value)
{
    return value.id ? (const struct candidate *)(uintptr_t)path_mark(path, value.id, SLOT_CANDIDATE)
                    : NULL;
}

static void report(struct watch_run *run, struct path *path, const struct candidate *candidate,
                   struct blame blame)
{
    const struct field_check *check = candidate->check;
    struct lint_finding finding = {candidate->kind->rule, .advice = check->advice,
                                   .is_note = check->is_note};

    if (is_valid(run, path, candidate) == ANSWER_YES ||
        (path_mark(path, 0, SLOT_JUDGED) && !path_mark(path, 0, SLOT_VERDICT)))
        return;
    finding.message = arena_printf(run->task->arena, "'%s' %s", candidate->member, check->message);
    /* One missing test is one fault, however many reads follow it. */
    finding.fault =
        (uint64_t)blame.frame->body->symbol + (uint64_t)(check - candidate->kind->checks.items);
    watch_report(run, &blame, &finding);
}

static bool use_value(void *run, struct path *path, struct value value, const struct origin *origin)
{
    const struct candidate *candidate = candidate_of(path, value);

    (void)origin;
    if (candidate && !candidate->kind->holder)
        report(run, path, candidate, candidate->blame);
    return true;
}

static void use_pointee(struct watch_run *run, struct path *path, struct value pointer,
                        struct ir_pos pos)
{
    const struct candidate *candidate = candidate_of(path, value_root(path, pointer));
    struct blame blame = blame_here(path, pos);

    if (!candidate || !candidate->kind->holder)
        return;
    for (; blame.frame->depth > candidate->blame.frame->depth; blame.frame = blame.frame->caller)
        blame.pos = blame.frame->call->pos;
    report(run, path, candidate, blame);
}

static void on_dereference(void *run, struct path *path, struct value pointer,
                           const struct ir_expr *lvalue)
{
    use_pointee(run, path, pointer, lvalue->pos);
}

/* Paths that found the condition otherwise stay apart; if they cannot, nothing is proved. */
static bool note_verdict(void *run, struct path *path, struct value value,
                         const struct origin *origin)
{
    if (record_kinds_is_condition(run, origin->field)) {
        path_set_mark(path, 0, SLOT_VERDICT, 1 + path_is_zero(path, value));
        path_set_mark(path, 0, SLOT_JUDGED, 1);
        if (value_origin(path, origin->left).kind == ORIGIN_PARAM)
            path_set_mark(path, origin->left.id, SLOT_CONDITION, 1);
    }
    return true;
}

static void on_edge(void *run, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    watch_edge(run, path, block, edge, tested, is_back);
    walk_value(path, tested, note_verdict, run);
    if (tested.id &&
        !watch_only_logs(((struct watch_run *)run)->watch, path_frame(path)->body, block))
        walk_value(path, tested, use_value, run);
}

static void check_exact_length(struct watch_run *run, struct path *path, const struct ir_expr *expr,
                               struct value left, struct value right)
{
    struct origin origin = value_origin(path, value_uncast(path, left));
    struct blame blame = blame_here(path, expr->pos);

    if (origin.kind != ORIGIN_LOAD || !origin.field ||
        value_origin(path, right).kind != ORIGIN_CONSTANT || path_is_zero(path, right) != ANSWER_NO)
        return;
    VEC_EACH (kind, &record_kinds_of(run)->all) {
        struct lint_finding finding = {kind->rule, .advice = "Test that it is at least that size."};

        if (!strings_include(&kind->records, origin.field->owner) ||
            !strings_include(&kind->padded_lengths, origin.field->name))
            continue;
        finding.message = arena_printf(
            run->task->arena,
            "'%s' may be more than was sent, so a test for the exact size refuses good data",
            origin.field->name);
        watch_report(run, &blame, &finding);
    }
}

static void on_operator(void *run, struct path *path, const struct ir_expr *expr, struct value left,
                        struct value right)
{
    if (expr->kind == IR_EQ || expr->kind == IR_NE)
        check_exact_length(run, path, expr, left, right);
    if (expr->kind == IR_INDEX || expr->kind == IR_POINTER_ADD)
        walk_value(path, right, use_value, run);
}

static void on_store(void *context, struct path *path, const struct access_event *event)
{
    struct watch_run *run = context;
    const struct ir_expr *source = event->insn ? event->insn->value : NULL;

    if (event->lvalue->kind != IR_LOCAL && event->value.id)
        walk_value(path, event->value, use_value, run);
    if (source && ir_is_lvalue(source) && ir_is_record(source->type))
        use_pointee(run, path, path_address(path, source), event->pos);
    if (event->lvalue->kind == IR_LOCAL && source && ir_is_lvalue(source) &&
        ir_is_record(source->type))
        VEC_EACH (kind, &record_kinds_of(run)->all)
            if (strings_include(&kind->records, source->type->name) &&
                is_fresh(run, path, kind, path_address(path, source)))
                make_fresh(run, path, kind, event->address);
}

static void on_return(void *run, struct path *path, const struct ir_block *block,
                      struct value result)
{
    (void)block;
    if (path_frame(path)->caller)
        return;
    walk_value(path, result, use_value, run);
    VEC_EACH (kind, &record_kinds_of(run)->all)
        if (is_fresh(run, path, kind, result))
            domain_effect(run, path, result, result, FILLS, kind->records.items[0]);
}

/* ntohl(x) and name_of(x) only put a value into another form. */
static bool only_converts(const struct call_event *event)
{
    const struct ir_expr *target = event->insn->target;

    return event->call->arg_count == 1 && target && ir_is_integer(event->call->args[0]->type) &&
           (target->type->kind == IR_TYPE_POINTER
                ? target->type->target->size == 1
                : ir_same_representation(target->type, event->call->args[0]->type));
}

static bool look_for_length(void *context, struct path *path, struct value value,
                            const struct origin *origin)
{
    const struct watch **watch = context;

    (void)path, (void)value;
    if (*watch && origin->field && strings_include(&(*watch)->tested_names, origin->field->name))
        *watch = NULL;
    return true;
}

/* A copy that is as long as the record says takes nothing that is not there. */
static bool passes_length(const struct watch *watch, struct path *path,
                          const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++)
        walk_value(path, event->args[i], look_for_length, (void *)&watch);
    return !watch;
}

/* Code that is not followed is taken to leave a record alone, so that what was tested stays so. */
static bool passes_record(const struct watch_run *run, const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++)
        VEC_EACH (kind, &record_kinds_of(run)->all)
            if (record_kind_is_pointer(kind, event->call->args[i]->type))
                return true;
    return false;
}

static bool is_filler(const struct watch_run *run, const struct call_event *event)
{
    VEC_EACH (kind, &record_kinds_of(run)->all)
        if (operations_match(&run->watch->operations, kind->filler, event))
            return true;
    return false;
}

static bool wants_to_follow(struct watch_run *run, struct path *path,
                            const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct candidate *candidate = candidate_of(path, value_root(path, event->args[i]));

        if (candidate && candidate->kind->holder)
            return true;
        VEC_EACH (kind, &record_kinds_of(run)->all)
            if (is_fresh(run, path, kind, event->args[i]) && domain_section(&run->domain, event))
                return true;
    }
    return passes_record(run, event) || section_has(domain_section(&run->domain, event), FILLS);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct watch_run *run = context;
    enum call_action action = watch_action(run, path, event);

    if (watch_is_logger(run->watch, event->call) || only_converts(event))
        return passes_record(run, event) ? CALL_SKIP : CALL_OPAQUE;
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct candidate *candidate = candidate_of(path, value_root(path, event->args[i]));

        walk_value(path, event->args[i], use_value, run);
        if (candidate &&
            strings_include(&candidate->kind->readers, syntax_call_name(event->call)) &&
            !passes_length(run->watch, path, event))
            use_pointee(run, path, event->args[i], event->insn->pos);
    }
    if (watch_knows_call(run->watch, event))
        return passes_record(run, event) && !is_filler(run, event) ? CALL_SKIP : action;
    if (wants_to_follow(run, path, event) &&
        (!event->callee || task_body(run->task, event->callee)))
        return watch_enter(run, path, event);
    return passes_record(run, event) ? CALL_SKIP : CALL_DEFAULT;
}

static bool pass_on_suspicion(void *context, struct path *path, struct value value,
                              const struct origin *origin)
{
    const struct value *result = context;

    (void)origin;
    if (candidate_of(path, value))
        path_set_mark(path, result->id, SLOT_CANDIDATE, (uintptr_t)candidate_of(path, value));
    return true;
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct watch_run *run = context;
    struct value result = event->result;

    watch_after_call(run, path, event);
    if (is_filler(run, event)) {
        path_set_mark(path, 0, SLOT_VERDICT, 0);
        path_set_mark(path, 0, SLOT_JUDGED, 0);
    }
    if (only_converts(event) && result.id)
        walk_value(path, event->args[0], pass_on_suspicion, &result);
    VEC_EACH (kind, &record_kinds_of(run)->all)
        if (kind->filler && operations_match(&run->watch->operations, kind->filler, event))
            for (uint32_t i = 0; i < event->call->arg_count; i++)
                if (record_kind_is_pointer(kind, event->call->args[i]->type)) {
                    make_fresh(run, path, kind, event->args[i]);
                    domain_effect(&run->domain, path, value_root(path, event->args[i]),
                                  (struct value){0}, FILLS, kind->records.items[0]);
                }
}

static bool begin(void *context)
{
    const struct watch_run *run = context;

    return !watch_body_is_logger(run->watch, run->task->body);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct record_kinds),
                                           sizeof(struct field_run),
                                           record_kinds_read,
                                           record_kinds_is_seed,
                                           .begin = begin,
                                           .hooks = {.on_entry = on_entry,
                                                     .before_call = before_call,
                                                     .after_call = after_call,
                                                     .on_dereference = on_dereference,
                                                     .on_read = on_read,
                                                     .on_store = on_store,
                                                     .on_operator = on_operator,
                                                     .on_edge = on_edge,
                                                     .on_return = on_return}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker valid_fields_checker = {
    WATCH_CHECKER("valid-fields"), .survey = record_kinds_survey, .check = watch_check};
