/* What each instruction does with a value that it is given. */
#include "ir/walk.h"
#include "query/flow/tracker.h"

/* The value has come to `to` by the instruction at `from`. */
static void arrive(struct tracker *tracker, const struct task *from, struct spot to)
{
    struct task next = {from->frame, to, {from->at.block, from->at.index + 1}, from->trail};

    track_further(tracker, next, task_insn(from)->pos);
}

static void copy_to(struct tracker *tracker, struct task from, struct spot to)
{
    const char *name = spot_name(tracker, &from, to);

    if (name)
        from.trail = note_step(tracker, &from, VALUE_COPY, task_insn(&from)->pos,
                               arena_printf(&tracker->query->arena, "to %s", name));
    arrive(tracker, &from, to);
}

static void copy_record(struct tracker *tracker, const struct task *task, struct spot from,
                        struct spot to)
{
    if (spot_lies_in(task_body(task), task->spot, from))
        copy_to(tracker, *task, spot_moved(task->spot, from, to));
}

/* The address of the object that holds the value is copied. */
static void copy_address(struct tracker *tracker, const struct task *task,
                         const struct ir_insn *insn)
{
    const struct ir_body *body = task_body(task);
    const struct spot object = spot_behind(body, insn->value);
    const struct spot alias = spot_behind(body, insn->target);

    if (task->spot.local >= 0 && spot_lies_in(body, task->spot, object) &&
        !spot_lies_in(body, task->spot, alias))
        arrive(tracker, task, spot_moved(task->spot, object, alias));
}

static void assign(struct tracker *tracker, const struct task *task, const struct ir_insn *insn)
{
    const struct ir_body *body = task_body(task);

    if (ir_is_record(insn->target->type))
        copy_record(tracker, task, spot_at(body, insn->value), spot_at(body, insn->target));
    else if (spot_feeds(body, task->spot, insn->value))
        copy_to(tracker, *task, spot_at(body, insn->target));
    else if (insn->target->type->kind == IR_TYPE_POINTER)
        copy_address(tracker, task, insn);
}

static bool is_size(const struct api_function *api, uint32_t arg)
{
    if (!api || arg >= API_MAX_ARGS)
        return false;
    return api->arg_units[arg] == UNIT_BYTE || api->arg_units[arg] == UNIT_ARRAY_SIZE ||
           (api->write.kind && api->write.size == (int)arg) ||
           (api->allocation.is_present &&
            (api->allocation.size == (int)arg || api->allocation.count == (int)arg));
}

static bool stores_arithmetic(const struct api_function *api)
{
    return api->result >= API_RESULT_SUM_OVERFLOWS && api->result <= API_RESULT_PRODUCT_OVERFLOWS;
}

/* A call that is not followed into a body. `inside` is the value's spot if the argument points to
 * its object, and else NULL. */
static void pass_outside(struct tracker *tracker, const struct task *task, uint32_t arg,
                         const struct spot *inside)
{
    const struct ir_body *body = task_body(task);
    const struct ir_insn *insn = task_insn(task);
    const struct ir_call *call = insn->call;
    const struct api_function *api = task_api(tracker, task);
    struct arena *arena = &tracker->query->arena;

    if (!api || (api->effect == API_EFFECT_UNKNOWN && !api->replaces_body))
        note_step(tracker, task, VALUE_LOST, insn->pos,
                  arena_printf(arena,
                               ir_callee(call) ? "%s is not indexed" : "%s has no known target",
                               callee_name(call)));
    else if (inside && api->write.kind == API_WRITE_COPY && api->write.from == (int)arg &&
             (uint32_t)api->write.to < call->arg_count)
        copy_record(tracker, task, *inside, spot_behind(body, call->args[api->write.to]));
    else if (!inside && stores_arithmetic(api) && call->arg_count > 2)
        copy_to(tracker, *task, spot_behind(body, call->args[2]));
    else if (!inside && insn->target && insn->target->type->kind == IR_TYPE_INT &&
             api->effect == API_EFFECT_NONE)
        arrive(tracker, task, spot_at(body, insn->target));
    else if (!inside && !api->is_plumbing && !is_header_inline(task->frame->body))
        note_step(tracker, task, VALUE_ARGUMENT, insn->pos,
                  arena_printf(arena, "of %s", callee_name(call)));
}

