/* Users go before what they use. For objects made in this run the relation is known; for others it
 * is what the functions that build such members were seen to do, which is settled at the end. */
#include "lint/ownership/order.h"

#include "base/hash.h"
#include "lint/ownership/classes.h"
#include "lint/ownership/consistency.h"
#include "lint/ownership/events.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/members.h"
#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/spots.h"

/* The two objects of a wrong order; `later` is where the user goes, if it does. */
struct inversion {
    const struct life_kind *kind;
    const char *title;
    struct spot released;
    const struct object *user;
    const struct spot *later;
};

static bool begin_inversion(struct track *track, struct verdict *verdict,
                            const struct inversion *wrong, uint64_t variant)
{
    const struct object *user = wrong->user;
    const char *title = object_title(track, user);
    struct spot at =
        spot_beside(wrong->released, wrong->later ? *wrong->later : user->history.created);
    const struct step *since = NULL;

    /* A summary does not say in which order its function releases. */
    if (wrong->later && spot_key(*wrong->later) == spot_key(wrong->released))
        return false;
    if (!trace_is_consistent(track, (wrong->later ? wrong->later : &wrong->released)->trace) ||
        !verdict_begin(track, verdict, FAULT_ORDER, wrong->kind, at, variant))
        return false;
    verdict->finding.message =
        arena_printf(track->arena, "%s is released while %s still uses it", wrong->title, title);
    /* The later release is then only for what the usual one has left. */
    VEC_EACH (link, &user->history.links)
        if (wrong->later && link->is_direct)
            VEC_PUSH_IN(track->arena, &verdict->unless, fact_goes_first(link, wrong->released));
    verdict->finding.advice = arena_printf(track->arena, "Release %s first.", title);
    verdict_step_created(track, verdict, &since, user);
    verdict_step(track, verdict, &since, wrong->released,
                 arena_printf(track->arena, "%s is released here", wrong->title));
    if (wrong->later)
        verdict_step(track, verdict, &since, *wrong->later,
                     arena_printf(track->arena, "%s is released only here", title));
    /* Several things that go too early are mended by moving one call. */
    if (wrong->later)
        verdict->finding.fault =
            hash_number(code_key(wrong->later->frame->body, wrong->later->insn, wrong->later->pos),
                        (uint64_t)at.frame->body->symbol);
    return true;
}

void report_blocking(struct track *track, const struct object *user, const struct spot *later)
{
    struct inversion wrong = {user->history.blocked_kind, user->history.blocked_name,
                              user->history.blocked, user, later};
    struct verdict verdict;

    if (user->kind->is_event)
        report_held_event(track, user, later);
    else if (begin_inversion(track, &verdict, &wrong, 0))
        verdict_add(track->task, &verdict);
}

/* What was never made is not released too late: the fault is then the use of its host. */
static bool has_failed_on(const struct track *track, const struct path *path,
                          const struct life_kind *kind, struct value host)
{
    struct object object;

    EACH_OBJECT (object, track, path)
        VEC_EACH (used, &object.history.uses)
            if (object.state == OBJECT_FAILED && object.kind == kind && used->id == host.id)
                return true;
    return false;
}

bool order_check_hosts(struct track *track, struct path *path, const struct call_event *event,
                       const struct life_call *call)
{
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct object host, user = {.kind = call->kind};
    struct verdict verdict;

    VEC_EACH (operand, &call->uses) {
        if (!object_at(track, path, operand_value(path, event, operand), &host) ||
            host.state != OBJECT_RELEASED || has_failed_on(track, path, call->kind, host.value))
            continue;
        if (begin_inversion(track, &verdict,
                            &(struct inversion){host.kind, object_title(track, &host),
                                                host.history.released, &user, &spot},
                            0)) {
            VEC_PUSH_IN(track->arena, &verdict.yields_to,
                        claim_of_use(spot_beside(spot, host.history.released)));
            verdict_add(track->task, &verdict);
        }
        path_end(path);
        return false;
    }
    return true;
}

/* One that was made on a host leaves it when the host's member is cleared. */
static bool uses(struct path *path, const struct object *user, const struct object *released)
{
    struct value used = released->value;

    if (user->history.host.id == used.id && !object_is_on_host(user) && user->site->call &&
        released->history.type &&
        path_is_zero(path, path_member(path, used, released->history.type,
                                       user->site->call->object.members)) == ANSWER_YES)
        return false;
    VEC_EACH (value, &user->history.uses)
        if (value->id == used.id)
            return true;
    return false;
}

static bool lies_on_cycle(const struct track *track, struct spot first, struct spot second)
{
    const struct ir_body *body = first.frame->body;
    const struct ir_block *from = block_of(body, second.insn);
    bool *leads = ARENA_ARRAY(track->arena, bool, body->block_count);

    mark_blocks_leading_to(body, block_of(body, first.insn), NULL, leads);
    for (uint32_t i = 0; from && i < from->next_count; i++)
        if (leads[from->next[i]])
            return true;
    return false;
}

