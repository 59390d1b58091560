/* Brings the index of some trees up to date, inside the caller's update of the database. */
#ifndef INDEXER_INDEXER_H
#define INDEXER_INDEXER_H

#include "db/update.h"
#include "indexer/pack/records.h"
#include "indexer/project.h"

/* What became of a unit that a pack holds. */
enum packed_fate {
    PACKED_FITS,
    PACKED_PLACED,   /* its result holds a path of the machine that parsed it */
    PACKED_OUTDATED, /* a file that it read is not the same here */
    PACKED_UNKNOWN,  /* no unit here has that file and those flags */
    PACKED_FATE_COUNT
};

struct packed_unit {
    char *path;
    enum packed_fate fate;
};

/* A pack to take units from. Set `path`, and end with pack_free(). */
struct pack {
    const char *path;
    const char *problem; /* why it could not be read, or not to its end; or NULL */
    VEC(struct packed_unit) units;
};

typedef VEC(struct pack) pack_vec;

void pack_free(struct pack *pack);

struct index_options {
    unsigned jobs;
    bool quiet; /* no progress */
    /* If not NULL, `update` must be a draft (db/draft.h): the cache and the precompiled headers are
     * then read, but left as they are. */
    const struct unsaved_texts *unsaved;
    pack_vec packs;
    /* Called as each unit that needs it has been parsed. May be NULL. */
    void (*unit_done)(void *context, size_t done, size_t total);
    void *context;
};

/* What happened to one tree. */
struct index_report {
    size_t units, units_parsed, units_merged, units_with_errors;
    size_t units_unanalysed; /* beyond the focus */
    size_t files, unreadable_folders;
    const char *first_error; /* "path:line:column: message", or NULL */
};

/* Files that do not parse are counted in `report` and stored; they are no failure. */
bool index_tree(struct db_update *update, const struct tree_request *request,
                const struct index_options *options, struct arena *arena,
                struct index_report *report, struct error *err);

/* Part `number` of `count`, from 1, on its way into a pack. */
struct shard {
    unsigned number, count;
    const char *pack_path;
    struct record_file file; /* private */
};

/* In place of an update, call index_shard() for each tree between the other two. The database is
 * left alone: shards share the configuration in its work folder, and may run at the same time. */
bool shard_begin(struct shard *shard, struct error *err);
bool index_shard(struct shard *shard, const char *db_path, const struct tree_request *request,
                 const struct index_options *options, struct arena *arena,
                 struct index_report *report, struct error *err);
/* Without `keeps`, the pack stays as it was. */
bool shard_end(struct shard *shard, bool keeps, struct error *err);

/* Takes a tree out of the index. */
void index_forget_tree(struct db *db, const char *name);

#endif
