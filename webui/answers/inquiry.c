/* With each subject's answers goes the set of symbols that query/ looked at to give them, and a sum
 * of those symbols' hashes. An answer is good while the sum is the same. Whatever could make a
 * question look at a new symbol, such as a new caller, changes the hash of one that it looked at.
 */
#include "webui/answers/inquiry.h"

#include <pthread.h>
#include <string.h>

#include "base/hash.h"
#include "query/watch.h"
#include "webui/kept_file.h"

static const char STORE_NAME[] = "site-answers";
static const uint64_t FOR_EVERY_DRIVER = 1ULL << 63; /* beside a kept id */

struct answer_store {
    const char *folder;
    uint64_t setting;
    struct strbuf loaded;
    struct map inquiries; /* readers into `loaded`, by key */
    struct arena arena;

    pthread_mutex_t lock;
    struct strbuf next;
    bool has_changed, has_failed;
    struct error failure;
};

static uint64_t hash_areas(uint64_t hash, const query_area_vec *areas)
{
    VEC_EACH (area, areas)
        hash = hash_string(hash_string(hash, area->tree->name), area->path);
    return hash_number(hash, areas->count);
}

static uint64_t hash_whole_setting(struct writer *writer)
{
    uint64_t hash = hash_of_setting(writer->query);
    VEC_EACH (driver, &writer->drivers->all)
        hash = hash_areas(hash_string(hash, driver->id), &driver->areas);
    return hash_areas(hash, &writer->drivers->bypasses);
}

struct answer_store *answer_store_open(struct writer *writer)
{
    struct answer_store *store = xcalloc(1, sizeof *store);
    store->folder = writer->request->work_folder;
    store->setting = hash_whole_setting(writer);
    pthread_mutex_init(&store->lock, NULL);
    struct reader in = kept_file_load(store->folder, STORE_NAME, store->setting, &store->loaded);
    while (in.next < in.end && !in.damaged) {
        const uint64_t key = get_u64(&in);
        size_t size;
        const void *bytes = get_blob(&in, &size);
        const struct reader inquiry = reader_of(bytes, size);
        map_put(&store->inquiries, key, arena_copy(&store->arena, &inquiry, sizeof inquiry));
    }
    strbuf_reserve(&store->next, store->loaded.length);
    return store;
}

bool answer_store_close(struct answer_store *store, bool are_sound, struct error *err)
{
    const bool ok = !store->has_failed;
    if (ok && are_sound && store->has_changed)
        kept_file_save(store->folder, STORE_NAME, store->setting, &store->next);
    if (!ok && are_sound)
        *err = store->failure;
    strbuf_free(&store->loaded);
    strbuf_free(&store->next);
    map_free(&store->inquiries);
    arena_free(&store->arena);
    pthread_mutex_destroy(&store->lock);
    free(store);
    return ok;
}

/* What each driver's answers depend on; at 0, what one for all drivers does. */
static uint64_t *sum_hashes(const struct inquiry *inquiry, struct reader ids)
{
    struct writer *writer = inquiry->writer;
    const size_t count = 1 + writer->drivers->all.count;
    uint64_t *sums = ARENA_ARRAY(&writer->scratch, uint64_t, count);
    while (ids.next < ids.end && !ids.damaged) {
        const uint64_t id = get_u64(&ids);
        const struct site_symbol *symbol =
            catalog_symbol(writer->catalog, (int64_t)(id & ~FOR_EVERY_DRIVER));
        if (!symbol)
            continue;
        const bool sees_context = inquiry->sight == SEES_CALLERS || symbol->kind != KIND_FUNCTION;
        sums[id & FOR_EVERY_DRIVER ? 0 : symbol->driver] +=
            hash_number(symbol->key_hash + symbol->definition_hash + symbol->stored_hash + id,
                        sees_context ? symbol->context_hash + symbol->stored_context_hash : 0);
    }
    const uint64_t common = sums[0];
    for (size_t driver = 1; driver < count; driver++) {
        sums[0] += sums[driver];
        sums[driver] += common;
    }
    return sums;
}

