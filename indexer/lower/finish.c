/* Turns the builder's graph into a body: empty blocks are bypassed, straight runs are joined, the
 * blocks are put in reverse post-order, and locals that nothing mentions are left out. Every step
 * is linear. */
#include "indexer/lower/finish.h"
#include "indexer/lower/spelling.h"

typedef VEC(struct block *) block_vec;

enum {
    UNSEEN,
    SEEN
};

static bool is_plain_jump(const struct block *block)
{
    return block->ir.exit == IR_JUMP && block->ir.origin == IR_FROM_FLOW;
}

static bool is_passage(const struct block *block)
{
    return is_plain_jump(block) && !block->insns.count && !block->ir.label &&
           block->order == UNSEEN;
}

/* The first block from `start` on that does something. An empty endless loop stays. */
static struct block *destination_of(struct block *start)
{
    struct block *end = start;
    for (; is_passage(end); end = end->next.items[0])
        end->order = SEEN;
    for (struct block *block = start; block->order == SEEN;) {
        struct block *next = block->next.items[0];
        block->order = UNSEEN;
        block->next.items[0] = end;
        block = next;
    }
    return end;
}

static uint32_t rank_of(const struct block *block)
{
    return block->ir.origin == IR_FROM_BREAK ? block->next.items[0]->rank : block->rank;
}

/* Successors are visited from the last in the source, so that the order follows the source and a
 * loop's body comes before what follows the loop. */
static struct block *successor(const struct block *block, size_t index)
{
    bool is_reversed = block->ir.exit == IR_BRANCH &&
                       rank_of(block->next.items[0]) > rank_of(block->next.items[1]);
    return block->next.items[is_reversed ? 1 - index : index];
}
static block_vec post_order(struct builder *b)
{
    struct visit {
        struct block *block;
        size_t left;
    };
    VEC(struct visit) path = {0};
    block_vec order = {0};
    struct block *entry = b->blocks.items[0];
    entry->order = SEEN;
    VEC_PUSH(&path, (struct visit){entry, entry->next.count});
    while (path.count) {
        struct visit *top = &VEC_LAST(&path);
        if (!top->left) {
            VEC_PUSH_IN(b->arena, &order, top->block);
            path.count--;
            continue;
        }
        struct block *next = successor(top->block, --top->left);
        next->entries++;
        if (next->order == UNSEEN) {
            next->order = SEEN;
            VEC_PUSH(&path, (struct visit){next, next->next.count});
        }
    }
    VEC_FREE(&path);
    return order;
}

static void absorb_successors(struct builder *b, struct block *block)
{
    while (is_plain_jump(block)) {
        struct block *next = block->next.items[0];
        if (next->entries != 1 || next->ir.label || next == block)
            return;
        VEC_EACH (insn, &next->insns)
            VEC_PUSH_IN(b->arena, &block->insns, *insn);
        const char *label = block->ir.label;
        block->ir = next->ir;
        block->ir.label = label;
        block->next = next->next;
        next->entries = 0;
    }
}

static void drop_idle_branch(struct block *block)
{
    if (block->ir.exit != IR_BRANCH || block->next.items[0] != block->next.items[1] ||
        block->ir.value->kind != IR_LOCAL || block->ir.origin == IR_FROM_IF)
        return;
    block->ir.exit = IR_JUMP;
    block->ir.origin = IR_FROM_FLOW;
    block->ir.value = NULL;
    block->next.count = 1;
}

static block_vec live_blocks(struct builder *b)
{
    VEC_EACH (block, &b->blocks) {
        (*block)->entries = 0;
        VEC_EACH (next, &(*block)->next)
            *next = destination_of(*next);
        drop_idle_branch(*block);
    }
    b->blocks.items[0]->entries = 1;
    block_vec reversed = post_order(b), live = {0};
    for (size_t i = reversed.count; i-- > 0;) {
        struct block *block = reversed.items[i];
        if (block->entries) {
            absorb_successors(b, block);
            VEC_PUSH_IN(b->arena, &live, block);
        }
    }
    return live;
}

