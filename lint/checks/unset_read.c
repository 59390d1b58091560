/* unset-read: a variable, or a member of one, is read before any store.
 *
 * Paths that no run takes abound, so only those count on which something has failed: they are the
 * ones that tests and compilers miss. The same holds for a pointer that is still NULL. A member
 * that nothing sets at all counts on any path, and in callees too. */
#include "base/hash.h"
#include "ir/print.h"
#include "lint/checks/attempts.h"

enum {
    SLOT_FAILED = 1, /* on the path: its jump ahead, or 1 if it has dropped an error */
    SLOT_PART_SET = SLOT_OWN_SOFT, /* on an object: the function has stored to a member */
    SLOT_SHARED,                   /* likewise: other code has had it */
    READER_DEPTH = 3,
    FILLER_SIZE_LIMIT = 500,
};

struct unset_rules {
    struct watch watch; /* its rule is that about unset values, or NULL */
    const struct lint_rule *null_rule;
};

static bool read_rule(void *context, const struct lint_rule *rule, struct error *err)
{
    struct unset_rules *self = context;
    int finds_null = false;

    if (!yaml_check_keys(rule->settings, (const char *const[]){"finds", NULL}, err) ||
        !yaml_choice(yaml_get(rule->settings, "finds"),
                     (const char *const[]){"unset-values", "null-pointers", NULL}, &finds_null,
                     err))
        return false;
    *(finds_null ? &self->null_rule : &self->watch.rule) = rule;
    return true;
}

static bool allocates_unset(const struct watch *watch, const struct ir_insn *insn)
{
    const struct api_function *api =
        insn->kind == IR_CALL ? model_call(watch->lint->model, watch->lint->world, insn->call)
                              : NULL;

    return api && api->allocation.is_present && !api->allocation.is_zeroed;
}

static bool is_seed(void *self, const struct ir_body *body)
{
    if (((const struct unset_rules *)self)->null_rule && syntax_has_goto(body))
        return true;
    EACH_INSN (insn, body)
        if (allocates_unset(self, insn) ||
            (insn->kind == IR_DECLARE && syntax_variable(body, insn->target) &&
             (syntax_has_goto(body) || body->locals[insn->target->local].address_taken)))
            return true;
    return false;
}

/* It is given the address of a number or a pointer that has no value yet. */
static bool may_fill(struct path *path, const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type;

        if (type->kind == IR_TYPE_POINTER && !ir_is_record(type->target) &&
            type->target->size > 0 &&
            value_origin(path, value_root(path, event->args[i])).kind == ORIGIN_LOCAL &&
            path_first_unwritten(path, event->args[i], type->target->size) == 0)
            return true;
    }
    return false;
}

/* It is given a struct that the function has filled in, but for some members. */
static bool passes_part_set(const struct watch_run *run, struct path *path,
                            const struct call_event *event)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type;
        const struct value object = value_root(path, event->args[i]);

        if (!syntax_is_record_pointer(type) || !path_mark(path, object.id, SLOT_PART_SET) ||
            path_mark(path, object.id, SLOT_SHARED))
            continue;
        const struct ir_layout *layout = watch_layout(run, path, type->target);

        for (uint32_t k = 0; layout && k < layout->field_count; k++)
            if (!layout->fields[k].in_union && !layout->fields[k].bit_width &&
                path_first_unwritten(
                    path,
                    path_offset(path, event->args[i], (int64_t)layout->fields[k].bit_offset / 8),
                    1) == 0)
                return true;
    }
    return false;
}

/* Only a variable or an allocation can be unset. Marks on the rest would be carried for nothing. */
static void mark_object(struct path *path, struct value pointer, uint32_t slot)
{
    const struct value object = value_root(path, pointer);
    const enum origin_kind kind = value_origin(path, object).kind;

    if (kind == ORIGIN_LOCAL || kind == ORIGIN_CALL)
        path_set_mark(path, object.id, slot, 1);
}

