/* Which candidates are leaks. An object that nobody can reach is lost. One that is kept in the
 * caller's memory is a leak only if the function fails, its other paths show that it cleans up
 * after itself, and no caller does it instead. */
#include "lint/ownership/judge.h"

#include <fnmatch.h>
#include <string.h>

#include "analyzers/solve/once.h"
#include "ir/walk.h"
#include "lint/ownership/blame.h"
#include "lint/ownership/candidate.h"
#include "lint/ownership/consistency.h"
#include "lint/ownership/exits.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/members.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/offers.h"
#include "lint/ownership/order.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/teardown.h"
#include "lint/ownership/traits.h"
#include "model/api_use.h"

static bool has_evidence(const struct track *track, enum evidence evidence, const void *a,
                         uint64_t b)
{
    return map_find(&track->task->seen, evidence_key(evidence, a, b)) != NULL;
}

/* A function that counts something ends by returning the count. */
static bool ends_with_zero(const struct ir_body *body)
{
    const struct ir_block *last = NULL;

    for (const struct ir_block *block = body->blocks; block < body->blocks + body->reachable_count;
         block++)
        if (block->exit == IR_RETURN && block->value &&
            (!last || block->exit_pos.line > last->exit_pos.line))
            last = block;
    return last && ir_strip_casts(last->value)->kind == IR_CONST &&
           !ir_strip_casts(last->value)->constant.value;
}

/* Zero is success, unless that is what the function returns when a creation fails. */
static unsigned failing_endings(const struct track *track)
{
    bool is_truth_value =
        track->endings_after_failure == 1U << ENDING_ZERO && track->endings & 1U << ENDING_POSITIVE;
    bool is_count = track->endings_after_failure && track->endings & 1U << ENDING_FAILURE &&
                    !(track->endings_after_failure & 1U << ENDING_POSITIVE) &&
                    !ends_with_zero(track->task->body);

    return 1U << ENDING_FAILURE | (is_truth_value ? 1U << ENDING_ZERO
                                   : is_count     ? 0
                                                  : 1U << ENDING_POSITIVE);
}

static unsigned succeeding_endings(const struct track *track)
{
    return ~failing_endings(track) & ~(1U << ENDING_UNKNOWN);
}

static bool has_evidence_at(const struct track *track, enum evidence evidence, const void *a,
                            uint64_t b, unsigned endings)
{
    for (unsigned ending = 0; ending < ENDING_COUNT; ending++)
        if (endings & 1U << ending && has_evidence(track, evidence, a, hash_number(b, ending)))
            return true;
    return false;
}

/* A call after which the object is released elsewhere does not release it; and if the function
 * then succeeds, it did not keep it either. */
static enum reach reach_with_escapes(const struct track *track, const struct candidate *candidate)
{
    const struct site *site = candidate->object.site;
    enum reach reach = candidate->reach;

    for (const struct escape *escape = candidate->escapes; escape; escape = escape->next) {
        bool is_released_later =
            has_evidence(track, RELEASED_AFTER_CALL, escape->call, site->index);

        if (escape->may_release && !is_released_later)
            return REACH_RETURNED;
        if (reach == REACH_LOST && !(is_released_later && site->kind->is_event) &&
            !has_evidence_at(track, RELEASED_AFTER_CALL_IN_SUCCESS, escape->call, site->index,
                             ~failing_endings(track)))
            reach = REACH_KEPT;
    }
    return reach;
}

/* A destructor that was given the object releases it on another of its paths: which one is taken
 * depends on state that is not known. */
static bool went_through_destructor(const struct track *track, const struct candidate *candidate)
{
    for (const struct step *step = candidate->exit.trace;
         step && step != candidate->object.history.created.trace; step = step->previous)
        if (step->kind == STEP_ENTER &&
            has_evidence(track, RELEASED_IN_CALL, step, candidate->object.value.id))
            return true;
    return false;
}

