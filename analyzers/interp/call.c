/* A call is done by the model, by the callee's body, by its summary, or as unknown code.
 * The paths that enter one body run through it together, so they can meet again inside it. */
#include "analyzers/interp/call.h"

#include "analyzers/interp/sites.h"
#include "base/hash.h"

enum {
    INLINE_STEPS = 48,  /* a larger inline function is summarised like any other */
    INLINE_BUDGETS = 4, /* small inlines are still applied this far past the budget */
    FEW_ARGS = 12,
};

/* The paths that call one function in one way. */
struct group {
    struct group *next;
    const struct ir_global *callee;
    const struct api_function *api;
    enum call_action action;
    struct path_list paths;
};

struct calling {
    struct interp *run;
    const struct ir_insn *insn;
    const struct api_function *api; /* by the call's text */
    struct value *args;             /* of the path at hand */
    struct group *groups;
    struct path_list guesses;
};

bool interp_should_inline(const struct ir_body *body)
{
    uint32_t steps = 0;
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        if (body->blocks[i].is_loop_head)
            return false;
        steps += body->blocks[i].insn_count +
                 (body->blocks[i].exit != IR_JUMP && body->blocks[i].exit != IR_MAY_THROW);
    }
    return body->is_inline && !body->has_errors && !body->is_variadic && steps <= INLINE_STEPS;
}

const struct ir_type *result_type(const struct ir_insn *insn)
{
    if (insn->target)
        return insn->target->type;
    const struct ir_type *type = insn->call->callee->type;
    if (type->kind == IR_TYPE_POINTER)
        type = type->target;
    return type && type->kind == IR_TYPE_FUNCTION ? type->target : NULL;
}

static uint64_t hash_known(const struct known *known)
{
    struct strbuf bytes = {0};
    known_encode(&bytes, known);
    uint64_t hash = hash_bytes(0, bytes.data, bytes.length);
    strbuf_free(&bytes);
    return hash;
}

value_id call_result(struct path *path, const struct call_event *event, const struct known *known)
{
    struct interp *run = path->run;
    const struct ir_type *type = result_type(event->insn);
    unsigned width = type ? scalar_width(type) : 0;
    if (!width)
        return 0;
    bool has_names = known && (known->choice_count || known->buffer_size || known->is_terminated);
    struct node_key key = {.kind = ORIGIN_CALL,
                           .width = (uint8_t)width,
                           .index = has_names ? (uint32_t)hash_known(known) | 1 : 2,
                           .offset = event->callee ? event->callee->symbol : 0,
                           .stamp = run->moment};
    bool is_new;
    value_id id = value_intern(run, &key, &is_new);
    struct node *node = node_of(run, id);
    if (is_new) {
        node->name = event->callee ? event->callee->name : NULL;
        node->insn = event->insn;
        node->frame = &run->active->frame;
        if (type->kind == IR_TYPE_BOOL) {
            struct number truth;
            number_between(&truth, width, 0, 1);
            node->range = keep_range(run, &truth);
        }
        if (known)
            value_learn(run, id, known);
    }
    return id;
}

struct extent extent_of_argument(struct path *path, const struct call_event *event, uint32_t index)
{
    const struct ir_expr *arg = event->call->args[index];
    while (arg->kind == IR_CAST && arg->left->type->kind == IR_TYPE_POINTER)
        arg = arg->left;
    int64_t size = -1;
    if (arg->kind == IR_ADDRESS && arg->left->kind == IR_MEMBER && arg->left->type->size > 0)
        size = arg->left->type->size;
    return extent_at(path->run, event->args[index].id, size);
}

void forget_given(struct path *path, const struct call_event *event, uint32_t index)
{
    struct interp *run = path->run;
    const struct ir_type *type = event->call->args[index]->type;
    if (type->kind != IR_TYPE_POINTER || type->target->is_const)
        return;
    struct extent at = extent_of_argument(path, event, index);
    if (scalar_width(type->target) > BYTE_BITS && at.size == ENDLESS_BITS &&
        !is_kind(run, node_of(run, at.base)->root, ORIGIN_LOCAL))
        at.size = type->target->size * BYTE_BITS;
    if (at.size != ENDLESS_BITS || is_kind(run, node_of(run, at.base)->root, ORIGIN_LOCAL))
        forget_part(path, &at, false);
    else
        forget_blanks(path, at.base);
}