static void pass_argument(struct tracker *tracker, const struct task *task, uint32_t arg)
{
    const struct ir_body *body = task_body(task);
    const struct ir_insn *insn = task_insn(task);
    const struct ir_expr *value = insn->call->args[arg];
    bool is_record = ir_is_record(value->type), is_plain = spot_feeds(body, task->spot, value);
    const struct spot object = is_record ? spot_at(body, value) : spot_behind(body, value);
    struct arena *arena = &tracker->query->arena;
    placed_body_vec callees;

    if (!is_plain && !spot_lies_in(body, task->spot, object))
        return;
    if (is_plain && is_size(task_api(tracker, task), arg)) {
        note_step(tracker, task, VALUE_USE, insn->pos,
                  arena_printf(arena, "size for %s", callee_name(insn->call)));
        return;
    }
    if (!task_callees(tracker, task, &callees))
        pass_outside(tracker, task, arg, is_plain ? NULL : &object);
    VEC_EACH (callee, &callees) {
        const struct ir_body *ir = (*callee)->ir;
        const struct spot parameter = spot_of_parameter(arg, !is_plain && !is_record);
        struct task call = *task;

        if (arg >= ir->param_count) {
            note_step(tracker, task, VALUE_LOST, insn->pos,
                      arena_printf(arena, "a variadic argument of %s", ir->name));
            continue;
        }
        call.trail = (is_plain && !is_header_inline(*callee) ? note_step : note_passage)(
            tracker, task, VALUE_ARGUMENT, insn->pos,
            arena_printf(arena, "%s %s:%s", is_plain ? "to" : "in", ir->name,
                         ir->locals[arg].name ? ir->locals[arg].name : "?"));
        enter_callee(tracker, &call, *callee,
                     is_plain ? parameter : spot_moved(task->spot, object, parameter));
    }
}

/* The outputs of an `asm` follow its inputs, at the same position. */
static void feed_assembly(struct tracker *tracker, struct task task)
{
    const struct ir_block *block = &task_body(&task)->blocks[task.at.block];
    const struct ir_pos pos = task_insn(&task)->pos;

    while (++task.at.index < block->insn_count && task_insn(&task)->pos.line == pos.line)
        if (task_insn(&task)->kind == IR_CLOBBER && task_insn(&task)->target)
            arrive(tracker, &task, spot_at(task_body(&task), task_insn(&task)->target));
}

static bool step_over(struct tracker *tracker, const struct task *task, const struct ir_insn *insn)
{
    const struct ir_body *body = task_body(task);

    note_operators(tracker, task, insn->target, insn->pos);
    note_operators(tracker, task, insn->value, insn->pos);
    if (insn->kind == IR_ASSIGN)
        assign(tracker, task, insn);
    else if (insn->kind == IR_EVAL && spot_feeds(body, task->spot, insn->value))
        feed_assembly(tracker, *task);
    else if (insn->kind == IR_OPAQUE)
        note_step(tracker, task, VALUE_LOST, insn->pos, insn->reason);
    if (insn->kind == IR_CALL && spot_feeds(body, task->spot, insn->call->callee))
        note_step(tracker, task, VALUE_USE, insn->pos, "called");
    for (uint32_t i = 0; insn->kind == IR_CALL && i < insn->call->arg_count; i++) {
        note_operators(tracker, task, insn->call->args[i], insn->pos);
        pass_argument(tracker, task, i);
    }
    return !spot_is_overwritten(body, task->spot, insn);
}

static void leave(struct tracker *tracker, const struct task *task)
{
    const struct ir_body *body = task_body(task);
    const struct ir_block *block = &body->blocks[task->at.block];
    const struct spot result = {SPOT_RESULT, .size = -1};
    struct task exit = *task;

    if (task->spot.is_indirect && (uint32_t)task->spot.local < body->param_count &&
        spot_hash(0, task->spot) != spot_hash(0, task->frame->entry))
        exit_frame(tracker, task);
    if (spot_feeds(body, task->spot, block->value))
        exit.spot = result;
    else if (block->value && ir_is_record(block->value->type) &&
             spot_lies_in(body, task->spot, spot_at(body, block->value)))
        exit.spot = spot_moved(task->spot, spot_at(body, block->value), result);
    else
        return;
    exit.trail = note_step(tracker, task, VALUE_RETURN, block->exit_pos, NULL);
    exit_frame(tracker, &exit);
}

static void resume(struct tracker *tracker, const struct task *call, const struct task *exit)
{
    const struct ir_body *body = task_body(call);
    const struct ir_insn *insn = task_insn(call);
    const struct spot start = {exit->spot.local};
    struct task from = *call;

    /* An inline function is taken for an operator. */
    if (!exit->frame->is_root && from.trail->is_passage && !from.trail->children.count)
        from.trail = from.trail->parent;
    if (exit->spot.local == SPOT_RESULT && insn->target) {
        arrive(tracker, &from, spot_moved(exit->spot, start, spot_at(body, insn->target)));
    } else if ((uint32_t)exit->spot.local < insn->call->arg_count) {
        from.trail = note_passage(tracker, &from, VALUE_RETURN, insn->pos,
                                  arena_printf(&tracker->query->arena, "through an argument of %s",
                                               task_body(exit)->name));
        arrive(
            tracker, &from,
            spot_moved(exit->spot, start, spot_behind(body, insn->call->args[exit->spot.local])));
    }
}

void follow_forwards(struct tracker *tracker)
{
    tracker->step_over = step_over;
    tracker->leave = leave;
    tracker->resume = resume;
}
