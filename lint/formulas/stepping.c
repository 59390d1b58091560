/* What a run does at calls and stores: which callees it steps into, and which paths it keeps apart.
 */
#include <string.h>

#include "base/hash.h"
#include "lint/formulas/presets.h"
#include "lint/formulas/scope.h"

enum {
    HELPER_SIZE_LIMIT = 80,
    LARGEST_ERRNO = 4095,
    LOOPS_TOLD_APART = 1 << 20,
    EFFECT_COST_LIMIT = 1500, /* of a callee that is stepped into only for what it does */
};

/* Paths that differ only in a member which was zero or unwritten before would be joined, and then
 * neither of its values could be proved. */
static void keep_apart(const struct watch *watch, struct path *path,
                       const struct access_event *event)
{
    const struct strmap_entry *member =
        event->lvalue->kind == IR_MEMBER
            ? strmap_find(&watch->member_numbers, event->lvalue->field->name)
            : NULL;
    int64_t constant = 0;

    if (member && event->value.id &&
        value_origin(path, value_root(path, event->address)).kind == ORIGIN_LOCAL)
        path_set_mark(
            path, value_root(path, event->address).id, SLOT_CHOICE + (uint32_t)member->number,
            path_is_constant(path, event->value, &constant) ? 2 * (uint64_t)constant + 1 : 2);
}

void watch_store(void *context, struct path *path, const struct access_event *event)
{
    const struct watch_run *run = context;
    const struct ir_expr *value = event->insn ? event->insn->value : NULL;
    const struct ir_type *type = value ? ir_strip_casts(value)->type : NULL;

    keep_apart(run->watch, path, event);
    if (value && event->value.id && presets_holder_at(path_frame(path)->body, value))
        path_set_mark(path, event->value.id, SLOT_HOLDER,
                      (uint64_t)presets_holder_at(path_frame(path)->body, value));
    if (run->watch->asks_for_sizes && type && type != value->type &&
        syntax_is_record_pointer(type) && event->value.id)
        path_set_mark(path, value_uncast(path, event->value).id, SLOT_RECORD,
                      (uintptr_t)type->target);
}

/* A mark on a local that is gone would keep paths apart for nothing. */
static void forget_choices(struct path *path)
{
    for (struct mark mark = {0}; path_next_mark(path, &mark);) {
        struct origin origin;

        if (mark.slot < SLOT_CHOICE || mark.slot >= MARK_SOFT)
            continue;
        origin = value_origin(path, (struct value){mark.value});
        if (origin.frame && origin.frame->depth > path_frame(path)->depth)
            path_set_mark(path, mark.value, mark.slot, 0);
    }
}

static bool has_known_effect(const struct watch *watch, const struct call_event *event)
{
    operation_row_vec rows = operations_of_call(&watch->operations, event->call, event->callee);

    VEC_EACH (row, &rows)
        if ((*row)->has_known_effect)
            return true;
    return false;
}

bool watch_knows_call(const struct watch *watch, const struct call_event *event)
{
    return has_known_effect(watch, event) || watch_convention(watch, event->call, event->callee);
}

/* A summary keeps neither the choices among flags nor what is computed from a parameter. */
static bool is_helper(const struct watch_run *run, struct path *path,
                      const struct call_event *event)
{
    const struct watch *watch = run->watch;
    const struct ir_body *body = event->api ? NULL : task_body(run->task, event->callee);
    bool is_leaf = true;

    if (!body || body->is_variadic || ir_size(body) > HELPER_SIZE_LIMIT)
        return false;
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type;

        if (syntax_is_record_pointer(type) && !type->target->is_const &&
            value_origin(path, value_root(path, event->args[i])).kind == ORIGIN_LOCAL &&
            syntax_stores_member(body, &watch->member_numbers))
            return true;
    }
    EACH_INSN (insn, body)
        is_leaf &= insn->kind != IR_CALL || watch_is_logger(watch, insn->call);
    return is_leaf && event->insn->target && event->insn->target->type->kind != IR_TYPE_POINTER;
}

static void note_arguments(const struct watch_run *run, struct path *path,
                           const struct call_event *event)
{
    struct call_event *copy = arena_copy(run->task->arena, event, sizeof *event);

    copy->args =
        arena_copy(run->task->arena, event->args, event->call->arg_count * sizeof *event->args);
    path_set_mark(path, 0, SLOT_ARGUMENTS + path_frame(path)->depth + 1, (uintptr_t)copy);
}

