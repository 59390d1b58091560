/* Work is stopped before what its handler reads is freed, and after whatever can start it again.
 * It is
 * waited for before its object is freed. Each of the two calls may lie any number of calls below
 * the function that orders them. */
#include "base/hash.h"
#include "ir/print.h"
#include "lint/checks/attempts.h"
#include "lint/checks/deferrals.h"

/* Work or a member, as a folder's facts list them. */
struct named {
    uint64_t id;
    const char *name; /* NULL for an interrupt */
    uint64_t owner;   /* a hash of the name of its struct */
};

typedef VEC(struct named) named_vec;

struct order {
    const struct watch *watch;
    const struct deferral *deferral;
    struct task *task;
};

static deed_id deed_on(const char *verb, uint64_t thing)
{
    return fact_key(verb, thing, 0);
}

static const char STARTS[] = "starts work", STOPS[] = "stops work", FREES[] = "frees member",
                  WAITS[] = "waits for work";

static uint64_t fact_list(const struct task *task, const char *verb)
{
    return fact_key(verb, function_folder(task->function), 1);
}

static void code_named(struct codec *codec, struct named *named)
{
    CODE_NUMBER(codec, named->id);
    code_string(codec, &named->name);
    CODE_NUMBER(codec, named->owner);
}

static named_vec list_of(struct task *task, const char *verb)
{
    const blob_vec values = task_facts(task, fact_list(task, verb));
    named_vec list = {0};

    VEC_EACH (value, &values) {
        struct codec codec = decoder_of(*value, task->arena);

        VEC_PUSH_IN(task->arena, &list, (struct named){0});
        code_named(&codec, &VEC_LAST(&list));
    }
    return list;
}

static struct named member_named(const struct ir_expr *member)
{
    return member && member->kind == IR_MEMBER && member->field->owner &&
                   ir_root(member)->kind != IR_LOCAL
               ? (struct named){(uint64_t)member->field->symbol, member->field->name,
                                hash_string(0, member->field->owner)}
               : (struct named){0};
}

static struct named interrupt_named(const struct ir_expr *data)
{
    const struct ir_type *type = data ? ir_strip_casts(data)->type : NULL;

    return type && syntax_is_record_pointer(type) && type->target->name
               ? (struct named){hash_string(0, type->target->name), NULL,
                                hash_string(0, type->target->name)}
               : (struct named){0};
}

static const struct ir_expr *operand(const struct order *order, const struct operation *operation,
                                     const struct ir_call *call, const char *name)
{
    return operations_written(&order->watch->operations, operation, call, name);
}

static struct named work_of(const struct order *order, const struct operation *operation,
                            const struct ir_call *call)
{
    const struct ir_expr *work = operand(order, operation, call, "work");

    return work ? member_named(work_at(order->task->body, work))
                : interrupt_named(operand(order, operation, call, "data"));
}

/* The last argument that is a pointer kept in a member: those before it say where it belongs. */
static struct named freed_by(const struct order *order, const struct ir_call *call)
{
    struct named freed = {0};

    if (!operations_row_of(&order->watch->operations, order->deferral->frees, call))
        return freed;
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *arg = ir_resolve(order->task->body, call->args[i]);

        if (arg->type->kind == IR_TYPE_POINTER)
            freed = member_named(arg);
    }
    return freed;
}

static struct named own_deed(const struct order *order, const struct ir_call *call,
                             const char *verb)
{
    return verb == FREES
               ? freed_by(order, call)
               : work_of(order, verb == STOPS ? order->deferral->stops : order->deferral->starts,
                         call);
}

void late_stops_survey(const struct watch *watch, const struct deferral *deferral,
                       struct task *task)
{
    static const char *const VERBS[] = {STARTS, STOPS, FREES};
    const struct order order = {watch, deferral, task};

