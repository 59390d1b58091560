/* What is special about events: they may be acknowledged by number, and while one is held, the
 * object that it is about cannot be destroyed. */
#include "lint/ownership/events.h"

#include <string.h>

#include "ir/walk.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/leaks.h"
#include "lint/ownership/members.h"
#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/offers.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/order.h"
#include "lint/ownership/release.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/traits.h"

enum {
    SUM_DEPTH = 4,
    CHAIN_DEPTH = 3,
};

static bool is_counted_kind(const struct object *object)
{
    return object->kind->is_event && object_is_on_host(object) &&
           object->site->call->object.members;
}

/* The function among `names` whose result the number is, or is summed up from; else NULL. */
static const char *counted_by(const struct path *path, struct value number, const string_vec *names,
                              unsigned depth)
{
    struct origin origin = value_origin(path, number);
    const char *name = NULL;

    if (origin.kind == ORIGIN_CALL && origin.insn && origin.insn->kind == IR_CALL) {
        for (const struct frame *frame = origin.frame; frame && frame->caller && !frame->is_stepped;
             frame = frame->caller)
            origin.name = frame->body->name;
        VEC_EACH (known, names)
            if (origin.name && strcmp(*known, origin.name) == 0)
                return *known;
    }
    if (depth == SUM_DEPTH ||
        (origin.kind != ORIGIN_JOIN &&
         (origin.kind != ORIGIN_OPERATOR || (origin.op != IR_ADD && origin.op != IR_CAST))))
        return NULL;
    name = counted_by(path, origin.left, names, depth + 1);
    return name ? name : counted_by(path, origin.right, names, depth + 1);
}

static void report_miscount(struct track *track, const struct life_call *call, struct spot spot,
                            const char *source)
{
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, FAULT_WRONG_RELEASE, call->kind, spot, 0))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "the number given to '%s' comes from '%s', and counts no %s",
                     call_name(spot.insn->call), source, call->kind->noun);
    verdict_add(track->task, &verdict);
}

static void report_wrong_host(struct track *track, const struct object *held, struct spot spot)
{
    const struct step *since = NULL;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, FAULT_WRONG_RELEASE, held->kind,
                       spot_beside(spot, held->history.created), 1))
        return;
    verdict.finding.message = arena_printf(
        track->arena,
        held->flags & FLAG_COUNTED
            ? "each %s is counted alike and acknowledged on one object, but the channel serves "
              "several"
            : "the %s is acknowledged on a fixed object, but its channel serves several",
        held->kind->noun);
    verdict.finding.advice = "Acknowledge it on the object that came with the event.";
    VEC_PUSH_IN(track->arena, &verdict.needs, fact_shared_channel(held->kind));
    verdict_step_created(track, &verdict, &since, held);
    verdict_add(track->task, &verdict);
}

bool release_counted(struct track *track, struct path *path, const struct call_event *event,
                     const struct life_call *call)
{
    struct value count = operand_value(path, event, &call->count);
    struct value host = operand_value(path, event, &call->object);
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct object object, absent = {0};
    const char *source;
    bool is_single, has_released = false;

    if (!count.id)
        return false;
    is_single = path_in_range(path, count, 1, 1) == ANSWER_YES &&
                ir_strip_casts(event->call->args[call->count.arg])->kind == IR_CONST;
    source = counted_by(path, count, &call->not_counted_by, 0);
    if (source)
        report_miscount(track, call, spot, source);
    EACH_OBJECT (object, track, path) {
        if (object.kind != call->kind)
            continue;
        if (object.state != OBJECT_LIVE) {
            absent = absent.state == OBJECT_SETTLED ? absent : object;
        } else if (!is_single || !has_released) {
            if (!(object.flags & FLAG_TESTED) &&
                (is_single ? host.id != object.history.host.id &&
                                 value_origin(path, host).kind == ORIGIN_LOAD
                           : object.flags & FLAG_COUNTED && path_bounds(path, count).high > 1))
                report_wrong_host(track, &object, spot);
            order_on_release(track, path, &object, spot);
            release_mark(track, path, spot, &object);
            has_released = true;
        }
    }
    if (is_single && !has_released && absent.kind && absent.state != OBJECT_SETTLED)
        report_misuse(track, &absent, USE_RELEASE, spot);
    return true;
}