enum call_action watch_enter(struct watch_run *run, const struct path *path,
                             const struct call_event *event)
{
    const struct section *callee = domain_section(&run->domain, event);

    return domain_enter(&run->domain, path, event,
                        callee && callee->clauses.items->verb < FIRST_EFFECT);
}

/* Where nobody calls the run's function, what it passes on may be anything: a property too. */
static bool has_section_to_confirm(struct watch_run *run, struct path *path,
                                   const struct call_event *event)
{
    const struct section *callee = domain_section(&run->domain, event);

    return callee && (domain_meets_needs(&run->domain, path, event) ||
                      (VEC_LAST(&callee->clauses).verb >= FIRST_EFFECT &&
                       callee->cost <= EFFECT_COST_LIMIT) ||
                      (callee->clauses.items->verb == NEEDS_VALUE && !watch_root_is_called(run)));
}

enum call_action watch_action(struct watch_run *run, struct path *path,
                              const struct call_event *event)
{
    const struct watch *watch = run->watch;

    if (has_known_effect(watch, event))
        return CALL_SKIP;
    if (watch_convention(watch, event->call, event->callee))
        return CALL_OPAQUE;
    return has_section_to_confirm(run, path, event) ||
                   (watch->watcher->follows_helpers && is_helper(run, path, event))
               ? CALL_ENTER
               : CALL_DEFAULT;
}

enum call_action watch_before_call(void *context, struct path *path, const struct call_event *event)
{
    struct watch_run *run = context;
    enum call_action action = watch_action(run, path, event);

    if (action != CALL_ENTER)
        return action;
    if (run->watch->watcher->follows_helpers && event->call->arg_count)
        note_arguments(run, path, event);
    return watch_enter(run, path, event);
}

/* Whoever returns `-errno` has just seen a call fail, so it is not 0. */
static void assume_errno_is_set(struct path *path, const struct call_event *event)
{
    const struct ir_body *body = path_frame(path)->body;

    for (uint32_t i = 0; event->insn->target && i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];
        const struct ir_expr *value =
            block->exit == IR_RETURN && block->value ? ir_resolve(body, block->value) : NULL;

        if (value && value->kind == IR_NEGATE)
            value = ir_resolve(body, value->left);
        if (value && value->kind == IR_DEREF &&
            syntax_defining_call(body, value->left) == event->insn)
            path_assume_range(path, path_member(path, event->result, event->insn->target->type, ""),
                              1, LARGEST_ERRNO);
    }
}

void watch_after_call(void *context, struct path *path, const struct call_event *event)
{
    struct watch_run *run = context;
    operation_row_vec rows =
        operations_of_call(&run->watch->operations, event->call, event->callee);

    if (event->was_entered && run->watch->watcher->follows_helpers)
        forget_choices(path);
    if (run->watch->properties.count && !event->was_entered && !event->api && !rows.count &&
        !watch_knows_call(run->watch, event) && !watch_is_logger(run->watch, event->call))
        path_set_mark(path, 0, SLOT_UNSEEN_CALL, 1);
    VEC_EACH (row, &rows) {
        if (!strcmp((*row)->operation->name, "locate-errno"))
            assume_errno_is_set(path, event);
        struct scope scope = scope_of_call(run, path, *row, event);
        property_vec given = properties_evaluate(&scope);

        VEC_EACH (written, &(*row)->writes)
            scope_overwrite(&scope, *written);
        properties_give(&scope, &given);
    }
}

/* A loop that fills something in runs at least once, or else that would not be used. */
void watch_enter_loops(void *context, struct path *path, const struct ir_block *block,
                       uint32_t edge, struct value tested, bool is_back)
{
    const struct ir_body *body = path_frame(path)->body;
    uint32_t index = (uint32_t)(block - body->blocks);
    uint32_t slot =
        SLOT_ENTERED + (uint32_t)(hash_number((uint64_t)body->symbol, index) % LOOPS_TOLD_APART);

    (void)context, (void)is_back;
    if (block->exit != IR_BRANCH || block->origin != IR_FROM_LOOP || block->next[0] <= index ||
        value_origin(path, tested).kind == ORIGIN_CONSTANT)
        return;
    if (edge == 0)
        path_set_mark(path, 0, slot, 1);
    else if (!path_mark(path, 0, slot))
        path_end(path);
}
