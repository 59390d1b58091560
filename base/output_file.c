#include "base/output_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0;
}

static bool write_through(const char *path, const struct strbuf *text, struct error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY | O_CLOEXEC, 0666);
    bool ok = fd >= 0 && write_all(fd, text->data, text->length);

    if (fd >= 0 && close(fd) != 0)
        ok = false;
    return ok || error_errno(err, "cannot write %s", path);
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool output_file_write(const char *path, const struct strbuf *text, struct error *err)
{
    struct stat status, output;
    bool exists = stat(path, &status) == 0;

    if (is_standard_output(path) ||
        (exists && fstat(STDOUT_FILENO, &output) == 0 && is_same_file(&status, &output)))
        return (fflush(stdout) == 0 && write_all(STDOUT_FILENO, text->data, text->length)) ||
               error_errno(err, "cannot write the output");
    if (lstat(path, &output) != 0)
        return file_write(path, text->data, text->length, err);
    char *target = exists && S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;
    bool ok =
        target ? file_write(target, text->data, text->length, err) : write_through(path, text, err);

    if (ok && target)
        chmod(target, status.st_mode & ACCESSPERMS);
    free(target);
    return ok;
}
