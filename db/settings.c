#include "db/settings.h"

#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/vec.h"
#include "db/tree_writer.h"

static const char SPARE_NAME[] = "settings.db";
static const char SPARE_SCHEMA[] =
    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
    "CREATE TABLE tree (id INTEGER PRIMARY KEY, name, root, kind, options, units_reparsed);"
    "CREATE TABLE rule_path (sequence INTEGER PRIMARY KEY, path)";
static const char TREES[] =
    "SELECT name, root, kind, options, units_reparsed FROM tree ORDER BY id";
static const char RULE_PATHS[] = "SELECT path FROM rule_path ORDER BY sequence";
static const char ADD_RULE_PATH[] = "INSERT INTO rule_path (path) VALUES (?)";

bool settings_copy(struct db *from, struct db *to)
{
    struct arena arena = {0};
    VEC(struct new_tree) trees = {0};
    string_vec rule_paths = {0};
    for (struct db_rows *row = db_query(from, TREES, ""); db_next(row);)
        VEC_PUSH_IN(&arena, &trees,
                    (struct new_tree){0, db_copy(row, 0, &arena), db_copy(row, 1, &arena),
                                      db_copy(row, 2, &arena), db_copy(row, 3, &arena),
                                      db_int(row, 4)});
    for (struct db_rows *row = db_query(from, RULE_PATHS, ""); db_next(row);)
        VEC_PUSH_IN(&arena, &rule_paths, db_copy(row, 0, &arena));

    struct error unreadable;
    bool ok = db_ok(from, &unreadable);
    if (ok) {
        VEC_EACH (tree, &trees) {
            tree->id = db_tree_id_for(to, tree->name);
            db_put_tree(to, tree);
        }
        VEC_EACH (path, &rule_paths)
            db_run(to, ADD_RULE_PATH, "s", *path);
    }
    arena_free(&arena);
    return ok;
}

static char *spare_path(const struct db *db, struct arena *arena)
{
    return path_join(arena, db_work_folder(arena, db_path(db)), SPARE_NAME);
}

void settings_keep_spare(struct db *db)
{
    struct arena arena = {0};
    struct error ignored;
    const char *path = spare_path(db, &arena), *aside = arena_printf(&arena, "%s.new", path);
    unlink(aside);
    struct db *spare = db_connect(aside, DB_READ_WRITE, &ignored);
    if (spare) {
        db_script(spare, SPARE_SCHEMA);
        bool ok = settings_copy(db, spare);
        db_script(spare, "COMMIT");
        if (ok && db_ok(spare, &ignored))
            (void)rename(aside, path);
    }
    db_close(spare);
    arena_free(&arena);
}

static bool copy_from_file(const char *path, struct db *to)
{
    struct error unreadable;
    struct db *from = db_connect(path, DB_READ_ONLY, &unreadable);
    bool ok = from && settings_copy(from, to);
    db_close(from);
    return ok;
}

bool settings_salvage(struct db *db)
{
    struct arena arena = {0};
    bool ok = copy_from_file(db_path(db), db) || copy_from_file(spare_path(db, &arena), db);
    arena_free(&arena);
    return ok;
}
