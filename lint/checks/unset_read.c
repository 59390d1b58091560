/* unset-read: a variable, or a member of one, is read before any store.
 *
 * Paths that no run takes abound, so only those count on which something has failed: they are the
 * ones that tests and compilers miss. */
#include "ir/print.h"
#include "lint/formulas/watch.h"

enum {
    SLOT_FAILED = 1, /* on the path: its jump ahead, or 1 if it has dropped an error */
    FILLER_SIZE_LIMIT = 500,
};

static bool is_seed(void *self, const struct ir_body *body)
{
    (void)self;
    EACH_INSN (insn, body)
        if (insn->kind == IR_DECLARE && syntax_variable(body, insn->target) &&
            (syntax_has_goto(body) || body->locals[insn->target->local].address_taken))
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

static void after_call(void *context, struct path *path, const struct call_event *event)
{
    (void)context;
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

/* A test since the jump may be what tells the paths apart, in a way that is not followed. */
static bool is_tested_since_jump(const struct path *path)
{
    for (const struct step *step = path_trace(path); step; step = step->previous) {
        if (step->kind == STEP_LEAVE && !step->insn->target)
            return false;
        if (step->kind != STEP_BRANCH || step->frame->caller)
            continue;
        if (step->block->origin == IR_FROM_GOTO)
            return false;
        if (step->block->next_count > 1)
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

    if (!variable || path_frame(path)->caller || !path_mark(path, 0, SLOT_FAILED) ||
        path_is_blurred(path))
        return;
    struct lint_finding finding = {
        run->watch->rule,
        .message = arena_printf(arena, "'%s' is read before anything has set it",
                                ir_expr_text(arena, body, lvalue)),
        .fault = code_key(body, NULL, variable->pos)};
    const struct blame blame = blame_here(path, pos);

    if (is_tested_since_jump(path))
        finding.doubt = (struct doubt){"the read is under a test that could not be decided", true};
    witness_add(&finding.steps, arena, lint_place(body, variable->pos),
                "'%s' is declared without a value", variable->name);
    watch_report(run, &blame, &finding);
    path_end(path);
}

static void on_read(void *run, struct path *path, const struct access_event *event)
{
    if (event->value.id && path_is_uninitialised(path, event->value) == ANSWER_YES &&
        !(event->lvalue->kind == IR_MEMBER && event->lvalue->field->bit_width))
        report(run, path, event->lvalue, event->pos);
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
    const struct ir_body *callee = !event->api && !path_frame(path)->caller && may_fill(path, event)
                                       ? task_body(run->task, event->callee)
                                       : NULL;

    check_copy(run, path, event);
    return callee && ir_size(callee) <= FILLER_SIZE_LIMIT && ir_is_integer(callee->type)
               ? domain_enter(&run->domain, path, event, false)
               : CALL_DEFAULT;
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {sizeof(struct watch), sizeof(struct watch_run),
                                           watch_read_only_rule, is_seed,
                                           .hooks = {.before_call = before_call,
                                                     .after_call = after_call,
                                                     .on_read = on_read,
                                                     .on_edge = on_edge}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker unset_read_checker = {WATCH_CHECKER("unset-read"), .survey = watch_survey,
                                                .check = watch_check};
