#include "indexer/ledger/store.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hash.h"
#include "db/tree_writer.h"
#include "indexer/ledger/ledger.h"
#include "indexer/probes.h"

/* The rows of CACHED_LEDGER. An update writes only the first again. */
enum {
    STATES = 1,
    PATHS
};

/* Binding by link targets needs all units. */
static bool keeps_ledger(const struct run *run)
{
    VEC_EACH (unit, &run->units)
        if (unit->command->target)
            return false;
    return !run->options->unsaved && run->units.count > large_tree_units();
}

uint64_t ledger_setting(const struct run *run)
{
    const struct project *project = &run->project;
    uint64_t hash = hash_number(large_tree_units(), project->has_focus);
    VEC_EACH (unit, &run->units)
        hash = hash_string(hash_number(hash, unit->key), unit->command->directory);
    VEC_EACH (location, &project->other_files)
        hash = hash_string(hash, *location);
    VEC_EACH (file, &project->linked_files)
        hash = hash_string(hash_string(hash, file->location), file->path);
    VEC_EACH (path, &project->focus)
        hash = hash_string(hash, *path);
    return hash_string(hash, run->work_folder);
}

static void put_blob_row(struct run *run, enum cached_blob kind, int64_t id, struct strbuf *bytes)
{
    parse_cache_put(run->cache.db, kind, id, strbuf_text(bytes), bytes->length);
    strbuf_free(bytes);
}

/* Its bytes live in the run's arena. It is `damaged` if there is no such row. */
static struct reader read_row(struct run *run, enum cached_blob kind, int64_t id)
{
    struct strbuf bytes = {0};
    bool is_there = parse_cache_get(run->cache.db, kind, id, &bytes);
    size_t length = bytes.length;
    struct reader in = reader_of(strbuf_finish(&bytes, run->arena), length);
    in.damaged = !is_there;
    return in;
}

static void put_file(struct run *run, const struct tree_file *file)
{
    struct strbuf out = {0};
    uint32_t last = 0;
    put_string(&out, file->location);
    put_varint(&out, file->is_in_focus << 2 | file->uses_focus << 1 | file->is_unanalysed);
    put_varint(&out, file->readers.count);
    VEC_EACH (reader, &file->readers) {
        put_varint(&out, *reader - last);
        last = *reader;
    }
    put_blob_row(run, CACHED_LEDGER_FILE, file->key, &out);
}

const struct tree_file *ledger_file(struct ledger_entries *entries, int64_t key)
{
    struct tree_file *file = map_get(&entries->files, key);
    if (file)
        return file;
    struct arena *arena = entries->run->arena;
    struct reader in = read_row(entries->run, CACHED_LEDGER_FILE, key);
    file = ARENA_NEW(arena, struct tree_file);
    file->key = key;
    file->location = get_string(&in);
    uint64_t bits = get_varint(&in), reader = 0;
    file->is_in_focus = bits & 4;
    file->uses_focus = bits & 2;
    file->is_unanalysed = bits & 1;
    for (size_t left = get_count(&in); left; left--)
        VEC_PUSH_IN(arena, &file->readers, reader += get_varint(&in));
    if (in.damaged || !file->location ||
        (file->readers.count && reader >= entries->run->units.count))
        return NULL;
    map_put(&entries->files, key, file);
    return file;
}

static void put_definitions(struct strbuf *out, const definition_vec *definitions)
{
    put_varint(out, definitions->count);
    VEC_EACH (definition, definitions) {
        put_u64(out, definition->file->key);
        put_varint(out, definition->link.kind);
        put_varint(out, definition->link.symbol ^ definition->link.name);
        put_string(out, definition->link.symbol_name);
        put_varint(out, definition->same_as);
    }
}

static void get_definitions(struct ledger_entries *entries, struct reader *in, symbol_id id,
                            definition_vec *definitions)
{
    for (size_t left = get_count(in); left; left--) {
        struct definition definition = {ledger_file(entries, (int64_t)get_u64(in)), {.name = id}};
        definition.link.kind = get_varint(in) % LINK_KIND_COUNT;
        definition.link.symbol = (symbol_id)get_varint(in) ^ id;
        definition.link.symbol_name = get_string(in);
        definition.same_as = (symbol_id)get_varint(in);
        if (definition.file)
            VEC_PUSH_IN(entries->run->arena, definitions, definition);
        else
            entries->run->cache.is_damaged = true;
    }
}

void ledger_put_name(struct run *run, symbol_id id, const struct name *name)
{
    struct strbuf out = {0};
    if (!name) {
        parse_cache_remove(run->cache.db, CACHED_LEDGER_NAME, id);
        return;
    }
    put_varint(&out, name->is_in_system << 1 | name->is_wanted);
    put_definitions(&out, &name->definitions);
    put_definitions(&out, &name->aliases);
    put_blob_row(run, CACHED_LEDGER_NAME, id, &out);
}

