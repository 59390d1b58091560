/* Building an index, and bringing it up to date: indexing and analysis, whole or not at all. */
#ifndef WORKSPACE_UPDATE_H
#define WORKSPACE_UPDATE_H

#include "indexer/indexer.h"
#include "workspace/trees.h"

struct update_request {
    const char *db_path;
    tree_request_vec trees;      /* none for those that the index holds; a name may be NULL */
    struct tree_options options; /* over each tree's own */
    string_vec forgotten;        /* names of trees to take out */
    string_vec rule_paths;       /* to remember in place of earlier ones; none keeps those */
    unsigned jobs;
    bool shows_progress; /* on stderr, if that is a terminal */

    /* Called as each step ends. Either may be NULL. */
    void (*tree_done)(void *context, const char *name, const struct index_report *report,
                      double seconds);
    void (*analysis_done)(void *context, double seconds);
    void *context;
};

/* Files that do not parse are no failure: see `tree_done`. */
bool workspace_update(const struct update_request *request, struct error *err);

/* For workspace_refresh(): a draft of the index, updated as if `unsaved` were saved. */
struct db *workspace_draft(const char *db_path, const struct unsaved_texts *unsaved, unsigned jobs,
                           struct error *err);

#endif
