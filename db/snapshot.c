#include "db/snapshot.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"

void db_pause(struct db *db)
{
    db_script(db, "COMMIT");
}

/* SQLite's own data_version will not do: without a writer, it changes with every transaction. */
bool db_resume(struct db *db, uint64_t stamp)
{
    struct error ignored;
    db_script(db, "BEGIN; PRAGMA schema_version");
    return db_ok(db, &ignored) && db_stamp(db_path(db)) == stamp;
}

/* The log lies beside the file, and not beside a link to it. */
static const char *log_path(struct arena *arena, const char *path)
{
    const char *real = path_real(arena, path);
    return arena_printf(arena, "%s-wal", real ? real : path);
}

void db_empty_log(const char *path)
{
    struct arena arena = {0};
    struct error ignored;
    struct db *db = is_file(path) && holds_something(log_path(&arena, path))
                        ? db_connect(path, DB_READ_WRITE, &ignored)
                        : NULL;
    if (db)
        db_script(db, "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
    db_close(db);
    arena_free(&arena);
}

/* An empty file counts as none: readers make and remove an empty log. */
static uint64_t stamp_file(uint64_t stamp, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !status.st_size)
        return stamp;
    const uint64_t marks[] = {status.st_ino, status.st_size, status.st_mtim.tv_sec,
                              status.st_mtim.tv_nsec};
    return hash_bytes(stamp, marks, sizeof marks);
}

uint64_t db_stamp(const char *path)
{
    struct arena arena = {0};
    uint64_t stamp = stamp_file(0, path);
    if (stamp)
        stamp = stamp_file(stamp, log_path(&arena, path));
    arena_free(&arena);
    return stamp;
}