struct name *ledger_name(struct ledger_entries *entries, symbol_id id)
{
    if (!map_add(&entries->asked, id))
        return map_get(&entries->names, id);
    struct reader in = read_row(entries->run, CACHED_LEDGER_NAME, id);
    if (in.damaged)
        return NULL;
    struct name *name = name_for(&entries->names, id, entries->run->arena);
    uint64_t bits = get_varint(&in);
    name->is_in_system = bits & 2;
    name->is_wanted = bits & 1;
    get_definitions(entries, &in, id, &name->definitions);
    get_definitions(entries, &in, id, &name->aliases);
    VEC_EACH (definition, &name->definitions)
        if (definition->same_as)
            ledger_name(entries, definition->same_as);
    return name;
}

void ledger_entries_free(struct ledger_entries *entries)
{
    map_free(&entries->files);
    map_free(&entries->names);
    map_free(&entries->asked);
}

void ledger_begin(struct run *run, const tree_file_vec *files, const struct map *names)
{
    if (!keeps_ledger(run))
        return;
    id_vec ids = {0};
    MAP_EACH (entry, names)
        VEC_PUSH(&ids, (int64_t)entry->key);
    VEC_SORT(&ids, compare_ids);
    parse_cache_begin(run->cache.db);
    parse_cache_remove_ledger(run->cache.db);
    VEC_EACH (file, files)
        put_file(run, *file);
    VEC_EACH (id, &ids)
        ledger_put_name(run, *id, map_get(names, *id));
    parse_cache_commit(run->cache.db);
    VEC_FREE(&ids);
}

void ledger_put_back(struct run *run, const struct ledger *ledger)
{
    struct strbuf out = {0};
    put_u64(&out, ledger->setting);
    put_u64(&out, ledger->rows);
    put_varint(&out, ledger->report.units_with_errors);
    put_varint(&out, ledger->report.units_unanalysed);
    put_string(&out, ledger->report.first_error);
    put_varint(&out, ledger->unparsed.count);
    VEC_EACH (number, &ledger->unparsed)
        put_varint(&out, *number);
    VEC_EACH (file, &ledger->files) {
        put_u64(&out, file->content);
        put_u64(&out, file->status);
    }
    VEC_EACH (folder, &ledger->folders)
        put_varint(&out, folder->status);
    put_blob_row(run, CACHED_LEDGER, STATES, &out);
}

static void put_paths(struct run *run, const struct ledger *ledger)
{
    struct strbuf out = {0};
    put_varint(&out, ledger->lists.count);
    VEC_EACH (id, &ledger->lists)
        put_u64(&out, *id);
    put_varint(&out, ledger->files.count);
    VEC_EACH (file, &ledger->files)
        put_string(&out, file->location);
    put_varint(&out, ledger->folders.count);
    VEC_EACH (folder, &ledger->folders) {
        put_string(&out, folder->path);
        put_blob(&out, folder->probes.data, folder->probes.length);
    }
    put_blob_row(run, CACHED_LEDGER, PATHS, &out);
}

bool ledger_take(struct run *run, struct ledger *ledger)
{
    struct reader states = read_row(run, CACHED_LEDGER, STATES);
    if (states.damaged)
        return false;
    parse_cache_remove(run->cache.db, CACHED_LEDGER, STATES);
    *ledger = (struct ledger){.setting = get_u64(&states)};
    ledger->rows = get_u64(&states);
    ledger->report.units_with_errors = get_varint(&states);
    ledger->report.units_unanalysed = get_varint(&states);
    ledger->report.first_error = get_string(&states);
    for (size_t left = get_count(&states); left; left--)
        VEC_PUSH_IN(run->arena, &ledger->unparsed, (int64_t)get_varint(&states));

    struct reader paths = read_row(run, CACHED_LEDGER, PATHS);
    for (size_t left = get_count(&paths); left; left--)
        VEC_PUSH_IN(run->arena, &ledger->lists, (int64_t)get_u64(&paths));
    for (size_t left = get_count(&paths); left; left--) {
        struct cached_file file = {get_string(&paths), get_u64(&states)};
        file.status = get_u64(&states);
        VEC_PUSH_IN(run->arena, &ledger->files, file);
    }
    for (size_t left = get_count(&paths); left; left--) {
        struct probed_folder folder = {get_string(&paths), .status = get_varint(&states)};
        folder.probes.data = (char *)get_blob(&paths, &folder.probes.length);
        VEC_PUSH_IN(run->arena, &ledger->folders, folder);
    }
    return !states.damaged && !paths.damaged;
}

