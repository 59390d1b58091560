/* What a function does to objects, for the callers that do not step into it.
 *
 * A clause is certain for a class of result if it holds at every such exit: a new object lies at
 * some access path, or the object at one has been released. A caller does that itself, as if the
 * rule files said so of the callee. All else only may happen, and makes its objects escape. */
#include "lint/ownership/summary.h"

#include <string.h>

#include "base/hash.h"
#include "lint/ownership/create.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/members.h"
#include "lint/ownership/misuse.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/release.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/traits.h"

enum {
    EXIT_LIMIT = 256
};

static bool is_about_objects(const struct clause *clause)
{
    return clause->verb == CREATES || clause->verb == RELEASES || clause->verb == HANDS_ON;
}

static bool is_applied(const struct clause *clause, unsigned results)
{
    return clause->at.root && clause_is_certain(clause, results);
}

/* With `results` 0, every clause counts. */
static bool is_uncertain(const struct clause *clause, unsigned results)
{
    return is_about_objects(clause) &&
           (!results || (clause->on & results && !is_applied(clause, results)));
}

void summary_add_powers(const struct track *track, const struct section *section, unsigned results,
                        struct powers *powers)
{
    for (size_t i = 0; section && i < section->clauses.count; i++) {
        const struct clause *clause = &section->clauses.items[i];

        if (is_uncertain(clause, results))
            *(clause->verb == CREATES ? &powers->creates : &powers->releases) |=
                kind_bit(life_kind_named(track->api, clause->subject));
    }
}

bool summary_may_release_argument(const struct section *section, const struct life_kind *kind)
{
    for (size_t i = 0; section && i < section->clauses.count; i++) {
        const struct clause *clause = &section->clauses.items[i];

        if (clause->verb == RELEASES && !clause->is_inherited && !clause->at.step_count &&
            strcmp(clause->subject, kind->name) == 0)
            return true;
    }
    return false;
}

bool summary_has_details(const struct section *section)
{
    for (size_t i = 0; section && i < section->clauses.count; i++)
        if (is_about_objects(&section->clauses.items[i]) && !section->clauses.items[i].is_inherited)
            return true;
    return false;
}

static void add_possible(struct track *track, struct clause clause)
{
    section_add_possible(&track->possible, clause, track->arena);
}

void summary_inherit(struct track *track, const struct section *callee, unsigned results)
{
    for (size_t i = 0; callee && i < callee->clauses.count; i++) {
        const struct clause *clause = &callee->clauses.items[i];

        if (is_uncertain(clause, results))
            add_possible(track, (struct clause){clause->verb == CREATES ? CREATES : RELEASES,
                                                .subject = clause->subject, .is_inherited = true});
        if (clause->verb == LEAVES_LEAK)
            map_add(&track->task->seen, ~fact_uncovered(clause->origin));
    }
}

static struct clause release_clause(const struct path *path, struct value value,
                                    const struct life_kind *kind)
{
    int64_t offset = 0;

    value_base(path, value, &offset);
    return (struct clause){
        RELEASES, offset ? (struct access_path){0} : access_of_input(path, value), kind->name};
}

void summary_on_api_call(struct track *track, struct path *path, const struct call_event *event,
                         const struct life_call *call)
{
    struct value value = operand_value(path, event, &call->object);
    struct object object;

    EACH_OBJECT (object, track, path)
        if (object.site &&
            (call->is_on_host ? object.kind == call->kind : object.value.id == value.id))
            return;
    if (call->action == ACTION_RELEASE && !call->is_on_host)
        add_possible(track, release_clause(path, value, call->kind));
    else
        add_possible(track, (struct clause){call->action == ACTION_RELEASE ? RELEASES : HANDS_ON,
                                            .subject = call->kind->name});
}

void summary_on_offer(struct track *track, struct path *path, const struct object *offer)
{
    if (access_of_input(path, offer->history.host).root)
        add_possible(track, (struct clause){HANDS_ON, .subject = offer->kind->name});
}

