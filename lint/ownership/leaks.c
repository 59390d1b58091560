/* Objects that are still there when the function returns, or when their site creates again.
 * Whether that is a fault depends on what the other paths do, so they wait as candidates until the
 * run is over. */
#include "lint/ownership/leaks.h"

#include "lint/ownership/candidate.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/members.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/teardown.h"
#include "lint/ownership/traits.h"

enum {
    CANDIDATE_LIMIT = 512
};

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

/* The calls that the path has entered since the creation, and is still in. */
static void note_calls_entered(struct track *track, const struct path *path,
                               const struct object *object)
{
    uint32_t depth = path_frame(path)->depth;

    for (const struct step *step = path_trace(path); step && depth; step = step->previous) {
        if (step == object->history.created.trace)
            break;
        if (step->kind == STEP_ENTER && step->frame->depth < depth) {
            depth = step->frame->depth;
            map_add(&track->task->seen, evidence_key(RELEASED_IN_CALL, step, object->value.id));
        }
    }
}

void leaks_on_settled(struct track *track, const struct path *path, const struct object *object)
{
    for (const struct key_list *left = object->history.left_by; left; left = left->next)
        task_state(track->task, left->key);
    for (const struct escape *escape = object->history.escapes; escape; escape = escape->next)
        map_add(&track->task->seen,
                evidence_key(RELEASED_AFTER_CALL, escape->call, object->site->index));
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

static void add_candidate(struct track *track, const struct path *path, struct candidate candidate)
{
    uint64_t key = hash_number((uintptr_t)candidate.exit.trace, spot_key(candidate.exit));

    track->has_dropped_exits |= track->candidates.count == CANDIDATE_LIMIT;
    if (path_has_flag(path, PATH_DEFENSIVE))
        candidate.doubt = "a release has failed on this path, after which little can be done";
    if (!path_is_exact(path) || track->candidates.count == CANDIDATE_LIMIT ||
        !map_add(&track->task->seen, evidence_key(CANDIDATE_SEEN, candidate.object.site, key)))
        return;
    candidate.containers = containers_of(track, path, &candidate.object);
    candidate.escapes = standing_escapes(track, path, &candidate.object);
    VEC_PUSH_IN(track->arena, &track->candidates,
                arena_copy(track->arena, &candidate, sizeof candidate));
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
            (track->is_called || track->is_handed_out || track->task->body->is_static))
            return REACH_RETURNED;
    }
    /* What is read from a shared object and returned keeps the reference to it. */
    if (object->kind->is_shared && value_origin(path, result).kind == ORIGIN_LOAD &&
        value_root(path, value_origin(path, result).left).id == object->value.id)
        return REACH_RETURNED;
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
        add_candidate(
            track, path,
            (struct candidate){*earlier, exit, .ending = ENDING_UNKNOWN, .is_repeat = true});
}

/* What has no handle can be settled by a caller, of a function that never does so itself. */
static bool may_be_left(struct track *track, const struct object *object, const struct frame *frame)
{
    return object_is_on_host(object) &&
           (object->flags & FLAG_COUNTED ||
            !(traits_of(track, frame->body)->releases & kind_bit(object->kind)));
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
    /* A failure that is passed on has to be tested anew. */
    if (object->state == OBJECT_FAILED && object->value.id == result.id &&
        object->site->call->object.arg == API_RESULT)
        object->flags = 0;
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
    map_add(&track->task->seen, evidence_key(ANY_UNWOUND, NULL, ending));
    VEC_EACH (container, &containers)
        map_add(&track->task->seen,
                evidence_key(CONTAINER_UNWOUND, NULL, hash_number(*container, ending)));
    for (const struct escape *escape = object->history.escapes; escape; escape = escape->next)
        map_add(&track->task->seen, evidence_key(RELEASED_AFTER_CALL_IN_SUCCESS, escape->call,
                                                 hash_number(object->site->index, ending)));
}

static void leave_root(struct track *track, struct path *path, const struct object *object,
                       enum ending ending, struct spot exit, struct value result)
{
    enum reach reach;

    if (object->state != OBJECT_LIVE) {
        const struct history *history = &object->history;

        /* What one callee both made and released says nothing about this function. */
        if (history->released.frame && !path_has_flag(path, PATH_DEFENSIVE) &&
            spot_beside(history->released, history->created).frame == exit.frame)
            note_released(track, path, object, ending);
        return;
    }
    members_learn_object(track, path, object);
    reach = reach_of(track, path, object, exit.frame, result);
    if (reach != REACH_LOST)
        object->site->kept_at |= 1U << ending;
    if (reach != REACH_RETURNED || object->flags & FLAG_BLOCKING)
        add_candidate(track, path,
                      (struct candidate){*object, exit, .reach = reach, .ending = ending,
                                         .present = reach == REACH_KEPT && !track->is_called &&
                                                            ending == ENDING_FAILURE
                                                        ? teardown_present(track, path)
                                                        : (link_vec){0}});
}

void leaks_on_return(struct track *track, struct path *path, const struct ir_block *block,
                     struct value result)
{
    const struct frame *frame = path_frame(path);
    enum ending ending = block->exit == IR_THROW ? ENDING_FAILURE : ending_of(track, path, result);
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
