#include "analyzers/functions.h"

#include "analyzers/files.h"
#include "analyzers/store.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "db/program_rows.h"

struct outlining {
    struct program *program;
    function_list pending;
};

static int compare_body_ids(const void *a, const void *b)
{
    return COMPARE(((const struct function *)a)->body_id, ((const struct function *)b)->body_id);
}

static int compare_places(const void *left, const void *right)
{
    const struct function *a = left, *b = right;

    if (a->file_id != b->file_id)
        return COMPARE(a->index, b->index);
    if (a->line != b->line)
        return COMPARE(a->line, b->line);
    return a->symbol != b->symbol ? COMPARE(a->symbol, b->symbol) : compare_body_ids(a, b);
}

static void list_bodies(struct program *program)
{
    for (struct db_rows *row = program_body_rows(program->db); db_next(row);) {
        const struct program_file *file = map_get(&program->files, (uint64_t)db_int(row, 2));

        if (!file)
            continue;
        struct function function = {.body_id = db_int(row, 0),
                                    .symbol = db_int(row, 1),
                                    .file_id = file->id,
                                    .is_initializer = db_int(row, 3),
                                    .tree_id = file->tree->id,
                                    .linked_tree_id = file->tree->linked_id,
                                    .tree = file->tree->name,
                                    .world = file->tree->world,
                                    .path = file->path,
                                    .component = file->component,
                                    .is_system = file->is_system,
                                    .state = ARENA_NEW(&program->arena, struct function_state)};
        uint64_t stamp = hash_number(file->bindings_hash, (uint64_t)function.body_id);

        function.state->file = file;
        function.state->stamp =
            hash_number(hash_number(stamp, (uint64_t)function.symbol), function.world);
        VEC_PUSH(&program->functions, function);
    }
    VEC_SORT(&program->functions, compare_body_ids);
}

/* Moves on to the function of the row; both come in the order of their ids. */
static struct function_state *state_of_row(const struct program *program, struct db_rows *row,
                                           size_t *cursor)
{
    const function_vec *functions = &program->functions;
    int64_t body_id = db_int(row, 0);

    while (*cursor < functions->count && functions->items[*cursor].body_id < body_id)
        ++*cursor;
    return *cursor < functions->count && functions->items[*cursor].body_id == body_id
               ? functions->items[*cursor].state
               : NULL;
}

static struct reader keep_data(struct program *program, struct db_rows *row)
{
    size_t length;
    const void *bytes = db_blob(row, 1, &length);

    return reader_of(arena_copy(&program->arena, bytes, length), length);
}

static void read_stored(struct program *program)
{
    VEC(int64_t) stale = {0};
    size_t cursor = 0;

    for (struct db_rows *row = flow_blob_rows(program->db, BODY_OUTLINE); db_next(row);) {
        struct function_state *state = state_of_row(program, row, &cursor);

        if (state && outline_decode(keep_data(program, row), &state->outline, &program->arena) &&
            state->outline.stamp == state->stamp)
            state->has_outline = true;
        else
            VEC_PUSH(&stale, db_int(row, 0));
    }
    cursor = 0;
    for (struct db_rows *row = flow_blob_rows(program->db, BODY_MEMO); db_next(row);) {
        struct function_state *state = state_of_row(program, row, &cursor);

        if (state && state->has_outline)
            state->memo = memo_decode(keep_data(program, row));
    }
    VEC_EACH (body_id, &stale)
        if (program->stores)
            flow_forget_body(program->db, *body_id);
    VEC_FREE(&stale);
}

static void outline_function(void *context, size_t index, unsigned thread)
{
    const struct outlining *outlining = context;
    struct program *program = outlining->program;
    struct worker *worker = &program->workers[thread];
    const struct function *function = outlining->pending.items[index];
    const struct ir_body *body = program_decode(program, function, &worker->scratch);
    struct outline outline = outline_make(body, program->model, function->world, &worker->scratch);
    struct strbuf bytes = {0};

    outline.stamp = function->state->stamp;
    outline_encode(&bytes, &outline);
    /* By way of the stored form, which does not point into the body. */
    struct blob stored = blob_finish(&bytes, &worker->kept);
    outline_decode(blob_reader(stored), &function->state->outline, &worker->kept);
    if (program->stores) {
        program_write(program, BODY_OUTLINE, function->body_id, stored);
        store_sites(program, body, &worker->scratch);
    }
    arena_reset(&worker->scratch);
}

static void outline_the_rest(struct program *program)
{
    struct outlining outlining = {program};

    VEC_EACH (function, &program->functions)
        if (!function->state->has_outline)
            VEC_PUSH(&outlining.pending, function);
    parallel_for(outlining.pending.count, program->jobs, outline_function, &outlining);
    VEC_FREE(&outlining.pending);
}

static void arrange(struct program *program)
{
    VEC_EACH (function, &program->functions) {
        const struct outline *outline = &function->state->outline;

        function->name = outline->name;
        function->written_name = outline->written_name ? outline->written_name : outline->name;
        function->line = outline->line;
        function->is_static = outline->is_static;
        function->has_errors = outline->has_errors;
        function->is_inline = outline->is_small_inline;
        function->has_sites = outline->calls.count && !function->is_system;
        function->index = function->state->file->rank; /* until they are sorted */
    }
    VEC_SORT(&program->functions, compare_places);
    for (size_t i = program->functions.count; i-- > 0;) {
        struct function *function = &program->functions.items[i];
        struct map_entry *first = map_entry(&program->by_symbol, (uint64_t)function->symbol);

        function->index = (uint32_t)i;
        function->variant = first->value;
        first->value = function;
    }
}

void functions_load(struct program *program)
{
    files_load(program);
    list_bodies(program);
    if (program->has_memos)
        read_stored(program);
    outline_the_rest(program);
    arrange(program);
}
