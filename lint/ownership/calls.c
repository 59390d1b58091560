/* What each call means for the objects: it is part of their API, it is stepped into, or it is left
 * alone and may have kept, released or replaced what it was given. */
#include "lint/ownership/calls.h"

#include "ir/walk.h"
#include "lint/formulas/syntax.h"
#include "lint/ownership/classes.h"
#include "lint/ownership/create.h"
#include "lint/ownership/elements.h"
#include "lint/ownership/events.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/offers.h"
#include "lint/ownership/release.h"
#include "lint/ownership/results.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/summary.h"
#include "lint/ownership/teardown.h"
#include "lint/ownership/traits.h"

/* Stepping in gives a finding its exact place and steps, so it is done while it is cheap. Past
 * these limits, the callee's summary is applied. */
enum {
    EDGE_BUDGET = 2500,        /* past it, only light callees are entered */
    GENERAL_EDGE_BUDGET = 600, /* likewise for the general kinds, past which none is */
    LIGHT_COST = 100,
    COST_LIMIT = 1500,      /* of a callee that creates or releases */
    LEAK_COST_LIMIT = 6000, /* of one that decides a leak */
    HELPER_BLOCKS = 80,     /* of one that is only given an object */
    FEW_SITES = 12,         /* up to which the paths remember all that they have released */
    ACCESSOR_BLOCKS = 6,
    CONTAINER_DEPTH = 4, /* to which one is entered that is only given what holds an object */
};

static const struct life_call *api_call(struct track *track, const struct path *path,
                                        const struct call_event *event)
{
    const struct life_call *call = life_call_of(track->api, event->call, event->callee);

    if (event->api && event->api->is_plumbing)
        return NULL;
    /* Without its header it returns an int, which is no object. */
    if (call && fails_with_pointer(call->fails) && event->insn->target &&
        event->insn->target->type->kind != IR_TYPE_POINTER)
        return NULL;
    return call || path_frame(path)->caller ? call : untested_call(track, event->insn);
}

/* A function of the program's own is what its body says, though its name fit a pattern. */
static enum life_role role_of(const struct track *track, const struct call_event *event)
{
    enum life_role role = event->callee ? life_role_of(track->api, event->callee->name) : ROLE_NONE;
    const struct ir_body *body =
        role == ROLE_BORROWS ? task_body(track->task, event->callee) : NULL;

    return body && body->is_static && !body->is_inline ? ROLE_NONE : role;
}

/* What follows a literal format is only printed. */
static uint32_t arguments_used(const struct ir_call *call)
{
    return syntax_has_format(call) ? call->param_count : call->arg_count;
}

static bool is_given(const struct path *path, const struct call_event *event,
                     const struct object *object, struct value *container, bool *is_const)
{
    struct value own = object_is_on_host(object) ? object->history.host : object->value;
    bool is_found = false;

    for (uint32_t i = 0; i < arguments_used(event->call); i++) {
        const struct ir_type *type = event->call->args[i]->type;
        struct value arg = event->args[i];
        bool is_itself = arg.id && (arg.id == own.id || value_root(path, arg).id == own.id);

        if (is_itself ||
            (type->kind == IR_TYPE_POINTER && !is_found && type->target->kind != IR_TYPE_INT &&
             object_is_behind(path, object, arg))) {
            *container = is_itself ? (struct value){0} : arg;
            *is_const = type->kind == IR_TYPE_POINTER && type->target->is_const;
            is_found = true;
        }
    }
    return is_found;
}

