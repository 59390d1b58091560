/* The units of an index, each a source file with its flags, and their parse errors. */
#ifndef DB_UNITS_H
#define DB_UNITS_H

#include "base/vec.h"
#include "db/db.h"

/* Among the flags of a unit whose build system was not asked for them. */
#define UNIT_FLAG_GUESSED_BUILD "-fguessed-build"

struct unit_row {
    int64_t id, file_id, tree_id, error_count;
    const char *directory;
    const char *flags; /* a JSON array */
};

typedef VEC(struct unit_row) unit_row_vec;

/* Both by id. */
unit_row_vec db_units(struct db *db, struct arena *arena);
unit_row_vec db_units_with_errors(struct db *db, struct arena *arena);
/* Whether a unit's file lies anywhere below this absolute path. */
bool db_has_unit_in(struct db *db, const char *folder);

struct unit_error_row {
    int64_t file_id; /* 0 if the file is not in the index */
    const char *path, *message;
    uint32_t line, column;
};

typedef VEC(struct unit_error_row) unit_error_row_vec;

/* The first `limit`. */
unit_error_row_vec db_unit_errors(struct db *db, const struct unit_row *unit, int limit,
                                  struct arena *arena);

#endif
