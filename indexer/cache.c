#include "indexer/cache.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "fingerprint.h"
#include "indexer/texts.h"

static const char SETTINGS[] = "PRAGMA page_size = 16384; PRAGMA locking_mode = EXCLUSIVE;"
                               "PRAGMA journal_mode = WAL; PRAGMA secure_delete = OFF";
static const char SCHEMA[] =
    "BEGIN;"
    "CREATE TABLE IF NOT EXISTS maker (fingerprint INTEGER);"
    "CREATE TABLE IF NOT EXISTS outcome (key INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS probes (id INTEGER PRIMARY KEY, paths BLOB);"
    "CREATE TABLE IF NOT EXISTS part (id INTEGER PRIMARY KEY, location TEXT, content INTEGER);"
    "CREATE TABLE IF NOT EXISTS part_links (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS part_rows (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE IF NOT EXISTS claim (meaning INTEGER PRIMARY KEY, part_id INTEGER);"
    "COMMIT";

static const char MAKER[] = "SELECT fingerprint FROM maker";
static const char INSERT_MAKER[] = "INSERT INTO maker VALUES (?)";
static const char PARTS[] = "SELECT id, location, content FROM part";
static const char OUTCOME[] = "SELECT bytes FROM outcome WHERE key = ?";
static const char PROBES[] = "SELECT paths FROM probes WHERE id = ?";
static const char PART_ROWS[] = "SELECT bytes FROM part_rows WHERE id = ?";
static const char PART_LINKS[] = "SELECT bytes FROM part_links WHERE id = ?";
static const char CLAIMS[] = "SELECT meaning, part_id FROM claim";
static const char OUTCOME_KEYS[] = "SELECT key FROM outcome";
static const char PROBES_IDS[] = "SELECT id FROM probes";
static const char INSERT_OUTCOME[] = "INSERT OR REPLACE INTO outcome VALUES (?, ?)";
static const char INSERT_PROBES[] = "INSERT OR IGNORE INTO probes VALUES (?, ?)";
static const char INSERT_PART[] = "INSERT INTO part VALUES (?, ?, ?)";
static const char INSERT_LINKS[] = "INSERT INTO part_links VALUES (?, ?)";
static const char INSERT_ROWS[] = "INSERT INTO part_rows VALUES (?, ?)";
static const char INSERT_CLAIM[] = "INSERT OR IGNORE INTO claim VALUES (?, ?)";
static const char DELETE_OUTCOME[] = "DELETE FROM outcome WHERE key = ?";
static const char DELETE_PROBES[] = "DELETE FROM probes WHERE id = ?";
static const char DELETE_PART[] = "DELETE FROM part WHERE id = ?";
static const char DELETE_LINKS[] = "DELETE FROM part_links WHERE id = ?";
static const char DELETE_ROWS[] = "DELETE FROM part_rows WHERE id = ?";

enum verdict {
    HOLDS = 1,
    FAILS
};

static struct cached_file *file_at(struct cache *cache, const char *location)
{
    struct strmap_entry *entry = strmap_entry(&cache->files, location);
    if (!entry->value) {
        struct cached_file *file = ARENA_NEW(&cache->arena, struct cached_file);
        file->location = entry->key;
        entry->value = file;
    }
    return entry->value;
}

static uint64_t content_of(struct cached_file *file)
{
    if (!file->is_checked) {
        struct strbuf text = {0};
        struct error unreadable;
        source_content_read(file->location, &text, &file->content, &unreadable);
        file->is_checked = true;
        strbuf_free(&text);
    }
    return file->content;
}

struct cached_file *cache_file(struct cache *cache, const char *location)
{
    struct cached_file *file = file_at(cache, location);
    content_of(file);
    return file;
}

static void remember_part(struct cache *cache, int64_t id, const char *location, uint64_t content)
{
    struct cached_part part = {id, file_at(cache, location), content, false};
    map_put(&cache->parts, id, arena_copy(&cache->arena, &part, sizeof part));
}