static bool helper_matters(struct track *track, const struct path *path,
                           const struct call_event *event, const struct object *object)
{
    bool is_deep = path_frame(path)->level >= CONTAINER_DEPTH, is_const;
    bool may_count =
        object->state == OBJECT_LIVE && object->kind->is_event && object_is_on_host(object);
    struct value container = {0};
    bool is_passed =
        object->state != OBJECT_SETTLED && is_given(path, event, object, &container, &is_const);
    const struct ir_body *body =
        is_passed || may_count ? task_body(track->task, event->callee) : NULL;

    if (!body || body->reachable_count > HELPER_BLOCKS ||
        (track->api->is_general && body->reachable_count > 2 * ACCESSOR_BLOCKS))
        return false;
    if (may_count && sets_counter(track, body))
        return true;
    if (!is_passed || !container.id)
        return is_passed && (!is_deep || track->edges < EDGE_BUDGET);
    return !is_deep &&
           (object->state != OBJECT_LIVE || object->flags & FLAG_OFFERED ||
            traits_of(track, body)->dispatches ||
            (body->type->kind == IR_TYPE_POINTER && body->reachable_count <= ACCESSOR_BLOCKS) ||
            (object->history.host.id && object->kind->before &&
             body->reachable_count <= 2 * ACCESSOR_BLOCKS));
}

/* A leak hangs on it: it leaves one to its caller, or it may release what the path holds. */
static bool decides_leak(const struct track *track, const struct path *path,
                         const struct section *section)
{
    struct powers powers = {0};
    struct object object;

    summary_add_powers(track, section, 0, &powers);
    EACH_OBJECT (object, track, path)
        if (object.state == OBJECT_LIVE && powers.releases & kind_bit(object.kind))
            return true;
    return section_has(section, LEAVES_LEAK);
}

static bool is_worth_entering(struct track *track, const struct path *path,
                              const struct call_event *event)
{
    const struct section *section = domain_section(&track->domain, event);
    struct object object;

    if (track->api->is_general && track->edges >= GENERAL_EDGE_BUDGET)
        return false;
    if (summary_has_details(section) &&
        section->cost <= (track->api->is_general               ? LIGHT_COST
                          : track->edges >= EDGE_BUDGET        ? LIGHT_COST
                          : decides_leak(track, path, section) ? LEAK_COST_LIMIT
                                                               : COST_LIMIT))
        return true;
    EACH_OBJECT (object, track, path)
        if (helper_matters(track, path, event, &object))
            return true;
    return false;
}

static bool check_arguments(struct track *track, struct path *path, const struct call_event *event,
                            bool is_api)
{
    struct spot spot = spot_of(path, event->insn, event->insn->pos);
    struct object object;

    /* Beyond the parameters a pointer is printed, which is no use, unless it is a string's. */
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = event->call->args[i]->type;
        bool is_text = type->kind == IR_TYPE_POINTER && type->target->kind == IR_TYPE_INT;

        if (type->kind != IR_TYPE_POINTER || (i >= event->call->param_count && !is_text && i) ||
            !object_under(track, path, event->args[i], &object))
            continue;
        if (is_api ||
            (object.state == OBJECT_RELEASED &&
             (object.flags & FLAG_PART || type->target->kind != IR_TYPE_VOID || event->api)))
            if (!check_use(track, path, event->args[i], i == 0 ? USE_ARGUMENT : USE_OPTIONAL, spot))
                return false;
    }
    return true;
}

static bool needs_first_argument(struct track *track, const struct path *path,
                                 const struct call_event *event)
{
    if (value_origin(path, event->args[0]).kind != ORIGIN_CONSTANT)
        return false;
    const struct life_call *call = life_call_of(track->api, event->call, event->callee);

    return call ? call->action == ACTION_CREATE && call->uses.count && !call->uses.items->arg &&
                      !call->uses.items->is_optional
                : role_of(track, event) == ROLE_BORROWS || role_of(track, event) == ROLE_REBINDS;
}

static void lose_arguments(struct track *track, struct path *path, const struct call_event *event);

enum call_action before_call(void *context, struct path *path, const struct call_event *event)
{
    struct track *track = context;

