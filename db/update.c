/* A new database is built without a journal in the work folder and renamed into place, and so is
 * one that is migrated or repaired. Any other is changed in one transaction of its write-ahead log,
 * which readers do not see. */
#include "db/update.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "db/checksums.h"
#include "db/derived.h"
#include "db/format.h"
#include "db/settings.h"
#include "db/version1/migrate.h"

/* Changes stay in memory until the commit: a large log left by a killed run slows every reader. */
static const char WRITER_SETTINGS[] = "PRAGMA cache_size = -300000;"
                                      "PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 0";

enum {
    LARGE_PAGES = (1 << 30) / PAGE_SIZE
};

static const char PAGE_COUNT[] = "PRAGMA page_count";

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

static bool connect_writer(struct db_update *update, const char *path, struct error *err)
{
    update->db = db_connect(path, DB_READ_WRITE, err);
    if (!update->db)
        return false;
    db_set_path(update->db, update->path);
    db_script(update->db, WRITER_SETTINGS);
    return true;
}

static bool create_at(struct db_update *update, const char *path, struct error *err)
{
    if (!connect_writer(update, path, err))
        return false;
    db_script(update->db, "PRAGMA journal_mode = OFF; BEGIN");
    db_format_create(update->db);
    return db_ok(update->db, err);
}

/* A symbolic link stays, and its target is replaced. */
static const char *final_path(const struct db_update *update, struct arena *arena)
{
    const char *real = path_real(arena, update->path);
    return real ? real : update->path;
}

static bool create(struct db_update *update, struct arena *arena, struct error *err)
{
    const char *folder = db_work_folder(arena, final_path(update, arena));
    db_close(update->db);
    update->db = NULL;
    free(update->aside);
    update->aside = xstrdup(path_join(arena, folder, "new.db"));
    return make_folders(folder, err) && remove_tree(update->aside, err) &&
           create_at(update, update->aside, err);
}

static bool resume(struct db_update *update, struct error *err)
{
    db_script(update->db, "BEGIN IMMEDIATE");
    update->pages_before = db_scalar(update->db, PAGE_COUNT, "");
    if (!derived_is_current(update->db))
        derived_reset(update->db);
    return db_ok(update->db, err);
}

/* The old log is removed before the new file takes its place, so it must hold nothing more. */
static bool migrate(struct db_update *update, struct db *old, struct arena *arena,
                    struct error *err)
{
    if (db_scalar(old, "PRAGMA wal_checkpoint(FULL)", ""))
        return error_set(err, "cannot migrate %s while another program is using it", update->path);
    return db_ok(old, err) && create(update, arena, err) && migrate_version1(old, update->db, err);
}

/* SQLite knows which blank pages are in use. */
bool db_update_check_pages(struct db_update *update)
{
    struct db *db = update->db;
    enum page_scan scan = checksums_scan(db_handle(db));
    if (scan == PAGES_DAMAGED)
        db_note_damage(db);
    else if (scan == PAGES_BLANK)
        db_check_structure(db);
    return !db_is_damaged(db);
}

static bool reopen(struct db_update *update, enum page_check check, struct arena *arena,
                   struct error *err)
{
    if (access(update->path, W_OK) != 0)
        return error_errno(err, "cannot write %s", update->path);
    if (!connect_writer(update, update->path, err))
        return false;
    struct db *stored = update->db;
    int version = db_format_version(stored, err);
    update->is_unchecked = version == DB_FORMAT_VERSION && check == CHECK_IF_SMALL &&
                           db_scalar(stored, PAGE_COUNT, "") > LARGE_PAGES;
    if (version == DB_FORMAT_VERSION && check != CHECK_NEVER && !update->is_unchecked)
        db_update_check_pages(update);
    if (version == DB_FORMAT_VERSION && !db_is_damaged(stored))
        return resume(update, err);

    update->db = NULL;
    bool ok = version == 1 && migrate(update, stored, arena, err);
    update->is_unchecked = false;
    update->is_repair = check != CHECK_NEVER && db_is_damaged(stored);
    db_close(stored);
    if (!update->is_repair)
        return ok;
    if (!create(update, arena, err))
        return false;
    fprintf(stderr,
            settings_salvage(update->db)
                ? "rdmaxref: %s is damaged, and is made again from its trees\n"
                : "rdmaxref: %s is damaged, and its list of trees is lost: name them again\n",
            update->path);
    return true;
}

/* Looks before the work folder is made, so that nothing is left beside a foreign file. */
static bool open_or_create(struct db_update *update, enum page_check check, struct arena *arena,
                           struct error *err)
{
    if (in_memory(update))
        return create_at(update, update->path, err);
    if (holds_something(update->path) && !db_is_ours(update->path, err))
        return false;
    if (!take_lock(update, arena, err))
        return false;
    return holds_something(update->path) ? reopen(update, check, arena, err)
                                         : create(update, arena, err);
}

