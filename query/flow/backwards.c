/* Where each instruction takes the value from that it leaves in a spot. */
#include "ir/print.h"
#include "ir/walk.h"
#include "query/flow/tracker.h"
#include "query/foreign.h"

/* A member can also be written by those who share its memory. */
static void note_outside_writer(struct tracker *tracker, const struct task *task,
                                const struct ir_expr *read, struct ir_pos pos)
{
    const struct flow_question *question = tracker->question;
    const struct ir_field *field = read->field;
    unsigned choosers = model_choosers(question->model, WORLD_KERNEL, field->owner, field->name) |
                        model_choosers(question->model, WORLD_USER, field->owner, field->name);
    const char *writer = NULL;

    if (choosers)
        writer = choosers & CHOSEN_BY_USER ? "user space" : "the peer";
    else if (task->spot.is_indirect && has_foreign_type(question->drivers->conventions, field))
        writer = "the wire or a device";
    if (writer)
        note_step(tracker, task, VALUE_ORIGIN, pos,
                  arena_printf(&tracker->query->arena, "%s.%s, from %s", field->owner, field->name,
                               writer));
}

static void note_origin(struct tracker *tracker, const struct task *task,
                        const struct ir_expr *expr, struct ir_pos pos)
{
    const char *text = ir_expr_text(&tracker->query->arena, task_body(task), expr);
    size_t before = task->trail->children.count;
    struct trail *origin = note_step(tracker, task, VALUE_ORIGIN, pos, text);

    if (task->spot.is_changed)
        origin->step.constant = NULL;
    else if (task->trail->children.count > before && expr->kind == IR_CONST)
        origin->step.constant = expr;
}

/* The value is computed from `expr`, at the task's point. */
static void take_from(struct tracker *tracker, struct task task, const struct ir_expr *expr,
                      struct ir_pos pos)
{
    expr = ir_strip_casts(expr);
    if (expr->kind == IR_UNKNOWN) {
        note_step(tracker, &task, VALUE_LOST, pos, "a float, a variadic argument or the like");
    } else if (expr->kind == IR_CONST || expr->kind == IR_FUNCTION || expr->kind == IR_ADDRESS) {
        note_origin(tracker, &task, expr, pos);
    } else if (ir_is_lvalue(expr)) {
        bool is_changed = task.spot.is_changed;

        task.spot = spot_at(task_body(&task), expr);
        task.spot.is_changed = is_changed;
        if (expr->kind == IR_MEMBER)
            note_outside_writer(tracker, &task, expr, pos);
        track_further(tracker, task, pos);
    } else {
        const struct ir_expr *operands[] = {expr->left, expr->right};

        task.spot.is_changed = true;
        for (size_t i = 0; i < COUNT_OF(operands); i++)
            if (operands[i] &&
                (expr->kind == IR_OR || ir_strip_casts(operands[i])->kind != IR_CONST))
                take_from(tracker, task, operands[i], pos);
    }
}

/* The value lies in `to`, which gets its bytes from `from`. */
static void take_from_record(struct tracker *tracker, struct task task, struct spot to,
                             struct spot from)
{
    task.spot = spot_moved(task.spot, to, from);
    track_further(tracker, task, task_insn(&task)->pos);
}

static struct task after_copy(struct tracker *tracker, struct task task)
{
    const char *name = spot_name(tracker, &task, task.spot);

    if (name)
        task.trail = note_step(tracker, &task, VALUE_COPY, task_insn(&task)->pos,
                               arena_printf(&tracker->query->arena, "to %s", name));
    return task;
}

static void note_call(struct tracker *tracker, const struct task *task, enum value_step_kind kind,
                      const char *what)
{
    const struct ir_insn *insn = task_insn(task);

    note_step(tracker, task, kind, insn->pos,
              arena_printf(&tracker->query->arena, "%s%s", callee_name(insn->call), what));
}

