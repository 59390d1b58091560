#include "analyzers/graph/queue_clues.h"

#include <string.h>

#include "ir/walk.h"

enum {
    MAX_COPIES = 4,
    MAX_SIDES = 32,
};

struct search {
    const struct ir_body *body;
    const struct api_callback *callback;
    struct outline *outline;
    struct arena *arena;
};

static bool is_member(const struct ir_expr *lvalue, const char *dotted)
{
    if (lvalue->kind != IR_MEMBER || !lvalue->field->owner ||
        !starts_with(dotted, lvalue->field->owner))
        return false;
    dotted += strlen(lvalue->field->owner);
    return *dotted == '.' && strcmp(dotted + 1, lvalue->field->name) == 0;
}

static bool is_listed(const string_vec *names, const struct ir_global *function)
{
    VEC_EACH (name, names)
        if (function && strcmp(*name, function->name) == 0)
            return true;
    return false;
}

static bool same_variable(const struct ir_expr *a, const struct ir_expr *b)
{
    return a->kind == b->kind && ((a->kind == IR_LOCAL && a->local == b->local) ||
                                  (a->kind == IR_MEMBER && a->field->symbol == b->field->symbol));
}

/* The sides whose `queue_in` this body stores `queue` to, directly or through a few copies. */
static uint32_t sides_given(const struct search *search, const struct ir_expr *queue, int copies)
{
    const struct ir_body *body = search->body;
    uint32_t sides = 0;

    for (size_t side = 0; side < search->callback->sides.count && side < MAX_SIDES; side++)
        if (is_member(queue, search->callback->sides.items[side].queue_in))
            sides |= 1U << side;
    for (uint32_t i = 0; copies && i < body->block_count; i++)
        for (uint32_t j = 0; j < body->blocks[i].insn_count; j++) {
            const struct ir_insn *insn = &body->blocks[i].insns[j];

            if (insn->kind == IR_ASSIGN && same_variable(ir_strip_casts(insn->value), queue))
                sides |= sides_given(search, insn->target, copies - 1);
        }
    return sides;
}

static void note_choice(const struct search *search, const struct ir_insn *insn,
                        const struct ir_expr *value)
{
    value = ir_strip_casts(value);
    if (value->kind != IR_CONST || !value->constant.name)
        return;
    VEC_EACH (choice, &search->callback->choices) {
        if (strcmp(choice->enumerator, value->constant.name) != 0)
            continue;
        struct queue_clue clue = {CLUE_CHOICE, choice->enumerator, .line = insn->pos.line};

        if (insn->kind == IR_CALL && insn->target &&
            is_listed(&search->callback->queue_makers, call_function(insn->call)))
            clue.sides = sides_given(search, insn->target, MAX_COPIES);
        VEC_PUSH_IN(search->arena, &search->outline->clues, clue);
    }
}

static void search_assignment(const struct search *search, const struct ir_insn *insn)
{
    note_choice(search, insn, insn->value);
    for (size_t side = 0; side < search->callback->sides.count && side < MAX_SIDES; side++)
        if (is_member(insn->target, search->callback->sides.items[side].posted_in))
            VEC_PUSH_IN(search->arena, &search->outline->clues,
                        (struct queue_clue){CLUE_POSTING, search->callback->member,
                                            .line = insn->pos.line, .sides = 1U << side});
}

static void search_call(const struct search *search, const struct ir_insn *insn, uint32_t site)
{
    const struct ir_global *callee = call_function(insn->call);

    for (uint32_t i = 0; i < insn->call->arg_count; i++)
        note_choice(search, insn, insn->call->args[i]);
    if (is_listed(&search->callback->direct_dispatchers, callee))
        VEC_PUSH_IN(
            search->arena, &search->outline->clues,
            (struct queue_clue){CLUE_DISPATCHER, search->callback->member, site, insn->pos.line});
}

void find_queue_clues(const struct ir_body *body, const struct api_callback *callback,
                      struct outline *outline, struct arena *arena)
{
    const struct search search = {body, callback, outline, arena};
    uint32_t site = 0;

    for (const struct ir_block *block = body->blocks; block < body->blocks + body->block_count;
         block++) {
        for (uint32_t i = 0; i < block->insn_count; i++) {
            const struct ir_insn *insn = &block->insns[i];
            if (insn->kind == IR_ASSIGN)
                search_assignment(&search, insn);
            else if (insn->kind == IR_CALL)
                search_call(&search, insn, site++);
        }
        if (block->exit == IR_RETURN && block->value)
            note_choice(&search, &(struct ir_insn){IR_EVAL, block->exit_pos}, block->value);
    }
}
