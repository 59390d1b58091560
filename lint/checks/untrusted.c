/* untrusted-input: what user space or a peer chose is bounded before it is an index, a shift count,
 * a length or a size; and a message is read only once its length has been looked at. */
#include <string.h>

#include "analyzers/solve/deeds.h"
#include "base/hash.h"
#include "ir/print.h"
#include "lint/checks/input_run.h"
#include "lint/formulas/scope.h"

enum {
    RESERVE = 2 * STEPPING_BUDGET,
    MESSAGE_DEPTH = 4,
};

const char SECOND_ROUND[] = "entries";

static void note_source(struct input_run *run, struct path *path, const struct input_kind *kind,
                        struct ir_pos pos)
{
    struct source source = {kind, watch_place(path, pos)};

    path_set_mark(path, 0, SLOT_SOURCE,
                  (uintptr_t)arena_copy(run->base.task->arena, &source, sizeof source));
}

/* A record that crosses the wire has numbers in a fixed byte order, and no pointers. */
static bool is_wire_record(struct input_run *run, const struct path *path,
                           const struct input_kind *kind, const struct ir_type *record)
{
    struct record_verdict verdict = {record->name, false};
    const struct ir_layout *layout;

    if (!record->name)
        return false;
    VEC_EACH (known, &run->records)
        if (strcmp(known->name, record->name) == 0)
            return known->is_wire;
    layout = watch_layout(&run->base, path, record);
    for (uint32_t i = 0; layout && i < layout->field_count; i++) {
        if (layout->fields[i].type->kind == IR_TYPE_POINTER) {
            verdict.is_wire = false;
            break;
        }
        verdict.is_wire |= input_kind_has_type(kind, layout->fields[i].type);
    }
    VEC_PUSH_IN(run->base.task->arena, &run->records, verdict);
    return verdict.is_wire;
}

/* Reached through a pointer of its own, and not as a part of the receiver's state. */
static bool lies_in_message(struct input_run *run, struct path *path, const struct input_kind *kind,
                            const struct access_event *event)
{
    const struct ir_expr *root = ir_root(event->lvalue);

    return path_mark(path, 0, SLOT_RECEIVED) == (uintptr_t)kind && root->kind == IR_DEREF &&
           ir_is_record(root->type) && is_wire_record(run, path, kind, root->type);
}

static void check_cover(struct input_run *run, struct path *path, const struct input_kind *kind,
                        const struct access_event *event)
{
    struct blame blame = blame_here(path, event->pos);
    struct lint_finding finding = {.rule = kind->rule};
    struct arena *arena = run->base.task->arena;

    if (!kind->lengths.count || path_mark(path, 0, SLOT_COVERED) ||
        (event->insn && event->insn->kind == IR_CALL &&
         watch_is_logger(run->base.watch, event->insn->call)))
        return;
    finding.message =
        arena_printf(arena, "'%s' is read before any test that %s sent that much",
                     ir_expr_text(arena, path_frame(path)->body, event->lvalue), kind->chooser);
    finding.doubt = input_kind_doubt_length(kind, &run->base, 1);
    finding.advice = "Compare the length that was received with the size of the header first.";
    finding.fault = (uint64_t)run->base.task->body->symbol;
    witness_add(&finding.steps, arena, latest_source(path)->place, "the message arrives here");
    /* The buffer itself is long enough, so a test that comes later is in time. */
    blame.refutation =
        hash_number(finding.fault, code_key(path_frame(path)->body, NULL, event->pos));
    watch_report(&run->base, &blame, &finding);
    path_set_mark(path, 0, SLOT_COVERED, 1);
    path_set_mark(path, 0, SLOT_UNCOVERED, blame.refutation);
}

static void take(struct input_run *run, struct path *path, const struct input_kind *kind,
                 const struct access_event *event, uint8_t taint)
{
    path_add_taint(path, event->value, taint, 0);
    if (taint != TAINT_LENGTH || !latest_source(path))
        note_source(run, path, kind, event->pos);
}

/* False for a number that the program itself has put there. */
static bool is_found_in_place(const struct path *path, const struct access_event *event)
{
    struct origin origin = value_origin(path, event->value);
    int64_t offset = 0;

    return ir_is_integer(event->lvalue->type) && origin.kind == ORIGIN_LOAD && event->address.id &&
           value_base(path, event->address, &offset).id == origin.left.id &&
           offset == origin.offset;
}

