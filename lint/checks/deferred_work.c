/* deferred-work: work that is started, and that nothing in the program ever waits for; or not the
 * destructor of its object. late_stops.c has the other checks.
 *
 * A work item, timer or tasklet is known by the member that it is. It is safe if some call stops
 * that member, if its queue is drained, or if its handler lets go of the object, which it then
 * must have owned. A callback without an object, as of call_rcu(), needs a barrier in its module.
 */
#include "base/hash.h"
#include "ir/print.h"
#include "lint/checks/deferrals.h"

enum {
    STEP_LIMIT = 6
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    static const char *const KEYS[] = {"starts",  "stops",       "drains",     "lets_go",
                                       "cancels", "frees",       "requests",   "bars",
                                       "check",   "destructors", "per_module", NULL};
    struct deferrals *self = context;
    const struct yaml_node *node = rule->settings;
    struct deferral deferral = {.rule = rule};

    if (!yaml_check_keys(node, KEYS, err) || !yaml_require(node, "starts", err) ||
        !yaml_require(node, "stops", err) ||
        !watch_read_operation(context, node, "starts", &deferral.starts, err) ||
        !watch_read_operation(context, node, "stops", &deferral.stops, err) ||
        !watch_read_operation(context, node, "drains", &deferral.drains, err) ||
        !watch_read_operation(context, node, "lets_go", &deferral.lets_go, err) ||
        !watch_read_operation(context, node, "cancels", &deferral.cancels, err) ||
        !watch_read_operation(context, node, "frees", &deferral.frees, err) ||
        !watch_read_operation(context, node, "requests", &deferral.requests, err) ||
        !watch_read_operation(context, node, "bars", &deferral.bars, err) ||
        !yaml_choice(yaml_get(node, "check"),
                     (const char *const[]){"stopped", "order", "armed", NULL}, &deferral.check,
                     err) ||
        !members_read(yaml_get(node, "destructors"), self->watch.lint->arena, &deferral.destructors,
                      err) ||
        !yaml_bool(yaml_get(node, "per_module"), &deferral.is_per_module, err))
        return false;
    VEC_PUSH_IN(self->watch.lint->arena, &self->all, deferral);
    return true;
}

/* `thing` is a member, a global queue or a module; 0 stands for any queue. */
static uint64_t fact_stopped(uint64_t thing)
{
    return fact_key("work is stopped", thing, 0);
}

uint64_t fact_handler(uint64_t work)
{
    return fact_key("work has handler", work, 0);
}

static uint64_t fact_cancelled(symbol_id member)
{
    return fact_key("work is cancelled", (uint64_t)member, 0);
}

static uint64_t fact_lets_go(symbol_id function)
{
    return fact_key("handler lets go", (uint64_t)function, 0);
}

/* Modules and records go by their names, which another tree of the index may have too. */
static uint64_t own_module(const struct task *task)
{
    return hash_number(task->function->component->id, (uint64_t)task->function->tree_id);
}

static uint64_t own_record(const struct task *task, const struct ir_type *record)
{
    return hash_string((uint64_t)task->function->tree_id, record->name ? record->name : "");
}

static uint64_t fact_exit(const struct task *task)
{
    return fact_key("module exit", own_module(task), 0);
}

static uint64_t fact_destructor(const struct task *task, const struct ir_type *record)
{
    return fact_key("record has the destructor", own_record(task, record), 0);
}

static uint64_t fact_destroyers(const struct task *task, const struct ir_type *record)
{
    return fact_key("record is destroyed in", own_record(task, record), 0);
}

const struct ir_expr *work_at(const struct ir_body *body, const struct ir_expr *address)
{
    const struct ir_expr *lvalue = address ? syntax_addressed(body, address) : NULL;

    while (lvalue && lvalue->kind == IR_INDEX)
        lvalue = lvalue->left;
    return lvalue && lvalue->kind == IR_MEMBER ? lvalue : NULL;
}

