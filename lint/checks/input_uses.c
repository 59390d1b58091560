/* The uses of input that need a bound. */
#include "base/hash.h"
#include "ir/print.h"
#include "lint/checks/input_run.h"
#include "lint/formulas/scope.h"

enum {
    LARGEST_ALLOCATION = INT32_MAX - 1
};

static const char KEPT_AS_LENGTH[] = "subtracted from, and kept as a length";
static const char ENDS_LOOP[] = "the end of a loop";
static const char WRAPS_IN_TEST[] = "a term";

const struct source *input_source_of(struct input_run *run, const struct path *path,
                                     struct value culprit)
{
    const struct origin origin = value_origin(path, culprit);
    struct keeping keeping;

    if (!origin.field || !is_second_round(run) ||
        !kept_input_at(run->base.task, path, origin.left, origin.field, &keeping))
        return latest_source(path);
    const struct source source = {&instance(run)->all.items[keeping.kind], keeping.place};

    return arena_copy(run->base.task->arena, &source, sizeof source);
}

static void report(struct input_run *run, struct path *path, struct value culprit,
                   const struct ir_expr *expr, struct ir_pos pos, const char *use)
{
    const struct ir_field *field = value_origin(path, culprit).field;
    const struct source *source = input_source_of(run, path, culprit);
    struct arena *arena = run->base.task->arena;
    struct blame blame = blame_here(path, pos);
    struct lint_finding finding = {0};

    if (!culprit.id || !source)
        return;
    finding.rule = source->kind->rule;
    if (use == KEPT_AS_LENGTH)
        finding.doubt = input_kind_doubt_length(source->kind, &run->base, 2);
    const char *chooser = source->kind->chooser;
    const char *name = field && use != WRAPS_IN_TEST
                           ? field->name
                           : ir_expr_text(arena, path_frame(path)->body, expr);

    if (use == WRAPS_IN_TEST)
        finding.message = arena_printf(
            arena, "%s can make a number wrap, and so pass the test at '%s'", chooser, name);
    else if (use == ENDS_LOOP)
        finding.message =
            arena_printf(arena, "%s chooses how far the index '%s' runs, and nothing bounds that",
                         chooser, ir_expr_text(arena, path_frame(path)->body, expr));
    else if (syntax_is_any_member(field, &source->kind->shared) &&
             bounds_was_refetched(path, culprit))
        finding.message =
            arena_printf(arena, "%s can change '%s' after its test, and it is fetched again as %s",
                         chooser, name, use);
    else
        finding.message = arena_printf(
            arena, "%s chooses '%s', and nothing bounds it before it is %s", chooser, name, use);
    finding.fault = hash_number(
        field ? (uint64_t)field->symbol
              : hash_number(source->place.line, (uint64_t)path_frame(path)->body->symbol),
        (uint64_t)source->place.file_id);
    witness_add(&finding.steps, arena, source->place,
                is_second_round(run) ? "the input is kept here" : "the input arrives here");
    watch_report(&run->base, &blame, &finding);
    bounds_trust(path, culprit);
}

/* How many bytes lie at the pointer; -1 if that is unknown. */
static wide_int room_at(struct path *path, struct value pointer)
{
    struct known known;

    if (!pointer.id)
        return -1;
    path_describe(path, pointer, &known);
    return known.buffer_size && number_bounds(known.buffer_size, false).high < INT32_MAX
               ? number_bounds(known.buffer_size, false).high
               : -1;
}

static uint64_t map_key(struct value elements)
{
    return hash_string(elements.id, "elements of a map");
}

void uses_on_operator(void *run, struct path *path, const struct ir_expr *expr, struct value left,
                      struct value right)
{
    const struct ir_type *array = expr->left->type;
    wide_int most = -1;

    const struct value end = {
        right.id ? (value_id)path_mark(path, value_uncast(path, right).id, SLOT_COUNTS_TO) : 0};

    if (ir_looks_up_key(expr))
        map_add(&((struct watch_run *)run)->task->seen, map_key(left));
    if (!right.id || (!end.id && !(path_taint(path, right) & TAINT_UNTRUSTED)) ||
        ir_looks_up_key(expr))
        return;
    if (expr->kind == IR_DIV || expr->kind == IR_MOD) {
        report(run, path, bounds_zero(path, right), expr->right, expr->pos,
               "a divisor, which may be 0");
    } else if (expr->kind == IR_SHL || expr->kind == IR_SHR) {
        report(run, path, bounds_culprit(path, right, 8 * expr->type->size - 1), expr->right,
               expr->pos, "a shift count");
    } else if (expr->kind == IR_INDEX || (expr->kind == IR_POINTER_ADD && expr->scale > 1)) {
        /* An array of one is an old way to write one of any length. */
        if (expr->kind == IR_INDEX && array->target->size > 0 && array->size > array->target->size)
            most = array->size / array->target->size - 1;
        else if (expr->kind == IR_INDEX && expr->left->kind == IR_GLOBAL && array->size < 0)
            most = UINT8_MAX; /* a table for each byte */
        else if (expr->kind == IR_POINTER_ADD && room_at(path, left) > expr->scale)
            most = room_at(path, left) / expr->scale - 1;
        if (end.id)
            report(run, path, bounds_culprit(path, end, most < 0 ? most : most + 1), expr->right,
                   expr->pos, ENDS_LOOP);
        else
            report(run, path, bounds_culprit(path, right, most), expr->right, expr->pos,
                   "an index");
    }
}

void uses_on_dereference(void *run, struct path *path, struct value pointer,
                         const struct ir_expr *lvalue)
{
    struct origin origin = value_origin(path, value_base(path, pointer, NULL));

    if (origin.kind == ORIGIN_ELEMENT &&
        !map_find(&((struct watch_run *)run)->task->seen, map_key(origin.left)))
        report(run, path, bounds_culprit(path, origin.right, -1), lvalue, lvalue->pos, "an offset");
}