static void read_for_kind(struct input_run *run, struct path *path, const struct input_kind *kind,
                          const struct access_event *event)
{
    const struct ir_expr *lvalue = event->lvalue;
    const struct ir_field *field = lvalue->kind == IR_MEMBER ? lvalue->field : NULL;

    if (lvalue->kind == IR_LOCAL &&
        input_kind_has_variable(kind, &path_frame(path)->body->locals[lvalue->local]))
        take(run, path, kind, event, TAINT_UNTRUSTED);
    if (!field || value_origin(path, event->value).kind != ORIGIN_LOAD)
        return;
    if (syntax_is_any_member(field, &kind->members) || syntax_is_any_member(field, &kind->shared)) {
        take(run, path, kind, event, TAINT_UNTRUSTED);
    } else if (syntax_is_any_member(field, &kind->lengths)) {
        take(run, path, kind, event, TAINT_LENGTH);
    } else if (syntax_is_any_member(field, &kind->pointers)) {
        take(run, path, kind, event, 0);
        inputs_add(path, event->value, -1, true);
    } else if (syntax_is_any_member(field, &kind->packets)) {
        take(run, path, kind, event, 0);
        inputs_add(path, event->value, -1, false);
    } else if (is_found_in_place(path, event) && lies_in_message(run, path, kind, event)) {
        path_add_taint(path, event->value, TAINT_UNTRUSTED, 0);
        bounds_recall(path, event->value);
        check_cover(run, path, kind, event);
    }
}

static void read_kept_input(struct input_run *run, struct path *path,
                            const struct access_event *event)
{
    struct keeping keeping;

    if (event->lvalue->kind != IR_MEMBER || !is_found_in_place(path, event) ||
        !kept_input_at(run->base.task, path, event->address, event->lvalue->field, &keeping))
        return;
    if (keeping.most && !path_assume_range(path, event->value, 0, keeping.most))
        return;
    path_add_taint(path, event->value, TAINT_UNTRUSTED, 0);
    bounds_recall(path, event->value);
    path_set_mark(path, 0, SLOT_SOURCE, (uintptr_t)input_source_of(run, path, event->value));
}

static void on_read(void *context, struct path *path, const struct access_event *event)
{
    struct input_run *run = context;
    const struct input *input = event->address.id ? inputs_at(path, event->address) : NULL;

    if (!event->value.id)
        return;
    if (input && is_found_in_place(path, event)) {
        path_add_taint(path, event->value, TAINT_UNTRUSTED, 0);
        bounds_recall(path, event->value);
        /* A pointer that is not NULL has one byte at least. */
        if (input->needs_cover && latest_source(path) &&
            (event->lvalue->type->size > 1 ||
             value_origin(path, event->value).offset != input->start))
            check_cover(run, path, latest_source(path)->kind, event);
    }
    if (is_second_round(run)) {
        read_kept_input(run, path, event);
        return;
    }
    VEC_EACH (kind, &instance(run)->all)
        if (kind->rule->is_on)
            read_for_kind(run, path, kind, event);
}

/* A number in a fixed byte order is on its way to a device or a peer. */
static void keep(struct input_run *run, struct path *path, const struct access_event *event)
{
    const struct input_kind *kind = latest_source(path) ? latest_source(path)->kind : NULL;

    path_set_mark(path, value_root(path, event->address).id, SLOT_HOLDS_INPUT, 1);
    if (kind && !is_second_round(run) && !input_kind_has_type(kind, event->lvalue->type))
        kept_input_on_store(path, (uint32_t)(kind - instance(run)->all.items), event);
}

static void on_store(void *run, struct path *path, const struct access_event *event)
{
    const struct ir_expr *source = event->insn ? event->insn->value : NULL;

    if (!event->address.id)
        return;
    uses_on_store(run, path, event);
    if (source && ir_is_lvalue(source) && ir_is_record(source->type))
        inputs_copy(path, event->address, path_address(path, source), source->type->size);
    else if (event->value.id && (path_taint(path, event->value) & TAINT_UNTRUSTED))
        keep(run, path, event);
}