/* One block of the calls that cannot run, but for those that a macro rules out by itself. */
static struct block *dead_calls(struct builder *b)
{
    struct block *dead = ARENA_NEW(b->arena, struct block);
    dead->ir.exit = IR_UNREACHABLE;
    VEC_EACH (block, &b->blocks) {
        if ((*block)->order != UNSEEN)
            continue;
        VEC_EACH (insn, &(*block)->insns) {
            if (insn->kind != IR_CALL || insn->call->is_cleanup ||
                (insn->call->from_macro && map_find(&b->folded_at, position_key(insn->pos))))
                continue;
            VEC_PUSH_IN(b->arena, &dead->insns, *insn);
            dead->ir.exit_pos = insn->pos;
        }
    }
    return dead;
}

static void store_blocks(struct builder *b, const block_vec *blocks)
{
    struct ir_body *body = b->body;
    body->block_count = (uint32_t)blocks->count;
    body->blocks = ARENA_ARRAY(b->arena, struct ir_block, blocks->count);
    for (uint32_t i = 0; i < body->block_count; i++)
        blocks->items[i]->order = i;
    for (uint32_t i = 0; i < body->block_count; i++) {
        const struct block *block = blocks->items[i];
        struct ir_block *stored = &body->blocks[i];
        *stored = block->ir;
        stored->insns = block->insns.items;
        stored->insn_count = (uint32_t)block->insns.count;
        stored->next_count = (uint32_t)block->next.count;
        stored->next = ARENA_ARRAY(b->arena, uint32_t, block->next.count);
        for (uint32_t j = 0; j < stored->next_count; j++) {
            stored->next[j] = block->next.items[j]->order;
            if (stored->next[j] <= i)
                body->blocks[stored->next[j]].is_loop_head = true;
        }
    }
}

struct local_census {
    struct builder *builder;
    struct map uses; /* the nodes, since they may be shared */
    bool *is_used;
};

static void note_use(void *context, const struct ir_expr *expr)
{
    struct local_census *census = context;
    const struct ir_expr *object = expr->kind == IR_ADDRESS ? ir_root(expr->left) : NULL;
    if (object && object->kind == IR_LOCAL)
        census->builder->locals.items[object->local].ir.address_taken = true;
    if (expr->kind == IR_LOCAL) {
        census->is_used[expr->local] = true;
        map_put(&census->uses, (uintptr_t)expr, (void *)expr);
    }
}

static void store_locals(struct builder *b)
{
    struct ir_body *body = b->body;
    struct local_census census = {b, .is_used = ARENA_ARRAY(b->arena, bool, b->locals.count)};
    for (uint32_t i = 0; i < body->block_count; i++)
        ir_walk_block(&body->blocks[i], note_use, &census);

    uint32_t *numbers = ARENA_ARRAY(b->arena, uint32_t, b->locals.count);
    body->locals = ARENA_ARRAY(b->arena, struct ir_local, b->locals.count);
    for (size_t i = 0; i < b->locals.count; i++) {
        numbers[i] = body->local_count;
        if (census.is_used[i] || i < body->param_count)
            body->locals[body->local_count++] = b->locals.items[i].ir;
    }
    MAP_EACH (entry, &census.uses) {
        struct ir_expr *use = entry->value;
        use->local = numbers[use->local];
    }
    map_free(&census.uses);
}

void finish_body(struct builder *b)
{
    block_vec blocks = live_blocks(b);
    b->body->reachable_count = (uint32_t)blocks.count;
    forward_values(b, blocks.items, blocks.count);
    struct block *dead = dead_calls(b);
    if (dead->insns.count)
        VEC_PUSH_IN(b->arena, &blocks, dead);
    store_blocks(b, &blocks);
    store_locals(b);
    ir_link_definitions(b->body);
}