static void on_store(void *context, struct path *path, const struct access_event *event)
{
    (void)context;
    if (event->address.id && event->lvalue->kind == IR_MEMBER && !path_frame(path)->caller)
        mark_object(path, event->address, SLOT_PART_SET);
    if (event->value.id && event->lvalue->type->kind == IR_TYPE_POINTER &&
        ir_root(event->lvalue)->kind != IR_LOCAL)
        mark_object(path, event->value, SLOT_SHARED);
}

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    (void)context;
    for (uint32_t i = 0; i < event->call->arg_count; i++)
        if (event->call->args[i]->type->kind == IR_TYPE_POINTER && event->args[i].id &&
            !event->call->args[i]->type->target->is_const && event->args[i].id != event->result.id)
            mark_object(path, event->args[i], SLOT_SHARED);
    if (event->was_entered && !event->insn->target && !path_frame(path)->caller &&
        event->result.id && path_is_error(path, event->result) == ANSWER_YES)
        path_set_mark(path, 0, SLOT_FAILED, 1);
}

static void on_edge(void *context, struct path *path, const struct ir_block *block, uint32_t edge,
                    struct value tested, bool is_back)
{
    const struct ir_body *body = path_frame(path)->body;

    /* The cases of a switch without a default are meant to be all that there are. */
    if (block->exit == IR_SWITCH && edge + 1 == block->next_count)
        for (uint32_t i = 0; i < body->reachable_count; i++)
            if (body->blocks[i].origin == IR_FROM_BREAK &&
                body->blocks[i].next[0] == block->next[edge]) {
                path_end(path);
                return;
            }
    if (block->origin == IR_FROM_GOTO && !is_back && !path_frame(path)->caller)
        path_set_mark(path, 0, SLOT_FAILED, (uintptr_t)block);
    watch_enter_loops(context, path, block, edge, tested, is_back);
}

static bool leads_to_line(const struct ir_body *body, uint32_t start, uint32_t line,
                          struct arena *arena)
{
    const bool *is_reached = blocks_after(body, start, arena);

    EACH_INSN (insn, body)
        if (is_reached[insn_block - body->blocks] && insn->pos.line == line)
            return true;
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (is_reached[i] && body->blocks[i].exit_pos.line == line)
            return true;
    return false;
}

/* A test since the jump may be what tells the paths apart, in a way that is not followed. */
static bool is_tested_since_jump(const struct path *path, uint32_t line, struct arena *arena)
{
    for (const struct step *step = path_trace(path); step; step = step->previous) {
        if (step->kind == STEP_LEAVE && !step->insn->target)
            return false;
        if (step->kind != STEP_BRANCH || step->frame->caller)
            continue;
        if (step->block->origin == IR_FROM_GOTO)
            return false;
        for (uint32_t i = 0; i < step->block->next_count; i++)
            if (!leads_to_line(step->frame->body, step->block->next[i], line, arena))
                return true;
    }
    return false;
}

static void report(struct watch_run *run, struct path *path, const struct ir_expr *lvalue,
                   struct ir_pos pos)
{
    const struct ir_body *body = path_frame(path)->body;
    const struct ir_local *variable = syntax_variable(body, ir_root(lvalue));
    struct arena *arena = run->task->arena;

    if (!run->watch->rule || !variable || path_frame(path)->caller ||
        !path_mark(path, 0, SLOT_FAILED) || path_is_blurred(path))
        return;
    struct lint_finding finding = {
        run->watch->rule,
        .message = arena_printf(arena, "'%s' is read before anything has set it",
                                ir_expr_text(arena, body, lvalue)),
        .fault = code_key(body, NULL, variable->pos)};
    const struct blame blame = blame_here(path, pos);

    if (is_tested_since_jump(path, pos.line, arena))
        finding.doubt = (struct doubt){"the read is under a test that could not be decided", true};
    witness_add(&finding.steps, arena, lint_place(body, variable->pos),
                "'%s' is declared without a value", variable->name);
    watch_report(run, &blame, &finding);
    path_end(path);
}

static bool stores_to(const struct ir_body *body, const struct ir_field *member)
{
    EACH_INSN (insn, body)
        for (const struct ir_expr *part = insn->target; part && ir_is_lvalue(part);
             part = part->left)
            if (part->kind == IR_MEMBER && part->field->symbol == member->symbol)
                return true;
    return false;
}

/* Such a macro may add a flag to a call that does not clear memory by itself. */
static bool is_zeroed_by_macro(const struct watch_run *run, const struct ir_insn *call)
{
    const struct interp_env *env = run->task->env;
    const struct api_function *api = model_function(env->model, env->world, call->call->written_as);

    return !api || api->allocation.is_zeroed;
}

