#include "indexer/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30
};

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void draw(struct progress *progress, double now)
{
    size_t filled = progress->done * BAR_WIDTH / progress->total;
    fprintf(stderr, "\r%.20s [", progress->label);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        fputc(i < filled ? '#' : '.', stderr);
    fprintf(stderr, "] %zu/%zu", progress->done, progress->total);
    if (progress->done) {
        double each = (now - progress->started) / (double)progress->done;
        unsigned left = (unsigned)(each * (double)(progress->total - progress->done)) + 1;
        fprintf(stderr, ", %u:%02u left", left / 60, left % 60);
    }
    fputs("\033[K", stderr);
    progress->drawn = now;
}

struct progress progress_begin(const char *label, size_t total, bool quiet)
{
    struct progress progress = {.label = label,
                                .total = total,
                                .started = seconds_now(),
                                .is_shown = total && !quiet && isatty(STDERR_FILENO)};
    if (progress.is_shown)
        draw(&progress, progress.started);
    return progress;
}

void progress_step(struct progress *progress)
{
    progress->done++;
    double now = seconds_now();
    if (progress->is_shown && now - progress->drawn > 0.1)
        draw(progress, now);
}

void progress_end(struct progress *progress)
{
    if (progress->is_shown)
        fputs("\r\033[K", stderr);
}
