/* Makes a body's outline in one pass over its instructions, ignoring their order. */
#include "analyzers/graph/outline.h"

#include <string.h>

#include "analyzers/graph/puns.h"
#include "analyzers/graph/queue_clues.h"
#include "analyzers/interp/interp.h"
#include "ir/walk.h"

enum {
    MAX_COPY_CHAIN = 16
};

static const struct slot UNKNOWN = {SLOT_UNKNOWN};

struct maker {
    const struct ir_body *body;
    const struct model *model;
    enum world world;
    struct arena *arena;
    bool *is_tracked; /* for each local: it can hold a function */
    uint32_t site;    /* of the call at hand */
    struct outline outline;
};

insn_vec body_calls(const struct ir_body *body, struct arena *arena)
{
    insn_vec calls = {0};

    for (const struct ir_block *block = body->blocks; block < body->blocks + body->block_count;
         block++)
        for (uint32_t i = 0; i < block->insn_count; i++)
            if (block->insns[i].kind == IR_CALL)
                VEC_PUSH_IN(arena, &calls, &block->insns[i]);
    return calls;
}

/* Without casts, and with `*&x`, as READ_ONCE writes it, and `*function` taken for `x` and
 * `function`. */
static const struct ir_expr *simplified(const struct ir_expr *expr)
{
    for (;;) {
        expr = ir_strip_casts(expr);
        if (expr->kind != IR_DEREF && expr->kind != IR_ADDRESS)
            return expr;
        const struct ir_expr *operand = ir_strip_casts(expr->left);

        if (expr->kind == IR_DEREF && operand->kind == IR_ADDRESS)
            expr = operand->left;
        else if (expr->type->kind == IR_TYPE_FUNCTION || operand->type->kind == IR_TYPE_FUNCTION)
            expr = operand;
        else
            return expr;
    }
}

const struct ir_global *call_function(const struct ir_call *call)
{
    const struct ir_expr *callee = simplified(call->callee);

    return callee->kind == IR_FUNCTION ? callee->global : NULL;
}

const struct ir_field *call_member(const struct ir_body *body, const struct ir_call *call)
{
    const struct ir_expr *callee = simplified(call->callee);

    for (int step = 0; step < MAX_COPY_CHAIN; step++) {
        const struct ir_insn *definition =
            callee->kind == IR_LOCAL ? body->locals[callee->local].definition : NULL;

        if (callee->kind == IR_INDEX)
            callee = callee->left;
        else if (definition && definition->kind == IR_ASSIGN)
            callee = simplified(definition->value);
        else
            break;
    }
    return callee->kind == IR_MEMBER ? callee->field : NULL;
}

bool call_is_plumbing(const struct ir_call *call, const struct api_function *api)
{
    const struct ir_global *function = call_function(call);

    return api && api->is_plumbing &&
           (call->from_macro || (function && starts_with(function->name, "__builtin_")));
}

/* A function, or pointers and arrays that lead to one. */
static bool leads_to_function(const struct ir_type *type)
{
    while (type->kind == IR_TYPE_POINTER || type->kind == IR_TYPE_ARRAY)
        type = type->target;
    return type->kind == IR_TYPE_FUNCTION;
}

/* The slot that an expression reads or writes, or UNKNOWN. `is_exact` becomes false if the way
 * there leads through a pointer, which may point elsewhere too. */
static struct slot slot_of(const struct maker *maker, const struct ir_expr *expr, bool *is_exact)
{
    expr = simplified(expr);
    switch (expr->kind) {
    case IR_FUNCTION:
        return (struct slot){SLOT_FUNCTION, expr->global->symbol, .index = expr->pos.line,
                             .site = expr->pos.column, .name = expr->global->name};
    case IR_LOCAL:
        if (!maker->is_tracked[expr->local])
            return UNKNOWN;
        if (expr->local < maker->body->param_count)
            return (struct slot){SLOT_PARAM, maker->body->symbol, .index = expr->local};
        return (struct slot){SLOT_LOCAL, .index = expr->local};
    case IR_MEMBER:
        if (!leads_to_function(expr->type))
            return UNKNOWN;
        return (struct slot){SLOT_MEMBER, expr->field->symbol, .owner = expr->field->owner,
                             .name = expr->field->name};
    case IR_GLOBAL:
        return leads_to_function(expr->type) ? (struct slot){SLOT_GLOBAL, expr->global->symbol}
                                             : UNKNOWN;
    case IR_DEREF:
        *is_exact = false;
        return slot_of(maker, expr->left, is_exact);
    case IR_INDEX:
    case IR_ADDRESS:
    case IR_POINTER_ADD:
        return slot_of(maker, expr->left, is_exact);
    default:
        return UNKNOWN;
    }
}