static bool load(struct cache *cache, const char *folder, struct error *err)
{
    *cache = (struct cache){0};
    const char *path = path_join(&cache->arena, folder, "units.db");
    cache->db = db_connect(path, DB_READ_WRITE, err);
    if (!cache->db)
        return false;
    db_script(cache->db, SETTINGS);
    db_script(cache->db, SCHEMA);
    int64_t maker = db_scalar(cache->db, MAKER, "");
    if (!maker)
        db_run(cache->db, INSERT_MAKER, "l", (int64_t)INDEXER_FINGERPRINT);
    else if (maker != INDEXER_FINGERPRINT)
        return error_set(err, "%s was written by another version", path);

    for (struct db_rows *row = db_query(cache->db, PARTS, ""); db_next(row);)
        if (db_text(row, 1))
            remember_part(cache, db_int(row, 0), db_text(row, 1), db_int(row, 2));
    return db_ok(cache->db, err);
}

void cache_discard(const char *folder)
{
    struct arena arena = {0};
    unlink(path_join(&arena, folder, "units.db-wal"));
    unlink(path_join(&arena, folder, "units.db"));
    arena_free(&arena);
}

bool cache_open(struct cache *cache, const char *folder, struct error *err)
{
    if (load(cache, folder, err))
        return true;
    cache_close(cache);
    cache_discard(folder);
    if (load(cache, folder, err))
        return true;
    cache_close(cache);
    return false;
}

void cache_close(struct cache *cache)
{
    db_close(cache->db);
    strmap_free(&cache->files);
    strmap_free(&cache->probed);
    map_free(&cache->parts);
    map_free(&cache->probes);
    map_free(&cache->live);
    VEC_FREE(&cache->claims);
    arena_free(&cache->arena);
    *cache = (struct cache){0};
}

static bool read_blob(struct cache *cache, const char *sql, int64_t id, bool is_compressed,
                      struct strbuf *out)
{
    struct db_rows *row = db_query(cache->db, sql, "l", id);
    if (!db_next(row))
        return false;
    size_t length;
    const void *bytes = db_blob(row, 0, &length);
    strbuf_truncate(out, 0);
    bool ok = !is_compressed || bytes_expand(bytes, length, out);
    if (!is_compressed)
        strbuf_add(out, bytes, length);
    db_stop(row);
    return ok;
}

bool cache_read_part(struct cache *cache, int64_t id, struct strbuf *out)
{
    return read_blob(cache, PART_ROWS, id, true, out);
}

bool cache_read_links(struct cache *cache, int64_t id, struct strbuf *out)
{
    return read_blob(cache, PART_LINKS, id, false, out);
}

static bool probes_hold(struct cache *cache, int64_t id)
{
    struct map_entry *verdict = map_entry(&cache->probes, id);
    if (verdict->number)
        return verdict->number == HOLDS;

    struct strbuf paths = {0};
    bool holds = read_blob(cache, PROBES, id, true, &paths);
    for (size_t at = 0; holds && at < paths.length; at += strlen(paths.data + at) + 1) {
        struct strmap_entry *path = strmap_entry(&cache->probed, paths.data + at);
        if (!path->number)
            path->number = is_file(path->key) ? FAILS : HOLDS;
        holds = path->number == HOLDS;
    }
    strbuf_free(&paths);
    verdict->number = holds ? HOLDS : FAILS;
    return holds;
}

static bool is_current(struct cache *cache, int64_t part_id)
{
    const struct cached_part *part = map_get(&cache->parts, part_id);
    return part && content_of(part->file) == part->content;
}

static void keep(struct cache *cache, int64_t key, const struct outcome *outcome)
{
    map_add(&cache->live, key);
    VEC_EACH (id, &outcome->probes)
        map_add(&cache->live, *id);
    VEC_EACH (id, &outcome->parts) {
        struct cached_part *part = map_get(&cache->parts, *id);
        if (part)
            part->is_live = true;
    }
}

