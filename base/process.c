/* Each program runs in a process group of its own, led by a keeper: a fork of ours that waits
 * for a pipe to close and then kills the group. So a `make` and all its compilers end at the
 * deadline, on Ctrl-C and even when we are killed, and never go on writing into a work folder. */
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/vec.h"

enum {
    READ_END,
    WRITE_END,
    READ_SIZE = 64 << 10,
    POLL_MILLISECONDS = 100
};

struct child {
    pid_t pid, keeper;
    int lifeline; /* closing it ends the group */
    int out, err; /* -1 at the end of the stream */
};

static void close_and_forget(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool start_keeper(struct child *child)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return false;
    child->keeper = fork();
    if (child->keeper == 0) {
        char byte;
        setpgid(0, 0);
        dup2(ends[READ_END], STDIN_FILENO);
        closefrom(STDIN_FILENO + 1);
        while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
            continue;
        kill(-getpid(), SIGKILL);
        _exit(0);
    }
    close(ends[READ_END]);
    child->lifeline = ends[WRITE_END];
    return child->keeper > 0 && setpgid(child->keeper, child->keeper) == 0;
}

static bool is_changed_by(const char *variable, const char *const *changes)
{
    size_t length = strcspn(variable, "=");
    for (; changes && *changes; changes++) {
        if (strcspn(*changes, "=") == length && !strncmp(*changes, variable, length))
            return true;
    }
    return false;
}

static string_vec changed_environment(const char *const *changes)
{
    string_vec variables = {0};
    for (char **variable = environ; *variable; variable++) {
        if (!is_changed_by(*variable, changes))
            VEC_PUSH(&variables, *variable);
    }
    for (; changes && *changes; changes++) {
        if (strchr(*changes, '='))
            VEC_PUSH(&variables, *changes);
    }
    VEC_PUSH(&variables, NULL);
    return variables;
}

/* Returns 0 or an errno value. */
static int spawn(const struct process_request *request, int out, int err, struct child *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, request->merge_streams ? out : err, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (request->folder)
        posix_spawn_file_actions_addchdir_np(&actions, request->folder);

    sigset_t all_signals;
    sigfillset(&all_signals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setpgroup(&attributes, child->keeper);
    posix_spawnattr_setsigdefault(&attributes, &all_signals);

    string_vec variables = changed_environment(request->environment);
    int failure = posix_spawnp(&child->pid, request->argv[0], &actions, &attributes,
                               (char *const *)request->argv, (char *const *)variables.items);
    VEC_FREE(&variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* False with errno set. */
static bool start(const struct process_request *request, struct child *child)
{
    int out[2] = {-1, -1};
    int err[2] = {-1, -1};
    bool ready = start_keeper(child) && !pipe2(out, O_CLOEXEC) && !pipe2(err, O_CLOEXEC);
    int failure = ready ? spawn(request, out[WRITE_END], err[WRITE_END], child) : errno;
    close_and_forget(&out[WRITE_END]);
    close_and_forget(&err[WRITE_END]);
    child->out = out[READ_END];
    child->err = err[READ_END];
    errno = failure;
    return !failure;
}

static void read_some(int *fd, struct strbuf *text)
{
    char bytes[READ_SIZE];
    ssize_t count = read(*fd, bytes, sizeof bytes);
    if (count > 0 && text->length < PROCESS_OUTPUT_LIMIT)
        strbuf_add(text, bytes, (size_t)count);
    else if (count == 0 || (count < 0 && errno != EINTR))
        close_and_forget(fd);
}

/* False if nothing came within `milliseconds`. */
static bool read_streams(struct child *child, int milliseconds, struct process_result *result)
{
    struct pollfd streams[] = {{child->out, POLLIN}, {child->err, POLLIN}};
    if (poll(streams, COUNT_OF(streams), milliseconds) <= 0)
        return false;
    if (streams[0].revents)
        read_some(&child->out, &result->out);
    if (streams[1].revents)
        read_some(&child->err, &result->err);
    return true;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec / 1e9);
}

static void collect(struct child *child, unsigned timeout_seconds, struct process_result *result)
{
    double deadline = seconds_now() + timeout_seconds;
    int status = 0;
    while (waitpid(child->pid, &status, WNOHANG) == 0) {
        bool streams_open = child->out >= 0 || child->err >= 0;
        read_streams(child, streams_open ? POLL_MILLISECONDS : 1, result);
        if (timeout_seconds && seconds_now() >= deadline) {
            result->timed_out = true;
            kill(-child->keeper, SIGKILL);
            kill(child->pid, SIGKILL);
        }
    }
    /* What it left running must not hold the streams open. */
    kill(-child->keeper, SIGKILL);
    while (read_streams(child, 0, result))
        continue;
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool process_run(const struct process_request *request, struct process_result *result,
                 struct error *err)
{
    strbuf_truncate(&result->out, 0);
    strbuf_truncate(&result->err, 0);
    result->timed_out = false;

    struct child child = {.lifeline = -1};
    bool started = start(request, &child);
    if (started)
        collect(&child, request->timeout_seconds, result);
    else
        error_errno(err, "cannot run %s", request->argv[0]);
    close_and_forget(&child.out);
    close_and_forget(&child.err);
    close_and_forget(&child.lifeline);
    while (child.keeper > 0 && waitpid(child.keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    return started;
}

void process_result_free(struct process_result *result)
{
    strbuf_free(&result->out);
    strbuf_free(&result->err);
}

bool program_exists(const char *name)
{
    if (strchr(name, '/'))
        return is_file(name) && !access(name, X_OK);
    const char *folders = getenv("PATH");
    if (!folders)
        folders = "/bin:/usr/bin";
    struct strbuf path = {0};
    bool found = false;
    while (*folders && !found) {
        size_t length = strcspn(folders, ":");
        strbuf_truncate(&path, 0);
        strbuf_printf(&path, "%.*s%s%s", (int)length, folders, length ? "/" : "", name);
        found = is_file(path.data) && !access(path.data, X_OK);
        folders += length + (folders[length] == ':');
    }
    strbuf_free(&path);
    return found;
}
