/* The ledger as it is stored. */
#ifndef INDEXER_LEDGER_STORE_H
#define INDEXER_LEDGER_STORE_H

#include "indexer/publish/files.h"

/* The paths in one folder at which headers were looked for. While its status holds, so do they. */
struct probed_folder {
    const char *path;
    struct strbuf probes; /* a list as in indexer/probes.h; it is not ours to free */
    uint64_t status;      /* settled_status(), or 0 */
};

/* All but the entries of single files and names. It lives in the run's arena. */
struct ledger {
    uint64_t setting; /* ledger_setting() */
    uint64_t rows;    /* db_tree_stamp() */
    struct index_report report;
    id_vec unparsed; /* the numbers of the units that have no result, and are tried in each run */
    id_vec lists;    /* the ids of the lists of probes that `folders` were made from, sorted */
    VEC(struct cached_file) files;
    VEC(struct probed_folder) folders;
};

/* Changes with the units, their flags, the other files and the focus. */
uint64_t ledger_setting(const struct run *run);

/* Takes the ledger out of the cache, so that a run that is killed leaves none. False if there is
 * none. */
bool ledger_take(struct run *run, struct ledger *ledger);
/* Its lists of paths must be the same as when it was taken. */
void ledger_put_back(struct run *run, const struct ledger *ledger);

/* False if a probe leads elsewhere now. Renews the folders' statuses. */
bool ledger_probes_hold(struct ledger *ledger);

/* Whether it has all the probes of these lists, but for those of our own precompiled headers. */
bool ledger_knows_probes(struct run *run, const struct ledger *ledger, const id_vec *lists);

/* Entries are read as they are needed. Zeroed but for `run`, it is ready. */
struct ledger_entries {
    struct run *run;
    struct map files; /* by key */
    struct map names; /* as bind_file() takes them */
    struct map asked;
};

/* With its location, readers and place in the focus; NULL if the ledger lacks it. */
const struct tree_file *ledger_file(struct ledger_entries *entries, int64_t key);
/* Brings the name into `names`, with those that its definitions stand for. NULL if it has none. */
struct name *ledger_name(struct ledger_entries *entries, symbol_id id);
/* NULL takes it out. */
void ledger_put_name(struct run *run, symbol_id id, const struct name *name);
void ledger_entries_free(struct ledger_entries *entries);

#endif
