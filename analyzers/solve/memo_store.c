/* The file is the memos one after the other, and then their checksum. A task that runs several
 * times, as in a recursion, has several memos: they lie under `key`, `key + 1` and so on. */
#include "analyzers/solve/memo_store.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"

enum {
    SAVES_SURVIVED = 3
};

struct stored_memo {
    struct blob bytes;
    unsigned age; /* in saves; 0 once it has been used */
};

struct memo_store {
    const char *path;
    uint64_t version;
    struct strbuf file;
    pthread_mutex_t lock; /* for all below */
    struct map memos;
    struct arena arena;
    bool has_news;
};

static void read_memos(struct memo_store *store)
{
    size_t length = store->file.length - sizeof(uint64_t);
    struct reader sum = reader_of(store->file.data + length, sizeof(uint64_t));

    if (get_u64(&sum) != hash_bytes(store->version, store->file.data, length))
        return;
    for (struct reader in = reader_of(store->file.data, length); in.next < in.end;) {
        struct stored_memo *memo = ARENA_NEW(&store->arena, struct stored_memo);

        map_put(&store->memos, get_u64(&in), memo);
        memo->age = (unsigned)get_varint(&in) + 1;
        memo->bytes.bytes = get_blob(&in, &memo->bytes.length);
    }
}

static const char *path_for(struct db *db, struct arena *arena)
{
    return path_join(arena, db_work_folder(arena, db_path(db)), "lint-memos");
}

void memo_store_remove(struct db *db)
{
    struct arena arena = {0};

    unlink(path_for(db, &arena));
    arena_free(&arena);
}

struct memo_store *memo_store_load(struct db *db, uint64_t version)
{
    struct memo_store *store = xcalloc(1, sizeof *store);
    struct error ignored;

    store->path = path_for(db, &store->arena);
    store->version = version;
    pthread_mutex_init(&store->lock, NULL);
    if (file_read(store->path, SIZE_MAX / 2, &store->file, &ignored) &&
        store->file.length > sizeof(uint64_t))
        read_memos(store);
    return store;
}

void memo_store_save(struct memo_store *store)
{
    struct strbuf out = {0};
    struct error ignored;

    if (!store->has_news || !make_folders(path_folder(&store->arena, store->path), &ignored))
        return;
    strbuf_reserve(&out, store->file.length + store->arena.allocated);
    MAP_EACH (entry, &store->memos) {
        const struct stored_memo *memo = entry->value;

        if (memo->age > SAVES_SURVIVED)
            continue;
        put_u64(&out, entry->key);
        put_varint(&out, memo->age);
        put_blob(&out, memo->bytes.bytes, memo->bytes.length);
    }
    put_u64(&out, hash_bytes(store->version, out.data, out.length));
    file_write(store->path, out.data, out.length, &ignored);
    strbuf_free(&out);
}

void memo_store_free(struct memo_store *store)
{
    if (!store)
        return;
    pthread_mutex_destroy(&store->lock);
    strbuf_free(&store->file);
    map_free(&store->memos);
    arena_free(&store->arena);
    free(store);
}

struct blob memo_store_find(struct memo_store *store, uint64_t key,
                            bool (*still_holds)(void *context, struct blob memo), void *context)
{
    for (;; key++) {
        pthread_mutex_lock(&store->lock);
        struct stored_memo *memo = map_get(&store->memos, key);
        pthread_mutex_unlock(&store->lock);
        if (!memo)
            return (struct blob){0};
        if (!still_holds(context, memo->bytes))
            continue;
        pthread_mutex_lock(&store->lock);
        memo->age = 0;
        pthread_mutex_unlock(&store->lock);
        return memo->bytes;
    }
}

struct blob memo_store_add(struct memo_store *store, uint64_t key, struct blob memo)
{
    const struct stored_memo *taken;

    pthread_mutex_lock(&store->lock);
    while ((taken = map_get(&store->memos, key)) && !taken->age)
        key++;
    memo.bytes = arena_copy(&store->arena, memo.bytes, memo.length);
    map_put(&store->memos, key,
            arena_copy(&store->arena, &(struct stored_memo){memo}, sizeof(struct stored_memo)));
    store->has_news = true;
    pthread_mutex_unlock(&store->lock);
    return memo;
}
