#include <string.h>

#include "base/file.h"
#include "indexer/pack/pack.h"
#include "indexer/probes.h"

struct merging {
    struct run *run;
    struct map units; /* by key */
    struct strbuf maker, record, plain;

    /* Of the tree in the pack that is being read. */
    struct pack *pack;
    struct places from;
    bool is_same_kind, has_moved;
    struct map probes_ids; /* here, by those in the pack */
    struct map placed;     /* parts that hold a path of the other machine */
    struct arena arena, scratch;
};

static const char *text_of(struct reader *in)
{
    const char *text = get_string(in);
    return text ? text : "";
}

static bool open_pack(struct record_file *file, struct pack *pack, const struct strbuf *maker,
                      struct strbuf *record)
{
    enum record_kind kind;
    if (!records_open(file, pack->path) || !records_next(file, &kind, record))
        return false;
    if (record->length == maker->length && !memcmp(record->data, maker->data, maker->length))
        return true;
    file->problem = record->length < sizeof(uint64_t) ||
                            memcmp(record->data, maker->data, sizeof(uint64_t)) != 0
                        ? "another release of rdmaxref made it"
                        : "it was made with another libclang";
    return false;
}

bool merge_setup(struct run *run, struct error *err)
{
    struct strbuf maker = {0}, record = {0};
    bool is_done = !run->options->packs.count || project_has_setup(run->work_folder);
    if (!is_done && !describe_maker(&maker, err))
        return false;
    for (size_t i = 0; i < run->options->packs.count && !is_done; i++) {
        struct record_file file;
        enum record_kind kind;
        bool is_open = open_pack(&file, &run->options->packs.items[i], &maker, &record);
        while (is_open && !is_done && records_next(&file, &kind, &record) && kind <= RECORD_SETUP)
            is_done =
                kind == RECORD_SETUP && project_load_setup(run->request, run->work_folder, &record);
        records_close(&file);
    }
    strbuf_free(&maker);
    strbuf_free(&record);
    return true;
}

static const char *path_here(struct merging *merging, const char *path, struct arena *arena)
{
    return path_at(&merging->from, &merging->run->places, path, arena);
}

static void begin_tree(struct merging *merging, struct reader *in)
{
    const struct run *run = merging->run;
    merging->is_same_kind = !strcmp(text_of(in), run->project.kind);
    merging->from.root = arena_strdup(&merging->arena, text_of(in));
    merging->from.work_folder = arena_strdup(&merging->arena, text_of(in));
    merging->has_moved = strcmp(merging->from.root, run->places.root) != 0 ||
                         strcmp(merging->from.work_folder, run->places.work_folder) != 0;
    map_free(&merging->probes_ids);
    map_free(&merging->placed);
}

/* As through __FILE__. */
static bool names_other_place(const struct merging *merging, const void *bytes, size_t length)
{
    return merging->has_moved &&
           bytes_name_lost_place(&merging->from, &merging->run->places, bytes, length);
}

static void take_part(struct merging *merging, struct reader *in)
{
    struct cache *cache = &merging->run->cache;
    struct stored_part part = {.id = (int64_t)get_u64(in)};
    part.location = path_here(merging, text_of(in), &merging->scratch);
    part.content = get_u64(in);
    part.links = get_blob(in, &part.links_length);
    part.bytes = get_blob(in, &part.length);
    if (in->damaged || map_find(&cache->parts, part.id) ||
        cache_file(cache, part.location)->content != part.content)
        return;
    if (merging->has_moved && bytes_expand(part.bytes, part.length, &merging->plain) &&
        names_other_place(merging, merging->plain.data, merging->plain.length))
        map_add(&merging->placed, part.id);
    else
        cache_store_part(cache, &part);
}

/* The list of headers that a precompiled one was made from is gone with its shard. */
static bool is_pch_list(struct merging *merging, const char *path)
{
    return path_below(merging->from.work_folder, path) &&
           !strcmp(path_base(path_folder(&merging->scratch, path)), PCH_FOLDER);
}

