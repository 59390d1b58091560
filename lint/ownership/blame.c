/* Where a leak is mended: at the jump that took the path past the release. That is the first
 * written jump after the last branch from which another path went on to release the object. */
#include "lint/ownership/blame.h"

#include "lint/ownership/consistency.h"
#include "lint/ownership/spots.h"

typedef VEC(const struct step *) step_vec;

/* The blocks of one frame from which a release can be reached without creating anew. */
struct prospect {
    uint64_t frame;
    bool *leads;
    const struct ir_block *creation;
};

typedef VEC(struct prospect) prospect_vec;

static struct prospect prospect_in(const struct track *track, const struct site *site,
                                   const struct frame *frame, prospect_vec *known)
{
    struct prospect prospect = {frame_key(frame)};
    struct spot spot;

    VEC_EACH (earlier, known)
        if (earlier->frame == prospect.frame)
            return *earlier;
    prospect.leads = ARENA_ARRAY(track->arena, bool, frame->body->block_count);
    if (spot_seen_from(site->spot, frame, &spot))
        prospect.creation = block_of(frame->body, spot.insn);
    VEC_EACH (release, &site->settlements)
        if (spot_seen_from(*release, frame, &spot))
            mark_blocks_leading_to(frame->body, block_of(frame->body, spot.insn), prospect.creation,
                                   prospect.leads);
    VEC_PUSH_IN(track->arena, known, prospect);
    return prospect;
}

static bool turns_away(const struct step *step, const struct prospect *prospect)
{
    const struct ir_block *block = step->block;

    if (prospect->leads[block->next[step->edge]])
        return false;
    for (uint32_t i = 0; i < block->next_count; i++)
        if (prospect->leads[block->next[i]])
            return true;
    return false;
}

static bool is_written_jump(const struct ir_block *block)
{
    return block->origin == IR_FROM_GOTO || block->origin == IR_FROM_CONTINUE ||
           block->origin == IR_FROM_BREAK || block->origin == IR_FROM_RETURN ||
           block->origin == IR_FROM_THROW;
}

static struct spot spot_at_exit(const struct step *step, const struct ir_block *block)
{
    return (struct spot){step->frame, block->exit_pos, NULL, step};
}

/* Follows the frame of steps->items[at] onwards; the steps are latest first. */
static struct spot first_jump_after(const step_vec *steps, size_t at)
{
    const struct step *turn = steps->items[at];
    const struct ir_body *body = turn->frame->body;

    for (size_t i = at + 1; turn->block->exit != IR_MAY_THROW && i-- > 0 &&
                            steps->items[i]->frame->depth >= turn->frame->depth;) {
        const struct step *step = steps->items[i];
        const struct ir_block *block;

        if (step->kind != STEP_BRANCH || step->frame->depth != turn->frame->depth)
            continue;
        block = &body->blocks[step->block->next[step->edge]];
        for (uint32_t hops = 0; hops < body->block_count; hops++) {
            if (is_written_jump(block) || block->exit == IR_RETURN)
                return spot_at_exit(step, block);
            if (block->exit != IR_JUMP || &body->blocks[block->next[0]] <= block)
                break;
            block = &body->blocks[block->next[0]];
        }
    }
    return spot_at_exit(turn, turn->block);
}

static const struct step *last_jump(const step_vec *steps, uint32_t depth,
                                    enum ir_exit_origin origin)
{
    VEC_EACH (step, steps)
        if ((*step)->kind == STEP_BRANCH && (*step)->frame->depth <= depth &&
            (*step)->block->origin == origin)
            return *step;
    return NULL;
}

/* Where the step leads by jumps that nobody wrote, up to the first that goes backwards. */
static const struct ir_block *landing_of(const struct step *step)
{
    const struct ir_block *blocks = step->frame->body->blocks, *from = step->block;
    const struct ir_block *to = &blocks[from->next[step->edge]];

    while (to > from && to->exit == IR_JUMP && to->origin == IR_FROM_FLOW) {
        from = to;
        to = &blocks[to->next[0]];
    }
    return to;
}

/* Once the path is on its way round to the creation, the object's fate is sealed. */
static void keep_first_round(const struct track *track, const struct site *site, step_vec *steps,
                             prospect_vec *prospects)
{
    for (size_t i = steps->count; i-- > 0;) {
        const struct step *step = steps->items[i];
        const struct ir_block *creation;

        if (step->kind != STEP_BRANCH)
            continue;
        creation = prospect_in(track, site, step->frame, prospects).creation;
        if (creation && step->block >= creation && landing_of(step) <= creation) {
            steps->items += i;
            steps->count -= i;
            return;
        }
    }
}

/* Clean-up code finds what is in memory by tests that the run often cannot decide. */
static bool is_doubtful_turn(const struct track *track, const struct object *object,
                             const step_vec *steps, size_t at, struct spot exit)
{
    const struct step *turn = steps->items[at];
    step_vec earlier = {steps->items + at, steps->count - at};

    return object->history.holders && !object->kind->is_event && !(object->flags & FLAG_OFFERED) &&
           (is_unknown_branch(track, turn) || turn->block->origin == IR_FROM_LOOP) &&
           (turn->frame->depth > exit.frame->depth ||
            last_jump(&earlier, exit.frame->depth, IR_FROM_GOTO));
}

struct spot blame_leak(const struct track *track, const struct object *object, struct spot exit,
                       bool is_repeat, bool is_failure)
{
    prospect_vec prospects = {0};
    const struct step *jump;
    step_vec steps = {0};

    for (const struct step *step = exit.trace; step && step != object->history.created.trace;
         step = step->previous)
        VEC_PUSH_IN(track->arena, &steps, step);
    if (object->flags & FLAG_OFFERED && object->history.created.trace)
        VEC_PUSH_IN(track->arena, &steps, object->history.created.trace);
    keep_first_round(track, object->site, &steps, &prospects);
    for (size_t i = 0; i < steps.count; i++) {
        const struct step *step = steps.items[i];
        struct prospect prospect;

        if (step->kind != STEP_BRANCH || step->block->next_count < 2)
            continue;
        prospect = prospect_in(track, object->site, step->frame, &prospects);
        /* A callee that made it and returned it has done no wrong. */
        if (turns_away(step, &prospect) &&
            !(prospect.creation && step->frame->depth > exit.frame->depth &&
              !(object->flags & FLAG_OFFERED) && !is_repeat))
            return is_doubtful_turn(track, object, &steps, i, exit) ? (struct spot){0}
                                                                    : first_jump_after(&steps, i);
    }
    jump = is_repeat    ? last_jump(&steps, exit.frame->depth, IR_FROM_CONTINUE)
           : is_failure ? last_jump(&steps, exit.frame->depth, IR_FROM_GOTO)
                        : NULL;
    VEC_EACH (step, &steps)
        if (!jump && (*step)->kind == STEP_BRANCH && (*step)->frame->depth <= exit.frame->depth &&
            (*step)->block->exit == IR_MAY_THROW && (*step)->edge)
            jump = *step;
    if (jump)
        return spot_at_exit(jump, jump->block);
    return object->flags & FLAG_OFFERED && steps.count && VEC_LAST(&steps)->kind == STEP_BRANCH
               ? first_jump_after(&steps, steps.count - 1)
               : exit;
}