    if (deferral->check == CHECK_ARMED) {
        if (operations_has_call(&watch->operations, deferral->drains, task->body))
            task_does(task, deed_on(WAITS, 0));
    } else {
        deeds_survey_calls(task);
        deeds_survey_members(task);
    }
    EACH_INSN (insn, task->body) {
        if (insn->kind != IR_CALL)
            continue;
        const struct ir_expr *handler = operand(&order, deferral->requests, insn->call, "handler");

        if (handler && ir_resolve(task->body, handler)->kind == IR_FUNCTION)
            task_state_number(task,
                              fact_handler(work_of(&order, deferral->requests, insn->call).id),
                              ir_resolve(task->body, handler)->global->symbol);
        for (size_t i = 0; i < COUNT_OF(VERBS); i++) {
            struct named thing = own_deed(&order, insn->call, VERBS[i]);
            struct strbuf value = {0};

            if (!thing.id || (VERBS[i] == FREES && deferral->check == CHECK_ARMED))
                continue;
            task_does(task, deed_on(VERBS[i], thing.id));
            code_named(&(struct codec){&value}, &thing);
            task_state_value(task, fact_list(task, VERBS[i]), &value);
        }
    }
}

static bool does(const struct order *order, const struct ir_insn *insn, const char *verb,
                 uint64_t thing)
{
    return insn->kind == IR_CALL &&
           (own_deed(order, insn->call, verb).id == thing ||
            (ir_callee(insn->call) &&
             task_may_do(order->task, ir_callee(insn->call)->symbol, deed_on(verb, thing))));
}

/* A call in its block. */
struct moment {
    const struct ir_insn *insn;
    uint32_t block;
};

/* The first or the last in the order of the blocks. */
static struct moment moment_of(const struct order *order, const char *verb, uint64_t thing,
                               bool is_last)
{
    const struct ir_body *body = order->task->body;
    struct moment found = {0};

    if (task_may_do(order->task, body->symbol, deed_on(verb, thing)))
        EACH_INSN (insn, body)
            if ((is_last || !found.insn) && does(order, insn, verb, thing))
                found = (struct moment){insn, (uint32_t)(insn_block - body->blocks)};
    /* A callee that can fail does it only to undo its own work. */
    return found.insn && found.insn->target && !own_deed(order, found.insn->call, verb).id
               ? (struct moment){0}
               : found;
}

/* Within one round of any loop. */
static bool leads_to(const struct order *order, struct moment from, struct moment to)
{
    const struct ir_body *body = order->task->body;

    if (!from.insn || !to.insn || from.block >= to.block)
        return from.insn && to.insn && from.block == to.block && from.insn < to.insn;
    bool *is_reached = ARENA_ARRAY(order->task->arena, bool, body->block_count);

    is_reached[from.block] = true;
    for (uint32_t i = from.block; i < to.block; i++)
        for (uint32_t n = 0; is_reached[i] && n < body->blocks[i].next_count; n++)
            is_reached[body->blocks[i].next[n]] = true;
    return is_reached[to.block];
}

static const struct function *handler_that(const struct order *order, uint64_t work, deed_id deed)
{
    const blob_vec handlers = task_facts(order->task, fact_handler(work));

    VEC_EACH (handler, &handlers)
        if (task_may_do(order->task, fact_number(*handler), deed))
            return program_find(order->watch->lint->program, fact_number(*handler));
    return NULL;
}

static const char *title_of(const struct order *order, const struct named *work)
{
    return work->name ? arena_printf(order->task->arena, "'%s'", work->name) : "the interrupt";
}

static void report(const struct order *order, struct moment early, struct moment late,
                   const struct named *work, const char *message)
{
    struct task *task = order->task;

    /* Calls on different branches, each deep in a callee, are seldom about one object. */
    if ((early.block != late.block && task_callee(task, ir_callee(early.insn->call)) &&
         task_callee(task, ir_callee(late.insn->call))) ||
        handler_that(order, work->id, deed_calls(task->body->name)))
        return;
    struct verdict verdict = {{order->deferral->rule, lint_place(task->body, early.insn->pos),
                               message, .fault = work->id}};

    witness_add(&verdict.finding.steps, task->arena, lint_place(task->body, late.insn->pos),
                "%s is stopped only here", title_of(order, work));
    verdict_add(task, &verdict);
}

