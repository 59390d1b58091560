/* The rows of a tree's units and their errors. */
#include "base/hash.h"
#include "base/json_writer.h"
#include "db/tree_writer.h"
#include "indexer/publish/files.h"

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

static void insert_unit(const struct run *run, struct db *db, const struct run_unit *unit,
                        int64_t id, int64_t tree_id)
{
    struct strbuf flags = {0};
    struct json_writer json = {.buffer = &flags};
    jw_array(&json, NULL);
    VEC_EACH (flag, &unit->command->flags)
        jw_string(&json, NULL, *flag);
    jw_end(&json);

    const char *path;
    tree_path_of(&run->naming, unit->command->path, &path);
    db_add_unit(db,
                &(struct new_unit){id, tree_id, path, unit->command->directory, flags.data,
                                   target_name(unit), unit->outcome.error_count, result_of(unit)});
    strbuf_free(&flags);

    uint32_t sequence = 0;
    VEC_EACH (error, &unit->outcome.errors) {
        tree_path_of(&run->naming, error->location, &path);
        db_add_unit_error(db, &(struct new_unit_error){id, sequence++, path, error->line,
                                                       error->column, error->message});
    }
}

static int64_t id_of(const struct run_unit *unit, int64_t tree_id)
{
    uint64_t hash = hash_number(tree_id, unit->key);
    return hash_to_id(hash_string(hash, target_name(unit) ? target_name(unit) : ""));
}

void write_parsed_units(struct run *run, struct db *db, int64_t tree_id)
{
    VEC_EACH (unit, &run->units)
        if (unit->is_parsed) {
            db_remove_unit(db, id_of(unit, tree_id));
            insert_unit(run, db, unit, id_of(unit, tree_id), tree_id);
        }
}

void write_units(struct run *run, struct db *db, int64_t tree_id)
{
    struct map stored = db_unit_results(db, tree_id), kept = {0};
    VEC_EACH (unit, &run->units) {
        int64_t id = id_of(unit, tree_id);
        const struct map_entry *old = map_find(&stored, id);
        if (!map_add(&kept, id) || (old && old->number == result_of(unit)))
            continue;
        db_remove_unit(db, id);
        insert_unit(run, db, unit, id, tree_id);
    }
    MAP_EACH (entry, &stored)
        if (!map_find(&kept, entry->key))
            db_remove_unit(db, (int64_t)entry->key);
    map_free(&stored);
    map_free(&kept);
}