static bool may_be_function(const struct maker *maker, const struct ir_expr *expr)
{
    bool is_exact = true;

    return slot_of(maker, expr, &is_exact).kind != SLOT_UNKNOWN;
}

static void add_copy(struct maker *maker, struct slot from, struct slot to, struct ir_pos pos)
{
    if (from.kind == SLOT_FUNCTION && !from.index) {
        from.index = pos.line;
        from.site = pos.column;
    }
    if (from.kind != SLOT_UNKNOWN || to.kind != SLOT_UNKNOWN)
        VEC_PUSH_IN(maker->arena, &maker->outline.copies,
                    (struct pointer_copy){from, to, pos, maker->site});
}

static void copy_value(struct maker *maker, const struct ir_expr *value, struct slot to,
                       struct ir_pos pos)
{
    const struct ir_expr *plain = simplified(value);
    bool is_exact = true;

    if (plain->kind == IR_CONST && plain->constant.value == 0)
        return;
    struct slot from = slot_of(maker, value, &is_exact);
    add_copy(maker, from, to, pos);
    if (!is_exact && from.kind != SLOT_UNKNOWN)
        add_copy(maker, UNKNOWN, to, pos);
    if (plain->kind == IR_ADDRESS) /* whoever gets the address can store through it */
        add_copy(maker, UNKNOWN, from, pos);
}

/* Where a store goes; `leaks` if that is not the only way to read it again. */
static struct slot target_of(const struct maker *maker, const struct ir_insn *insn, bool *leaks)
{
    bool is_exact = true;
    struct slot to = slot_of(maker, insn->target, &is_exact);

    *leaks = !is_exact && to.kind != SLOT_UNKNOWN;
    return to;
}

static struct slot object_slot(const struct ir_expr *lvalue)
{
    while (lvalue->kind == IR_INDEX)
        lvalue = simplified(lvalue->left);
    if (lvalue->kind == IR_MEMBER)
        return (struct slot){SLOT_OBJECT, lvalue->field->symbol};
    return lvalue->kind == IR_GLOBAL ? (struct slot){SLOT_OBJECT, lvalue->global->symbol} : UNKNOWN;
}

static struct slot object_at(const struct ir_expr *pointer)
{
    pointer = simplified(pointer);
    return pointer->kind == IR_ADDRESS ? object_slot(simplified(pointer->left)) : UNKNOWN;
}

static void give_to_object(struct maker *maker, const struct ir_expr *value, struct slot object,
                           struct ir_pos pos)
{
    if (object.kind == SLOT_OBJECT)
        copy_value(maker, value, object, pos);
}

/* `conn->retry.work.func = f` gives `f` to the work item and to the delayed work around it. */
static void outline_registration(struct maker *maker, const struct ir_insn *insn,
                                 const struct ir_expr *target)
{
    const struct api_callback *callback =
        model_callback(maker->model, maker->world, target->field->owner, target->field->name);
    const struct ir_expr *object = simplified(target->left);

    if (!callback || callback->context == CONTEXT_CALLER)
        return;
    give_to_object(maker, insn->value, object_slot(object), insn->pos);
    if (object->kind == IR_MEMBER && !object->field->bit_offset)
        give_to_object(maker, insn->value, object_slot(simplified(object->left)), insn->pos);
}

