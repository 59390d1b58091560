/* Setting a run up, and collecting what it found. */
#include "analyzers/interp/call.h"
#include "analyzers/interp/sites.h"

enum {
    DEFAULT_PATHS = 8,
    DEFAULT_CHECKER_PATHS = 32,
    DEFAULT_DEPTH = 8,
    /* The budget grows with the body, so that a long function is no less precise for its length. */
    BASE_STEPS = 200000,
    STEPS_PER_INSTRUCTION = 40,
};

struct interp *interp_new(void)
{
    struct interp *run = xcalloc(1, sizeof *run);
    for (unsigned width = 1; width <= POINTER_WIDTH; width++)
        number_any(&run->any[width], width);
    number_valid_pointer(&run->valid_pointer);
    return run;
}

void interp_free(struct interp *interp)
{
    if (!interp)
        return;
    VEC_EACH (path, &interp->all_paths) {
        VEC_FREE(&(*path)->regs);
        VEC_FREE(&(*path)->facts);
        VEC_FREE(&(*path)->cells);
        VEC_FREE(&(*path)->marks);
        free(*path);
    }
    VEC_FREE(&interp->all_paths);
    VEC_FREE(&interp->nodes);
    VEC_FREE(&interp->escapes);
    VEC_FREE(&interp->joined_cells);
    VEC_FREE(&interp->copied_cells);
    VEC_FREE(&interp->joined_facts);
    VEC_FREE(&interp->joined_marks);
    map_free(&interp->shapes);
    map_free(&interp->initializers);
    arena_free(&interp->arena);
    arena_free(&interp->lasting);
    free(interp);
}

static void start_run(struct interp *run, const struct interp_request *request)
{
    static const struct interp_env empty_env;
    arena_reset(&run->arena);
    run->request = *request;
    run->env = request->env ? request->env : &empty_env;
    run->insn = NULL;
    run->pos = request->body->pos;
    run->moment = 1;
    run->serial = run->call_index = run->checker = 0;
    run->steps = 0;
    run->over_budget = run->forgets_shared = run->is_quiet = run->has_library_memory = false;
    run->has_hooks = request->checker_count;
    run->written = (struct field_set){0};
    values_reset(run);
    push_frame(run, request->body, NULL, false);

    const struct shape *shape = run->active->shape;
    run->sites = request->wants_sites
                     ? ARENA_ARRAY(&run->arena, struct site_notes, shape->call_count)
                     : NULL;
    run->stretches = request->wants_sites
                         ? ARENA_ARRAY(&run->arena, struct stretch_notes,
                                       shape->call_count + request->body->block_count)
                         : NULL;
    if (!request->max_paths)
        run->request.max_paths = request->checker_count ? DEFAULT_CHECKER_PATHS : DEFAULT_PATHS;
    if (!request->max_depth)
        run->request.max_depth = DEFAULT_DEPTH;
    if (!request->max_steps)
        run->request.max_steps = BASE_STEPS + (uint64_t)STEPS_PER_INSTRUCTION * shape->step_count;
}

static void give_members(struct path *path, value_id pointer, const struct known *entry)
{
    struct interp *run = path->run;
    for (uint32_t i = 0; i < entry->member_count; i++) {
        const struct known_member *member = &entry->members[i];
        const struct number *range = member->value.range;
        if (!member->bit_size || member->bit_size > POINTER_WIDTH)
            continue;
        struct node_key key = {.kind = ORIGIN_LOAD,
                               .width = (uint8_t)(range ? range->width : member->bit_size),
                               .left = pointer,
                               .offset = member->bit_offset};
        struct cell cell = {
            .at = {.base = pointer, .offset = member->bit_offset, .size = member->bit_size},
            .value = value_intern(run, &key, NULL)};
        value_learn(run, cell.value, &member->value);
        node_of(run, cell.value)->taint |= entry->pointee_taint;
        if (range)
            set_fact(path, cell.value, keep_range(run, range));
        memory_remember(path, &cell);
    }
}

static value_id make_param(struct interp *run, uint32_t index, const struct known *entry)
{
    const struct ir_local *local = &run->request.body->locals[index];
    unsigned width = scalar_width(local->type);
    struct node_key key = {
        .kind = ORIGIN_PARAM, .width = (uint8_t)(width ? width : POINTER_WIDTH), .index = index};
    value_id id = value_intern(run, &key, NULL);
    struct node *node = node_of(run, id);
    node->name = local->name;
    struct number range;
    number_between(&range, key.width, 0,
                   local->type->kind == IR_TYPE_BOOL ? 1 : width_mask(key.width));
    if (entry && width &&
        (!entry->range || (entry->range->width == width && entry->range->count))) {
        range = entry->range ? *entry->range : range;
        value_learn(run, id, entry);
    }
    node->range = keep_range(run, &range);
    return id;
}

static struct path *entry_path(struct interp *run)
{
    const struct ir_body *body = run->request.body;
    const struct known *entry = run->request.entry;
    struct path *path = path_new(run);
    run->params = ARENA_ARRAY(&run->arena, value_id, body->param_count);
    run->param_effects = ARENA_ARRAY(&run->arena, struct param_effect, body->param_count);
    for (uint32_t i = 0; i < body->param_count; i++) {
        run->param_effects[i] =
            (struct param_effect){.first_byte = INT32_MAX, .last_byte = INT32_MIN};
        run->params[i] = make_param(run, i, entry ? &entry[i] : NULL);
        struct target target = locate_local(path, i);
        write_target(path, &target, body->locals[i].type, run->params[i]);
    }
    for (uint32_t i = 0; entry && i < body->param_count; i++)
        if (body->locals[i].type->kind == IR_TYPE_POINTER)
            give_members(path, run->params[i], &entry[i]);
    return path;
}

void interp_run(struct interp *interp, const struct interp_request *request, struct arena *arena,
                struct interp_result *result)
{
    *result = (struct interp_result){0};
    start_run(interp, request);
    if (!request->body->has_errors && request->body->reachable_count) {
        struct path_list paths = {0};
        struct path *path = entry_path(interp);
        RUN_HOOKS(path, on_entry, path);
        list_add(&paths, path);
        run_body(interp, &paths);
        if (request->wants_summary)
            result->summary = summarise(interp, &paths, arena);
        list_release(&paths);
    } else if (request->wants_summary) {
        result->summary = summarise_faulty(interp, arena);
    }
    if (request->wants_sites)
        finish_sites(interp, arena, result);
    result->over_budget = interp->over_budget;
    result->steps = interp->steps;
}
