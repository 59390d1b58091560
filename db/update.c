/* A new database is built without a journal in the work folder and renamed into place. An existing
 * one is changed in one transaction of its write-ahead log, which readers do not see. */
#include "db/update.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "db/format.h"

/* Changes stay in memory until the commit: a large log left by a killed run slows every reader. */
static const char WRITER_SETTINGS[] = "PRAGMA cache_size = -300000;"
                                      "PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 0";

static bool in_memory(const struct db_update *update)
{
    return strcmp(update->path, ":memory:") == 0;
}

static char *work_file(struct arena *arena, const struct db_update *update, const char *name)
{
    return path_join(arena, db_work_folder(arena, update->path), name);
}

/* A record lock, because workers do not inherit it and it names its holder. */
static bool take_lock(struct db_update *update, struct arena *arena, struct error *err)
{
    if (!make_folders(db_work_folder(arena, update->path), err))
        return false;
    const char *path = work_file(arena, update, "lock");
    update->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (update->lock < 0)
        return error_errno(err, "cannot write %s", path);

    struct flock wanted = {.l_type = F_WRLCK}, held = wanted;
    if (fcntl(update->lock, F_SETLK, &wanted) == 0)
        return true;
    if (fcntl(update->lock, F_GETLK, &held) == 0 && held.l_type != F_UNLCK)
        fprintf(stderr, "rdmaxref: waiting for process %d, which holds the lock on %s\n",
                (int)held.l_pid, update->path);
    return fcntl(update->lock, F_SETLKW, &wanted) == 0 || error_errno(err, "cannot lock %s", path);
}

static bool create(struct db_update *update, const char *path, struct error *err)
{
    update->is_new = true;
    update->db = db_connect(path, DB_READ_WRITE, err);
    if (!update->db)
        return false;
    db_set_path(update->db, update->path);
    db_script(update->db, WRITER_SETTINGS);
    db_script(update->db, "PRAGMA journal_mode = OFF; BEGIN");
    db_format_create(update->db);
    return db_ok(update->db, err);
}

static bool reopen(struct db_update *update, struct error *err)
{
    update->db = db_connect(update->path, DB_READ_WRITE, err);
    if (!update->db)
        return false;
    db_script(update->db, WRITER_SETTINGS);
    db_script(update->db, "BEGIN IMMEDIATE");
    return db_format_migrate(update->db, DB_FORMAT_VERSION, assets, err);
}

/* An empty file, as mktemp leaves it, is a place for a new database. */
static bool holds_something(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_size > 0 || !S_ISREG(status.st_mode));
}

/* Looks before the work folder is made, so that nothing is left beside a foreign file. */
static bool is_ours(const char *path, struct error *err)
{
    static const char HEADER_ID[] = "RXF1";
    enum {
        HEADER_ID_OFFSET = 68
    };

    char id[sizeof HEADER_ID] = "";
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return error_errno(err, "%s", path);
    bool ours = pread(fd, id, sizeof id - 1, HEADER_ID_OFFSET) > 0 && strcmp(id, HEADER_ID) == 0;
    close(fd);
    return ours || error_set(err, "%s is not an rdmaxref database", path);
}

static bool begin(struct db_update *update, struct arena *arena, struct error *err)
{
    if (in_memory(update))
        return create(update, update->path, err);
    if (holds_something(update->path) && !is_ours(update->path, err))
        return false;
    if (!take_lock(update, arena, err))
        return false;
    if (holds_something(update->path))
        return reopen(update, err);

    const char *aside = work_file(arena, update, "new.db");
    return remove_tree(aside, err) && create(update, aside, err);
}

bool db_update_begin(struct db_update *update, const char *path, struct error *err)
{
    struct arena arena = {0};
    *update = (struct db_update){.path = xstrdup(path), .lock = -1};
    bool ok = begin(update, &arena, err);
    if (!ok)
        db_update_abandon(update);
    arena_free(&arena);
    return ok;
}

void db_update_release_memory(struct db_update *update)
{
    /* A new database has no log to keep small. */
    if (update->is_new)
        db_script(update->db, "PRAGMA cache_size = -64000");
    malloc_trim(0);
}

static bool move_into_place(struct db_update *update, struct arena *arena, struct error *err)
{
    db_script(update->db, "PRAGMA journal_mode = WAL");
    if (!db_ok(update->db, err))
        return false;
    db_close(update->db);
    update->db = NULL;

    /* The log of a database that was removed must not be replayed into this one. */
    unlink(arena_printf(arena, "%s-wal", update->path));
    unlink(arena_printf(arena, "%s-shm", update->path));
    return rename(work_file(arena, update, "new.db"), update->path) == 0 ||
           error_errno(err, "cannot write %s", update->path);
}

bool db_update_commit(struct db_update *update, struct error *err)
{
    struct arena arena = {0};
    db_script(update->db, "COMMIT");
    bool ok = db_ok(update->db, err);
    if (ok && update->is_new && !in_memory(update))
        ok = move_into_place(update, &arena, err);
    arena_free(&arena);
    db_update_abandon(update);
    return ok;
}

void db_update_abandon(struct db_update *update)
{
    db_close(update->db);
    if (update->is_new && !in_memory(update)) {
        struct arena arena = {0};
        unlink(work_file(&arena, update, "new.db"));
        arena_free(&arena);
    }
    if (update->lock >= 0)
        close(update->lock);
    free(update->path);
    *update = (struct db_update){.lock = -1};
}