static int compare_folders(const void *a, const void *b)
{
    return strcmp(((const struct probed_folder *)a)->path, ((const struct probed_folder *)b)->path);
}

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/* What a link leads to can come and go while its folder stays the same. */
static bool folder_holds(struct probed_folder *folder, struct strmap *known)
{
    uint64_t status = settled_status(folder->path);
    if (status && status == folder->status)
        return true;
    for (struct probe_cursor at = {&folder->probes}; probes_next(&at);) {
        if (status == STATUS_ABSENT ? *at.target : !probe_holds(known, at.path, at.target))
            return false;
        if (status != STATUS_ABSENT && at.target != at.path && is_link(at.path))
            status = 0;
    }
    folder->status = status;
    return true;
}

bool ledger_probes_hold(struct ledger *ledger)
{
    struct strmap known = {0};
    bool hold = true;
    VEC_EACH (folder, &ledger->folders)
        hold = hold && folder_holds(folder, &known);
    strmap_free(&known);
    return hold;
}

static bool knows_probe(const struct ledger *ledger, const struct probe_cursor *wanted)
{
    size_t length = path_base(wanted->path) - wanted->path;
    struct strbuf path = {0};
    strbuf_add(&path, wanted->path, length);
    const struct probed_folder *folder =
        VEC_SEARCH(&ledger->folders, &(struct probed_folder){strbuf_text(&path)}, compare_folders);
    strbuf_free(&path);
    for (struct probe_cursor at = {folder ? &folder->probes : &path}; probes_next(&at);)
        if (!strcmp(at.path + length, wanted->path + length))
            return !strcmp(at.target, wanted->target);
    return false;
}

bool ledger_knows_probes(struct run *run, const struct ledger *ledger, const id_vec *lists)
{
    struct strbuf list = {0};
    bool knows = true;
    VEC_EACH (id, lists) {
        if (!knows || VEC_SEARCH(&ledger->lists, id, compare_ids))
            continue;
        knows = cache_read_probes(&run->cache, *id, &list);
        for (struct probe_cursor at = {&list}; knows && probes_next(&at);)
            knows = path_below(run->pch_folder, at.path) || knows_probe(ledger, &at);
    }
    strbuf_free(&list);
    return knows;
}

struct probe_sorter {
    struct map lists, seen;
    struct strmap folders; /* to their numbers, from 1 */
    struct strbuf list, folder;
};

static void sort_probe(struct probe_sorter *sorter, const struct probe_cursor *at,
                       struct ledger *ledger, struct arena *arena)
{
    if (!map_add(&sorter->seen, hash_string(hash_string(0, at->path), at->target)))
        return;
    strbuf_truncate(&sorter->folder, 0);
    strbuf_add(&sorter->folder, at->path, path_base(at->path) - at->path);
    struct strmap_entry *entry = strmap_entry(&sorter->folders, strbuf_text(&sorter->folder));
    if (!entry->number) {
        VEC_PUSH_IN(arena, &ledger->folders, (struct probed_folder){entry->key});
        entry->number = (int64_t)ledger->folders.count;
    }
    probes_append(&ledger->folders.items[entry->number - 1].probes, at->path, at->target);
}

static void sort_probes(struct run *run, struct probe_sorter *sorter, struct ledger *ledger)
{
    VEC_EACH (unit, &run->units)
        VEC_EACH (id, &unit->outcome.probes) {
            if (!map_add(&sorter->lists, *id))
                continue;
            VEC_PUSH_IN(run->arena, &ledger->lists, *id);
            run->cache.is_damaged |= !cache_read_probes(&run->cache, *id, &sorter->list);
            for (struct probe_cursor at = {&sorter->list}; probes_next(&at);)
                sort_probe(sorter, &at, ledger, run->arena);
        }
    VEC_SORT(&ledger->lists, compare_ids);
    VEC_SORT(&ledger->folders, compare_folders);
}

void ledger_finish(struct run *run, const tree_file_vec *files, struct db *db, int64_t tree_id)
{
    if (!keeps_ledger(run))
        return;
    struct ledger ledger = {ledger_setting(run), db_tree_stamp(db, tree_id), *run->report};
    VEC_EACH (unit, &run->units)
        if (!unit->outcome.parts.count)
            VEC_PUSH_IN(run->arena, &ledger.unparsed, unit - run->units.items);
    VEC_EACH (file, files)
        VEC_PUSH_IN(run->arena, &ledger.files, *cache_file(&run->cache, (*file)->location));

    struct probe_sorter sorter = {0};
    sort_probes(run, &sorter, &ledger);
    if (ledger_probes_hold(&ledger)) {
        put_paths(run, &ledger);
        ledger_put_back(run, &ledger);
    }
    VEC_EACH (folder, &ledger.folders)
        strbuf_free(&folder->probes);
    map_free(&sorter.lists);
    map_free(&sorter.seen);
    strmap_free(&sorter.folders);
    strbuf_free(&sorter.list);
    strbuf_free(&sorter.folder);
}