    if (track->sites.count > FEW_SITES)
        forget_unreachable(track, path);
    if (event->call->arg_count && event->call->args[0]->type->kind == IR_TYPE_POINTER &&
        needs_first_argument(track, path, event) &&
        !check_emptied(track, path, event->args[0], spot_of(path, event->insn, event->insn->pos)))
        return CALL_SKIP;
    if (ends_object_of_unknown_class(path, event)) {
        lose_arguments(track, path, event);
        return CALL_OPAQUE;
    }
    if (api_call(track, path, event))
        return life_call_of(track->api, event->call, event->callee) &&
                       !(event->api && event->api->allocation.is_present)
                   ? CALL_SKIP
                   : CALL_OPAQUE;
    if (track->has_events)
        events_before_call(track, path, event);
    switch (role_of(track, event)) {
    case ROLE_AWAITS_EVENTS:
        events_check_awaited(track, path, event);
        check_arguments(track, path, event, true);
        return CALL_OPAQUE;
    case ROLE_BORROWS:
    case ROLE_REBINDS:
        elements_check_borrowed(track, path, event);
        check_arguments(track, path, event, true);
        return CALL_OPAQUE;
    case ROLE_FOREIGN:
        check_arguments(track, path, event, false);
        return CALL_OPAQUE;
    case ROLE_FREES:
        return CALL_SKIP;
    case ROLE_DROPS_REFERENCE:
        return CALL_OPAQUE;
    case ROLE_SENDS:
    case ROLE_NONE:
        if (!task_callee(track->task, event->callee))
            check_arguments(track, path, event, false);
        else if (!(event->api && event->api->replaces_body) &&
                 is_worth_entering(track, path, event))
            return domain_enter(&track->domain, path, event, false);
        else if (track->api->is_general)
            summary_check_releases(track, path, event, domain_section(&track->domain, event));
        return CALL_DEFAULT;
    default:
        return CALL_DEFAULT;
    }
}

static void add_powers(struct track *track, const struct ir_global *callee, unsigned results,
                       bool has_objects, struct powers *powers)
{
    const struct function *function = task_callee(track->task, callee);
    const struct section *section = function ? task_section(track->task, callee->symbol) : NULL;

    powers->is_unknown |= !function;
    powers->drops_reference |= function && has_objects &&
                               traits_of(track, task_body(track->task, callee))->drops_reference;
    summary_add_powers(track, section, results, powers);
    summary_inherit(track, section, results);
}

/* A function that is given as an argument counts as called, as kref_put() calls it. */
static struct powers powers_of(struct track *track, const struct path *path,
                               const struct call_event *event, unsigned results)
{
    bool has_objects = object_next(track, path, &(struct mark){0}, &(struct object){0});
    struct powers powers = {0};

    if (!event->api)
        add_powers(track, event->callee, results, has_objects, &powers);
    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_expr *arg = ir_strip_casts(event->call->args[i]);

        if (arg->kind == IR_FUNCTION)
            add_powers(track, arg->global, 0, has_objects, &powers);
    }
    return powers;
}

/* `if (!p) die("...")`, where nothing says whether die() returns. A jump after it says that the
 * author expects it to. */
static bool may_be_fatal(const struct track *track, const struct path *path,
                         const struct call_event *event, const struct object *failed)
{
    const struct step *step = path_trace(path);

    if (event->insn->target || !(failed->flags & FLAG_TESTED) || !step ||
        step->kind != STEP_BRANCH || step->block->exit != IR_BRANCH)
        return false;
    for (; step && step != failed->history.created.trace; step = step->previous)
        if (step->kind == STEP_BRANCH && step->frame == path_frame(path) &&
            step->block->exit == IR_BRANCH && arm_ends_in_jump(track, step))
            return false;
    return true;
}

