/* The interpreter forgets a member when a callee might write it, and may then take `if (c->flag)`
 * both ways on one path. For a setting that the run never stores to, such a path is not real. */
#include "lint/ownership/consistency.h"

#include "base/hash.h"
#include "ir/walk.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/traits.h"

static uint64_t stored_key(uint64_t setting)
{
    return hash_string(setting, "stored");
}

void consistency_on_store(struct track *track, const struct ir_expr *lvalue)
{
    if (counter_key(lvalue))
        map_add(&track->task->seen, stored_key(counter_key(lvalue)));
}

/* Equal for tests of one setting against one constant; 0 for any other. `holds` says whether it is
 * the test or its denial. */
static uint64_t test_key(const struct track *track, const struct ir_body *body,
                         const struct ir_expr *test, bool *holds)
{
    uint64_t constant = 0;

    for (test = ir_defining(body, test); test->kind == IR_NOT; *holds = !*holds)
        test = ir_defining(body, test->left);
    if (test->kind == IR_EQ || test->kind == IR_NE || test->kind == IR_AND) {
        const struct ir_expr *right = ir_strip_casts(test->right);

        if (right->kind != IR_CONST)
            return 0;
        constant = right->constant.value * 2 + (test->kind == IR_AND);
        *holds ^= test->kind == IR_EQ;
        test = ir_defining(body, test->left);
    }
    if (!ir_is_integer(test->type) || !counter_key(test) || is_element(test) ||
        map_find(&track->task->seen, stored_key(counter_key(test))))
        return 0;
    return hash_number(counter_key(test), constant);
}

bool trace_is_consistent(const struct track *track, const struct step *trace)
{
    struct map latest = {0};
    bool is_consistent = true;

    for (const struct step *step = trace; step && is_consistent; step = step->previous) {
        bool holds = step->edge == 0;
        const struct step *later;
        uint64_t key;

        if (step->kind != STEP_BRANCH || step->block->exit != IR_BRANCH ||
            step->block->origin == IR_FROM_LOOP)
            continue;
        key = test_key(track, step->frame->body, step->block->value, &holds);
        if (!key)
            continue;
        later = map_get(&latest, key + !holds);
        is_consistent = !later || later->block == step->block;
        map_put(&latest, key + holds, (void *)step);
    }
    map_free(&latest);
    return is_consistent;
}

enum {
    TEST_DEPTH = 4
};

/* Memory that the run has not written, or the answer of a call in a callee. */
static bool is_unknown(const struct track *track, const struct path *path, struct value value,
                       unsigned depth)
{
    struct origin origin = value_origin(path, value);
    struct object object;

    if (!value.id || depth == TEST_DEPTH || object_at(track, path, value, &object))
        return false;
    if (origin.kind == ORIGIN_OPERATOR)
        return is_unknown(track, path, origin.left, depth + 1) ||
               is_unknown(track, path, origin.right, depth + 1);
    return origin.kind == ORIGIN_LOAD || origin.kind == ORIGIN_JOIN ||
           (origin.kind != ORIGIN_CONSTANT && origin.kind != ORIGIN_PARAM &&
            path_frame(path)->caller);
}

void consistency_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                         struct value tested)
{
    const struct step *step = path_trace(path);

    if (step && step->block == block && block->origin != IR_FROM_LOOP &&
        is_unknown(track, path, tested, 0))
        map_add(&track->task->seen, (uintptr_t)step);
}

bool is_unknown_branch(const struct track *track, const struct step *step)
{
    return map_find(&track->task->seen, (uintptr_t)step) != NULL;
}

bool has_unknown_guard(const struct track *track, struct spot spot, struct spot cause,
                       bool counts_pointers)
{
    for (const struct step *step = spot.trace; step && step != cause.trace; step = step->previous) {
        const struct ir_body *body = step->frame->body;
        struct spot effect;
        bool *leads;

        if (step->kind != STEP_BRANCH || !spot_seen_from(spot, step->frame, &effect))
            continue;
        if (step->block->origin == IR_FROM_GOTO)
            return false;
        if (!is_unknown_branch(track, step) ||
            (!counts_pointers && step->block->value->type->kind == IR_TYPE_POINTER))
            continue;
        leads = ARENA_ARRAY(track->arena, bool, body->block_count);
        mark_blocks_leading_to(body, block_of(body, effect.insn), NULL, leads);
        for (uint32_t i = 0; i < step->block->next_count; i++)
            if (!leads[step->block->next[i]])
                return true;
    }
    return false;
}
