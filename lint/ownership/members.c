/* What the functions that build objects say about the members that hold them, and the releases in
 * other functions that contradict it. A member is known by its route from a base, so the facts hold
 * for every instance of a struct. */
#include "lint/ownership/members.h"

#include <string.h>

#include "base/hash.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/spots.h"

enum fact {
    FACT_USES = 1,
    FACT_FILLED,
    FACT_MADE_AS,
    FACT_MADE_AS_RECORD,
    FACT_ALIAS,
    FACT_SHARED_CHANNEL,
    FACT_SEVERAL,
    FACT_NOTICED,
    FACT_LEFT,
    FACT_GOES_FIRST,
    FACT_UNCOVERED,
};

static uint64_t fact_of(enum fact fact, uint64_t a, uint64_t b)
{
    return hash_number(hash_number(fact, a), b);
}

uint64_t fact_uses(const struct link *user, const struct link *used)
{
    return fact_of(FACT_USES, user->route, used->route);
}

uint64_t fact_filled(const struct link *link)
{
    return fact_of(FACT_FILLED, link->route, 0);
}

uint64_t fact_shared_channel(const struct life_kind *kind)
{
    return fact_of(FACT_SHARED_CHANNEL, kind->index, 0);
}

uint64_t fact_several(const struct ir_body *body, const struct life_kind *kind)
{
    return fact_of(FACT_SEVERAL, (uint64_t)body->symbol, kind->index);
}

uint64_t fact_noticed(const struct object *object)
{
    const char *name = object->history.name;

    return fact_of(FACT_NOTICED, object->site->key, hash_string(0, name ? name : ""));
}

uint64_t fact_left(const struct object *object, const struct ir_body *body, enum ending ending)
{
    return fact_of(FACT_LEFT, hash_number(object->site->key, (uint64_t)body->symbol), ending);
}

uint64_t fact_uncovered(uint64_t left)
{
    return fact_of(FACT_UNCOVERED, left, 0);
}

uint64_t fact_goes_first(const struct link *link, struct spot spot)
{
    return fact_of(FACT_GOES_FIRST, link->route, lasting_key(spot));
}

/* An array has the route of its elements, so only the type tells which of them is meant. */
static uint64_t fact_record(const struct link *link, const struct ir_type *pointer,
                            const struct life_kind *kind)
{
    return pointer && pointer->kind == IR_TYPE_POINTER && ir_is_record(pointer->target) &&
                   pointer->target->name && kind_is_opaque(kind)
               ? fact_of(FACT_MADE_AS_RECORD, hash_string(link->route, pointer->target->name),
                         kind->index)
               : 0;
}

/* Structs of the API are embedded in many others, so this holds within one file only. */
static uint64_t fact_alias(struct spot spot, const struct link *a, const struct link *b)
{
    return fact_of(FACT_ALIAS, hash_number(a->route, (uint64_t)spot_place(spot).file_id), b->route);
}

static void learn_uses(struct track *track, struct path *path, const link_vec *links,
                       struct value used)
{
    link_vec used_links = links_to(track, path, used);

    VEC_EACH (link, links)
        VEC_EACH (other, &used_links)
            if (link->base == other->base)
                task_state(track->task, fact_uses(link, other));
}

static struct value channel_of(struct path *path, const struct object *object,
                               const struct life_kind *event)
{
    return object->history.type
               ? path_member(path, object->value, object->history.type, event->channel_member)
               : (struct value){0};
}

static void learn_shared_channel(struct track *track, struct path *path,
                                 const struct object *object, const struct life_kind *event)
{
    struct value channel = channel_of(path, object, event);
    struct object other;

    if (!channel.id || path_is_zero(path, channel) == ANSWER_YES)
        return;
    EACH_OBJECT (other, track, path)
        if (other.state == OBJECT_LIVE && other.kind == object->kind &&
            other.value.id != object->value.id && channel_of(path, &other, event).id == channel.id)
            task_state(track->task, fact_shared_channel(event));
}

void members_learn_object(struct track *track, struct path *path, const struct object *object)
{
    link_vec links = links_to(track, path, object->value);
    struct object owner;

    VEC_EACH (link, &links) {
        if (!link->is_direct)
            continue;
        task_state(track->task, fact_filled(link));
        task_state(track->task, fact_of(FACT_MADE_AS, link->route, object->kind->index));
        if (fact_record(link, object->history.type, object->kind))
            task_state(track->task, fact_record(link, object->history.type, object->kind));
        VEC_EACH (other, &links)
            if (other != link && other->is_direct && other->base == link->base && !link->is_local &&
                !object_at(track, path, (struct value){link->base}, &owner))
                task_state(track->task, fact_alias(object->history.created, link, other));
    }
    VEC_EACH (used, &object->history.uses)
        if (links.count)
            learn_uses(track, path, &links, *used);
    VEC_EACH (event, &track->api->kinds)
        if ((*event)->sources & kind_bit(object->kind))
            learn_shared_channel(track, path, object, *event);
}

