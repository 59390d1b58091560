/* What a large tree's update would otherwise work out from all of its units: which files and
 * folders they rest on, who reads each file, and who defines each name. It is kept in the cache.
 *
 * With it, an edit that changes no other file's rows costs a stat() of each file and folder, and
 * the edited files' own work. Any other update goes the usual way, and writes the ledger anew. */
#ifndef INDEXER_LEDGER_LEDGER_H
#define INDEXER_LEDGER_LEDGER_H

#include "indexer/publish/files.h"

/* update.c: unless it sets `is_done`, the rows are untouched and the ledger is gone. Some units may
 * have been parsed even so. */
bool update_by_ledger(struct run *run, struct db *db, bool *is_done, struct error *err);

/* store.c: the first after binding, the second once the rows are written. Both do nothing for a
 * tree that keeps no ledger. */
void ledger_begin(struct run *run, const tree_file_vec *files, const struct map *names);
void ledger_finish(struct run *run, const tree_file_vec *files, struct db *db, int64_t tree_id);

#endif
