#include "analyzers/program.h"

#include <link.h>

#include "analyzers/functions.h"
#include "analyzers/graph/call_graph.h"
#include "analyzers/graph/layouts.h"
#include "analyzers/program_state.h"
#include "analyzers/solve/propagate.h"
#include "analyzers/solve/schedule.h"
#include "analyzers/solve/summaries.h"
#include "base/file.h"
#include "base/hash.h"
#include "db/program_rows.h"

const char *const confidence_names[CONFIDENCE_HIGH + 1] = {"low", "medium", "high"};

void doubt_add(struct doubt *doubt, struct doubt other)
{
    if (other.reason && (!doubt->reason || other.is_grave > doubt->is_grave))
        *doubt = other;
}

struct numbered_call {
    const struct ir_call *call;
    uint32_t site;
};

struct owned_body {
    struct ir_body body;
    const struct function *function;
    VEC(struct numbered_call) calls; /* by address */
};

/* The linker notes a hash of the whole program there. */
static int hash_build_id(struct dl_phdr_info *program, size_t size, void *hash)
{
    (void)size;
    for (const ElfW(Phdr) *header = program->dlpi_phdr;
         header < program->dlpi_phdr + program->dlpi_phnum; header++)
        if (header->p_type == PT_NOTE)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers */
            *(uint64_t *)hash =
                hash_bytes(*(uint64_t *)hash, (const void *)(program->dlpi_addr + header->p_vaddr),
                           header->p_memsz);
    return 1; /* the first object is the program itself */
}

int64_t analysis_version(struct db *db, const struct model *model)
{
    uint64_t hash = model_hash(model);

    for (struct db_rows *row = program_namesake_rows(db); db_next(row);)
        hash = hash_string(hash_string(hash, db_text(row, 1)), db_text(row, 2));
    dl_iterate_phdr(hash_build_id, &hash);
    return hash_to_id(hash);
}

struct blob program_read(struct program *program, enum body_table table, int64_t body_id,
                         struct arena *arena)
{
    struct blob blob = {"", 0};

    pthread_mutex_lock(&program->lock);
    for (struct db_rows *row = flow_blob_row(program->db, table, body_id); db_next(row);) {
        const void *bytes = db_blob(row, 0, &blob.length);

        blob.bytes = arena_copy(arena, bytes, blob.length);
    }
    pthread_mutex_unlock(&program->lock);
    return blob;
}

void program_write(struct program *program, enum body_table table, int64_t body_id,
                   struct blob blob)
{
    pthread_mutex_lock(&program->lock);
    flow_put_blob(program->db, table, body_id, blob.bytes, blob.length);
    pthread_mutex_unlock(&program->lock);
}

static const struct ir_body *damaged_body(struct program *program, const struct function *function,
                                          const struct error *damage)
{
    static const struct ir_type VOID_TYPE = {IR_TYPE_VOID, .size = -1};
    static struct ir_block only_block = {.exit = IR_RETURN};
    static const struct ir_body EMPTY = {.name = "?",
                                         .has_errors = true,
                                         .type = &VOID_TYPE,
                                         .blocks = &only_block,
                                         .block_count = 1,
                                         .reachable_count = 1};

    pthread_mutex_lock(&program->lock);
    if (!program->has_failed)
        error_set(&program->failure,
                  "%s is damaged (a function of %s: %s): remove it and run `rdmaxref index` again",
                  db_path(program->db), function->path, damage->message);
    program->has_failed = true;
    pthread_mutex_unlock(&program->lock);
    return &EMPTY;
}

static int compare_calls(const void *a, const void *b)
{
    return COMPARE((uintptr_t)((const struct numbered_call *)a)->call,
                   (uintptr_t)((const struct numbered_call *)b)->call);
}

const struct ir_body *program_decode(struct program *program, const struct function *function,
                                     struct arena *arena)
{
    struct arena scratch = {0};
    struct error damage;
    const struct ir_body *body = ir_read_body(program->ir, function->body_id, arena, &damage);
    struct owned_body *owned = ARENA_NEW(arena, struct owned_body);

