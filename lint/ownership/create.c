/* A creating call: the path goes on with a new object, and a copy of it with the failure. */
#include "lint/ownership/create.h"

#include "ir/walk.h"
#include "lint/ownership/elements.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/leaks.h"
#include "lint/ownership/members.h"
#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/traits.h"

bool assume_failure(struct path *path, enum failure fails, struct value result)
{
    switch (fails) {
    case FAILS_WITH_NULL:
    case FAILS_WITH_ZERO:
        return path_assume_range(path, result, 0, 0);
    case FAILS_WITH_ERROR_POINTER:
    case FAILS_NEGATIVE:
        return path_assume_error(path, result);
    case FAILS_NONZERO:
        return path_assume_nonzero(path, result);
    default:
        path_end(path);
        return false;
    }
}

bool assume_success(struct path *path, enum failure fails, struct value result)
{
    switch (fails) {
    case FAILS_WITH_NULL:
    case FAILS_WITH_ERROR_POINTER:
        return path_assume_valid(path, result);
    case FAILS_NONZERO:
        return path_assume_range(path, result, 0, 0);
    case FAILS_WITH_ZERO:
        return path_assume_range(path, result, 1, INT32_MAX);
    case FAILS_NEGATIVE:
        return path_assume_range(path, result, 0, INT32_MAX);
    default:
        return true;
    }
}

/* The call is skipped, so numbers and pointers that it hands back must lose their old values. */
static void forget_outputs(struct path *path, const struct call_event *event,
                           const struct life_call *call)
{
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type, *target = type->target;
        bool is_operand = (int)i == call->object.arg;

        if (type->kind != IR_TYPE_POINTER || target->is_const ||
            path_is_zero(path, event->args[i]) == ANSWER_YES)
            continue;
        if (is_operand ? call->kind->is_event && call->is_on_host && !call->object.members
                       : target->kind == IR_TYPE_POINTER || ir_is_integer(target))
            path_overwrite(path, event->args[i], target->size, 0);
    }
}

static bool check_inputs(struct track *track, struct path *path, const struct call_event *event,
                         const struct life_call *call, struct object *object)
{
    struct spot spot = object->history.created;

    VEC_EACH (operand, &call->uses) {
        struct value used = operand_value(path, event, operand);

        if (!check_use(track, path, used, operand->is_optional ? USE_OPTIONAL : USE_ARGUMENT, spot))
            return false;
        VEC_PUSH_IN(track->arena, &object->history.uses, used);
    }
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        bool is_needed = i == 0 && !call->uses.count;

        if (!elements_check_source(track, path, event->args[i], spot))
            return false;
        if (event->call->args[i]->type->kind == IR_TYPE_POINTER &&
            !check_use(track, path, event->args[i], is_needed ? USE_ARGUMENT : USE_OPTIONAL, spot))
            return false;
    }
    return true;
}

/* `qp->pd` is the domain that the queue pair was made in, and another way to release it. */
static void fill_members(struct path *path, const struct life_call *call,
                         const struct object *object)
{
    const struct ir_type *type = object->history.type;
    struct location location;

    clear_members(path, object->value, type, &call->empty);
    /* What has been read once is still known in a copy of the object. */
    VEC_EACH (member, &call->kind->parts)
        if (type)
            path_member(path, object->value, type, *member);
    VEC_EACH (member, &call->kind->about)
        if (type)
            path_member(path, object->value, type, *member);
    for (size_t i = 0; type && i < call->uses.count; i++)
        if (call->uses.items[i].kept_in && object->history.uses.items[i].id &&
            path_locate(path, object->value, type, call->uses.items[i].kept_in, &location))
            path_store(path, &location, object->history.uses.items[i]);
}

void forget_earlier_rounds(struct track *track, struct path *path, const struct site *site)
{
    struct object earlier;

    EACH_OBJECT (earlier, track, path) {
        if (earlier.site != site)
            continue;
        if (earlier.state == OBJECT_LIVE) {
            leaks_on_repeat(track, path, &earlier);
            members_learn_object(track, path, &earlier);
        }
        object_forget(path, earlier.value);
    }
}

void forget_unreachable(struct track *track, struct path *path)
{
    struct object object;

    EACH_OBJECT (object, track, path)
        if (object.state != OBJECT_LIVE && object.site && !object_is_on_host(&object) &&
            !object.kind->is_event &&
            (object.state != OBJECT_FAILED || object.flags & FLAG_TESTED) &&
            !path_refers_to(path, object.value))
            object_forget(path, object.value);
}

/* In something that the loop has made or fetched for it: the node of a list, or an element
 * that a callee fills. */
static bool is_in_new_memory(const struct path *path, const struct object *object,
                             const struct ir_block *head, const struct ir_block *latch)
{
    bool is_filled_by_callee =
        !object->kind->is_event && object->history.name_depth > path_frame(path)->depth;

    for (const struct holder *holder = object->history.holders; holder; holder = holder->next) {
        struct value root = value_root(path, holder->address);
        struct origin origin = value_origin(path, root);

        if (!memory_is_freed(path, root) &&
            (origin.kind == ORIGIN_JOIN || is_filled_by_callee ||
             spot_lies_in_loop((struct spot){origin.frame, .insn = origin.insn}, path_frame(path),
                               head, latch)))
            return true;
    }
    return false;
}

