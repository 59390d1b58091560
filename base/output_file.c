#include "base/output_file.h"

#include <fcntl.h>
#include <stdio.h>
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

bool output_file_write(const char *path, const struct strbuf *text, struct error *err)
{
    struct stat status;

    if (is_standard_output(path))
        return (fflush(stdout) == 0 && write_all(STDOUT_FILENO, text->data, text->length)) ||
               error_errno(err, "cannot write the output");
    if (lstat(path, &status) != 0)
        return file_write(path, text->data, text->length, err);
    /* A link may stand for an open file, whose reader would not see one that took its name. */
    if (!S_ISREG(status.st_mode))
        return write_through(path, text, err);
    if (!file_write(path, text->data, text->length, err))
        return false;
    chmod(path, status.st_mode & ACCESSPERMS);
    return true;
}
