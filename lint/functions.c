#include "lint/functions.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/parallel.h"

enum {
    NEAR_CALLS = 3
};

uint64_t function_folder(const struct function *function)
{
    return hash_bytes((uint64_t)function->tree_id, function->path,
                      (size_t)(path_base(function->path) - function->path));
}

static bool is_checked(const struct function *function)
{
    return function->is_used && !function->is_initializer && !function->is_system &&
           !function->has_errors;
}

/* For each function, 1 more than the calls from it down to a selected one; 0 if that is far. */
static uint8_t *measure_distances(const struct lint_request *request, const function_vec *all)
{
    uint8_t *distances = xcalloc(all->count + 1, 1);
    struct map folders = {0};
    int64_t last_file = 0;
    bool is_selected = false;

    VEC_EACH (function, all) {
        if (function->file_id != last_file)
            is_selected = request->is_selected(request->context, function->file_id);
        last_file = function->file_id;
        distances[function->index] = is_selected;
        if (is_selected)
            map_add(&folders, function_folder(function));
    }
    for (unsigned distance = 1; distance <= NEAR_CALLS; distance++)
        VEC_EACH (function, all)
            if (distances[function->index] == distance)
                VEC_EACH (edge, &function->callers)
                    if (!distances[(*edge)->caller->index])
                        distances[(*edge)->caller->index] = (uint8_t)(distance + 1);
    VEC_EACH (function, all)
        if (!distances[function->index] && map_find(&folders, function_folder(function)))
            distances[function->index] = NEAR_CALLS + 1;
    map_free(&folders);
    return distances;
}

static void load_body(void *context, size_t index, unsigned thread)
{
    struct lint_functions *functions = context;
    const struct function *function = &program_functions(functions->program)->items[index];
    const struct lint_function *checked = functions->by_index[index];

    (void)thread;
    if (checked)
        functions->of_world[checked->world].items[checked->index].body =
            program_body(functions->program, function);
}

bool lint_functions_load(const struct lint_request *request, struct lint_report *report,
                         struct lint_functions *out, struct error *err)
{
    unsigned threads = request->threads ? request->threads : core_count();

    out->program = program_load(report->db, request->model, threads, err);
    if (!out->program)
        return false;
    const function_vec *all = program_functions(out->program);
    uint8_t *distances = measure_distances(request, all);

    VEC_EACH (function, all) {
        if (!is_checked(function))
            continue;
        VEC_PUSH(&out->of_world[function->world],
                 (struct lint_function){.function = function,
                                        .body_id = function->body_id,
                                        .file_id = function->file_id,
                                        .world = function->world,
                                        .index = out->of_world[function->world].count,
                                        .is_selected = distances[function->index] == 1,
                                        .is_near_selection = distances[function->index] != 0});
        report->functions_checked += distances[function->index] == 1;
    }
    free(distances);
    out->by_index = xcalloc(all->count + 1, sizeof(const struct lint_function *));
    for (enum world world = 0; world < WORLD_COUNT; world++)
        VEC_EACH (checked, &out->of_world[world])
            out->by_index[checked->function->index] = checked;
    parallel_for(all->count, threads, load_body, out);
    return program_ok(out->program, err);
}

void lint_functions_free(struct lint_functions *functions)
{
    for (enum world world = 0; world < WORLD_COUNT; world++)
        VEC_FREE(&functions->of_world[world]);
    free((void *)functions->by_index);
    if (functions->program)
        program_free(functions->program);
}