/* `&a->b.work` stands for `b` too. */
static void state_for_members(struct task *task, const struct ir_expr *lvalue, symbol_id handler)
{
    for (; lvalue && (lvalue->kind == IR_MEMBER || lvalue->kind == IR_INDEX ||
                      (lvalue->kind == IR_DEREF && syntax_addressed(task->body, lvalue->left)));
         lvalue = lvalue->kind == IR_DEREF ? syntax_addressed(task->body, lvalue->left)
                                           : lvalue->left)
        if (lvalue->kind == IR_MEMBER && handler)
            task_state_number(task, fact_handler((uint64_t)lvalue->field->symbol), handler);
        else if (lvalue->kind == IR_MEMBER)
            task_does(task, fact_stopped((uint64_t)lvalue->field->symbol));
}

static void state_destroyer(struct task *task, const struct ir_type *pointer)
{
    if (syntax_is_record_pointer(pointer) &&
        map_add(&task->seen, fact_destroyers(task, pointer->target)))
        task_state_number(task, fact_destroyers(task, pointer->target), task->body->symbol);
}

static void survey_call(const struct deferrals *self, struct task *task, const struct ir_insn *insn)
{
    const struct ir_body *body = task->body;
    const struct ir_call *call = insn->call;

    if (call->arg_count > 1 && ir_resolve(body, call->args[1])->kind == IR_FUNCTION)
        state_for_members(task, work_at(body, call->args[0]),
                          ir_resolve(body, call->args[1])->global->symbol);
    VEC_EACH (deferral, &self->all) {
        const struct ir_expr *queue =
            operations_written(&self->watch.operations, deferral->drains, call, "queue");

        if (deferral->check != CHECK_STOPPED)
            continue;
        /* Whoever asks whether it was pending knows that it may be running. */
        if (!insn->target && operations_row_of(&self->watch.operations, deferral->cancels, call)) {
            const struct ir_expr *work = call->arg_count ? work_at(body, call->args[0]) : NULL;

            if (work)
                task_state(task, fact_cancelled(work->field->symbol));
            continue;
        }
        if (operations_row_of(&self->watch.operations, deferral->starts, call))
            lint_sow(self->watch.lint, task, "starts");
        if (deferral->is_per_module && task->function->component &&
            operations_row_of(&self->watch.operations, deferral->stops, call))
            task_state(task, fact_stopped(own_module(task)));
        state_for_members(task,
                          work_at(body, operations_written(&self->watch.operations, deferral->stops,
                                                           call, "work")),
                          0);
        if (deferral->lets_go && call->arg_count == 1 &&
            operations_row_of(&self->watch.operations, deferral->lets_go, call))
            state_destroyer(task, ir_strip_casts(call->args[0])->type);
        if (queue)
            task_does(task, fact_stopped(0));
        if (queue && ir_resolve(body, queue)->kind == IR_GLOBAL)
            task_state(task, fact_stopped((uint64_t)ir_resolve(body, queue)->global->symbol));
    }
}

static void survey_destructor(struct task *task)
{
    const struct ir_body *body = task->body;

    for (uint32_t i = body->param_count; i < body->local_count; i++) {
        const struct ir_expr local = {IR_LOCAL, .type = body->locals[i].type, .local = i};

        state_destroyer(task, local.type);
        if (syntax_is_record_pointer(local.type) && syntax_object_parameter(body, &local) == 0)
            task_state_number(task, fact_destructor(task, local.type->target), body->symbol);
    }
}

/* `object->part = NULL`, in a function that is given the object and nothing else. */
static bool clears_own_pointer(const struct ir_body *body, const struct ir_insn *insn)
{
    const struct ir_expr *value = insn->kind == IR_ASSIGN ? ir_strip_casts(insn->value) : NULL;

    return value && body->param_count == 1 && body->type->kind == IR_TYPE_VOID &&
           value->kind == IR_CONST && !value->constant.value &&
           syntax_is_record_pointer(insn->target->type) &&
           ir_root(insn->target)->kind == IR_DEREF &&
           syntax_parameter(body, ir_root(insn->target)->left) == 0;
}

