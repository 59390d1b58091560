/* A member that drivers fill leads each way to its own driver's function alone. Other pointers are
 * followed in user space. In the kernel they are not, as the core's callbacks join everything to
 * everything, but for the members through which a known kind of object is destroyed. */
#include "query/trace/moves.h"

#include <string.h>

#include "query/trace/firmware.h"
#include "query/trace/steps.h"
#include "query/trace/tables.h"

struct mover {
    struct tracer *tracer;
    const struct state *from;
    const struct channel *channel;
    bool in_kernel;
    const struct step *step;
    move_vec moves;
};

const struct driver *owner_of(struct tracer *tracer, const struct symbol *function)
{
    const struct query_file *file = steps_of(tracer, function)->file;

    return file ? driver_of_file(tracer->drivers, file) : NULL;
}

bool is_operation(const struct tracer *tracer, const struct symbol *member)
{
    return member && member->owner &&
           !strcmp(member->owner, tracer->conventions->operations_struct);
}

static void add_move(struct mover *mover, struct move move)
{
    struct tracer *tracer = mover->tracer;
    const struct symbol *function = move.to.function;

    if (tracer->goals.count && move.exit != EXIT_COMMAND) {
        if (!function || !map_find(&tracer->leads_to_goal, (uint64_t)function->id))
            return;
        move.exit = symbols_include(&tracer->goals, function) ? EXIT_GOAL : EXIT_NONE;
    }
    move.site = mover->step->site;
    move.on_error_path = mover->step->on_error_path;
    VEC_PUSH_IN(tracer->arena, &mover->moves, move);
}

static struct move pointer_move(const struct mover *mover, const struct symbol *function,
                                const struct driver *driver)
{
    const struct step *step = mover->step;

    return (struct move){
        .to = {function ? implementation_of(mover->tracer->query, function) : NULL, driver},
        .kind = HOP_POINTER,
        .through = step->name,
        .member = step->member,
    };
}

/* A driver's own handler or free function is as far as a way goes. */
static void add_maybe_driver(struct mover *mover, struct move move)
{
    const struct driver *owner = owner_of(mover->tracer, move.to.function);

    if (owner && mover->from->driver && owner != mover->from->driver)
        return;
    if (owner) {
        move.to.driver = owner;
        move.exit = EXIT_DRIVER;
    }
    add_move(mover, move);
}

static bool suits(const struct mover *mover, const struct driver *driver)
{
    return mover->from->driver ? driver == mover->from->driver
                               : driver && is_wanted_driver(mover->tracer, driver);
}

static bool has_what_it_needs(struct mover *mover, const struct driver *driver)
{
    struct tracer *tracer = mover->tracer;
    const struct symbol *member = mover->step->member;
    const char *needed =
        mover->channel ? convention_for(mover->channel->needs, member->name) : NULL;
    symbol_vec namesakes = needed ? symbols_named(tracer->query, needed) : (symbol_vec){0};

    VEC_EACH (other, &namesakes) {
        if ((*other)->owner_id != member->owner_id)
            continue;
        const filler_vec *fillers = fillers_of(tracer->drivers, *other);
        VEC_EACH (filler, fillers)
            if (filler->driver == driver)
                return true;
        return false;
    }
    return true;
}

/* The one driver that the way is for, if there is one. */
static const struct driver *sole_driver(const struct mover *mover)
{
    return mover->from->driver ? mover->from->driver : mover->tracer->request->driver;
}

static void move_to_operation(struct mover *mover)
{
    const struct step *step = mover->step;
    const struct channel *channel = mover->channel;
    bool is_filled = false;

    if (channel &&
        (globs_match(&mover->tracer->conventions->kernel_only, step->member->name) ||
         (channel->operations.count && !globs_match(&channel->operations, step->member->name))))
        return;
    const filler_vec *fillers = fillers_of(mover->tracer->drivers, step->member);
    VEC_EACH (filler, fillers) {
        bool is_anybody = !filler->driver && !sole_driver(mover);
        if (!(is_anybody || suits(mover, filler->driver)) ||
            !has_what_it_needs(mover, filler->driver))
            continue;
        struct move move = pointer_move(mover, filler->function, filler->driver);
        move.exit = EXIT_OPERATION;
        add_move(mover, move);
        is_filled = true;
    }
    if (is_filled)
        return;
    struct move none = pointer_move(mover, NULL, sole_driver(mover));
    none.exit = EXIT_OPERATION;
    none.to.dead_end = step->name;
    add_move(mover, none);
}

static void move_in_kernel(struct mover *mover)
{
    struct tracer *tracer = mover->tracer;
    const struct step *step = mover->step;
    const struct state *from = mover->from;

    if (is_operation(tracer, step->member)) {
        move_to_operation(mover);
    } else if (step->member &&
               globs_match(&tracer->conventions->object_members, step->member->label)) {
        const struct symbol *function =
            from->object ? object_function(tracer, from->object, step->member) : NULL;
        struct move move = pointer_move(mover, function, from->driver);
        move.to.object = from->object;
        if (function)
            add_maybe_driver(mover, move);
    } else if (from->driver && tracer->goals.count) {
        VEC_EACH (target, &step->targets) {
            const struct query_file *file = steps_of(tracer, *target)->file;
            if (file && driver_uses_file(tracer->drivers, from->driver, file) &&
                driver_uses_file(tracer->drivers, from->driver, step->site.file))
                add_move(mover, pointer_move(mover, *target, from->driver));
        }
    }
}