static bool should_have_released(const struct track *track, const struct candidate *candidate)
{
    const struct site *site = candidate->object.site;
    const struct history *history = &candidate->object.history;
    /* References and attachments are mostly given back by whoever ends their use. */
    bool is_lent =
        site->kind->is_counted || (object_is_on_host(&candidate->object) && !site->kind->is_event);
    unsigned failing = failing_endings(track), succeeding = succeeding_endings(track);
    bool is_temporary = site->released_at & succeeding && !(site->kept_at & succeeding);

    if (candidate->is_repeat || candidate->object.flags & FLAG_OFFERED ||
        candidate->object.history.is_in_array)
        return false;
    if (site->kind->is_brief && site->released_at && failing & 1U << candidate->ending)
        return true;
    if (!(failing & 1U << candidate->ending))
        return candidate->ending == ENDING_UNKNOWN && is_temporary;
    if (!is_temporary &&
        (!candidate->is_partial || (site->kind->is_event && site->spot.frame->depth)))
        return false;
    /* Memory in the caller's object is mostly freed by that object's destructor. */
    if (site->kind->is_general)
        return site->spot.frame->depth == 0 &&
               (is_temporary || (is_lent ? site->is_released && !(site->kept_at & succeeding)
                                         : (site->released_at & failing) != 0));
    if (is_temporary || site->released_at & failing)
        return !is_lent || site->spot.frame->depth == 0;
    if (is_lent || history->is_cookie)
        return false;
    if (track->api->failure_undoes)
        return history->is_stored_by_root || site->spot.frame->depth == 0;
    /* With two holders, it is shared or cached. */
    VEC_EACH (container, &candidate->containers)
        if (*container != candidate->containers.items[0])
            return false;
    VEC_EACH (container, &candidate->containers)
        if (has_evidence_at(track, CONTAINER_UNWOUND, NULL, *container, failing))
            return true;
    return false;
}

/* What is lost once, as a program starts or ends, is worth a warning only if the function takes
 * care of it on other paths. An event may block a release, unless the program is over. */
static bool is_mild(const struct track *track, const struct candidate *candidate)
{
    const struct object *object = &candidate->object;
    unsigned failing = failing_endings(track);

    if (candidate->is_repeat)
        return false;
    if (strcmp(track->task->body->name, "main") != 0)
        return !object->site->is_released && candidate->reach == REACH_LOST &&
               !object->kind->is_event && !object_is_on_host(object) &&
               !(object->flags & FLAG_OFFERED) && task_runs_once(track->task);
    return !(failing & 1U << candidate->ending) || candidate->reach != REACH_LOST ||
           object->kind->is_event || !(object->site->released_at & failing);
}

/* What the compiler did not accept, for want of a header, may keep anything. */
static bool meets_unknown_code(const struct candidate *candidate)
{
    for (struct spot at = candidate->object.site->spot; at.frame;
         at = (struct spot){at.frame->caller, at.frame->call ? at.frame->call->pos : at.pos})
        if (at.frame->body->unknown_count)
            EACH_INSN (insn, at.frame->body)
                if (insn->kind == IR_OPAQUE && insn->pos.line >= at.pos.line)
                    return true;
    return false;
}

static bool is_library_name(struct track *track, const struct function *function)
{
    const struct api_names names = api_names_load(track->arena);

    VEC_EACH (glob, &names.calls)
        if (!fnmatch(*glob, function->written_name ? function->written_name : function->name, 0))
            return true;
    return false;
}

/* A library has ways of its own to release what its API creates. */
static bool is_inside_library(struct track *track, const struct site *site)
{
    const struct ir_insn *insn = site->spot.insn;
    const struct function *maker = site->call && insn && insn->kind == IR_CALL
                                       ? task_callee(track->task, ir_callee(insn->call))
                                       : NULL;

    return maker && maker->world == WORLD_USER && !maker->is_system &&
           life_call_of(track->api, insn->call, ir_callee(insn->call)) &&
           function_folder(maker) == function_folder(track->task->function) &&
           !(traits_of(track, track->task->body)->releases & kind_bit(site->kind)) &&
           is_library_name(track, maker);
}

