/* An SQLite VFS that opens no file. The database is the original's file under a layer of changed
 * blocks; its log starts as a copy of the original's; journals and sorters start empty. */
#include "db/draft.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum {
    BLOCK_SIZE = 4096
};

static const char VFS_NAME[] = "draft";

/* What db_draft() hands to the VFS, by its address in the URI. */
struct origin {
    struct db *original;
    struct strbuf log;
};

struct draft_file {
    sqlite3_file base;
    struct origin *origin; /* of the database itself; else NULL */
    sqlite3_file *below; /* the original's: closing a descriptor of our own would drop its locks */
    sqlite3_int64 size, size_below;
    struct map blocks; /* those that were written, by number */
    struct map mapped; /* likewise pages below: each is mapped, and so checked, once */
};

static void origin_free(struct origin *origin)
{
    db_close(origin->original);
    strbuf_free(&origin->log);
    free(origin);
}

static int read_block(const struct draft_file *file, sqlite3_int64 number, char *out)
{
    const char *block = map_get(&file->blocks, number);
    if (block)
        memcpy(out, block, BLOCK_SIZE);
    else if (number * BLOCK_SIZE < file->size_below)
        return file->below->pMethods->xRead(file->below, out, BLOCK_SIZE, number * BLOCK_SIZE);
    else
        memset(out, 0, BLOCK_SIZE);
    return SQLITE_OK;
}

static size_t share_of_block(sqlite3_int64 at, sqlite3_int64 end)
{
    sqlite3_int64 room = BLOCK_SIZE - at % BLOCK_SIZE;
    return end - at < room ? end - at : room;
}

static int read_bytes(sqlite3_file *base, void *bytes, int length, sqlite3_int64 offset)
{
    const struct draft_file *file = (struct draft_file *)base;
    sqlite3_int64 end = offset + length < file->size ? offset + length : file->size;
    memset(bytes, 0, length);
    for (sqlite3_int64 at = offset; at < end; at += (sqlite3_int64)share_of_block(at, end)) {
        char block[BLOCK_SIZE];
        int result = read_block(file, at / BLOCK_SIZE, block);
        if (result != SQLITE_OK)
            return result;
        memcpy((char *)bytes + (at - offset), block + at % BLOCK_SIZE, share_of_block(at, end));
    }
    return end < offset + length ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

/* Most pages are only read, and need no copy. Without a page, SQLite falls back on reading. */
static int map_page(sqlite3_file *base, sqlite3_int64 offset, int length, void **page)
{
    struct draft_file *file = (struct draft_file *)base;
    *page = NULL;
    if (!file->below || file->below->pMethods->iVersion < 3 || length != BLOCK_SIZE ||
        offset + length > file->size_below || map_get(&file->blocks, offset / BLOCK_SIZE))
        return SQLITE_OK;
    struct map_entry *known = map_entry(&file->mapped, offset / BLOCK_SIZE);
    int result = known->value
                     ? SQLITE_OK
                     : file->below->pMethods->xFetch(file->below, offset, length, &known->value);
    *page = known->value;
    return result;
}

static int keep_mapped(sqlite3_file *file, sqlite3_int64 offset, void *page)
{
    (void)file, (void)offset, (void)page;
    return SQLITE_OK;
}

static int write_range(struct draft_file *file, const char *bytes, sqlite3_int64 offset,
                       sqlite3_int64 end)
{
    for (sqlite3_int64 at = offset; at < end; at += (sqlite3_int64)share_of_block(at, end)) {
        size_t length = share_of_block(at, end);
        char *block = map_get(&file->blocks, at / BLOCK_SIZE);
        if (!block) {
            block = xcalloc(1, BLOCK_SIZE);
            int result = length < BLOCK_SIZE ? read_block(file, at / BLOCK_SIZE, block) : SQLITE_OK;
            map_put(&file->blocks, at / BLOCK_SIZE, block);
            if (result != SQLITE_OK)
                return result;
        }
        memcpy(block + at % BLOCK_SIZE, bytes + (at - offset), length);
    }
    file->size = end > file->size ? end : file->size;
    return SQLITE_OK;
}

static int write_bytes(sqlite3_file *base, const void *bytes, int length, sqlite3_int64 offset)
{
    return write_range((struct draft_file *)base, bytes, offset, offset + length);
}

static int truncate_file(sqlite3_file *base, sqlite3_int64 size)
{
    ((struct draft_file *)base)->size = size;
    return SQLITE_OK;
}

static int tell_size(sqlite3_file *base, sqlite3_int64 *size)
{
    *size = ((struct draft_file *)base)->size;
    return SQLITE_OK;
}

static int close_file(sqlite3_file *base)
{
    struct draft_file *file = (struct draft_file *)base;
    MAP_EACH (block, &file->blocks)
        free(block->value);
    map_free(&file->blocks);
    MAP_EACH (page, &file->mapped)
        if (page->value)
            file->below->pMethods->xUnfetch(file->below, (sqlite3_int64)page->key * BLOCK_SIZE,
                                            page->value);
    map_free(&file->mapped);
    if (file->origin)
        origin_free(file->origin);
    return SQLITE_OK;
}

static int needs_nothing(sqlite3_file *file, int how)
{
    (void)file, (void)how;
    return SQLITE_OK;
}

static int has_no_writer(sqlite3_file *file, int *is_reserved)
{
    (void)file;
    *is_reserved = false;
    return SQLITE_OK;
}

static int has_no_controls(sqlite3_file *file, int request, void *data)
{
    (void)file, (void)request, (void)data;
    return SQLITE_NOTFOUND;
}

static int has_no_traits(sqlite3_file *file)
{
    (void)file;
    return 0;
}

static const sqlite3_io_methods METHODS = {
    .iVersion = 3,
    .xClose = close_file,
    .xRead = read_bytes,
    .xWrite = write_bytes,
    .xTruncate = truncate_file,
    .xSync = needs_nothing,
    .xFileSize = tell_size,
    .xLock = needs_nothing,
    .xUnlock = needs_nothing,
    .xCheckReservedLock = has_no_writer,
    .xFileControl = has_no_controls,
    .xSectorSize = has_no_traits,
    .xDeviceCharacteristics = has_no_traits,
    .xFetch = map_page,
    .xUnfetch = keep_mapped,
};

static struct origin *origin_of(const char *name)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (struct origin *)(intptr_t)sqlite3_uri_int64(name, "origin", 0);
}

