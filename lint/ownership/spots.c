#include "lint/ownership/spots.h"

#include <string.h>

#include "base/hash.h"
#include "ir/walk.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"

struct spot spot_of(const struct path *path, const struct ir_insn *insn, struct ir_pos pos)
{
    return (struct spot){path_frame(path), pos, insn, path_trace(path)};
}

uint64_t frame_key(const struct frame *frame)
{
    uint64_t key = 1;

    for (; frame->caller; frame = frame->caller)
        key = hash_number(key, (uintptr_t)frame->call);
    return key;
}

uint64_t spot_key(struct spot spot)
{
    return hash_number(hash_bytes(frame_key(spot.frame), &spot.pos, sizeof spot.pos),
                       (uintptr_t)spot.insn);
}

static struct spot calling_spot(struct spot spot)
{
    return (struct spot){spot.frame->caller, spot.frame->call->pos, spot.frame->call, spot.trace};
}

uint64_t lasting_key(struct spot spot)
{
    return hash_number(spot.frame->caller ? lasting_key(calling_spot(spot)) : 0,
                       code_key(spot.frame->body, spot.insn, spot.pos));
}

bool spot_seen_from(struct spot spot, const struct frame *frame, struct spot *out)
{
    if (!spot.frame)
        return false;
    while (spot.frame->depth > frame->depth)
        spot = calling_spot(spot);
    *out = spot;
    return spot.frame->depth == frame->depth && frame_key(spot.frame) == frame_key(frame);
}

struct spot spot_beside(struct spot spot, struct spot other)
{
    struct spot ignored;

    while (spot.frame->caller && !spot_seen_from(other, spot.frame, &ignored))
        spot = calling_spot(spot);
    return spot;
}

struct spot spot_outside_wrappers(struct spot spot)
{
    while (spot.frame->caller && ir_is_wrapper(spot.frame->body))
        spot = calling_spot(spot);
    return spot;
}

struct code_place spot_place(struct spot spot)
{
    return code_place_on_path(spot.frame, spot.pos);
}

const struct ir_block *block_of(const struct ir_body *body, const struct ir_insn *insn)
{
    for (uint32_t b = 0; insn && b < body->reachable_count; b++) {
        const struct ir_block *block = &body->blocks[b];

        if ((uintptr_t)insn - (uintptr_t)block->insns < block->insn_count * sizeof *insn)
            return block;
    }
    return NULL;
}

bool spot_lies_in_loop(struct spot spot, const struct frame *frame, const struct ir_block *head,
                       const struct ir_block *latch)
{
    const struct ir_block *block =
        spot_seen_from(spot, frame, &spot) ? block_of(frame->body, spot.insn) : NULL;

    return block && block >= head && block <= latch;
}

/* Blocks are in reverse post-order, so each sweep settles one level of loops. */
void mark_blocks_leading_to(const struct ir_body *body, const struct ir_block *target,
                            const struct ir_block *barrier, bool *flags)
{
    bool has_changed = target != NULL;

    if (target)
        flags[target - body->blocks] = true;
    while (has_changed) {
        has_changed = false;
        for (uint32_t b = body->reachable_count; b-- > 0;) {
            const struct ir_block *block = &body->blocks[b];

            for (uint32_t i = 0; block != barrier && !flags[b] && i < block->next_count; i++)
                if (flags[block->next[i]])
                    flags[b] = has_changed = true;
        }
    }
}

/* Blocks are in reverse post-order, so one sweep follows both arms. */
bool arm_ends_in_jump(const struct track *track, const struct step *branch)
{
    enum {
        TAKEN = 1,
        OTHER = 2
    };
    const struct ir_body *body = branch->frame->body;
    uint8_t *arms = ARENA_ARRAY(track->arena, uint8_t, body->block_count);

    arms[branch->block->next[branch->edge]] |= TAKEN;
    arms[branch->block->next[!branch->edge]] |= OTHER;
    for (uint32_t b = 0; b < body->reachable_count; b++) {
        const struct ir_block *block = &body->blocks[b];
        bool is_jump = block->origin == IR_FROM_GOTO ||
                       (block->origin == IR_FROM_RETURN && !branch->frame->depth);

        if (arms[b] == (TAKEN | OTHER) || (arms[b] == TAKEN && !is_jump && !block->next_count))
            return false;
        if (arms[b] == TAKEN && is_jump)
            continue;
        for (uint32_t i = 0; i < block->next_count; i++) {
            if (arms[b] == TAKEN && block->next[i] <= b)
                return false;
            arms[block->next[i]] |= arms[b];
        }
    }
    return true;
}

