/* In format version 1, a tree's name entered the ids of its files and symbols. This finds their
 * keys. */
#ifndef DB_VERSION1_REKEY_H
#define DB_VERSION1_REKEY_H

#include "db/part.h"

struct rekeying {
    struct map keys;     /* by old id */
    struct part symbols; /* those of the tree, with their keys */
    struct arena arena;
};

void rekey_tree(struct rekeying *rekeying, struct db *old, int64_t old_tree_id);
/* Ids that differ get keys that differ. */
int64_t rekey(const struct rekeying *rekeying, int64_t old_id);
void rekeying_free(struct rekeying *rekeying);

#endif
