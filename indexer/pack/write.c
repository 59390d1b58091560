#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "fingerprint.h"
#include "indexer/clang/libclang.h"
#include "indexer/pack/pack.h"

enum {
    HEADER_WEIGHT = 30000 /* a unit's headers cost about as much as so many bytes of its own */
};

struct weighed_unit {
    const char *path; /* the same wherever the tree lies */
    size_t number;
    uint64_t weight;
};

static int compare_paths(const void *left, const void *right)
{
    const struct weighed_unit *a = left, *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : COMPARE(a->number, b->number);
}

/* Neighbours share precompiled headers, so a shard is one stretch of the sorted paths. */
void keep_shard_units(struct project *project, const struct shard *shard)
{
    VEC(struct weighed_unit) units = {0};
    uint64_t total = 0, before = 0;
    VEC_EACH (command, &project->units) {
        struct stat status;
        struct weighed_unit unit = {.number = units.count, .weight = HEADER_WEIGHT};
        tree_path_of(&(struct tree_naming){project}, command->path, &unit.path);
        unit.weight += stat(command->path, &status) == 0 ? status.st_size : 0;
        total += unit.weight;
        VEC_PUSH(&units, unit);
    }
    VEC_SORT(&units, compare_paths);
    VEC_EACH (unit, &units) {
        if (!total || (before + unit->weight / 2) * shard->count / total + 1 != shard->number)
            project->units.items[unit->number].path = NULL;
        before += unit->weight;
    }
    VEC_FREE(&units);

    size_t kept = 0;
    VEC_EACH (command, &project->units)
        if (command->path)
            project->units.items[kept++] = *command;
    project->units.count = kept;
}

bool describe_maker(struct strbuf *out, struct error *err)
{
    if (!libclang_load(err))
        return false;
    CXString version = clang_getClangVersion();
    put_u64(out, INDEXER_FINGERPRINT);
    put_string(out, clang_getCString(version));
    clang_disposeString(version);
    return true;
}

struct packer {
    struct cache *cache;
    struct record_file *file;
    struct map written;
    struct strbuf record, blob;
};

static void put_cached(struct packer *packer, enum cached_blob kind, int64_t id)
{
    packer->cache->is_damaged |= !parse_cache_get(packer->cache->db, kind, id, &packer->blob);
    put_blob(&packer->record, strbuf_text(&packer->blob), packer->blob.length);
}

static void write_sources(struct packer *packer, const struct outcome *outcome)
{
    struct strbuf *record = &packer->record;
    VEC_EACH (id, &outcome->parts) {
        const struct cached_part *part = map_get(&packer->cache->parts, *id);
        if (!part || !map_add(&packer->written, *id))
            continue;
        put_u64(record, *id);
        put_string(record, part->file->location);
        put_u64(record, part->content);
        put_cached(packer, CACHED_PART_LINKS, *id);
        put_cached(packer, CACHED_PART_ROWS, *id);
        records_put(packer->file, RECORD_PART, record);
    }
    VEC_EACH (id, &outcome->probes) {
        if (!map_add(&packer->written, *id))
            continue;
        put_u64(record, *id);
        put_cached(packer, CACHED_PROBES, *id);
        records_put(packer->file, RECORD_PROBES, record);
    }
}

void write_packed_tree(struct run *run, struct record_file *file)
{
    struct packer packer = {&run->cache, file};
    struct strbuf *record = &packer.record;
    put_string(record, run->project.kind);
    put_string(record, run->places.root);
    put_string(record, run->places.work_folder);
    records_put(file, RECORD_TREE, record);
    if (project_save_setup(&run->project, run->work_folder, record))
        records_put(file, RECORD_SETUP, record);

    VEC_EACH (unit, &run->units) {
        if (!unit->outcome.parts.count)
            continue;
        write_sources(&packer, &unit->outcome);
        const char *path;
        tree_path_of(&run->naming, unit->command->path, &path);
        put_u64(record, unit->key);
        put_string(record, path);
        outcome_encode(&unit->outcome, record);
        records_put(file, RECORD_UNIT, record);
    }
    map_free(&packer.written);
    strbuf_free(&packer.record);
    strbuf_free(&packer.blob);
}