/* Ties the clauses about one creation together. */
static uint64_t hash_access(const struct access_path *access)
{
    uint64_t hash = hash_number(access->root, (uint64_t)access->id);

    for (uint32_t i = 0; i < access->step_count; i++)
        hash = hash_number(hash, (uint64_t)access->steps[i].offset);
    return hash;
}

static void note_creation(struct track *track, struct path *path, const struct object *object,
                          struct value result, struct section *exit)
{
    const struct clause clause = {CREATES, access_of_output(path, object->value, result),
                                  object->kind->name};
    bool is_plain = clause.at.root && object->state == OBJECT_LIVE && !object->kind->is_event &&
                    !object->flags && !object->history.escapes && !object->history.is_in_array;

    if (object->state == OBJECT_FAILED
            ? clause.at.root && (clause.at.root == ACCESS_RESULT || !(object->flags & FLAG_TESTED))
            : object_is_on_host(object) || object->history.escapes ||
                  object_reach(track, path, object, path_frame(path), result) != REACH_LOST)
        add_possible(track, clause);
    if (!is_plain)
        return;
    section_add(exit, clause, track->arena);
    VEC_EACH (used, &object->history.uses) {
        const struct clause use = {USES, access_of_output(path, *used, result), clause.subject,
                                   .origin = hash_access(&clause.at)};

        if (use.at.root)
            section_add(exit, use, track->arena);
    }
}

static void note_null(struct track *track, const struct path *path, struct value value,
                      struct section *exit)
{
    if (value.id && path_is_zero(path, value) == ANSWER_YES && access_of_input(path, value).root)
        section_add(exit, (struct clause){FINDS_NULL, access_of_input(path, value)}, track->arena);
}

/* Where the released pointer was read, something else has been put. */
static bool is_replaced(const struct path *path, struct value value)
{
    struct stored cell;

    for (uint32_t cursor = 0; path_next_stored(path, &cursor, &cell);)
        if (cell.value.id == value.id && !cell.was_written)
            return false;
    return value_origin(path, value).kind == ORIGIN_LOAD;
}

/* A caller that took it for released would still find it in the member, which is NULL in truth. */
static bool is_cleared(const struct path *path, struct value value)
{
    struct origin origin = value_origin(path, value);
    struct stored cell;

    for (uint32_t cursor = 0; origin.kind == ORIGIN_LOAD && path_next_stored(path, &cursor, &cell);)
        if (cell.was_written && cell.base.id == origin.left.id && cell.offset == origin.offset)
            return true;
    return false;
}

void summary_on_return(struct track *track, struct path *path, struct value result)
{
    struct section exit = {.results = classify_result(path, result)};
    struct object object;
    struct stored cell;

    EACH_OBJECT (object, track, path) {
        if (object.kind == track->api->returns_null.kind || object.flags & FLAG_PART)
            continue;
        if (object.site && (object.state == OBJECT_LIVE || object.state == OBJECT_FAILED))
            note_creation(track, path, &object, result, &exit);
        else if (!object.site && object.state == OBJECT_RELEASED && !object.kind->is_event &&
                 !(object.kind->is_general ? is_replaced : is_cleared)(path, object.value))
            section_add(&exit, release_clause(path, object.value, object.kind), track->arena);
    }
    for (uint32_t i = 0; i < track->task->body->param_count; i++)
        note_null(track, path, path_param(path, i), &exit);
    for (uint32_t cursor = 0;
         track->possible.clauses.count && path_next_stored(path, &cursor, &cell);)
        if (cell.field && cell.field->type->kind == IR_TYPE_POINTER)
            note_null(track, path, cell.value, &exit);
    track->has_dropped_exits |= track->exits.count == EXIT_LIMIT;
    if (track->exits.count < EXIT_LIMIT)
        VEC_PUSH_IN(track->arena, &track->exits, exit);
}

