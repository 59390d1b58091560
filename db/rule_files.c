#include "db/rule_files.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

static const char FORGET_PATHS[] = "DELETE FROM rule_path";
static const char ADD_PATH[] = "INSERT INTO rule_path (path) VALUES (?)";
static const char PATHS[] = "SELECT path FROM rule_path ORDER BY sequence";

bool rule_paths_remember(struct db *db, const string_vec *paths, struct error *err)
{
    struct arena arena = {0};
    bool ok = true;

    if (paths->count)
        db_run(db, FORGET_PATHS, "");
    for (size_t i = 0; ok && i < paths->count; i++) {
        const char *real = path_real(&arena, paths->items[i]);

        if (real)
            db_run(db, ADD_PATH, "s", real);
        else
            ok = error_errno(err, "%s", paths->items[i]);
    }
    arena_free(&arena);
    return ok && db_ok(db, err);
}

static bool is_among(const char *real, const string_vec *paths, struct arena *arena)
{
    for (size_t i = 0; paths && i < paths->count; i++) {
        const char *other = path_real(arena, paths->items[i]);

        if (other && path_below(other, real))
            return true;
    }
    return false;
}

struct model *model_for_index(struct db *db, const string_vec *extra_paths, enum model_scope scope,
                              struct error *err)
{
    struct arena arena = {0};
    rule_file_vec files = {0};
    bool ok = true;

    for (struct db_rows *row = db_query(db, PATHS, ""); db_next(row);) {
        const char *path = db_text(row, 0);

        if (access(path, F_OK) != 0)
            (void)fprintf(stderr, "rdmaxref: warning: the rules in %s are gone; going on without\n",
                          path);
        else if (ok && !is_among(path, extra_paths, &arena))
            ok = rule_files_read(path, &arena, &files, err);
    }
    for (size_t i = 0; ok && extra_paths && i < extra_paths->count; i++)
        ok = rule_files_read(extra_paths->items[i], &arena, &files, err);
    struct model *model = ok && db_ok(db, err) ? model_load(&files, scope, err) : NULL;
    arena_free(&arena);
    return model;
}
