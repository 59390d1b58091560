#include "indexer/cache.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "fingerprint.h"
#include "indexer/probes.h"
#include "indexer/texts.h"

enum verdict {
    HOLDS = 1,
    FAILS
};

uint64_t settled_status(const char *path)
{
    /* The coarsest step of a file system's clock, within which a second write would not show. */
    static const int64_t STEP = 2000000000;
    int64_t changed_at;
    uint64_t status = file_status(path, &changed_at);
    return !status ? STATUS_ABSENT : changed_at < nanoseconds_now() - STEP ? status : 0;
}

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

static uint64_t content_of(const struct cache *cache, struct cached_file *file)
{
    if (!file->is_checked) {
        struct strbuf text = {0};
        struct error unreadable;
        bool is_unsaved =
            cache->unsaved && strmap_find(&cache->unsaved->by_location, file->location);
        uint64_t status = is_unsaved ? 0 : settled_status(file->location);
        if (!status || status != file->status)
            source_content_read(cache->unsaved, file->location, &text, &file->content, &unreadable);
        file->status = status;
        file->is_checked = true;
        strbuf_free(&text);
    }
    return file->content;
}

struct cached_file *cache_file(struct cache *cache, const char *location)
{
    struct cached_file *file = file_at(cache, location);
    content_of(cache, file);
    return file;
}

struct cached_file *cache_recall_file(struct cache *cache, struct cached_file recalled)
{
    struct cached_file *file = file_at(cache, recalled.location);
    if (!file->is_checked) {
        file->content = recalled.content;
        file->status = recalled.status;
    }
    content_of(cache, file);
    return file;
}

static void remember_part(void *context, const struct part_source *source)
{
    struct cache *cache = context;
    struct cached_part part = {source->part_id, file_at(cache, source->location), source->content};
    map_put(&cache->parts, part.id, arena_copy(&cache->arena, &part, sizeof part));
}

static bool load(struct cache *cache, const char *folder, const struct project *project,
                 struct error *err)
{
    /* Keys are the same at any place, but what they lead to holds absolute paths. */
    uint64_t maker = hash_string(hash_string(INDEXER_FINGERPRINT, project->root),
                                 project->build_folder ? project->build_folder : "");
    *cache = (struct cache){.unsaved = project->unsaved};
    cache->db =
        (cache->unsaved ? parse_cache_draft : parse_cache_open)(folder, hash_to_id(maker), err);
    if (!cache->db)
        return false;
    parse_cache_each_part(cache->db, remember_part, cache);
    return db_ok(cache->db, err);
}

