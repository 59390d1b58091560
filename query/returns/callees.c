#include "query/returns/callees.h"

#include <string.h>

enum {
    MOST_COMMON_TARGETS = 6
};

static void add_callee(const struct callee_finder *finder, callee_vec *callees,
                       struct callee callee)
{
    VEC_EACH (known, callees)
        if (known->function == callee.function)
            return;
    VEC_PUSH_IN(&finder->drivers->query->arena, callees, callee);
}

static const struct driver *owner_of_function(const struct callee_finder *finder,
                                              const struct symbol *function)
{
    const struct query_file *file = place_of_symbol(finder->drivers->query, function).file;

    return file ? driver_of_file(finder->drivers, file) : NULL;
}

static void add_hop(const struct callee_finder *finder, const struct hop *hop,
                    const struct driver *driver, callee_vec *callees)
{
    const struct driver *owner = owner_of_function(finder, hop->function);

    if (!driver || !owner || owner == driver)
        add_callee(
            finder, callees,
            (struct callee){hop->function, driver ? driver : owner, hop->through, hop->site});
}

/* What common code stores in a member is the default for the drivers that leave it. */
static callee_vec fillers_for(const struct callee_finder *finder, const struct call_edge *edge,
                              const struct driver *driver)
{
    struct drivers *drivers = finder->drivers;
    const struct symbol *member = query_symbol(drivers->query, edge->member_id);
    callee_vec own = {0}, common = {0};

    VEC_EACH (filler, fillers_of(drivers, member)) {
        if (filler->place.file && areas_hold(&drivers->bypasses, filler->place.file))
            continue;
        if (!filler->driver || !driver || filler->driver == driver)
            add_callee(finder, filler->driver ? &own : &common,
                       (struct callee){implementation_of(drivers->query, filler->function),
                                       driver ? driver : filler->driver, member->label,
                                       edge->site});
    }
    bool is_operation =
        !is_kernel_tree(drivers, member->tree) ||
        (member->owner && is_operations_struct(drivers->conventions, member->owner));

    if (common.count > MOST_COMMON_TARGETS && !(own.count && is_operation))
        return (callee_vec){0};
    if (!(own.count && is_operation))
        VEC_EACH (callee, &common)
            add_callee(finder, &own, *callee);
    return own;
}

callee_vec callees_behind(const struct callee_finder *finder, const struct symbol *caller,
                          const struct place *site, const struct driver *driver)
{
    struct query *query = finder->drivers->query;
    callee_vec callees = {0};

    /* The trace knows which object is destroyed, and which row of a table is meant. */
    VEC_EACH (hop, &finder->hops)
        if (hop->function && hop->site.file && !compare_places(&hop->site, site) &&
            (hop->kind == HOP_TABLE ||
             (hop->kind == HOP_POINTER &&
              globs_match(&finder->drivers->conventions->object_members, hop->through))))
            add_hop(finder, hop, driver, &callees);
    const call_edge_vec edges =
        callees.count ? (call_edge_vec){0} : call_edges(query, caller, DOWNWARDS);

    VEC_EACH (edge, &edges) {
        if (edge->kind != EDGE_POINTER || !edge->function || compare_places(&edge->site, site))
            continue;
        if (query_symbol(query, edge->member_id))
            return fillers_for(finder, edge, driver);
        add_hop(finder, &(struct hop){edge->function, .through = edge->pointer, .site = *site},
                driver, &callees);
    }
    return edges.count && callees.count > MOST_COMMON_TARGETS ? (callee_vec){0} : callees;
}

callee_vec command_handlers(const struct callee_finder *finder, const struct symbol *sender,
                            const struct driver *driver)
{
    callee_vec handlers = {0};

    VEC_EACH (hop, &finder->hops) {
        const struct hop *parent = hop;

        if (hop->kind != HOP_COMMAND || !hop->function)
            continue;
        while (parent > finder->hops.items && parent->depth >= hop->depth)
            parent--;
        if (parent->function == sender)
            add_hop(finder, hop, driver, &handlers);
    }
    return handlers;
}
