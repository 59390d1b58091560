/* The file: a checksum, the key, the root and work folder of the time, the inputs, then targets and
 * units. */
#include "indexer/discover/cache.h"

#include <string.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "indexer/discover/walk.h"

enum {
    CACHE_VERSION = 3, /* raise it when the same tree would give other units */
    CACHE_SIZE_LIMIT = 1 << 30,
    CHECKSUM_SIZE = 8,
};

struct input {
    const char *path;
    uint64_t status, content; /* hashes; both 0 if there is no such file */
};

typedef VEC(struct input) input_vec;

struct cache_reader {
    struct reader in;
    struct discovery *d;
    const char *old_root, *old_work_folder;
    bool moved;
    string_vec shared;
};

static uint64_t content_of(const char *path)
{
    struct strbuf text = {0};
    struct error absent;
    uint64_t hash = 0;
    if (file_read(path, CACHE_SIZE_LIMIT, &text, &absent))
        hash = hash_bytes(1, strbuf_text(&text), text.length);
    strbuf_free(&text);
    return hash;
}

/* Units share most of their flags, so each is written once and later by its number, from 1. */
static void put_shared(struct strbuf *out, struct strmap *numbers, const char *text)
{
    struct strmap_entry *entry = strmap_entry(numbers, text);
    put_varint(out, entry->number);
    if (entry->number)
        return;
    entry->number = (int64_t)numbers->count;
    put_string(out, text);
}

static void put_units(struct strbuf *out, const struct project *project)
{
    VEC(const struct link_target *) targets = {0};
    struct map numbers = {0}; /* from 1 */
    VEC_EACH (unit, &project->units) {
        if (unit->target && map_add(&numbers, (uintptr_t)unit->target)) {
            VEC_PUSH(&targets, unit->target);
            map_entry(&numbers, (uintptr_t)unit->target)->number = (int64_t)targets.count;
        }
    }
    put_varint(out, targets.count);
    VEC_EACH (target, &targets) {
        put_string(out, (*target)->name);
        put_varint(out, (*target)->libraries.count);
        VEC_EACH (library, &(*target)->libraries)
            put_varint(out, map_entry(&numbers, (uintptr_t)*library)->number);
    }
    struct strmap shared = {0};
    put_varint(out, project->units.count);
    VEC_EACH (unit, &project->units) {
        put_string(out, unit->path);
        put_shared(out, &shared, unit->directory);
        put_varint(out, map_entry(&numbers, (uintptr_t)unit->target)->number);
        put_varint(out, unit->flags.count);
        VEC_EACH (flag, &unit->flags)
            put_shared(out, &shared, *flag);
    }
    VEC_FREE(&targets);
    strmap_free(&shared);
    map_free(&numbers);
}

static bool write_cache(struct discovery *d, const struct cache *cache, const input_vec *inputs,
                        struct error *err)
{
    struct strbuf body = {0};
    put_u64(&body, hash_number(cache->key, CACHE_VERSION));
    put_string(&body, d->project->root);
    put_string(&body, d->work_folder);
    put_varint(&body, inputs->count);
    VEC_EACH (input, inputs) {
        put_string(&body, input->path);
        put_u64(&body, input->status);
        put_u64(&body, input->content);
    }
    if (cache->holds_units)
        put_units(&body, d->project);

    struct strbuf file = {0};
    put_u64(&file, hash_bytes(0, body.data, body.length));
    strbuf_add(&file, body.data, body.length);
    bool ok =
        file_write(path_join(d->arena, d->work_folder, cache->name), file.data, file.length, err);
    strbuf_free(&body);
    strbuf_free(&file);
    return ok;
}

bool cache_save(struct discovery *d, struct cache *cache)
{
    input_vec inputs = {0};
    sort_unique_strings(&cache->inputs);
    VEC_EACH (path, &cache->inputs) {
        int64_t changed_at;
        struct input input = {*path, file_status(*path, &changed_at)};
        input.content = content_of(*path);
        /* The scripts may have read it before the edit. */
        if (changed_at > cache->checked_at && !path_below(d->work_folder, *path))
            input.status = input.content = 1;
        VEC_PUSH(&inputs, input);
    }
    bool ok = write_cache(d, cache, &inputs, d->err);
    VEC_FREE(&inputs);
    return ok;
}

/* A path, or a flag that holds one. */
static const char *get_relocated(struct cache_reader *r)
{
    const char *text = get_string(&r->in);
    if (!text)
        return "";
    const char *path = r->moved ? strchr(text, '/') : NULL;
    if (!path)
        return text;
    const char *now = r->d->work_folder;
    const char *old = r->old_work_folder;
    if (!path_below(old, path)) {
        now = r->d->project->root;
        old = r->old_root;
    }
    if (!path_below(old, path))
        return text;
    return arena_printf(r->d->arena, "%.*s%s%s", (int)(path - text), text, now, path + strlen(old));
}

