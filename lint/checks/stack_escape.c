/* stack-escape: when a function returns, memory that outlives it holds the address of a local. */
#include "ir/print.h"
#include "lint/formulas/watch.h"

enum {
    SLOT_STORE = SLOT_OWN_SOFT /* on the address of a member: the instruction that stored to it */
};

static bool stores_local(const struct ir_body *body, const struct ir_insn *insn)
{
    const struct ir_expr *local = insn && insn->kind == IR_ASSIGN &&
                                          insn->target->type->kind == IR_TYPE_POINTER &&
                                          ir_root(insn->target)->kind != IR_LOCAL
                                      ? syntax_addressed(body, insn->value)
                                      : NULL;

    return local && syntax_variable(body, ir_root(local));
}

static bool is_seed(void *self, const struct ir_body *body)
{
    (void)self;
    EACH_INSN (insn, body)
        if (!body->is_initializer && stores_local(body, insn))
            return true;
    return false;
}

static void on_store(void *context, struct path *path, const struct access_event *event)
{
    (void)context;
    if (event->address.id && !path_frame(path)->caller)
        path_set_mark(path, event->address.id, SLOT_STORE,
                      stores_local(path_frame(path)->body, event->insn) ? (uintptr_t)event->insn
                                                                        : 0);
}

/* A callback may take the holder over, and be done with it before it returns. */
static enum call_action before_call(void *context, struct path *path,
                                    const struct call_event *event)
{
    (void)context;
    for (struct mark mark = {0}; !event->callee && path_next_mark(path, &mark);)
        if (mark.slot == SLOT_STORE)
            path_set_mark(path, mark.value, SLOT_STORE, 0);
    return CALL_DEFAULT;
}

static void report(struct watch_run *run, struct path *path, const struct ir_insn *store)
{
    const struct ir_body *body = run->task->body;
    struct arena *arena = run->task->arena;
    struct blame blame = blame_here(path, store->pos);
    struct lint_finding finding = {
        run->watch->rule,
        .message = arena_printf(arena, "'%s' still points to the local '%s' after the return",
                                ir_expr_text(arena, body, store->target),
                                ir_expr_text(arena, body, syntax_addressed(body, store->value)))};

    blame.trace = NULL;
    watch_report(run, &blame, &finding);
}

static void on_return(void *context, struct path *path, const struct ir_block *block,
                      struct value result)
{
    (void)block, (void)result;
    for (struct mark mark = {0}; !path_frame(path)->caller && path_next_mark(path, &mark);) {
        struct origin holder = value_origin(path, value_root(path, (struct value){mark.value}));

        /* What a parameter points to is often the caller's own scratch space. */
        if (mark.slot == SLOT_STORE && (holder.kind == ORIGIN_LOAD || holder.kind == ORIGIN_GLOBAL))
            report(context, path, (const struct ir_insn *)(uintptr_t)mark.data);
    }
}

static void *configure(struct lint *lint, struct error *err)
{
    static const struct watcher WATCHER = {
        sizeof(struct watch), sizeof(struct watch_run), watch_read_only_rule, is_seed,
        .hooks = {.before_call = before_call, .on_store = on_store, .on_return = on_return}};

    return watch_configure(lint, &WATCHER, err);
}

const struct lint_checker stack_escape_checker = {WATCH_CHECKER("stack-escape"),
                                                  .survey = watch_survey, .check = watch_check};