void call_unknown_code(struct path *path, const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        value_escape(path->run, event->args[i].id);
        if (path->run->request.is_trusting)
            forget_given(path, event, i);
    }
    forget_shared(path, false);
    set_reg(path, result_slot(path->run), call_result(path, event, NULL));
}

static const struct api_function *api_of_call(struct interp *run, const struct ir_call *call,
                                              uint32_t index)
{
    static const struct api_function not_looked_up;
    struct shape *shape = run->active->shape;
    if (!run->env->model)
        return NULL;
    if (shape->model != run->env->model || shape->world != run->env->world) {
        shape->model = run->env->model;
        shape->world = run->env->world;
        shape->apis = ARENA_ARRAY(&run->lasting, const struct api_function *, shape->call_count);
        for (uint32_t i = 0; i < shape->call_count; i++)
            shape->apis[i] = &not_looked_up;
    }
    if (shape->apis[index] == &not_looked_up)
        shape->apis[index] = model_call(shape->model, shape->world, call);
    return shape->apis[index];
}

static struct call_event event_of(struct calling *calling, const struct path *path,
                                  const struct ir_global *callee, const struct api_function *api)
{
    const struct ir_call *call = calling->insn->call;
    uint32_t first = slot_of(calling->run->active, FIRST_ARG_LOCAL);
    for (uint32_t i = 0; i < call->arg_count; i++)
        calling->args[i] = typed(reg_value(path, first + i), call->args[i]->type);
    return (struct call_event){
        .insn = calling->insn, .call = call, .callee = callee, .api = api, .args = calling->args};
}

static const struct ir_body *body_of(const struct interp *run, symbol_id function)
{
    return run->env->body ? run->env->body(run->env->context, run->active->frame.body, function)
                          : NULL;
}

static void add_to_group(struct calling *calling, struct path *path, const struct ir_global *callee,
                         const struct api_function *api, enum call_action action)
{
    struct group **link = &calling->groups;
    for (; *link; link = &(*link)->next)
        if ((*link)->action == action && !(*link)->callee == !callee &&
            (!callee || (*link)->callee->symbol == callee->symbol))
            break;
    if (!*link) {
        *link = ARENA_NEW(&calling->run->arena, struct group);
        **link = (struct group){.callee = callee, .api = api, .action = action};
    }
    list_add(&(*link)->paths, path);
}

static const struct api_function *api_of(const struct calling *calling,
                                         const struct ir_global *callee)
{
    bool is_by_text = calling->api || !callee || calling->insn->call->callee->kind == IR_FUNCTION;
    return is_by_text ? calling->api : api_of_target(calling->run, callee);
}

static enum call_action ask_checkers(struct path *path, const struct call_event *event)
{
    struct interp *run = path->run;
    enum call_action action = CALL_DEFAULT;
    for (uint32_t i = 0; i < run->request.checker_count && !path->is_ended; i++) {
        const struct checker *checker = &run->request.checkers[run->checker = i];
        enum call_action wanted =
            checker->before_call ? checker->before_call(checker->context, path, event) : action;
        action = wanted > action ? wanted : action;
    }
    return action;
}

/* Code that is not seen may throw, after any part of what the call does. */
static void guess_throw(struct calling *calling, const struct path *before,
                        const struct call_event *event)
{
    struct interp *run = calling->run;
    struct path *path = path_copy(before);
    bool forgets_shared = run->forgets_shared;

    for (uint32_t i = 0; i < event->call->arg_count; i++)
        forget_object(path, event->args[i].id);
    forget_shared(path, false);
    run->forgets_shared = forgets_shared;
    drop_regs_from(path, result_slot(run));
    path->has_thrown = path->unwinds_by_guess = true;
    list_add(&calling->guesses, path);
}

