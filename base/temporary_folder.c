#include "base/temporary_folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

/* Waits until nobody holds the pipe's other end, that is, until we and our workers are gone. */
static void clean_up_after(int pipe_end, const char *folder)
{
    struct error ignored;
    char byte;

    setsid();
    dup2(pipe_end, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    if (read(STDIN_FILENO, &byte, 1) == 0)
        remove_tree(folder, &ignored);
}

/* A grandchild, so that nobody who waits for our children waits for it. */
static void start_cleaner(const char *folder)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    pid_t child = fork();

    if (child == 0) {
        if (fork() == 0)
            clean_up_after(ends[0], folder);
        _exit(0);
    }
    close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
}

const char *make_temporary_folder(struct arena *arena, struct error *err)
{
    const char *parent = getenv("TMPDIR");
    char *folder = path_join(arena, parent && *parent ? parent : "/tmp", "rdmaxref-XXXXXX");

    if (!mkdtemp(folder)) {
        error_errno(err, "cannot make a temporary folder in %s", path_folder(arena, folder));
        return NULL;
    }
    start_cleaner(folder);
    return folder;
}
