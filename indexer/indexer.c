/* The stages of indexing a tree: discover, look up in the cache, parse the rest, publish. */
#include "indexer/indexer.h"

#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "db/tree_writer.h"
#include "indexer/run.h"

/* Readable, and safe whatever the tree is called. */
static char *tree_work_folder(struct db *db, const char *name, struct arena *arena)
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
    return arena_printf(arena, "%s/trees/%s", db_work_folder(arena, db_path(db)), safe);
}

static int64_t unit_key(const struct run *run, const struct unit_command *command)
{
    uint64_t hash = hash_string(hash_number(0, run->request->no_pch), run->project.root);
    hash = hash_string(hash, command->path);
    if (command->link)
        hash = hash_string(hash, command->link);
    VEC_EACH (flag, &command->flags)
        hash = hash_string(hash, *flag);
    return hash_to_id(hash);
}

static void look_up_units(struct run *run)
{
    VEC_EACH (command, &run->project.units) {
        /* A source that is a link is a file of its own. */
        strmap_put(run->naming.real_paths, command->path,
                   (void *)tree_known_path(&run->naming, command->path));
        struct run_unit unit = {.command = command, .key = unit_key(run, command)};
        unit.needs_parse = !cache_find(&run->cache, unit.key, &unit.outcome);
        unit.pch_key = unit.outcome.pch;
        if (unit.needs_parse)
            unit.outcome = (struct outcome){0};
        run->report->units_parsed += unit.needs_parse;
        VEC_PUSH_IN(run->arena, &run->units, unit);
    }
    run->report->units = run->units.count;
    run->report->unreadable_folders = run->project.unreadable_folders.count;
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

static bool run_stages(struct run *run, struct db *db, struct error *err)
{
    look_up_units(run);
    if (run->report->units_parsed && !parse_units(run, err))
        return false;
    count_errors(run);
    if (!publish_tree(run, db, err))
        return false;
    if (run->options->unsaved)
        return true;
    sweep_pchs(run);
    cache_sweep(&run->cache);
    return true;
}

bool index_tree(struct db_update *update, const struct tree_request *request,
                const struct index_options *options, struct arena *arena,
                struct index_report *report, struct error *err)
{
    *report = (struct index_report){0};
    struct run run = {.request = request, .options = options, .arena = arena, .report = report};
    const char *folder = tree_work_folder(update->db, request->name, arena);
    if (!make_folders(folder, err))
        return false;
    run.work_folder = path_real(arena, folder);
    if (!run.work_folder)
        return error_errno(err, "%s", folder);
    run.pch_folder = path_join(arena, run.work_folder, "pch");
    if (!project_discover(request, run.work_folder, options->unsaved, arena, &run.project, err) ||
        !cache_open(&run.cache, run.work_folder, options->unsaved, err))
        return false;

    struct strmap real_paths = {0};
    run.naming = (struct tree_naming){&run.project, &real_paths};
    bool ok = run_stages(&run, update->db, err);
    bool is_damaged = run.cache.is_damaged || db_is_damaged(run.cache.db);
    cache_close(&run.cache);
    strmap_free(&real_paths);
    map_free(&run.current_pchs);
    if (!is_damaged)
        return ok;
    parse_cache_discard(run.work_folder);
    return error_set(err, "the cache in %s was damaged and is now removed; run `index` again",
                     run.work_folder);
}

void index_forget_tree(struct db *db, const char *name)
{
    struct arena arena = {0};
    struct error ignored;
    db_remove_tree(db, db_tree_id_for(db, name));
    remove_tree(tree_work_folder(db, name, &arena), &ignored);
    arena_free(&arena);
}
