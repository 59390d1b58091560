#include "workspace/upgrade.h"

#include <stdio.h>
#include <unistd.h>

#include "analyzers/analyze.h"
#include "base/file.h"
#include "base/parallel.h"
#include "base/temporary_folder.h"
#include "db/derived.h"
#include "db/format.h"
#include "db/rule_files.h"
#include "db/update.h"

/* A rule file that no longer loads stops only those who need the analysis. */
static bool analyze_and_commit(struct db_update *update, bool needs_derived, struct error *err)
{
    struct model *model = model_for_index(update->db, NULL, MODEL_FOR_ANALYSIS, err);
    db_update_release_memory(update);
    if (!model)
        derived_mark_stale(update->db);
    bool ok = model ? analyze_program(update->db, model, core_count(), err) : !needs_derived;
    model_free(model);
    if (ok)
        return db_update_commit(update, err);
    db_update_abandon(update);
    return false;
}

static bool can_write(const char *path, struct arena *arena)
{
    const char *work = db_work_folder(arena, path);
    return access(path, W_OK) == 0 && access(path_folder(arena, path), W_OK) == 0 &&
           (!is_folder(work) || access(work, W_OK) == 0);
}

static struct db *upgrade_in_place(const char *path, bool needs_derived, struct error *err)
{
    struct db_update update;
    fprintf(stderr, "rdmaxref: %s is from another version of rdmaxref; upgrading it\n", path);
    return db_update_begin(&update, path, err) && analyze_and_commit(&update, needs_derived, err)
               ? db_open(path, err)
               : NULL;
}

static struct db *upgrade_copy(struct db *original, bool needs_derived, struct arena *arena,
                               struct error *err)
{
    fprintf(stderr,
            "rdmaxref: %s is from another version of rdmaxref and cannot be written; upgrading a "
            "temporary copy. To spare this, have its owner run `rdmaxref analyze`\n",
            db_path(original));
    const char *folder = make_temporary_folder(arena, err);
    if (!folder)
        return NULL;
    const char *path = path_join(arena, folder, "xref.db");
    struct db_update update;
    struct db *copy = db_update_begin_copy(&update, original, path, err) &&
                              analyze_and_commit(&update, needs_derived, err)
                          ? db_open(path, err)
                          : NULL;
    if (copy)
        db_set_path(copy, db_path(original));
    return copy;
}

static bool is_current(struct db *db, bool needs_derived, struct error *err)
{
    return db_format_version(db, err) == DB_FORMAT_VERSION &&
           (!needs_derived || derived_is_current(db));
}

bool needs_upgrade(const char *path)
{
    struct error ignored;
    struct db *db = db_open_without_derived(path, &ignored);
    bool is_needed = db && !is_current(db, true, &ignored);
    db_close(db);
    return is_needed;
}

struct db *open_upgraded(const char *path, bool needs_derived, struct error *err)
{
    struct db *db = needs_derived ? db_open(path, err) : db_open_without_derived(path, err);
    struct db *upgraded = NULL;
    if (!db || is_current(db, needs_derived, err))
        return db;

    struct arena arena = {0};
    bool is_sound = db_ok(db, err), is_writable = can_write(path, &arena);
    if (is_sound && !is_writable)
        upgraded = upgrade_copy(db, needs_derived, &arena, err);
    db_close(db);
    if (is_sound && is_writable)
        upgraded = upgrade_in_place(path, needs_derived, err);
    arena_free(&arena);
    return upgraded;
}