static void prepare(struct calling *calling, struct path *path)
{
    struct interp *run = calling->run;
    const struct ir_call *call = calling->insn->call;
    RUN_HOOKS(path, before_insn, path, calling->insn);
    value_id pointer = call->callee->kind == IR_FUNCTION ? 0 : eval(path, call->callee);
    for (uint32_t i = 0; i < call->arg_count; i++)
        set_reg(path, slot_of(run->active, FIRST_ARG_LOCAL + i), eval(path, call->args[i]));
    if (path->is_ended) {
        path_release(path);
        return;
    }
    const target_vec targets = pointer ? find_targets(path, call, pointer) : (target_vec){0};
    const struct ir_global *callee = !pointer             ? call->callee->global
                                     : targets.count == 1 ? targets.items
                                                          : NULL;
    struct call_event event = event_of(calling, path, callee, api_of(calling, callee));
    if (run->sites && !run->active->frame.caller)
        note_call(path, &event);
    if (call->may_throw && !run->request.is_trusting)
        guess_throw(calling, path, &event);
    bool asks_each = targets.count > 1 && run->request.asks_each_target;
    enum call_action action = asks_each ? CALL_DEFAULT : ask_checkers(path, &event);
    if (targets.count < 2 || action > CALL_ENTER) {
        add_to_group(calling, path, callee, event.api, action);
        return;
    }
    VEC_EACH (target, &targets) {
        struct path *copy = path_copy(path);
        event = event_of(calling, copy, target, api_of(calling, target));
        add_to_group(calling, copy, target, event.api,
                     asks_each ? ask_checkers(copy, &event) : action);
    }
    path_release(path);
}

static const struct ir_body *enterable_body(const struct interp *run, const struct group *group,
                                            bool *is_stepped)
{
    const struct interp_env *env = run->env;
    const struct frame *frame = &run->active->frame;
    if (!group->callee || group->action > CALL_ENTER || frame->depth >= MAX_FRAME_DEPTH)
        return NULL;
    *is_stepped =
        group->action == CALL_ENTER && !run->over_budget && frame->level < run->request.max_depth;
    if (!*is_stepped && ((group->api && group->api->replaces_body) || !env->is_inline ||
                         run->steps / INLINE_BUDGETS > run->request.max_steps ||
                         !env->is_inline(env->context, frame->body, group->callee->symbol)))
        return NULL;
    for (; frame; frame = frame->caller)
        if (frame->body->symbol == group->callee->symbol)
            return NULL;
    const struct ir_body *body = body_of(run, group->callee->symbol);
    return body && !body->has_errors && body->reachable_count ? body : NULL;
}

static void bind_parameters(struct path *path, const struct call_event *event)
{
    const struct ir_body *body = path->run->active->frame.body;
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        if (i < body->param_count &&
            !scalar_width(body->locals[i].type) == !scalar_width(event->call->args[i]->type)) {
            struct target param = locate_local(path, i);
            write_target(path, &param, body->locals[i].type, event->args[i].id);
        } else {
            value_escape(path->run, event->args[i].id);
        }
    }
}

static void enter(struct calling *calling, struct group *group, const struct ir_body *body,
                  bool is_stepped)
{
    struct interp *run = calling->run;
    struct activation *caller = run->active;
    push_frame(run, body, calling->insn, is_stepped);
    struct activation *callee = run->active;
    for (struct path *path = group->paths.first; path; path = path->next) {
        run->active = caller;
        struct call_event event = event_of(calling, path, group->callee, group->api);
        if (is_stepped)
            add_step(path, STEP_ENTER, calling->insn->pos);
        run->active = callee;
        bind_parameters(path, &event);
    }
    run_body(run, &group->paths);
    run->active = caller;
    run->insn = calling->insn;
    run->pos = calling->insn->pos;
    run->moment++;
    for (struct path *path = group->paths.first; is_stepped && path; path = path->next)
        add_step(path, STEP_LEAVE, calling->insn->pos);
}

static void call_without_entering(struct calling *calling, struct group *group)
{
    struct path_list before = group->paths;
    group->paths = (struct path_list){0};
    bool uses_summary = group->callee && group->action <= CALL_ENTER;
    const struct summary *summary =
        uses_summary ? summary_of_callee(calling->run, group->callee->symbol) : NULL;
    for (struct path *path; (path = list_take(&before));) {
        struct call_event event = event_of(calling, path, group->callee, group->api);
        if (summary) {
            apply_summary(path, &event, summary, &group->paths);
            continue;
        }
        if (group->action == CALL_SKIP)
            set_reg(path, result_slot(calling->run), call_result(path, &event, NULL));
        else
            call_unknown_code(path, &event);
        list_add(&group->paths, path);
    }
}

