#include "analyzers/files.h"

#include "analyzers/world.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/languages.h"
#include "db/program_rows.h"

static struct component *component_named(struct program *program, struct strmap *components,
                                         const char *name)
{
    struct strmap_entry *entry = strmap_entry(components, name);

    if (!entry->value) {
        struct component *component = entry->value = ARENA_NEW(&program->arena, struct component);

        component->id = hash_string(0, name);
    }
    return entry->value;
}

static void load_tree_files(struct program *program, const struct program_tree *tree)
{
    struct strmap sources = {0}, source_folders = {0}, components = {0};
    struct arena scratch = {0};

    for (struct db_rows *row = program_unit_rows(program->db, tree->id); db_next(row);) {
        const char *path = db_text(row, 0), *folder = path_folder(&scratch, path);
        struct component *component = component_named(
            program, &components,
            db_is_null(row, 1) ? folder : arena_printf(&scratch, "//%s", db_text(row, 1)));

        strmap_put(&sources, path, component);
        if (!strmap_find(&source_folders, folder))
            strmap_put(&source_folders, folder, component);
    }
    for (struct db_rows *row = program_file_rows(program->db, tree->id); db_next(row);) {
        struct program_file *file = ARENA_NEW(&program->arena, struct program_file);

        file->id = db_int(row, 0);
        file->tree = tree;
        file->path = db_copy(row, 1, &program->arena);
        file->rank = (uint32_t)program->files.count;
        file->bindings_hash = ir_bindings_hash(program->ir, file->id);
        file->is_system = db_int(row, 2);
        file->is_public =
            file->is_system || (!tree->is_whole && !is_source_file(file->path) &&
                                (tree->world == WORLD_USER ||
                                 !strmap_find(&source_folders, path_folder(&scratch, file->path))));
        file->component = strmap_get(&sources, file->path);
        file->is_unit = file->component;
        if (!file->component)
            file->component = strmap_get(&source_folders, path_folder(&scratch, file->path));
        map_put(&program->files, (uint64_t)file->id, file);
    }
    strmap_free(&sources);
    strmap_free(&source_folders);
    strmap_free(&components);
    arena_free(&scratch);
}

void files_load(struct program *program)
{
    for (struct db_rows *row = program_tree_rows(program->db); db_next(row);) {
        struct program_tree *tree = ARENA_NEW(&program->arena, struct program_tree);
        int64_t mains = db_int(row, 3), link_targets = db_int(row, 4), errors = db_int(row, 5);

        tree->id = db_int(row, 0);
        tree->linked_id = db_int(row, 6);
        tree->name = db_copy(row, 1, &program->arena);
        tree->world = db_int(row, 2) || uses_kernel_api(program->db, program->model, tree->id)
                          ? WORLD_KERNEL
                          : WORLD_USER;
        tree->is_one_program = mains == 1 && link_targets <= 1;
        tree->is_whole = tree->is_one_program && !errors;
        load_tree_files(program, tree);
    }
    for (struct db_rows *row = program_namesake_rows(program->db); db_next(row);)
        map_put(&program->namesakes, (uint64_t)db_int(row, 0),
                db_is_null(row, 3)
                    ? db_copy(row, 2, &program->arena)
                    : arena_printf(&program->arena, "%s:%s", db_text(row, 2), db_text(row, 3)));
}