static void outline_assignment(struct maker *maker, const struct ir_insn *insn)
{
    const struct ir_expr *target = simplified(insn->target);
    bool leaks;
    struct slot to = target_of(maker, insn, &leaks);

    /* A static `void *` that only keeps a function addressable is how the kernel exports it. */
    if (to.kind == SLOT_UNKNOWN && maker->body->is_initializer && target->kind == IR_GLOBAL &&
        maker->world == WORLD_KERNEL && !maker->body->is_exposed)
        return;
    if (to.kind == SLOT_UNKNOWN && target->kind == IR_MEMBER &&
        may_be_function(maker, insn->value)) {
        to = (struct slot){SLOT_MEMBER, target->field->symbol, .owner = target->field->owner,
                           .name = target->field->name};
        leaks = true;
    }
    if (target->kind == IR_MEMBER && to.kind == SLOT_MEMBER)
        outline_registration(maker, insn, target);
    copy_value(maker, insn->value, to, insn->pos);
    if (leaks || (maker->body->is_initializer && maker->body->is_exposed))
        copy_value(maker, insn->value, UNKNOWN, insn->pos);
}

static struct slot member_named(const char *dotted, struct arena *arena)
{
    const char *dot = strrchr(dotted, '.');

    return (struct slot){SLOT_MEMBER, .name = dot + 1,
                         .owner = arena_strndup(arena, dotted, (size_t)(dot - dotted))};
}

/* False if the model does not say that the call hands this argument over. */
static bool outline_handover(struct maker *maker, const struct ir_insn *insn,
                             const struct api_function *api, struct slot arg)
{
    VEC_EACH (handover, &api->handovers) {
        if ((uint32_t)handover->arg != arg.index)
            continue;
        const struct ir_expr *value = insn->call->args[arg.index];
        const char *through = insn->call->written_as ? insn->call->written_as : api->name;

        if (handover->in_object)
            add_copy(maker, object_at(value), arg, insn->pos);
        else
            copy_value(maker, value, arg, insn->pos);
        if (handover->stored_in) {
            copy_value(maker, value, member_named(handover->stored_in, maker->arena), insn->pos);
            give_to_object(maker, value, object_at(insn->call->args[0]), insn->pos);
        }
        VEC_PUSH_IN(maker->arena, &maker->outline.handovers,
                    (struct outline_handover){arg.site, insn->pos.line, arg.index,
                                              handover->context,
                                              handover->in_object ? NULL : through});
        return true;
    }
    return false;
}

/* The call may copy a function pointer that lies behind the argument, or hand it back. */
static bool moves_bytes(const struct api_function *api, uint32_t arg)
{
    return (api->write.kind == API_WRITE_COPY &&
            (api->write.to == (int)arg || api->write.from == (int)arg)) ||
           (api->result == API_RESULT_ARG && api->result_arg == (int)arg && !api->write.kind);
}

static void outline_call(struct maker *maker, const struct ir_insn *insn, uint32_t site)
{
    const struct ir_call *call = insn->call;
    const struct ir_global *callee = call_function(call);
    const struct api_function *api = model_call(maker->model, maker->world, call);
    symbol_id symbol = callee ? callee->symbol : 0;

    maker->site = site;
    if (!call_is_plumbing(call, api) || !api->replaces_body)
        VEC_PUSH_IN(maker->arena, &maker->outline.calls,
                    (struct outline_call){symbol, site, insn->pos.line});
    if (!callee)
        copy_value(maker, call->callee, (struct slot){SLOT_SITE_CALLEE, .site = site}, insn->pos);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct slot arg = {SLOT_SITE_ARG, .site = site, .index = i};

        if ((api && outline_handover(maker, insn, api, arg)) ||
            (api && api->effect == API_EFFECT_NONE && !moves_bytes(api, i)))
            continue;
        if (leads_to_function(call->args[i]->type) && !(api && api->replaces_body))
            copy_value(maker, call->args[i],
                       callee ? (struct slot){SLOT_PARAM, symbol, .index = i} : arg, insn->pos);
        else
            copy_value(maker, call->args[i], UNKNOWN, insn->pos);
    }
    if (insn->target) {
        bool leaks;
        struct slot to = target_of(maker, insn, &leaks);

        if (to.kind != SLOT_UNKNOWN)
            add_copy(maker,
                     !leads_to_function(insn->target->type) ? UNKNOWN
                     : callee                               ? (struct slot){SLOT_RESULT, symbol}
                              : (struct slot){SLOT_SITE_RESULT, .site = site},
                     to, insn->pos);
    }
}