/* By the sound summary, the callee keeps none of the arguments that point into the object. */
static bool only_borrows(const struct track *track, const struct path *path,
                         const struct call_event *event, const struct object *object)
{
    const struct interp_env *env = track->task->env;
    const struct summary *summary =
        event->callee ? env->summary(env->context, path_frame(path)->body, event->callee->symbol)
                      : NULL;

    for (uint32_t i = 0; summary && i < event->call->arg_count; i++)
        if (value_root(path, event->args[i]).id == object->value.id &&
            (i >= summary->param_count || summary->params[i].escapes))
            return false;
    return summary && !object_is_on_host(object) && !object->history.holders;
}

static void pass_unfollowed(struct track *track, struct path *path, const struct call_event *event,
                            struct object *object, const struct powers *powers)
{
    bool has_release = (powers->releases & kind_bit(object->kind)) != 0;
    bool may_release = powers->is_unknown || powers->drops_reference || has_release;
    bool may_replace = powers->is_unknown || powers->creates & kind_bit(object->kind);
    bool may_use_globals = !powers->is_unknown || !event->call->arg_count || !event->callee;
    struct value container = {0};
    bool is_const = false;
    bool is_passed = is_given(path, event, object, &container, &is_const);
    bool may_free =
        summary_may_release_argument(domain_section(&track->domain, event), object->kind);

    if (object->state != OBJECT_LIVE) {
        bool is_replaced = is_passed ? container.id || object->state == OBJECT_FAILED
                                     : (may_replace || may_release) && may_use_globals &&
                                           object_is_in_global(track, path, object);

        if (is_replaced || (object->state == OBJECT_FAILED && powers->is_unknown &&
                            may_be_fatal(track, path, event, object))) {
            if (object->flags == FLAG_MISTESTED)
                report_misuse(track, object, USE_ARGUMENT,
                              spot_of(path, event->insn, event->insn->pos));
            object->history.left_by = NULL; /* nobody has been seen to test it */
            object_settle(track, path, object);
        }
        if (is_replaced)
            path_add_flag(path, PATH_OBSCURED);
        return;
    }
    /* Where a callee has put the object, the way to it may be longer than is followed. */
    is_passed |= has_release && object->history.holders && object->site->spot.frame->depth > 0;
    if (is_passed ? (is_const ||
                     (!may_release && !container.id && only_borrows(track, path, event, object))) &&
                        !(object->flags & FLAG_OFFERED)
                  : !may_release || !may_use_globals ||
                        !((object_is_on_host(object) && !powers->is_unknown) ||
                          object_is_in_global(track, path, object)))
        return;
    if (has_release)
        site_settled_at(track, object->site, spot_of(path, event->insn, event->insn->pos));
    object_escape(path, object,
                  (struct escape){.call = event->insn,
                                  .container = container,
                                  .may_release = may_release,
                                  .status = !may_free && event->insn->target &&
                                                    ir_is_integer(event->insn->target->type)
                                                ? event->result
                                                : (struct value){0}});
    object_put(path, object);
}

static void keep_argument(struct track *track, struct path *path, const struct call_event *event)
{
    struct object object;

    if (!event->call->arg_count)
        return;
    memory_share(track, path, event->args[0]);
    if (!object_under(track, path, event->args[0], &object) || object.state != OBJECT_LIVE)
        return;
    if (object.kind->is_general) {
        object_settle(track, path, &object);
        return;
    }
    object_escape(path, &object, (struct escape){.call = event->insn});
    object_put(path, &object);
}

static void lose_arguments(struct track *track, struct path *path, const struct call_event *event)
{
    struct object object;

    EACH_OBJECT (object, track, path)
        if (object.state != OBJECT_SETTLED)
            pass_unfollowed(track, path, event, &object, &(struct powers){.is_unknown = true});
}

