#include "lint/value/results.h"

#include "base/hash.h"

enum {
    WRAPPER_SIZE_LIMIT = 60,
    CONVERSIONS_FOLLOWED = 6,
};

static const struct ir_type INT_TYPE = {.kind = IR_TYPE_INT, .is_signed = true, .size = 4};

void results_prepare(struct watch *watch, seed_test *is_seed)
{
    watch->reach.size_limit = WRAPPER_SIZE_LIMIT;
    watch_prepare(watch, is_seed, 2);
}

bool results_join(struct watch *watch, struct lint_visit *visit, struct checker *hooks, size_t size,
                  test_hook *on_test)
{
    if (!watch_join(watch, visit, hooks, size))
        return false;
    ((struct result_run *)hooks->context)->on_test = on_test;
    hooks->on_operator = hooks->on_operator ? hooks->on_operator : results_operator;
    return true;
}

void results_leave(void *context, struct lint_visit *visit, const struct interp_result *outcome)
{
    struct result_run *run = context;

    (void)visit, (void)outcome;
    map_free(&run->results);
}

void *results_add(struct result_run *run, struct path *path, const struct call_event *event,
                  size_t size)
{
    struct result *result = event->result.id ? map_get(&run->results, event->result.id) : NULL;

    if (!result) {
        result = arena_alloc(run->base.visit->arena, size);
        map_put(&run->results, event->result.id, result);
    }
    *result =
        (struct result){event->result,
                        watch_convention(run->base.watch, event->call, event->callee),
                        event->callee && !event->call->from_macro ? event->callee->name
                                                                  : syntax_call_name(event->call),
                        watch_place(path, event->insn->pos),
                        event->insn,
                        path_frame(path)};
    return result;
}

void *results_find(const struct result_run *run, struct path *path, struct value value)
{
    struct result *result = value.id ? map_get(&run->results, value.id) : NULL;

    value = value_uncast(path, value);
    return result || !value.id ? result : map_get(&run->results, value.id);
}

void *results_hand_over(struct result_run *run, struct path *path, const struct call_event *event)
{
    struct result *result = event->was_entered ? results_find(run, path, event->result) : NULL;

    /* One that went in as an argument and came back stays with the call that made it. */
    if (!result || (result->frame->depth <= path_frame(path)->depth && result->insn != event->insn))
        return NULL;
    result->insn = event->insn;
    result->frame = path_frame(path);
    return result;
}

static void test_value(struct result_run *run, struct path *path, struct value value,
                       const struct result_test *test, struct value other, struct ir_pos pos,
                       int depth)
{
    struct result *result = results_find(run, path, value);
    struct origin origin;

    if (result) {
        run->on_test(run, path, result, test, other, pos);
        return;
    }
    origin = value_origin(path, value_uncast(path, value));
    if (origin.kind != ORIGIN_JOIN || depth == CONVERSIONS_FOLLOWED)
        return;
    test_value(run, path, origin.left, test, other, pos, depth + 1);
    test_value(run, path, origin.right, test, other, pos, depth + 1);
}

static void test_side(struct result_run *run, struct path *path, const struct ir_expr *expr,
                      bool is_left, struct value value, struct value other)
{
    const struct ir_expr *other_expr = is_left ? expr->right : expr->left;
    enum ir_expr_kind op = is_left ? expr->kind : comparison_mirrored(expr->kind);
    struct result_test test = {op, 0, expr->left->type};

    /* A variable that happens to be constant on this path is still a variable. */
    if (ir_strip_casts(other_expr)->kind == IR_CONST &&
        path_is_constant(path, other, &test.constant))
        other = (struct value){0};
    test_value(run, path, value, &test, other, expr->pos, 0);
}

void results_operator(void *run, struct path *path, const struct ir_expr *expr, struct value left,
                      struct value right)
{
    if (!is_comparison(expr->kind))
        return;
    test_side(run, path, expr, true, left, right);
    test_side(run, path, expr, false, right, left);
}

void results_edge(void *run, struct path *path, const struct ir_block *block, uint32_t edge,
                  struct value tested, bool is_back)
{
    struct result_test test = {IR_NE, 0, &INT_TYPE};
    int64_t constant;

    (void)is_back;
    if (block->exit == IR_SWITCH && edge + 1 < block->next_count) {
        test = (struct result_test){IR_EQ, (int64_t)block->cases[edge].low, block->value->type};
        test.is_case = true;
    } else if (block->exit != IR_BRANCH) {
        return;
    }
    /* Down through !x, x != 0 and conversions. */
    for (int i = 0; i < CONVERSIONS_FOLLOWED && !results_find(run, path, tested); i++) {
        struct origin origin = value_origin(path, tested);
        bool is_zero_test = (origin.op == IR_EQ || origin.op == IR_NE) &&
                            path_is_constant(path, origin.right, &constant) && constant == 0;

        if (origin.kind != ORIGIN_OPERATOR ||
            (origin.op != IR_NOT && origin.op != IR_CAST && !is_zero_test))
            break;
        tested = origin.left;
    }
    test_value(run, path, tested, &test, (struct value){0}, block->value->pos, 0);
}

enum call_action results_enter_wrappers(void *context, struct path *path,
                                        const struct call_event *event)
{
    struct watch_run *run = context;
    enum call_action action = watch_action(run, path, event);
    const struct ir_body *body = reach_callee_body(run->watch->lint, event->callee);

    if (action != CALL_ENTER)
        return action;
    return !body || ir_is_integer(body->type) ? watch_enter(run, event) : CALL_DEFAULT;
}

enum answer result_has_failed(struct path *path, const struct result *result)
{
    const struct convention *convention = result->convention;
    enum answer is_zero = path_is_zero(path, result->value);

    if (convention->failure == FAILS_NEVER || convention->failure == FAILS_UNSEEN)
        return ANSWER_MAYBE;
    if (convention->failure == FAILS_WITH_ZERO)
        return is_zero;
    if (convention->failure == FAILS_WITH_ERRNO_VALUE || convention->failure == FAILS_NONZERO)
        return is_zero == ANSWER_MAYBE ? is_zero : is_zero == ANSWER_YES ? ANSWER_NO : ANSWER_YES;
    if (!convention->succeeds_with_count && is_zero == ANSWER_NO)
        return ANSWER_YES;
    return path_in_range(path, result->value, INT64_MIN, -1);
}

uint64_t result_excuse(const struct result *result, int reason)
{
    return hash_number((uintptr_t)result->insn, (uint64_t)reason);
}

struct blame result_blame(const struct result *result)
{
    return (struct blame){result->frame, result->insn->pos, result->frame, result->insn->pos};
}

void result_add_origin(struct result_run *run, const struct result *result,
                       struct lint_finding *finding)
{
    witness_add(&finding->steps, run->base.visit->arena, result->place, "'%s' is called here",
                result->name);
}
