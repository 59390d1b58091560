/* Each worker has one socket, over which jobs and answers go as a length and its bytes. Time is
 * limited by the worker's CPU clock, so that a busy machine fails no file. */
#include "indexer/pool.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    CPU_SECONDS = 60,
    STALL_SECONDS = 20, /* without using the CPU, as in reading a FIFO */
    STACK_BYTES = 512 << 20,
    HEAP_BYTES = 256 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
    RETIRE_KIB = 700 << 10,
    MEMORY_MIB = 2048,
    TICK_MS = 250,
};

struct header {
    uint64_t length;
    uint64_t is_last; /* the worker has grown, and ends after this answer */
};

struct worker {
    pid_t pid; /* 0 if there is none */
    int socket;
    bool is_busy;
    double cpu_at_start, cpu_seen;
    unsigned idle_ticks;
};

struct pool {
    const struct pool_client *client;
    struct worker *workers;
    unsigned size, cpu_seconds, stall_seconds;
    struct strbuf message;
    int own_socket; /* in a worker */
};

static bool transfer(int socket, char *bytes, size_t length, bool is_sending)
{
    while (length) {
        ssize_t count =
            is_sending ? send(socket, bytes, length, MSG_NOSIGNAL) : recv(socket, bytes, length, 0);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        bytes += count;
        length -= count;
    }
    return true;
}

static bool send_message(int socket, const struct strbuf *message, bool is_last)
{
    struct header header = {message->length, is_last};
    return transfer(socket, (char *)&header, sizeof header, true) &&
           transfer(socket, message->data, message->length, true);
}

static bool receive_message(int socket, struct strbuf *message, bool *is_last)
{
    struct header header;
    if (!transfer(socket, (char *)&header, sizeof header, false))
        return false;
    *is_last = header.is_last;
    strbuf_truncate(message, 0);
    strbuf_reserve(message, header.length);
    message->length = header.length;
    return transfer(socket, message->data, header.length, false);
}

/* In pages: the size of the address space, or with `field` 1 what is resident. */
static size_t own_memory(int field)
{
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file && !fgets(text, sizeof text, file))
        text[0] = '\0';
    if (file)
        fclose(file);
    char *next = text;
    size_t pages = strtoul(next, &next, 10);
    return (field ? strtoul(next, NULL, 10) : pages) * (size_t)sysconf(_SC_PAGESIZE);
}

static void *serve(void *context)
{
    struct pool *pool = context;
    size_t inherited = own_memory(1);
    struct strbuf job = {0}, answer = {0};
    for (bool is_last = false; !is_last && receive_message(pool->own_socket, &job, &is_last);) {
        struct reader in = reader_of(job.data, job.length);
        strbuf_truncate(&answer, 0);
        pool->client->work(pool->client->context, &in, &answer);
        is_last = own_memory(1) > inherited + ((size_t)RETIRE_KIB << 10);
        if (!send_message(pool->own_socket, &answer, is_last))
            break;
    }
    _exit(0);
}

/* Each unit needs about the memory that the last one freed, and is read all over. So the heap is
 * grown at once, kept, and put on huge pages. Only what is used of it becomes resident. */
static void prepare_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES);
    void *heap = aligned_alloc(HUGE_PAGE_BYTES, HEAP_BYTES);
    if (heap)
        madvise(heap, HEAP_BYTES, MADV_HUGEPAGE);
    free(heap);
}

/* libclang recurses as deep as the code is nested, so it gets a thread with a large stack. */
static _Noreturn void become_worker(struct pool *pool, int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (unsigned i = 0; i < pool->size; i++)
        if (pool->workers[i].pid)
            close(pool->workers[i].socket);
    pool->own_socket = socket;
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    /* Discovery has made flags of these. */
    unsetenv("CPATH");
    unsetenv("C_INCLUDE_PATH");
    /* A crash ends the process: that is safer than going on, and the parent reports it. */
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    rlim_t memory = own_memory(0) + STACK_BYTES + ((rlim_t)MEMORY_MIB << 20);
    setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
    prepare_heap();

    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&thread, &attributes, serve, pool) != 0)
        serve(pool);
    pthread_join(thread, NULL);
    _exit(0);
}

static bool start(struct pool *pool, struct worker *worker, struct error *err)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return error_errno(err, "cannot start a worker");
    fflush(NULL);
    pid_t pid = fork();
    if (pid == 0) {
        close(sockets[0]);
        become_worker(pool, sockets[1]);
    }
    if (pid < 0) {
        error_errno(err, "cannot start a worker");
        close(sockets[0]);
    } else {
        *worker = (struct worker){.pid = pid, .socket = sockets[0]};
    }
    close(sockets[1]);
    return pid > 0;
}

