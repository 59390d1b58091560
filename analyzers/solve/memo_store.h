/* The memos of lint's tasks, kept from one run to the next in a file of their own: lint only reads
 * the database. The file is a cache. One that is missing, damaged or from another build counts as
 * empty. Threads can share a store. */
#ifndef ANALYZERS_SOLVE_MEMO_STORE_H
#define ANALYZERS_SOLVE_MEMO_STORE_H

#include "analyzers/blob.h"
#include "db/db.h"

struct memo_store;

NEVER_NULL struct memo_store *memo_store_load(struct db *db, uint64_t version);
void memo_store_remove(struct db *db);
/* Writes the file, if anything is new and its folder can be written. A memo that several saves in
 * a row had no use for is left out. */
void memo_store_save(struct memo_store *store);
void memo_store_free(struct memo_store *store);

/* The memo under `key` that `still_holds`; an empty blob if there is none. */
struct blob memo_store_find(struct memo_store *store, uint64_t key,
                            bool (*still_holds)(void *context, struct blob memo), void *context);
/* Gives the store's copy, which lasts as long as the store. It takes the place of a memo under
 * that key that has not been found or added since the store was loaded. */
struct blob memo_store_add(struct memo_store *store, uint64_t key, struct blob memo);

#endif
