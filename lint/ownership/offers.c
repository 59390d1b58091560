/* An offer is an object that arrives inside an event, such as the new id of a connection request.
 * It is born when a path learns what the event is, and must be accepted, kept or released. */
#include "lint/ownership/offers.h"

#include <string.h>

#include "lint/ownership/create.h"
#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/release.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/summary.h"

enum {
    TEST_DEPTH = 3
};

bool is_offer(struct path *path, const struct life_kind *kind, struct value record)
{
    const struct life_offer *offer = kind->offer;
    struct value selector = path_member(path, record, &offer->pointer, offer->selector);

    return selector.id && path_in_range(path, selector, offer->value, offer->value) == ANSWER_YES;
}

static bool receive(struct track *track, struct path *path, const struct life_kind *kind,
                    struct value record, struct spot spot, struct object *out)
{
    const struct life_offer *offer = kind->offer;
    struct location location;
    struct value value;

    if (!path_locate(path, record, &offer->pointer, offer->object, &location))
        return false;
    value = path_load(path, &location);
    if (object_at(track, path, value, out) || !path_assume_valid(path, value))
        return false;
    *out = (struct object){value, OBJECT_LIVE, FLAG_OFFERED, kind,
                           site_at(track, spot, NULL, kind, 0)};
    out->history = (struct history){.type = location.type, .created = spot, .host = record};
    forget_earlier_rounds(track, path, out->site);
    clear_members(path, value, location.type, &offer->empty);
    object_put(path, out);
    summary_on_offer(track, path, out);
    return true;
}

static void find_selector(struct track *track, struct path *path, struct value tested,
                          struct spot spot, unsigned depth)
{
    struct origin origin = value_origin(path, tested);
    const struct life_kind *kind;
    struct object object;

    if (origin.kind == ORIGIN_OPERATOR && depth < TEST_DEPTH) {
        find_selector(track, path, origin.left, spot, depth + 1);
        find_selector(track, path, origin.right, spot, depth + 1);
    } else if (origin.kind == ORIGIN_LOAD && origin.field &&
               (kind = life_offered_by(track->api, origin.field))) {
        struct value record =
            path_offset(path, origin.left, origin.offset - (int64_t)(origin.field->bit_offset / 8));

        if (is_offer(path, kind, record))
            receive(track, path, kind, record, spot, &object);
    }
}

static uint32_t arm_of(const struct ir_body *body, uint32_t block)
{
    while (!body->blocks[block].insn_count && body->blocks[block].exit == IR_JUMP &&
           body->blocks[block].origin == IR_FROM_FLOW && body->blocks[block].next[0] > block)
        block = body->blocks[block].next[0];
    return block;
}

/* A label among others only completes the switch: its code is not about an offer. */
static bool shares_arm(const struct ir_body *body, const struct ir_block *block, uint32_t edge)
{
    for (uint32_t i = 0; edge + 1 < block->next_count && i < block->next_count; i++)
        if (i != edge && arm_of(body, block->next[i]) == arm_of(body, block->next[edge]))
            return true;
    return false;
}

void offers_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                    uint32_t edge, struct value tested)
{
    if (track->api->offered.count &&
        (block->exit == IR_BRANCH ||
         (block->exit == IR_SWITCH && !shares_arm(path_frame(path)->body, block, edge))))
        find_selector(track, path, tested,
                      spot_of(path, block->insn_count ? block->insns : NULL, block->exit_pos), 0);
}

/* Only an offer can be refused, so a path that never tested the event learns it here. */
static bool receive_refused(struct track *track, struct path *path, const struct life_kind *kind,
                            struct value value, struct spot spot, struct object *out)
{
    struct origin origin = value_origin(path, value);

    return origin.kind == ORIGIN_LOAD && origin.field && origin.field->owner &&
           strcmp(origin.field->owner, kind->offer->record.name) == 0 &&
           strcmp(origin.field->name, kind->offer->object) == 0 &&
           receive(track, path, kind,
                   path_offset(path, origin.left,
                               origin.offset - (int64_t)(origin.field->bit_offset / 8)),
                   spot, out);
}

void answer_offer(struct track *track, struct path *path, const struct call_event *event,
                  const struct life_call *call)
{
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct value value = operand_value(path, event, &call->object);
    struct object object;

    if (!check_use(track, path, value, USE_ARGUMENT, spot))
        return;
    if (!object_at(track, path, value, &object) &&
        (call->action == ACTION_ACCEPT ||
         !receive_refused(track, path, call->kind, value, spot, &object)))
        return;
    if (object.state != OBJECT_LIVE)
        return;
    if (call->action == ACTION_ACCEPT) {
        if (object.flags & FLAG_OFFERED)
            hand_over(track, path, event, call);
        return;
    }
    /* Whoever refuses it still answers for it, whatever it was shown to before. */
    if (object.flags & FLAG_OFFERED && !object.history.holders) {
        object.flags &= ~(unsigned)FLAG_ESCAPED;
        object.history.escapes = NULL;
    }
    object.flags |= FLAG_REFUSED;
    object.history.tested = spot;
    object_put(path, &object);
}
