#include "workspace/workspace.h"

#include <string.h>

#include "base/file.h"
#include "base/source.h"
#include "db/snapshot.h"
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
    uint64_t stamp = db_stamp(db_path);
    struct db *db = open_upgraded(db_path, needs_analysis, err);
    if (!db)
        return NULL;
    struct workspace *workspace = xcalloc(1, sizeof *workspace);
    *workspace = (struct workspace){db, query_open(db), needs_analysis, .stamp = stamp};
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

static struct strbuf plain_text(const char *text, size_t length)
{
    struct strbuf plain = {0};
    strbuf_add(&plain, text, length);
    source_normalise(&plain);
    if (plain.length && plain.data[plain.length - 1] == '\n')
        strbuf_truncate(&plain, plain.length - 1);
    return plain;
}

bool texts_agree(const char *a, size_t a_length, const char *b, size_t b_length)
{
    struct strbuf left = plain_text(a, a_length), right = plain_text(b, b_length);
    bool agree = left.length == right.length &&
                 memcmp(strbuf_text(&left), strbuf_text(&right), left.length) == 0;
    strbuf_free(&left);
    strbuf_free(&right);
    return agree;
}

bool text_is_saved(const char *path, const char *text, size_t length)
{
    struct strbuf saved = {0};
    struct error unreadable;
    bool is_saved = file_read(path, SOURCE_SIZE_LIMIT, &saved, &unreadable) &&
                    texts_agree(strbuf_text(&saved), saved.length, text, length);
    strbuf_free(&saved);
    return is_saved;
}

static struct db *open_draft(const struct workspace *workspace, unsigned jobs, struct error *err)
{
    struct update_request request = {.db_path = db_path(workspace->db),
                                     .jobs = jobs,
                                     .unit_done = workspace->unit_done,
                                     .indexing_done = workspace->indexing_done,
                                     .context = workspace->context};
    struct unsaved_texts changed = {0};
    STRMAP_EACH (entry, &workspace->unsaved) {
        const struct strbuf *text = entry->value;
        /* A file that is only open keeps its precompiled headers. */
        if (text && is_file(entry->key) &&
            !text_is_saved(entry->key, strbuf_text(text), text->length))
            strmap_put(&changed.by_location, entry->key, entry->value);
    }
    struct db *draft = workspace_draft(&request, &changed, err);
    strmap_free(&changed.by_location);
    return draft;
}

static bool has_text(const struct workspace *workspace)
{
    STRMAP_EACH (entry, &workspace->unsaved)
        if (entry->value && is_file(entry->key))
            return true;
    return false;
}

bool workspace_refresh(struct workspace *workspace, unsigned jobs, struct error *err)
{
    const char *path = db_path(workspace->db);
    uint64_t stamp = db_stamp(path);
    bool is_draft = has_text(workspace);
    struct db *db = open_upgraded(path, workspace->needs_analysis, err);
    if (db && is_draft) {
        db_close(db);
        db = open_draft(workspace, jobs, err);
    }
    if (!db)
        return false;
    query_close(workspace->query);
    db_close(workspace->db);
    workspace->db = db;
    workspace->query = query_open(db);
    workspace->is_draft = is_draft;
    workspace->stamp = stamp;
    workspace->refreshes++;
    return true;
}

void workspace_pause(struct workspace *workspace)
{
    if (!workspace->is_draft)
        db_pause(workspace->db);
}

bool workspace_resume(struct workspace *workspace, struct error *err)
{
    return workspace->is_draft || db_resume(workspace->db, workspace->stamp) ||
           workspace_refresh(workspace, 1, err);
}