struct mention {
    const struct ir_body *body;
    const struct ir_local *local;
    bool is_found;
};

static void find_local(void *context, const struct ir_expr *expr)
{
    struct mention *mention = context;

    if (expr->kind == IR_LOCAL)
        expr = ir_defining(mention->body, expr);
    mention->is_found |=
        expr->kind == IR_LOCAL && &mention->body->locals[expr->local] == mention->local;
}

static bool mentions(const struct ir_body *body, const struct ir_expr *expr,
                     const struct ir_local *local)
{
    struct mention mention = {body, local};

    if (expr)
        ir_walk_expr(expr, find_local, &mention);
    return mention.is_found;
}

static bool is_given_as_count(struct track *track, const struct ir_body *body,
                              const struct ir_insn *insn, const struct ir_local *local)
{
    const struct ir_global *function = insn->kind == IR_CALL ? ir_callee(insn->call) : NULL;
    const struct ir_body *callee;

    if (insn->kind == IR_ASSIGN)
        return is_counter(track, counter_key(insn->target)) && mentions(body, insn->value, local);
    if (!function)
        return false;
    callee = task_body(track->task, function);
    if (!life_call_of(track->api, insn->call, function) &&
        !(callee && traits_of(track, callee)->takes_count))
        return false;
    for (uint32_t i = 0; i < insn->call->arg_count; i++)
        if (mentions(body, insn->call->args[i], local))
            return true;
    return false;
}

static bool is_local_counter(struct track *track, const struct ir_body *body,
                             const struct ir_local *local)
{
    for (uint32_t b = 0; b < body->reachable_count; b++) {
        const struct ir_block *block = &body->blocks[b];

        for (uint32_t i = 0; i < block->insn_count; i++)
            if (is_given_as_count(track, body, &block->insns[i], local))
                return true;
    }
    return false;
}

static bool is_increment(const struct ir_body *body, const struct ir_insn *insn)
{
    const struct ir_expr *sum =
        insn && insn->kind == IR_ASSIGN ? ir_defining(body, insn->value) : NULL;

    return sum && sum->kind == IR_ADD &&
           (insn->target->kind != IR_DEREF || ir_strip_casts(sum->right)->kind == IR_CONST);
}

static void leave_to_counter(struct track *track, struct path *path, struct object *object,
                             const struct ir_insn *insn)
{
    release_mark(track, path, spot_of(path, insn, insn->pos), object);
    object_settle(track, path, object);
}

/* A counter in a variable is followed. One in memory takes the event over, if some release reads
 * it. */
void events_on_store(struct track *track, struct path *path, const struct access_event *event)
{
    const struct ir_body *body = path_frame(path)->body;
    const struct ir_expr *lvalue = event->lvalue;
    const struct ir_local *local = lvalue->kind == IR_LOCAL ? &body->locals[lvalue->local] : NULL;
    struct object object;

    if (!is_increment(body, event->insn))
        return;
    EACH_OBJECT (object, track, path) {
        if (object.state != OBJECT_LIVE || !is_counted_kind(&object) || object.flags & FLAG_COUNTED)
            continue;
        if (local && local->name && is_local_counter(track, body, local)) {
            object.flags |= FLAG_COUNTED;
            object.history.counter = local;
            leaks_on_settled(track, path, &object);
            object_put(path, &object);
        } else if (lvalue->kind == IR_DEREF || is_counter(track, counter_key(lvalue))) {
            leave_to_counter(track, path, &object, event->insn);
        }
    }
}

void events_before_call(struct track *track, struct path *path, const struct call_event *event)
{
    struct object object;

    if (is_counter(track, addressed_counter(event->call)))
        EACH_OBJECT (object, track, path)
            if (object.state == OBJECT_LIVE && is_counted_kind(&object))
                leave_to_counter(track, path, &object, event->insn);
}

/* The test of `value` for equality that `tested` is, or denies; or none. */
static struct value comparison_of(const struct path *path, struct value tested, struct value value)
{
    struct origin origin = value_origin(path, tested = value_uncast(path, tested));

    if (origin.kind != ORIGIN_OPERATOR || origin.op != IR_EQ)
        return (struct value){0};
    return origin.left.id == value.id || origin.right.id == value.id
               ? tested
               : comparison_of(path, origin.left, value);
}