struct inquiry inquiry_begin(struct writer *writer, const char *topic, uint64_t subject,
                             enum sight sight)
{
    struct inquiry inquiry = {writer, hash_string(subject, topic), sight};
    const struct reader *kept = map_get(&writer->answers->inquiries, inquiry.key);
    if (!kept)
        return inquiry;
    struct reader in = *kept;
    size_t length;
    const void *ids = get_blob(&in, &length);
    inquiry.old_symbols = reader_of(ids, length);
    inquiry.hashes = sum_hashes(&inquiry, inquiry.old_symbols);
    while (in.next < in.end) {
        struct answer answer = {.title = get_string(&in)};
        answer.hash = get_u64(&in);
        answer.rows = get_string(&in);
        if (in.damaged || !answer.title || !answer.rows)
            break;
        VEC_PUSH_IN(&writer->scratch, &inquiry.old, answer);
    }
    return inquiry;
}

const char *inquiry_answer(struct inquiry *inquiry, const char *title, const struct driver *driver,
                           asker *ask, const void *question)
{
    struct writer *writer = inquiry->writer;
    struct answer answer = {title,
                            driver ? 1 + (uint32_t)(driver - writer->drivers->all.items) : 0};
    VEC_EACH (old, &inquiry->old)
        if (old->hash == inquiry->hashes[answer.driver] && !strcmp(old->title, title))
            answer.rows = old->rows;
    inquiry->has_reused |= answer.rows != NULL;
    if (!answer.rows) {
        inquiry->has_asked = true;
        inquiry->driver = answer.driver;
        query_watch(writer->query, &inquiry->symbols);
        ask(inquiry, question);
        query_watch(writer->query, NULL);
        answer.rows = strbuf_finish(&inquiry->rows, &writer->scratch);
    }
    VEC_PUSH_IN(&writer->scratch, &inquiry->answers, answer);
    return answer.rows;
}

void write_symbol_in_row(struct inquiry *inquiry, struct json_writer *json, const char *key,
                         const struct symbol *symbol)
{
    const struct site_symbol *own =
        symbol ? catalog_symbol(inquiry->writer->catalog, symbol->id) : NULL;
    if (own)
        map_entry(&inquiry->symbols, (uint64_t)own->id)->number |=
            inquiry->driver && own->driver != inquiry->driver;
    write_symbol_key(json, key, own);
}

void inquiry_fail(struct inquiry *inquiry, const struct error *failure)
{
    struct answer_store *store = inquiry->writer->answers;
    pthread_mutex_lock(&store->lock);
    store->has_failed = true;
    store->failure = *failure;
    pthread_mutex_unlock(&store->lock);
}

/* An answer that was reused still depends on the old symbols. */
static void put_symbols(struct inquiry *inquiry, struct strbuf *out)
{
    for (struct reader old = inquiry->old_symbols;
         inquiry->has_reused && old.next < old.end && !old.damaged;) {
        const uint64_t id = get_u64(&old);
        map_entry(&inquiry->symbols, id & ~FOR_EVERY_DRIVER)->number |= id >= FOR_EVERY_DRIVER;
    }
    MAP_EACH (entry, &inquiry->symbols)
        put_u64(out, entry->key | (entry->number ? FOR_EVERY_DRIVER : 0));
}

static void encode(struct inquiry *inquiry, struct strbuf *out)
{
    struct strbuf ids = {0};
    put_symbols(inquiry, &ids);
    const uint64_t *hashes = sum_hashes(inquiry, reader_of(strbuf_text(&ids), ids.length));
    put_blob(out, strbuf_text(&ids), ids.length);
    VEC_EACH (answer, &inquiry->answers) {
        put_string(out, answer->title);
        put_u64(out, hashes[answer->driver]);
        put_string(out, answer->rows);
    }
    strbuf_free(&ids);
}

void inquiry_end(struct inquiry *inquiry)
{
    struct answer_store *store = inquiry->writer->answers;
    const struct reader *kept = map_get(&store->inquiries, inquiry->key);
    struct strbuf bytes = {0};
    if (inquiry->has_asked)
        encode(inquiry, &bytes);
    else if (kept)
        strbuf_add(&bytes, kept->next, (size_t)(kept->end - kept->next));

    pthread_mutex_lock(&store->lock);
    store->has_changed |= inquiry->has_asked;
    put_u64(&store->next, inquiry->key);
    put_blob(&store->next, strbuf_text(&bytes), bytes.length);
    pthread_mutex_unlock(&store->lock);
    strbuf_free(&bytes);
    map_free(&inquiry->symbols);
}