/* A struct that is passed by value is a new object in the callee. */
static void on_entry(void *context, struct path *path)
{
    const struct input_run *run = context;
    const struct frame *frame = path_frame(path);

    for (uint32_t i = 0; !frame->caller && is_second_round(run) && i < frame->body->param_count;
         i++)
        if (kept_input_is_handed(run->base.task, i))
            path_set_mark(path, path_param(path, i).id, SLOT_HOLDS_INPUT, 1);
    for (uint32_t i = 0; frame->caller && i < frame->body->param_count && i < API_MAX_ARGS; i++) {
        struct ir_expr parameter = {
            .kind = IR_LOCAL, .type = frame->body->locals[i].type, .local = i};

        if (run->copied_call == frame->call && run->copied_arguments >> i & 1)
            inputs_add(path, path_address(path, &parameter), parameter.type->size, false);
    }
}

static bool note_cover(void *context, struct path *path, struct value value,
                       const struct origin *origin)
{
    struct watch_run *run = context;

    (void)origin;
    if (!(path_taint(path, value) & TAINT_LENGTH))
        return true;
    if (latest_source(path) && run->task->body->type->kind != IR_TYPE_VOID)
        section_add_possible(
            &run->domain.section,
            (struct clause){TESTS_LENGTH, .subject = latest_source(path)->kind->chooser},
            run->task->arena);
    if (path_mark(path, 0, SLOT_UNCOVERED))
        watch_refute(context, path_mark(path, 0, SLOT_UNCOVERED));
    path_set_mark(path, 0, SLOT_COVERED, 1);
    return true;
}

/* The other side can write there at any time, so the next read gives a new value. */
static bool forget_shared(void *run, struct path *path, struct value value,
                          const struct origin *origin)
{
    (void)value;
    VEC_EACH (kind, &instance(run)->all)
        if (origin->kind == ORIGIN_LOAD && origin->field &&
            syntax_is_any_member(origin->field, &kind->shared))
            path_overwrite(path, path_offset(path, origin->left, origin->offset),
                           origin->field->type->size, 0);
    return origin->kind != ORIGIN_LOAD;
}

static void on_edge(void *run, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    (void)is_back;
    uses_on_edge(run, path, block, edge, tested);
    bounds_note_edge(path, block, edge, tested);
    walk_value(path, tested, forget_shared, run);
    walk_value(path, tested, note_cover, run);
}

/* A struct of parameters, of which one is the command. */
static bool points_to_input(const struct path *path, struct value object)
{
    struct stored cell;

    for (uint32_t cursor = 0;
         value_origin(path, object).kind == ORIGIN_LOCAL && path_next_stored(path, &cursor, &cell);)
        if (cell.base.id == object.id && inputs_within(path, cell.value))
            return true;
    return false;
}

static bool passes_input(struct path *path, const struct call_event *event, bool counts_members)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        struct value root = value_root(path, event->args[i]);

        if (root.id && ((path_taint(path, event->args[i]) & (TAINT_UNTRUSTED | TAINT_LENGTH)) ||
                        (counts_members && path_mark(path, root.id, SLOT_HOLDS_INPUT)) ||
                        inputs_within(path, root) || points_to_input(path, root)))
            return true;
    }
    return false;
}

/* Any pointer may lead to the message that has arrived; a few calls on, only a wrapper's does. */
static bool may_pass_message(const struct path *path, const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++)
        if (event->call->args[i]->type->kind == IR_TYPE_POINTER &&
            path_mark(path, 0, SLOT_RECEIVED))
            return path_frame(path)->level < MESSAGE_DEPTH;
    return false;
}

static deed_id deed_receives(void)
{
    return fact_key("receives a message", 0, 0);
}

static bool is_receive_entry(const struct input_run *run, const struct input_kind *kind)
{
    return watch_root_is_held_in(&run->base, &kind->callbacks) ||
           syntax_mentions_member(run->base.task->body, &kind->lengths);
}

static bool may_receive(const struct input_run *run, const struct path *path,
                        const struct call_event *event)
{
    if (is_second_round(run) || !ir_callee(event->call) || path_mark(path, 0, SLOT_RECEIVED) ||
        path_frame(path)->level > 0)
        return false;
    VEC_EACH (kind, &instance(run)->all)
        if (kind->receiver && task_may_do(run->base.task, event->callee->symbol, deed_receives()) &&
            is_receive_entry(run, kind))
            return true;
    return false;
}