static void survey(void *self, struct task *task)
{
    const struct ir_body *body = task->body;

    if (body->is_exposed && !body->is_initializer && !body->param_count &&
        body->type->kind == IR_TYPE_VOID && task->function->component)
        task_state_number(task, fact_exit(task), body->symbol);
    VEC_EACH (deferral, &((const struct deferrals *)self)->all)
        if (watch_root_is_held_in(&(struct watch_run){.task = task}, &deferral->destructors))
            survey_destructor(task);
    VEC_EACH (deferral, &((const struct deferrals *)self)->all)
        if (deferral->check != CHECK_STOPPED && deferral->rule->is_on)
            late_stops_survey(self, deferral, task);
    EACH_INSN (insn, body)
        if (insn->kind == IR_CALL)
            survey_call(self, task, insn);
        else if (insn->kind == IR_ASSIGN && ir_strip_casts(insn->value)->kind == IR_FUNCTION &&
                 !body->is_initializer)
            state_for_members(task, insn->target, ir_strip_casts(insn->value)->global->symbol);
        else if (clears_own_pointer(body, insn))
            state_destroyer(task, ir_root(insn->target)->left->type);
}

static const struct function *named_by(const struct watch *watch, struct task *task, uint64_t fact)
{
    const blob_vec values = task_facts(task, fact);

    return values.count ? program_find(watch->lint->program, fact_number(values.items[0])) : NULL;
}

/* A step for each function that the fact names. */
static void add_steps(const struct watch *watch, struct task *task, struct verdict *verdict,
                      uint64_t fact, const char *text)
{
    const blob_vec values = task_facts(task, fact);

    for (size_t i = 0; i < values.count && i < STEP_LIMIT; i++) {
        const struct function *function =
            program_find(watch->lint->program, fact_number(values.items[i]));
        const struct ir_body *body = function ? task_body_of(task, function) : NULL;

        if (body)
            witness_add(&verdict->finding.steps, task->arena, lint_place(body, body->pos),
                        "'%s' %s", function->name, text);
    }
}

static void check_module(const struct watch *watch, struct task *task,
                         const struct deferral *deferral, const struct ir_insn *insn)
{
    if (!task->function->component)
        return;
    struct verdict verdict = {
        {deferral->rule, lint_place(task->body, insn->pos),
         arena_printf(task->arena, "the callback of '%s' can run after its module is unloaded",
                      syntax_call_name(insn->call)),
         .fault = own_module(task)}};

    add_steps(watch, task, &verdict, fact_exit(task), "ends a module here, and does not wait");
    VEC_PUSH_IN(task->arena, &verdict.needs, fact_exit(task));
    VEC_PUSH_IN(task->arena, &verdict.unless, fact_stopped(own_module(task)));
    verdict_add(task, &verdict);
}

/* The object's destructor, if it has one that neither stops the work nor drains a queue. */
static const struct function *careless_destructor(const struct watch *watch, struct task *task,
                                                  const struct ir_expr *work)
{
    const blob_vec destructors = task_facts(task, fact_destructor(task, ir_root(work)->type));

    VEC_EACH (symbol, &destructors)
        if (task_may_do(task, fact_number(*symbol), fact_stopped((uint64_t)work->field->symbol)) ||
            task_may_do(task, fact_number(*symbol), fact_stopped(0)))
            return NULL;
    return named_by(watch, task, fact_destructor(task, ir_root(work)->type));
}

/* A queue that is kept in an object is drained when that is destroyed. */
static bool is_stopped_somewhere(struct task *task, const struct ir_expr *work,
                                 const struct ir_expr *queue)
{
    queue = queue ? ir_resolve(task->body, queue) : NULL;
    return task_facts(task, fact_stopped((uint64_t)work->field->symbol)).count ||
           (queue && (queue->kind != IR_GLOBAL ||
                      task_facts(task, fact_stopped((uint64_t)queue->global->symbol)).count));
}

