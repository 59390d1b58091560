/* A breadth-first search forwards gives each stop its depth, and one backwards from an exit its
 * distance to that exit. A move lies on a short way if the two add up. */
#include "query/trace/leg.h"

#include "query/trace/moves.h"

/* How much longer than the shortest a way may be. Variants of one job differ by a wrapper; what
 * differs by more does something else first. */
enum {
    DETOUR = 1
};

struct arrival {
    struct stop *from;
    const struct move *move;
};

struct stop {
    struct state state;
    unsigned depth;
    VEC(struct arrival) arrivals;
};

typedef VEC(struct stop *) stop_vec;

static struct stop *stop_at(struct leg *leg, struct map *stops, const struct state *state,
                            unsigned depth)
{
    struct map_entry *entry = map_entry(stops, hash_state(state));

    if (!entry->value) {
        struct stop *stop = ARENA_NEW(leg->tracer->arena, struct stop);
        *stop = (struct stop){*state, depth};
        VEC_PUSH_IN(leg->tracer->arena, &leg->stops, stop);
        entry->value = stop;
    }
    return entry->value;
}

struct leg explore_leg(struct tracer *tracer, const struct state *start,
                       const struct channel *channel, bool with_errors)
{
    struct leg leg = {tracer, channel};
    struct map stops = {0};

    stop_at(&leg, &stops, start, 0);
    for (size_t i = 0; i < leg.stops.count; i++) {
        struct stop *from = leg.stops.items[i];
        move_vec moves = moves_from(tracer, &from->state, channel, &leg.unknown);
        VEC_EACH (move, &moves) {
            if (move->on_error_path && !with_errors)
                continue;
            if (move->exit) {
                VEC_PUSH_IN(tracer->arena, &leg.exits, (struct leg_exit){*move, from, from->depth});
                continue;
            }
            struct stop *to = stop_at(&leg, &stops, &move->to, from->depth + 1);
            VEC_PUSH_IN(tracer->arena, &to->arrivals, (struct arrival){from, move});
        }
    }
    map_free(&stops);
    return leg;
}

const struct state *state_before(const struct leg_exit *exit)
{
    return &exit->from->state;
}

void keep_ways_to(const struct leg_exit *exit, struct route *route)
{
    struct map distances = {0};
    stop_vec queue = {0};

    map_entry(&distances, (uintptr_t)exit->from)->number = 0;
    VEC_PUSH(&queue, exit->from);
    for (size_t i = 0; i < queue.count; i++) {
        const struct stop *stop = queue.items[i];
        int64_t distance = map_entry(&distances, (uintptr_t)stop)->number + 1;
        VEC_EACH (arrival, &stop->arrivals) {
            if (arrival->from == stop || arrival->from->depth + distance > exit->depth + DETOUR)
                continue;
            route_add(route, &arrival->from->state, arrival->move);
            if (map_find(&distances, (uintptr_t)arrival->from))
                continue;
            map_entry(&distances, (uintptr_t)arrival->from)->number = distance;
            VEC_PUSH(&queue, arrival->from);
        }
    }
    VEC_FREE(&queue);
    map_free(&distances);
}

bool leads_on_to(const struct leg_exit *exit, const struct leg_exit *later)
{
    stop_vec waiting = {0};
    struct map seen = {0};

    VEC_PUSH(&waiting, later->from);
    while (waiting.count) {
        const struct stop *stop = waiting.items[--waiting.count];
        VEC_EACH (arrival, &stop->arrivals)
            if (map_add(&seen, (uintptr_t)arrival->from))
                VEC_PUSH(&waiting, arrival->from);
    }
    bool leads = exit->from != later->from && map_find(&seen, (uintptr_t)exit->from);
    VEC_FREE(&waiting);
    map_free(&seen);
    return leads;
}