/* Input that a callee leaves in shared memory is its own task's concern. */
static bool gets_input(struct input_run *run, struct path *path, const struct call_event *event)
{
    const struct section *callee = domain_section(&run->base.domain, event);

    for (size_t i = 0; callee && i < callee->clauses.count; i++) {
        const struct access_path *at = &callee->clauses.items[i].at;
        enum origin_kind given = value_origin(path, value_root(path, access_start(at, event))).kind;

        if (callee->clauses.items[i].verb == TAINTS &&
            (at->root != ACCESS_PARAM || given == ORIGIN_LOCAL || given == ORIGIN_PARAM ||
             !watch_root_is_called(&run->base)))
            return true;
    }
    return false;
}

static void note_copied_arguments(struct input_run *run, struct path *path,
                                  const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count && i < API_MAX_ARGS; i++) {
        const struct ir_expr *arg = event->call->args[i];
        struct value address = ir_is_record(arg->type) && ir_is_lvalue(arg)
                                   ? path_address(path, arg)
                                   : (struct value){0};

        if (!address.id || !inputs_at(path, address))
            continue;
        run->copied_arguments =
            (run->copied_call == event->insn ? run->copied_arguments : 0) | 1U << i;
        run->copied_call = event->insn;
        inputs_trust(path, address);
    }
}

static bool is_filler(const struct input_run *run, const struct call_event *event)
{
    VEC_EACH (kind, &instance(run)->all)
        if (operations_match(&run->base.watch->operations, kind->filler, event))
            return true;
    return false;
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct input_run *run = context;
    const struct ir_body *body;
    bool is_known = false, is_needed;

    VEC_EACH (kind, &instance(run)->all)
        if (latest_source(path) && latest_source(path)->kind == kind)
            is_known |= uses_check_call(run, path, kind, event);
    if (is_known || is_filler(run, event) || watch_knows_call(run->base.watch, event) ||
        watch_is_logger(run->base.watch, event->call))
        return watch_is_logger(run->base.watch, event->call) ? CALL_SKIP : CALL_OPAQUE;
    is_needed = passes_input(
        path, event, is_second_round(run) || !kept_input_on_call(run->base.task, path, event));
    is_needed |= may_receive(run, path, event);
    body = is_needed || may_pass_message(path, event) || gets_input(run, path, event)
               ? task_body(run->base.task, event->callee)
               : NULL;
    note_copied_arguments(run, path, event);
    if (!body || (event->api && event->api->replaces_body) || program_function_of(body)->is_inline)
        return CALL_DEFAULT;
    return domain_enter(&run->base.domain, path, event, is_needed);
}

static void fill(struct input_run *run, struct scope *scope, const struct input_kind *kind)
{
    struct value buffer = scope_evaluate(scope, kind->buffer).value;
    int64_t size = -1;

    if (!buffer.id)
        return;
    if (kind->size) {
        struct term term = scope_evaluate(scope, kind->size);
        struct interval bounds = number_bounds(&term.range, true);

        size = bounds.low >= 0 && bounds.high < INT32_MAX ? (int64_t)bounds.high : -1;
    }
    path_overwrite(scope->path, buffer, size, 0);
    inputs_add(scope->path, buffer, size, false);
    note_source(run, scope->path, kind, scope->event->insn->pos);
}