    owned->body = *(body ? body : damaged_body(program, function, &damage));
    owned->function = function;
    const insn_vec calls = body_calls(&owned->body, &scratch);
    owned->calls.items = ARENA_ARRAY(arena, struct numbered_call, calls.count);
    for (uint32_t site = 0; site < calls.count; site++)
        owned->calls.items[owned->calls.count++] =
            (struct numbered_call){calls.items[site]->call, site};
    VEC_SORT(&owned->calls, compare_calls);
    arena_free(&scratch);
    return &owned->body;
}

const struct function *program_function_of(const struct ir_body *body)
{
    return ((const struct owned_body *)body)->function;
}

uint32_t program_site_of(const struct ir_body *body, const struct ir_call *call)
{
    const struct owned_body *owned = (const struct owned_body *)body;
    const struct numbered_call wanted = {call};
    const struct numbered_call *found =
        bsearch(&wanted, owned->calls.items, owned->calls.count, sizeof wanted, compare_calls);

    return found ? found->site : UINT32_MAX;
}

const struct edge *program_targets(const struct ir_body *body, const struct ir_call *call,
                                   size_t *count)
{
    return edges_at(program_function_of(body), program_site_of(body, call), count);
}

static struct program *program_new(struct db *db, const struct model *model, unsigned jobs)
{
    struct program *program = xcalloc(1, sizeof *program);
    pthread_mutexattr_t recursive;

    program->db = db;
    program->model = model;
    program->jobs = jobs ? jobs : 1;
    program->workers = xcalloc(program->jobs, sizeof *program->workers);
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&program->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    pthread_mutex_init(&program->progress_lock, NULL);
    pthread_cond_init(&program->progress, NULL);
    return program;
}

struct program *program_build(struct db *db, const struct model *model, unsigned jobs, bool stores,
                              struct error *err)
{
    struct program *program = program_new(db, model, jobs);

    program->stores = stores;
    program->version = analysis_version(db, model);
    program->has_memos = flow_state(db, "version") == program->version;
    program->ir = ir_reader_open(db, &program->lock);
    functions_load(program);
    layouts_load(program);
    if (program_ok(program, err)) {
        call_graph_build(program);
        VEC_EACH (holding, &program->holdings)
            for (struct function *held = map_get(&program->by_symbol, (uint64_t)holding->function);
                 held; held = held->variant)
                VEC_PUSH_IN(&program->arena, &held->holders, holding);
        spread_meeting_drivers(program);
        summaries_update(program);
    }
    if (program_ok(program, err))
        return program;
    program_free(program);
    return NULL;
}

struct program *program_load(struct db *db, const struct model *model, unsigned jobs,
                             struct error *err)
{
    struct program *program = program_build(db, model, jobs, false, err);

    if (program)
        ir_assume_loaded(program->ir);
    return program;
}

void program_free(struct program *program)
{
    if (!program)
        return;
    for (struct worker *worker = program->workers; worker < program->workers + program->jobs;
         worker++) {
        worker_free(worker);
        arena_free(&worker->scratch);
        arena_free(&worker->kept);
    }
    free(program->workers);
    pthread_mutex_destroy(&program->lock);
    pthread_mutex_destroy(&program->progress_lock);
    pthread_cond_destroy(&program->progress);
    ir_reader_close(program->ir);
    map_free(&program->files);
    map_free(&program->by_symbol);
    map_free(&program->layouts);
    map_free(&program->namesakes);
    VEC_FREE(&program->functions);
    arena_free(&program->arena);
    free(program);
}

bool program_ok(struct program *program, struct error *err)
{
    return db_ok(program->db, err) &&
           (!program->has_failed || error_set(err, "%s", program->failure.message));
}

const function_vec *program_functions(const struct program *program)
{
    return &program->functions;
}

const struct function *program_find(const struct program *program, symbol_id symbol)
{
    return map_get(&program->by_symbol, (uint64_t)symbol);
}

uint64_t program_version(const struct program *program)
{
    return (uint64_t)program->version;
}

uint64_t function_folder(const struct function *function)
{
    return hash_bytes((uint64_t)function->tree_id, function->path,
                      (size_t)(path_base(function->path) - function->path));
}
