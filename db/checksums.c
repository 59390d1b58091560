/* A VFS around the default one. A page's trailer is its checksum, seeded with its number, and a
 * counterweight.
 *
 * Pages get their checksums as they enter the log, since any program that opens the database may
 * copy them from there. But by then SQLite has summed each for the log's own use. That sum is
 * linear, so the counterweight can make up for what the checksum changed. */
#include "db/checksums.h"

#include <endian.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/hash.h"
#include "base/map.h"

enum {
    PAGE_DATA = PAGE_SIZE - PAGE_TRAILER,
    FILE_HEADER = 100,
    TRAILER_SIZE_OFFSET = 20, /* in that header */
    FRAME_HEADER = 24,        /* before each page of the log; it begins with the page's number */
    LOCK_PAGE = (1 << 30) / PAGE_SIZE + 1, /* never written */
    SCAN_PAGES = 32,
};

static const char VFS_NAME[] = "checksums";

struct checked_file {
    sqlite3_file base;
    const struct checked_file *database; /* of a log; NULL for the database itself */
    bool has_checksums;
    struct map sound_pages; /* of the mapping, which SQLite fetches from at every visit */
    sqlite3_file inner[];   /* the default VFS's own */
};

static sqlite3_vfs *default_vfs;

static sqlite3_file *inner(sqlite3_file *file)
{
    return ((struct checked_file *)file)->inner;
}

static uint64_t checksum(const unsigned char *page, unsigned number)
{
    return htole64(hash_number(hash_bytes(0, page, PAGE_DATA), number));
}

bool page_is_sound(const unsigned char page[PAGE_SIZE], unsigned number)
{
    uint64_t sum = checksum(page, number);
    return memcmp(page + PAGE_DATA, &sum, sizeof sum) == 0;
}

/* The log's sum takes words in pairs: `first += word[0] + second; second += word[1] + first`. */
static void seal(unsigned char *page, unsigned number)
{
    uint32_t was[4], now[4];
    uint64_t sum = checksum(page, number);
    memcpy(was, page + PAGE_DATA, sizeof was);
    memcpy(now, &sum, sizeof sum);

    uint32_t first = was[0] - now[0], second = was[1] - now[1] + first;
    now[2] = was[2] + first + second;
    now[3] = was[3] + second;
    memcpy(page + PAGE_DATA, now, sizeof now);
}

/* The number of the page at `offset`, or 0 if what lies there gets no checksum. */
static unsigned page_at(struct checked_file *file, int length, sqlite3_int64 offset)
{
    if (length != PAGE_SIZE || !(file->database ? file->database : file)->has_checksums)
        return 0;
    if (!file->database)
        return offset / PAGE_SIZE + 1;
    uint32_t number = 0;
    file->inner->pMethods->xRead(file->inner, &number, sizeof number, offset - FRAME_HEADER);
    return be32toh(number);
}

static int read_checked(sqlite3_file *base, void *bytes, int length, sqlite3_int64 offset)
{
    struct checked_file *file = (struct checked_file *)base;
    int result = file->inner->pMethods->xRead(file->inner, bytes, length, offset);
    if (result != SQLITE_OK)
        return result;
    if (!file->database && offset == 0 && length == FILE_HEADER)
        file->has_checksums = ((unsigned char *)bytes)[TRAILER_SIZE_OFFSET] == PAGE_TRAILER;

    unsigned number = page_at(file, length, offset);
    if (number)
        return page_is_sound(bytes, number) ? SQLITE_OK : SQLITE_CORRUPT;
    if (file->database || !file->has_checksums || offset + length <= FILE_HEADER)
        return SQLITE_OK;
    /* SQLite reads part of a page, or believes a damaged header about their size. */
    unsigned char page[PAGE_SIZE];
    return read_checked(base, page, PAGE_SIZE, offset - offset % PAGE_SIZE);
}

static int write_sealed(sqlite3_file *base, const void *bytes, int length, sqlite3_int64 offset)
{
    struct checked_file *file = (struct checked_file *)base;
    unsigned char page[PAGE_SIZE];
    unsigned number = page_at(file, length, offset);
    if (number)
        seal(memcpy(page, bytes, PAGE_SIZE), number);
    return file->inner->pMethods->xWrite(file->inner, number ? page : bytes, length, offset);
}

#define FORWARD(type, method, parameters, ...)                               \
    static type forward_##method parameters                                  \
    {                                                                        \
        return inner(file)->pMethods->x##method(inner(file), ##__VA_ARGS__); \
    }

FORWARD(int, Truncate, (sqlite3_file * file, sqlite3_int64 size), size)
FORWARD(int, Sync, (sqlite3_file * file, int flags), flags)
FORWARD(int, FileSize, (sqlite3_file * file, sqlite3_int64 *size), size)
FORWARD(int, Lock, (sqlite3_file * file, int level), level)
FORWARD(int, Unlock, (sqlite3_file * file, int level), level)
FORWARD(int, CheckReservedLock, (sqlite3_file * file, int *is_held), is_held)
FORWARD(int, FileControl, (sqlite3_file * file, int request, void *data), request, data)
FORWARD(int, SectorSize, (sqlite3_file * file))
FORWARD(int, DeviceCharacteristics, (sqlite3_file * file))
FORWARD(int, ShmMap, (sqlite3_file * file, int region, int size, int grows, void volatile **map),
        region, size, grows, map)
