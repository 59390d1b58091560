#include "lint/formulas/habits.h"

#include <string.h>

#include "base/hash.h"

static bool is_named(const struct ir_body *body, const struct ir_expr *expr, const char *name)
{
    expr = ir_resolve(body, expr);
    return expr->kind == IR_CONST && expr->constant.name && !strcmp(expr->constant.name, name);
}

static bool step_chose(const struct step *step, const char *name)
{
    const struct ir_body *body = step->frame->body;
    const struct ir_block *block = step->block;

    if (block->exit != IR_BRANCH)
        return false;
    const struct ir_expr *test = ir_resolve(body, block->value);

    return test->kind == (step->edge == 0 ? IR_EQ : IR_NE) &&
           (is_named(body, test->left, name) || is_named(body, test->right, name));
}

bool path_chose(const struct path *path, const char *name)
{
    for (const struct step *step = path_trace(path); name && step; step = step->previous)
        if (step->kind == STEP_BRANCH && step_chose(step, name))
            return true;
    return false;
}

struct member_search {
    const char *name;
    bool is_found;
};

static void look_for_member(void *context, const struct ir_expr *expr)
{
    struct member_search *search = context;

    search->is_found |= expr->kind == IR_MEMBER && !strcmp(expr->field->name, search->name);
}

bool path_looks_at(const struct path *path, const char *member)
{
    struct member_search search = {member};

    for (const struct frame *frame = path_frame(path); frame; frame = frame->caller)
        for (uint32_t i = 0; i < frame->body->reachable_count; i++)
            ir_walk_block(&frame->body->blocks[i], look_for_member, &search);
    return search.is_found;
}

static uint64_t fact_skips(const struct task *task, uint64_t bytes)
{
    return fact_key("skipped in folder", function_folder(task->function), bytes);
}

static void note_skip(void *task, const struct ir_expr *expr)
{
    const struct ir_expr *amount =
        expr->kind == IR_POINTER_ADD ? ir_strip_casts(expr->right) : NULL;

    if (amount && amount->kind == IR_CONST && expr->type->target && expr->type->target->size <= 1)
        task_state(task, fact_skips(task, amount->constant.value));
}

void skips_survey(struct task *task)
{
    for (uint32_t i = 0; i < task->body->reachable_count; i++)
        ir_walk_block(&task->body->blocks[i], note_skip, task);
}

bool folder_skips(struct task *task, int64_t bytes)
{
    return task_facts(task, fact_skips(task, (uint64_t)bytes)).count;
}

static uint64_t fact_sets(const struct task *task, const char *member)
{
    return fact_key("set in folder", function_folder(task->function), hash_string(0, member));
}

void sets_survey(struct task *task, const string_vec *members)
{
    EACH_INSN (insn, task->body)
        if (insn->target && insn->target->kind == IR_MEMBER &&
            strings_include(members, insn->target->field->name))
            task_state(task, fact_sets(task, insn->target->field->name));
}

bool folder_sets(struct task *task, const char *member)
{
    return task_facts(task, fact_sets(task, member)).count;
}
