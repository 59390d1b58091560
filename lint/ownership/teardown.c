/* Destructors, against what the constructors were seen to build: a member that no function ever
 * releases, and one that is released though it is not always there. */
#include "lint/ownership/teardown.h"

#include <string.h>

#include "base/hash.h"
#include "lint/ownership/holders.h"
#include "lint/ownership/objects.h"
#include "lint/ownership/operands.h"
#include "lint/ownership/spots.h"
#include "lint/ownership/traits.h"

enum {
    BUILD_LIMIT = 64
};

/* A member that a function fills when it succeeds. */
struct filled {
    const struct life_kind *kind;
    const char *title;
    struct code_place place;
    uint64_t site;
    key_vec routes, owners;
    key_vec used;    /* the routes of what it uses */
    bool is_elusive; /* it is shown to unknown code, or in an array: only a destructor must release
                        it */
};

/* A release of what a member holds, or of the memory that has the members. */
struct emptied {
    const struct life_kind *kind; /* NULL for the memory */
    const char *title;
    struct code_place place;
    key_vec routes;
    uint64_t owner;
    uint32_t depth;
    bool is_foreign, is_traced_by_callers;
    bool is_unwinding;  /* by the function that has made it, which is no destructor */
    bool is_destructor; /* of the class `owner`; then `title` is its name */
    bool is_blamed;     /* for another member already */
};

static const char FILLED[] = "filled member", EMPTIED[] = "emptied member";

static void code_kind(struct codec *codec, const struct life_api *api,
                      const struct life_kind **kind)
{
    int64_t number = code_signed(codec, *kind ? (*kind)->index + 1 : 0);

    *kind = number ? api->kinds.items[number - 1] : NULL;
}

static void code_filled(struct codec *codec, const struct life_api *api, struct filled *filled)
{
    code_kind(codec, api, &filled->kind);
    code_string(codec, &filled->title);
    code_place(codec, &filled->place);
    CODE_NUMBER(codec, filled->site);
    code_keys(codec, &filled->routes);
    code_keys(codec, &filled->owners);
    code_keys(codec, &filled->used);
    CODE_NUMBER(codec, filled->is_elusive);
}

static void code_emptied(struct codec *codec, const struct life_api *api, struct emptied *emptied)
{
    code_kind(codec, api, &emptied->kind);
    code_string(codec, &emptied->title);
    code_place(codec, &emptied->place);
    code_keys(codec, &emptied->routes);
    CODE_NUMBER(codec, emptied->owner);
    CODE_NUMBER(codec, emptied->depth);
    CODE_NUMBER(codec, emptied->is_foreign);
    CODE_NUMBER(codec, emptied->is_traced_by_callers);
    CODE_NUMBER(codec, emptied->is_unwinding);
}

typedef VEC(struct emptied) emptied_vec;

/* The members that hold something at one successful return. */
struct build {
    link_vec made;
    key_vec set;
};

static uint64_t fact_optional(uint64_t route)
{
    return hash_string(route, "optional");
}

static uint64_t fact_required(uint64_t route)
{
    return hash_string(route, "required");
}

static key_vec direct_routes(const link_vec *links, struct arena *arena)
{
    key_vec routes = {0};

    VEC_EACH (link, links)
        if (link->is_direct)
            VEC_PUSH_IN(arena, &routes, link->route);
    return routes;
}

static void note_filled(struct track *track, struct path *path, const struct object *object,
                        const link_vec *links)
{
    struct strbuf bytes = {0};
    struct filled filled = {object->kind, .place = spot_place(object->history.created),
                            .site = object->site ? object->site->key : 0,
                            .is_elusive =
                                object->flags & FLAG_ESCAPED || object->history.is_in_array};
    link_vec used = {0};

    VEC_EACH (value, &object->history.uses) {
        link_vec more = links_to(track, path, *value);

        VEC_EACH (link, &more)
            VEC_EACH (own, links)
                if (own->base == link->base)
                    VEC_PUSH_IN(track->arena, &used, *link);
    }
    filled.title = object_title(track, object);
    filled.routes = direct_routes(links, track->arena);
    filled.used = direct_routes(&used, track->arena);
    VEC_EACH (link, links)
        if (link->is_direct && link->owner)
            VEC_PUSH_IN(track->arena, &filled.owners, link->owner);
    code_filled(&(struct codec){&bytes}, track->api, &filled);
    task_state_value(track->task, fact_key(FILLED, 0, 0), &bytes);
}

