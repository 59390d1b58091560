/* silent-failure: a jump to a label that only failures reach, while the variable that is returned
 * there, or made an error pointer, is still 0. The jump follows a call's failure, or a message. */
#include "lint/checks/attempts.h"

enum {
    SLOT_JUMP = 1, /* on the path: the block of its first `goto` */
    SLOT_MEANT,    /* on the path: 0 was stored since the last test, or nothing has failed */
};

struct silent_run {
    struct watch_run base;
    bool *is_ordinary; /* by block: it can be reached without a `goto` */
    attempt_vec attempts;
};

/* The variable that the block returns, as it is or through one call. */
static const struct ir_expr *returned_variable(const struct ir_body *body,
                                               const struct ir_block *block)
{
    const struct ir_expr *value = block->exit == IR_RETURN ? block->value : NULL;
    const struct ir_insn *call = value ? syntax_defining_call(body, value) : NULL;

    if (call && body->type->kind == IR_TYPE_POINTER && call->call->arg_count == 1 &&
        !syntax_variable(body, ir_strip_casts(value)))
        value = call->call->args[0];
    value = value ? ir_strip_casts(value) : NULL;
    return value && syntax_variable(body, value) && value->type->kind == IR_TYPE_INT &&
                   value->type->is_signed
               ? value
               : NULL;
}

static bool *ordinary_blocks(const struct ir_body *body, struct arena *arena)
{
    bool *is_ordinary = ARENA_ARRAY(arena, bool, body->block_count);

    is_ordinary[0] = true;
    for (uint32_t i = 0; i < body->reachable_count; i++)
        for (uint32_t n = 0; n < body->blocks[i].next_count; n++)
            is_ordinary[body->blocks[i].next[n]] |=
                is_ordinary[i] && body->blocks[i].origin != IR_FROM_GOTO;
    return is_ordinary;
}

static bool is_seed(void *self, const struct ir_body *body)
{
    (void)self;
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (returned_variable(body, &body->blocks[i]))
            return syntax_has_goto(body);
    return false;
}

static bool begin(void *context)
{
    struct silent_run *run = context;
    const struct ir_body *body = run->base.task->body;

    run->attempts = attempts_of(run->base.watch, run->base.task);
    run->is_ordinary = ordinary_blocks(body, run->base.task->arena);
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (!run->is_ordinary[i] && returned_variable(body, &body->blocks[i]))
            return true;
    return false;
}

static void on_store(void *context, struct path *path, const struct access_event *event)
{
    (void)context;
    if (!path_frame(path)->caller && syntax_variable(path_frame(path)->body, event->lvalue) &&
        event->insn && event->insn->value && ir_strip_casts(event->insn->value)->kind == IR_CONST &&
        path_trace(path))
        path_set_mark(path, 0, SLOT_MEANT, 1);
}

static bool follows_failure(const struct silent_run *run, const struct path *path,
                            const struct ir_block *jump)
{
    const struct ir_body *body = path_frame(path)->body;
    const struct step *test = path_trace(path);

    while (test &&
           (test->kind != STEP_BRANCH || test->frame->caller || test->block->next_count < 2))
        test = test->previous;
    if (!test || test->block->origin != IR_FROM_IF)
        return false;
    VEC_EACH (attempt, &run->attempts)
        if (&body->blocks[attempt->test] == test->block)
            return &body->blocks[attempt->failure] == jump;
    for (uint32_t i = 0; &body->blocks[test->block->next[0]] == jump && i < jump->insn_count; i++)
        if (jump->insns[i].kind == IR_CALL && watch_is_logger(run->base.watch, jump->insns[i].call))
            return true;
    return false;
}

static void on_edge(void *run, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    (void)edge, (void)tested;
    if (path_frame(path)->caller || path_mark(path, 0, SLOT_JUMP))
        return;
    if (block->origin == IR_FROM_GOTO && !is_back) {
        path_set_mark(path, 0, SLOT_JUMP, (uintptr_t)block);
        if (!follows_failure(run, path, block))
            path_set_mark(path, 0, SLOT_MEANT, 1);
    } else if (block->origin == IR_FROM_IF) {
        path_set_mark(path, 0, SLOT_MEANT, 0);
    }
}

/* Some path through that jump, or to that return, brings an error. */
static uint64_t fact_fails(const struct ir_body *body, const struct ir_block *jump)
{
    return fact_key("jump fails", code_key(body, NULL, jump->exit_pos), 0);
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    const struct silent_run *run = context;
    struct task *task = run->base.task;
    const struct ir_body *body = task->body;
    const struct ir_block *jump = (const void *)(uintptr_t)path_mark(path, 0, SLOT_JUMP);
    const struct ir_expr *variable =
        path_frame(path)->caller || !jump ? NULL : returned_variable(body, block);

    if (!variable || run->is_ordinary[block - body->blocks] || path_is_blurred(path))
        return;
    if (path_is_zero(path, result) != ANSWER_YES) {
        task_state(task, fact_fails(body, jump));
        if (path_is_error(path, result) != ANSWER_NO)
            task_state(task, fact_fails(body, block));
        return;
    }
    if (path_mark(path, 0, SLOT_MEANT))
        return;
    struct verdict verdict = {
        {run->base.watch->rule, lint_place(body, jump->exit_pos),
         arena_printf(task->arena, "'%s' is 0 at this jump, so the failure is returned as %s",
                      body->locals[variable->local].name,
                      body->type->kind == IR_TYPE_POINTER ? "NULL" : "a success")}};

    VEC_PUSH_IN(task->arena, &verdict.needs, fact_fails(body, block));
    VEC_PUSH_IN(task->arena, &verdict.unless, fact_fails(body, jump));
    witness_add_trace(&verdict.finding.steps, task->arena, NULL, path_trace(path));
    witness_add(&verdict.finding.steps, task->arena, lint_place(body, block->exit_pos),
                "the function returns here");
    if (map_add(&task->seen, (uintptr_t)jump))
        verdict_add(task, &verdict);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {
        sizeof(struct watch),
        sizeof(struct silent_run),
        watch_read_only_rule,
        is_seed,
        .hooks = {.on_store = on_store, .on_edge = on_edge, .on_return = on_return},
        .begin = begin};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker silent_failure_checker = {WATCH_CHECKER("silent-failure"),
                                                    .survey = watch_survey, .check = watch_check};