/* Each round of a loop works on objects of its own. */
static bool are_in_one_loop(const struct track *track, struct spot earlier, struct spot later)
{
    for (const struct frame *frame = spot_beside(earlier, later).frame; frame;
         frame = frame->caller)
        if (spot_seen_from(earlier, frame, &earlier) && spot_seen_from(later, frame, &later) &&
            lies_on_cycle(track, earlier, later))
            return true;
    return false;
}

/* So does each call of one destructor. */
static bool are_in_twin_calls(struct spot earlier, struct spot later)
{
    uint32_t common = spot_beside(earlier, later).frame->depth;

    for (const struct frame *a = earlier.frame; a->depth > common; a = a->caller)
        for (const struct frame *b = later.frame; b->depth > common; b = b->caller)
            if (a->body == b->body)
                return true;
    return false;
}

/* A user of unknown make is taken to use its direct neighbour of the right kind. */
static void add_guess(struct track *track, const struct inversion *wrong, const struct link *link)
{
    struct verdict verdict;

    if (!begin_inversion(track, &verdict, wrong, link->route))
        return;
    VEC_EACH (other, &wrong->user->history.links)
        if (other->is_direct)
            VEC_PUSH_IN(track->arena, &verdict.unless, fact_filled(other));
    VEC_PUSH_IN(track->arena, &verdict.unless,
                fact_several(wrong->released.frame->body, wrong->kind));
    verdict_add(track->task, &verdict);
}

static void check_foreign_pair(struct track *track, struct path *path, const struct object *user,
                               const struct object *gone, struct spot spot)
{
    struct inversion wrong = {gone->kind, object_title(track, gone), gone->history.released, user,
                              &spot};
    struct origin origin = value_origin(path, gone->value);
    bool is_own_member = origin.kind == ORIGIN_LOAD && origin.left.id == user->value.id;
    link_vec links = gone->site ? links_to(track, path, gone->value) : gone->history.links;
    const struct link *neighbour = NULL;
    struct verdict verdict;
    key_vec needs = {0};

    VEC_EACH (used, &links)
        VEC_EACH (link, &user->history.links)
            if (link->base == used->base) {
                VEC_PUSH_IN(track->arena, &needs, fact_uses(link, used));
                if (link->is_direct && used->is_direct)
                    neighbour = link;
            }
    if ((!is_own_member && !needs.count) || is_replaced_by_owner(track, path, gone) ||
        are_in_twin_calls(wrong.released, spot) ||
        (gone->flags & FLAG_EARLIER_ROUND && are_in_one_loop(track, wrong.released, spot)))
        return;
    if (neighbour && !is_own_member)
        add_guess(track, &wrong, neighbour);
    if (!begin_inversion(track, &verdict, &wrong, spot_key(spot)))
        return;
    if (!is_own_member)
        verdict.needs = needs;
    verdict_add(track->task, &verdict);
}

/* Code that has merely been shown an object leaves it in place, and in the way. */
static bool may_be_released(const struct object *object)
{
    for (const struct escape *escape = object->history.escapes; escape; escape = escape->next)
        if (escape->may_release)
            return true;
    return object->flags & FLAG_ESCAPED && !object->history.host.id;
}

void order_on_release(struct track *track, struct path *path, const struct object *released,
                      struct spot spot)
{
    struct object other;

    if (path_has_flag(path, PATH_REBOUND))
        return;
    if (released->flags & FLAG_BLOCKING)
        report_blocking(track, released, &spot);
    EACH_OBJECT (other, track, path) {
        if (other.state == OBJECT_RELEASED && other.kind == released->kind)
            task_state(track->task, fact_several(other.history.released.frame->body, other.kind));
        if (other.state == OBJECT_RELEASED && !(other.flags & FLAG_EARLIER_ROUND) &&
            other.kind->before & kind_bit(released->kind))
            VEC_EACH (link, &other.history.links)
                task_state(track->task, fact_goes_first(link, spot));
        if (other.state == OBJECT_LIVE && !(other.flags & FLAG_BLOCKING) &&
            !may_be_released(&other) && uses(path, &other, released)) {
            other.flags |= FLAG_BLOCKING;
            other.history.blocked = spot;
            other.history.blocked_kind = released->kind;
            other.history.blocked_name = object_title(track, released);
            object_put(path, &other);
        } else if (other.state == OBJECT_RELEASED && !released->site &&
                   released->kind->before & kind_bit(other.kind)) {
            check_foreign_pair(track, path, released, &other, spot);
        }
    }
}
