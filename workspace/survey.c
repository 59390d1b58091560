#include "workspace/survey.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/languages.h"
#include "db/file_text.h"
#include "db/files.h"
#include "db/trees.h"
#include "indexer/discover/walk.h"
#include "workspace/workspace.h"

static const char *const OTHER_INPUTS[] = {
    "*.inc",   "*.def",          "Makefile*", "GNUmakefile",           "*.mk",          "Kbuild*",
    "Kconfig", "CMakeLists.txt", "*.cmake",   "compile_commands.json", ".rdmaxref.y*ml"};

bool bears_on_index(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(OTHER_INPUTS); i++)
        if (fnmatch(OTHER_INPUTS[i], name, FNM_PERIOD) == 0)
            return !ends_with(name, "~");
    return name[0] != '.' && is_code_file(name);
}

static file_row_vec sources_of(struct db *db, struct arena *arena)
{
    tree_row_vec trees = db_trees(db, arena);
    file_row_vec sources = {0};

    VEC_EACH (tree, &trees) {
        if (!is_folder(tree->root))
            continue;
        file_row_vec files = db_files_of_tree(db, tree->id, arena);
        VEC_EACH (file, &files)
            if (file->is_source)
                VEC_PUSH_IN(arena, &sources, *file);
    }
    return sources;
}

static string_vec folders_of(const file_row_vec *sources, struct arena *arena)
{
    struct strmap seen = {0};
    string_vec folders = {0};

    VEC_EACH (file, sources)
        for (const char *folder = path_folder(arena, path_join(arena, file->root, file->path));
             path_below(file->root, folder) && strmap_add(&seen, folder);
             folder = path_folder(arena, folder))
            VEC_PUSH_IN(arena, &folders, folder);
    strmap_free(&seen);
    return folders;
}

string_vec source_folders(struct db *db, struct arena *arena)
{
    file_row_vec sources = sources_of(db, arena);

    return folders_of(&sources, arena);
}

/* 0 if there is no such file. */
static double modified_at(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return 0;
    return (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
}

static bool holds_newer_input(struct db *db, const char *folder, double since, struct arena *arena)
{
    DIR *entries = opendir(folder);
    bool is_found = false;

    for (const struct dirent *entry; entries && !is_found && (entry = readdir(entries));) {
        const char *path = path_join(arena, folder, entry->d_name);
        is_found =
            bears_on_index(entry->d_name) && modified_at(path) > since && !db_file_at(db, path);
    }
    if (entries)
        closedir(entries);
    return is_found;
}

bool sources_have_changed(struct db *db)
{
    struct arena arena = {0}, scratch = {0};
    file_row_vec sources = sources_of(db, &arena);
    string_vec folders = folders_of(&sources, &arena);
    const char *path = db_location(db), *log = arena_printf(&arena, "%s-wal", path);
    double indexed_at = modified_at(holds_something(log) ? log : path);
    bool has_changed = false;

    for (size_t i = 0; i < sources.count && !has_changed; i++, arena_reset(&scratch)) {
        const struct file_row *file = &sources.items[i];
        const struct file_text *stored = file_text_load(db, file->id, &scratch);
        has_changed = !text_is_saved(path_join(&scratch, file->root, file->path), stored->text,
                                     stored->length);
    }
    for (size_t i = 0; i < folders.count && !has_changed; i++, arena_reset(&scratch))
        has_changed = holds_newer_input(db, folders.items[i], indexed_at, &scratch);
    arena_free(&scratch);
    arena_free(&arena);
    return has_changed;
}