/* Of `if (counter)`, `if (counter > 0)` and the like. */
static bool says_zero(const struct ir_body *body, const struct ir_block *block, uint32_t edge)
{
    const struct ir_expr *test = ir_defining(body, block->value);
    bool holds = edge == 0;

    for (; test->kind == IR_NOT; holds = !holds)
        test = ir_defining(body, test->left);
    if (test->kind == IR_LOCAL)
        return !holds;
    if (test->kind < IR_EQ || test->kind > IR_GE || ir_strip_casts(test->right)->kind != IR_CONST)
        return false;
    if (ir_strip_casts(test->right)->constant.value == 0)
        return test->kind == IR_EQ || test->kind == IR_LE ? holds : !holds;
    return ir_strip_casts(test->right)->constant.value == 1 &&
           ((test->kind == IR_LT && holds) || (test->kind == IR_GE && !holds));
}

void events_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                    uint32_t edge, struct value tested)
{
    const struct ir_body *body = path_frame(path)->body;
    struct value equal;
    struct object object;

    if (block->exit != IR_BRANCH)
        return;
    EACH_OBJECT (object, track, path) {
        if (object.state != OBJECT_LIVE || !is_counted_kind(&object))
            continue;
        if (object.flags & FLAG_COUNTED && mentions(body, block->value, object.history.counter) &&
            says_zero(body, block, edge)) {
            /* Only an overflow of the counter leads here. */
            object_forget(path, object.value);
        } else if ((equal = comparison_of(path, tested, object.history.host)).id) {
            bool differs = path_is_zero(path, equal) == ANSWER_YES;

            object.flags = (object.flags & ~(unsigned)FLAG_ABOUT_ANOTHER) | FLAG_TESTED |
                           (differs ? FLAG_ABOUT_ANOTHER : 0);
            object_put(path, &object);
        }
    }
}

static void report_held(struct track *track, const struct object *event,
                        const struct object *destroyed, const struct spot *acknowledged)
{
    struct spot released = destroyed->history.released;
    const char *title = object_title(track, destroyed);
    const struct step *since = NULL;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, FAULT_EVENT_HELD, event->kind,
                       spot_beside(released, acknowledged ? *acknowledged : event->history.created),
                       0))
        return;
    verdict.finding.message =
        arena_printf(track->arena, "%s is destroyed before its %s is acknowledged, which blocks",
                     title, event->kind->noun);
    verdict_step_created(track, &verdict, &since, event);
    verdict_step(track, &verdict, &since, released,
                 arena_printf(track->arena, "%s is destroyed here", title));
    if (acknowledged)
        verdict_step(track, &verdict, &since, *acknowledged, "the event is acknowledged only here");
    verdict_add(track->task, &verdict);
}

/* The new object of an offer is not what the event is about. */
static bool names_object(struct path *path, const struct life_kind *kind, struct value record,
                         const struct ir_type *type, const struct object *object)
{
    const struct life_offer *offer = object->kind->offer;

    VEC_EACH (member, &kind->about) {
        bool is_new = offer && strcmp(*member, offer->object) == 0 &&
                      (object->flags & FLAG_REFUSED || is_offer(path, object->kind, record));

        if (type && !is_new && path_member(path, record, type, *member).id == object->value.id)
            return true;
    }
    return false;
}

static bool are_neighbours(const struct track *track, const struct path *path, struct value a,
                           struct value b)
{
    link_vec first = links_to(track, path, a), second = links_to(track, path, b);

    VEC_EACH (one, &first)
        VEC_EACH (other, &second)
            if (one->is_direct && other->is_direct && one->base == other->base)
                return true;
    return false;
}

/* It was read from a struct that has no other member of its type. */
static bool is_only_one(const struct track *track, const struct path *path,
                        const struct origin *origin)
{
    const struct ir_field *field = origin->kind == ORIGIN_LOAD ? origin->field : NULL;
    const struct ir_layout *layout;
    unsigned count = 0;

    if (!field || !field->owner || !field->type->target || !field->type->target->name)
        return false;
    layout = track->task->env->layout(
        track->task->env->context, path_frame(path)->body,
        &(struct ir_type){IR_TYPE_STRUCT, .size = -1, .name = field->owner});
    for (uint32_t i = 0; layout && i < layout->field_count; i++) {
        const struct ir_type *target = layout->fields[i].type->target;

        count += target && target->name && strcmp(target->name, field->type->target->name) == 0;
    }
    return count == 1;
}

