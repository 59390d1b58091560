/* The stored call graph gives, backwards and coarsely, the functions that can lead to the goal.
 * Within those, the ways are then found forwards from each handler and each public function, by
 * the same moves as a trace down, so that both directions agree on drivers, objects and errors. */
#include "base/languages.h"
#include "query/refs.h"
#include "query/search.h"
#include "query/trace/directions.h"
#include "query/trace/leg.h"
#include "query/trace/moves.h"
#include "query/trace/purpose.h"
#include "query/trace/steps.h"
#include "query/trace/tables.h"

struct climb {
    struct tracer *tracer;
    struct route *route;
    symbol_vec found;
    size_t next;
    struct map arrives; /* by the state at which a command enters the kernel */
};

static bool is_public(struct tracer *tracer, const struct symbol *function)
{
    if (is_kernel_tree(tracer->drivers, function->tree))
        return false;
    struct place place = place_of_symbol(tracer->query, function);
    return place.file && (!function->is_static || !is_source_file(place.file->path)) &&
           name_set_has(&tracer->conventions->public_functions,
                        called_name(tracer->query, function));
}

static void add_function(struct climb *climb, const struct symbol *function)
{
    if (function && map_add(&climb->tracer->leads_to_goal, (uint64_t)function->id))
        VEC_PUSH_IN(climb->tracer->arena, &climb->found, function);
}

static bool may_be_taken(struct tracer *tracer, const struct call_edge *edge)
{
    const struct driver *owner = driver_of_file(tracer->drivers, edge->site.file);
    const struct symbol *member = query_symbol(tracer->query, edge->member_id);

    if (edge->kind > EDGE_POINTER || (owner && !is_wanted_driver(tracer, owner)))
        return false;
    if (edge->kind == EDGE_DIRECT || owner ||
        !is_kernel_tree(tracer->drivers, edge->function->tree))
        return true;
    VEC_EACH (driver, &tracer->wanted)
        if (driver_uses_file(tracer->drivers, *driver, edge->site.file))
            return true;
    return is_operation(tracer, member) ||
           (member && globs_match(&tracer->conventions->object_members, member->label));
}

/* Above a public function only others count: the rest are its users. */
static void find_callers(struct climb *climb)
{
    struct tracer *tracer = climb->tracer;

    while (climb->next < climb->found.count) {
        const struct symbol *function = climb->found.items[climb->next++];
        call_edge_vec edges = call_edges(tracer->query, function, UPWARDS);
        bool only_public = is_public(tracer, function);
        VEC_EACH (edge, &edges)
            if (edge->function && may_be_taken(tracer, edge) &&
                (!only_public || is_public(tracer, edge->function)))
                add_function(climb, edge->function);
    }
}

static bool leads_to_goal(const struct climb *climb, const struct symbol *function)
{
    return map_find(&climb->tracer->leads_to_goal, (uint64_t)function->id);
}

static bool keep_leg(struct climb *climb, const struct state *start, const struct channel *channel);

static bool keep_command(struct climb *climb, const struct state *from, struct move move)
{
    const handler_vec *handlers = handlers_of(climb->tracer, move.command.channel);
    bool arrives = false;

    VEC_EACH (handler, handlers) {
        if (!handles(handler, &move.command))
            continue;
        move.to = entry_state(climb->tracer, handler);
        move.to.driver = from->driver ? from->driver : owner_of(climb->tracer, move.to.function);
        uint64_t key = hash_state(&move.to);
        if (!map_find(&climb->arrives, key)) {
            bool does = symbols_include(&climb->tracer->goals, move.to.function) ||
                        keep_leg(climb, &move.to, move.command.channel);
            map_entry(&climb->arrives, key)->number = does;
        }
        if (map_entry(&climb->arrives, key)->number) {
            route_add(climb->route, from, &move);
            arrives = true;
        }
    }
    return arrives;
}

/* True if it reaches the goal. */
static bool keep_leg(struct climb *climb, const struct state *start, const struct channel *channel)
{
    struct leg leg =
        explore_leg(climb->tracer, start, channel, climb->tracer->request->with_errors);
    bool arrives = false;

    choose_exits(&leg, "", true);
    VEC_EACH (exit, &leg.exits) {
        if (!exit->is_chosen)
            continue;
        if (exit->move.exit == EXIT_GOAL)
            route_add(climb->route, state_before(exit), &exit->move);
        else if (!keep_command(climb, state_before(exit), exit->move))
            continue;
        keep_ways_to(exit, climb->route);
        arrives = true;
    }
    return arrives;
}

