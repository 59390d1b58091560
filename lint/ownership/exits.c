/* Exits of one function that follow one another with no release between them are mended together,
 * by a common label or an earlier release. An exit past a release is a slip of its own. */
#include "lint/ownership/exits.h"

#include "lint/ownership/objects.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/traits.h"

static bool is_groupable(const struct candidate *candidate)
{
    return candidate->is_reported && !candidate->obstacles.count &&
           !(candidate->object.flags & (FLAG_ABOUT_ANOTHER | FLAG_REFUSED));
}

static bool has_release_between(const struct candidate *a, const struct candidate *b)
{
    struct spot seen;

    VEC_EACH (release, &a->object.site->settlements)
        if (spot_seen_from(*release, a->blame.frame, &seen) &&
            (seen.pos.line < a->blame.pos.line) != (seen.pos.line < b->blame.pos.line))
            return true;
    return false;
}

/* A constructor that releases nothing when it fails has one fault, whatever it makes. */
static bool lacks_unwinding(struct track *track, const struct candidate *candidate)
{
    return candidate->is_partial && candidate->reach == REACH_LOST &&
           !candidate->object.kind->is_event && !traits_of(track, track->task->body)->releases;
}

/* A caller may clean up after one result and not after another, so those are judged apart. */
static bool share_cause(struct track *track, const struct candidate *a, const struct candidate *b)
{
    return is_groupable(a) && is_groupable(b) &&
           (a->object.site == b->object.site ||
            (lacks_unwinding(track, a) && lacks_unwinding(track, b) &&
             track->api->rules[FAULT_LEAK][a->object.kind->index] ==
                 track->api->rules[FAULT_LEAK][b->object.kind->index])) &&
           frame_key(a->blame.frame) == frame_key(b->blame.frame) &&
           (a->ending == b->ending || (a->reach == REACH_LOST && b->reach == REACH_LOST)) &&
           !has_release_between(a, b);
}

/* The test that leads to the exit is about what a call has just returned. */
static bool follows_call(const struct candidate *candidate)
{
    const struct step *step = candidate->blame.trace;

    while (step && (step->kind != STEP_BRANCH || step->block->next_count < 2))
        step = step->previous;
    for (uint32_t i = 0; step && i < step->block->insn_count; i++)
        if (step->block->insns[i].kind == IR_CALL && step->block->insns[i].target)
            return true;
    return false;
}

/* The exit most likely to be taken leads: a success, else a failure that is no call's. */
static uint64_t rank_of(const struct candidate *candidate, unsigned failing)
{
    bool fails = failing & 1U << candidate->ending;
    unsigned rarity = !fails                                                         ? 0
                      : candidate->object.kind->is_event && !follows_call(candidate) ? 1
                                                                                     : 2;

    return (uint64_t)(candidate->is_note * 3 + rarity) << 32 | candidate->blame.pos.line;
}

void exits_group(struct track *track, unsigned failing)
{
    /* Under that convention each failure has a label of its own to jump to. */
    if (track->api->failure_undoes)
        return;
    VEC_EACH (candidate, &track->candidates) {
        const struct candidate *best = *candidate;

        VEC_EACH (other, &track->candidates)
            if (share_cause(track, *candidate, *other) &&
                rank_of(*other, failing) < rank_of(best, failing))
                best = *other;
        if (best->blame.pos.line != (*candidate)->blame.pos.line)
            (*candidate)->leader = best;
    }
    VEC_EACH (candidate, &track->candidates)
        (*candidate)->is_note |= (*candidate)->leader != NULL;
}

void exits_add_steps(struct track *track, const struct candidate *leader,
                     struct lint_finding *finding)
{
    for (uint32_t line = 0;;) {
        const struct candidate *next = NULL;

        VEC_EACH (other, &track->candidates)
            if ((*other)->leader && (*other)->leader->object.site == leader->object.site &&
                spot_key((*other)->leader->blame) == spot_key(leader->blame) &&
                (*other)->blame.pos.line > line &&
                (!next || (*other)->blame.pos.line < next->blame.pos.line))
                next = *other;
        if (!next)
            return;
        line = next->blame.pos.line;
        witness_add(&finding->steps, track->arena, spot_place(next->blame),
                    "this exit loses %s too", object_title(track, &next->object));
    }
}
