/* Loops are found by walking back from each back edge, and their blocks are moved together, so that
 * a round of a loop does not run the code after it. The loops that the solver uses are then read
 * off that order alone, which makes them right for any graph, irreducible ones included.
 *
 * A local lives until its last mention, or to the end of a loop that it is carried into. Exact
 * liveness would be quadratic, so only 64 locals have it. Dropping a local early loses facts and
 * is never wrong. */
#include "analyzers/interp/shape.h"

#include "ir/walk.h"

enum {
    NO_BLOCK = UINT32_MAX,
    TRACKED_LOCALS = 64,
    LIVENESS_ROUNDS = 8,
};

typedef VEC(uint32_t) block_vec;

struct builder {
    const struct ir_body *body;
    struct shape *shape;
    struct arena scratch;
    block_vec *sources;   /* the predecessors of each block */
    uint32_t *around;     /* by rank: the head of the innermost loop, or NO_BLOCK */
    uint32_t *outer;      /* by a head's rank: that of the loop around it */
    uint32_t *first_rank; /* by local: 1 + the rank of its first mention; 0 for a parameter */
    uint32_t *last_rank;
    uint32_t rank, step;
    uint64_t reads;
};

static uint32_t *block_numbers(struct builder *builder, uint32_t count, uint32_t initial)
{
    uint32_t *numbers = ARENA_ARRAY(&builder->scratch, uint32_t, count);
    for (uint32_t i = 0; initial && i < count; i++)
        numbers[i] = initial;
    return numbers;
}

static uint32_t outermost(uint32_t *group, uint32_t block)
{
    uint32_t top = block;
    while (group[top] != NO_BLOCK)
        top = group[top];
    while (block != top) {
        uint32_t next = group[block];
        group[block] = top;
        block = next;
    }
    return top;
}

static void order_blocks(struct builder *builder)
{
    uint32_t count = builder->body->reachable_count;
    uint32_t *parent = block_numbers(builder, count, NO_BLOCK);
    uint32_t *group = block_numbers(builder, count, NO_BLOCK);
    uint32_t *size = block_numbers(builder, count, 1);
    block_vec work = {0};
    for (uint32_t head = count; head--;) {
        VEC_EACH (source, &builder->sources[head])
            if (*source > head)
                VEC_PUSH_IN(&builder->scratch, &work, *source);
        while (work.count) {
            uint32_t member = outermost(group, work.items[--work.count]);
            if (member <= head)
                continue;
            parent[member] = group[member] = head;
            size[head] += size[member];
            VEC_EACH (source, &builder->sources[member])
                VEC_PUSH_IN(&builder->scratch, &work, *source);
        }
    }
    uint32_t *next_rank = group;
    uint32_t next_top_rank = 0;
    for (uint32_t block = 0; block < count; block++) {
        uint32_t *next = parent[block] == NO_BLOCK ? &next_top_rank : &next_rank[parent[block]];
        builder->shape->blocks[block].rank = *next;
        builder->shape->order[*next] = block;
        next_rank[block] = *next + 1;
        *next += size[block];
    }
}

static struct block_shape *ranked(const struct builder *builder, uint32_t rank)
{
    return &builder->shape->blocks[builder->shape->order[rank]];
}

static void find_loops(struct builder *builder)
{
    uint32_t count = builder->body->reachable_count;
    block_vec later_heads = {0};
    builder->outer = block_numbers(builder, count, NO_BLOCK);
    for (uint32_t rank = count; rank--;) {
        struct block_shape *head = ranked(builder, rank);
        VEC_EACH (source, &builder->sources[builder->shape->order[rank]]) {
            uint32_t from = builder->shape->blocks[*source].rank;
            if (from >= rank && from >= head->loop_end) {
                head->is_loop_head = true;
                head->loop_end = from;
            }
        }
        if (!head->is_loop_head)
            continue;
        for (; later_heads.count && VEC_LAST(&later_heads) <= head->loop_end; later_heads.count--) {
            builder->outer[VEC_LAST(&later_heads)] = rank;
            if (ranked(builder, VEC_LAST(&later_heads))->loop_end > head->loop_end)
                head->loop_end = ranked(builder, VEC_LAST(&later_heads))->loop_end;
        }
        VEC_PUSH_IN(&builder->scratch, &later_heads, rank);
    }
    builder->around = block_numbers(builder, count, NO_BLOCK);
    for (uint32_t rank = 0, loop = NO_BLOCK; rank < count; rank++) {
        while (loop != NO_BLOCK && ranked(builder, loop)->loop_end < rank)
            loop = builder->outer[loop];
        builder->around[rank] = loop = ranked(builder, rank)->is_loop_head ? rank : loop;
    }
}

static void note_mention(void *context, const struct ir_expr *expr)
{
    struct builder *builder = context;
    if (expr->kind != IR_LOCAL)
        return;
    builder->shape->locals[expr->local].last_step = builder->step;
    builder->last_rank[expr->local] = builder->rank;
    if (!builder->first_rank[expr->local] && expr->local >= builder->body->param_count)
        builder->first_rank[expr->local] = builder->rank + 1;
}

static bool counts_from(const struct ir_body *body, const struct ir_expr *value, uint32_t local)
{
    value = ir_strip_casts(value);
    if (value->kind != IR_ADD && value->kind != IR_SUB && value->kind != IR_POINTER_ADD)
        return false;
    const struct ir_expr *from = ir_strip_casts(value->left);
    const struct ir_insn *copy =
        from->kind == IR_LOCAL ? body->locals[from->local].definition : NULL;
    if (copy && copy->kind == IR_ASSIGN)
        from = copy->value;
    return from->kind == IR_LOCAL && from->local == local;
}

