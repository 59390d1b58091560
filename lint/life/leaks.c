/* Objects that are still there when the function returns, or when their site creates again.
 *
 * One that nobody can reach is lost. One that is kept in the caller's memory is a leak only if the
 * function fails, its other paths show that it cleans up after itself, and no caller does it
 * instead. What the other paths do is known after the run, so suspects wait until then. */
#include "lint/life/track.h"

#include <string.h>

#include "base/hash.h"
#include "ir/walk.h"

enum {
    SUSPECT_LIMIT = 512,
    CALLER_LEVELS = 3,
};

/* Facts of one run. */
enum evidence {
    RELEASED_AFTER_CALL = 1000,
    RELEASED_AFTER_CALL_IN_SUCCESS,
    RELEASED_IN_CALL,
    CONTAINER_UNWOUND,
    ANY_UNWOUND,
    SUSPECT_SEEN,
};

struct suspect {
    struct object object;
    struct spot exit, blame;
    enum reach reach;
    enum ending ending;
    bool is_repeat;
    key_vec containers;
    link_vec present;             /* the members that are filled, if no caller can be asked */
    key_vec obstacles;            /* if there are any, it is guilty only by one of these facts */
    const struct escape *escapes; /* those whose container is still there */
    bool is_partial;              /* other paths hand the object on */
    bool is_guilty, is_note;
};

static uint64_t evidence_key(enum evidence evidence, const void *a, uint64_t b)
{
    return hash_number(hash_number(evidence, (uintptr_t)a), b);
}

static bool has_evidence(const struct track *track, enum evidence evidence, const void *a,
                         uint64_t b)
{
    return map_find(&track->seen, evidence_key(evidence, a, b)) != NULL;
}

/* One that has not been made up for by a later creation. */
static bool has_failed_creation(const struct track *track, const struct path *path)
{
    uint32_t failed = 0, made = 0;
    struct object object;

    EACH_OBJECT (object, track, path) {
        uint32_t *latest = object.state == OBJECT_FAILED && object.flags & FLAG_TESTED ? &failed
                           : object.state == OBJECT_LIVE                               ? &made
                                                                                       : NULL;

        if (latest && object.site->index >= *latest)
            *latest = object.site->index + 1;
    }
    return failed && failed >= made;
}

enum ending ending_of(const struct track *track, const struct path *path, struct value result)
{
    const struct ir_type *type = path_frame(path)->body->type;
    enum answer is_zero = result.id ? path_is_zero(path, result) : ANSWER_MAYBE;

    if (type->kind == IR_TYPE_POINTER && path_is_error(path, result) == ANSWER_YES)
        return ENDING_FAILURE;
    if (is_zero != ANSWER_MAYBE && (type->kind == IR_TYPE_POINTER || type->kind == IR_TYPE_BOOL))
        return is_zero == ANSWER_YES ? ENDING_FAILURE : ENDING_SUCCESS;
    if (is_zero == ANSWER_YES)
        return ENDING_ZERO;
    if (is_zero == ANSWER_NO)
        return path_bounds(path, result).low > 0 ? ENDING_POSITIVE : ENDING_FAILURE;
    return has_failed_creation(track, path) ? ENDING_FAILURE : ENDING_UNKNOWN;
}

/* Zero is success, unless that is what the function returns when a creation fails. */
static unsigned failing_endings(const struct track *track)
{
    bool is_truth_value =
        track->endings_after_failure == 1U << ENDING_ZERO && track->endings & 1U << ENDING_POSITIVE;
    bool is_count = track->endings_after_failure && track->endings & 1U << ENDING_FAILURE &&
                    !(track->endings_after_failure & 1U << ENDING_POSITIVE);

    return 1U << ENDING_FAILURE | (is_truth_value ? 1U << ENDING_ZERO
                                   : is_count     ? 0
                                                  : 1U << ENDING_POSITIVE);
}

static unsigned succeeding_endings(const struct track *track)
{
    return ~failing_endings(track) & ~(1U << ENDING_UNKNOWN);
}

