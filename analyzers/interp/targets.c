/* The functions that a call can run without naming them. */
#include "analyzers/interp/call.h"
#include "analyzers/interp/held.h"

enum {
    MAX_TARGETS = 4, /* of an indirect call, followed one by one whatever they do */
};

const struct summary *summary_of_callee(const struct interp *run, symbol_id function)
{
    const struct interp_env *env = run->env;
    return env->summary ? env->summary(env->context, run->active->frame.body, function) : NULL;
}

const struct api_function *api_of_target(const struct interp *run, const struct ir_global *target)
{
    const struct interp_env *env = run->env;
    return env->model && target->name ? model_function(env->model, env->world, target->name) : NULL;
}

static bool changes_locks(const struct interp *run, const struct ir_global *target)
{
    const struct api_function *api = api_of_target(run, target);
    if (api && api->replaces_body)
        return api->locks.count;
    return summary_changes_locks(summary_of_callee(run, target->symbol));
}

/* False unless the path knows all the functions that the pointer can be. */
static bool known_targets(struct path *path, value_id pointer, target_vec *out)
{
    struct known known;
    describe(path, pointer, &known);
    for (uint32_t i = 0; i < known.choice_count; i++) {
        const struct choice *choice = &known.choices[i];
        if (choice->kind == CHOICE_FUNCTION)
            VEC_PUSH_IN(&path->run->arena, out, (struct ir_global){choice->symbol, choice->name});
        else if (choice->kind != CHOICE_NUMBER || choice->bits)
            return false;
    }
    return out->count;
}

static target_vec program_targets(const struct interp *run, const struct ir_call *call,
                                  bool *is_complete)
{
    const struct interp_env *env = run->env;
    const struct ir_global *targets = NULL;
    *is_complete = false;
    size_t count = env->targets ? env->targets(env->context, run->active->frame.body, call,
                                               &targets, is_complete)
                                : 0;
    return (target_vec){(struct ir_global *)targets, count, count};
}

target_vec find_targets(struct path *path, const struct ir_call *call, value_id pointer)
{
    struct interp *run = path->run;
    target_vec followed = {0};
    if (known_targets(path, pointer, &followed))
        return followed;
    bool is_complete;
    const target_vec all = program_targets(run, call, &is_complete);
    if (run->request.is_trusting)
        return is_complete ? all : (target_vec){0};
    VEC_EACH (target, &all)
        if (is_complete && (all.count <= MAX_TARGETS || changes_locks(run, target)))
            return all;
    return (target_vec){0};
}

/* Its arguments are not known, so it may be any lock of that class. */
static void perhaps_release(struct path *path, struct lock lock)
{
    if (lock.place.root != PLACE_NAMED &&
        (lock.place.root != PLACE_GLOBAL || lock.place.load_count))
        lock.place = (struct place){0};
    const struct held_lock held = {arena_copy(&path->run->arena, &lock, sizeof lock)};
    release_lock(path, held, false);
}

void run_callbacks(struct path *path, const struct call_event *event)
{
    const struct ir_call *call = event->call;
    const struct interp *run = path->run;
    bool is_complete, takes_function = false;
    for (uint32_t i = 0; i < call->arg_count; i++)
        takes_function |= call->args[i]->type->kind == IR_TYPE_POINTER &&
                          call->args[i]->type->target->kind == IR_TYPE_FUNCTION;
    if (call->callee->kind == IR_FUNCTION ? !takes_function : event->callee != NULL)
        return;
    const target_vec callbacks = program_targets(run, call, &is_complete);
    VEC_EACH (callback, &callbacks) {
        const struct api_function *api = api_of_target(run, callback);
        const struct summary *summary = summary_of_callee(run, callback->symbol);
        for (size_t i = 0; api && i < api->locks.count; i++)
            if (api->locks.items[i].action == API_RELEASE)
                perhaps_release(path, (struct lock){.kind = api->locks.items[i].kind, .text = ""});
        for (uint32_t i = 0; summary && i < summary->outcome_count; i++)
            for (uint32_t j = 0; j < summary->outcomes[i].lock_count; j++)
                if (summary->outcomes[i].locks[j].is_release)
                    perhaps_release(path, summary->outcomes[i].locks[j].lock);
    }
}