void teardown_on_success(struct track *track, struct path *path)
{
    struct build *build = ARENA_NEW(track->arena, struct build);
    struct object object;
    struct stored cell;

    EACH_OBJECT (object, track, path) {
        link_vec links;

        if (object.state != OBJECT_LIVE || !object.history.holders || object.kind->is_event ||
            object_is_on_host(&object))
            continue;
        links = links_to(track, path, object.value);
        VEC_EACH (link, &links)
            if (link->is_direct && link->owner && !object.history.is_in_array)
                VEC_PUSH_IN(track->arena, &build->made, *link);
        if (map_add(&track->task->seen, (uintptr_t)object.site + !!(object.flags & FLAG_ESCAPED)))
            note_filled(track, path, &object, &links);
    }
    if (!build->made.count || track->builds.count == BUILD_LIMIT ||
        path_has_flag(path, PATH_OBSCURED))
        return;
    for (uint32_t cursor = 0; path_next_stored(path, &cursor, &cell);)
        if (cell.field && path_is_zero(path, cell.value) != ANSWER_YES)
            VEC_PUSH_IN(track->arena, &build->set, member_route(0, cell.field));
    VEC_PUSH_IN(track->arena, &track->builds, build);
}

static bool has_key(const key_vec *keys, uint64_t wanted)
{
    VEC_EACH (key, keys)
        if (*key == wanted)
            return true;
    return false;
}

/* True if `lesser` is `full` without the member, and perhaps without others. */
static bool leaves_out(const struct build *lesser, const struct build *full,
                       const struct link *member)
{
    bool has_neighbour = false;

    VEC_EACH (link, &lesser->made)
        if (link->base == member->base) {
            if (!has_key(&full->set, link->route))
                return false;
            has_neighbour = true;
        }
    return has_neighbour && !has_key(&lesser->set, member->route);
}

void teardown_conclude(struct track *track)
{
    VEC_EACH (full, &track->builds)
        VEC_EACH (member, &(*full)->made)
            VEC_EACH (lesser, &track->builds)
                if (leaves_out(*lesser, *full, member))
                    task_state(track->task, fact_optional(member->route));
}

link_vec teardown_present(struct track *track, struct path *path)
{
    link_vec present = {0};
    struct object object;

    EACH_OBJECT (object, track, path) {
        link_vec links =
            object.state == OBJECT_LIVE ? links_to(track, path, object.value) : (link_vec){0};

        VEC_EACH (link, &links)
            if (link->is_direct)
                VEC_PUSH_IN(track->arena, &present, *link);
    }
    return present;
}

key_vec teardown_obstacles(struct track *track, const link_vec *present)
{
    key_vec routes = direct_routes(present, track->arena), facts = {0};

    VEC_EACH (build, &track->builds)
        VEC_EACH (member, &(*build)->made)
            VEC_EACH (link, present)
                if (link->base == member->base && !has_key(&routes, member->route) &&
                    !has_key(&facts, fact_required(member->route)))
                    VEC_PUSH_IN(track->arena, &facts, fact_required(member->route));
    return facts;
}

static void note_emptied(struct track *track, struct emptied emptied, const link_vec *links,
                         struct spot spot)
{
    struct strbuf bytes = {0};

    if (!map_add(&track->task->seen, hash_number(spot_key(spot), links->count)))
        return;
    emptied.depth = spot.frame->depth;
    emptied.place = spot_place(spot_beside(spot, (struct spot){0}));
    emptied.routes = direct_routes(links, track->arena);
    code_emptied(&(struct codec){&bytes}, track->api, &emptied);
    task_state_value(track->task, fact_key(EMPTIED, 0, 0), &bytes);
}

