/* A loop that counts back from the element which failed has to index with its own counter. */
#include "lint/checks/rollback.h"

#include "ir/print.h"

struct index_search {
    const struct ir_body *body;
    const struct ir_expr *counter, *start;
    const struct ir_expr *stuck; /* an element at the index `start` */
    bool uses_counter;
};

static void note_use(void *context, const struct ir_expr *expr)
{
    struct index_search *search = context;

    search->uses_counter |= expr->kind == IR_LOCAL && expr->local == search->counter->local;
    if ((expr->kind == IR_INDEX || expr->kind == IR_POINTER_ADD) &&
        syntax_mentions(search->body, expr->right, search->start))
        search->stuck = expr;
}

/* The loop's blocks are those that its head leads to, and that lead back. */
static void check_loop(const struct lint_rule *rule, struct task *task, uint32_t head,
                       struct index_search search)
{
    const struct ir_body *body = task->body;
    const bool *is_after = blocks_after(body, head, task->arena);
    bool steps = false;

    for (uint32_t i = head; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];

        if (!is_after[i] || !blocks_after(body, i, task->arena)[head])
            continue;
        for (const struct ir_insn *insn = block->insns; insn < block->insns + block->insn_count;
             insn++)
            if (insn->kind == IR_ASSIGN && syntax_is_same(body, insn->target, search.start))
                return;
            else if (insn->kind == IR_ASSIGN && syntax_is_same(body, insn->target, search.counter))
                steps = true;
            else
                ir_walk_insn(insn, note_use, &search);
        if (block->value && i != head)
            ir_walk_expr(block->value, note_use, &search);
    }
    if (steps && search.stuck && !search.uses_counter)
        verdict_add(
            task,
            &(struct verdict){
                {rule, lint_place(body, search.stuck->pos),
                 arena_printf(task->arena,
                              "the loop counts with '%s', but each round takes the element '%s'",
                              ir_expr_text(task->arena, body, search.counter),
                              ir_expr_text(task->arena, body, search.start)),
                 "Index with the loop's own counter."}});
}

void rollbacks_check(const struct lint_rule *rule, struct task *task)
{
    const struct ir_body *body = task->body;

    for (const struct ir_block *block = body->blocks; block < body->blocks + body->reachable_count;
         block++) {
        const struct ir_insn *last =
            block->insn_count ? &block->insns[block->insn_count - 1] : NULL;

        if (!last || last->kind != IR_ASSIGN || block->exit != IR_JUMP ||
            !body->blocks[block->next[0]].is_loop_head || !syntax_variable(body, last->target))
            continue;
        const struct ir_expr *start = ir_strip_casts(last->value);

        start = start->kind == IR_SUB ? ir_strip_casts(start->left) : start;
        if (syntax_variable(body, start) && ir_is_integer(start->type) &&
            start->local != last->target->local)
            check_loop(rule, task, block->next[0],
                       (struct index_search){body, last->target, start});
    }
}
