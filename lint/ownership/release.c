/* A releasing call: is its operand there and of the right kind, and what goes with it? */
#include "lint/ownership/release.h"

#include <string.h>

#include "ir/walk.h"
#include "lint/formulas/syntax.h"
#include "lint/ownership/create.h"
#include "lint/ownership/events.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/leaks.h"
#include "lint/ownership/members.h"
#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/order.h"
#include "lint/ownership/skipped.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/teardown.h"
#include "lint/ownership/traits.h"

enum {
    JOIN_DEPTH = 4
};

static void release_parts(struct path *path, const struct object *whole)
{
    VEC_EACH (member, &whole->kind->parts) {
        struct object part = *whole;

        part.value = path_member(path, whole->value, whole->history.type, *member);
        part.flags |= FLAG_PART;
        object_put(path, &part);
    }
}

void release_mark(struct track *track, struct path *path, struct spot spot, struct object *object)
{
    bool stays = object->kind->is_counted || path_is_counting(path) ||
                 (object->kind->is_shared && !object->site);

    if (object->site) {
        object->site->is_released = true;
        site_settled_at(track, object->site, spot);
        leaks_on_settled(track, path, object);
    }
    object->state = stays ? OBJECT_SETTLED : OBJECT_RELEASED;
    object->flags &= FLAG_REFUSED;
    object->history.released = spot;
    if (stays && !object->site)
        return;
    object_put(path, object);
    if (!stays && object->history.type)
        release_parts(path, object);
}

static void report_wrong_release(struct track *track, const struct object *object, struct spot spot,
                                 bool is_moved)
{
    const char *called = call_name(spot.insn->call), *title = object_title(track, object);
    const struct step *since = NULL;
    struct verdict verdict;

    object->site->is_released_wrongly = true;
    if (!verdict_begin(track, &verdict, FAULT_WRONG_RELEASE, object->kind, spot, 0))
        return;
    verdict.finding.message =
        is_moved ? arena_printf(track->arena, "'%s' is given a pointer into %s, not its start",
                                called, title)
                 : arena_printf(track->arena, "%s comes from '%s', and '%s' does not release that",
                                title, call_name(object->site->spot.insn->call), called);
    if (!is_moved)
        verdict.finding.advice =
            arena_printf(track->arena, "Release it with '%s'.", object->kind->releaser);
    verdict_step_created(track, &verdict, &since, object);
    verdict_step(track, &verdict, &since, spot, NULL);
    verdict_add(track->task, &verdict);
}

/* The live object from which a cursor has moved on to `pointer`. */
static bool find_moved_from(const struct track *track, const struct path *path,
                            struct value pointer, bool has_moved, unsigned depth,
                            struct object *out)
{
    struct origin origin = value_origin(path, pointer);
    struct value root = value_root(path, pointer);

    if (object_at(track, path, pointer, out))
        return has_moved && out->state == OBJECT_LIVE && out->site->call;
    if (depth == JOIN_DEPTH || !pointer.id)
        return false;
    if (root.id != pointer.id)
        return find_moved_from(track, path, root, true, depth + 1, out);
    if (origin.kind == ORIGIN_JOIN)
        return find_moved_from(track, path, origin.left, has_moved, depth + 1, out) ||
               find_moved_from(track, path, origin.right, has_moved, depth + 1, out);
    return origin.kind == ORIGIN_LOAD && origin.field &&
           find_moved_from(track, path, origin.left, true, depth + 1, out) && out->kind->next &&
           strcmp(out->kind->next, origin.field->name) == 0;
}

static bool may_stand_for(const struct path *path, struct value unknown, const struct object *live)
{
    struct origin origin = value_origin(path, unknown);
    bool is_element;

    if (origin.kind != ORIGIN_LOAD)
        return origin.kind != ORIGIN_PARAM;
    is_element = value_root(path, origin.left).id != value_base(path, origin.left, NULL).id;
    return is_element || live->history.escapes || live->history.holders;
}

/* It was read from an event, which may be about any object on its channel. */
static bool is_named_by_event(const struct track *track, const struct path *path,
                              const struct object *released)
{
    struct origin origin = value_origin(path, released->value);
    struct object event;

    return origin.kind == ORIGIN_LOAD && origin.field &&
           object_under(track, path, origin.left, &event) &&
           event.kind->sources & kind_bit(released->kind) &&
           strings_include(&event.kind->about, origin.field->name);
}

/* An object of unknown origin may be one of ours whose track was lost, in an array or a list. */
static void settle_lookalikes(struct track *track, struct path *path, const struct object *released)
{
    struct object live;

    EACH_OBJECT (live, track, path) {
        bool is_distinct = false;

        if (live.state == OBJECT_LIVE && live.kind == released->kind && live.site->call &&
            is_named_by_event(track, path, released))
            live.site->is_released_through_event = true;
        if (live.state != OBJECT_LIVE || live.kind != released->kind ||
            !may_stand_for(path, released->value, &live))
            continue;
        for (link_vec links = links_to(track, path, live.value); links.count--;)
            VEC_EACH (link, &released->history.links)
                is_distinct |= link->is_direct && links.items[links.count].is_direct &&
                               link->base == links.items[links.count].base &&
                               link->route != links.items[links.count].route;
        if (!is_distinct)
            object_settle(track, path, &live);
    }
}

