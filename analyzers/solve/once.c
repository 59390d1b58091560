#include "analyzers/solve/once.h"

#include <string.h>

#include "ir/walk.h"

enum {
    CALLS_FOLLOWED = 32 /* in all, which also ends a recursion */
};

static bool lies_in_loop(const struct ir_body *body, uint32_t block, struct arena *arena)
{
    bool *is_reached = ARENA_ARRAY(arena, bool, body->block_count);
    uint32_t *pending = ARENA_ARRAY(arena, uint32_t, body->block_count + 1), count = 0;

    for (pending[count++] = block; count && !is_reached[block];) {
        const struct ir_block *from = &body->blocks[pending[--count]];

        for (uint32_t i = 0; i < from->next_count; i++)
            if (!is_reached[from->next[i]]) {
                is_reached[from->next[i]] = true;
                pending[count++] = from->next[i];
            }
    }
    return is_reached[block];
}

static bool is_repeated(const struct ir_body *caller, const struct edge *edge, struct arena *arena)
{
    uint32_t site = 0;

    EACH_INSN (insn, caller)
        if (insn->kind == IR_CALL && site++ == edge->site)
            return lies_in_loop(caller, (uint32_t)(insn_block - caller->blocks), arena);
    return false;
}

static bool runs_once(struct task *task, const struct ir_body *body, unsigned *calls)
{
    const struct function *function = task_with_callers(task, body);

    if (strcmp(body->name, "main") == 0)
        return true;
    if (function->entries.count || function->holders.count)
        return false;
    VEC_EACH (edge, &function->callers) {
        if ((*edge)->kind != EDGE_DIRECT || ++*calls > CALLS_FOLLOWED ||
            function_folder((*edge)->caller) != function_folder(function))
            return false;
        const struct ir_body *caller = task_body_of(task, (*edge)->caller);

        if (!caller || is_repeated(caller, *edge, task->arena) || !runs_once(task, caller, calls))
            return false;
    }
    return function->callers.count > 0;
}

bool task_runs_once(struct task *task)
{
    return runs_once(task, task->body, &(unsigned){0});
}
