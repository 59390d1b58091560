#include "db/parse_cache.h"

#include <unistd.h>

#include "base/file.h"
#include "db/draft.h"

static const char FILE_NAME[] = "units.db";
static const char SETTINGS[] =
    "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF;"
    "PRAGMA wal_autocheckpoint = 4000";
static const char SCHEMA[] =
    "BEGIN;"
    "CREATE TABLE IF NOT EXISTS maker (fingerprint INTEGER);"
    "CREATE TABLE IF NOT EXISTS outcome (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS probes (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS part (id INTEGER PRIMARY KEY, location TEXT, content INTEGER);"
    "CREATE TABLE IF NOT EXISTS part_links (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS part_rows (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS claim (meaning INTEGER PRIMARY KEY, part_id INTEGER);"
    "CREATE TABLE IF NOT EXISTS ledger (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS ledger_file (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS ledger_name (id INTEGER PRIMARY KEY, bytes BLOB);"
    "COMMIT";

#define BLOB_TABLE(name, on_conflict)                                   \
    {"SELECT bytes FROM " name " WHERE id = ?", "SELECT id FROM " name, \
     "INSERT OR " on_conflict " INTO " name " VALUES (?, ?)", "DELETE FROM " name " WHERE id = ?"}

/* Where a second is ignored, the id is a hash of the bytes. */
static const struct {
    const char *get, *ids, *put, *remove;
} BLOBS[CACHED_BLOB_COUNT] = {
    [CACHED_OUTCOME] = BLOB_TABLE("outcome", "REPLACE"),
    [CACHED_PROBES] = BLOB_TABLE("probes", "IGNORE"),
    [CACHED_PART_LINKS] = BLOB_TABLE("part_links", "IGNORE"),
    [CACHED_PART_ROWS] = BLOB_TABLE("part_rows", "IGNORE"),
    [CACHED_LEDGER] = BLOB_TABLE("ledger", "REPLACE"),
    [CACHED_LEDGER_FILE] = BLOB_TABLE("ledger_file", "REPLACE"),
    [CACHED_LEDGER_NAME] = BLOB_TABLE("ledger_name", "REPLACE"),
};

static const char MAKER[] = "SELECT fingerprint FROM maker";
static const char INSERT_MAKER[] = "INSERT INTO maker VALUES (?)";
static const char PARTS[] = "SELECT id, location, content FROM part";
static const char INSERT_PART[] = "INSERT OR REPLACE INTO part VALUES (?, ?, ?)";
static const char DELETE_PART[] = "DELETE FROM part WHERE id = ?";
static const char CLAIMS[] = "SELECT meaning, part_id FROM claim";
static const char INSERT_CLAIM[] = "INSERT OR IGNORE INTO claim VALUES (?, ?)";

static bool prepare(struct db *db, int64_t maker, struct error *err)
{
    db_script(db, SETTINGS);
    db_script(db, SCHEMA);
    int64_t stored = db_scalar(db, MAKER, "");
    if (!stored)
        db_run(db, INSERT_MAKER, "l", maker);
    else if (stored != maker)
        return error_set(err, "%s was written by another version", db_path(db));
    return db_ok(db, err);
}

static struct db *prepared(struct db *db, int64_t maker, struct error *err)
{
    if (db && prepare(db, maker, err))
        return db;
    db_close(db);
    return NULL;
}

static struct db *connect_in(const char *folder, enum db_access access, struct error *err)
{
    struct arena arena = {0};
    struct db *db = db_connect(path_join(&arena, folder, FILE_NAME), access, err);
    arena_free(&arena);
    return db;
}

struct db *parse_cache_open(const char *folder, int64_t maker, struct error *err)
{
    return prepared(connect_in(folder, DB_READ_WRITE, err), maker, err);
}

struct db *parse_cache_draft(const char *folder, int64_t maker, struct error *err)
{
    struct db *stored = connect_in(folder, DB_READ_FROZEN, err);
    struct db *draft = stored ? prepared(db_draft(stored, err), maker, err) : NULL;
    return draft ? draft : prepared(db_connect(":memory:", DB_READ_WRITE, err), maker, err);
}

void parse_cache_discard(const char *folder)
{
    struct arena arena = {0};
    const char *path = path_join(&arena, folder, FILE_NAME);
    unlink(arena_printf(&arena, "%s-wal", path));
    unlink(path);
    arena_free(&arena);
}

void parse_cache_begin(struct db *db)
{
    db_script(db, "BEGIN");
}

void parse_cache_commit(struct db *db)
{
    db_script(db, "COMMIT");
}

bool parse_cache_get(struct db *db, enum cached_blob kind, int64_t id, struct strbuf *out)
{
    struct db_rows *row = db_query(db, BLOBS[kind].get, "l", id);
    if (!db_next(row))
        return false;
    size_t length;
    const void *bytes = db_blob(row, 0, &length);
    strbuf_truncate(out, 0);
    strbuf_add(out, bytes, length);
    db_stop(row);
    return true;
}

void parse_cache_put(struct db *db, enum cached_blob kind, int64_t id, const void *bytes,
                     size_t length)
{
    db_run(db, BLOBS[kind].put, "lb", id, bytes, length);
}

void parse_cache_remove(struct db *db, enum cached_blob kind, int64_t id)
{
    db_run(db, BLOBS[kind].remove, "l", id);
}

void parse_cache_remove_ledger(struct db *db)
{
    db_script(db, "DELETE FROM ledger; DELETE FROM ledger_file; DELETE FROM ledger_name");
}

void parse_cache_keep_only(struct db *db, enum cached_blob kind, const struct map *live)
{
    id_vec dead = {0};
    for (struct db_rows *row = db_query(db, BLOBS[kind].ids, ""); db_next(row);)
        if (!map_find(live, db_int(row, 0)))
            VEC_PUSH(&dead, db_int(row, 0));
    VEC_EACH (id, &dead)
        db_run(db, BLOBS[kind].remove, "l", *id);
    VEC_FREE(&dead);
}

void parse_cache_each_part(struct db *db,
                           void (*visit)(void *context, const struct part_source *source),
                           void *context)
{
    for (struct db_rows *row = db_query(db, PARTS, ""); db_next(row);)
        visit(context, &(struct part_source){db_int(row, 0), db_text(row, 1), db_int(row, 2)});
}

void parse_cache_add_part(struct db *db, const struct part_source *source)
{
    db_run(db, INSERT_PART, "lsl", source->part_id, source->location, (int64_t)source->content);
}

void parse_cache_remove_parts(struct db *db, const id_vec *ids)
{
    VEC_EACH (id, ids) {
        db_run(db, DELETE_PART, "l", *id);
        db_run(db, BLOBS[CACHED_PART_LINKS].remove, "l", *id);
        db_run(db, BLOBS[CACHED_PART_ROWS].remove, "l", *id);
    }
    if (ids->count)
        db_script(db, "DELETE FROM claim WHERE part_id NOT IN (SELECT id FROM part)");
}

void parse_cache_claims(struct db *db, claim_vec *claims)
{
    for (struct db_rows *row = db_query(db, CLAIMS, ""); db_next(row);)
        VEC_PUSH(claims, (struct claim){db_int(row, 0), db_int(row, 1)});
}

void parse_cache_add_claim(struct db *db, struct claim claim)
{
    db_run(db, INSERT_CLAIM, "ll", (int64_t)claim.meaning, claim.part_id);
}

void parse_cache_remove_claims(struct db *db)
{
    db_script(db, "DELETE FROM claim");
}
