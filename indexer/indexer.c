/* The stages of indexing a tree: discover, look up in the cache and in packs, parse the rest,
 * publish. */
#include "indexer/indexer.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "db/tree_writer.h"
#include "indexer/ledger/ledger.h"
#include "indexer/pack/pack.h"
#include "indexer/run.h"

/* Readable, and safe whatever the tree is called. */
static char *tree_work_folder(const char *db_path, const char *name, struct arena *arena)
{
    char *safe = arena_printf(arena, "%.40s", name);
    bool is_changed = name[0] == '.' || strcmp(safe, name) != 0;
    for (char *c = safe; *c; c++) {
        if (!isalnum((unsigned char)*c) && *c != '-' && *c != '.') {
            *c = '_';
            is_changed = true;
        }
    }
    if (is_changed)
        safe = arena_printf(arena, "%s_%08x", safe, (unsigned)hash_string(0, name));
    return arena_printf(arena, "%s/trees/%s", db_work_folder(arena, db_path), safe);
}

/* Units share most of their flags, and `hashes` knows those by their addresses. */
static int64_t unit_key(const struct run *run, const struct unit_command *command,
                        struct map *hashes)
{
    uint64_t hash = hash_number(run->request->no_pch, hash_placeless(&run->places, command->path));
    if (command->link)
        hash = hash_number(hash, hash_placeless(&run->places, command->link));
    VEC_EACH (flag, &command->flags) {
        struct map_entry *known = map_entry(hashes, (uintptr_t)*flag);
        if (!known->number)
            known->number = (int64_t)hash_placeless(&run->places, *flag);
        hash = hash_number(hash, known->number);
    }
    return hash_to_id(hash);
}

static void list_units(struct run *run)
{
    struct map hashes = {0};
    VEC_EACH (command, &run->project.units) {
        /* A source that is a link is a file of its own. */
        strmap_put(run->naming.real_paths, command->path,
                   (void *)tree_known_path(&run->naming, command->path));
        VEC_PUSH_IN(run->arena, &run->units,
                    (struct run_unit){.command = command, .key = unit_key(run, command, &hashes)});
    }
    map_free(&hashes);
    run->report->units = run->units.count;
    run->report->unreadable_folders = run->project.unreadable_folders.count;
}

static void look_up_units(struct run *run)
{
    run->report->units_parsed = 0;
    VEC_EACH (unit, &run->units) {
        if (!unit->is_parsed) {
            unit->needs_parse = !cache_find(&run->cache, unit->key, &unit->outcome);
            unit->pch_key = unit->outcome.pch;
        }
        if (unit->needs_parse)
            unit->outcome = (struct outcome){0};
        run->report->units_parsed += unit->needs_parse || unit->is_parsed;
    }
}

static void count_errors(struct run *run)
{
    VEC_EACH (unit, &run->units) {
        if (!unit->outcome.errors.count || run->report->units_with_errors++)
            continue;
        const struct parse_error *error = unit->outcome.errors.items;
        const char *path;
        tree_path_of(&run->naming, error->location, &path);
        run->report->first_error = error->line
                                       ? arena_printf(run->arena, "%s:%u:%u: %s", path, error->line,
                                                      error->column, error->message)
                                       : arena_printf(run->arena, "%s: %s", path, error->message);
    }
}

static bool gather_outcomes(struct run *run, struct error *err)
{
    look_up_units(run);
    if (!merge_units(run, err) || !parse_units(run, err))
        return false;
    count_errors(run);
    return true;
}

static bool run_stages(struct run *run, struct db *db, struct error *err)
{
    bool is_done;
    if (!update_by_ledger(run, db, &is_done, err))
        return false;
    if (is_done)
        return true;
    if (!gather_outcomes(run, err) || !publish_tree(run, db, err))
        return false;
    if (run->options->unsaved)
        return true;
    sweep_pchs(run);
    cache_sweep(&run->cache);
    return true;
}

