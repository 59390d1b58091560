#include "analyzers/solve/member_facts.h"

#include "analyzers/solve/site_locks.h"
#include "base/hash.h"
#include "db/accesses.h"
#include "ir/walk.h"

struct collector {
    const struct program *program;
    struct body_accesses found;
    struct map states; /* their numbers from 1, by their hash */
    const struct stretch *stretch;
    uint32_t state; /* of `stretch`, from 1; 0 until an access needs it */
    struct ir_pos pos;
    struct arena arena;
};

static access_lock_vec name_locks(struct collector *collector, const struct site_lock *locks,
                                  uint32_t count, uint64_t *hash)
{
    access_lock_vec named = {0};

    for (uint32_t i = 0; i < count; i++) {
        const struct named_lock lock =
            lock_name(collector->program, &locks[i].lock, &collector->arena);

        VEC_PUSH_IN(&collector->arena, &named,
                    (struct access_lock){lock.key, lock.class, locks[i].is_certain});
        *hash = hash_string(hash_string(*hash + locks[i].is_certain, lock.key), lock.class);
    }
    *hash = hash_number(*hash, count);
    return named;
}

static uint32_t current_state(struct collector *collector)
{
    const struct stretch *stretch = collector->stretch;
    uint64_t hash = 0;

    if (collector->state)
        return collector->state - 1;
    struct lock_state state = {name_locks(collector, stretch->held, stretch->held_count, &hash)};

    state.released = name_locks(collector, stretch->released, stretch->released_count, &hash);
    struct map_entry *known = map_entry(&collector->states, hash);

    if (!known->number) {
        VEC_PUSH_IN(&collector->arena, &collector->found.states, state);
        known->number = (int64_t)collector->found.states.count;
    }
    collector->state = (uint32_t)known->number;
    return collector->state - 1;
}

/* An access of `a.b.c` is one of `b` too. READ_ONCE() and its like go through `*(type *)&x`. */
static void collect(struct collector *collector, const struct ir_expr *expr, enum access_role role,
                    symbol_id callee)
{
    if (!expr || !collector->stretch->is_reached)
        return;
    if (expr->kind == IR_MEMBER && expr->field->symbol) {
        uint32_t state = current_state(collector);

        VEC_PUSH_IN(&collector->arena, &collector->found.accesses,
                    (struct stored_access){expr->field->symbol,
                                           expr->pos.line ? expr->pos : collector->pos, role,
                                           callee, state});
    }
    if (expr->kind == IR_DEREF && ir_strip_casts(expr->left)->kind == IR_ADDRESS)
        collect(collector, ir_strip_casts(expr->left)->left, role, callee);
    else if (expr->kind == IR_MEMBER || expr->kind == IR_INDEX || expr->kind == IR_CAST)
        collect(collector, expr->left, role, callee);
    else if (expr->kind == IR_ADDRESS)
        collect(collector, expr->left, ACCESS_ADDRESS, callee);
    else
        collect(collector, expr->left, ACCESS_READ, 0);
    collect(collector, expr->right, ACCESS_READ, 0);
}

static void enter(struct collector *collector, const struct stretch *stretch)
{
    collector->stretch = stretch;
    collector->state = 0;
}

static void collect_call(struct collector *collector, const struct ir_call *call)
{
    const struct ir_global *callee = ir_callee(call);

    collect(collector, call->callee, ACCESS_READ, 0);
    for (uint32_t i = 0; i < call->arg_count; i++)
        collect(collector, call->args[i], ACCESS_READ, callee ? callee->symbol : 0);
}

struct blob member_facts_make(const struct program *program, const struct ir_body *body,
                              const struct interp_result *result, struct arena *arena)
{
    struct collector collector = {program};
    struct strbuf bytes = {0};
    uint32_t site = 0;

    for (uint32_t i = 0; i < body->reachable_count; i++) {
        const struct ir_block *block = &body->blocks[i];

        enter(&collector, &result->stretches[result->site_count + i]);
        for (uint32_t j = 0; j < block->insn_count; j++) {
            const struct ir_insn *insn = &block->insns[j];

            collector.pos = insn->pos;
            if (insn->kind == IR_CALL) {
                collect_call(&collector, insn->call);
                enter(&collector, &result->stretches[site++]);
            }
            collect(&collector, insn->value, ACCESS_READ, 0);
            collect(&collector, insn->target, ACCESS_WRITE, 0);
        }
        collector.pos = block->exit_pos;
        collect(&collector, block->value, ACCESS_READ, 0);
    }
    if (collector.found.accesses.count)
        accesses_encode(&bytes, &collector.found);
    map_free(&collector.states);
    arena_free(&collector.arena);
    return blob_finish(&bytes, arena);
}
