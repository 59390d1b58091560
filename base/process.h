/* Runs other programs, without a shell. Safe to call from several threads at once. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/error.h"
#include "base/strbuf.h"

/* What is captured of each stream; the rest is read and dropped. */
enum {
    PROCESS_OUTPUT_LIMIT = 512 << 20
};

struct process_request {
    const char *const *argv; /* ends with NULL; argv[0] is looked up in PATH */
    const char *folder;      /* where it runs; NULL for our own */
    /* Changes to our environment, "NAME=value" to set and "NAME" to unset; ends with NULL.
     * May be NULL. */
    const char *const *environment;
    unsigned timeout_seconds; /* 0 for none */
    bool merge_streams;       /* stderr goes to `out` too */
};

/* Starts zeroed, and may be used for one run after another. */
struct process_result {
    struct strbuf out, err;
    int status;     /* the exit status, or 128 plus the signal that ended it */
    bool timed_out; /* killed at the deadline, with all that it started */
};

/* Waits for the program, whose stdin is empty. False only if it could not be started; how it
 * ended is in `result`. It and its children do not outlive us, however we end. */
bool process_run(const struct process_request *request, struct process_result *result,
                 struct error *err);
void process_result_free(struct process_result *result);

/* Whether PATH holds a program of this name. */
bool program_exists(const char *name);

#endif
