#include "db/receivers.h"

#include "base/hash.h"
#include "db/flow_writer.h"

static uint64_t hash_parts(const driver_part_vec *parts)
{
    uint64_t hash = 0;

    VEC_EACH (part, parts)
        hash += hash_bytes(0, part, sizeof *part);
    return hash;
}

void receivers_put(struct db *db, const struct stored_drivers *drivers)
{
    int64_t hash =
        hash_to_id(hash_number(hash_parts(&drivers->files), hash_parts(&drivers->libraries)));

    if (flow_state(db, "drivers") == hash)
        return;
    flow_set_state(db, "drivers", hash);
    db_script(db, "DELETE FROM driver_file; DELETE FROM driver_library");
    VEC_EACH (file, &drivers->files)
        db_run(db, "INSERT INTO driver_file VALUES (?, ?)", "ll", file->driver, file->part);
    VEC_EACH (library, &drivers->libraries)
        db_run(db, "INSERT INTO driver_library VALUES (?, ?)", "ll", library->driver,
               library->part);
}

static driver_part_vec read_parts(struct db *db, const char *sql, struct arena *arena)
{
    driver_part_vec parts = {0};

    for (struct db_rows *row = db_query(db, sql, ""); db_next(row);)
        VEC_PUSH_IN(arena, &parts, (struct driver_part){db_int(row, 0), db_int(row, 1)});
    return parts;
}

struct stored_drivers receivers_get(struct db *db, struct arena *arena)
{
    return (struct stored_drivers){
        read_parts(db, "SELECT driver, file_id FROM driver_file", arena),
        read_parts(db, "SELECT driver, library FROM driver_library", arena)};
}
