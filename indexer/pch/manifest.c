#include "indexer/pch/manifest.h"

#include <inttypes.h>
#include <string.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/hash.h"

char *pch_file(struct arena *arena, const char *folder, int64_t key, const char *suffix)
{
    return arena_printf(arena, "%s/%016" PRIx64 "%s", folder, (uint64_t)key, suffix);
}

uint32_t manifest_size(const struct pch_manifest *manifest)
{
    return manifest ? manifest->first + manifest->headers.count : 0;
}

const struct pch_header *manifest_header(const struct pch_manifest *manifest, uint32_t number)
{
    while (number < manifest->first)
        manifest = manifest->parent;
    return &manifest->headers.items[number - manifest->first];
}

bool manifest_find(const struct pch_manifest *manifest, const char *location, uint32_t *number)
{
    for (; manifest; manifest = manifest->parent) {
        const struct map_entry *entry = map_find(&manifest->numbers, (uintptr_t)location);
        if (entry) {
            *number = entry->number;
            return true;
        }
    }
    return false;
}

bool is_linked_otherwise(const struct pch_header *header, struct unit *unit, const char *name)
{
    return header->folder && header->folder != folder_of_name(unit, name);
}

static size_t first_mention(const mention_vec *all, int64_t name)
{
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all->items[middle].name < name)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void manifest_mentions(const struct pch_manifest *manifest, int64_t name, mention_vec *found)
{
    for (found->count = 0; manifest; manifest = manifest->parent) {
        const mention_vec *all = &manifest->mentions;
        for (size_t i = first_mention(all, name); i < all->count && all->items[i].name == name; i++)
            VEC_PUSH(found, all->items[i]);
    }
}

bool manifest_has(const struct pch_manifest *manifest, int64_t name, enum mention_flag flag)
{
    for (; manifest; manifest = manifest->parent) {
        const mention_vec *all = &manifest->mentions;
        for (size_t i = first_mention(all, name); i < all->count && all->items[i].name == name; i++)
            if (all->items[i].flags & flag)
                return true;
    }
    return false;
}

static void put_strings(struct strbuf *out, const string_vec *strings)
{
    put_varint(out, strings->count);
    VEC_EACH (string, strings)
        put_string(out, *string);
}

static void get_strings(struct reader *in, string_vec *strings, struct arena *arena)
{
    for (size_t left = get_count(in); left; left--)
        VEC_PUSH_IN(arena, strings, arena_strdup(arena, get_string(in)));
}

/* The file never leaves this machine, so arrays are stored as they lie in memory. */
#define PUT_ARRAY(out, vec) put_blob(out, (vec)->items, (vec)->count * sizeof *(vec)->items)
#define GET_ARRAY(in, vec, arena) \
    ((vec)->items = get_array(in, &(vec)->count, sizeof *(vec)->items, arena))

static void *get_array(struct reader *in, size_t *count, size_t item_size, struct arena *arena)
{
    size_t length;
    const void *bytes = get_blob(in, &length);
    *count = length / item_size;
    return length ? arena_copy(arena, bytes, length) : NULL;
}

static void put_tables(const struct pch_manifest *manifest, struct strbuf *out)
{
    put_varint(out, manifest->headers.count);
    VEC_EACH (header, &manifest->headers) {
        put_string(out, header->location);
        put_string(out, header->folder);
        put_u64(out, header->part_id);
        PUT_ARRAY(out, &header->includes);
        PUT_ARRAY(out, &header->needs);
        PUT_ARRAY(out, &header->precedes);
        PUT_ARRAY(out, &header->overrides);
        put_varint(out, header->is_system);
        put_varint(out, header->is_unusable);
    }
    PUT_ARRAY(out, &manifest->forced);
    PUT_ARRAY(out, &manifest->mentions);
    put_varint(out, manifest->lookups.count);
    VEC_EACH (lookup, &manifest->lookups) {
        put_string(out, lookup->name);
        put_varint(out, lookup->header);
    }
    put_varint(out, manifest->cleanups.count);
    STRMAP_EACH (entry, &manifest->cleanups) {
        put_string(out, entry->key);
        put_u64(out, entry->number);
    }
    put_strings(out, &manifest->flags);
    put_strings(out, &manifest->plain_macros);
}

