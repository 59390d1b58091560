#include "lint/checks/attempts.h"

/* Takes the negations and comparisons with 0 off a test. `holds` flips with each. */
static const struct ir_expr *plain_test(const struct ir_body *body, const struct ir_expr *test,
                                        bool *holds)
{
    for (;;) {
        test = ir_defining(body, test);
        const struct ir_expr *right = test->right ? ir_strip_casts(test->right) : NULL;
        bool is_with_zero = right && right->kind == IR_CONST && !right->constant.value;

        if (test->kind == IR_NOT || (test->kind == IR_EQ && is_with_zero))
            *holds = !*holds;
        else if (!is_with_zero || (test->kind != IR_NE && test->kind != IR_LT))
            return test;
        test = test->left;
    }
}

/* The call whose result the block has last put in `tested`. */
static const struct ir_insn *call_behind(const struct ir_body *body, const struct ir_block *block,
                                         const struct ir_expr *tested)
{
    if (!syntax_variable(body, tested) && syntax_defining_call(body, tested))
        return syntax_defining_call(body, tested);
    for (uint32_t i = block->insn_count; i-- > 0;)
        if (block->insns[i].kind == IR_ASSIGN &&
            syntax_is_same(body, block->insns[i].target, tested))
            return syntax_defining_call(body, block->insns[i].value);
    return NULL;
}

static bool is_error_test(const struct watch *watch, const struct ir_insn *call)
{
    const struct operation *test = strmap_get(&watch->operations.by_name, "test-error");

    return call && test && call->call->arg_count == 1 &&
           operations_row_of(&watch->operations, test, call->call);
}

static bool *blocks_from(const struct ir_body *body, uint32_t start, uint32_t barrier,
                         struct arena *arena)
{
    bool *is_reached = ARENA_ARRAY(arena, bool, body->block_count);

    is_reached[start] = start != barrier;
    for (bool has_news = true; has_news;) {
        has_news = false;
        for (uint32_t i = 0; i < body->reachable_count; i++)
            for (uint32_t n = 0; is_reached[i] && n < body->blocks[i].next_count; n++) {
                uint32_t next = body->blocks[i].next[n];

                has_news |= next <= i && next != barrier && !is_reached[next];
                is_reached[next] |= next != barrier;
            }
    }
    return is_reached;
}

bool *blocks_after(const struct ir_body *body, uint32_t start, struct arena *arena)
{
    return blocks_from(body, start, UINT32_MAX, arena);
}

/* It neither goes on with the work, nor says that all is well. */
static bool gives_up(const struct ir_body *body, const struct attempt *attempt)
{
    const struct ir_block *first = &body->blocks[attempt->success];

    if (attempt->unwinds[attempt->test] || (attempt->unwinds[attempt->success] && !first->label))
        return false;
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_expr *value = body->blocks[i].value;

        if (attempt->unwinds[i] && body->blocks[i].exit == IR_RETURN &&
            (!value || (ir_strip_casts(value)->kind == IR_CONST && ir_is_integer(value->type) &&
                        (int64_t)ir_strip_casts(value)->constant.value >= 0)))
            return false;
    }
    return true;
}

/* Not so a function that answers a question. */
static bool may_give_error(struct task *task, const struct ir_insn *call)
{
    const struct ir_global *callee = ir_callee(call->call);
    const struct summary *summary =
        callee ? task->env->summary(task->env->context, task->body, callee->symbol) : NULL;

    for (uint32_t i = 0; summary && i < summary->outcome_count; i++) {
        const struct number *range = summary->outcomes[i].result.known.range;

        if (!range || number_bounds(range, true).low < 0)
            return true;
    }
    return !summary;
}

