/* Opening an index for reading. */
#include <errno.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "db/derived.h"
#include "db/format.h"

/* A quick reader maps the lock file read-only for its whole process, which then cannot update the
 * index until it has closed that reader. The program sees to that. */
static bool opens_quickly;

/* Both pools are touched whole when they are made, and the statistics take a lock for each
 * allocation. */
void db_prepare_process(void)
{
    opens_quickly = true;
    sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0);
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

/* SQLite's locks are files beside the database. Where they cannot be made, nobody writes. Damage
 * ends the attempts: the last would pass over the log, and might find an older state sound. */
static struct db *open_snapshot(const char *path, struct error *err)
{
    static const enum db_access ATTEMPTS[] = {DB_READ_QUICK, DB_READ_ONLY, DB_READ_FROZEN};
    bool is_damaged = false;
    for (size_t i = !opens_quickly; i < COUNT_OF(ATTEMPTS) && !is_damaged; i++) {
        struct db *db = db_connect(path, ATTEMPTS[i], err);
        if (!db)
            continue;
        db_script(db, "BEGIN");
        if (db_format_version(db, err))
            return db;
        is_damaged = db_is_damaged(db);
        db_close(db);
    }
    return NULL;
}

static struct db *open_index(const char *path, bool needs_derived, struct error *err)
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

    struct db *db = open_snapshot(path, err);
    if (!db) {
        db_is_ours(path, err); /* a foreign file is not a damaged one */
        return NULL;
    }
    if (!needs_derived && db_format_version(db, err) == DB_FORMAT_VERSION)
        derived_leave_unread(db);
    db_start_small(db);
    return db;
}

struct db *db_open(const char *path, struct error *err)
{
    return open_index(path, true, err);
}

struct db *db_open_without_derived(const char *path, struct error *err)
{
    return open_index(path, false, err);
}