/* write(pipe, &pointer, sizeof pointer): whoever reads the pipe owns the object. */
static void send_pointers(struct track *track, struct path *path, const struct call_event *event)
{
    struct object object;

    for (uint32_t i = 0; i < event->call->arg_count; i++) {
        const struct ir_type *type = ir_strip_casts(event->call->args[i])->type;

        if (type->kind != IR_TYPE_POINTER || type->target->kind != IR_TYPE_POINTER)
            continue;
        EACH_OBJECT (object, track, path) {
            if (object.state == OBJECT_LIVE && object_is_behind(path, &object, event->args[i]))
                object_settle(track, path, &object);
        }
    }
}

/* `results` are the classes whose certain clauses will be applied; or 0. */
static void after_unfollowed(struct track *track, struct path *path, const struct call_event *event,
                             unsigned results)
{
    struct powers powers = powers_of(track, path, event, results);
    struct object object;

    if (event->api && !event->api->handovers.count && !powers.releases)
        return;
    for (uint32_t i = 0; i < arguments_used(event->call); i++) {
        const struct ir_type *type = event->call->args[i]->type;

        if (type->kind != IR_TYPE_POINTER || type->target->is_const)
            continue;
        if (powers.is_unknown && type->target->kind != IR_TYPE_INT) {
            path_add_flag(path, PATH_OBSCURED);
            teardown_on_unknown_code(track, event->args[i]);
        }
        memory_share(track, path, event->args[i]);
    }
    if (powers.creates)
        path_add_flag(path, PATH_OBSCURED);
    EACH_OBJECT (object, track, path)
        if (object.state != OBJECT_SETTLED)
            pass_unfollowed(track, path, event, &object, &powers);
}

static void after_api_call(struct track *track, struct path *path, const struct call_event *event,
                           const struct life_call *call)
{
    if (call->action != ACTION_CREATE)
        summary_on_api_call(track, path, event, call);
    switch (call->action) {
    case ACTION_CREATE:
        create_object(track, path, event, call);
        break;
    case ACTION_RELEASE:
        if (role_of(track, event) == ROLE_FREES)
            release_memory(track, path, event);
        release_object(track, path, event, call);
        break;
    case ACTION_HAND_OVER:
        hand_over(track, path, event, call);
        break;
    default:
        answer_offer(track, path, event, call);
    }
}

void after_call(void *context, struct path *path, const struct call_event *event)
{
    struct track *track = context;
    const struct life_call *call = api_call(track, path, event);
    enum life_role role;

    if (call) {
        if (!life_call_of(track->api, event->call, event->callee))
            after_unfollowed(track, path, event, 0);
        after_api_call(track, path, event, call);
        return;
    }
    role = role_of(track, event);
    if (role == ROLE_FREES)
        release_memory(track, path, event);
    else if (role == ROLE_MAKES_ERROR && path_is_error(path, event->result) == ANSWER_MAYBE)
        path_assume_error(path, event->result);
    else if (role == ROLE_FOREIGN)
        lose_arguments(track, path, event);
    else if (role == ROLE_KEEPS)
        keep_argument(track, path, event);
    else if (role == ROLE_SENDS)
        send_pointers(track, path, event);
    else if (role == ROLE_REBINDS || role == ROLE_AWAITS_EVENTS)
        path_add_flag(path, PATH_REBOUND);
    else if (role == ROLE_TESTS_ERROR)
        misuse_after_error_test(track, path, event);
    else if (role == ROLE_DROPS_REFERENCE)
        path_set_counting(path, true);
    if (role != ROLE_NONE && role != ROLE_SENDS && role != ROLE_DROPS_REFERENCE)
        return;
    const struct ir_body *entered =
        event->was_entered ? task_body(track->task, event->callee) : NULL;

    if (role == ROLE_DROPS_REFERENCE || (entered && traits_of(track, entered)->drops_reference))
        after_unfollowed(track, path, event, 0);
    else if (!event->was_entered && !event->api && domain_section(&track->domain, event))
        summary_apply(track, path, event, domain_section(&track->domain, event), after_unfollowed);
    else if (!event->was_entered)
        after_unfollowed(track, path, event, 0);
}