/* Sets `touched` if a status is out of date although the content is the same. */
static bool inputs_are_current(struct cache_reader *r, input_vec *inputs, bool *touched)
{
    for (size_t count = get_count(&r->in); count; count--) {
        struct input input = {.path = get_relocated(r)};
        uint64_t saved_status = get_u64(&r->in);
        int64_t changed_at;
        input.content = get_u64(&r->in);
        input.status = file_status(input.path, &changed_at);
        if (input.status != saved_status) {
            if (content_of(input.path) != input.content)
                return false;
            *touched = true;
        }
        VEC_PUSH(inputs, input);
    }
    return !r->in.damaged;
}

static const char *get_shared(struct cache_reader *r)
{
    uint64_t number = get_varint(&r->in);
    if (number)
        return number <= r->shared.count ? r->shared.items[number - 1] : "";
    VEC_PUSH_IN(r->d->arena, &r->shared, get_relocated(r));
    return VEC_LAST(&r->shared);
}

static void get_units(struct cache_reader *r)
{
    struct arena *arena = r->d->arena;
    size_t target_count = get_count(&r->in);
    struct link_target *targets = ARENA_ARRAY(arena, struct link_target, target_count + 1);
    for (size_t i = 1; i <= target_count; i++) {
        targets[i].name = get_string(&r->in);
        for (size_t count = get_count(&r->in); count; count--) {
            uint64_t number = get_varint(&r->in);
            if (number && number <= target_count)
                VEC_PUSH_IN(arena, &targets[i].libraries, &targets[number]);
        }
    }
    for (size_t units = get_count(&r->in); units; units--) {
        struct unit_command unit = {0};
        unit.path = get_relocated(r);
        unit.directory = get_shared(r);
        uint64_t number = get_varint(&r->in);
        unit.target = number && number <= target_count ? &targets[number] : NULL;
        unit.flags.capacity = get_count(&r->in);
        unit.flags.items = ARENA_ARRAY(arena, const char *, unit.flags.capacity);
        while (unit.flags.count < unit.flags.capacity)
            unit.flags.items[unit.flags.count++] = get_shared(r);
        VEC_PUSH_IN(arena, &r->d->project->units, unit);
    }
}

static bool open_cache(struct cache_reader *r, const struct cache *cache)
{
    struct discovery *d = r->d;
    struct strbuf file = {0};
    struct error absent;
    bool ok = file_read(path_join(d->arena, d->work_folder, cache->name), CACHE_SIZE_LIMIT, &file,
                        &absent);
    size_t length = file.length;
    const char *bytes = strbuf_finish(&file, d->arena);
    r->in = reader_of(bytes, length);
    if (!ok || length < CHECKSUM_SIZE ||
        get_u64(&r->in) != hash_bytes(0, bytes + CHECKSUM_SIZE, length - CHECKSUM_SIZE) ||
        get_u64(&r->in) != hash_number(cache->key, CACHE_VERSION))
        return false;
    r->old_root = get_string(&r->in);
    r->old_work_folder = get_string(&r->in);
    if (!r->old_root || !r->old_work_folder)
        return false;
    r->moved = strcmp(r->old_root, d->project->root) != 0 ||
               strcmp(r->old_work_folder, d->work_folder) != 0;
    return true;
}

bool cache_load(struct discovery *d, struct cache *cache)
{
    cache->checked_at = nanoseconds_now();

    struct cache_reader r = {.d = d};
    input_vec inputs = {0};
    bool touched = false;
    bool current = open_cache(&r, cache) && inputs_are_current(&r, &inputs, &touched);
    if (current && cache->holds_units)
        get_units(&r);
    struct error only_slower;
    if (current && (touched || r.moved))
        write_cache(d, cache, &inputs, &only_slower);
    VEC_FREE(&inputs);
    return current;
}

void cache_remove(const struct discovery *d, const struct cache *cache)
{
    unlink(path_join(d->arena, d->work_folder, cache->name));
}

uint64_t hash_source_names(const struct discovery *d, uint64_t seed, bool (*wants)(const char *))
{
    VEC_EACH (path, &d->sources) {
        const char *below = project_path_of(d->project, *path);
        if (wants(*path))
            seed = hash_string(seed, below ? below : *path);
    }
    return hash_number(seed, d->links_hash);
}

uint64_t hash_environment(uint64_t seed, const char *const *names)
{
    for (; *names; names++) {
        const char *value = getenv(*names);
        seed = hash_string(seed, value ? value : "");
    }
    return seed;
}