void forget_finished(struct track *track, struct path *path, const struct ir_block *head,
                     const struct ir_block *latch)
{
    struct object object;

    EACH_OBJECT (object, track, path) {
        if (!object.site ||
            !spot_lies_in_loop(object.history.created, path_frame(path), head, latch))
            continue;
        if (object.state == OBJECT_LIVE) {
            if (!object.history.is_in_array &&
                (object.kind->is_event || !object_is_on_host(&object)) &&
                !is_in_new_memory(path, &object, head, latch))
                continue;
            members_learn_object(track, path, &object);
        }
        /* An untested failure that has been stored is judged at the return. */
        if (object.state != OBJECT_FAILED || object.flags & FLAG_TESTED)
            object_forget(path, object.value);
    }
}

static void succeed(struct track *track, struct path *path, const struct call_event *event,
                    const struct life_call *call, struct object object)
{
    struct value operand = operand_value(path, event, &call->object);
    struct location location;

    if (!assume_success(path, call->fails, event->result) || !call->kind->releaser)
        return;
    if (call->kind->is_general && call->fails == FAILS_NEVER && call->object.arg == API_RESULT)
        path_assume_valid(path, event->result);
    forget_outputs(path, event, call);
    if (operand_location(path, event, &call->length, &location)) {
        object.history.length = path_load(path, &location);
        path_assume_range(path, object.history.length, 0, INT32_MAX);
    }
    if (operand_location(path, event, &call->object, &location)) {
        operand = path_fresh(path, location.type);
        if (location.type->kind == IR_TYPE_POINTER)
            path_assume_valid(path, operand);
        path_store(path, &location, operand);
        object_add_holder(path, &object, path_location_address(path, &location));
        object.history.is_in_array = is_element(event->call->args[call->object.arg]);
        if (*call->object.members)
            object.history.host = event->args[call->object.arg];
    }
    forget_earlier_rounds(track, path, object.site);
    track->has_events |= call->kind->is_event;
    object.state = OBJECT_LIVE;
    object.value = operand;
    if (call->is_on_host) {
        object.history.host = operand;
        object.value = path_fresh(path, NULL);
    } else {
        fill_members(path, call, &object);
    }
    object_put(path, &object);
}

/* What was to be filled in is taken for NULL, unless it holds an object that is known. */
static void fail(struct track *track, struct path *path, const struct call_event *event,
                 const struct life_call *call, struct object object)
{
    struct location location;
    struct object known;

    if (!assume_failure(path, call->fails_below_zero ? FAILS_NEGATIVE : call->fails, event->result))
        return;
    object.state = OBJECT_FAILED;
    object.value = event->result;
    if (call->object.arg != API_RESULT) {
        object.flags = FLAG_TESTED;
        object.value = path_fresh(path, NULL);
        if (!call->is_on_host && operand_location(path, event, &call->object, &location) &&
            !object_at(track, path, path_load(path, &location), &known)) {
            object.value = path_fresh(path, location.type);
            path_assume_range(path, object.value, 0, 0);
            path_store(path, &location, object.value);
        }
    }
    if (operand_location(path, event, &call->length, &location))
        path_store(path, &location, path_constant(path, location.type, 0));
    EACH_OBJECT (known, track, path) {
        bool is_lost = known.state == OBJECT_LIVE && known.kind->is_event && call->is_on_host &&
                       !(known.flags & FLAG_COUNTED);

        if (known.site == object.site && is_lost)
            leaks_on_repeat(track, path, &known);
        if (known.site == object.site && (is_lost || known.state == OBJECT_FAILED))
            object_forget(path, known.value);
    }
    object_put(path, &object);
}

/* An event may name any object on its channel. If only callees release that kind, they do so by the
 * name that an event gives them. */
static void leave_to_handlers(struct track *track, struct path *path, const struct object *event)
{
    struct object object;

    EACH_OBJECT (object, track, path) {
        if (object.state != OBJECT_LIVE || !(event->kind->sources & kind_bit(object.kind)) ||
            !event->kind->about.count || !object.site->call || object.history.is_stored_by_root)
            continue;
        const struct traits *maker = traits_of(track, object.site->spot.frame->body);
        bool is_local = true;

        for (const struct holder *holder = object.history.holders; holder; holder = holder->next)
            is_local &= value_origin(path, holder->address).kind == ORIGIN_LOCAL &&
                        value_origin(path, holder->address).frame == object.site->spot.frame;
        VEC_EACH (used, &object.history.uses)
            if (is_local && used->id == event->history.channel.id &&
                maker->releases & ~maker->own_releases & kind_bit(object.kind))
                object_settle(track, path, &object);
    }
}

void create_object(struct track *track, struct path *path, const struct call_event *event,
                   const struct life_call *call)
{
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct object object = {.kind = call->kind, .site = site_at(track, spot, call, call->kind, 0)};

    object.history = (struct history){
        .name = call->is_on_host ? NULL : operand_text(track, path, event, &call->object),
        .name_depth = spot.frame->depth,
        .type = operand_type(path, event, &call->object),
        .created = spot,
        .channel = operand_value(path, event, &call->channel)};
    if (!check_inputs(track, path, event, call, &object))
        return;
    if (call->kind->is_event)
        leave_to_handlers(track, path, &object);
    /* A status that is dropped is another rule's concern. */
    if (call->fails != FAILS_NEVER && event->insn->target)
        fail(track, path_fork(path), event, call, object);
    /* A call that cannot succeed asks whether the feature is there. */
    if (path_in_range(path, operand_value(path, event, &call->descriptor), INT32_MIN, -1) ==
        ANSWER_YES) {
        assume_failure(path, call->fails, event->result);
        return;
    }
    succeed(track, path, event, call, object);
}