/* A caller may know that the member is there, so only a function without callers is judged. */
static void check_optional(struct track *track, const struct path *path,
                           const struct object *released)
{
    struct spot spot = released->history.released;
    kind_set kinds = traits_of(track, track->task->body)->releases;
    struct verdict verdict;

    if (track->is_called || !(kinds & (kinds - 1)) ||
        path_is_zero(path, released->value) != ANSWER_MAYBE ||
        !spot_is_unconditional(track, spot, NULL))
        return;
    VEC_EACH (link, &released->history.links)
        task_state(track->task, fact_required(link->route));
    if (!verdict_begin(track, &verdict, FAULT_NULL_RELEASE, released->kind,
                       spot_beside(spot, (struct spot){0}), spot_key(spot)))
        return;
    VEC_EACH (link, &released->history.links)
        if (link->is_direct)
            VEC_PUSH_IN(track->arena, &verdict.needs, fact_optional(link->route));
    verdict.finding.message =
        arena_printf(track->arena, "'%s' is called for %s, which the set-up does not always create",
                     call_name(spot.insn->call), object_title(track, released));
    if (verdict.needs.count)
        verdict_add(track->task, &verdict);
}

static uint64_t shown_key(value_id pointer)
{
    return hash_string(pointer, "shown to unknown code");
}

void teardown_on_unknown_code(struct track *track, struct value pointer)
{
    map_add(&track->task->seen, shown_key(pointer.id));
}

static bool is_holder_shown(const struct track *track, const struct path *path,
                            const link_vec *links)
{
    if (!path_has_flag(path, PATH_OBSCURED))
        return false;
    VEC_EACH (link, links)
        if (map_find(&track->task->seen, shown_key(link->base)))
            return true;
    return track->task->function->world == WORLD_KERNEL;
}

void teardown_on_release(struct track *track, struct path *path, const struct life_call *call,
                         const struct object *released)
{
    link_vec links =
        released->site ? links_to(track, path, released->value) : released->history.links;
    bool is_parameter = value_origin(path, released->value).kind == ORIGIN_PARAM;

    note_emptied(track,
                 (struct emptied){released->kind, object_title(track, released),
                                  .is_foreign = !released->site && !call->with.count &&
                                                !is_holder_shown(track, path, &links),
                                  .is_unwinding = released->site && released->site->call &&
                                                  !released->history.released.frame->depth,
                                  .is_traced_by_callers =
                                      released->site || (is_parameter && track->is_called)},
                 &links, released->history.released);
    if (!released->site && !call->accepts_null)
        check_optional(track, path, released);
}

void teardown_on_free(struct track *track, struct path *path, struct value memory, struct spot spot)
{
    const struct ir_call *call = spot.insn->call;
    const struct ir_type *type = call->arg_count ? ir_strip_casts(call->args[0])->type : NULL;
    struct object object;

    /* A member that is freed by mistake has not been forgotten. */
    if (type && type->kind == IR_TYPE_POINTER && ir_is_record(type->target) &&
        !track->api->is_general && value_origin(path, memory).kind == ORIGIN_LOAD) {
        const link_vec links = links_to(track, path, memory);

        note_emptied(track, (struct emptied){0}, &links, spot);
    }
    EACH_OBJECT (object, track, path)
        VEC_EACH (link, &object.history.links)
            if (object.state == OBJECT_RELEASED && link->is_direct && link->base == memory.id &&
                !is_holder_shown(track, path, &object.history.links))
                note_emptied(track, (struct emptied){.owner = link->owner, .is_foreign = true},
                             &(link_vec){0}, spot);
}

static bool has_any_key(const struct map *set, const key_vec *keys)
{
    VEC_EACH (key, keys)
        if (map_find(set, *key))
            return true;
    return false;
}

/* The release of something that it uses comes first, then the nearest, then the earliest. */
static bool is_better(const struct emptied *a, const struct emptied *b)
{
    if (a->is_destructor != b->is_destructor && !a->kind && !b->kind)
        return a->is_destructor;
    if (!a->kind != !b->kind)
        return a->kind != NULL;
    if (a->depth != b->depth)
        return a->depth < b->depth;
    return a->place.file_id != b->place.file_id ? a->place.file_id < b->place.file_id
                                                : a->place.line < b->place.line;
}

static bool concerns(const struct emptied *emptied, const struct filled *filled)
{
    VEC_EACH (route, &emptied->routes)
        if (has_key(&filled->used, *route))
            return true;
    return !emptied->kind && has_key(&filled->owners, emptied->owner);
}