static void take_from_arguments(struct tracker *tracker, struct task task)
{
    const struct ir_insn *insn = task_insn(&task);

    task.spot.is_changed = true;
    for (uint32_t i = 0; i < insn->call->arg_count; i++)
        if (ir_is_integer(insn->call->args[i]->type) &&
            ir_strip_casts(insn->call->args[i])->kind != IR_CONST)
            take_from(tracker, task, insn->call->args[i], insn->pos);
}

static void take_result(struct tracker *tracker, const struct task *task)
{
    const struct ir_insn *insn = task_insn(task);
    const struct api_function *api = task_api(tracker, task);
    const struct spot result =
        spot_moved(task->spot, spot_at(task_body(task), insn->target), (struct spot){SPOT_RESULT});
    placed_body_vec callees;

    if (api && api->result_is_user_data)
        note_call(tracker, task, VALUE_ORIGIN, ", from user space");
    else if (task_callees(tracker, task, &callees))
        VEC_EACH (callee, &callees)
            enter_callee(tracker, task, *callee, result);
    else if (api && api->result == API_RESULT_ARG &&
             (uint32_t)api->result_arg < insn->call->arg_count)
        take_from(tracker, *task, insn->call->args[api->result_arg], insn->pos);
    else if (api && api->result == API_RESULT_SWAPPED)
        take_from_arguments(tracker, *task);
    else if (api)
        note_call(tracker, task, VALUE_ORIGIN, " returns it");
    else
        note_call(tracker, task, VALUE_LOST,
                  ir_callee(insn->call) ? " is not indexed" : " has no known target");
}

/* The call gets the address of the value's object. True if it is sure to write it. */
static bool take_output(struct tracker *tracker, const struct task *task, uint32_t arg,
                        struct spot object)
{
    const struct ir_call *call = task_insn(task)->call;
    const struct api_function *api = task_api(tracker, task);
    enum api_write_kind write = api && api->write.to == (int)arg ? api->write.kind : API_WRITE_NONE;
    placed_body_vec callees;

    if (write == API_WRITE_COPY && (uint32_t)api->write.from < call->arg_count)
        take_from_record(tracker, after_copy(tracker, *task), object,
                         spot_behind(task_body(task), call->args[api->write.from]));
    else if (write)
        note_call(tracker, task, VALUE_ORIGIN,
                  write == API_WRITE_USER ? ", from user space" : " writes it");
    else if (api && api->result >= API_RESULT_SUM_OVERFLOWS)
        take_from_arguments(tracker, after_copy(tracker, *task));
    else if (task_callees(tracker, task, &callees)) {
        struct task passage = *task;

        passage.trail =
            note_passage(tracker, task, VALUE_ARGUMENT, task_insn(task)->pos,
                         arena_printf(&tracker->query->arena, "written by %s", callee_name(call)));
        VEC_EACH (callee, &callees)
            if (arg < (*callee)->ir->param_count)
                enter_callee(tracker, &passage, *callee,
                             spot_moved(task->spot, object, spot_of_parameter(arg, true)));
    } else if (!api) {
        note_call(tracker, task, VALUE_LOST, " is not indexed, and may write it");
    }
    return write && task->spot.local >= 0 && !task->spot.is_element;
}

static bool step_over_call(struct tracker *tracker, const struct task *task,
                           const struct ir_call *call)
{
    const struct ir_body *body = task_body(task);
    bool is_written = false;

    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_type *type = call->args[i]->type;
        const struct spot object = spot_behind(body, call->args[i]);

        if (type->kind == IR_TYPE_POINTER && !type->target->is_const &&
            spot_lies_in(body, task->spot, object))
            is_written |= take_output(tracker, task, i, object);
    }
    return !is_written;
}

/* The inputs of an `asm` stand before its outputs, at the same position. */
static void take_from_assembly(struct tracker *tracker, struct task task)
{
    const struct ir_pos pos = task_insn(&task)->pos;
    bool has_input = false;

    task.spot.is_changed = true;
    while (task.at.index-- && task_insn(&task)->pos.line == pos.line)
        if (task_insn(&task)->kind == IR_EVAL) {
            take_from(tracker, task, task_insn(&task)->value, pos);
            has_input = true;
        }
    if (!has_input)
        note_step(tracker, &task, VALUE_LOST, pos, "assembly");
}