static bool is_plain_test(const struct ir_body *body, const struct ir_expr *test,
                          const char *pointer)
{
    const struct ir_local *local;

    test = ir_defining(body, test);
    if (test->kind == IR_NOT || ((test->kind == IR_EQ || test->kind == IR_NE) &&
                                 ir_strip_casts(test->right)->kind == IR_CONST))
        return is_plain_test(body, test->left, pointer);
    if (test->kind == IR_MEMBER)
        return pointer && strcmp(test->field->name, pointer) == 0;
    local = test->kind == IR_LOCAL ? &body->locals[test->local] : NULL;
    if (local && test->local < body->param_count)
        return local->type->kind == IR_TYPE_POINTER;
    return local && !local->name && local->definition && local->definition->kind == IR_CALL &&
           local->definition->call->arg_count == 1 && ir_is_integer(local->type) &&
           ir_strip_casts(local->definition->call->args[0])->kind == IR_MEMBER;
}

bool spot_is_unconditional(const struct track *track, struct spot spot, const char *pointer)
{
    const struct ir_body *body = spot.frame->body;
    bool *leads = ARENA_ARRAY(track->arena, bool, body->block_count);
    const struct ir_block *target = block_of(body, spot.insn);

    mark_blocks_leading_to(body, target, NULL, leads);
    for (uint32_t b = 0; b < body->reachable_count; b++) {
        const struct ir_block *block = &body->blocks[b];

        for (uint32_t i = 0; leads[b] && block != target && i < block->next_count; i++)
            if (!leads[block->next[i]] &&
                (block->exit != IR_BRANCH || !is_plain_test(body, block->value, pointer)))
                return false;
    }
    return target &&
           (!spot.frame->caller || spot_is_unconditional(track, calling_spot(spot), pointer));
}

bool verdict_begin(struct track *track, struct verdict *verdict, enum life_fault fault,
                   const struct life_kind *kind, struct spot spot, uint64_t variant)
{
    const struct lint_rule *rule = track->api->rules[fault][kind->index];

    *verdict = (struct verdict){.finding = {rule, spot_place(spot), .doubt = track->doubt}};
    return rule && finding_is_wanted(&verdict->finding) &&
           map_add(&track->task->seen,
                   hash_number(hash_number(spot_key(spot), 2 * fault + track->doubt.is_grave),
                               variant));
}

static bool leads_back_to(const struct step *step, const struct step *earlier)
{
    while (step && step != earlier)
        step = step->previous;
    return step != NULL;
}

void verdict_step(struct track *track, struct verdict *verdict, const struct step **since,
                  struct spot spot, const char *text)
{
    /* After a join, the history and the trace may be those of different paths. */
    if (verdict->finding.steps.count && (!*since || leads_back_to(spot.trace, *since)))
        witness_add_trace(&verdict->finding.steps, track->arena, *since, spot.trace);
    if (text)
        witness_add(&verdict->finding.steps, track->arena, spot_place(spot), "%s", text);
    *since = spot.trace;
}

void verdict_step_created(struct track *track, struct verdict *verdict, const struct step **since,
                          const struct object *object)
{
    const char *title = object_title(track, object), *text;

    if (!object->site)
        return;
    if (object->state == OBJECT_FAILED)
        text =
            arena_printf(track->arena, "'%s' fails here", call_name(object->site->spot.insn->call));
    else if (object->kind->is_event || !object->site->call)
        text = arena_printf(track->arena, "%s arrives here", title);
    else
        text = arena_printf(track->arena, "%s is created here", title);
    verdict_step(track, verdict, since, object->history.created, text);
}