static void take_probes(struct merging *merging, struct reader *in)
{
    int64_t id = (int64_t)get_u64(in);
    size_t length;
    const void *list = get_blob(in, &length);
    if (!bytes_expand(list, length, &merging->plain))
        return;
    struct probes probes = {0};
    struct delivery moved = {0};
    for (struct probe_cursor at = {&merging->plain}; probes_next(&at);)
        if (!is_pch_list(merging, at.path))
            strmap_put(&probes.paths, path_here(merging, at.path, &merging->scratch),
                       (void *)path_here(merging, at.target, &merging->scratch));
    probes_deliver(&probes, &moved, &merging->scratch);
    map_entry(&merging->probes_ids, id)->number = moved.probes_id;
    parse_cache_put(merging->run->cache.db, CACHED_PROBES, moved.probes_id, moved.probes,
                    moved.probes_length);
}

/* False if the outcome would be another here. */
static bool move_outcome(struct merging *merging, struct outcome *outcome)
{
    bool is_movable = true;
    VEC_EACH (id, &outcome->probes)
        *id = map_entry(&merging->probes_ids, *id)->number;
    if (merging->placed.count)
        VEC_EACH (id, &outcome->parts)
            is_movable = is_movable && !map_find(&merging->placed, *id);
    VEC_EACH (error, &outcome->errors) {
        error->location = path_here(merging, error->location, &merging->run->cache.arena);
        is_movable =
            is_movable && !names_other_place(merging, error->message, strlen(error->message));
    }
    return is_movable;
}

static enum packed_fate take_unit(struct merging *merging, struct run_unit *unit, struct reader *in)
{
    struct run *run = merging->run;
    if (!unit)
        return PACKED_UNKNOWN;
    if (!unit->needs_parse)
        return PACKED_FITS;
    struct outcome outcome = outcome_decode(in, &run->cache.arena);
    if (!move_outcome(merging, &outcome))
        return PACKED_PLACED;
    if (in->damaged || !cache_holds(&run->cache, &outcome))
        return PACKED_OUTDATED;
    cache_store_outcome(&run->cache, unit->key, &outcome);
    unit->outcome = outcome;
    unit->needs_parse = false;
    run->report->units_parsed--;
    run->report->units_merged++;
    return PACKED_FITS;
}

/* Each tree of an update reads the whole pack, and a unit has the best fate that any gives it. */
static void judge_unit(struct merging *merging, struct reader *in, size_t number)
{
    struct pack *pack = merging->pack;
    struct run_unit *unit = map_get(&merging->units, get_u64(in));
    const char *path = text_of(in);
    if (number == pack->units.count)
        VEC_PUSH(&pack->units, (struct packed_unit){xstrdup(path), PACKED_UNKNOWN});
    enum packed_fate fate = take_unit(merging, merging->is_same_kind ? unit : NULL, in);
    if (number < pack->units.count && fate < pack->units.items[number].fate)
        pack->units.items[number].fate = fate;
}

static void merge_pack(struct merging *merging)
{
    struct record_file file;
    enum record_kind kind;
    size_t units = 0;
    bool is_open = open_pack(&file, merging->pack, &merging->maker, &merging->record);
    merging->is_same_kind = false;
    parse_cache_begin(merging->run->cache.db);
    while (is_open && records_next(&file, &kind, &merging->record)) {
        struct reader in = reader_of(merging->record.data, merging->record.length);
        if (kind == RECORD_TREE)
            begin_tree(merging, &in);
        else if (kind == RECORD_UNIT)
            judge_unit(merging, &in, units++);
        else if (kind == RECORD_PART && merging->is_same_kind)
            take_part(merging, &in);
        else if (kind == RECORD_PROBES && merging->is_same_kind)
            take_probes(merging, &in);
        arena_reset(&merging->scratch);
    }
    parse_cache_commit(merging->run->cache.db);
    merging->pack->problem = file.problem;
    records_close(&file);
}

bool merge_units(struct run *run, struct error *err)
{
    struct merging merging = {run};
    if (!run->options->packs.count)
        return true;
    if (!describe_maker(&merging.maker, err))
        return false;
    VEC_EACH (unit, &run->units)
        map_put(&merging.units, unit->key, unit);
    VEC_EACH (pack, &run->options->packs) {
        merging.pack = pack;
        merge_pack(&merging);
    }
    map_free(&merging.units);
    map_free(&merging.probes_ids);
    map_free(&merging.placed);
    strbuf_free(&merging.maker);
    strbuf_free(&merging.record);
    strbuf_free(&merging.plain);
    arena_free(&merging.arena);
    arena_free(&merging.scratch);
    return db_ok(run->cache.db, err);
}

void pack_free(struct pack *pack)
{
    VEC_EACH (unit, &pack->units)
        free(unit->path);
    VEC_FREE(&pack->units);
}
