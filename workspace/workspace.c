#include "workspace/workspace.h"

#include <string.h>

#include "base/file.h"
#include "base/source.h"
#include "workspace/update.h"
#include "workspace/upgrade.h"

const char WORKSPACE_DATABASE[] = ".rdmaxref/xref.db";

const char *workspace_find(const char *folder, struct arena *arena)
{
    for (folder = path_real(arena, folder); folder; folder = path_folder(arena, folder)) {
        const char *path = path_join(arena, folder, WORKSPACE_DATABASE);
        if (is_file(path))
            return path;
        if (strcmp(folder, "/") == 0)
            break;
    }
    return NULL;
}

struct workspace *workspace_open(const char *db_path, bool needs_analysis, struct error *err)
{
    struct db *db = open_upgraded(db_path, needs_analysis, err);
    if (!db)
        return NULL;
    struct workspace *workspace = xcalloc(1, sizeof *workspace);
    *workspace = (struct workspace){db, query_open(db), needs_analysis};
    return workspace;
}

static void drop(struct strmap_entry *entry)
{
    if (!entry || !entry->value)
        return;
    strbuf_free(entry->value);
    free(entry->value);
    entry->value = NULL;
}

void workspace_close(struct workspace *workspace)
{
    if (!workspace)
        return;
    query_close(workspace->query);
    db_close(workspace->db);
    STRMAP_EACH (entry, &workspace->unsaved)
        drop(entry);
    strmap_free(&workspace->unsaved);
    free(workspace);
}

bool workspace_set_text(struct workspace *workspace, const char *path, const char *text,
                        size_t length, struct error *err)
{
    if (length > SOURCE_SIZE_LIMIT)
        return error_set(err, "%s: the text is larger than %d MB", path, SOURCE_SIZE_LIMIT >> 20);
    char *real = realpath(path, NULL);
    if (!real)
        return error_errno(err, "%s", path);
    struct strmap_entry *entry = strmap_entry(&workspace->unsaved, real);
    free(real);

    drop(entry);
    entry->value = xcalloc(1, sizeof(struct strbuf));
    strbuf_add(entry->value, text, length);
    return true;
}

void workspace_drop_text(struct workspace *workspace, const char *path)
{
    char *real = realpath(path, NULL);
    drop(strmap_find(&workspace->unsaved, real ? real : path));
    free(real);
}

static bool is_saved(const char *location, const struct strbuf *text)
{
    struct strbuf saved = {0};
    struct error unreadable;
    bool is_same = file_read(location, SOURCE_SIZE_LIMIT, &saved, &unreadable) &&
                   saved.length == text->length &&
                   memcmp(strbuf_text(&saved), strbuf_text(text), text->length) == 0;
    strbuf_free(&saved);
    return is_same;
}

static struct db *open_current(const struct workspace *workspace, unsigned jobs, struct error *err)
{
    const char *path = db_path(workspace->db);
    struct unsaved_texts changed = {0};
    bool has_text = false;
    STRMAP_EACH (entry, &workspace->unsaved) {
        if (!entry->value || !is_file(entry->key))
            continue;
        has_text = true;
        /* A file that is only open keeps its precompiled headers. */
        if (!is_saved(entry->key, entry->value))
            strmap_put(&changed.by_location, entry->key, entry->value);
    }
    struct db *db = open_upgraded(path, workspace->needs_analysis, err);
    if (db && has_text) {
        db_close(db);
        db = workspace_draft(path, &changed, jobs, err);
    }
    strmap_free(&changed.by_location);
    return db;
}

bool workspace_refresh(struct workspace *workspace, unsigned jobs, struct error *err)
{
    struct db *db = open_current(workspace, jobs, err);
    if (!db)
        return false;
    query_close(workspace->query);
    db_close(workspace->db);
    workspace->db = db;
    workspace->query = query_open(db);
    return true;
}