static void get_tables(struct pch_manifest *manifest, struct reader *in, struct pch_shelf *shelf)
{
    struct arena *arena = &shelf->arena;
    for (size_t left = get_count(in); left; left--) {
        struct pch_header header = {.location = tree_known_path(shelf->tree, get_string(in))};
        const char *folder = get_string(in);
        header.folder = folder ? tree_known_path(shelf->tree, folder) : NULL;
        header.part_id = (int64_t)get_u64(in);
        GET_ARRAY(in, &header.includes, arena);
        GET_ARRAY(in, &header.needs, arena);
        GET_ARRAY(in, &header.precedes, arena);
        GET_ARRAY(in, &header.overrides, arena);
        header.is_system = get_varint(in);
        header.is_unusable = get_varint(in);
        map_entry(&manifest->numbers, (uintptr_t)header.location)->number = manifest_size(manifest);
        VEC_PUSH_IN(arena, &manifest->headers, header);
    }
    GET_ARRAY(in, &manifest->forced, arena);
    GET_ARRAY(in, &manifest->mentions, arena);
    for (size_t left = get_count(in); left; left--) {
        const char *name = arena_strdup(arena, get_string(in));
        VEC_PUSH_IN(arena, &manifest->lookups, (struct pch_lookup){name, get_varint(in)});
    }
    for (size_t left = get_count(in); left; left--) {
        struct strmap_entry *entry = strmap_entry(&manifest->cleanups, get_string(in));
        entry->number = (int64_t)get_u64(in);
    }
    get_strings(in, &manifest->flags, arena);
    get_strings(in, &manifest->plain_macros, arena);
}

bool manifest_save(const struct pch_manifest *manifest, const char *folder, struct error *err)
{
    struct strbuf out = {0};
    put_u64(&out, manifest->stamp);
    put_u64(&out, manifest->probes_id);
    put_u64(&out, manifest->parent ? manifest->parent->key : 0);
    put_u64(&out, manifest->parent ? manifest->parent->stamp : 0);
    put_tables(manifest, &out);
    put_u64(&out, hash_bytes(0, out.data, out.length));

    struct arena arena = {0};
    bool ok =
        file_write(pch_file(&arena, folder, manifest->key, ".manifest"), out.data, out.length, err);
    arena_free(&arena);
    strbuf_free(&out);
    return ok;
}

static bool is_whole(const struct strbuf *bytes)
{
    if (bytes->length < sizeof(uint64_t))
        return false;
    size_t length = bytes->length - sizeof(uint64_t);
    struct reader checksum = reader_of(bytes->data + length, sizeof(uint64_t));
    return get_u64(&checksum) == hash_bytes(0, bytes->data, length);
}

static struct pch_manifest *decode(struct pch_shelf *shelf, int64_t key, const struct strbuf *bytes)
{
    struct reader in = reader_of(bytes->data, bytes->length);
    struct pch_manifest *manifest = ARENA_NEW(&shelf->arena, struct pch_manifest);
    manifest->key = key;
    manifest->path = pch_file(&shelf->arena, shelf->folder, key, ".pch");
    manifest->stamp = get_u64(&in);
    manifest->probes_id = (int64_t)get_u64(&in);
    int64_t parent_key = (int64_t)get_u64(&in);
    uint64_t parent_stamp = get_u64(&in);
    manifest->parent = manifest_load(shelf, parent_key);
    if (parent_key && (!manifest->parent || manifest->parent->stamp != parent_stamp))
        return NULL;
    manifest->first = manifest_size(manifest->parent);
    get_tables(manifest, &in, shelf);
    return manifest;
}

const struct pch_manifest *manifest_load(struct pch_shelf *shelf, int64_t key)
{
    struct pch_manifest *manifest = map_get(&shelf->manifests, key);
    if (manifest || !key)
        return manifest;
    struct strbuf bytes = {0};
    struct error missing;
    if (file_read(pch_file(&shelf->arena, shelf->folder, key, ".manifest"), INT32_MAX, &bytes,
                  &missing) &&
        is_whole(&bytes))
        manifest = decode(shelf, key, &bytes);
    strbuf_free(&bytes);
    map_put(&shelf->manifests, key, manifest);
    return manifest;
}