static void number_steps(struct builder *builder)
{
    const struct ir_body *body = builder->body;
    builder->first_rank = block_numbers(builder, body->local_count, 0);
    builder->last_rank = block_numbers(builder, body->local_count, 0);
    for (builder->rank = 0; builder->rank < body->reachable_count; builder->rank++) {
        const struct ir_block *block = &body->blocks[builder->shape->order[builder->rank]];
        ranked(builder, builder->rank)->first_step = ++builder->step;
        for (uint32_t i = 0; i < block->insn_count; i++, builder->step++) {
            const struct ir_insn *insn = &block->insns[i];
            ir_walk_insn(insn, note_mention, builder);
            const struct ir_expr *written = insn->target ? ir_root(insn->target) : NULL;
            if (!written || written->kind != IR_LOCAL)
                continue;
            struct local_shape *local = &builder->shape->locals[written->local];
            local->is_assigned = true;
            local->is_counter |=
                insn->kind == IR_ASSIGN && counts_from(body, insn->value, written->local);
        }
        ir_walk_expr(block->value, note_mention, builder);
    }
    builder->shape->step_count = builder->step;

    for (uint32_t local = 0; local < body->local_count; local++) {
        builder->shape->locals[local].is_assigned |= body->locals[local].address_taken;
        uint32_t *last_step = &builder->shape->locals[local].last_step;
        uint32_t loop = *last_step ? builder->around[builder->last_rank[local]] : NO_BLOCK;
        for (; loop != NO_BLOCK && builder->first_rank[local] <= loop;
             loop = builder->outer[loop]) {
            uint32_t end = builder->shape->order[ranked(builder, loop)->loop_end];
            *last_step = builder->shape->blocks[end].first_step + body->blocks[end].insn_count;
        }
    }
}

static void note_read(void *context, const struct ir_expr *expr)
{
    struct builder *builder = context;
    if (expr->kind == IR_LOCAL)
        builder->reads |= builder->shape->locals[expr->local].live_bit;
}

/* What the block reads before writing it, and what it writes. */
static void scan_block(struct builder *builder, uint32_t index, uint64_t *writes)
{
    const struct ir_block *block = &builder->body->blocks[index];
    builder->reads = 0;
    ir_walk_expr(block->value, note_read, builder);
    for (uint32_t i = block->insn_count; i--;) {
        struct ir_insn insn = block->insns[i];
        if (insn.target && insn.target->kind == IR_LOCAL) {
            builder->reads &= ~builder->shape->locals[insn.target->local].live_bit;
            *writes |= builder->shape->locals[insn.target->local].live_bit;
            insn.target = NULL;
        }
        ir_walk_insn(&insn, note_read, builder);
    }
    builder->shape->blocks[index].live = builder->reads;
}

static void track_liveness(struct builder *builder)
{
    const struct ir_body *body = builder->body;
    struct block_shape *blocks = builder->shape->blocks;
    unsigned tracked = 0;
    for (uint32_t i = 0; i < body->local_count && tracked < TRACKED_LOCALS; i++)
        if (body->locals[i].name && !body->locals[i].from_macro && !body->locals[i].address_taken)
            builder->shape->locals[i].live_bit = UINT64_C(1) << tracked++;
    uint64_t *writes = ARENA_ARRAY(&builder->scratch, uint64_t, body->reachable_count);
    for (uint32_t i = 0; i < body->reachable_count; i++)
        scan_block(builder, i, &writes[i]);
    bool grew = true;
    for (unsigned round = 0; grew && round < LIVENESS_ROUNDS; round++) {
        grew = false;
        for (uint32_t i = body->reachable_count; i--;) {
            for (uint32_t edge = 0; edge < body->blocks[i].next_count; edge++) {
                uint64_t passed = blocks[body->blocks[i].next[edge]].live & ~writes[i];
                grew |= (passed & ~blocks[i].live) != 0;
                blocks[i].live |= passed;
            }
        }
    }
    for (uint32_t i = 0; grew && i < body->reachable_count; i++)
        blocks[i].live = UINT64_MAX;
}

struct shape *shape_of(const struct ir_body *body, struct arena *arena)
{
    struct shape *shape = ARENA_NEW(arena, struct shape);
    shape->order = ARENA_ARRAY(arena, uint32_t, body->reachable_count);
    shape->blocks = ARENA_ARRAY(arena, struct block_shape, body->block_count);
    shape->locals = ARENA_ARRAY(arena, struct local_shape, body->local_count);

    struct builder builder = {.body = body, .shape = shape};
    builder.sources = ARENA_ARRAY(&builder.scratch, block_vec, body->block_count);
    for (uint32_t i = 0; i < body->block_count; i++) {
        const struct ir_block *block = &body->blocks[i];
        shape->blocks[i].first_call = shape->call_count;
        for (uint32_t j = 0; j < block->insn_count; j++)
            shape->call_count += block->insns[j].kind == IR_CALL;
        for (uint32_t edge = 0; i < body->reachable_count && edge < block->next_count; edge++) {
            block_vec *sources = &builder.sources[block->next[edge]];
            VEC_PUSH_IN(&builder.scratch, sources, i);
            shape->blocks[block->next[edge]].is_join = sources->count > 1;
        }
    }
    order_blocks(&builder);
    find_loops(&builder);
    number_steps(&builder);
    track_liveness(&builder);
    arena_free(&builder.scratch);
    return shape;
}