static bool step_over(struct tracker *tracker, const struct task *task, const struct ir_insn *insn)
{
    const struct ir_body *body = task_body(task);
    const struct spot target = insn->target ? spot_at(body, insn->target) : (struct spot){0};
    bool is_target = insn->target && spot_lies_in(body, task->spot, target);

    if (insn->kind == IR_OPAQUE)
        note_step(tracker, task, VALUE_LOST, insn->pos, insn->reason);
    if (!is_target)
        return insn->kind != IR_CALL || step_over_call(tracker, task, insn->call);
    if (insn->kind == IR_CALL)
        take_result(tracker, task);
    else if (insn->kind == IR_ASSIGN && ir_is_record(insn->target->type))
        take_from_record(tracker, after_copy(tracker, *task), target, spot_at(body, insn->value));
    else if (insn->kind == IR_ASSIGN && ir_strip_casts(insn->value)->kind == IR_CONST)
        take_from(tracker, *task, insn->value, insn->pos);
    else if (insn->kind == IR_ASSIGN)
        take_from(tracker, after_copy(tracker, *task), insn->value, insn->pos);
    else if (insn->kind == IR_CLOBBER)
        take_from_assembly(tracker, *task);
    else if (insn->kind == IR_ZERO) {
        static const struct ir_type INT = {IR_TYPE_INT, true, .size = sizeof(int)};
        static const struct ir_expr ZERO = {IR_CONST, .type = &INT};

        note_origin(tracker, task, &ZERO, insn->pos);
    }
    return !spot_is_overwritten(body, task->spot, insn);
}

static void leave(struct tracker *tracker, const struct task *task)
{
    const struct ir_body *body = task_body(task);
    const struct ir_block *block = &body->blocks[task->at.block];
    struct task next = *task;

    if (task->spot.local != SPOT_RESULT) {
        /* What a callee left alone is still looked for in its caller. */
        if ((uint32_t)task->spot.local < body->param_count &&
            (task->frame->is_root || spot_hash(0, task->spot) != spot_hash(0, task->frame->entry)))
            exit_frame(tracker, task);
        return;
    }
    if (!block->value)
        return;
    if (ir_strip_casts(block->value)->kind != IR_CONST)
        next.trail = note_step(tracker, task, VALUE_RETURN, block->exit_pos, NULL);
    if (ir_is_record(block->value->type)) {
        next.spot = spot_moved(task->spot, (struct spot){0}, spot_at(body, block->value));
        track_further(tracker, next, block->exit_pos);
    } else {
        take_from(tracker, next, block->value, block->exit_pos);
    }
}

static void resume(struct tracker *tracker, const struct task *call, const struct task *exit)
{
    const struct ir_insn *insn = task_insn(call);
    const struct ir_body *callee = task_body(exit);
    const char *name = callee->locals[exit->spot.local].name;
    struct task from = {call->frame, exit->spot, call->at, call->trail};

    if ((uint32_t)exit->spot.local >= insn->call->arg_count)
        return;
    const struct ir_expr *arg = insn->call->args[exit->spot.local];
    bool is_whole = exit->spot.is_indirect || ir_is_record(arg->type);

    if (exit->frame->is_root)
        from.trail =
            note_step(tracker, &from, VALUE_ARGUMENT, insn->pos,
                      arena_printf(&tracker->query->arena, "%s %s:%s", is_whole ? "in" : "to",
                                   callee->name, name ? name : "?"));
    if (is_whole)
        take_from_record(tracker, from, (struct spot){0},
                         (exit->spot.is_indirect ? spot_behind : spot_at)(task_body(call), arg));
    else
        take_from(tracker, from, arg, insn->pos);
}

void follow_backwards(struct tracker *tracker)
{
    tracker->step_over = step_over;
    tracker->leave = leave;
    tracker->resume = resume;
}