/* As in `event->id->context->id`. */
static bool is_found_through(const struct path *path, struct origin origin, struct value record)
{
    for (unsigned loads = 0; origin.kind == ORIGIN_LOAD && loads < CHAIN_DEPTH; loads++) {
        struct value base = value_root(path, origin.left);

        if (base.id == record.id)
            return true;
        origin = value_origin(path, base);
    }
    return false;
}

static bool is_on_channel(const struct track *track, struct path *path, const struct object *event,
                          const struct object *object)
{
    struct value channel = event->history.channel;
    struct origin origin = value_origin(path, object->value);

    if (!object->history.type || object->flags & (FLAG_OFFERED | FLAG_REFUSED) ||
        (origin.kind == ORIGIN_LOAD && origin.left.id == event->value.id))
        return false;
    if (path_member(path, object->value, object->history.type, event->kind->channel_member).id ==
        channel.id)
        return true;
    if (object->site || !is_only_one(track, path, &origin))
        return false;
    return is_found_through(path, origin,
                            object_is_on_host(event) ? event->history.host : event->value) ||
           ((!object_is_on_host(event) || is_counted_kind(event)) &&
            are_neighbours(track, path, object->value, channel));
}

void events_check_held(struct track *track, struct path *path, const struct object *released)
{
    struct object event;

    EACH_OBJECT (event, track, path) {
        struct value record = object_is_on_host(&event) ? event.history.host : event.value;

        if (event.state != OBJECT_LIVE || !(event.kind->sources & kind_bit(released->kind)) ||
            event.flags & (FLAG_ESCAPED | FLAG_ABOUT_ANOTHER) ||
            (event.history.holders && event.history.left_by))
            continue;
        if (record.id == released->value.id ||
            names_object(path, event.kind, record, event.history.type, released) ||
            is_on_channel(track, path, &event, released)) {
            event.flags |= FLAG_BLOCKING;
            event.history.blocked = released->history.released;
            event.history.blocked_kind = released->kind;
            event.history.blocked_name = released->history.name;
            object_put(path, &event);
        }
    }
}

void events_check_awaited(struct track *track, struct path *path, const struct call_event *call)
{
    struct spot spot = spot_of(path, call->insn, call->insn->pos);
    struct object event, awaited;

    if (!call->call->arg_count)
        return;
    /* The new object of an offer has no events of its own yet. */
    bool is_new =
        object_at(track, path, call->args[0], &awaited) && awaited.site && !awaited.site->call;

    EACH_OBJECT (event, track, path) {
        const struct step *since = NULL;
        struct verdict verdict;
        bool is_about = false;

        if (is_new || event.state != OBJECT_LIVE || event.flags & FLAG_ESCAPED ||
            !event.history.type || object_is_on_host(&event))
            continue;
        VEC_EACH (member, &event.kind->about)
            is_about |=
                path_member(path, event.value, event.history.type, *member).id == call->args[0].id;
        if (!is_about || !verdict_begin(track, &verdict, FAULT_EVENT_HELD, event.kind,
                                        spot_beside(spot, event.history.created), 0))
            continue;
        verdict.finding.message = arena_printf(
            track->arena, "'%s' waits for the %s that this thread holds, and so blocks",
            call_name(call->call), event.kind->noun);
        verdict_step_created(track, &verdict, &since, &event);
        verdict_step(track, &verdict, &since, spot, NULL);
        verdict_add(track->task, &verdict);
    }
}

void report_held_event(struct track *track, const struct object *event, const struct spot *later)
{
    struct object destroyed = {.kind = event->history.blocked_kind};

    destroyed.history.name = event->history.blocked_name;
    destroyed.history.released = event->history.blocked;
    report_held(track, event, &destroyed, later);
}

void events_check_late(struct track *track, struct path *path, const struct call_event *event,
                       const struct life_call *call)
{
    struct object acknowledged = {.kind = call->kind}, gone;
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct value record = operand_value(path, event, &call->object);
    const struct ir_type *type = operand_type(path, event, &call->object);

    EACH_OBJECT (gone, track, path)
        if (gone.state == OBJECT_RELEASED && call->kind->sources & kind_bit(gone.kind) &&
            (gone.value.id == record.id || names_object(path, call->kind, record, type, &gone)))
            report_held(track, &acknowledged, &gone, &spot);
}
