#include "lint/formulas/results.h"

#include "base/hash.h"

enum {
    WRAPPER_SIZE_LIMIT = 60,
    CONVERSIONS_FOLLOWED = 6,
};

static const struct ir_type INT_TYPE = {.kind = IR_TYPE_INT, .is_signed = true, .size = 4};

void results_end(void *context)
{
    map_free(&((struct result_run *)context)->results);
}

static bool pass_on(void *context, struct path *path, struct value value,
                    const struct origin *origin)
{
    struct result_run *run = context;
    const struct result *result = results_find(run, path, value);

    (void)origin;
    if (result)
        section_add_possible(&run->base.domain.section,
                             (struct clause){PASSES_ON, .subject = result->name},
                             run->base.task->arena);
    return true;
}

/* A larger function has results of its own, which its callers need not treat as the call's. */
void results_return(void *context, struct path *path, const struct ir_block *block,
                    struct value value)
{
    const struct frame *frame = path_frame(path);

    (void)block;
    if (!frame->caller && ir_is_integer(frame->body->type) &&
        ir_size(frame->body) <= WRAPPER_SIZE_LIMIT)
        walk_value(path, value, pass_on, context);
}

void *results_add(struct result_run *run, struct path *path, const struct call_event *event,
                  size_t size)
{
    struct result *result = event->result.id ? map_get(&run->results, event->result.id) : NULL;

    if (!result) {
        result = arena_alloc(run->base.task->arena, size);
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

/* A reference parameter of a check such as CHECK_NE(result, -1), for which the caller wrote one. */
static bool refers_to_literal(const struct frame *frame, const struct ir_expr *expr)
{
    const struct ir_expr *param = expr->kind == IR_DEREF ? ir_strip_casts(expr->left) : NULL;

    if (!frame->caller || !param || param->kind != IR_LOCAL ||
        param->local >= frame->body->param_count || param->local >= frame->call->call->arg_count)
        return false;
    const struct ir_expr *arg = ir_strip_casts(frame->call->call->args[param->local]);

    if (arg->kind != IR_ADDRESS || arg->left->kind != IR_LOCAL ||
        frame->caller->body->locals[arg->left->local].name)
        return false;
    EACH_INSN (insn, frame->caller->body)
        if (insn->kind == IR_ASSIGN && insn->target->kind == IR_LOCAL &&
            insn->target->local == arg->left->local)
            return ir_strip_casts(insn->value)->kind == IR_CONST;
    return false;
}

bool results_are_referred_to(const struct result_run *run, struct path *path,
                             const struct call_event *event)
{
    for (uint32_t i = 0; event->callee && event->call->arg_count == 2 && i < 2; i++) {
        const struct ir_expr *arg = ir_strip_casts(event->call->args[i]);

        if (arg->kind == IR_ADDRESS && ir_is_integer(arg->left->type) &&
            results_find(run, path, path_member(path, event->args[i], arg->type, "")))
            return true;
    }
    return false;
}

static void test_side(struct result_run *run, struct path *path, const struct ir_expr *expr,
                      bool is_left, struct value value, struct value other)
{
    const struct ir_expr *other_expr = is_left ? expr->right : expr->left;
    enum ir_expr_kind op = is_left ? expr->kind : comparison_mirrored(expr->kind);
    struct result_test test = {op, 0, expr->left->type};

    /* A variable that happens to be constant on this path is still a variable. */
    other_expr = ir_strip_casts(other_expr);
    test.is_by_template = refers_to_literal(path_frame(path), other_expr);
    if ((other_expr->kind == IR_CONST || test.is_by_template) &&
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

uint64_t result_refutation(const struct result *result, int reason)
{
    return hash_number(code_key(result->frame->body, result->insn, result->insn->pos),
                       (uint64_t)reason);
}

struct blame result_blame(const struct result *result)
{
    return (struct blame){result->frame, result->insn->pos, result->frame, result->insn->pos};
}

void result_add_origin(struct result_run *run, const struct result *result,
                       struct lint_finding *finding)
{
    witness_add(&finding->steps, run->base.task->arena, result->place, "'%s' is called here",
                result->name);
}
