/* A way down has up to three legs: the library, a provider and the kernel's core. Each is explored
 * whole; its exits are chosen by what the leg is for; and only the short ways to them are kept. */
#include "base/hash.h"
#include "base/languages.h"
#include "query/trace/directions.h"
#include "query/trace/firmware.h"
#include "query/trace/moves.h"
#include "query/trace/purpose.h"
#include "query/trace/steps.h"
#include "query/trace/tables.h"

/* Which commands a way sends; a later one outranks an earlier. */
enum sent {
    SENT_NONE,
    SENT_SIDE_WAY,
    SENT_OWN,
};

static enum sent follow_leg(struct route *route, const struct state *start, const char *job,
                            const struct channel *channel);

static void follow_handler(struct route *route, const struct state *from, struct move move,
                           const struct handler *handler)
{
    const struct driver *owner;

    move.to = entry_state(route->tracer, handler);
    owner = owner_of(route->tracer, move.to.function);
    move.to.driver = owner ? owner : from->driver;
    route_add(route, from, &move);
    if (owner)
        route_end(route, &move.to, END_DRIVER, NULL);
    else
        follow_leg(route, &move.to, move.through, move.command.channel);
}

static void follow_command(struct route *route, const struct state *from, struct move move)
{
    struct tracer *tracer = route->tracer;
    const handler_vec *handlers = handlers_of(tracer, move.command.channel);
    bool is_handled = false, has_kernel = false;

    VEC_EACH (handler, handlers)
        if (handles(handler, &move.command)) {
            follow_handler(route, from, move, handler);
            is_handled = true;
        }
    if (is_handled)
        return;
    VEC_EACH (tree, &tracer->query->trees)
        has_kernel |= is_kernel_tree(tracer->drivers, tree);
    const struct channel *channel = move.command.channel;
    const char *by_value = arena_printf(tracer->arena, "%p %llu", (const void *)channel,
                                        (unsigned long long)move.command.value);
    move.to = (struct state){.dead_end = channel->joins_by_name ? move.through : by_value};
    route_add(route, from, &move);
    route_end(route, &move.to, has_kernel ? END_NO_HANDLER : END_NO_KERNEL, NULL);
}

static enum sent follow_exit(struct route *route, const struct leg_exit *exit, const char *job)
{
    const struct move *move = &exit->move;
    struct tracer *tracer = route->tracer;

    keep_ways_to(exit, route);
    if (move->is_bypass) {
        route_end(route, state_before(exit), END_BYPASS,
                  move->to.function ? move->to.function->label : move->through);
        return SENT_NONE;
    }
    if (move->kind == HOP_COMMAND) {
        follow_command(route, state_before(exit), *move);
        return move->exit == EXIT_COMMAND ? SENT_OWN : SENT_NONE;
    }
    route_add(route, state_before(exit), move);
    if (move->exit == EXIT_SYSTEM_CALL)
        route_end(route, &move->to, END_SYSTEM_CALL, NULL);
    else if (!move->to.function)
        route_end(route, &move->to, END_NOT_IMPLEMENTED, NULL);
    else if (move->exit != EXIT_DISPATCH)
        route_end(route, &move->to, END_DRIVER, NULL);
    if (move->exit == EXIT_OPERATION && move->to.function && move->member)
        follow_to_firmware(route, &move->to, move->member->name);
    if (move->exit != EXIT_DISPATCH || !move->to.function)
        return SENT_NONE;

    const char *member = move->member ? move->member->name : "";
    enum sent sent =
        follow_leg(route, &move->to, arena_printf(tracer->arena, "%s_%s", job, member), NULL);
    if (sent == SENT_NONE && move->is_default)
        route_end(route, &move->to, END_NOT_IMPLEMENTED, NULL);
    return sent;
}

/* Where a driver has one of several operations, the others are not its way. Nor does it lack any
 * of those that a channel merely allows. */
static void drop_unfilled_operations(struct leg *leg)
{
    bool is_content = leg->channel && leg->channel->operations.count;

    VEC_EACH (exit, &leg->exits)
        is_content |= exit->is_chosen && exit->move.to.function;
    VEC_EACH (exit, &leg->exits)
        if (is_content && exit->move.exit == EXIT_OPERATION && !exit->move.to.function)
            exit->is_chosen = false;
}

