#include "db/tree_writer.h"

#include "base/hash.h"
#include "db/file_writer.h"
#include "db/imports.h"
#include "db/keys.h"

static const char TREE_NAMED[] = "SELECT id FROM tree WHERE name = ?";
static const char HAS_FIRST_TREE[] = "SELECT 1 FROM tree WHERE id = 1";
static const char WRITE_TREE[] = "INSERT OR REPLACE INTO tree VALUES (?, ?, ?, ?, ?, ?)";
static const char DELETE_TREE[] = "DELETE FROM tree WHERE id = ?";
static const char RESULTS[] = "SELECT id, result FROM unit WHERE tree_id = ?";
static const char INSERT_UNIT[] = "INSERT INTO unit VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_ERROR[] = "INSERT INTO unit_error VALUES (?, ?, ?, ?, ?, ?)";
static const char DELETE_UNIT[] = "DELETE FROM unit WHERE id = ?";
static const char DELETE_ERRORS[] = "DELETE FROM unit_error WHERE unit_id = ?";

/* SQLite stores a 1 in no bytes. The others are hashes, since ids serve as seeds of hashes. */
int64_t db_tree_id_for(struct db *db, const char *name)
{
    int64_t id = db_scalar(db, TREE_NAMED, "s", name);
    if (id)
        return id;
    return db_scalar(db, HAS_FIRST_TREE, "") ? key_of_hash(hash_string(0, name)) : 1;
}

void db_put_tree(struct db *db, const struct new_tree *tree)
{
    db_run(db, WRITE_TREE, "lssssl", tree->id, tree->name, tree->root, tree->kind, tree->options,
           tree->units_reparsed);
}

void db_remove_tree(struct db *db, int64_t tree_id)
{
    struct file_writer writer = {db, tree_id};
    struct map files = file_writer_states(&writer), units = db_unit_results(db, tree_id);
    MAP_EACH (file, &files)
        file_writer_remove(&writer, (int64_t)file->key);
    file_writer_finish(&writer, 1);
    MAP_EACH (unit, &units)
        db_remove_unit(db, (int64_t)unit->key);
    db_bind_imports(db, tree_id, 0);
    db_run(db, DELETE_TREE, "l", tree_id);
    map_free(&files);
    map_free(&units);
}

struct map db_unit_results(struct db *db, int64_t tree_id)
{
    struct map results = {0};
    for (struct db_rows *row = db_query(db, RESULTS, "l", tree_id); db_next(row);)
        map_entry(&results, db_int(row, 0))->number = db_int(row, 1);
    return results;
}

uint64_t db_tree_stamp(struct db *db, int64_t tree_id)
{
    static const char *const STATES[] = {"SELECT id, state FROM file WHERE +tree_id = ?", RESULTS};
    uint64_t stamp = 0;
    for (size_t i = 0; i < COUNT_OF(STATES); i++)
        for (struct db_rows *row = db_query(db, STATES[i], "l", tree_id); db_next(row);)
            stamp += hash_number(db_int(row, 0), db_int(row, 1));
    return stamp;
}

bool db_other_file_names(struct db *db, int64_t tree_id, int64_t symbol, int64_t file)
{
    static const char NAMES[] =
        "SELECT EXISTS (SELECT 1 FROM mention WHERE symbol_id = ?1 AND file_number != number)"
        "    OR EXISTS (SELECT 1 FROM declaration WHERE symbol_id = ?1 AND file_number != number)"
        "  FROM file WHERE id = ?2";
    return db_scalar(db, NAMES, "ll", id_in_tree(tree_id, symbol), id_in_tree(tree_id, file));
}

void db_add_unit(struct db *db, const struct new_unit *unit)
{
    db_run(db, INSERT_UNIT, "lllsssil", unit->id, unit->tree_id,
           id_in_tree(unit->tree_id, file_key(unit->path)), unit->directory, unit->flags,
           unit->target, unit->error_count, unit->result);
}

void db_add_unit_error(struct db *db, const struct new_unit_error *error)
{
    db_run(db, INSERT_ERROR, "lisiis", error->unit_id, error->sequence, error->path, error->line,
           error->column, error->message);
}

void db_remove_unit(struct db *db, int64_t unit_id)
{
    db_run(db, DELETE_UNIT, "l", unit_id);
    db_run(db, DELETE_ERRORS, "l", unit_id);
}