/* The entries of the calls that the path is in, or has been in since `since`. */
static void note_calls_entered(struct track *track, const struct path *path,
                               const struct object *object)
{
    uint32_t depth = path_frame(path)->depth;

    for (const struct step *step = path_trace(path); step && depth; step = step->previous) {
        if (step == object->history.created.trace)
            break;
        if (step->kind == STEP_ENTER && step->frame->depth < depth) {
            depth = step->frame->depth;
            map_add(&track->seen, evidence_key(RELEASED_IN_CALL, step, object->value.id));
        }
    }
}

void leaks_on_settled(struct track *track, const struct path *path, const struct object *object)
{
    for (const struct key_list *left = object->history.left_by; left; left = left->next)
        state_fact(track, left->key);
    for (const struct escape *escape = object->history.escapes; escape; escape = escape->next)
        map_add(&track->seen, evidence_key(RELEASED_AFTER_CALL, escape->call, object->site->index));
    if (object->history.holders && !object->kind->is_event && !(object->flags & FLAG_OFFERED))
        note_calls_entered(track, path, object);
}

static const struct escape *standing_escapes(struct track *track, const struct path *path,
                                             const struct object *object)
{
    const struct escape *kept = NULL;

    for (const struct escape *escape = object->history.escapes; escape; escape = escape->next) {
        struct value root = value_root(path, escape->container);
        bool is_gone = memory_is_freed(path, root) || value_origin(path, root).kind == ORIGIN_LOCAL;
        struct escape *copy;

        if (is_gone && !escape->may_release && !(object->flags & FLAG_OFFERED))
            continue;
        copy = arena_copy(track->arena, escape, sizeof *escape);
        copy->next = kept;
        kept = copy;
    }
    return kept;
}

static key_vec containers_of(struct track *track, const struct path *path,
                             const struct object *object)
{
    key_vec containers = {0};

    for (const struct holder *holder = object->history.holders; holder; holder = holder->next)
        VEC_PUSH_IN(track->arena, &containers, container_of_address(path, holder->address));
    return containers;
}

static void add_suspect(struct track *track, const struct path *path, struct suspect suspect)
{
    uint64_t key = hash_number((uintptr_t)suspect.exit.trace, spot_key(suspect.exit));

    if (path_has_flag(path, PATH_EXCUSED) || !path_is_exact(path) ||
        track->suspects.count == SUSPECT_LIMIT ||
        !map_add(&track->seen, evidence_key(SUSPECT_SEEN, suspect.object.site, key)))
        return;
    suspect.containers = containers_of(track, path, &suspect.object);
    suspect.escapes = standing_escapes(track, path, &suspect.object);
    VEC_PUSH_IN(track->arena, &track->suspects, arena_copy(track->arena, &suspect, sizeof suspect));
}

/* An offer is still at hand through its event, for as long as that is. */
static enum reach reach_of(struct track *track, struct path *path, const struct object *object,
                           const struct frame *frame, struct value result)
{
    enum reach reach = object_reach(track, path, object, frame, result);
    struct value record = value_root(path, object->history.host);
    struct object host;
    bool has_host = object_at(track, path, record, &host) && host.site;

    if (object->flags & FLAG_OFFERED && reach == REACH_LOST) {
        if (has_host)
            return host.state == OBJECT_LIVE ? object_reach(track, path, &host, frame, result)
                                             : REACH_LOST;
        if (value_origin(path, record).kind != ORIGIN_LOCAL && frame &&
            (track->root->is_called || track->root->is_handed_out || track->root->body->is_static))
            return REACH_RETURNED;
    }
    /* What lives on a lost object is that object's leak. */
    if (has_host && host.state == OBJECT_LIVE && reach == REACH_LOST && !object->kind->is_event &&
        !(object->flags & FLAG_OFFERED))
        return REACH_RETURNED;
    return reach;
}