/* Macros such as rcu_assign_pointer() carry functions in locals of other types. */
static void find_tracked_locals(struct maker *maker)
{
    const struct ir_body *body = maker->body;

    maker->is_tracked = ARENA_ARRAY(maker->arena, bool, body->local_count);
    for (uint32_t i = 0; i < body->local_count; i++)
        maker->is_tracked[i] = leads_to_function(body->locals[i].type);
    for (uint32_t i = 0; i < body->local_count; i++) {
        const struct ir_insn *definition = body->locals[i].definition;

        if (definition && definition->kind == IR_ASSIGN &&
            may_be_function(maker, definition->value))
            maker->is_tracked[i] = true;
    }
}

/* Arithmetic on a function's address, or a record laid over an array of them, hides it from us. */
static void leak_disguised(void *context, const struct ir_expr *expr)
{
    struct maker *maker = context;
    bool is_arithmetic = expr->kind >= IR_NEGATE && expr->kind <= IR_XOR && expr->kind != IR_NOT;
    bool is_overlay = expr->kind == IR_CAST && expr->type->kind == IR_TYPE_POINTER &&
                      ir_is_record(expr->type->target);

    if (is_arithmetic || is_overlay)
        copy_value(maker, expr->left, UNKNOWN, expr->pos);
    if (is_arithmetic && expr->right)
        copy_value(maker, expr->right, UNKNOWN, expr->pos);
}

static void outline_block(struct maker *maker, const struct ir_block *block, uint32_t *site)
{
    for (uint32_t i = 0; i < block->insn_count; i++) {
        const struct ir_insn *insn = &block->insns[i];
        bool leaks;

        if (insn->kind == IR_CALL)
            outline_call(maker, insn, (*site)++);
        else if (insn->kind == IR_ASSIGN)
            outline_assignment(maker, insn);
        else if (insn->kind == IR_CLOBBER && insn->target)
            add_copy(maker, UNKNOWN, target_of(maker, insn, &leaks), insn->pos);
        else if (insn->kind == IR_EVAL && insn->value->type->kind != IR_TYPE_VOID &&
                 simplified(insn->value)->kind == IR_FUNCTION)
            copy_value(maker, insn->value, UNKNOWN, insn->pos);
    }
    ir_walk_block(block, leak_disguised, maker);
    if (block->exit == IR_RETURN && block->value)
        copy_value(maker, block->value,
                   leads_to_function(maker->body->type)
                       ? (struct slot){SLOT_RESULT, maker->body->symbol}
                       : UNKNOWN,
                   block->exit_pos);
}

static bool never_changes(const struct ir_type *type)
{
    while (type->kind == IR_TYPE_ARRAY && !type->is_const)
        type = type->target;
    return type->is_const && !type->is_volatile;
}

struct outline outline_make(const struct ir_body *body, const struct model *model, enum world world,
                            struct arena *arena)
{
    const struct api_function *api = model_function(model, world, body->name);
    struct maker maker = {body, model, world, arena};
    uint32_t site = 0;

    maker.outline = (struct outline){
        .name = body->name,
        .written_name = body->written_name,
        .line = body->pos.line,
        .param_count = body->param_count,
        .is_static = body->is_static,
        .has_errors = body->has_errors,
        .is_weak = body->is_weak,
        .is_exposed = body->is_exposed,
        .is_declared_inline = body->is_inline,
        .is_small_inline = !body->is_initializer && interp_should_inline(body),
        .is_constant = body->is_initializer && !body->has_errors && never_changes(body->type),
        .is_modelled = body->is_inline && api && api->replaces_body,
    };
    find_tracked_locals(&maker);
    for (uint32_t i = 0; i < body->block_count; i++)
        outline_block(&maker, &body->blocks[i], &site);
    VEC_EACH (callback, model_queued_callbacks(model, world))
        find_queue_clues(body, *callback, &maker.outline, arena);
    find_puns(body, model, world, &maker.outline, arena);
    return maker.outline;
}