static bool compares_sum(const struct ir_body *body, const struct ir_expr *test)
{
    for (test = ir_resolve(body, test); test->kind == IR_NOT;)
        test = ir_resolve(body, test->left);
    return test->right && (bounds_can_wrap(ir_resolve(body, test->left)->kind) ||
                           bounds_can_wrap(ir_resolve(body, test->right)->kind));
}

static void note_loop(struct path *path, struct value tested)
{
    const struct origin test = value_origin(path, tested);

    if (test.kind == ORIGIN_OPERATOR && test.op == IR_LT &&
        value_origin(path, value_uncast(path, test.left)).kind == ORIGIN_JOIN &&
        path_taint(path, test.right) & TAINT_UNTRUSTED)
        path_set_mark(path, value_uncast(path, test.left).id, SLOT_COUNTS_TO, test.right.id);
}

void uses_on_edge(struct input_run *run, struct path *path, const struct ir_block *block,
                  uint32_t edge, struct value tested)
{
    if (block->exit == IR_BRANCH && compares_sum(path_frame(path)->body, block->value))
        report(run, path, bounds_wrapping_sum(path, tested), block->value, block->exit_pos,
               WRAPS_IN_TEST);
    if (block->origin == IR_FROM_LOOP && edge == 0)
        note_loop(path, tested);
}

/* A shift by a constant packs a field. */
static bool multiplies(const struct ir_expr *expr)
{
    expr = ir_strip_casts(expr);
    return expr->kind == IR_MUL ||
           (expr->kind == IR_SHL && ir_strip_casts(expr->right)->kind != IR_CONST) ||
           (expr->kind == IR_ADD && (multiplies(expr->left) || multiplies(expr->right)));
}

void uses_on_store(struct input_run *run, struct path *path, const struct access_event *event)
{
    const struct ir_expr *source = event->insn ? event->insn->value : NULL, *target = event->lvalue;

    if (!source || !event->value.id || !latest_source(path))
        return;
    if (ir_root(target)->kind != IR_LOCAL && path_taint(path, event->value) & TAINT_LENGTH)
        report(run, path, bounds_underflow(path, event->value), source, event->pos, KEPT_AS_LENGTH);
    if (target->kind == IR_MEMBER && multiplies(source) &&
        !input_kind_has_type(latest_source(path)->kind, target->type))
        report(run, path, bounds_wrapping_part(path, event->value), source, event->pos,
               arena_printf(run->base.task->arena, "a factor of '%s', which can wrap",
                            target->field->name));
}

static void check_size(struct scope *scope, const struct formula *formula, wide_int most,
                       const char *use)
{
    struct value size = scope_evaluate(scope, formula).value;
    struct value culprit = bounds_culprit(scope->path, size, most);
    int index = operation_argument(scope->row, formula);
    const struct ir_call *call = scope->event->call;

    if (index < 0 || (uint32_t)index >= call->arg_count || !size.id)
        return;
    report((struct input_run *)scope->run, scope->path,
           culprit.id ? culprit : bounds_underflow(scope->path, size), call->args[index],
           scope->event->insn->pos,
           arena_printf(scope->run->task->arena, "%s '%s'", use, call->written_as));
    bounds_trust(scope->path, size);
}

bool uses_check_call(struct input_run *run, struct path *path, const struct input_kind *kind,
                     const struct call_event *event)
{
    const struct operations *operations = &run->base.watch->operations;
    struct scope scope =
        scope_of_call(&run->base, path, operations_match(operations, kind->copier, event), event);
    wide_int most = -1;

    if (scope.row) {
        VEC_EACH (buffer, &kind->copy_buffers) {
            wide_int room = room_at(path, scope_evaluate(&scope, *buffer).value);

            most = room > 0 && (most < 0 || room < most) ? room : most;
        }
        check_size(&scope, kind->copy_size, most, "the length for");
        return true;
    }
    scope.row = operations_match(operations, kind->sizer, event);
    if (scope.row) {
        const struct ir_expr *size =
            operations_written(operations, kind->sizer, event->call, "size");

        if (size)
            report(run, path, bounds_wrapping_part(path, path_eval(path, size)), size,
                   event->insn->pos,
                   arena_printf(run->base.task->arena,
                                "a factor of the size for '%s', which can wrap",
                                event->call->written_as));
        return true;
    }
    scope.row = operations_match(operations, kind->allocator, event);
    if (scope.row && scope_holds(&scope, kind->allocation_matters) != ANSWER_NO)
        check_size(&scope, kind->allocation_size, LARGEST_ALLOCATION, "the size for");
    else if (scope.row)
        bounds_trust(path, scope_evaluate(&scope, kind->allocation_size).value);
    return scope.row != NULL;
}

/* A number that follows a pointer, among the arguments of code that is not followed, is its length.
 */
void uses_check_difference(struct input_run *run, struct path *path, const struct call_event *event,
                           uint32_t index)
{
    const struct ir_expr *arg = event->call->args[index];
    const struct value length = event->args[index];

    if (!index || event->call->args[index - 1]->type->kind != IR_TYPE_POINTER ||
        ir_is_record(event->call->args[index - 1]->type->target) || !length.id ||
        !ir_is_integer(arg->type) || !(path_taint(path, length) & (TAINT_UNTRUSTED | TAINT_LENGTH)))
        return;
    const struct value culprit = bounds_subtrahend(path, length);

    report(run, path, culprit.id ? culprit : bounds_underflow(path, length), arg, event->insn->pos,
           arena_printf(run->base.task->arena, "in a difference that is the length for '%s'",
                        event->call->written_as));
}