/* Returns its wait status. */
static int stop(struct worker *worker)
{
    int status = 0;
    kill(worker->pid, SIGKILL);
    close(worker->socket);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    *worker = (struct worker){0};
    return status;
}

static double cpu_seconds(const struct worker *worker)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(worker->pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static bool hand_out_jobs(struct pool *pool, struct error *err)
{
    for (unsigned slot = 0; slot < pool->size; slot++) {
        struct worker *worker = &pool->workers[slot];
        strbuf_truncate(&pool->message, 0);
        if (worker->is_busy ||
            !pool->client->next(pool->client->context, slot, !worker->pid, &pool->message))
            continue;
        if (!worker->pid && !start(pool, worker, err))
            return false;
        worker->is_busy = true;
        worker->cpu_at_start = cpu_seconds(worker);
        worker->idle_ticks = 0;
        send_message(worker->socket, &pool->message, false); /* a failure shows in reading */
    }
    return true;
}

static bool collect(struct pool *pool, unsigned slot)
{
    struct worker *worker = &pool->workers[slot];
    const struct pool_client *client = pool->client;
    bool is_last;
    if (receive_message(worker->socket, &pool->message, &is_last)) {
        worker->is_busy = false;
        if (is_last)
            stop(worker);
        struct reader answer = reader_of(pool->message.data, pool->message.length);
        return client->done(client->context, slot, &answer, NULL);
    }

    int status = stop(worker);
    char failure[160];
    snprintf(failure, sizeof failure,
             "the parser died (%s): the code may be nested too deeply or need over %d MB",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "out of memory", MEMORY_MIB);
    return client->done(client->context, slot, NULL, failure);
}

static bool watch(struct pool *pool, unsigned slot)
{
    struct worker *worker = &pool->workers[slot];
    double used = cpu_seconds(worker);
    worker->idle_ticks = used > worker->cpu_seen ? 0 : worker->idle_ticks + 1;
    worker->cpu_seen = used;

    char failure[160];
    if (used - worker->cpu_at_start > pool->cpu_seconds)
        snprintf(failure, sizeof failure,
                 "parsing took over %u s of CPU; RDMAXREF_TIME_LIMIT sets that limit",
                 pool->cpu_seconds);
    else if (worker->idle_ticks * TICK_MS > pool->stall_seconds * 1000)
        snprintf(failure, sizeof failure,
                 "the parser waited for %u s; does the file include a pipe or a device?",
                 pool->stall_seconds);
    else
        return true;
    stop(worker);
    return pool->client->done(pool->client->context, slot, NULL, failure);
}

static int64_t tick_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return ((int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000) / TICK_MS;
}

/* False when all is done. */
static bool wait_for_answers(struct pool *pool, struct pollfd *polled, int64_t *last_tick)
{
    bool any_busy = false;
    for (unsigned slot = 0; slot < pool->size; slot++) {
        const struct worker *worker = &pool->workers[slot];
        polled[slot] = (struct pollfd){worker->is_busy ? worker->socket : -1, POLLIN, 0};
        any_busy |= worker->is_busy;
    }
    if (!any_busy)
        return false;
    poll(polled, pool->size, TICK_MS);

    int64_t tick = tick_now();
    bool goes_on = true;
    for (unsigned slot = 0; slot < pool->size && goes_on; slot++) {
        if (polled[slot].revents)
            goes_on = collect(pool, slot);
        else if (pool->workers[slot].is_busy && tick != *last_tick)
            goes_on = watch(pool, slot);
    }
    *last_tick = tick;
    return goes_on;
}

bool pool_run(const struct pool_client *client, unsigned size, struct error *err)
{
    const char *limit = getenv("RDMAXREF_TIME_LIMIT");
    unsigned seconds = limit ? strtoul(limit, NULL, 10) : 0;
    struct pool pool = {.client = client,
                        .workers = xcalloc(size, sizeof *pool.workers),
                        .size = size,
                        .cpu_seconds = seconds ? seconds : CPU_SECONDS,
                        .stall_seconds = seconds ? seconds : STALL_SECONDS};
    struct pollfd *polled = xcalloc(size, sizeof *polled);
    int64_t last_tick = tick_now();

    bool ok;
    do
        ok = hand_out_jobs(&pool, err);
    while (ok && wait_for_answers(&pool, polled, &last_tick));

    for (unsigned slot = 0; slot < size; slot++)
        if (pool.workers[slot].pid)
            stop(&pool.workers[slot]);
    free(polled);
    free(pool.workers);
    strbuf_free(&pool.message);
    return ok;
}
