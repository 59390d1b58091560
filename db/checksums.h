/* A checksum on every page of a database and of its write-ahead log.
 *
 * It lies in the bytes that SQLite reserves at the end of a page, which other programs pass over.
 * A page that fails it reads as SQLITE_CORRUPT. A file that reserves no such bytes is not checked.
 */
#ifndef DB_CHECKSUMS_H
#define DB_CHECKSUMS_H

#include <stdbool.h>

struct sqlite3;

enum {
    PAGE_SIZE = 4096,
    PAGE_TRAILER = 16, /* the reserved bytes */
};

/* The name of the SQLite VFS that writes and verifies them. */
const char *checksums_vfs(void);
/* For a database that is still empty. */
void checksums_start(struct sqlite3 *handle);
bool checksums_are_kept(struct sqlite3 *handle);

/* Pages count from 1. */
bool page_is_sound(const unsigned char page[PAGE_SIZE], unsigned number);

enum page_scan {
    PAGES_SOUND,
    PAGES_BLANK, /* some hold only zeros, which does no harm if they are unused */
    PAGES_DAMAGED,
};

/* Reads the whole file, many times faster than SQLite would. */
enum page_scan checksums_scan(struct sqlite3 *handle);

#endif
