#include "analyzers/solve/stored_program.h"

#include "analyzers/interp/interp.h"
#include "db/flow_writer.h"

struct stored_program {
    struct db *db;
    struct ir_reader *ir;
    struct interp *interp;
    struct interp_env envs[WORLD_COUNT];
    struct map symbols, layouts;
    struct map *watched;
    struct arena arena; /* holds the bodies */
};

struct stored_symbol {
    stored_body_vec bodies;
    const struct summary *summary;
    bool has_summary;
};

static struct stored_symbol *symbol_of(struct stored_program *program, symbol_id id)
{
    struct stored_symbol *symbol = map_get(&program->symbols, (uint64_t)id);

    if (program->watched)
        map_add(program->watched, (uint64_t)id);
    if (symbol)
        return symbol;
    const body_row_vec rows = db_bodies_of(program->db, id, &program->arena);

    symbol = ARENA_NEW(&program->arena, struct stored_symbol);
    map_put(&program->symbols, (uint64_t)id, symbol);
    VEC_EACH (row, &rows) {
        struct error damage;
        const struct ir_body *body = ir_read_body(program->ir, row->id, &program->arena, &damage);

        if (body)
            VEC_PUSH_IN(&program->arena, &symbol->bodies,
                        (struct stored_body){body, row->id, row->file_id});
    }
    return symbol;
}

const stored_body_vec *stored_bodies(struct stored_program *program, symbol_id symbol)
{
    return &symbol_of(program, symbol)->bodies;
}

/* NULL if another body may run in its place. */
static const struct stored_body *only_body(struct stored_program *program, symbol_id symbol)
{
    const stored_body_vec *bodies = stored_bodies(program, symbol);

    return bodies->count == 1 && !bodies->items->body->is_weak ? bodies->items : NULL;
}

const struct ir_body *stored_inline(struct stored_program *program, symbol_id function)
{
    const struct stored_body *only = only_body(program, function);

    return only && interp_should_inline(only->body) ? only->body : NULL;
}

static const struct ir_body *give_body(void *context, const struct ir_body *caller, symbol_id id)
{
    (void)caller;
    return stored_inline(context, id);
}

static bool give_is_inline(void *context, const struct ir_body *caller, symbol_id id)
{
    return give_body(context, caller, id);
}

static const struct summary *give_summary(void *context, const struct ir_body *caller, symbol_id id)
{
    struct stored_program *program = context;
    struct stored_symbol *symbol = symbol_of(program, id);
    const struct stored_body *only = symbol->has_summary ? NULL : only_body(program, id);

    (void)caller;
    symbol->has_summary = true;
    if (only)
        for (struct db_rows *row = flow_blob_row(program->db, BODY_SUMMARY, only->id);
             db_next(row);) {
            size_t length;
            const void *bytes = db_blob(row, 0, &length);

            symbol->summary = summary_decode(bytes, length, &program->arena);
        }
    return symbol->summary;
}

static const struct ir_layout *give_layout(void *context, const struct ir_body *user,
                                           const struct ir_type *record)
{
    struct stored_program *program = context;
    const uint64_t key = (uint64_t)record->symbol;

    (void)user;
    if (program->watched)
        map_add(program->watched, key);
    if (key && !map_find(&program->layouts, key))
        map_put(&program->layouts, key,
                ir_read_layout(program->ir, record->symbol, 0, &program->arena));
    return map_get(&program->layouts, key);
}

struct stored_program *stored_program_open(struct db *db, struct ir_reader *ir,
                                           const struct model *model)
{
    struct stored_program *program = xcalloc(1, sizeof *program);

    program->db = db;
    program->ir = ir;
    program->interp = interp_new();
    for (enum world world = 0; world < WORLD_COUNT; world++)
        program->envs[world] = (struct interp_env){.context = program,
                                                   .model = model,
                                                   .world = world,
                                                   .body = give_body,
                                                   .is_inline = give_is_inline,
                                                   .summary = give_summary,
                                                   .layout = give_layout};
    return program;
}

void stored_program_watch(struct stored_program *program, struct map *symbols)
{
    program->watched = symbols;
}

struct interp *stored_interp(struct stored_program *program)
{
    return program->interp;
}

const struct interp_env *stored_env(struct stored_program *program, enum world world)
{
    return &program->envs[world];
}

void stored_program_close(struct stored_program *program)
{
    interp_free(program->interp);
    map_free(&program->symbols);
    map_free(&program->layouts);
    arena_free(&program->arena);
    free(program);
}