static void check_frees(const struct order *order, const struct named *work,
                        const named_vec *members)
{
    const struct moment stop = moment_of(order, STOPS, work->id, false);

    VEC_EACH (member, members) {
        if (!stop.insn || member->owner != work->owner)
            continue;
        const struct moment free = moment_of(order, FREES, member->id, false);
        const struct function *handler =
            leads_to(order, free, stop)
                ? handler_that(order, work->id, deed_mentions((symbol_id)member->id))
                : NULL;

        if (handler && !task_may_do(order->task, handler->symbol, deed_on(FREES, member->id)))
            report(order, free, stop, work,
                   arena_printf(order->task->arena,
                                "'%s' is freed while '%s', which reads it, can still run",
                                member->name, handler->name));
    }
}

static void check_restarts(const struct order *order, const struct named *work,
                           const named_vec *works)
{
    const struct moment stop = moment_of(order, STOPS, work->id, true);

    if (!stop.insn || !own_deed(order, stop.insn->call, STOPS).id ||
        operations_row_of(&order->watch->operations, order->deferral->bars, stop.insn->call))
        return;
    for (size_t i = 0; i < works->count; i++) {
        const struct named *other = &works->items[i];

        if (other->owner != work->owner)
            continue;
        const struct moment later = moment_of(order, STOPS, other->id, false);
        const struct function *handler =
            leads_to(order, stop, later) ? handler_that(order, other->id, deed_on(STARTS, work->id))
                                         : NULL;

        if (handler && (later.block == stop.block || own_deed(order, later.insn->call, STOPS).id) &&
            !handler_that(order, work->id, deed_on(STARTS, other->id)))
            report(order, stop, later, other,
                   arena_printf(order->task->arena,
                                "%s is stopped while '%s' can still start it again",
                                title_of(order, work), handler->name));
    }
}

/* The variable that an address lies in the object of, or that a pointer is; or NULL. */
static const struct ir_expr *object_of(const struct ir_body *body, const struct ir_expr *pointer)
{
    const struct ir_expr *part = pointer ? syntax_addressed(body, pointer) : NULL;

    if (part && ir_root(part)->kind == IR_DEREF)
        pointer = ir_root(part)->left;
    return pointer && syntax_variable(body, ir_defining(body, pointer)) ? ir_defining(body, pointer)
                                                                        : NULL;
}

static bool may_wait(const struct order *order, const struct ir_insn *insn, uint64_t work)
{
    const struct operations *operations = &order->watch->operations;

    return insn->kind == IR_CALL &&
           !operations_row_of(operations, order->deferral->cancels, insn->call) &&
           (does(order, insn, STOPS, work) ||
            operations_row_of(operations, order->deferral->drains, insn->call) ||
            call_may_do(order->task, insn->call, deed_on(WAITS, 0)));
}

/* Goes on from an instruction until the work is waited for. NULL if the object is not freed before.
 */
static const struct ir_insn *free_after(const struct order *order, struct moment from,
                                        const struct ir_expr *object, uint64_t work)
{
    const struct ir_body *body = order->task->body;
    bool *is_reached = ARENA_ARRAY(order->task->arena, bool, body->block_count);

    is_reached[from.block] = true;
    for (uint32_t i = from.block; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];
        bool goes_on = is_reached[i];

        for (const struct ir_insn *insn = i == from.block && from.insn ? from.insn + 1
                                                                       : block->insns;
             goes_on && insn < block->insns + block->insn_count; insn++) {
            if (insn->kind == IR_CALL && insn->call->arg_count &&
                operations_row_of(&order->watch->operations, order->deferral->frees, insn->call) &&
                syntax_is_same(body, object_of(body, insn->call->args[0]), object))
                return insn;
            goes_on = !may_wait(order, insn, work) && !syntax_is_same(body, insn->target, object);
        }
        for (uint32_t n = 0; goes_on && n < block->next_count; n++)
            is_reached[block->next[n]] = true;
    }
    return NULL;
}