bool cache_find(struct cache *cache, int64_t key, struct outcome *outcome)
{
    struct strbuf bytes = {0};
    bool holds = read_blob(cache, OUTCOME, key, false, &bytes);
    struct reader in = reader_of(bytes.data, bytes.length);
    *outcome = outcome_decode(&in, &cache->arena);
    strbuf_free(&bytes);

    holds = holds && !in.damaged;
    VEC_EACH (id, &outcome->parts)
        holds = holds && is_current(cache, *id);
    VEC_EACH (id, &outcome->probes)
        holds = holds && probes_hold(cache, *id);
    if (holds)
        keep(cache, key, outcome);
    return holds;
}

/* A part may rest on any header of its unit, so one that has changed outdates them all. */
void cache_load_claims(struct cache *cache)
{
    bool hold = true;
    for (struct db_rows *row = db_query(cache->db, CLAIMS, ""); db_next(row);) {
        VEC_PUSH(&cache->claims, (struct claim){db_int(row, 0), db_int(row, 1)});
        hold = hold && is_current(cache, db_int(row, 1));
    }
    MAP_EACH (verdict, &cache->probes)
        hold = hold && verdict->number == HOLDS;
    if (hold)
        return;
    cache->claims.count = 0;
    db_script(cache->db, "DELETE FROM claim");
}

void cache_store(struct cache *cache, int64_t key, const struct delivery *delivery)
{
    struct db *db = cache->db;
    db_script(db, "BEGIN");
    VEC_EACH (part, &delivery->parts) {
        if (!map_find(&cache->parts, part->id)) {
            remember_part(cache, part->id, part->location, part->content);
            db_run(db, INSERT_PART, "lsl", part->id, part->location, (int64_t)part->content);
            db_run(db, INSERT_LINKS, "lb", part->id, part->links, part->links_length);
            db_run(db, INSERT_ROWS, "lb", part->id, part->bytes, part->length);
        }
        if (part->meaning) {
            db_run(db, INSERT_CLAIM, "ll", (int64_t)part->meaning, part->id);
            VEC_PUSH(&cache->claims, (struct claim){part->meaning, part->id});
        }
    }
    db_run(db, INSERT_PROBES, "lb", delivery->probes_id, delivery->probes, delivery->probes_length);

    struct strbuf bytes = {0};
    outcome_encode(&delivery->outcome, &bytes);
    db_run(db, INSERT_OUTCOME, "lb", key, bytes.data, bytes.length);
    strbuf_free(&bytes);
    db_script(db, "COMMIT");
    keep(cache, key, &delivery->outcome);
}

static void sweep_table(struct cache *cache, const char *select, const char *delete)
{
    id_vec dead = {0};
    for (struct db_rows *row = db_query(cache->db, select, ""); db_next(row);)
        if (!map_find(&cache->live, db_int(row, 0)))
            VEC_PUSH(&dead, db_int(row, 0));
    VEC_EACH (id, &dead)
        db_run(cache->db, delete, "l", *id);
    VEC_FREE(&dead);
}

void cache_sweep(struct cache *cache)
{
    db_script(cache->db, "BEGIN");
    sweep_table(cache, OUTCOME_KEYS, DELETE_OUTCOME);
    sweep_table(cache, PROBES_IDS, DELETE_PROBES);
    bool any_dead = false;
    MAP_EACH (entry, &cache->parts) {
        const struct cached_part *part = entry->value;
        if (part->is_live)
            continue;
        any_dead = true;
        db_run(cache->db, DELETE_PART, "l", part->id);
        db_run(cache->db, DELETE_LINKS, "l", part->id);
        db_run(cache->db, DELETE_ROWS, "l", part->id);
    }
    if (any_dead)
        db_script(cache->db, "DELETE FROM claim WHERE part_id NOT IN (SELECT id FROM part)");
    db_script(cache->db, "COMMIT");
}
