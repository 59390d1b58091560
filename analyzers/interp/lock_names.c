/* Which lock a call is about: its address, the text that the user wrote, and its class. */
#include <ctype.h>
#include <string.h>

#include "analyzers/interp/call.h"
#include "analyzers/interp/held.h"
#include "base/hash.h"
#include "ir/print.h"
#include "ir/walk.h"

enum {
    MAX_COPIES = 8 /* followed from a pointer to the expression that it was given */
};

/* Looks through a macro's own variables and its checks that return their argument. */
static const struct ir_expr *written_pointer(const struct interp *run, const struct ir_body *body,
                                             const struct ir_expr *expr, bool through_variables)
{
    for (unsigned i = 0; i < MAX_COPIES; i++) {
        expr = ir_strip_casts(expr);
        const struct ir_local *local = expr->kind == IR_LOCAL ? &body->locals[expr->local] : NULL;
        if (!local || !local->definition ||
            (local->name && !local->from_macro && !through_variables))
            break;
        if (local->definition->kind == IR_ASSIGN) {
            expr = local->definition->value;
            continue;
        }
        const struct ir_call *call = local->definition->call;
        const struct api_function *api =
            run->env->model ? model_call(run->env->model, run->env->world, call) : NULL;
        if (!api || api->result != API_RESULT_ARG || (uint32_t)api->result_arg >= call->arg_count)
            break;
        expr = call->args[api->result_arg];
    }
    return expr;
}

static bool is_identifier_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool is_written_in(const struct ir_call *call, const char *name)
{
    size_t length = strlen(name);
    for (uint32_t i = 0; i < call->written_arg_count; i++) {
        const char *text = call->written_args[i];
        for (const char *at = strstr(text, name); at; at = strstr(at + 1, name))
            if ((at == text || !is_identifier_byte(at[-1])) && !is_identifier_byte(at[length]))
                return true;
    }
    return false;
}

/* The innermost member that the user named; else the innermost. */
static const struct ir_field *class_of(const struct ir_call *call, const struct ir_expr *pointer)
{
    const struct ir_field *innermost = NULL;
    const struct ir_expr *part = pointer->kind == IR_ADDRESS ? pointer->left : pointer;
    for (;;) {
        if (part->kind == IR_MEMBER && part->field->name && part->field->owner) {
            if (!call->from_macro || is_written_in(call, part->field->name))
                return part->field;
            innermost = innermost ? innermost : part->field;
        }
        if (part->kind == IR_MEMBER || part->kind == IR_INDEX)
            part = part->left;
        else if (part->kind == IR_DEREF && ir_strip_casts(part->left)->kind == IR_ADDRESS)
            part = ir_strip_casts(part->left)->left;
        else
            return innermost;
    }
}

static void name_by_pointer(struct interp *run, const struct ir_body *body,
                            const struct ir_call *call, const struct ir_expr *arg,
                            struct lock *lock)
{
    lock->text = ir_expr_text(&run->arena, body, written_pointer(run, body, arg, false));
    const struct ir_expr *source = written_pointer(run, body, arg, true);
    /* A pointer that is kept in a member may point to a lock of any class. */
    const struct ir_field *field = source->kind == IR_ADDRESS ? class_of(call, source) : NULL;
    if (field) {
        lock->owner = field->owner;
        lock->member = field->name;
    } else if (source->kind == IR_MEMBER && source->field->owner) {
        lock->behind =
            arena_printf(&run->arena, "(struct %s)->%s", source->field->owner, source->field->name);
    }
}

/* The lock is the member `member` of what the argument points to. */
static void name_by_member(struct interp *run, const struct ir_body *body,
                           const struct ir_expr *arg, const char *member, struct lock *lock)
{
    const struct ir_expr *pointer = written_pointer(run, body, arg, false);
    bool is_address = pointer->kind == IR_ADDRESS;
    lock->text =
        arena_printf(&run->arena, is_address ? "&%s.%s" : "&%s->%s",
                     ir_expr_text(&run->arena, body, is_address ? pointer->left : pointer), member);
    const struct ir_type *record = arg->type->kind == IR_TYPE_POINTER ? arg->type->target : NULL;
    if (record && record->name) {
        lock->owner = record->name;
        lock->member = member;
    }
}

/* A small inline that only passes the lock on is a primitive itself, as behind guard(). */
static void credit_outer_calls(struct path *path, value_id address, struct lock *lock)
{
    struct interp *run = path->run;
    for (const struct frame *frame = &run->active->frame; frame->caller && !frame->is_stepped;
         frame = frame->caller) {
        const struct ir_call *call = frame->call->call;
        uint32_t first = frame->caller->depth << SLOT_DEPTH_SHIFT | FIRST_ARG_LOCAL;
        uint32_t index = 0;
        while (address && index < call->arg_count && reg_value(path, first + index) != address)
            index++;
        if (address && (index == call->arg_count || lock->owner))
            return;
        if (address)
            name_by_pointer(run, frame->caller->body, call, call->args[index], lock);
        lock->function = frame->caller->body->symbol;
        lock->function_pos = frame->call->pos;
    }
}