FORWARD(int, ShmLock, (sqlite3_file * file, int first, int count, int flags), first, count, flags)
FORWARD(int, ShmUnmap, (sqlite3_file * file, int removes), removes)
FORWARD(int, Unfetch, (sqlite3_file * file, sqlite3_int64 offset, void *page), offset, page)

static void forward_ShmBarrier(sqlite3_file *file)
{
    inner(file)->pMethods->xShmBarrier(inner(file));
}

static int close_checked(sqlite3_file *base)
{
    map_free(&((struct checked_file *)base)->sound_pages);
    return inner(base)->pMethods->xClose(inner(base));
}

/* Given no mapping of a page, SQLite reads it, and fails there. */
static int fetch_checked(sqlite3_file *base, sqlite3_int64 offset, int length, void **page)
{
    struct checked_file *file = (struct checked_file *)base;
    int result = file->inner->pMethods->xFetch(file->inner, offset, length, page);
    unsigned number = page_at(file, length, offset);
    if (result != SQLITE_OK || !*page || !number || map_find(&file->sound_pages, number))
        return result;
    if (page_is_sound(*page, number)) {
        map_add(&file->sound_pages, number);
        return result;
    }
    result = forward_Unfetch(base, offset, *page);
    *page = NULL;
    return result;
}

static const sqlite3_io_methods METHODS = {
    .iVersion = 3,
    .xFetch = fetch_checked,
    .xUnfetch = forward_Unfetch,
    .xRead = read_checked,
    .xWrite = write_sealed,
    .xClose = close_checked,
    .xTruncate = forward_Truncate,
    .xSync = forward_Sync,
    .xFileSize = forward_FileSize,
    .xLock = forward_Lock,
    .xUnlock = forward_Unlock,
    .xCheckReservedLock = forward_CheckReservedLock,
    .xFileControl = forward_FileControl,
    .xSectorSize = forward_SectorSize,
    .xDeviceCharacteristics = forward_DeviceCharacteristics,
    .xShmMap = forward_ShmMap,
    .xShmLock = forward_ShmLock,
    .xShmBarrier = forward_ShmBarrier,
    .xShmUnmap = forward_ShmUnmap,
};

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *base, int flags, int *got)
{
    (void)vfs;
    if (!name || !(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)))
        return default_vfs->xOpen(default_vfs, name, base, flags, got);

    struct checked_file *file = (struct checked_file *)base;
    *file = (struct checked_file){.has_checksums = true}; /* unless its header says otherwise */
    if (flags & SQLITE_OPEN_WAL)
        file->database = (struct checked_file *)sqlite3_database_file_object(name);
    int result = default_vfs->xOpen(default_vfs, name, file->inner, flags, got);
    base->pMethods = file->inner->pMethods ? &METHODS : NULL;
    return result;
}

static void register_vfs(void)
{
    static sqlite3_vfs vfs;
    default_vfs = sqlite3_vfs_find(NULL);
    vfs = *default_vfs;
    vfs.zName = VFS_NAME;
    vfs.szOsFile += sizeof(struct checked_file);
    vfs.xOpen = open_file;
    sqlite3_vfs_register(&vfs, false);
}

const char *checksums_vfs(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_vfs);
    return VFS_NAME;
}

/* NULL for a database in memory. */
static struct checked_file *file_of(sqlite3 *handle)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return file && file->pMethods == &METHODS ? (struct checked_file *)file : NULL;
}

bool checksums_are_kept(sqlite3 *handle)
{
    const struct checked_file *file = file_of(handle);
    return file && file->has_checksums;
}

void checksums_start(sqlite3 *handle)
{
    int trailer = PAGE_TRAILER;
    sqlite3_exec(handle, "PRAGMA page_size = 4096", NULL, NULL, NULL);
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_RESERVE_BYTES, &trailer);
}

static enum page_scan judge(const unsigned char *page, unsigned number)
{
    static const unsigned char BLANK[PAGE_SIZE];
    if (number == LOCK_PAGE || page_is_sound(page, number))
        return PAGES_SOUND;
    return memcmp(page, BLANK, PAGE_SIZE) == 0 ? PAGES_BLANK : PAGES_DAMAGED;
}

/* Through SQLite's descriptor: closing another would drop this process's locks on the file. */
enum page_scan checksums_scan(sqlite3 *handle)
{
    struct checked_file *checked = file_of(handle);
    if (!checked)
        return PAGES_SOUND;
    sqlite3_file *file = checked->inner;
    sqlite3_int64 size = 0;
    file->pMethods->xFileSize(file, &size);

    enum page_scan worst = PAGES_SOUND;
    unsigned char(*pages)[PAGE_SIZE] = xcalloc(SCAN_PAGES, PAGE_SIZE);
    for (sqlite3_int64 done = 0; done * PAGE_SIZE < size && worst != PAGES_DAMAGED; done++) {
        /* What is not read is left zero, or fails as another page. */
        if (done % SCAN_PAGES == 0)
            file->pMethods->xRead(file, pages, SCAN_PAGES * PAGE_SIZE, done * PAGE_SIZE);
        enum page_scan found = judge(pages[done % SCAN_PAGES], done + 1);
        worst = found > worst ? found : worst;
    }
    free(pages);
    return worst;
}
