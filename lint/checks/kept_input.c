#include "lint/checks/kept_input.h"

#include "base/hash.h"

struct store {
    const struct store *next;
    struct value value, object;
    symbol_id member;
    uint64_t folder;
    struct keeping keeping;
};

/* `scope` is a folder, or a callback's parameter. */
static uint64_t fact_keeps(uint64_t scope, symbol_id member)
{
    return fact_key("member keeps input", scope, (uint64_t)member);
}

static uint64_t fact_is_bounded(uint64_t site)
{
    return fact_key("kept input is bounded", site, 0);
}

static uint64_t fact_is_compared(symbol_id member)
{
    return fact_key("member is compared", (uint64_t)member, 0);
}

static uint64_t key_of_folder(const struct function *function)
{
    return fact_key("input is kept", function_folder(function), 0);
}

static uint64_t key_of_parameter(symbol_id callback, uint32_t index)
{
    return fact_key("input is handed", (uint64_t)callback, index);
}

static void code_keeping(struct codec *codec, struct keeping *keeping)
{
    CODE_NUMBER(codec, keeping->kind);
    CODE_NUMBER(codec, keeping->site);
    CODE_NUMBER(codec, keeping->most);
    code_place(codec, &keeping->place);
}

static const struct store *stores_of(const struct path *path)
{
    return (const struct store *)(uintptr_t)path_mark(path, 0, SLOT_KEPT_INPUT);
}

void kept_input_on_store(struct path *path, uint32_t kind, const struct access_event *event)
{
    const struct ir_expr *member = event->lvalue;

    /* An enumeration is mostly tested by a switch, which leaves no trace here. */
    if (member->kind != IR_MEMBER || member->type->kind != IR_TYPE_INT || member->type->name ||
        member->field->in_union || !bounds_culprit(path, event->value, -1).id)
        return;
    struct store *store = path_alloc(path, sizeof *store);

    *store = (struct store){stores_of(path),
                            event->value,
                            value_root(path, event->address),
                            member->field->symbol,
                            key_of_folder(program_function_of(path_frame(path)->body)),
                            {kind, code_key(path_frame(path)->body, NULL, event->pos), 0,
                             watch_place(path, event->pos)}};
    path_set_mark(path, 0, SLOT_KEPT_INPUT, (uintptr_t)store);
}

static void judge(struct task *task, struct path *path, const struct store *store, uint64_t scope)
{
    struct keeping keeping = store->keeping;
    struct strbuf value = {0};

    const struct interval range = path_bounds(path, store->value);

    keeping.most = range.low >= 0 && range.high < INT32_MAX ? (uint64_t)range.high : 0;
    keeping.site = hash_number(keeping.site, scope);
    if (!bounds_culprit(path, store->value, -1).id) {
        task_state(task, fact_is_bounded(keeping.site));
        return;
    }
    code_keeping(&(struct codec){&value}, &keeping);
    task_state_value(task, fact_keeps(scope, store->member), &value);
    task_state(task, scope);
}

void kept_input_on_success(struct task *task, struct path *path)
{
    for (const struct store *store = stores_of(path); store; store = store->next)
        if (value_origin(path, store->object).kind != ORIGIN_LOCAL)
            judge(task, path, store, store->folder);
}

bool kept_input_on_call(struct task *task, struct path *path, const struct call_event *event)
{
    const struct ir_expr *callback = ir_resolve(path_frame(path)->body, event->call->callee);

    if (callback->kind != IR_MEMBER)
        return false;
    for (const struct store *store = stores_of(path); store; store = store->next)
        for (uint32_t i = 0; i < event->call->arg_count; i++)
            if (value_root(path, event->args[i]).id == store->object.id)
                judge(task, path, store, key_of_parameter(callback->field->symbol, i));
    return true;
}

static void note_comparison(void *task, const struct ir_expr *expr)
{
    if (expr->kind < IR_LT || expr->kind > IR_GE)
        return;
    const struct ir_body *body = ((struct task *)task)->body;
    const struct ir_expr *sides[] = {ir_resolve(body, expr->left), ir_resolve(body, expr->right)};

    /* Sorting by a member limits nothing. */
    if (sides[0]->kind == IR_MEMBER && sides[1]->kind == IR_MEMBER &&
        sides[0]->field->symbol == sides[1]->field->symbol)
        return;
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[i]->kind == IR_MEMBER && (i == 0) == (expr->kind >= IR_GT))
            task_state(task, fact_is_compared(sides[i]->field->symbol));
}

void kept_input_survey(struct task *task)
{
    for (uint32_t i = 0; i < task->body->reachable_count; i++)
        if (task->body->blocks[i].value)
            ir_walk_expr(task->body->blocks[i].value, note_comparison, task);
}

static bool is_kept(struct task *task, uint64_t scope, const struct ir_field *member,
                    struct keeping *out)
{
    const blob_vec stores = task_facts(task, fact_keeps(scope, member->symbol));

    VEC_EACH (store, &stores) {
        struct codec codec = decoder_of(*store, task->arena);

        code_keeping(&codec, out);
        if (!task_facts(task, fact_is_bounded(out->site)).count)
            return true;
    }
    return false;
}

static bool is_kept_in_folder(struct task *task, const struct ir_field *member, struct keeping *out)
{
    return member->type->kind == IR_TYPE_INT &&
           is_kept(task, key_of_folder(task->function), member, out) &&
           !task_facts(task, fact_is_compared(member->symbol)).count;
}

bool kept_input_at(struct task *task, const struct path *path, struct value object,
                   const struct ir_field *member, struct keeping *out)
{
    const struct origin origin = value_origin(path, value_root(path, object));

    VEC_EACH (holding, &task->function->holders)
        if (origin.kind == ORIGIN_PARAM &&
            is_kept(task, key_of_parameter((*holding)->member, origin.index), member, out))
            return true;
    return origin.kind != ORIGIN_LOCAL && is_kept_in_folder(task, member, out);
}

bool kept_input_is_handed(struct task *task, uint32_t parameter)
{
    VEC_EACH (holding, &task->function->holders)
        if (task_facts(task, key_of_parameter((*holding)->member, parameter)).count)
            return true;
    return false;
}

struct search {
    struct task *task;
    bool is_found;
};

static void note_read(void *context, const struct ir_expr *expr)
{
    struct search *search = context;

    if (expr->kind == IR_MEMBER && !search->is_found)
        search->is_found = is_kept_in_folder(search->task, expr->field, &(struct keeping){0});
}

bool kept_input_is_in_body(struct task *task)
{
    struct search search = {task};

    if (!task_facts(task, key_of_folder(task->function)).count)
        return false;
    EACH_INSN (insn, task->body)
        if (insn->kind == IR_CALL)
            ir_walk_insn(insn, note_read, &search);
        else if (insn->value)
            ir_walk_expr(insn->value, note_read, &search);
    for (uint32_t i = 0; i < task->body->reachable_count; i++)
        if (task->body->blocks[i].value)
            ir_walk_expr(task->body->blocks[i].value, note_read, &search);
    return search.is_found;
}