static bool is_handler(const struct order *order, uint64_t work)
{
    const blob_vec handlers = task_facts(order->task, fact_handler(work));

    VEC_EACH (handler, &handlers)
        if (fact_number(*handler) == order->task->body->symbol)
            return true;
    return false;
}

/* Elsewhere a flag mostly says whether the work was started. */
static bool is_on_failure(const struct order *order, const struct ir_insn *wanted)
{
    const struct ir_body *body = order->task->body;
    const attempt_vec attempts = attempts_of(order->watch, order->task);
    const attempt_vec failures = failures_of(order->task, &attempts);

    EACH_INSN (insn, body)
        VEC_EACH (failed, &failures)
            if (insn == wanted && failed->unwinds[insn_block - body->blocks])
                return true;
    return false;
}

static void check_armed_by(const struct order *order, const struct ir_insn *arming,
                           const struct operation *operation, struct moment from)
{
    struct task *task = order->task;
    const struct ir_expr *work = operand(order, operation, arming->call, "work");
    const struct ir_expr *object =
        object_of(task->body, work ? work : operand(order, operation, arming->call, "data"));
    const struct named named = work_of(order, operation, arming->call);
    const struct ir_insn *free =
        object && named.id ? free_after(order, from, object, named.id) : NULL;

    /* A handler may free its own object. */
    if (!free || is_handler(order, named.id) ||
        (operation == order->deferral->starts && !is_on_failure(order, free)))
        return;
    struct verdict verdict = {
        {order->deferral->rule, lint_place(task->body, free->pos),
         arena_printf(task->arena, "'%s' is freed while the handler of %s can still run",
                      ir_expr_text(task->arena, task->body, object), title_of(order, &named)),
         .fault = hash_number(named.id, (uint64_t)task->body->symbol)}};

    witness_add(&verdict.finding.steps, task->arena, lint_place(task->body, arming->pos),
                "nothing waits for it after '%s'", syntax_call_name(arming->call));
    verdict_add(task, &verdict);
}

/* Whoever looks at the result of a start or a cancel knows whether the handler runs. */
static void check_armed(const struct order *order)
{
    const struct ir_body *body = order->task->body;

    if (!operations_has_call(&order->watch->operations, order->deferral->frees, body))
        return;
    const attempt_vec attempts = attempts_of(order->watch, order->task);

    VEC_EACH (attempt, &attempts)
        check_armed_by(order, attempt->call, order->deferral->requests,
                       (struct moment){NULL, attempt->success});
    EACH_INSN (insn, body) {
        const struct moment moment = {insn, (uint32_t)(insn_block - body->blocks)};

        if (insn->kind != IR_CALL || insn->target)
            continue;
        check_armed_by(order, insn, order->deferral->starts, moment);
        check_armed_by(order, insn, order->deferral->cancels, moment);
    }
}

void late_stops_check(const struct watch *watch, const struct deferral *deferral, struct task *task)
{
    const struct order order = {watch, deferral, task};

    if (deferral->check == CHECK_ARMED) {
        check_armed(&order);
        return;
    }
    const named_vec works = list_of(task, STOPS);
    named_vec members = {0};

    VEC_EACH (work, &works) {
        if (!task_may_do(task, task->body->symbol, deed_on(STOPS, work->id)))
            continue;
        members = members.count ? members : list_of(task, FREES);
        check_frees(&order, work, &members);
        check_restarts(&order, work, &works);
    }
}
