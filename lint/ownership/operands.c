/* From the operands that rule files name to the values, places and text of one call. */
#include "lint/ownership/operands.h"

#include "ir/print.h"
#include "ir/walk.h"
#include "lint/ownership/classes.h"

static const struct ir_expr *argument(const struct call_event *event,
                                      const struct life_operand *operand)
{
    bool is_there = operand->arg >= 0 && (uint32_t)operand->arg < event->call->arg_count;

    return is_there ? event->call->args[operand->arg] : NULL;
}

bool operand_location(struct path *path, const struct call_event *event,
                      const struct life_operand *operand, struct location *out)
{
    const struct ir_expr *arg = argument(event, operand);

    if (operand->way)
        return access_locate(path, operand->way, event, out);
    if (!arg || !operand->members || arg->type->kind != IR_TYPE_POINTER ||
        path_is_zero(path, event->args[operand->arg]) == ANSWER_YES ||
        !path_locate(path, event->args[operand->arg], arg->type, operand->members, out))
        return false;
    /* `&link->id` is a member, and memory should know which. */
    if (!out->field && arg->kind == IR_ADDRESS && arg->left->kind == IR_MEMBER) {
        out->field = arg->left->field;
        out->address = path_offset(path, out->address, -(int64_t)(out->field->bit_offset / 8));
    }
    return true;
}

struct value operand_value(struct path *path, const struct call_event *event,
                           const struct life_operand *operand)
{
    struct location location;

    if (operand->arg == API_RESULT)
        return event->result;
    if (operand_location(path, event, operand, &location))
        return path_load(path, &location);
    return argument(event, operand) && !operand->members && !operand->way
               ? event->args[operand->arg]
               : (struct value){0};
}

const struct ir_type *operand_type(struct path *path, const struct call_event *event,
                                   const struct life_operand *operand)
{
    const struct ir_expr *arg = argument(event, operand);
    struct location location;

    if (operand->arg == API_RESULT)
        return event->insn->target ? event->insn->target->type : NULL;
    if (operand_location(path, event, operand, &location))
        return location.type;
    return arg && !operand->members ? arg->type : NULL;
}

const char *operand_text(const struct track *track, const struct path *path,
                         const struct call_event *event, const struct life_operand *operand)
{
    const struct ir_body *body = path_frame(path)->body;
    const struct ir_expr *arg = argument(event, operand);
    const char *text;

    if (operand->way)
        return access_text(operand->way, track->arena);
    if (!arg)
        return NULL;
    arg = ir_strip_casts(arg);
    if (operand->members && arg->kind == IR_ADDRESS) {
        text = ir_expr_text(track->arena, body, arg->left);
        return *operand->members ? arena_printf(track->arena, "%s.%s", text, operand->members)
                                 : text;
    }
    text = name_of_deleted(track->arena, path_frame(path), arg);
    if (!operand->members)
        return text;
    return *operand->members ? arena_printf(track->arena, "%s->%s", text, operand->members)
                             : arena_printf(track->arena, "*%s", text);
}

const char *call_name(const struct ir_call *call)
{
    const struct ir_global *callee = ir_callee(call);
    bool wraps_call = call->from_macro && call->written_arg_count == 1 && call->arg_count != 1;

    /* assert(f(x, y)) holds a call, and is no other name for it. */
    return callee && wraps_call ? callee->name : call->written_as;
}

void clear_members(struct path *path, struct value object, const struct ir_type *type,
                   const string_vec *members)
{
    struct location location;

    VEC_EACH (member, members)
        if (type && path_locate(path, object, type, *member, &location))
            path_store(path, &location, path_constant(path, location.type, 0));
}
