/* Runs a tree's build scripts. */
#ifndef INDEXER_DISCOVER_SCRIPT_H
#define INDEXER_DISCOVER_SCRIPT_H

#include "indexer/discover/discover.h"

/* Fails with a message that names the Debian package. */
bool require_program(struct discovery *d, const char *program, const char *package);

struct script {
    const char *purpose; /* completes "cannot ...": "configure the kernel" */
    const char *folder;
    string_vec words;
    bool may_fail;        /* its exit status does not count */
    struct arena *output; /* for what it prints; NULL for the discovery's own */
};

/* Returns all that it printed. On failure that is kept in the work folder, and the error quotes the
 * lines that look like the cause. */
const char *run_script(struct discovery *d, const struct script *script);

/* A list of words in the discovery's arena; the arguments end with NULL. */
string_vec words_of(struct discovery *d, const char *first, ...) __attribute__((sentinel));

#endif
