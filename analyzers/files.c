#include "analyzers/files.h"

#include "base/file.h"

static const char TREES[] =
    "SELECT t.id, t.name, t.kind = 'kernel' OR EXISTS"
    "       (SELECT 1 FROM unit AS u WHERE u.tree_id = t.id AND instr(u.flags, '__KERNEL__')),"
    "       (SELECT count(*) FROM symbol AS s JOIN body AS b ON b.symbol_id = s.id"
    "         WHERE s.name = 'main' AND s.tree_id = t.id),"
    "       (SELECT count(DISTINCT target) FROM unit AS u WHERE u.tree_id = t.id),"
    "       (SELECT total(error_count) FROM unit AS u WHERE u.tree_id = t.id)"
    "  FROM tree AS t ORDER BY t.name";
static const char IS_USED[] = "SELECT 1 FROM symbol AS s"
                              " WHERE s.name = ? AND s.tree_id = ?"
                              "   AND EXISTS (SELECT 1 FROM ref WHERE symbol_id = s.id)";
static const char FILES[] =
    "SELECT id, path, origin = 'system' FROM file WHERE tree_id = ? ORDER BY path";
static const char UNITS[] =
    "SELECT f.path FROM unit AS u JOIN file AS f ON f.id = u.file_id WHERE u.tree_id = ?";

static int count_signs(const struct program *program, int64_t tree_id, enum world world)
{
    int count = 0;

    VEC_EACH (name, model_signs(program->model, world))
        count += (int)db_scalar(program->db, IS_USED, "sl", *name, tree_id);
    return count;
}

/* Kernel code also comes as a plain folder: a module, or a reduced case. */
static bool looks_like_kernel(const struct program *program, int64_t tree_id)
{
    return count_signs(program, tree_id, WORLD_KERNEL) > count_signs(program, tree_id, WORLD_USER);
}

static void load_tree_files(struct program *program, const struct program_tree *tree)
{
    struct strmap source_folders = {0};
    struct arena scratch = {0};

    for (struct db_rows *row = db_query(program->db, UNITS, "l", tree->id); db_next(row);)
        strmap_add(&source_folders, path_folder(&scratch, db_text(row, 0)));
    for (struct db_rows *row = db_query(program->db, FILES, "l", tree->id); db_next(row);) {
        struct program_file *file = ARENA_NEW(&program->arena, struct program_file);

        file->id = db_int(row, 0);
        file->tree = tree;
        file->path = db_copy(row, 1, &program->arena);
        file->rank = (uint32_t)program->files.count;
        file->bindings_hash = ir_bindings_hash(program->ir, file->id);
        file->is_system = db_int(row, 2);
        file->is_public =
            file->is_system || (!tree->is_whole && !ends_with(file->path, ".c") &&
                                (tree->world == WORLD_USER ||
                                 !strmap_find(&source_folders, path_folder(&scratch, file->path))));
        map_put(&program->files, (uint64_t)file->id, file);
    }
    strmap_free(&source_folders);
    arena_free(&scratch);
}

void files_load(struct program *program)
{
    for (struct db_rows *row = db_query(program->db, TREES, ""); db_next(row);) {
        struct program_tree *tree = ARENA_NEW(&program->arena, struct program_tree);
        int64_t mains = db_int(row, 3), link_targets = db_int(row, 4), errors = db_int(row, 5);

        tree->id = db_int(row, 0);
        tree->name = db_copy(row, 1, &program->arena);
        tree->world =
            db_int(row, 2) || looks_like_kernel(program, tree->id) ? WORLD_KERNEL : WORLD_USER;
        tree->is_whole = mains == 1 && link_targets <= 1 && !errors;
        load_tree_files(program, tree);
    }
}
