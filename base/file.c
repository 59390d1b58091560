#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"

static bool read_open_file(int fd, const char *path, size_t limit, struct strbuf *out,
                           struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return error_errno(err, "%s", path);
    if (!S_ISREG(status.st_mode))
        return error_set(err, "%s: %s", path,
                         S_ISDIR(status.st_mode) ? "is a folder" : "not a regular file");

    size_t expected = status.st_size;
    while (expected <= limit) {
        strbuf_reserve(out, expected - out->length + 1);
        ssize_t got = read(fd, out->data + out->length, out->capacity - out->length - 1);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return error_errno(err, "%s", path);
        out->length += got > 0 ? got : 0;
        out->data[out->length] = '\0';
        if (out->length > expected)
            expected = out->length;
    }
    return error_set(err, "%s: larger than the limit of %zu bytes", path, limit);
}

bool file_read(const char *path, size_t limit, struct strbuf *out, struct error *err)
{
    strbuf_truncate(out, 0);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return error_errno(err, "%s", path);
    bool ok = read_open_file(fd, path, limit, out, err);
    close(fd);
    return ok;
}

bool write_all(int fd, const void *data, size_t length)
{
    for (const char *next = data; length;) {
        ssize_t written = write(fd, next, length);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            next += written;
            length -= written;
        }
    }
    return true;
}

bool file_write(const char *path, const void *data, size_t length, struct error *err)
{
    struct strbuf aside = {0};
    strbuf_printf(&aside, "%s.%d.tmp", path, gettid());

    int fd = open(aside.data, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool ok = fd >= 0 && write_all(fd, data, length);
    if (fd >= 0 && close(fd) != 0)
        ok = false;
    if (!ok || rename(aside.data, path) != 0) {
        ok = error_errno(err, "cannot write %s", path);
        unlink(aside.data);
    }
    strbuf_free(&aside);
    return ok;
}

bool make_folders(const char *path, struct error *err)
{
    if (is_folder(path))
        return true;

    char *prefix = xstrdup(path);
    int cause = 0; /* of the first failure; those below it only find no parent */
    for (char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (*prefix && mkdir(prefix, 0777) != 0 && errno != EEXIST && !cause)
            cause = errno;
        *slash = '/';
    }
    free(prefix);
    int failure = mkdir(path, 0777) == 0 ? 0 : errno;
    if (!failure || (failure == EEXIST && is_folder(path)))
        return true;
    errno = failure == ENOENT && cause ? cause : failure;
    return error_errno(err, "cannot make the folder %s", path);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

bool remove_tree(const char *path, struct error *err)
{
    if (nftw(path, remove_entry, 32, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT)
        return true;
    return error_errno(err, "cannot remove %s", path);
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool holds_something(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_size > 0 || !S_ISREG(status.st_mode));
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int64_t nanoseconds(struct timespec time)
{
    return ((int64_t)time.tv_sec * 1000000000) + time.tv_nsec;
}

uint64_t file_status(const char *path, int64_t *changed_at)
{
    struct stat status;
    *changed_at = 0;
    if (stat(path, &status) != 0)
        return 0;
    *changed_at = nanoseconds(status.st_ctim);
    int64_t facts[] = {status.st_size, nanoseconds(status.st_mtim), *changed_at,
                       (int64_t)status.st_ino};
    return hash_bytes(0, facts, sizeof facts);
}

int64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds(now);
}

char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (name[0] == '/' || !folder[0])
        return arena_strdup(arena, name);
    return arena_printf(arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

char *path_real(struct arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    if (!real)
        return NULL;
    char *copy = arena_strdup(arena, real);
    free(real);
    return copy;
}

char *path_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return arena_strdup(arena, ".");
    return arena_strndup(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_below(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    if (strncmp(path, folder, length) != 0)
        return NULL;
    if (path[length] == '/')
        return path + length + 1;
    return path[length] ? NULL : path + length;
}
