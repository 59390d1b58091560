/* Opening an index for reading. */
#include <errno.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "db/format.h"

/* Both pools are touched whole when they are made, and the statistics take a lock for each
 * allocation. */
void db_prepare_process(void)
{
    sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0);
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static struct db *open_snapshot(const char *path, enum db_access access, struct error *err)
{
    struct db *db = db_connect(path, access, err);
    if (!db)
        return NULL;
    db_script(db, "BEGIN");
    if (!db_format_version(db, err)) {
        db_close(db);
        return NULL;
    }
    db_start_small(db);
    return db;
}

struct db *db_open(const char *path, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno == ENOENT)
            error_set(err, "%s: no such database; make one with `rdmaxref index TREE`", path);
        else
            error_errno(err, "%s", path);
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        error_set(err, "%s is not an rdmaxref database", path);
        return NULL;
    }

    /* SQLite's locks are files beside the database. Where they cannot be made, nobody writes. */
    struct db *db = open_snapshot(path, DB_READ_QUICK, err);
    if (!db)
        db = open_snapshot(path, DB_READ_ONLY, err);
    if (!db)
        db = open_snapshot(path, DB_READ_FROZEN, err);
    if (!db)
        db_is_ours(path, err); /* a foreign file is not a damaged one */
    return db;
}