static uint64_t hash_exit(const struct leg_exit *exit)
{
    const struct place *site = &exit->move.site;

    return hash_number(hash_number((uintptr_t)site->file, site->line), site->column);
}

/* The exits that only an error path reaches. */
static void follow_clean_up(struct route *route, const struct state *start, const struct leg *usual)
{
    struct leg leg = explore_leg(route->tracer, start, usual->channel, true);
    struct map known = {0};

    VEC_EACH (exit, &usual->exits)
        map_add(&known, hash_exit(exit));
    choose_exits(&leg, "", true);
    VEC_EACH (exit, &leg.exits)
        if (exit->is_chosen && !map_find(&known, hash_exit(exit)) &&
            (exit->move.to.function || exit->move.exit == EXIT_COMMAND))
            follow_exit(route, exit, "");
    map_free(&known);
}

/* A way that stays in a provider shows the provider's functions that do the work. */
static void end_in_user_space(struct route *route, const struct state *start, const struct leg *leg)
{
    struct tracer *tracer = route->tracer;
    const char *unknown = NULL;
    move_vec moves = moves_from(tracer, start, NULL, &unknown);

    route_end(route, start, leg->unknown ? END_UNKNOWN : END_USER_SPACE, leg->unknown);
    VEC_EACH (move, &moves) {
        const struct query_file *file =
            move->to.function ? steps_of(tracer, move->to.function)->file : NULL;
        if (file && !move->on_error_path && is_source_file(file->path) && start->driver &&
            owner_of(tracer, move->to.function) == start->driver)
            route_add(route, start, move);
    }
}

static bool follow_nearest_system_calls(struct route *route, const struct leg *leg)
{
    const struct leg_exit *nearest = NULL;

    VEC_EACH (exit, &leg->exits)
        if (exit->move.exit == EXIT_SYSTEM_CALL && (!nearest || exit->depth == nearest->depth)) {
            nearest = exit;
            follow_exit(route, exit, "");
        }
    return nearest;
}

/* An entry's handler is shown even if the way to the driver does not pass it. */
static struct state keep_handler(struct route *route, const struct state *entry)
{
    const char *unknown = NULL;
    move_vec moves = moves_from(route->tracer, entry, NULL, &unknown);

    if (!moves.count || moves.items[0].kind != HOP_TABLE)
        return *entry;
    route_add(route, entry, &moves.items[0]);
    return entry->object ? *entry : moves.items[0].to;
}

static enum sent follow_leg(struct route *route, const struct state *start, const char *job,
                            const struct channel *channel)
{
    struct tracer *tracer = route->tracer;
    struct leg leg = explore_leg(tracer, start, channel, false);
    struct state last = start->handler ? keep_handler(route, start) : *start;
    enum sent sent = SENT_NONE;
    bool goes_on = false;

    bool is_named = choose_exits(&leg, job, tracer->request->with_side_ways);
    drop_unfilled_operations(&leg);
    VEC_EACH (exit, &leg.exits)
        if (exit->is_chosen) {
            enum sent here = follow_exit(route, exit, job);
            sent = here > sent ? here : sent;
            goes_on = true;
        }
    /* One provider's side way does not hide the system call that the library makes for all. */
    if (sent != SENT_OWN) {
        goes_on |= follow_nearest_system_calls(route, &leg);
    } else if (!is_named && start->driver) {
        route_end(route, start, END_SIDE_WAY, NULL);
        sent = SENT_SIDE_WAY;
    }
    if (!goes_on && is_kernel_tree(tracer->drivers, start->function->tree))
        route_end(route, &last, END_CORE, NULL);
    else if (!goes_on)
        end_in_user_space(route, start, &leg);
    if (tracer->request->with_errors)
        follow_clean_up(route, start, &leg);
    return sent;
}

void trace_down(struct route *route, const symbol_vec *functions)
{
    struct tracer *tracer = route->tracer;

    VEC_EACH (function, functions) {
        struct state start = {*function, owner_of(tracer, *function)};
        const char *name = called_name(tracer->query, *function);
        const char *other_name = convention_for(tracer->conventions->other_names, name);
        if (start.driver && !is_wanted_driver(tracer, start.driver))
            continue;
        if (start.driver && is_kernel_tree(tracer->drivers, (*function)->tree))
            route_end(route, &start, END_DRIVER, NULL);
        else
            follow_leg(route, &start, other_name ? other_name : name, NULL);
        route_unfold(route, &start);
    }
}