static void weigh_candidate(struct track *track, struct candidate *candidate)
{
    const struct object *object = &candidate->object;
    enum reach reach = reach_with_escapes(track, candidate);
    bool is_owed =
        reach == REACH_LOST || (reach == REACH_KEPT && should_have_released(track, candidate));

    if (!is_owed && reach == REACH_KEPT && !object->kind->is_general &&
        !object->history.is_in_array)
        candidate->obstacles = teardown_obstacles(track, &candidate->present);
    candidate->is_leak =
        (is_owed || candidate->obstacles.count) && !object->site->is_released_wrongly &&
        !object->site->is_released_through_event && !meets_unknown_code(candidate) &&
        trace_is_consistent(track, candidate->exit.trace);
    if (candidate->is_leak && went_through_destructor(track, candidate))
        candidate->doubt = "a function that it was given to releases it on another of its paths";
    if (candidate->is_leak && is_inside_library(track, object->site))
        candidate->doubt = "the library may release it by a function of its own";
    if (object->kind->is_counted && object->history.holders && object->site->spot.frame->depth)
        candidate->doubt = "a callee has stored the reference, perhaps for another to put";
    candidate->reach = reach;
    if (!candidate->is_leak) {
        candidate->doubt = NULL;
        return;
    }
    candidate->is_note = is_mild(track, candidate);
    if (object->kind->is_event && !object->site->is_released && !candidate->is_partial)
        candidate->blame = object->history.created;
    else
        candidate->blame = blame_leak(track, object, candidate->exit, candidate->is_repeat,
                                      failing_endings(track) & 1U << candidate->ending);
    if (!candidate->blame.frame) {
        candidate->blame = candidate->exit;
        candidate->doubt = "clean-up code skips the release by a test that could not be decided";
    }
    if (object->kind->is_general &&
        (object->flags & FLAG_ESCAPED || (object->history.is_cookie && reach != REACH_LOST)))
        candidate->doubt = "it was handed to code that may keep it";
    if (object->kind->is_general && candidate->blame.frame->depth)
        candidate->doubt = "a function that it was given to releases it on another of its paths";
    candidate->is_leak = !candidate->doubt;
    if (object->flags & FLAG_REFUSED)
        candidate->blame = spot_outside_wrappers(object->history.tested);
}

static const char *leak_message(struct track *track, const struct candidate *candidate)
{
    const struct object *object = &candidate->object;
    const char *title = object_title(track, object);
    const char *verb = object->kind->is_event ? "acknowledged" : "released";

    if (object->flags & FLAG_REFUSED)
        return arena_printf(track->arena, "the new %s is refused but not released",
                            object->kind->noun);
    if (object->flags & FLAG_OFFERED)
        return arena_printf(track->arena,
                            "the new %s is neither accepted nor released on this path",
                            object->kind->noun);
    if (!object->site->is_released && (candidate->reach == REACH_LOST && !candidate->is_partial))
        return arena_printf(track->arena, "%s is never %s", title, verb);
    return arena_printf(track->arena,
                        candidate->is_repeat ? "%s is not %s before the loop's next round"
                                             : "%s is not %s on this path",
                        title, verb);
}

static void report_leak(struct track *track, const struct candidate *candidate)
{
    const struct object *object = &candidate->object;
    bool is_offer = object->flags & (FLAG_OFFERED | FLAG_REFUSED);
    uint64_t left = fact_left(object, track->task->body, candidate->ending);
    const struct step *since = NULL;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, is_offer ? FAULT_OFFER_DROPPED : FAULT_LEAK, object->kind,
                       candidate->blame, hash_number(left, object->flags & FLAG_ABOUT_ANOTHER)))
        return;
    verdict.finding.message = leak_message(track, candidate);
    verdict.finding.is_note = candidate->is_note;
    verdict.finding.fault =
        object->kind->is_general ? object->site->key + (uint64_t)track->task->body->symbol : 0;
    verdict.claim = left;
    verdict.needs = candidate->obstacles;
    if (object->site->spot.frame->depth)
        VEC_PUSH_IN(track->arena, &verdict.unless, fact_forgotten(object->site->key));
    if (!candidate->is_repeat)
        VEC_PUSH_IN(track->arena, &verdict.unless, left);
    if (candidate->reach != REACH_LOST ||
        (object_is_on_host(object) && !object->site->is_released)) {
        verdict.doubted_by = fact_uncovered(left);
        verdict.doubt = "a caller that was not followed here may clean up";
        if (!candidate->doubt)
            section_add_possible(
                &track->possible,
                (struct clause){LEAVES_LEAK, .subject = object->kind->name, .origin = left},
                track->arena);
    }
    if (object->flags & FLAG_ABOUT_ANOTHER)
        VEC_PUSH_IN(track->arena, &verdict.needs, fact_shared_channel(object->kind));
    for (const struct key_list *key = object->history.left_by; key; key = key->next)
        VEC_PUSH_IN(track->arena, &verdict.yields_to, key->key);
    verdict_step_created(track, &verdict, &since, object);
    verdict_step(track, &verdict, &since, candidate->exit,
                 candidate->is_repeat ? "the loop comes round, and makes another"
                 : spot_key(candidate->exit) == spot_key(candidate->blame)
                     ? NULL
                     : "the function returns here");
    exits_add_steps(track, candidate, &verdict.finding);
    verdict_add(track->task, &verdict);
}