static void check_member(const struct watch *watch, struct task *task,
                         const struct deferral *deferral, const struct ir_insn *insn)
{
    const struct ir_body *body = task->body;
    const struct ir_expr *work =
        work_at(body, operations_written(&watch->operations, deferral->starts, insn->call, "work"));
    const struct function *handler =
        work ? named_by(watch, task, fact_handler((uint64_t)work->field->symbol)) : NULL;

    if (!handler || ir_root(work)->kind != IR_DEREF)
        return;
    const bool is_stopped = is_stopped_somewhere(
        task, work, operations_written(&watch->operations, deferral->starts, insn->call, "queue"));
    const struct function *destructor = is_stopped ? careless_destructor(watch, task, work) : NULL;

    if (is_stopped && !destructor)
        return;
    const char *lack =
        destructor ? arena_printf(task->arena, "not stopped by '%s'", destructor->name)
        : task_facts(task, fact_cancelled(work->field->symbol)).count ? "waited for nowhere"
                                                                      : "stopped nowhere";
    struct verdict verdict = {
        {deferral->rule, lint_place(body, insn->pos),
         arena_printf(task->arena,
                      "'%s' is started here and %s, so '%s' can run after its object is freed",
                      ir_expr_text(task->arena, body, work), lack, handler->name),
         .fault = (uint64_t)work->field->symbol}};

    add_steps(watch, task, &verdict, fact_destroyers(task, ir_root(work)->type),
              "may destroy the object");
    task_state(task, lint_key(watch->lint, "paths", (uint64_t)handler->body_id));
    VEC_PUSH_IN(task->arena, &verdict.unless, fact_lets_go(handler->symbol));
    verdict_add(task, &verdict);
}

static void check_starts(void *context, struct task *task)
{
    const struct deferrals *self = context;

    EACH_INSN (insn, task->body)
        VEC_EACH (deferral, &self->all)
            if (insn->kind == IR_CALL && deferral->rule->is_on &&
                deferral->check == CHECK_STOPPED &&
                operations_row_of(&self->watch.operations, deferral->starts, insn->call))
                (deferral->is_per_module ? check_module : check_member)(context, task, deferral,
                                                                        insn);
}

/* The object, or one that it points to and may be a part of. */
static bool is_own_object(const struct path *path, struct value pointer)
{
    struct origin origin = value_origin(path, value_root(path, pointer));

    if (origin.kind == ORIGIN_LOAD)
        origin = value_origin(path, value_root(path, origin.left));
    return origin.kind == ORIGIN_PARAM;
}

/* In a handler's run. */
static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct watch_run *run = context;
    bool is_given = false;

    for (uint32_t i = 0; i < event->call->arg_count; i++)
        is_given |= event->call->args[i]->type->kind == IR_TYPE_POINTER &&
                    value_origin(path, value_root(path, event->args[i])).kind == ORIGIN_PARAM;
    VEC_EACH (deferral, &((const struct deferrals *)run->watch)->all)
        if (event->call->arg_count && is_own_object(path, event->args[0]) &&
            operations_match(&run->watch->operations, deferral->lets_go, event)) {
            task_state(run->task, fact_lets_go(run->task->body->symbol));
            path_end(path);
        }
    return is_given && !event->api && task_callee(run->task, event->callee)
               ? domain_enter(&run->domain, path, event, false)
               : CALL_DEFAULT;
}

static void check_order(void *context, struct task *task)
{
    const struct deferrals *self = context;

    VEC_EACH (deferral, &self->all)
        if (deferral->check != CHECK_STOPPED && deferral->rule->is_on)
            late_stops_check(context, deferral, task);
}

static void check(void *self)
{
    lint_pass(((struct watch *)self)->lint, "order", true, check_order, self);
    lint_pass(((struct watch *)self)->lint, "starts", false, check_starts, self);
    watch_check(self);
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct deferrals), sizeof(struct watch_run),
                                           read_rule, .hooks = {.before_call = before_call}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker deferred_work_checker = {WATCH_CHECKER("deferred-work"), .survey = survey,
                                                   .check = check};