static struct held_lock finish_lock(struct path *path, struct lock *lock, value_id address)
{
    struct interp *run = path->run;
    lock->call_index = run->call_index;
    lock->pos = run->call_pos;
    if (address) {
        lock->place = place_of(run, address);
        lock->is_global = is_kind(run, node_of(run, address)->root, ORIGIN_GLOBAL);
    }
    return (struct held_lock){.lock = arena_copy(&run->arena, lock, sizeof *lock),
                              .address = {address, false},
                              .is_certain = true};
}

/* An assertion is given a part of the lock, which its macro picks. Returns that part's offset. */
static int64_t name_by_assertion(struct interp *run, const struct ir_body *body,
                                 const struct ir_call *call, uint32_t index, struct lock *lock)
{
    struct ir_expr whole = *written_pointer(run, body, call->args[index], false);
    int64_t bytes = 0;
    while (call->from_macro && whole.kind == IR_ADDRESS && whole.left->kind == IR_MEMBER &&
           !is_written_in(call, whole.left->field->name)) {
        bytes += (int64_t)(whole.left->field->bit_offset / BYTE_BITS);
        whole.left = whole.left->left;
    }
    bool is_pointer = whole.kind == IR_ADDRESS && whole.left->kind == IR_DEREF;
    name_by_pointer(run, body, call, is_pointer ? whole.left->left : &whole, lock);
    return bytes;
}

struct held_lock lock_of_call(struct path *path, const struct call_event *event,
                              const struct api_lock_op *op)
{
    struct interp *run = path->run;
    const struct ir_body *body = run->active->frame.body;
    struct lock lock = {.kind = op->kind,
                        .text = op->name ? op->name : "",
                        .is_shared = op->is_shared,
                        .is_try = op->is_try,
                        .api = event->api,
                        .function = body->symbol,
                        .function_pos = event->insn->pos};
    value_id address = 0;
    if (op->arg == API_NO_ARG) {
        lock.place =
            (struct place){.root = PLACE_NAMED, .id = hash_to_id(hash_string(0, lock.text))};
        lock.is_global = lock.text[0] == '&';
    } else if ((uint32_t)op->arg < event->call->arg_count) {
        const struct ir_expr *arg = event->call->args[op->arg];
        struct location member;
        address = value_resize(run, event->args[op->arg].id, POINTER_WIDTH, false);
        if (!op->member && op->action == API_ASSERT) {
            address = value_offset(
                run, address, -name_by_assertion(run, body, event->call, (uint32_t)op->arg, &lock));
        } else if (!op->member) {
            name_by_pointer(run, body, event->call, arg, &lock);
        } else {
            name_by_member(run, body, arg, op->member, &lock);
            if (path_locate(path, event->args[op->arg], arg->type, op->member, &member))
                address = path_location_address(path, &member).id;
        }
    }
    credit_outer_calls(path, address, &lock);
    return finish_lock(path, &lock, address);
}

static value_id address_in_caller(struct path *path, const struct call_event *event,
                                  const struct place *place)
{
    static const struct ir_type pointer = {.kind = IR_TYPE_POINTER, .size = 8};
    struct interp *run = path->run;
    value_id address;
    if (place->root == PLACE_PARAM && (uint64_t)place->id < event->call->arg_count) {
        address = value_resize(run, event->args[place->id].id, POINTER_WIDTH, false);
    } else if (place->root == PLACE_GLOBAL) {
        struct ir_global global = {.symbol = place->id};
        address = global_address(run, arena_copy(&run->arena, &global, sizeof global), -1);
    } else {
        return 0;
    }
    for (uint32_t i = 0; i < place->load_count; i++) {
        struct extent at =
            extent_at(run, value_offset(run, address, place->offsets[i]), pointer.size);
        address = memory_load(path, &at, &pointer);
    }
    return value_offset(run, address, place->offsets[place->load_count]);
}

struct held_lock lock_of_summary(struct path *path, const struct call_event *event,
                                 const struct summary_lock *from)
{
    struct lock lock = from->lock;
    const struct place *place = &from->lock.place;
    value_id address = address_in_caller(path, event, place);
    if (!address && place->root != PLACE_NAMED)
        lock.place = (struct place){0};
    /* A wrapper that is given the lock itself knows neither its name nor its class. */
    if (address && place->root == PLACE_PARAM && !place->load_count && !place->offsets[0] &&
        !lock.owner) {
        name_by_pointer(path->run, path->run->active->frame.body, event->call,
                        event->call->args[place->id], &lock);
        credit_outer_calls(path, address, &lock);
    }
    struct held_lock held = finish_lock(path, &lock, address);
    held.is_certain = from->is_certain;
    return held;
}

struct held_lock path_lock_of_callee(struct path *path, const struct call_event *event,
                                     const struct lock *lock)
{
    return lock_of_summary(path, event, &(struct summary_lock){*lock, .is_certain = true});
}