static bool read_attempt(const struct watch *watch, struct task *task, struct attempt *attempt)
{
    const struct ir_body *body = task->body;
    const struct ir_block *block = &body->blocks[attempt->test];
    bool fails = true;
    const struct ir_expr *tested = plain_test(body, block->value, &fails);

    attempt->call = call_behind(body, block, tested);
    if (is_error_test(watch, attempt->call)) {
        tested = ir_defining(body, attempt->call->call->args[0]);
        attempt->call = call_behind(body, block, tested);
    } else if (tested->type->kind == IR_TYPE_POINTER) {
        fails = !fails;
    } else if (tested->type->kind != IR_TYPE_INT || !tested->type->is_signed) {
        return false;
    }
    if (!attempt->call ||
        (tested->type->kind == IR_TYPE_INT && !may_give_error(task, attempt->call)))
        return false;
    /* A macro's test of its own call, as in a wait, decides nothing for the function. */
    if (attempt->call->call->from_macro && attempt->call->pos.line == block->exit_pos.line &&
        attempt->call->pos.column == block->exit_pos.column)
        return false;
    attempt->kept_in = tested->type->kind == IR_TYPE_POINTER ? tested : NULL;
    attempt->failure = block->next[!fails];
    attempt->success = block->next[fails];
    attempt->unwinds = blocks_from(body, attempt->failure, UINT32_MAX, task->arena);
    return gives_up(body, attempt) &&
           (body->blocks[attempt->failure].label ||
            !blocks_from(body, attempt->success, attempt->test, task->arena)[attempt->failure]);
}

/* `return f()` fails if f() does, and runs nothing more. */
static bool read_last_attempt(struct task *task, struct attempt *attempt)
{
    const struct ir_body *body = task->body;
    const struct ir_expr *value = body->blocks[attempt->test].value;

    if (!value || value->type->kind != IR_TYPE_INT || !value->type->is_signed ||
        syntax_variable(body, ir_strip_casts(value)))
        return false;
    attempt->call = syntax_defining_call(body, value);
    attempt->failure = attempt->success = attempt->test;
    attempt->unwinds = ARENA_ARRAY(task->arena, bool, body->block_count);
    attempt->unwinds[attempt->test] = true;
    return attempt->call && task_callee(task, ir_callee(attempt->call->call)) &&
           may_give_error(task, attempt->call);
}

attempt_vec attempts_of(const struct watch *watch, struct task *task)
{
    attempt_vec attempts = {0};

    for (uint32_t i = 0; i < task->body->reachable_count; i++) {
        const struct ir_block *block = &task->body->blocks[i];
        struct attempt attempt = {.test = i};
        bool is_unwinding = false;

        VEC_EACH (earlier, &attempts)
            is_unwinding |= earlier->unwinds[i];
        if (!is_unwinding &&
            (block->exit == IR_RETURN ? read_last_attempt(task, &attempt)
                                      : block->exit == IR_BRANCH && block->origin == IR_FROM_IF &&
                                            read_attempt(watch, task, &attempt)))
            VEC_PUSH_IN(task->arena, &attempts, attempt);
    }
    return attempts;
}

/* The block sets or returns an error, and leaves. */
static bool refuses(const struct ir_body *body, const struct ir_block *block)
{
    const struct ir_expr *value = block->exit == IR_RETURN ? block->value : NULL;

    for (uint32_t i = 0; !value && block->origin == IR_FROM_GOTO && i < block->insn_count; i++)
        if (block->insns[i].kind == IR_ASSIGN && syntax_variable(body, block->insns[i].target))
            value = block->insns[i].value;
    value = value ? ir_strip_casts(value) : NULL;
    return value && !block->label && value->kind == IR_CONST && value->type->is_signed &&
           (int64_t)value->constant.value < 0;
}

attempt_vec failures_of(struct task *task, const attempt_vec *attempts)
{
    const struct ir_body *body = task->body;
    attempt_vec failures = {0};

    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];
        bool is_known = false;

        VEC_EACH (attempt, attempts) {
            if (attempt->test == i)
                VEC_PUSH_IN(task->arena, &failures, *attempt);
            is_known |= attempt->test == i || attempt->unwinds[i];
        }
        if (is_known || block->exit != IR_BRANCH || !refuses(body, &body->blocks[block->next[0]]))
            continue;
        const struct attempt refusal = {.test = i,
                                        .success = block->next[1],
                                        .failure = block->next[0],
                                        blocks_from(body, block->next[0], UINT32_MAX, task->arena)};

        if (gives_up(body, &refusal))
            VEC_PUSH_IN(task->arena, &failures, refusal);
    }
    return failures;
}

bool attempt_precedes(const struct ir_body *body, const struct attempt *earlier,
                      const struct attempt *later, struct arena *arena)
{
    if (!earlier->unwinds && earlier->test == later->test)
        return later->call && earlier->call < later->call;
    return earlier->test < later->test && !(earlier->unwinds && earlier->unwinds[later->test]) &&
           !blocks_from(body, 0, earlier->test, arena)[later->test];
}
