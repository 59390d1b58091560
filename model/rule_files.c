/* Finding and reading the user's rule files. */
#include <dirent.h>
#include <string.h>

#include "base/file.h"
#include "base/map.h"
#include "model/model.h"

static bool read_one(const char *path, struct arena *arena, rule_file_vec *files, struct error *err)
{
    struct strbuf text = {0};

    if (!file_read(path, YAML_SIZE_LIMIT, &text, err)) {
        strbuf_free(&text);
        return false;
    }
    struct rule_file file = {.path = arena_strdup(arena, path),
                             .real_path = path_real(arena, path),
                             .length = text.length};
    file.text = strbuf_finish(&text, arena);
    VEC_PUSH_IN(arena, files, file);
    return true;
}

/* `seen` holds real paths of folders, so that a loop of symbolic links ends. */
static bool read_folder(const char *path, struct strmap *seen, struct arena *arena,
                        rule_file_vec *files, struct error *err)
{
    const char *real = path_real(arena, path);
    string_vec children = {0};

    if (real && !strmap_add(seen, real))
        return true;
    DIR *folder = opendir(path);
    if (!folder)
        return error_errno(err, "%s", path);
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (entry->d_name[0] != '.')
            VEC_PUSH_IN(arena, &children, path_join(arena, path, entry->d_name));
    closedir(folder);
    VEC_SORT(&children, compare_strings);
    VEC_EACH (child, &children) {
        if (is_folder(*child)) {
            if (!read_folder(*child, seen, arena, files, err))
                return false;
        } else if ((ends_with(*child, ".yaml") || ends_with(*child, ".yml")) &&
                   !read_one(*child, arena, files, err)) {
            return false;
        }
    }
    return true;
}

static bool has_file(const rule_file_vec *files, const struct rule_file *wanted)
{
    VEC_EACH (file, files)
        if (file->real_path && wanted->real_path && strcmp(file->real_path, wanted->real_path) == 0)
            return true;
    return false;
}

bool rule_files_read(const char *path, struct arena *arena, rule_file_vec *files, struct error *err)
{
    struct strmap seen = {0};
    rule_file_vec found = {0};
    bool ok = is_folder(path) ? read_folder(path, &seen, arena, &found, err)
                              : read_one(path, arena, &found, err);

    strmap_free(&seen);
    /* The command line, the project file and the index may all name the same file. */
    VEC_EACH (file, &found)
        if (!has_file(files, file))
            VEC_PUSH_IN(arena, files, *file);
    return ok && (found.count || error_set(err, "%s: holds no .yaml file", path));
}
