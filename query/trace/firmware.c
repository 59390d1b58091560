#include "query/trace/firmware.h"

#include "query/trace/moves.h"
#include "query/trace/purpose.h"
#include "query/trace/steps.h"

static bool is_on_the_way(struct tracer *tracer, const struct symbol *function)
{
    struct place place = place_of_symbol(tracer->query, function);

    return place.file && (driver_of_file(tracer->drivers, place.file) ||
                          globs_match(&tracer->conventions->firmware_paths, place.file->path));
}

move_vec moves_below_driver(struct tracer *tracer, const struct state *state)
{
    const char *command = tracer->firmware_command;
    move_vec moves = {0};

    VEC_EACH (step, &steps_of(tracer, state->function)->steps) {
        struct move move = {.site = step->site, .on_error_path = step->on_error_path};
        if (step->kind == STEP_FIRMWARE && !command) {
            move.to.dead_end = move.through = step->name;
            move.kind = HOP_FIRMWARE;
            move.exit = EXIT_FIRMWARE;
        } else if (step->kind == STEP_CALL && is_on_the_way(tracer, step->callee)) {
            move.to = (struct state){step->callee, state->driver, command};
            move.kind = HOP_CALL;
            if (command &&
                globs_match(&tracer->conventions->firmware_senders, step->callee->name) &&
                steps_of(tracer, step->callee)->file)
                move.exit = EXIT_FIRMWARE;
        } else {
            continue;
        }
        VEC_PUSH_IN(tracer->arena, &moves, move);
    }
    return moves;
}

static struct leg explore_below(struct tracer *tracer, const struct state *start,
                                const char *command)
{
    tracer->is_below_driver = true;
    tracer->firmware_command = command;
    struct leg leg = explore_leg(tracer, start, NULL, false);
    tracer->is_below_driver = false;
    return leg;
}

static bool has_network_sender(struct tracer *tracer)
{
    VEC_EACH (name, &tracer->conventions->firmware_senders) {
        symbol_vec senders = symbols_named(tracer->query, *name);
        VEC_EACH (sender, &senders)
            if ((*sender)->kind == KIND_FUNCTION && steps_of(tracer, *sender)->file &&
                !owner_of(tracer, *sender))
                return true;
    }
    return false;
}

static void follow_command(struct route *route, const struct leg_exit *naming)
{
    struct tracer *tracer = route->tracer;
    const struct move *command = &naming->move;
    struct leg leg = explore_below(tracer, state_before(naming), command->through);
    const struct leg_exit *sending = leg.exits.items;

    if (tracer->request->firmware != FIRMWARE_ALL &&
        (!sending || owner_of(tracer, sending->move.to.function)))
        return;
    keep_ways_to(naming, route);
    if (sending) {
        keep_ways_to(sending, route);
        route_add(route, state_before(sending), &sending->move);
    }
    struct move last = *command;
    last.to.object = sending ? NULL : "unsent"; /* an end of its own, for the note */
    route_add(route, sending ? &sending->move.to : state_before(naming), &last);
    route_end(route, &last.to, END_FIRMWARE,
              sending ? NULL : "it is named here; no indexed call from here sends it");
}

void follow_to_firmware(struct route *route, const struct state *driver, const char *operation)
{
    struct tracer *tracer = route->tracer;

    if (tracer->request->firmware == FIRMWARE_NONE ||
        (tracer->request->firmware != FIRMWARE_ALL && !has_network_sender(tracer)))
        return;
    struct leg leg = explore_below(tracer, driver, NULL);
    VEC_EACH (exit, &leg.exits)
        if (does_operation(tracer, exit->move.through, operation))
            follow_command(route, exit);
}
