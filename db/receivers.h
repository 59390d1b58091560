/* The drivers that the analysis found (analyzers/graph/receivers.h), for questions that follow
 * chains of calls without loading the program. */
#ifndef DB_RECEIVERS_H
#define DB_RECEIVERS_H

#include "base/vec.h"
#include "db/db.h"

/* A driver, and one of its files or one of the drivers that it builds on. */
struct driver_part {
    int64_t driver, part;
};

typedef VEC(struct driver_part) driver_part_vec;

struct stored_drivers {
    driver_part_vec files, libraries;
};

/* Writes nothing if the same is stored. */
void receivers_put(struct db *db, const struct stored_drivers *drivers);
struct stored_drivers receivers_get(struct db *db, struct arena *arena);

#endif