void leaks_on_repeat(struct track *track, struct path *path, const struct object *earlier)
{
    struct spot exit = spot_beside(earlier->site->spot, (struct spot){0});
    struct stored cell;

    if (earlier->history.is_copied || earlier->flags & FLAG_COUNTED ||
        (object_is_on_host(earlier) && !earlier->kind->is_event))
        return;
    for (uint32_t cursor = 0; path_next_stored(path, &cursor, &cell);)
        if (cell.value.id == earlier->value.id && cell.was_written && !earlier->history.variable)
            return;
    exit.trace = path_trace(path);
    if (!earlier->history.is_in_array &&
        reach_of(track, path, earlier, NULL, (struct value){0}) == REACH_LOST)
        add_suspect(track, path,
                    (struct suspect){*earlier, exit, .ending = ENDING_UNKNOWN, .is_repeat = true});
}

/* What has no handle can be settled by a caller, of a function that never does so itself. */
static bool may_be_left(const struct track *track, const struct object *object,
                        const struct frame *frame)
{
    const struct outline *outline = survey_find(&track->life->survey, frame->body);

    return object_is_on_host(object) && (object->flags & FLAG_COUNTED || !outline ||
                                         !(outline->releases & kind_bit(object->kind)));
}

/* What a callee has lost is found in its own run, unless its callers can still settle it. */
static void leave_callee(struct track *track, struct path *path, struct object *object,
                         enum ending ending, struct value result)
{
    const struct frame *frame = path_frame(path);
    struct key_list *left;
    struct spot ignored;

    if (!spot_seen_from(object->history.created, frame, &ignored))
        return;
    if (object->state == OBJECT_LIVE && !may_be_left(track, object, frame) &&
        !object->history.escapes && !(object->flags & FLAG_OFFERED) &&
        object_reach(track, path, object, frame, result) == REACH_LOST) {
        object_forget(path, object->value);
        return;
    }
    /* Paths that differ only in what is over and out of sight can become one again. */
    if (object->state != OBJECT_LIVE && !object->kind->is_event &&
        !(object->flags & FLAG_REFUSED) &&
        (object->state == OBJECT_SETTLED ||
         object_reach(track, path, object, frame, result) == REACH_LOST)) {
        object_forget(path, object->value);
        return;
    }
    if (object->state != OBJECT_LIVE && object->state != OBJECT_FAILED)
        return;
    left = path_alloc(path, sizeof *left);
    *left = (struct key_list){
        object->history.left_by,
        fact_left(object, frame->body, object->state == OBJECT_LIVE ? ending : ENDING_UNKNOWN)};
    object->history.left_by = left;
    object_put(path, object);
}

static void note_released(struct track *track, const struct path *path, const struct object *object,
                          enum ending ending)
{
    key_vec containers = containers_of(track, path, object);

    object->site->released_at |= 1U << ending;
    map_add(&track->seen, evidence_key(ANY_UNWOUND, NULL, ending));
    VEC_EACH (container, &containers)
        map_add(&track->seen,
                evidence_key(CONTAINER_UNWOUND, NULL, hash_number(*container, ending)));
    for (const struct escape *escape = object->history.escapes; escape; escape = escape->next)
        map_add(&track->seen, evidence_key(RELEASED_AFTER_CALL_IN_SUCCESS, escape->call,
                                           hash_number(object->site->index, ending)));
}

static void leave_root(struct track *track, struct path *path, const struct object *object,
                       enum ending ending, struct spot exit, struct value result)
{
    enum reach reach;

    if (object->state != OBJECT_LIVE) {
        const struct history *history = &object->history;

        /* What one callee both made and released says nothing about this function. */
        if (history->released.frame && !path_has_flag(path, PATH_EXCUSED) &&
            spot_beside(history->released, history->created).frame == exit.frame)
            note_released(track, path, object, ending);
        return;
    }
    members_learn_object(track, path, object);
    reach = reach_of(track, path, object, exit.frame, result);
    if (reach != REACH_LOST)
        object->site->kept_at |= 1U << ending;
    if (reach != REACH_RETURNED || object->flags & FLAG_BLOCKING)
        add_suspect(track, path,
                    (struct suspect){*object, exit, .reach = reach, .ending = ending,
                                     .present = reach == REACH_KEPT && !track->root->is_called &&
                                                        ending == ENDING_FAILURE
                                                    ? teardown_present(track, path)
                                                    : (link_vec){0}});
}

