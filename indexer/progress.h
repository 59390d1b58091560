/* A progress bar with the time left, on stderr if that is a terminal. */
#ifndef INDEXER_PROGRESS_H
#define INDEXER_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

struct progress {
    const char *label;
    size_t done, total;
    double started, drawn;
    bool is_shown;
};

struct progress progress_begin(const char *label, size_t total, bool quiet);
void progress_step(struct progress *progress);
/* Clears the line. */
void progress_end(struct progress *progress);

double seconds_now(void);

#endif
