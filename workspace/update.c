#include "workspace/update.h"

#include "analyzers/analyze.h"
#include "base/file.h"
#include "db/draft.h"
#include "db/flow_writer.h"
#include "db/rule_files.h"
#include "db/snapshot.h"
#include "db/trees.h"
#include "indexer/progress.h"
#include "workspace/modules.h"
#include "workspace/upgrade.h"

struct updating {
    const struct update_request *request;
    const struct unsaved_texts *unsaved;
    struct db_update update;
    struct shard *shard; /* in place of `update`, or NULL */
    tree_request_vec trees;
    bool has_news; /* a unit was parsed, or another build or other rules had made the analysis */
    struct arena arena;
    struct error *err;
};

static bool choose_trees(struct updating *updating)
{
    const struct update_request *request = updating->request;
    struct db *db = updating->update.db;
    struct arena *arena = &updating->arena;
    VEC_EACH (name, &request->forgotten) {
        if (!db_tree_named(db, *name, arena))
            return error_set(updating->err, "%s has no tree '%s'", db_path(db), *name);
        index_forget_tree(db, *name);
    }
    tree_request_vec *trees = &updating->trees;
    if (request->only_if_new && db_trees(db, arena).count)
        return add_stored_trees(db, trees, arena, updating->err);
    VEC_EACH (tree, &request->trees)
        VEC_PUSH_IN(arena, trees, *tree);
    if ((!request->forgotten.count || trees->count) &&
        !settle_trees(db, &request->options, trees, arena, updating->err))
        return false;
    return !updating->update.is_repair ||
           (add_stored_trees(db, trees, arena, updating->err) &&
            (trees->count || error_set(updating->err, "name a tree: rdmaxref index TREE")));
}

static bool index_trees(struct updating *updating)
{
    const struct update_request *request = updating->request;
    struct index_options options = {.jobs = request->jobs,
                                    .quiet = !request->shows_progress,
                                    .unsaved = updating->unsaved,
                                    .packs = request->packs,
                                    .unit_done = request->unit_done,
                                    .context = request->context};
    VEC_EACH (tree, &updating->trees) {
        struct arena arena = {0};
        struct index_report report;
        double started = seconds_now();
        if (!take_project_flags(tree, request->options.project, &updating->arena, updating->err))
            return false;
        bool ok = updating->shard ? index_shard(updating->shard, request->db_path, tree, &options,
                                                &arena, &report, updating->err)
                                  : index_tree(&updating->update, tree, &options, &arena, &report,
                                               updating->err);
        updating->has_news |= report.units_parsed + report.units_merged > 0;
        if (ok && request->tree_done)
            request->tree_done(request->context, tree->name, &report, seconds_now() - started);
        arena_free(&arena);
        if (!ok)
            return false;
    }
    return true;
}

static bool analyse(struct updating *updating, const struct model *model)
{
    const struct update_request *request = updating->request;
    double started = seconds_now();
    struct db *db = updating->update.db;
    int64_t version = flow_state(db, "version");
    db_update_release_memory(&updating->update);
    if (request->indexing_done)
        request->indexing_done(request->context, db);
    if (!analyze_program(db, model, request->jobs, updating->err))
        return false;
    updating->has_news |= flow_state(db, "version") != version;
    if (request->analysis_done)
        request->analysis_done(request->context, seconds_now() - started);
    return true;
}

static bool is_needless(const struct updating *updating)
{
    return updating->request->only_if_outdated && !updating->has_news &&
           !updating->update.is_repair;
}

/* The rules are read first, so that a mistake in them shows before the long part. */
static bool run_steps(struct updating *updating)
{
    struct db *db = updating->update.db;
    struct model *model = NULL;
    if (choose_trees(updating) &&
        rule_paths_remember(db, &updating->request->rule_paths, updating->err))
        model = model_for_index(db, NULL, MODEL_FOR_ANALYSIS, updating->err);
    bool ok = model && index_trees(updating) && bind_modules(db, updating->err) &&
              analyse(updating, model);
    model_free(model);
    arena_free(&updating->arena);
    return ok;
}

static bool names_trees(const struct update_request *request, struct error *err)
{
    return request->trees.count || is_file(request->db_path) ||
           error_set(err, "%s: no index to update; name a tree: rdmaxref index TREE",
                     request->db_path);
}

static bool update_checking(const struct update_request *request, enum page_check check,
                            struct error *err)
{
    struct updating updating = {.request = request, .err = err};
    if (!db_update_begin_repairing(&updating.update, request->db_path, check, err))
        return false;
    bool ok = run_steps(&updating);
    /* A command that met damage has sent the user here, and then no source has changed. */
    if (updating.update.is_unchecked && (db_is_damaged(updating.update.db) ||
                                         (ok && !updating.has_news && !request->only_if_outdated &&
                                          !db_update_check_pages(&updating.update)))) {
        db_update_abandon(&updating.update);
        return update_checking(request, CHECK_ALWAYS, err);
    }
    if (ok && !is_needless(&updating))
        return db_update_commit(&updating.update, err);
    db_update_abandon(&updating.update);
    return ok;
}

bool workspace_update(const struct update_request *request, struct error *err)
{
    return names_trees(request, err) && update_checking(request, CHECK_IF_SMALL, err);
}

/* The index gives the trees their names and options, as it will when the packs are merged. */
static bool choose_shard_trees(struct updating *updating)
{
    const char *path = updating->request->db_path;
    bool is_stored = holds_something(path);
    if (is_stored)
        updating->update =
            (struct db_update){open_upgraded(path, false, updating->err), .lock = -1};
    else if (!db_update_begin(&updating->update, ":memory:", updating->err))
        return false;
    bool ok = updating->update.db && choose_trees(updating);
    db_update_abandon(&updating->update);
    return ok;
}

bool workspace_shard(const struct update_request *request, struct shard *shard, struct error *err)
{
    struct updating updating = {.request = request, .shard = shard, .err = err};
    bool ok = names_trees(request, err) && choose_shard_trees(&updating) && shard_begin(shard, err);
    if (ok) {
        ok = index_trees(&updating);
        ok = shard_end(shard, ok, err) && ok;
    }
    arena_free(&updating.arena);
    return ok;
}

void workspace_empty_log(const char *db_path)
{
    struct db_update update;
    struct error ignored;
    if (db_update_lock(&update, db_path, &ignored))
        db_empty_log(db_path);
    db_update_abandon(&update);
}

/* The writer's lock keeps the database, the parse cache and the precompiled headers in step. */
struct db *workspace_draft(const struct update_request *request,
                           const struct unsaved_texts *unsaved, struct error *err)
{
    const char *path = request->db_path;
    struct updating updating = {.request = request, .unsaved = unsaved, .err = err};
    struct db *stored = db_update_lock(&updating.update, path, err) ? db_open(path, err) : NULL;
    struct db *draft = updating.update.db = stored ? db_draft(stored, err) : NULL;
    if (draft && run_steps(&updating) && db_ok(draft, err))
        updating.update.db = NULL;
    else
        draft = NULL;
    db_update_abandon(&updating.update);
    return draft;
}