/* A callee that reads the member only under a test, other than one that leaves at once, may have
 * been told not to. */
static bool is_chosen_in_callee(const struct path *path, uint32_t line, struct arena *arena)
{
    const struct frame *frame = path_frame(path);

    for (const struct step *step = path_trace(path); step && frame->caller; step = step->previous) {
        if (step->kind == STEP_ENTER && step->frame == frame->caller) {
            line = step->pos.line;
            frame = frame->caller;
        }
        for (uint32_t i = 0;
             step->kind == STEP_BRANCH && step->frame == frame && i < step->block->next_count;
             i++) {
            const struct ir_block *other = &frame->body->blocks[step->block->next[i]];

            if (i != step->edge && other->origin != IR_FROM_RETURN &&
                other->origin != IR_FROM_GOTO &&
                (step->block->origin == IR_FROM_EXPRESSION ||
                 !leads_to_line(frame->body, step->block->next[i], line, arena)))
                return true;
        }
    }
    return false;
}

/* A member that neither the function nor the callees on the way set on any path. */
static void check_member(struct watch_run *run, struct path *path, const struct access_event *event)
{
    const struct origin object = value_origin(path, value_root(path, event->address));
    struct arena *arena = run->task->arena;
    struct blame blame = blame_here(path, event->pos);

    if (!run->watch->rule || event->lvalue->kind != IR_MEMBER || event->lvalue->field->in_union ||
        path_is_blurred(path) || (object.kind != ORIGIN_LOCAL && object.kind != ORIGIN_CALL) ||
        !object.frame || object.frame->caller ||
        path_mark(path, value_root(path, event->address).id, SLOT_SHARED) ||
        (object.kind == ORIGIN_CALL && is_zeroed_by_macro(run, object.insn)) ||
        is_chosen_in_callee(path, event->pos.line, arena))
        return;
    for (const struct frame *frame = path_frame(path); frame; frame = frame->caller)
        if (stores_to(frame->body, event->lvalue->field))
            return;
    struct lint_finding finding = {
        run->watch->rule,
        .message = arena_printf(arena, "the member '%s' of %s'%s' is read, and nothing sets it",
                                event->lvalue->field->name,
                                object.kind == ORIGIN_CALL ? "the result of " : "",
                                object.name ? object.name : "a call"),
        .fault =
            hash_number((uint64_t)run->task->body->symbol, value_root(path, event->address).id)};

    blame_common_caller(&blame, object.frame);
    watch_report(run, &blame, &finding);
}

static void on_read(void *run, struct path *path, const struct access_event *event)
{
    if (!event->value.id || path_is_uninitialised(path, event->value) != ANSWER_YES ||
        (event->lvalue->kind == IR_MEMBER && event->lvalue->field->bit_width))
        return;
    if (event->address.id)
        check_member(run, path, event);
    report(run, path, event->lvalue, event->pos);
}

/* Not merely because some inline allows for NULL. */
static bool is_null_by_own_code(struct path *path, const struct ir_expr *pointer)
{
    const struct ir_body *body = path_frame(path)->body;

    pointer = ir_strip_casts(pointer);
    if (pointer->kind == IR_MEMBER &&
        value_origin(path, path_eval(path, pointer)).kind == ORIGIN_CONSTANT)
        return true;
    for (const struct step *step = path_trace(path); step; step = step->previous)
        if (step->kind == STEP_BRANCH && !step->frame->caller &&
            step->block->origin == IR_FROM_IF &&
            syntax_tests_alone(body, step->block->value, pointer))
            return true;
    EACH_INSN (insn, body)
        if (insn->kind == IR_ASSIGN && ir_strip_casts(insn->value)->kind == IR_CONST &&
            syntax_is_same(body, insn->target, pointer))
            return true;
    return false;
}

/* `use` ends the message. */
static void report_null(struct watch_run *run, struct path *path, const struct ir_expr *pointer,
                        struct ir_pos pos, const char *use)
{
    const struct lint_rule *rule = ((const struct unset_rules *)run->watch)->null_rule;
    const uint64_t jump = path_mark(path, 0, SLOT_FAILED);
    struct arena *arena = run->task->arena;
    const struct blame blame = blame_here(path, pos);

