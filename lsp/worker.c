#include "lsp/worker.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/vec.h"

struct note_header {
    uint64_t kind, length;
};

static VEC(pid_t) stopped;

void note_send(struct channel *channel, enum note_kind kind, struct strbuf *content)
{
    struct note_header header = {kind, content ? content->length : 0};

    strbuf_add(&channel->output, &header, sizeof header);
    if (content) {
        strbuf_add(&channel->output, strbuf_text(content), content->length);
        strbuf_free(content);
    }
    channel_write(channel);
}

void note_send_text(struct channel *channel, enum note_kind kind, const char *text)
{
    struct strbuf content = {0};

    put_string(&content, text);
    note_send(channel, kind, &content);
}

void note_progress(void *channel, size_t done, size_t total)
{
    struct strbuf content = {0};

    put_varint(&content, done);
    put_varint(&content, total);
    note_send(channel, NOTE_PROGRESS, &content);
}

bool note_take(struct channel *channel, struct note *note)
{
    struct note_header header;
    size_t length;
    const char *input = channel_input(channel, &length);

    if (length < sizeof header)
        return false;
    memcpy(&header, input, sizeof header);
    if (length - sizeof header < header.length)
        return false;
    *note = (struct note){header.kind, reader_of(input + sizeof header, header.length)};
    channel->taken += sizeof header + header.length;
    return true;
}

bool worker_start(struct worker *worker, void (*work)(void *context, struct channel *parent),
                  void *context, struct error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0)
        return error_errno(err, "cannot start a process");

    pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        struct channel channel = {ends[1], ends[1]};
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        stopped.count = 0;
        if (getppid() == parent)
            work(context, &channel);
        channel_flush(&channel);
        _exit(0);
    }
    if (pid < 0) {
        error_errno(err, "cannot start a process");
        close(ends[0]);
    } else {
        *worker = (struct worker){pid, {ends[0], ends[0]}};
    }
    close(ends[1]);
    return pid > 0;
}

void worker_stop(struct worker *worker)
{
    if (!worker->pid)
        return;
    kill(worker->pid, SIGKILL);
    VEC_PUSH(&stopped, worker->pid);
    close(worker->channel.from);
    channel_free(&worker->channel);
    *worker = (struct worker){0};
}

void workers_reap(bool waits)
{
    size_t kept = 0;

    VEC_EACH (pid, &stopped)
        if (waitpid(*pid, NULL, waits ? 0 : WNOHANG) == 0)
            stopped.items[kept++] = *pid;
    stopped.count = kept;
}

struct pollfd worker_poll(const struct worker *worker)
{
    return (struct pollfd){worker->pid ? worker->channel.from : -1,
                           POLLIN | (worker->channel.output.length ? POLLOUT : 0), 0};
}