static void report_forgotten(struct life *life, const struct filled *filled, emptied_vec *all)
{
    struct arena *arena = life->lint->arena;
    struct emptied *best = NULL;
    struct lint_finding finding = {0};

    VEC_EACH (emptied, all)
        if (emptied->is_foreign && concerns(emptied, filled) &&
            (!filled->is_elusive || emptied->is_destructor) && (!best || is_better(emptied, best)))
            best = emptied;
    if (!best)
        return;
    finding.rule = best->kind ? life->api.rules[FAULT_ORDER][best->kind->index]
                              : life->api.rules[FAULT_LEAK][filled->kind->index];
    finding.place = best->place;
    finding.message =
        best->kind ? arena_printf(arena, "%s is released, but %s, which uses it, never is",
                                  best->title, filled->title)
                   : arena_printf(arena, "%s is never released, and its holder is freed here",
                                  filled->title);
    finding.advice = arena_printf(arena, "Call '%s' before this.", filled->kind->releaser);
    if (best->is_destructor) {
        finding.message = arena_printf(arena, "%s is never released, not even by '%s'",
                                       filled->title, best->title);
        finding.advice =
            arena_printf(arena, "Call '%s' in the destructor.", filled->kind->releaser);
        solver_state(life->lint->solver, fact_forgotten(filled->site));
        /* A line has one finding of a rule. */
        finding.place = best->is_blamed ? filled->place : best->place;
        finding.fault =
            hash_number(filled->routes.count ? filled->routes.items[0] : 0, best->owner);
        best->is_blamed = true;
    }
    witness_add(&finding.steps, arena, filled->place, "%s is created here", filled->title);
    if (finding.rule)
        lint_report(life->lint, &finding);
}

uint64_t fact_forgotten(uint64_t site)
{
    return hash_string(site, "forgotten");
}

/* A destructor of C++ is the end of its object, whatever it does. */
static void add_destructors(struct life *life, emptied_vec *all)
{
    struct arena *arena = life->lint->arena;

    VEC_EACH (function, program_functions(life->lint->solver->program)) {
        const char *own_name = function->is_system ? NULL : strstr(function->name, "::~");

        if (own_name && !strstr(own_name + 2, "::"))
            VEC_PUSH_IN(
                arena, all,
                (struct emptied){
                    .title = own_name + 2,
                    .place = {function->file_id, function->line, 1, function->name},
                    .owner = hash_string(0, arena_strndup(arena, function->name,
                                                          (size_t)(own_name - function->name))),
                    .is_foreign = true,
                    .is_destructor = true});
    }
}

/* A release whose operand comes from no known member could be that of any object of its kind. */
void teardown_finish(struct life *life)
{
    struct arena *arena = life->lint->arena;
    const blob_vec fills = solver_facts(life->lint->solver, fact_key(FILLED, 0, 0));
    const blob_vec releases = solver_facts(life->lint->solver, fact_key(EMPTIED, 0, 0));
    struct filled *all_filled = ARENA_ARRAY(arena, struct filled, fills.count);
    emptied_vec all_emptied = {ARENA_ARRAY(arena, struct emptied, releases.count), releases.count};
    struct map filled_routes = {0}, emptied_routes = {0};
    kind_set untraced = 0;

    for (size_t i = 0; i < fills.count; i++) {
        struct codec codec = decoder_of(fills.items[i], arena);

        code_filled(&codec, &life->api, &all_filled[i]);
        VEC_EACH (route, &all_filled[i].routes)
            map_add(&filled_routes, *route);
    }
    VEC_EACH (emptied, &all_emptied) {
        struct codec codec = decoder_of(releases.items[emptied - all_emptied.items], arena);

        code_emptied(&codec, &life->api, emptied);
        VEC_EACH (route, &emptied->routes)
            if (!emptied->is_unwinding)
                map_add(&emptied_routes, *route);
        if (emptied->kind && !emptied->is_traced_by_callers &&
            !has_any_key(&filled_routes, &emptied->routes))
            untraced |= kind_bit(emptied->kind);
    }
    all_emptied.capacity = all_emptied.count;
    add_destructors(life, &all_emptied);
    for (const struct filled *filled = all_filled; filled < all_filled + fills.count; filled++)
        if (!(untraced & kind_bit(filled->kind)) && !has_any_key(&emptied_routes, &filled->routes))
            report_forgotten(life, filled, &all_emptied);
    map_free(&filled_routes);
    map_free(&emptied_routes);
}
