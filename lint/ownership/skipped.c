/* Each path that frees a holder is noted with the members that it has released. They are compared
 * after the run, since only another path shows that a member was there to release. */
#include "lint/ownership/skipped.h"

#include "lint/ownership/objects.h"
#include "lint/ownership/spots.h"

enum {
    DISPOSAL_LIMIT = 32
};

struct released_member {
    uint64_t route;
    struct object object;
};

struct disposal {
    value_id holder;
    const struct step *jump; /* the last `goto` of the run's own body, if a call failed before it */
    VEC(struct released_member) members;
};

/* A call that is given the whole holder may release its members when it fails. */
static bool tests_call_on_part(const struct step *test)
{
    const struct ir_block *block = test->block;
    const struct ir_insn *last = NULL;

    for (uint32_t i = 0; i < block->insn_count; i++)
        if (block->insns[i].kind == IR_CALL)
            last = &block->insns[i];
    for (uint32_t i = 0; last && i < last->call->arg_count; i++)
        if (ir_strip_casts(last->call->args[i])->kind == IR_LOCAL)
            return false;
    return last && last->target;
}

/* The branch that decides whether the jump is made; or NULL. */
static const struct step *test_before(const struct step *jump)
{
    for (const struct step *step = jump->previous; step; step = step->previous)
        if (step->kind == STEP_BRANCH && !step->frame->depth && step->block->exit == IR_BRANCH &&
            step->block->next[step->edge] == jump->block - step->frame->body->blocks)
            return step;
    return NULL;
}

static const struct step *jump_after_failure(const struct path *path)
{
    for (const struct step *step = path_trace(path); step; step = step->previous)
        if (step->kind == STEP_BRANCH && !step->frame->depth && step->block->origin == IR_FROM_GOTO)
            return test_before(step) && tests_call_on_part(test_before(step)) ? step : NULL;
    return NULL;
}

void skipped_on_free(struct track *track, struct path *path, struct value memory)
{
    struct disposal disposal = {memory.id};
    struct object object;

    /* A constructor that unwinds skips what it has not made yet. */
    if (path_frame(path)->depth || !path_is_exact(path) || track->api->is_general ||
        value_origin(path, memory).kind == ORIGIN_CALL || track->disposals.count == DISPOSAL_LIMIT)
        return;
    EACH_OBJECT (object, track, path)
        VEC_EACH (link, &object.history.links)
            if (object.state == OBJECT_RELEASED && !object.site && link->base == memory.id &&
                object.history.released.insn->kind == IR_CALL)
                VEC_PUSH_IN(track->arena, &disposal.members,
                            (struct released_member){link->route, object});
    disposal.jump = jump_after_failure(path);
    if (disposal.members.count)
        VEC_PUSH_IN(track->arena, &track->disposals,
                    arena_copy(track->arena, &disposal, sizeof disposal));
}

/* The test's other way leads to the release, and no path through the jump makes up for it. */
static bool is_skipped(struct track *track, const struct step *jump, const struct object *member)
{
    const struct ir_body *body = jump->frame->body;
    const struct step *test = test_before(jump);
    bool *leads = ARENA_ARRAY(track->arena, bool, body->block_count);
    struct spot release;

    if (!spot_seen_from(member->history.released, jump->frame, &release))
        return false;
    mark_blocks_leading_to(body, block_of(body, release.insn), NULL, leads);
    if (leads[jump->block - body->blocks] || !leads[test->block->next[!test->edge]])
        return false;
    VEC_EACH (disposal, &track->disposals)
        VEC_EACH (other, &(*disposal)->members)
            if ((*disposal)->jump && (*disposal)->jump->block == jump->block &&
                other->object.kind == member->kind && other->object.value.id == member->value.id)
                return false;
    return true;
}

static void report(struct track *track, const struct disposal *failed, const struct object *member)
{
    const struct spot at = {failed->jump->frame, failed->jump->block->exit_pos, NULL, failed->jump};
    const struct object *used = NULL;
    struct verdict verdict;

    VEC_EACH (other, &failed->members)
        if (member->kind->before & kind_bit(other->object.kind))
            used = &other->object;
    if (!verdict_begin(track, &verdict, used ? FAULT_ORDER : FAULT_LEAK,
                       used ? used->kind : member->kind, at, 0))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "this jump skips the release of %s, and %s all the same",
                     object_title(track, member),
                     used ? arena_printf(track->arena, "%s, which it uses, is released",
                                         object_title(track, used))
                          : "its holder is freed");
    verdict.finding.advice = "Release it on this path too.";
    witness_add(&verdict.finding.steps, track->arena, spot_place(member->history.released),
                "the other paths release it here");
    verdict_add(track->task, &verdict);
}

static bool has_route(const struct disposal *disposal, uint64_t route)
{
    VEC_EACH (member, &disposal->members)
        if (member->route == route)
            return true;
    return false;
}

/* It releases another of that kind than the full path does, or by a call that takes more along. */
static bool goes_another_way(const struct track *track, const struct disposal *failed,
                             const struct disposal *full, const struct life_kind *kind)
{
    VEC_EACH (member, &failed->members) {
        const struct ir_call *call = member->object.history.released.insn->call;
        const struct life_call *release = life_call_of(track->api, call, ir_callee(call));

        if ((member->object.kind == kind && !has_route(full, member->route)) || !release ||
            release->with.count)
            return true;
    }
    return false;
}

static void compare(struct track *track, const struct disposal *failed, const struct disposal *full)
{
    VEC_EACH (member, &full->members)
        if (!has_route(failed, member->route) && is_skipped(track, failed->jump, &member->object) &&
            !goes_another_way(track, failed, full, member->object.kind))
            report(track, failed, &member->object);
}

void skipped_judge(struct track *track)
{
    VEC_EACH (failed, &track->disposals)
        VEC_EACH (full, &track->disposals)
            if ((*failed)->jump && !(*full)->jump && (*failed)->holder == (*full)->holder)
                compare(track, *failed, *full);
}
