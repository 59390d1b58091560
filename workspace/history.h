/* An indexed tree as it was at commits of its git repository. Nothing of those is stored.
 *
 * Where a commit differs from the working tree in the text of some sources alone, its index is a
 * draft (workspace/update.h), for which only they are parsed. If a build description differs too,
 * or a source is gone, the commit is checked out and indexed in a temporary folder. */
#ifndef WORKSPACE_HISTORY_H
#define WORKSPACE_HISTORY_H

#include "base/git.h"
#include "query/diff.h"

/* Set the members up to `git`, whose folder is the tree's root. The index should be up to date. */
struct history {
    const char *db_path, *tree;
    unsigned jobs;
    void (*announce)(const char *commit, const char *reason); /* of a checkout, which takes long */
    struct git git;
    const char *temporary_folder;
    unsigned checkouts;
};

struct past_version {
    struct version version;
    struct db *db;
    struct strmap absent, paths;
    const char *own_file; /* the database of a checkout */
};

/* NULL on failure, with the error in the history's `git`. Several may be open at once. */
struct past_version *history_open(struct history *history, const char *commit);
/* Takes NULL too. */
void past_version_close(struct past_version *past);

/* After all its versions. */
void history_close(struct history *history);

#endif
