#include "query/publication.h"

#include <string.h>

#include "query/calls.h"
#include "query/conventions.h"
#include "query/lifetimes.h"
#include "query/lore.h"

enum {
    MOST_CALLS = 3, /* from the set-up, in either direction */
    MOST_CALLERS = 4,
};

/* The lines of a function in which the object is private. */
struct private_lines {
    uint32_t first, last;
};

struct survey {
    struct query *query;
    const struct symbol *record;
    string_vec publishers;
    struct map lines; /* by function */
};

static uint32_t first_publication(struct survey *survey, const struct symbol *function,
                                  uint32_t after)
{
    const call_site_vec sites = calls_in(survey->query, function);

    VEC_EACH (site, &sites)
        if (site->place.line >= after && globs_match(&survey->publishers, site->flow.callee))
            return site->place.line;
    return UINT32_MAX;
}

static struct private_lines *note_lines(struct survey *survey, const struct symbol *function,
                                        struct private_lines lines)
{
    struct private_lines *kept = arena_copy(&survey->query->arena, &lines, sizeof lines);

    map_put(&survey->lines, (uint64_t)function->id, kept);
    return kept;
}

/* 0 if it allocates none. */
static uint32_t allocation_line(struct survey *survey, const struct symbol *function)
{
    const lifetime_call_vec calls = lifetime_calls_in(survey->query, survey->record, function);

    VEC_EACH (call, &calls)
        if (!call->frees)
            return call->place.line;
    return 0;
}

/* Before its lock is set up, nobody can share the object. */
static void note_set_up(struct survey *survey, const struct symbol *function, uint32_t last,
                        int depth)
{
    const uint32_t allocation = allocation_line(survey, function);
    const call_site_vec callers =
        allocation || depth == MOST_CALLS ? (call_site_vec){0} : calls_to(survey->query, function);

    note_lines(survey, function,
               (struct private_lines){allocation,
                                      allocation ? first_publication(survey, function, allocation)
                                                 : last});
    VEC_EACH (site, &callers)
        if (site->flow.edge == EDGE_DIRECT && site->caller && callers.count <= MOST_CALLERS &&
            !map_find(&survey->lines, (uint64_t)site->caller->id))
            note_set_up(survey, site->caller, site->place.line, depth + 1);
}

static bool is_private_at(struct survey *survey, const struct symbol *function, uint32_t line,
                          int depth)
{
    const struct private_lines *lines =
        function ? map_get(&survey->lines, (uint64_t)function->id) : NULL;

    if (function && !lines) {
        const uint32_t allocation = allocation_line(survey, function);
        const call_site_vec callers = allocation || depth == MOST_CALLS
                                          ? (call_site_vec){0}
                                          : calls_to(survey->query, function);
        bool is_private = allocation || (callers.count && callers.count <= MOST_CALLERS);

        VEC_EACH (site, &callers)
            is_private = is_private && site->flow.edge == EDGE_DIRECT &&
                         is_private_at(survey, site->caller, site->place.line, depth + 1);
        if (!is_private && depth)
            return false;
        lines = note_lines(
            survey, function,
            (struct private_lines){
                allocation, is_private ? first_publication(survey, function, allocation) : 0});
    }
    return lines && lines->first <= line && line <= lines->last;
}

static void find_set_ups(struct survey *survey, const struct symbol *lock)
{
    struct query *query = survey->query;
    const flow_access_vec accesses = flow_accesses(query->db, lock->id, &query->arena);
    const string_vec setters = functions_in_role(query, "set-up");

    VEC_EACH (access, &accesses) {
        const struct symbol *callee = query_symbol(query, access->callee);
        const struct symbol *function = query_symbol(query, access->place.function_id);
        bool sets_up = callee ? globs_match(&setters, callee->name) ||
                                    globs_match(&query_lore(query)->sets_up, callee->name)
                              : access->role == ACCESS_WRITE;

        if (sets_up && function)
            note_set_up(survey, function, first_publication(survey, function, access->place.line),
                        0);
    }
}

void mark_early_accesses(struct query *query, const struct symbol *member,
                         struct member_facts *facts)
{
    static const char *const PUBLISHING[] = {"publish", "store-in-table", "enlist",
                                             "enter-in-table", "start-work"};
    struct survey survey = {query, query_symbol(query, member->owner_id)};

    if (!facts->guard || !survey.record || facts->guarded_count == facts->access_count)
        return;
    for (size_t i = 0; i < COUNT_OF(PUBLISHING); i++) {
        const string_vec names = functions_in_role(query, PUBLISHING[i]);

        VEC_EACH (name, &names)
            VEC_PUSH_IN(&query->arena, &survey.publishers, *name);
    }
    const symbol_vec siblings = symbols_owned_by(query, survey.record);

    VEC_EACH (lock, &siblings)
        if (!strcmp(facts->guard, arena_printf(&query->arena, "(struct %s)->%s",
                                               survey.record->name, (*lock)->name)))
            find_set_ups(&survey, *lock);
    VEC_EACH (access, &facts->accesses)
        access->is_early =
            !access->is_guarded && is_private_at(&survey, access->function, access->place.line, 0);
    map_free(&survey.lines);
}
