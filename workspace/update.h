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
    pack_vec packs;              /* to take units from; each is told what became of them */
    unsigned jobs;
    bool shows_progress; /* on stderr, if that is a terminal */
    /* Leaves the database as it is unless a unit had to be parsed or all had to be analysed anew.
     * Either way, drafts can then rest on the parse cache and on the stored analysis. */
    bool only_if_outdated;
    /* `trees` and `options` count only if the index holds no tree, once it is our turn. */
    bool only_if_new;

    /* Called as each step ends. Any may be NULL. */
    void (*unit_done)(void *context, size_t done, size_t total);
    void (*tree_done)(void *context, const char *name, const struct index_report *report,
                      double seconds);
    /* All but the analysis is then in `db`, and no thread runs: a child of it can lint. */
    void (*indexing_done)(void *context, struct db *db);
    void (*analysis_done)(void *context, double seconds);
    void *context;
};

/* Files that do not parse are no failure: see `tree_done`. */
bool workspace_update(const struct update_request *request, struct error *err);

/* Parses a part of each tree into a pack, and leaves the index as it is. */
bool workspace_shard(const struct update_request *request, struct shard *shard, struct error *err);

/* Updates that ran beside a draft are left in the database's log, which each draft copies. This
 * folds them in. Call it with no workspace open. */
void workspace_empty_log(const char *db_path);

/* For workspace_refresh(): a draft of the index, updated as if `unsaved` were saved. */
struct db *workspace_draft(const struct update_request *request,
                           const struct unsaved_texts *unsaved, struct error *err);

#endif