void leaks_on_return(struct track *track, struct path *path, const struct ir_block *block,
                     struct value result)
{
    const struct frame *frame = path_frame(path);
    enum ending ending = ending_of(track, path, result);
    struct object object;

    if (!frame->caller) {
        track->endings |= 1U << ending;
        if (has_failed_creation(track, path))
            track->endings_after_failure |= 1U << ending;
        else if (ending != ENDING_FAILURE && ending != ENDING_POSITIVE)
            teardown_on_success(track, path);
    }
    EACH_OBJECT (object, track, path) {
        if (!object.site || object.flags & FLAG_PART)
            continue;
        if (!frame->caller)
            leave_root(track, path, &object, ending, spot_of(path, NULL, block->exit_pos), result);
        else
            leave_callee(track, path, &object, ending, result);
    }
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

    if (strcmp(track->root->body->name, "main") != 0 || suspect->is_repeat ||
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
    suspect->is_guilty =
        (is_owed || suspect->obstacles.count) && !object->site->is_released_wrongly &&
        !went_through_destructor(track, suspect) && trace_is_consistent(track, suspect->exit.trace);
    if (object->kind->is_counted && object->history.holders && object->site->spot.frame->depth)
        suspect->is_guilty = false;
    suspect->reach = reach;
    suspect->is_note = is_mild(track, suspect);
    if (!suspect->is_guilty)
        return;
    if (object->kind->is_event && !object->site->is_released && !suspect->is_partial)
        suspect->blame = object->history.created;
    else
        suspect->blame = blame_leak(track, object, suspect->exit, suspect->is_repeat,
                                    failing_endings(track) & 1U << suspect->ending);
    suspect->is_guilty = suspect->blame.frame != NULL;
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

/* A caller that can release the kind, and was not followed through the call, may clean up. */
static void add_unseen_callers(struct track *track, struct verdict *verdict,
                               const struct outline *callee, const struct life_kind *kind,
                               unsigned levels)
{
    VEC_EACH (caller, &callee->callers) {
        kind_set releases = (*caller)->own_releases;

        VEC_EACH (other, &(*caller)->callees)
            releases |= *other == callee ? 0 : (*other)->releases;
        if (releases & kind_bit(kind)) {
            VEC_PUSH_IN(track->arena, &verdict->unless, fact_uncovered(callee->body));
            VEC_PUSH_IN(track->arena, &verdict->unless, fact_uncovered(track->root->body));
        } else if (levels > 1) {
            add_unseen_callers(track, verdict, *caller, kind, levels - 1);
        }
    }
}

static void report_leak(struct track *track, const struct suspect *suspect)
{
    const struct object *object = &suspect->object;
    bool is_offer = object->flags & (FLAG_OFFERED | FLAG_REFUSED);
    uint64_t left = fact_left(object, track->root->body, suspect->ending);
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
    if (suspect->reach != REACH_LOST || (object_is_on_host(object) && !object->site->is_released))
        add_unseen_callers(track, &verdict, track->root, object->kind, CALLER_LEVELS);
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
    verdicts_add(&track->life->verdicts, &verdict);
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

/* An object that no path releases or keeps is one fault, however many exits there are. So is one
 * in the caller's memory that no failing path cares about. */
static bool is_first_of_its_fault(const struct track *track, const struct suspect *suspect)
{
    const struct site *site = suspect->object.site;
    bool is_cared_for = suspect->reach == REACH_LOST
                            ? site->is_released || suspect->is_partial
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
        weigh_suspect(track, *suspect);
        if ((*suspect)->object.flags & FLAG_BLOCKING)
            judge_blocking(track, *suspect);
    }
    VEC_EACH (suspect, &track->suspects)
        if ((*suspect)->is_guilty && is_first_of_its_fault(track, *suspect))
            report_leak(track, *suspect);
}