static filler_vec fillers_of_step(struct mover *mover)
{
    struct tracer *tracer = mover->tracer;
    filler_vec fillers = {0};

    if (mover->step->member)
        return *fillers_of(tracer->drivers, mover->step->member);
    VEC_EACH (target, &mover->step->targets)
        VEC_PUSH_IN(tracer->arena, &fillers, (struct filler){*target, owner_of(tracer, *target)});
    return fillers;
}

/* What common code stores in a providers' member is the default for those that leave it. */
static void move_in_user_space(struct mover *mover)
{
    filler_vec fillers = fillers_of_step(mover);
    bool is_dispatch = false, is_filled = false;

    VEC_EACH (filler, &fillers)
        is_dispatch |= filler->driver != NULL;
    enum exit_kind exit = is_dispatch && !mover->from->driver ? EXIT_DISPATCH : EXIT_NONE;
    VEC_EACH (filler, &fillers) {
        if (!suits(mover, filler->driver))
            continue;
        struct move move = pointer_move(mover, filler->function, filler->driver);
        move.exit = exit;
        move.is_bypass = filler->place.file && !mover->tracer->request->with_side_ways &&
                         areas_hold(&mover->tracer->drivers->bypasses, filler->place.file);
        if (exit || !move.is_bypass)
            add_move(mover, move);
        is_filled |= !move.is_bypass;
    }
    if (is_filled || (is_dispatch && !sole_driver(mover)))
        return;
    struct move move =
        pointer_move(mover, NULL, is_dispatch ? sole_driver(mover) : mover->from->driver);
    move.exit = exit;
    move.is_default = is_dispatch;
    VEC_EACH (filler, &fillers)
        if (!filler->driver) {
            move.to.function = filler->function;
            add_move(mover, move);
        }
    move.to.dead_end = mover->step->name;
    if (exit && !move.to.function)
        add_move(mover, move);
}

static void add_command(struct mover *mover, const struct sent_command *command)
{
    bool is_minor = command->channel->descriptor && !mover->tracer->goals.count;

    add_move(mover, (struct move){{.driver = mover->from->driver},
                                  HOP_COMMAND,
                                  is_minor ? EXIT_SYSTEM_CALL : EXIT_COMMAND,
                                  .through = command->name,
                                  .command = *command});
}

/* A command that is stored for another function to send counts there. */
static void move_into_kernel(struct mover *mover)
{
    const struct step *step = mover->step;
    partner_vec partners = partners_of(mover->tracer, mover->from->function, step);

    if (step->kind == STEP_COMMAND) {
        if (!partners.count)
            add_command(mover, &step->command);
        return;
    }
    VEC_EACH (partner, &partners)
        add_command(mover, &partner->step->command);
    if (partners.count)
        return;
    if (step->command.channel)
        add_command(mover, &step->command);
    else
        add_move(mover, (struct move){{.dead_end = step->name},
                                      HOP_SYSTEM_CALL,
                                      EXIT_SYSTEM_CALL,
                                      .through = step->name});
}

static void move_by_step(struct mover *mover)
{
    const struct step *step = mover->step;
    const struct state *from = mover->from;

    if (step->kind == STEP_CALL)
        add_move(mover,
                 (struct move){
                     {step->callee, from->driver, step->object ? step->object : from->object},
                     from->function->kind == KIND_MACRO ? HOP_MACRO : HOP_CALL,
                 });
    else if (step->kind == STEP_POINTER)
        (mover->in_kernel ? move_in_kernel : move_in_user_space)(mover);
    else if (step->kind != STEP_FIRMWARE)
        move_into_kernel(mover);
}

/* An entry calls its handler through its first pointer. */
static void move_to_handler(struct mover *mover, const struct function_steps *found)
{
    const struct state *from = mover->from;
    struct step at = {.site = place_of_symbol(mover->tracer->query, from->function)};

    VEC_EACH (step, &found->steps)
        if (step->kind == STEP_POINTER) {
            at.site = step->site;
            break;
        }
    mover->step = &at;
    add_maybe_driver(mover, (struct move){{from->handler->function, from->driver}, HOP_TABLE});
    mover->step = NULL;
}

/* A public function whose body is not in this tree may well enter the kernel. */
static void note_unknown(struct tracer *tracer, const struct step *step, const char **unknown)
{
    if (step->kind == STEP_POINTER && !step->targets.count)
        *unknown = arena_printf(tracer->arena, "the targets of %s are unknown", step->name);
    else if (step->kind == STEP_CALL &&
             name_set_has(&tracer->conventions->public_functions, step->callee->name) &&
             !steps_of(tracer, step->callee)->file)
        *unknown = arena_printf(tracer->arena, "%s has no body in this tree", step->callee->name);
}

move_vec moves_from(struct tracer *tracer, const struct state *state, const struct channel *channel,
                    const char **unknown)
{
    const struct function_steps *found = steps_of(tracer, state->function);
    struct mover mover = {tracer, state, channel,
                          is_kernel_tree(tracer->drivers, state->function->tree)};

    if (tracer->is_below_driver)
        return moves_below_driver(tracer, state);
    if (state->handler)
        move_to_handler(&mover, found);
    if (state->handler && !state->object)
        return mover.moves;
    VEC_EACH (step, &found->steps) {
        if (!step->on_error_path)
            note_unknown(tracer, step, unknown);
        mover.step = step;
        move_by_step(&mover);
    }
    return mover.moves;
}