static void tell_checkers(struct calling *calling, struct group *group, bool was_entered)
{
    struct interp *run = calling->run;
    const struct ir_type *type = result_type(calling->insn);
    for (uint32_t i = 0; i < run->request.checker_count; i++) {
        const struct checker *checker = &run->request.checkers[i];
        if (!checker->after_call)
            continue;
        struct path_list before = group->paths;
        group->paths = (struct path_list){0};
        for (struct path *path; (path = list_take(&before));) {
            struct call_event event = event_of(calling, path, group->callee, group->api);
            event.was_entered = was_entered;
            /* Hooks and sections know only of calls that return. */
            if (path->has_thrown && !path->may_not_have_thrown) {
                list_add(&group->paths, path);
                continue;
            }
            if (type && scalar_width(type))
                event.result = typed(reg_value(path, result_slot(run)), type);
            run->checker = i;
            checker->after_call(checker->context, path, &event);
            list_add(&group->paths, path);
            while (run->forks.first)
                list_add(&group->paths, list_take(&run->forks));
        }
    }
}

static void finish(struct calling *calling, struct path *path, const struct group *group,
                   value_id first_new)
{
    struct interp *run = calling->run;
    const struct ir_insn *insn = calling->insn;
    value_id result = reg_value(path, result_slot(run));
    drop_regs_from(path, result_slot(run));
    if (!run->active->frame.caller) {
        struct node *node = node_of(run, result);
        if (result >= first_new && group->callee && *group->callee->name &&
            node->key.kind != ORIGIN_CONSTANT && !(group->api && group->api->is_plumbing))
            node->returned_by = group->callee->name;
        if (run->sites)
            note_return(path);
    }
    if (insn->target) {
        struct target target = locate(path, insn->target);
        write_target(path, &target, insn->target->type, result);
    }
    bool returns = !path->has_thrown || path->may_not_have_thrown;
    if (insn->call->never_returns || (group->api && group->api->never_returns))
        returns = path->may_not_have_thrown = false;
    if (!insn->call->may_throw)
        path->has_thrown = path->may_not_have_thrown = false;
    path->is_ended |= !returns && !path->has_thrown;
}

static void call_group(struct calling *calling, struct group *group, struct path_list *out)
{
    struct interp *run = calling->run;
    value_id first_new = (value_id)run->nodes.count;
    bool is_stepped = false;
    const struct ir_body *body = enterable_body(run, group, &is_stepped);
    bool is_replaced = group->api && group->api->replaces_body && group->action != CALL_SKIP;
    if (body)
        enter(calling, group, body, is_stepped);
    else if (!is_replaced)
        call_without_entering(calling, group);

    for (struct path *path = group->paths.first; path && !run->request.is_trusting;
         path = path->next) {
        struct call_event event = event_of(calling, path, group->callee, group->api);
        forget_library_writes(path, &event);
        if (!body)
            run_callbacks(path, &event);
    }
    if (group->api && group->action != CALL_SKIP && !(body && is_replaced)) {
        struct path_list before = group->paths;
        group->paths = (struct path_list){0};
        for (struct path *path; (path = list_take(&before));) {
            struct call_event event = event_of(calling, path, group->callee, group->api);
            apply_model(path, &event, &group->paths);
        }
    }
    tell_checkers(calling, group, body);
    for (struct path *path; (path = list_take(&group->paths));) {
        finish(calling, path, group, first_new);
        list_add(out, path);
    }
}

void run_call(struct interp *run, const struct ir_insn *insn, uint32_t index,
              struct path_list *paths)
{
    struct value few_args[FEW_ARGS];
    uint32_t arg_count = insn->call->arg_count;
    struct calling calling = {.run = run,
                              .insn = insn,
                              .api = api_of_call(run, insn->call, index),
                              .args = arg_count <= FEW_ARGS
                                          ? few_args
                                          : ARENA_ARRAY(&run->arena, struct value, arg_count)};
    if (!run->active->frame.caller) {
        run->call_index = index;
        run->call_pos = insn->pos;
    }
    while (paths->first)
        prepare(&calling, list_take(paths));
    for (struct group *group = calling.groups; group; group = group->next) {
        run->moment++;
        if (group->paths.first)
            call_group(&calling, group, paths);
    }
    while (calling.guesses.first)
        list_add(paths, list_take(&calling.guesses));
}