/* Code that was not followed may have judged the input, if its answer is wanted. */
static void trust_unseen(struct input_run *run, struct path *path, const struct call_event *event)
{
    const struct api_write *write = event->api ? &event->api->write : NULL;
    int64_t size = 0;

    if (write && write->kind == API_WRITE_COPY && write->size >= 0 && write->to >= 0 &&
        write->from >= 0 && event->call->arg_count > 2 && write->size < 3 && write->to < 3 &&
        write->from < 3 && path_is_constant(path, event->args[write->size], &size))
        inputs_copy(path, event->args[write->to], event->args[write->from], size);
    /* Whatever makes a buffer from a size makes one that is large enough. */
    for (uint32_t i = 0; i < event->call->arg_count && event->insn->target &&
                         event->insn->target->type->kind == IR_TYPE_POINTER &&
                         event->insn->target->type->target->kind == IR_TYPE_VOID;
         i++)
        bounds_trust(path, event->args[i]);
    for (uint32_t i = 0; i < event->call->arg_count && syntax_tests_overflow(event->call); i++)
        bounds_trust(path, event->args[i]);
    if (event->was_entered || watch_is_logger(run->base.watch, event->call) ||
        (event->api && event->api->replaces_body))
        return;
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        uses_check_difference(run, path, event, i);
        if (event->call->args[i]->type->kind == IR_TYPE_POINTER)
            inputs_trust(path, event->args[i]);
        walk_value(path, event->args[i], note_cover, run);
        if (event->insn->target)
            bounds_trust(path, event->args[i]);
    }
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct input_run *run = context;
    const struct operations *operations = &run->base.watch->operations;

    if (syntax_swaps_bytes(event->call) && event->result.id && event->args[0].id)
        bounds_note_swap(path, event->args[0], event->result);
    else
        trust_unseen(run, path, event);
    if (!event->was_entered && event->insn->target &&
        section_has(domain_section(&run->base.domain, event), TESTS_LENGTH)) {
        path_set_mark(path, 0, SLOT_COVERED, 1);
        domain_inherit(&run->base.domain, domain_section(&run->base.domain, event), TESTS_LENGTH);
    }
    VEC_EACH (kind, &instance(run)->all) {
        struct scope scope = scope_of_call(
            &run->base, path, operations_match(operations, kind->filler, event), event);

        if (is_second_round(run))
            break;
        if (scope.row && kind->rule->is_on)
            fill(run, &scope, kind);
        scope.row = operations_match(operations, kind->receiver, event);
        if (scope.row && kind->rule->is_on && is_receive_entry(run, kind) &&
            scope_holds(&scope, kind->is_received) == ANSWER_YES) {
            path_set_mark(path, 0, SLOT_RECEIVED, (uintptr_t)kind);
            note_source(run, path, kind, event->insn->pos);
        }
    }
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    struct watch_run *run = context;
    const struct source *source = path_frame(path)->caller ? NULL : latest_source(path);

    (void)block;
    if (!source || is_second_round(context))
        return;
    if (classify_result(path, result) != RESULT_ERROR &&
        !(result.id && run->task->body->type->kind != IR_TYPE_INT &&
          path_is_zero(path, result) == ANSWER_YES))
        kept_input_on_success(run->task, path);
    if (result.id && (path_taint(path, result) & (TAINT_UNTRUSTED | TAINT_LENGTH) ||
                      inputs_within(path, result)))
        domain_effect(&run->domain, path, result, result, TAINTS, source->kind->chooser);
    for (uint32_t i = 0; i < run->task->body->param_count; i++) {
        struct value param = path_param(path, i);

        if (param.id && (inputs_within(path, param) || path_mark(path, param.id, SLOT_HOLDS_INPUT)))
            domain_effect(&run->domain, path, param, (struct value){0}, TAINTS,
                          source->kind->chooser);
    }
}

static void find_reader(void *lint, struct task *task)
{
    bool is_reader = kept_input_is_in_body(task);

    for (uint32_t i = 0; i < task->body->param_count; i++)
        is_reader |= kept_input_is_handed(task, i);
    if (is_reader)
        lint_sow(lint, task, SECOND_ROUND);
}

static void survey(void *self, struct task *task)
{
    watch_survey(self, task);
    kept_input_survey(task);
    VEC_EACH (kind, &((const struct input_kinds *)self)->all)
        if (operations_has_call(&((struct watch *)self)->operations, kind->receiver, task->body))
            task_does(task, deed_receives());
}

static void check(void *self)
{
    struct lint *lint = ((struct watch *)self)->lint;

    watch_check(self);
    lint_pass(lint, "readers", true, find_reader, lint);
    watch_solve_round(self, SECOND_ROUND);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct input_kinds),
                                           sizeof(struct input_run),
                                           input_kinds_read,
                                           input_kinds_is_seed,
                                           .hooks = {.on_entry = on_entry,
                                                     .before_call = before_call,
                                                     .after_call = after_call,
                                                     .on_dereference = uses_on_dereference,
                                                     .on_read = on_read,
                                                     .on_store = on_store,
                                                     .on_operator = uses_on_operator,
                                                     .on_edge = on_edge,
                                                     .on_return = on_return},
                                           .reserve = RESERVE};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker untrusted_input_checker = {WATCH_CHECKER("untrusted-input"),
                                                     .survey = survey, .check = check};
