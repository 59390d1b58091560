/* The rows of a tree's units and their errors. */
#include "base/hash.h"
#include "base/json_writer.h"
#include "indexer/publish/files.h"

static const char UNITS[] = "SELECT id, result FROM unit WHERE tree_id = ?";
static const char INSERT_UNIT[] = "INSERT INTO unit VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
static const char INSERT_ERROR[] = "INSERT INTO unit_error VALUES (?, ?, ?, ?, ?, ?)";
static const char DELETE_UNIT[] = "DELETE FROM unit WHERE id = ?";
static const char DELETE_ERRORS[] = "DELETE FROM unit_error WHERE unit_id = ?";

static const char *target_name(const struct run_unit *unit)
{
    return unit->command->target ? unit->command->target->name : NULL;
}

static int64_t result_of(const struct run_unit *unit)
{
    const struct outcome *outcome = &unit->outcome;
    uint64_t hash =
        hash_bytes(0, outcome->parts.items, outcome->parts.count * sizeof *outcome->parts.items);
    hash = hash_string(hash_number(hash, outcome->error_count), unit->command->directory);
    VEC_EACH (error, &outcome->errors)
        hash = hash_string(hash, error->message);
    return hash_to_id(target_name(unit) ? hash_string(hash, target_name(unit)) : hash);
}

static void remove_unit(struct db *db, int64_t id)
{
    db_run(db, DELETE_UNIT, "l", id);
    db_run(db, DELETE_ERRORS, "l", id);
}

static void insert_unit(const struct run *run, struct db *db, const struct run_unit *unit,
                        int64_t id)
{
    struct strbuf flags = {0};
    struct json_writer json = {.buffer = &flags};
    jw_array(&json, NULL);
    VEC_EACH (flag, &unit->command->flags)
        jw_string(&json, NULL, *flag);
    jw_end(&json);

    const char *path;
    tree_path_of(&run->naming, unit->command->path, &path);
    db_run(db, INSERT_UNIT, "lllsssil", id, run->naming.tree_id, tree_file_id(&run->naming, path),
           unit->command->directory, flags.data, target_name(unit), unit->outcome.error_count,
           result_of(unit));
    strbuf_free(&flags);

    int sequence = 0;
    VEC_EACH (error, &unit->outcome.errors) {
        tree_path_of(&run->naming, error->location, &path);
        db_run(db, INSERT_ERROR, "lisiis", id, sequence++, path, error->line, error->column,
               error->message);
    }
}

void write_units(struct run *run, struct db *db)
{
    struct map stored = {0}, kept = {0};
    for (struct db_rows *row = db_query(db, UNITS, "l", run->naming.tree_id); db_next(row);)
        map_entry(&stored, db_int(row, 0))->number = db_int(row, 1);

    VEC_EACH (unit, &run->units) {
        uint64_t hash = hash_number(run->naming.tree_id, unit->key);
        int64_t id = hash_to_id(hash_string(hash, target_name(unit) ? target_name(unit) : ""));
        const struct map_entry *old = map_find(&stored, id);
        if (!map_add(&kept, id) || (old && old->number == result_of(unit)))
            continue;
        remove_unit(db, id);
        insert_unit(run, db, unit, id);
    }
    MAP_EACH (entry, &stored)
        if (!map_find(&kept, entry->key))
            remove_unit(db, (int64_t)entry->key);
    map_free(&stored);
    map_free(&kept);
}