/* The database's file owns the origin, and is closed last. */
static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *base, int flags, int *got)
{
    (void)vfs;
    struct draft_file *file = (struct draft_file *)base;
    *file = (struct draft_file){.base = {&METHODS}};
    if (got)
        *got = flags;
    if (flags & SQLITE_OPEN_WAL) {
        struct strbuf *log = &origin_of(name)->log;
        write_range(file, log->data, 0, (sqlite3_int64)log->length);
        strbuf_free(log);
    }
    if (!(flags & SQLITE_OPEN_MAIN_DB))
        return SQLITE_OK;

    file->origin = origin_of(name);
    sqlite3_file_control(db_handle(file->origin->original), "main", SQLITE_FCNTL_FILE_POINTER,
                         (void *)&file->below);
    int result = file->below->pMethods->xFileSize(file->below, &file->size_below);
    file->size = file->size_below;
    return result;
}

static int find_nothing(sqlite3_vfs *vfs, const char *name, int flags, int *exists)
{
    (void)vfs, (void)name, (void)flags;
    *exists = false;
    return SQLITE_OK;
}

static int delete_nothing(sqlite3_vfs *vfs, const char *name, int syncs_folder)
{
    (void)vfs, (void)name, (void)syncs_folder;
    return SQLITE_OK;
}

static void register_vfs(void)
{
    static sqlite3_vfs vfs;
    vfs = *sqlite3_vfs_find(NULL);
    vfs.zName = VFS_NAME;
    vfs.szOsFile = sizeof(struct draft_file);
    vfs.xOpen = open_file;
    vfs.xAccess = find_nothing;
    vfs.xDelete = delete_nothing;
    sqlite3_vfs_register(&vfs, false);
}

static bool copy_log(struct origin *origin, struct arena *arena, struct error *err)
{
    const char *path =
        arena_printf(arena, "%s-wal", sqlite3_db_filename(db_handle(origin->original), "main"));
    return !is_file(path) || file_read(path, SIZE_MAX / 2, &origin->log, err);
}

static struct db *connect_to(struct origin *origin, struct arena *arena, struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_vfs);

    sqlite3 *handle = NULL;
    const char *path = arena_strdup(arena, db_path(origin->original));
    const char *uri = arena_printf(arena, "file:/draft?origin=%lld", (long long)(intptr_t)origin);
    sqlite3_open_v2(uri, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                    VFS_NAME);
    struct db *draft = db_of_handle(handle, path);
    /* A log needs no shared memory if it has one user. Leaving its mode folds it into the blocks,
     * which then hide every page that a checkpoint of the original may write. */
    db_script(draft, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY");
    db_map_file(draft);
    if (db_ok(draft, err))
        return draft;
    db_close(draft);
    return NULL;
}

struct db *db_draft(struct db *original, struct error *err)
{
    struct arena arena = {0};
    struct origin *origin = xcalloc(1, sizeof *origin);
    struct db *draft = NULL;
    origin->original = original;
    db_map_file(original);
    if (copy_log(origin, &arena, err))
        draft = connect_to(origin, &arena, err);
    else
        origin_free(origin);
    arena_free(&arena);
    return draft;
}