    if (!rule || jump <= 1 || path_frame(path)->caller || path_is_blurred(path) ||
        !is_null_by_own_code(path, pointer))
        return;
    struct lint_finding finding = {
        rule,
        .message = arena_printf(arena, "'%s' is NULL on this error path, and %s",
                                ir_expr_text(arena, run->task->body, pointer), use),
        .fault =
            code_key(run->task->body, NULL, ((const struct ir_block *)(uintptr_t)jump)->exit_pos)};

    if (is_tested_since_jump(path, pos.line, arena))
        finding.doubt = (struct doubt){"the use is under a test that could not be decided", true};
    watch_report(run, &blame, &finding);
    path_end(path);
}

static void on_dereference(void *run, struct path *path, struct value pointer,
                           const struct ir_expr *lvalue)
{
    if (ir_root(lvalue)->kind == IR_DEREF && path_is_zero(path, pointer) == ANSWER_YES)
        report_null(run, path, ir_root(lvalue)->left, lvalue->pos, "is followed");
}

/* By its summary, the callee does not return if it is given NULL there. */
static bool needs_pointer(const struct summary *summary, uint32_t index)
{
    for (uint32_t i = 0; index < summary->param_count && i < summary->outcome_count; i++) {
        const struct number *range = summary->outcomes[i].params[index];

        if (!range || number_bounds(range, false).low == 0)
            return false;
    }
    return index < summary->param_count && summary->outcome_count;
}

static void check_arguments(struct watch_run *run, struct path *path,
                            const struct call_event *event)
{
    const struct interp_env *env = run->task->env;

    for (uint32_t i = 0;
         event->callee && path_mark(path, 0, SLOT_FAILED) && i < event->call->arg_count; i++) {
        const struct ir_expr *arg = event->call->args[i];

        if (arg->type->kind != IR_TYPE_POINTER || ir_strip_casts(arg)->kind == IR_CONST ||
            path_is_zero(path, event->args[i]) != ANSWER_YES)
            continue;
        const struct summary *summary =
            env->summary(env->context, path_frame(path)->body, event->callee->symbol);

        if (summary && needs_pointer(summary, i))
            report_null(
                run, path, arg, event->insn->pos,
                arena_printf(run->task->arena, "'%s' follows it", syntax_call_name(event->call)));
    }
}

static void check_copy(struct watch_run *run, struct path *path, const struct call_event *event)
{
    const struct api_write *write = event->api ? &event->api->write : NULL;
    const struct ir_expr *source =
        write && write->kind == API_WRITE_COPY && write->from >= 0 &&
                (uint32_t)write->from < event->call->arg_count
            ? syntax_addressed(path_frame(path)->body, event->call->args[write->from])
            : NULL;

    if (source && !ir_is_record(source->type) &&
        path_first_unwritten(path, event->args[write->from], 1) == 0)
        report(run, path, source, event->insn->pos);
}

static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    struct watch_run *run = context;
    const struct ir_body *callee = !(event->api && event->api->replaces_body) &&
                                           !path_frame(path)->caller && may_fill(path, event)
                                       ? task_body(run->task, event->callee)
                                       : NULL;

    check_copy(run, path, event);
    check_arguments(run, path, event);
    if (!event->api && path_frame(path)->level < READER_DEPTH &&
        passes_part_set(run, path, event) && task_callee(run->task, event->callee) &&
        !program_function_of(task_body(run->task, event->callee))->is_inline)
        return domain_enter(&run->domain, path, event, false);
    return callee && ir_size(callee) <= FILLER_SIZE_LIMIT && ir_is_integer(callee->type)
               ? domain_enter(&run->domain, path, event, false)
               : CALL_DEFAULT;
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct unset_rules),
                                           sizeof(struct watch_run),
                                           read_rule,
                                           is_seed,
                                           .may_lack_settings = true,
                                           .hooks = {.before_call = before_call,
                                                     .after_call = after_call,
                                                     .on_dereference = on_dereference,
                                                     .on_read = on_read,
                                                     .on_store = on_store,
                                                     .on_edge = on_edge}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker unset_read_checker = {WATCH_CHECKER("unset-read"), .survey = watch_survey,
                                                .check = watch_check};
