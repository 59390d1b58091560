/* Brings the index of some trees up to date, inside the caller's update of the database. */
#ifndef INDEXER_INDEXER_H
#define INDEXER_INDEXER_H

#include "db/update.h"
#include "indexer/project.h"

struct index_options {
    unsigned jobs;
    bool quiet; /* no progress */
    /* If not NULL, `update` must be a draft (db/draft.h): the cache and the precompiled headers are
     * then read, but left as they are. */
    const struct unsaved_texts *unsaved;
    /* Called as each unit that needs it has been parsed. May be NULL. */
    void (*unit_done)(void *context, size_t done, size_t total);
    void *context;
};

/* What happened to one tree. */
struct index_report {
    size_t units, units_parsed, units_with_errors;
    size_t files, unreadable_folders;
    const char *first_error; /* "path:line:column: message", or NULL */
};

/* Files that do not parse are counted in `report` and stored; they are no failure. */
bool index_tree(struct db_update *update, const struct tree_request *request,
                const struct index_options *options, struct arena *arena,
                struct index_report *report, struct error *err);

/* Takes a tree out of the index. */
void index_forget_tree(struct db *db, const char *name);

#endif
