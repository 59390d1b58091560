/* Files and path names. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdint.h>

#include "base/error.h"
#include "base/strbuf.h"

/* Replaces the contents of `out`. Refuses what is not a regular file (a FIFO would hang) or is
 * longer than `limit` bytes. */
bool file_read(const char *path, size_t limit, struct strbuf *out, struct error *err);
/* Writes beside `path` and renames, so that a reader sees the old file or the new. */
bool file_write(const char *path, const void *data, size_t length, struct error *err);
/* False with errno set on failure. */
bool write_all(int fd, const void *data, size_t length);
/* Like `mkdir -p`. */
bool make_folders(const char *path, struct error *err);
/* Like `rm -rf`; follows no symbolic link. */
bool remove_tree(const char *path, struct error *err);
bool is_file(const char *path);
bool is_folder(const char *path);
/* False if there is nothing, or an empty file as mktemp leaves it. */
bool holds_something(const char *path);

/* A hash of the file's size, dates and inode, which changes when it is written or replaced; 0 if
 * there is none. Sets `changed_at` to the time of the last change, in the unit of
 * nanoseconds_now().
 */
uint64_t file_status(const char *path, int64_t *changed_at);
int64_t nanoseconds_now(void);

/* `name` if it is absolute, else `folder/name`. */
char *path_join(struct arena *arena, const char *folder, const char *name);
/* Absolute, without symbolic links; NULL with errno set if it does not exist. */
char *path_real(struct arena *arena, const char *path);
char *path_folder(struct arena *arena, const char *path);
const char *path_base(const char *path);
/* The part of `path` below `folder` ("" if they are equal), or NULL if it lies elsewhere. */
const char *path_below(const char *folder, const char *path);

#endif