static bool may_lead_to_goal(struct climb *climb, const struct handler *handler,
                             bool any_object_does)
{
    if (leads_to_goal(climb, handler->function))
        return true;
    if (!any_object_does)
        return false;
    struct state entry = entry_state(climb->tracer, handler);
    return symbols_include(&climb->tracer->goals, entry.function) ||
           (entry.object && explore_leg(climb->tracer, &entry, handler->command.channel,
                                        climb->tracer->request->with_errors)
                                .exits.count);
}

static bool entry_leads_to_goal(struct climb *climb, const char *name)
{
    symbol_vec entries =
        name ? symbols_of_convention(climb->tracer, name, KIND_FUNCTION) : (symbol_vec){0};

    VEC_EACH (entry, &entries)
        if (leads_to_goal(climb, *entry))
            return true;
    return false;
}

static void add_sender(struct climb *climb, const struct symbol *function)
{
    const struct function_steps *found = steps_of(climb->tracer, function);

    add_function(climb, function);
    VEC_EACH (step, &found->steps) {
        if (step->kind != STEP_COMMAND)
            continue;
        partner_vec partners = partners_of(climb->tracer, function, step);
        VEC_EACH (partner, &partners)
            add_function(climb, partner->function);
    }
}

static void add_users_of(struct climb *climb, const struct symbol *symbol)
{
    struct tracer *tracer = climb->tracer;
    reference_vec uses = references_of(tracer->query, symbol);

    VEC_EACH (use, &uses) {
        const struct driver *owner = driver_of_file(tracer->drivers, use->place.file);
        const struct symbol *user = function_around(tracer->query, use);
        if (user && (!owner || is_wanted_driver(tracer, owner)))
            add_sender(climb, user);
    }
}

/* The constants of user space that stand for the row's command. */
static void add_senders(struct climb *climb, const struct handler *handler,
                        definition_vec *constants)
{
    struct query *query = climb->tracer->query;
    const struct channel *channel = handler->command.channel;

    if (channel->descriptor) {
        symbol_vec members = symbols_of_convention(climb->tracer, channel->descriptor, KIND_MEMBER);
        VEC_EACH (member, &members)
            add_users_of(climb, *member);
        return;
    }
    if (channel->joins_by_name || !constants->count) {
        symbol_vec named = channel->joins_by_name
                               ? symbols_named(query, handler->command.name)
                               : symbols_matching(query, &channel->commands.globs);
        constants->count = 0;
        VEC_EACH (symbol, &named) {
            const struct definition *definition =
                is_kernel_tree(climb->tracer->drivers, (*symbol)->tree)
                    ? NULL
                    : main_definition(query, *symbol);
            if (definition && name_set_has(&channel->commands, (*symbol)->name))
                VEC_PUSH_IN(&query->arena, constants, *definition);
        }
    }
    VEC_EACH (constant, constants)
        if (channel->joins_by_name || !constant->has_value ||
            (uint64_t)constant->value == handler->command.value)
            add_users_of(climb, constant->symbol);
}

static void cross_channel(struct climb *climb, const struct channel *channel)
{
    const handler_vec *handlers = handlers_of(climb->tracer, channel);
    bool entry_does = entry_leads_to_goal(climb, channel->destroy_entry) ||
                      entry_leads_to_goal(climb, channel->entry);
    definition_vec constants = {0};

    VEC_EACH (handler, handlers)
        if (may_lead_to_goal(climb, handler, entry_does))
            add_senders(climb, handler, &constants);
}

/* A driver's function is reached for that driver alone. */
static void want_owners(struct tracer *tracer)
{
    size_t asked_for = tracer->wanted.count;

    VEC_EACH (goal, &tracer->goals) {
        struct place place = place_of_symbol(tracer->query, *goal);
        size_t before = tracer->wanted.count;
        VEC_EACH (driver, &tracer->drivers->all)
            if (!asked_for && place.file && driver_uses_file(tracer->drivers, driver, place.file))
                VEC_PUSH_IN(tracer->arena, &tracer->wanted, driver);
        if (tracer->wanted.count == before) {
            tracer->wanted.count = asked_for;
            return;
        }
    }
}

void trace_up(struct route *route, const symbol_vec *functions)
{
    struct tracer *tracer = route->tracer;
    struct climb climb = {tracer, route};

    tracer->goals = *functions;
    want_owners(tracer);
    VEC_EACH (function, functions)
        add_function(&climb, *function);
    find_callers(&climb);
    VEC_EACH (channel, &tracer->conventions->channels)
        cross_channel(&climb, channel);
    find_callers(&climb);

    VEC_EACH (function, &climb.found)
        if (is_public(tracer, *function))
            keep_leg(&climb, &(struct state){*function, owner_of(tracer, *function)}, NULL);
    VEC_EACH (function, functions)
        route_unfold(route, &(struct state){*function});
    map_free(&climb.arrives);
}