/* Where there was nothing to release, the release counts as made. */
static struct section settled_exit(struct track *track, const struct section *exit)
{
    struct section settled = {.results = exit->results};

    VEC_EACH (clause, &exit->clauses) {
        if (clause->verb != FINDS_NULL)
            section_add(&settled, *clause, track->arena);
        VEC_EACH (release, &track->possible.clauses)
            if (clause->verb == FINDS_NULL && release->verb == RELEASES &&
                access_leads_to(&clause->at, &release->at))
                section_add(&settled, *release, track->arena);
    }
    return settled;
}

/* A callee's leak is this function's to clean up if it can release that kind, and else its
 * callers'. */
static void pass_on_leaks(struct track *track, const struct edge *edge, bool has_lost_paths)
{
    const struct section *callee = task_section(track->task, edge->callee->symbol);
    struct powers others = {0};

    if (!section_has(callee, LEAVES_LEAK))
        return;
    VEC_EACH (other, &track->task->function->calls)
        if (other->callee != edge->callee && (other->kind == EDGE_DIRECT || other->is_followed))
            summary_add_powers(track, task_section(track->task, other->callee->symbol), 0, &others);
    others.releases |= traits_of(track, track->task->body)->own_releases;
    VEC_EACH (clause, &callee->clauses) {
        if (clause->verb != LEAVES_LEAK)
            continue;
        if (!(others.releases & kind_bit(life_kind_named(track->api, clause->subject))))
            add_possible(track, *clause);
        else if (has_lost_paths || map_find(&track->task->seen, ~fact_uncovered(clause->origin)))
            task_state(track->task, fact_uncovered(clause->origin));
    }
}

void summary_finish(struct track *track)
{
    struct section *section = &track->domain.section;
    bool has_lost_paths =
        track->has_dropped_paths || track->has_dropped_exits || !track->exits.count;

    VEC_EACH (exit, &track->exits) {
        const struct section settled = settled_exit(track, exit);

        section_join(section, &settled, track->arena);
    }
    VEC_EACH (edge, &track->task->function->calls) {
        if (edge->kind != EDGE_DIRECT && !edge->is_followed)
            continue;
        pass_on_leaks(track, edge, has_lost_paths);
        if (has_lost_paths)
            summary_inherit(track, task_section(track->task, edge->callee->symbol), 0);
    }
    if (has_lost_paths)
        section_join(section, &(struct section){.results = ANY_RESULT}, track->arena);
    VEC_EACH (clause, &track->possible.clauses)
        section_add_possible(section, *clause, track->arena);
}

/* Applying a section. */

static struct object object_of_clause(struct track *track, struct path *path,
                                      const struct call_event *event, const struct clause *clause,
                                      enum failure fails)
{
    const struct life_kind *kind = life_kind_named(track->api, clause->subject);
    struct life_call *call = ARENA_NEW(track->arena, struct life_call);
    struct spot spot = spot_of(path, event->insn, event->insn->pos);

    *call =
        (struct life_call){ACTION_CREATE, kind, fails, {clause->at.step_count ? 0 : API_RESULT}};
    return (struct object){
        event->result, OBJECT_LIVE, .kind = kind,
        .site = site_at(track, spot, call, kind, hash_access(&clause->at)),
        .history = {.name = clause->at.step_count ? access_text(&clause->at, track->arena) : NULL,
                    .name_depth = spot.frame->depth + 1,
                    .type = event->insn->target ? event->insn->target->type : NULL,
                    .created = spot}};
}

static enum failure failure_of(const struct section *callee)
{
    return callee->results & RESULT_ZERO ? FAILS_WITH_NULL : FAILS_WITH_ERROR_POINTER;
}