static bool discover(struct run *run, const char *db_path, struct error *err)
{
    const char *folder = tree_work_folder(db_path, run->request->name, run->arena);
    *run->report = (struct index_report){0};
    if (!make_folders(folder, err))
        return false;
    run->work_folder = path_real(run->arena, folder);
    if (!run->work_folder)
        return error_errno(err, "%s", folder);
    if (!merge_setup(run, err) ||
        !project_discover(run->request, run->work_folder, run->options->unsaved, run->arena,
                          &run->project, err))
        return false;
    run->places = (struct places){run->project.root, run->work_folder};
    return true;
}

static bool open_cache(struct run *run, const char *folder, struct error *err)
{
    run->cache_folder = folder;
    run->pch_folder = path_join(run->arena, folder, PCH_FOLDER);
    if (!cache_open(&run->cache, folder, &run->project, err))
        return false;
    run->naming = (struct tree_naming){&run->project, ARENA_NEW(run->arena, struct strmap)};
    list_units(run);
    return true;
}

/* False if the cache was damaged. */
static bool close_cache(struct run *run, struct error *err)
{
    bool is_damaged = run->cache.is_damaged || db_is_damaged(run->cache.db);
    cache_close(&run->cache);
    strmap_free(run->naming.real_paths);
    map_free(&run->current_pchs);
    if (!is_damaged)
        return true;
    parse_cache_discard(run->cache_folder);
    return error_set(err, "the cache in %s was damaged and is now removed; run `index` again",
                     run->cache_folder);
}

bool index_tree(struct db_update *update, const struct tree_request *request,
                const struct index_options *options, struct arena *arena,
                struct index_report *report, struct error *err)
{
    struct run run = {.request = request, .options = options, .arena = arena, .report = report};
    if (!discover(&run, db_path(update->db), err) || !open_cache(&run, run.work_folder, err))
        return false;
    bool ok = run_stages(&run, update->db, err);
    return close_cache(&run, err) && ok;
}

bool shard_begin(struct shard *shard, struct error *err)
{
    struct strbuf maker = {0};
    bool ok = describe_maker(&maker, err) && records_create(&shard->file, shard->pack_path, err);
    if (ok)
        records_put(&shard->file, RECORD_MAKER, &maker);
    strbuf_free(&maker);
    return ok;
}

/* The shard's own cache lets it resume if it is killed. Once there is a pack, that serves. */
static bool parse_shard(struct run *run, struct shard *shard, const char *folder, struct error *err)
{
    keep_shard_units(&run->project, shard);
    if (!open_cache(run, folder, err))
        return false;
    bool ok = gather_outcomes(run, err);
    if (ok)
        write_packed_tree(run, &shard->file);
    ok = ok && db_ok(run->cache.db, err);
    if (!close_cache(run, err) || !ok)
        return false;
    if (!shard->file.problem)
        parse_cache_discard(folder);
    return remove_tree(run->pch_folder, err);
}

bool index_shard(struct shard *shard, const char *db_path, const struct tree_request *request,
                 const struct index_options *options, struct arena *arena,
                 struct index_report *report, struct error *err)
{
    struct run run = {.request = request, .options = options, .arena = arena, .report = report};
    struct db_update turn;
    bool ok = db_update_lock(&turn, db_path, err) && discover(&run, db_path, err);
    db_update_abandon(&turn);
    if (!ok)
        return false;

    const char *name =
        arena_printf(arena, "%s/shard-%u-of-%u", run.work_folder, shard->number, shard->count);
    ok = db_update_lock(&turn, name, err) &&
         parse_shard(&run, shard, db_work_folder(arena, name), err);
    db_update_abandon(&turn);
    return ok;
}

bool shard_end(struct shard *shard, bool keeps, struct error *err)
{
    return records_finish(&shard->file, keeps, err);
}

void index_forget_tree(struct db *db, const char *name)
{
    struct arena arena = {0};
    struct error ignored;
    db_remove_tree(db, db_tree_id_for(db, name));
    remove_tree(tree_work_folder(db_path(db), name, &arena), &ignored);
    arena_free(&arena);
}