static bool ranks_before(const struct track *track, const struct candidate *a,
                         const struct candidate *b)
{
    bool a_fails = failing_endings(track) & 1U << a->ending;
    bool b_fails = failing_endings(track) & 1U << b->ending;

    if ((a->object.flags ^ b->object.flags) & FLAG_ABOUT_ANOTHER)
        return b->object.flags & FLAG_ABOUT_ANOTHER;
    return a_fails != b_fails ? b_fails : a->blame.pos.line < b->blame.pos.line;
}

/* An object that no path releases is one fault, however many exits there are. So is one
 * in the caller's memory that no failing path cares about. */
static bool is_first_of_its_fault(const struct track *track, const struct candidate *candidate)
{
    const struct site *site = candidate->object.site;
    bool is_cared_for = candidate->reach == REACH_LOST
                            ? site->is_released
                            : (site->released_at & failing_endings(track)) != 0;

    if (is_cared_for || candidate->object.flags & FLAG_OFFERED)
        return true;
    VEC_EACH (other, &track->candidates)
        if ((*other)->is_leak && (*other)->object.site == site &&
            ranks_before(track, *other, candidate))
            return false;
    return true;
}

/* Something that it uses has gone. If it can be released only through that, the order is the
 * fault; otherwise it is the leak, where that is reported. */
static void judge_blocking(struct track *track, struct candidate *candidate)
{
    const struct object *object = &candidate->object;
    bool is_attached = object->history.host.id && !object->site->is_released;

    if (object->history.is_in_array)
        return;
    if (is_attached || object->kind->is_event ||
        (!candidate->is_leak && !object->site->is_released)) {
        /* An event that is not acknowledged at all has both faults. */
        candidate->is_leak &= object->kind->is_event;
        if (candidate->reach != REACH_RETURNED || !candidate->escapes)
            report_blocking(track, object, NULL);
    }
}

void leaks_judge(struct track *track)
{
    VEC_EACH (candidate, &track->candidates) {
        (*candidate)->is_partial = (*candidate)->object.site->kept_at & ~failing_endings(track);
        bool is_defensive = (*candidate)->doubt;

        weigh_candidate(track, *candidate);
        if ((*candidate)->object.flags & FLAG_BLOCKING && !is_defensive)
            judge_blocking(track, *candidate);
    }
    VEC_EACH (candidate, &track->candidates)
        (*candidate)->is_reported =
            (*candidate)->is_leak && is_first_of_its_fault(track, *candidate);
    exits_group(track, failing_endings(track));
    /* The sure ones first: a place is reported once. */
    VEC_EACH (candidate, &track->candidates)
        if ((*candidate)->is_reported)
            report_leak(track, *candidate);
    VEC_EACH (candidate, &track->candidates) {
        track->doubt = (struct doubt){(*candidate)->doubt, true};
        if ((*candidate)->doubt && is_first_of_its_fault(track, *candidate))
            report_leak(track, *candidate);
    }
    track->doubt = (struct doubt){0};
}