static void release_attached(struct track *track, struct path *path, const struct life_call *call,
                             const struct object *host, struct spot spot)
{
    struct object attached;

    VEC_EACH (member, &call->with)
        if (host->history.type &&
            object_at(track, path, path_member(path, host->value, host->history.type, *member),
                      &attached) &&
            attached.state == OBJECT_LIVE) {
            order_on_release(track, path, &attached, spot);
            release_mark(track, path, spot, &attached);
        }
}

/* The one on that host; failing that any of its kind, as hosts are copied and found again. */
static void release_from_host(struct track *track, struct path *path,
                              const struct call_event *event, const struct life_call *call)
{
    struct value host = operand_value(path, event, &call->object);
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct object object, found = {0}, absent = {0};

    EACH_OBJECT (object, track, path) {
        bool is_same = object.history.host.id == host.id;

        if (object.kind != call->kind)
            continue;
        if (object.state == OBJECT_LIVE && (is_same || !found.kind))
            found = object;
        else if (object.state == OBJECT_FAILED && is_same)
            absent = object;
    }
    if (found.kind) {
        order_on_release(track, path, &found, spot);
        release_mark(track, path, spot, &found);
    } else if (absent.kind) {
        report_misuse(track, &absent, USE_RELEASE, spot);
    }
}

/* The function has the right release too, and picks one by a test that is not followed. */
static bool chooses_release(struct track *track, struct spot spot, const struct life_kind *kind)
{
    return traits_of(track, spot.frame->body)->own_releases & kind_bit(kind) && kind->type;
}

static bool is_list(const struct object *object)
{
    const struct ir_type *type = object->history.type;

    return object->kind->next ||
           (!object->kind->is_general && type && type->kind == IR_TYPE_POINTER &&
            type->target->kind == IR_TYPE_POINTER);
}

/* False if it is not to be released after all. */
static bool identify(struct track *track, struct path *path, const struct life_call *call,
                     struct spot spot, struct object *object)
{
    struct object known;

    if (object_at(track, path, object->value, &known)) {
        known.history.type = object->history.type;
        *object = known;
        if (known.kind != call->kind && call->kind->is_general) {
            object_settle(track, path, object);
            return false;
        }
        if (known.kind != call->kind && known.state == OBJECT_LIVE && known.site->call &&
            !chooses_release(track, spot, known.kind) && (known.kind->type || is_list(&known)))
            report_wrong_release(track, &known, spot, false);
        return known.state != OBJECT_SETTLED;
    }
    if (find_moved_from(track, path, object->value, false, 0, &known) && known.kind == call->kind) {
        if (is_list(&known))
            report_wrong_release(track, &known, spot, true);
        if (known.kind->is_general)
            object_settle(track, path, &known);
        else
            release_mark(track, path, spot, &known);
        return false;
    }
    return true;
}

static bool check_other_arguments(struct track *track, struct path *path,
                                  const struct call_event *event, const struct life_call *call)
{
    struct spot spot = spot_of(path, event->insn, event->insn->pos);

    if (!order_check_hosts(track, path, event, call))
        return false;
    if (call->kind->is_event)
        events_check_late(track, path, event, call);
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        bool is_operand = (int)i == call->object.arg;

        if (is_operand && !call->object.members && (!call->is_on_host || call->kind->is_event))
            continue;
        if (!check_use(track, path, event->args[i], is_operand ? USE_RELEASE : USE_OPTIONAL, spot))
            return false;
    }
    return true;
}

/* Where no rule is about releasing NULL, the NULL remembers what it replaced. */
static void clear_member(struct track *track, struct path *path, const struct location *location,
                         struct object gone)
{
    if (track->api->rules[FAULT_NULL_RELEASE][gone.kind->index] || gone.state != OBJECT_RELEASED) {
        path_store(path, location, path_constant(path, location->type, 0));
        return;
    }
    gone.value = path_fresh(path, location->type);
    gone.history.links.count = 0;
    path_assume_range(path, gone.value, 0, 0);
    path_store(path, location, gone.value);
    object_put(path, &gone);
}

/* An object that was found by a link inside it has been unlinked before it is freed, so the same
 * link leads elsewhere now. */
static void forget_link(struct path *path, struct value object)
{
    int64_t offset = 0;
    struct origin link = value_origin(path, value_base(path, object, &offset));

    if (link.kind == ORIGIN_LOAD &&
        (offset || (link.field && link.field->type->kind == IR_TYPE_POINTER && link.field->owner &&
                    link.field->type->target->name &&
                    strcmp(link.field->owner, link.field->type->target->name) == 0)))
        path_overwrite(path, path_offset(path, link.left, link.offset), POINTER_WIDTH / 8, 0);
}

