#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"

enum {
    STACK_SIZE = 256 << 20
};

struct loop {
    void (*work)(void *context, size_t index, unsigned thread);
    void *context;
    size_t count;
    atomic_size_t next;
};

struct runner {
    struct loop *loop;
    unsigned number;
    pthread_t thread;
};

unsigned core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

static void *run(void *argument)
{
    const struct runner *runner = argument;
    struct loop *loop = runner->loop;
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->work(loop->context, index, runner->number);
    return NULL;
}

void parallel_for(size_t count, unsigned threads,
                  void (*work)(void *context, size_t index, unsigned thread), void *context)
{
    struct loop loop = {work, context, count, 0};
    struct runner *runners = xcalloc(threads, sizeof *runners);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);

    unsigned started = 0;
    for (; started < threads && started < count; started++) {
        runners[started] = (struct runner){.loop = &loop, .number = started};
        if (pthread_create(&runners[started].thread, &attributes, run, &runners[started]) != 0)
            break;
    }
    if (!started)
        run(&(struct runner){.loop = &loop});
    while (started)
        pthread_join(runners[--started].thread, NULL);

    pthread_attr_destroy(&attributes);
    free(runners);
}