bool cache_open(struct cache *cache, const char *folder, const struct project *project,
                struct error *err)
{
    if (load(cache, folder, project, err))
        return true;
    cache_close(cache);
    parse_cache_discard(folder);
    if (load(cache, folder, project, err))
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

static bool read_compressed(struct cache *cache, enum cached_blob kind, int64_t id,
                            struct strbuf *out)
{
    struct strbuf packed = {0};
    bool ok = parse_cache_get(cache->db, kind, id, &packed) &&
              bytes_expand(strbuf_text(&packed), packed.length, out);
    strbuf_free(&packed);
    return ok;
}

bool cache_read_part(struct cache *cache, int64_t id, struct strbuf *out)
{
    return read_compressed(cache, CACHED_PART_ROWS, id, out);
}

bool cache_read_links(struct cache *cache, int64_t id, struct strbuf *out)
{
    return parse_cache_get(cache->db, CACHED_PART_LINKS, id, out);
}

bool cache_read_probes(struct cache *cache, int64_t id, struct strbuf *out)
{
    return read_compressed(cache, CACHED_PROBES, id, out);
}

static bool probes_hold(struct cache *cache, int64_t id)
{
    struct map_entry *verdict = map_entry(&cache->probes, id);
    if (verdict->number)
        return verdict->number == HOLDS;

    struct strbuf paths = {0};
    bool holds = cache_read_probes(cache, id, &paths) && probes_still_hold(&paths, &cache->probed);
    strbuf_free(&paths);
    verdict->number = holds ? HOLDS : FAILS;
    return holds;
}

static bool is_current(struct cache *cache, int64_t part_id)
{
    const struct cached_part *part = map_get(&cache->parts, part_id);
    return part && content_of(cache, part->file) == part->content;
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

bool cache_holds(struct cache *cache, const struct outcome *outcome)
{
    bool holds = true;
    VEC_EACH (id, &outcome->parts)
        holds = holds && is_current(cache, *id);
    VEC_EACH (id, &outcome->probes)
        holds = holds && probes_hold(cache, *id);
    return holds;
}

bool cache_read_outcome(struct cache *cache, int64_t key, struct outcome *outcome)
{
    struct strbuf bytes = {0};
    bool is_there = parse_cache_get(cache->db, CACHED_OUTCOME, key, &bytes);
    struct reader in = reader_of(bytes.data, bytes.length);
    *outcome = outcome_decode(&in, &cache->arena);
    strbuf_free(&bytes);
    return is_there && !in.damaged;
}

bool cache_find(struct cache *cache, int64_t key, struct outcome *outcome)
{
    bool holds = cache_read_outcome(cache, key, outcome) && cache_holds(cache, outcome);
    if (holds)
        keep(cache, key, outcome);
    return holds;
}

/* A part may rest on any header of its unit, so one that has changed outdates them all. */
void cache_load_claims(struct cache *cache)
{
    bool hold = true;
    parse_cache_claims(cache->db, &cache->claims);
    VEC_EACH (claim, &cache->claims)
        hold = hold && is_current(cache, claim->part_id);
    MAP_EACH (verdict, &cache->probes)
        hold = hold && verdict->number == HOLDS;
    if (hold)
        return;
    cache->claims.count = 0;
    parse_cache_remove_claims(cache->db);
}

void cache_store_part(struct cache *cache, const struct stored_part *part)
{
    /* A link that now leads to an equal file gives the same part at another location. */
    const struct cached_part *known = map_get(&cache->parts, part->id);
    if (known && !strcmp(known->file->location, part->location))
        return;
    const struct part_source source = {part->id, part->location, part->content};
    remember_part(cache, &source);
    parse_cache_add_part(cache->db, &source);
    parse_cache_put(cache->db, CACHED_PART_LINKS, part->id, part->links, part->links_length);
    parse_cache_put(cache->db, CACHED_PART_ROWS, part->id, part->bytes, part->length);
}

void cache_store_outcome(struct cache *cache, int64_t key, const struct outcome *outcome)
{
    struct strbuf bytes = {0};
    outcome_encode(outcome, &bytes);
    parse_cache_put(cache->db, CACHED_OUTCOME, key, bytes.data, bytes.length);
    strbuf_free(&bytes);
    keep(cache, key, outcome);
}

void cache_store(struct cache *cache, int64_t key, const struct delivery *delivery)
{
    struct db *db = cache->db;
    parse_cache_begin(db);
    VEC_EACH (part, &delivery->parts) {
        cache_store_part(cache, part);
        if (part->meaning) {
            VEC_PUSH(&cache->claims, (struct claim){part->meaning, part->id});
            parse_cache_add_claim(db, VEC_LAST(&cache->claims));
        }
    }
    parse_cache_put(db, CACHED_PROBES, delivery->probes_id, delivery->probes,
                    delivery->probes_length);
    cache_store_outcome(cache, key, &delivery->outcome);
    parse_cache_commit(db);
}

void cache_sweep(struct cache *cache)
{
    id_vec dead = {0};
    MAP_EACH (entry, &cache->parts) {
        const struct cached_part *part = entry->value;
        if (!part->is_live)
            VEC_PUSH(&dead, part->id);
    }
    parse_cache_begin(cache->db);
    parse_cache_keep_only(cache->db, CACHED_OUTCOME, &cache->live);
    parse_cache_keep_only(cache->db, CACHED_PROBES, &cache->live);
    parse_cache_remove_parts(cache->db, &dead);
    parse_cache_commit(cache->db);
    VEC_FREE(&dead);
}