static void check_maker(struct track *track, const struct object *released, const struct link *link,
                        const struct life_kind *maker)
{
    struct spot spot = released->history.released;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, FAULT_WRONG_RELEASE, maker, spot,
                       hash_number(link->route, maker->index)))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "%s is made for '%s' to release, not '%s'",
                     object_title(track, released), maker->releaser, call_name(spot.insn->call));
    verdict.finding.advice = arena_printf(track->arena, "Release it with '%s'.", maker->releaser);
    VEC_PUSH_IN(track->arena, &verdict.needs, fact_of(FACT_MADE_AS, link->route, maker->index));
    VEC_PUSH_IN(track->arena, &verdict.unless,
                fact_of(FACT_MADE_AS, link->route, released->kind->index));
    verdict_add(track->task, &verdict);
}

static const char *member_name(const struct path *path, const struct object *object)
{
    struct origin origin = value_origin(path, object->value);

    return origin.kind == ORIGIN_LOAD && origin.field ? origin.field->name : NULL;
}

static void check_alias(struct track *track, struct path *path, const struct object *released,
                        const struct object *earlier)
{
    struct spot spot = released->history.released, first = earlier->history.released;
    const char *title = object_title(track, earlier);
    const struct step *since = NULL;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, FAULT_USE_AFTER_RELEASE, released->kind,
                       spot_beside(spot, first), spot_key(first)))
        return;
    VEC_EACH (link, &released->history.links)
        VEC_EACH (other, &earlier->history.links)
            if (link->base == other->base && link->is_direct && other->is_direct)
                VEC_PUSH_IN(track->arena, &verdict.needs, fact_alias(spot, link, other));
    if (!verdict.needs.count || !spot_is_unconditional(track, spot, member_name(path, released)) ||
        !spot_is_unconditional(track, first, member_name(path, earlier)))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "%s may be %s, and is then released a second time",
                     object_title(track, released), title);
    verdict.finding.advice = "Release the second only if the two pointers differ.";
    verdict_step(track, &verdict, &since, first,
                 arena_printf(track->arena, "%s is released here", title));
    verdict_add(track->task, &verdict);
}

void members_on_release(struct track *track, struct path *path, const struct object *released)
{
    struct object earlier;

    VEC_EACH (link, &released->history.links)
        VEC_EACH (kind, &track->api->kinds)
            if (link->is_direct && *kind != released->kind && (*kind)->releaser && (*kind)->type &&
                released->kind->type && strcmp((*kind)->type, released->kind->type) == 0)
                check_maker(track, released, link, *kind);
    EACH_OBJECT (earlier, track, path)
        if (earlier.state == OBJECT_RELEASED && !earlier.site && earlier.kind == released->kind)
            check_alias(track, path, released, &earlier);
}

void members_on_free(struct track *track, struct path *path, struct value memory, struct spot spot)
{
    const link_vec links = links_to(track, path, memory);
    const struct ir_call *call = spot.insn->call;
    const struct ir_type *type = call->arg_count ? ir_strip_casts(call->args[0])->type : NULL;
    struct verdict verdict;

    VEC_EACH (link, &links)
        VEC_EACH (each, &track->api->kinds) {
            const struct life_kind *kind = *each;
            uint64_t fact = kind->owns_elements || kind->next
                                ? fact_of(FACT_MADE_AS, link->route, kind->index)
                                : fact_record(link, type, kind);

            if (!link->is_direct || !kind->releaser || !fact ||
                !verdict_begin(track, &verdict, FAULT_WRONG_RELEASE, kind, spot, kind->index))
                continue;
            verdict.finding.message = arena_printf(
                track->arena, "this holds %s %s, and '%s' does not release that",
                strchr("aeiou", *kind->noun) ? "an" : "a", kind->noun, call_name(spot.insn->call));
            verdict.finding.advice =
                arena_printf(track->arena, "Release it with '%s'.", kind->releaser);
            VEC_PUSH_IN(track->arena, &verdict.needs, fact);
            verdict_add(track->task, &verdict);
        }
}