void release_operand(struct track *track, struct path *path, const struct call_event *event,
                     const struct life_call *call)
{
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct object object = {.value = operand_value(path, event, &call->object), .kind = call->kind};
    struct location location;

    object.history.name = operand_text(track, path, event, &call->object);
    object.history.type = operand_type(path, event, &call->object);
    if (!check_released(track, path, &object, call, spot) ||
        path_is_zero(path, object.value) == ANSWER_YES ||
        !identify(track, path, call, spot, &object))
        return;
    object.history.released = spot;
    if (!object.site) {
        object.history.links = links_to(track, path, object.value);
        settle_lookalikes(track, path, &object);
        members_on_release(track, path, &object);
    }
    teardown_on_release(track, path, call, &object);
    release_attached(track, path, call, &object, spot);
    events_check_held(track, path, &object);
    order_on_release(track, path, &object, spot);
    if (call->fails != FAILS_NEVER)
        object.history.status = event->result;
    release_mark(track, path, spot, &object);
    if (call->kind->is_general)
        forget_link(path, object.value);
    if (call->clears && operand_location(path, event, &call->object, &location))
        clear_member(track, path, &location, object);
}

void release_object(struct track *track, struct path *path, const struct call_event *event,
                    const struct life_call *call)
{
    if (!check_other_arguments(track, path, event, call) ||
        release_counted(track, path, event, call))
        return;
    if (call->is_on_host)
        release_from_host(track, path, event, call);
    else
        release_operand(track, path, event, call);
}

/* Of what one call has released in the rounds of a loop, the last stands for all. */
static void forget_older_twins(struct track *track, struct path *path, const struct object *last)
{
    struct object other;

    EACH_OBJECT (other, track, path)
        if (other.value.id != last->value.id && other.flags & FLAG_EARLIER_ROUND &&
            spot_key(other.history.released) == spot_key(last->history.released))
            object_forget(path, other.value);
}

void release_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                     uint32_t edge, bool is_back)
{
    const struct frame *frame = path_frame(path);
    struct object object;

    EACH_OBJECT (object, track, path) {
        if (object.state != OBJECT_RELEASED)
            continue;
        if (object.history.status.id && path_is_zero(path, object.history.status) == ANSWER_NO) {
            object_forget(path, object.value);
            if (!object.kind->is_event)
                path_add_flag(path, PATH_DEFENSIVE);
        } else if (is_back && !object.site && !(object.flags & FLAG_EARLIER_ROUND) &&
                   spot_lies_in_loop(object.history.released, frame,
                                     &frame->body->blocks[block->next[edge]], block)) {
            object.flags |= FLAG_EARLIER_ROUND;
            object_put(path, &object);
            forget_older_twins(track, path, &object);
        }
    }
}

/* The library itself frees an object as the larger struct that it lies in. */
static bool is_freed_as_such(const struct object *object, const struct call_event *event)
{
    const struct ir_type *type = object->history.type;

    return kind_is_opaque(object->kind) && type && type->target && type->target->name &&
           syntax_points_to(ir_strip_casts(event->call->args[0])->type, type->target->name);
}

void release_memory(struct track *track, struct path *path, const struct call_event *event)
{
    struct value memory = event->call->arg_count ? event->args[0] : (struct value){0};
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct object object;

    if (object_at(track, path, memory, &object) && object.state == OBJECT_LIVE &&
        object.site->call && (is_list(&object) || is_freed_as_such(&object, event))) {
        report_wrong_release(track, &object, spot, false);
        release_mark(track, path, spot, &object);
        return;
    }
    if (!track->api->is_general && !object_at(track, path, memory, &object))
        members_on_free(track, path, memory, spot);
    teardown_on_free(track, path, memory, spot);
    skipped_on_free(track, path, memory);
    EACH_OBJECT (object, track, path)
        if (object.state == OBJECT_LIVE && object_is_behind(path, &object, memory))
            memory_set_freed(path, value_root(path, memory));
}

void hand_over(struct track *track, struct path *path, const struct call_event *event,
               const struct life_call *call)
{
    struct value value = operand_value(path, event, &call->object);
    struct object object;

    if (!check_use(track, path, value, USE_ARGUMENT, spot_of(path, event->insn, event->insn->pos)))
        return;
    if (call->kind->is_general && !object_under(track, path, value, &object)) {
        object_put(path, &(struct object){value, OBJECT_SETTLED, .kind = call->kind});
        return;
    }
    if ((!call->kind->is_general && !object_at(track, path, value, &object)) ||
        object.state != OBJECT_LIVE)
        return;
    site_settled_at(track, object.site, spot_of(path, event->insn, event->insn->pos));
    if (call->fails != FAILS_NEVER && event->insn->target)
        assume_failure(path_fork(path), call->fails, event->result);
    if (assume_success(path, call->fails, event->result))
        object_settle(track, path, &object);
}
