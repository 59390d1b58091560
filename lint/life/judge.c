/* Which suspects are leaks. An object that nobody can reach is lost. One that is kept in the
 * caller's memory is a leak only if the function fails, its other paths show that it cleans up
 * after itself, and no caller does it instead. */
#include "lint/life/suspect.h"

#include <string.h>

#include "ir/walk.h"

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
static enum reach reach_with_escapes(const struct track *track, const struct suspect *suspect)
{
    const struct site *site = suspect->object.site;
    enum reach reach = suspect->reach;

    for (const struct escape *escape = suspect->escapes; escape; escape = escape->next) {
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
static bool went_through_destructor(const struct track *track, const struct suspect *suspect)
{
    for (const struct step *step = suspect->exit.trace;
         step && step != suspect->object.history.created.trace; step = step->previous)
        if (step->kind == STEP_ENTER &&
            has_evidence(track, RELEASED_IN_CALL, step, suspect->object.value.id))
            return true;
    return false;
}

static bool should_have_released(const struct track *track, const struct suspect *suspect)
{
    const struct site *site = suspect->object.site;
    const struct history *history = &suspect->object.history;
    /* References and attachments are mostly given back by whoever ends their use. */
    bool is_lent =
        site->kind->is_counted || (object_is_on_host(&suspect->object) && !site->kind->is_event);
    unsigned failing = failing_endings(track), succeeding = succeeding_endings(track);
    bool is_temporary = site->released_at & succeeding && !(site->kept_at & succeeding);

    if (suspect->is_repeat || suspect->object.flags & FLAG_OFFERED ||
        suspect->object.history.is_in_array)
        return false;
    if (!(failing & 1U << suspect->ending))
        return suspect->ending == ENDING_UNKNOWN && is_temporary;
    if (!is_temporary &&
        (!suspect->is_partial || (site->kind->is_event && site->spot.frame->depth)))
        return false;
    if (is_temporary || site->released_at & failing)
        return !is_lent || site->spot.frame->depth == 0;
    if (is_lent || history->is_cookie)
        return false;
    if (track->api->failure_undoes)
        return history->is_stored_by_root || site->spot.frame->depth == 0;
    /* With two holders, it is shared or cached. */
    VEC_EACH (container, &suspect->containers)
        if (*container != suspect->containers.items[0])
            return false;
    VEC_EACH (container, &suspect->containers)
        if (has_evidence_at(track, CONTAINER_UNWOUND, NULL, *container, failing))
            return true;
    return false;
}

/* When the program ends, only what its `main` takes care of elsewhere is worth a warning. */
static bool is_mild(const struct track *track, const struct suspect *suspect)
{
    unsigned failing = failing_endings(track);

    if (strcmp(track->task->body->name, "main") != 0 || suspect->is_repeat ||
        !(failing & 1U << suspect->ending))
        return false;
    return suspect->reach != REACH_LOST || suspect->object.kind->is_event ||
           !(suspect->object.site->released_at & failing);
}

static void weigh_suspect(struct track *track, struct suspect *suspect)
{
    const struct object *object = &suspect->object;
    enum reach reach = reach_with_escapes(track, suspect);
    bool is_owed =
        reach == REACH_LOST || (reach == REACH_KEPT && should_have_released(track, suspect));

    if (!is_owed && reach == REACH_KEPT && !object->history.is_in_array)
        suspect->obstacles = teardown_obstacles(track, &suspect->present);
    suspect->is_guilty = (is_owed || suspect->obstacles.count) &&
                         !object->site->is_released_wrongly &&
                         trace_is_consistent(track, suspect->exit.trace);
    if (suspect->is_guilty && went_through_destructor(track, suspect))
        suspect->doubt = "a function that it was given to releases it on another of its paths";
    if (object->kind->is_counted && object->history.holders && object->site->spot.frame->depth)
        suspect->doubt = "a callee has stored the reference, perhaps for another to put";
    suspect->reach = reach;
    suspect->is_note = is_mild(track, suspect);
    if (!suspect->is_guilty) {
        suspect->doubt = NULL;
        return;
    }
    if (object->kind->is_event && !object->site->is_released && !suspect->is_partial)
        suspect->blame = object->history.created;
    else
        suspect->blame = blame_leak(track, object, suspect->exit, suspect->is_repeat,
                                    failing_endings(track) & 1U << suspect->ending);
    if (!suspect->blame.frame) {
        suspect->blame = suspect->exit;
        suspect->doubt = "clean-up code skips the release by a test that could not be decided";
    }
    suspect->is_guilty = !suspect->doubt;
    if (object->flags & FLAG_REFUSED)
        suspect->blame = object->history.tested;
}

static const char *leak_message(struct track *track, const struct suspect *suspect)
{
    const struct object *object = &suspect->object;
    const char *title = object_title(track, object);
    const char *verb = object->kind->is_event ? "acknowledged" : "released";

    if (object->flags & FLAG_REFUSED)
        return arena_printf(track->arena, "the new %s is refused but not released",
                            object->kind->noun);
    if (object->flags & FLAG_OFFERED)
        return arena_printf(track->arena,
                            "the new %s is neither accepted nor released on this path",
                            object->kind->noun);
    if (!object->site->is_released && (suspect->reach == REACH_LOST && !suspect->is_partial))
        return arena_printf(track->arena, "%s is never %s", title, verb);
    return arena_printf(track->arena,
                        suspect->is_repeat ? "%s is not %s before the loop's next round"
                                           : "%s is not %s on this path",
                        title, verb);
}

static void report_leak(struct track *track, const struct suspect *suspect)
{
    const struct object *object = &suspect->object;
    bool is_offer = object->flags & (FLAG_OFFERED | FLAG_REFUSED);
    uint64_t left = fact_left(object, track->task->body, suspect->ending);
    const struct step *since = NULL;
    struct verdict verdict;

    if (!verdict_begin(track, &verdict, is_offer ? FAULT_OFFER_DROPPED : FAULT_LEAK, object->kind,
                       suspect->blame, hash_number(left, object->flags & FLAG_STRAY)))
        return;
    verdict.finding.message = leak_message(track, suspect);
    verdict.finding.is_note = suspect->is_note;
    verdict.claim = left;
    verdict.needs = suspect->obstacles;
    if (!suspect->is_repeat)
        VEC_PUSH_IN(track->arena, &verdict.unless, left);
    if (suspect->reach != REACH_LOST || (object_is_on_host(object) && !object->site->is_released)) {
        verdict.doubted_by = fact_uncovered(left);
        verdict.doubt = "a caller that was not followed here may clean up";
        if (!suspect->doubt)
            section_add_possible(
                &track->possible,
                (struct clause){LEAVES_LEAK, .subject = object->kind->name, .origin = left},
                track->arena);
    }
    if (object->flags & FLAG_STRAY)
        VEC_PUSH_IN(track->arena, &verdict.needs, fact_shared_channel(object->kind));
    for (const struct key_list *key = object->history.left_by; key; key = key->next)
        VEC_PUSH_IN(track->arena, &verdict.yields_to, key->key);
    verdict_step_created(track, &verdict, &since, object);
    verdict_step(track, &verdict, &since, suspect->exit,
                 suspect->is_repeat ? "the loop comes round, and makes another"
                 : spot_key(suspect->exit) == spot_key(suspect->blame)
                     ? NULL
                     : "the function returns here");
    verdict_add(track->task, &verdict);
}

static bool ranks_before(const struct track *track, const struct suspect *a,
                         const struct suspect *b)
{
    bool a_fails = failing_endings(track) & 1U << a->ending;
    bool b_fails = failing_endings(track) & 1U << b->ending;

    if ((a->object.flags ^ b->object.flags) & FLAG_STRAY)
        return b->object.flags & FLAG_STRAY;
    return a_fails != b_fails ? b_fails : a->blame.pos.line < b->blame.pos.line;
}

/* An object that no path releases is one fault, however many exits there are. So is one
 * in the caller's memory that no failing path cares about. */
static bool is_first_of_its_fault(const struct track *track, const struct suspect *suspect)
{
    const struct site *site = suspect->object.site;
    bool is_cared_for = suspect->reach == REACH_LOST
                            ? site->is_released
                            : (site->released_at & failing_endings(track)) != 0;

    if (is_cared_for || suspect->object.flags & FLAG_OFFERED)
        return true;
    VEC_EACH (other, &track->suspects)
        if ((*other)->is_guilty && (*other)->object.site == site &&
            ranks_before(track, *other, suspect))
            return false;
    return true;
}

/* Something that it uses has gone. If it can be released only through that, the order is the
 * fault; otherwise it is the leak, where that is reported. */
static void judge_blocking(struct track *track, struct suspect *suspect)
{
    const struct object *object = &suspect->object;
    bool is_attached = object->history.host.id && !object->site->is_released;

    if (object->history.is_in_array)
        return;
    if (is_attached || object->kind->is_event ||
        (!suspect->is_guilty && !object->site->is_released)) {
        /* An event that is not acknowledged at all has both faults. */
        suspect->is_guilty &= object->kind->is_event;
        if (suspect->reach != REACH_RETURNED || !suspect->escapes)
            report_blocking(track, object, NULL);
    }
}

void leaks_judge(struct track *track)
{
    VEC_EACH (suspect, &track->suspects) {
        (*suspect)->is_partial = (*suspect)->object.site->kept_at & ~failing_endings(track);
        bool is_excused = (*suspect)->doubt;

        weigh_suspect(track, *suspect);
        if ((*suspect)->object.flags & FLAG_BLOCKING && !is_excused)
            judge_blocking(track, *suspect);
    }
    /* The sure ones first: a place is reported once. */
    VEC_EACH (suspect, &track->suspects)
        if ((*suspect)->is_guilty && is_first_of_its_fault(track, *suspect))
            report_leak(track, *suspect);
    VEC_EACH (suspect, &track->suspects) {
        track->doubt = (struct doubt){(*suspect)->doubt, true};
        if ((*suspect)->doubt && is_first_of_its_fault(track, *suspect))
            report_leak(track, *suspect);
    }
    track->doubt = (struct doubt){0};
}