static bool begin(struct db_update *update, const char *path, enum page_check check,
                  struct error *err)
{
    struct arena arena = {0};
    *update = (struct db_update){.path = xstrdup(path), .lock = -1};
    bool ok = open_or_create(update, check, &arena, err);
    if (!ok)
        db_update_abandon(update);
    arena_free(&arena);
    return ok;
}

bool db_update_begin(struct db_update *update, const char *path, struct error *err)
{
    return begin(update, path, CHECK_NEVER, err);
}

bool db_update_begin_repairing(struct db_update *update, const char *path, enum page_check check,
                               struct error *err)
{
    return begin(update, path, check, err);
}

bool db_update_begin_copy(struct db_update *update, struct db *original, const char *path,
                          struct error *err)
{
    if (db_format_version(original, err) == DB_FORMAT_VERSION) {
        db_script(original, "COMMIT");
        db_copy_to(original, path);
        return db_ok(original, err) && db_update_begin(update, path, err);
    }
    if (!db_update_begin(update, path, err))
        return false;
    if (migrate_version1(original, update->db, err))
        return true;
    db_update_abandon(update);
    return false;
}

bool db_update_lock(struct db_update *update, const char *path, struct error *err)
{
    struct arena arena = {0};
    *update = (struct db_update){.path = xstrdup(path), .lock = -1};
    bool ok = take_lock(update, &arena, err);
    arena_free(&arena);
    return ok;
}

void db_update_release_memory(struct db_update *update)
{
    /* A new database has no log to keep small. */
    if (update->aside)
        db_script(update->db, "PRAGMA cache_size = -64000");
    malloc_trim(0);
}

/* Tables that grew row by row have a tenth of their pages' room to spare; a copy has none. */
static bool compact(struct db_update *update, struct arena *arena, struct error *err)
{
    const char *copy = arena_printf(arena, "%s.compact", update->aside);
    unlink(copy);
    db_copy_to(update->db, copy);
    bool ok = db_ok(update->db, err);
    db_close(update->db);
    update->db = NULL;
    ok = ok && (rename(copy, update->aside) == 0 || error_errno(err, "cannot write %s", copy));
    unlink(copy);
    return ok && connect_writer(update, update->aside, err);
}

static bool move_into_place(struct db_update *update, struct arena *arena, struct error *err)
{
    if (db_is_durable() && !compact(update, arena, err))
        return false;
    db_script(update->db, "PRAGMA journal_mode = WAL");
    if (!db_ok(update->db, err))
        return false;
    db_close(update->db);
    update->db = NULL;

    const char *path = final_path(update, arena);
    struct stat old;
    if (holds_something(path) && stat(path, &old) == 0)
        chmod(update->aside, old.st_mode & ACCESSPERMS);
    /* The log of the database that was there must not be replayed into this one. */
    unlink(arena_printf(arena, "%s-wal", path));
    unlink(arena_printf(arena, "%s-shm", path));
    return rename(update->aside, path) == 0 || error_errno(err, "cannot write %s", update->path);
}

/* A further tree's rows go between the others, and split nearly every page. This is a transaction
 * of its own, so the update stands even if there is no room for it. */
static void compact_if_grown(struct db_update *update)
{
    int64_t added = db_scalar(update->db, PAGE_COUNT, "") - update->pages_before;
    if (added > update->pages_before / 2)
        db_script(update->db, "PRAGMA cache_size = -64000; VACUUM");
}

/* A reader needs the log's two files, and cannot make them in a read-only folder. The last writer
 * removes them; a reader leaves them. */
static void leave_log_files(struct db_update *update)
{
    struct error ignored;
    db_close(update->db);
    update->db = db_connect(update->path, DB_READ_ONLY, &ignored);
    if (update->db)
        db_scalar(update->db, PAGE_COUNT, "");
}

bool db_update_commit(struct db_update *update, struct error *err)
{
    struct arena arena = {0};
    db_script(update->db, "COMMIT");
    bool ok = db_ok(update->db, err);
    if (ok && !in_memory(update) && db_is_durable())
        settings_keep_spare(update->db);
    if (ok && update->aside)
        ok = move_into_place(update, &arena, err);
    else if (ok && update->pages_before && db_is_durable())
        compact_if_grown(update);
    if (ok && !in_memory(update) && db_is_durable())
        leave_log_files(update);
    arena_free(&arena);
    db_update_abandon(update);
    return ok;
}

void db_update_abandon(struct db_update *update)
{
    db_close(update->db);
    if (update->aside)
        unlink(update->aside);
    if (update->lock >= 0)
        close(update->lock);
    free(update->path);
    free(update->aside);
    *update = (struct db_update){.lock = -1};
}