static void apply_creation(struct track *track, struct path *path, const struct call_event *event,
                           const struct section *callee, const struct clause *clause)
{
    struct object object = object_of_clause(track, path, event, clause, failure_of(callee));
    struct location location;

    if (clause->at.step_count) {
        if (!access_locate(path, &clause->at, event, &location))
            return;
        object.value = path_fresh(path, location.type);
        object.history.type = location.type;
        path_assume_valid(path, object.value);
        path_store(path, &location, object.value);
        object_add_holder(path, &object, path_location_address(path, &location));
    }
    forget_earlier_rounds(track, path, object.site);
    object_put(path, &object);
}

static void apply_use(struct track *track, struct path *path, const struct call_event *event,
                      const struct section *callee, const struct clause *use)
{
    struct object user;

    VEC_EACH (clause, &callee->clauses)
        if (clause->verb == CREATES && hash_access(&clause->at) == use->origin &&
            object_at(track, path, access_value(path, &clause->at, event), &user)) {
            VEC_PUSH_IN(track->arena, &user.history.uses, access_value(path, &use->at, event));
            object_put(path, &user);
        }
}

static void apply_release(struct track *track, struct path *path, const struct call_event *event,
                          const struct clause *clause)
{
    struct life_call call = {
        ACTION_RELEASE,
        life_kind_named(track->api, clause->subject),
        .object = {clause->at.root == ACCESS_PARAM ? (int)clause->at.id : API_NO_ARG,
                   .way = clause->at.step_count ? &clause->at : NULL},
        .count.arg = API_NO_ARG,
        .accepts_null = true,
        .accepts_error = true};

    if (!operand_value(path, event, &call.object).id)
        return;
    summary_on_api_call(track, path, event, &call);
    release_operand(track, path, event, &call);
}

void summary_check_releases(struct track *track, struct path *path, const struct call_event *event,
                            const struct section *callee)
{
    struct object object;
    bool has_released = false;

    EACH_OBJECT (object, track, path)
        has_released |= object.state == OBJECT_RELEASED;
    for (size_t i = 0; has_released && callee && i < callee->clauses.count; i++) {
        const struct clause *clause = &callee->clauses.items[i];

        if (clause->verb != RELEASES || !clause->at.step_count ||
            !object_at(track, path, access_value(path, &clause->at, event), &object) ||
            object.state != OBJECT_RELEASED || strcmp(object.kind->name, clause->subject) != 0 ||
            path_is_zero(path, object.value) == ANSWER_YES)
            continue;
        check_use(track, path, object.value, USE_RELEASE,
                  spot_of(path, event->insn, event->insn->pos));
        return;
    }
}

static void apply_outcome(struct track *track, struct path *path, const struct call_event *event,
                          const struct section *callee, unsigned results)
{
    VEC_EACH (clause, &callee->clauses)
        if (clause->verb == RELEASES && is_applied(clause, results))
            apply_release(track, path, event, clause);
    VEC_EACH (clause, &callee->clauses) {
        if (clause->verb == USES && is_applied(clause, results))
            apply_use(track, path, event, callee, clause);
        if (clause->verb != CREATES)
            continue;
        if (is_applied(clause, results)) {
            apply_creation(track, path, event, callee, clause);
        } else if (clause->at.root == ACCESS_RESULT && !clause->at.step_count &&
                   results != RESULT_OTHER && is_applied(clause, RESULT_OTHER)) {
            struct object failed = object_of_clause(track, path, event, clause, failure_of(callee));

            failed.state = OBJECT_FAILED;
            object_put(path, &failed);
        }
    }
}

struct application {
    struct track *track;
    const struct section *callee;
    unfollowed_hook *go_on;
};

static void apply_results(void *context, struct path *path, const struct call_event *event,
                          unsigned results)
{
    const struct application *application = context;

    application->go_on(application->track, path, event, results);
    if (results)
        apply_outcome(application->track, path, event, application->callee, results);
}

void summary_apply(struct track *track, struct path *path, const struct call_event *event,
                   const struct section *callee, unfollowed_hook *go_on)
{
    domain_apply(path, event, callee, apply_results, &(struct application){track, callee, go_on});
}
