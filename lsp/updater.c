#include "lsp/updater.h"

#include <string.h>
#include <sys/resource.h>

#include "base/file.h"
#include "lsp/diagnostics.h"
#include "lsp/session.h"
#include "lsp/worker.h"
#include "workspace/survey.h"
#include "workspace/update.h"

enum {
    NICENESS = 10
};

static void log_tree(void *server, const char *name, const struct index_report *report,
                     double seconds)
{
    struct strbuf text = {0};

    strbuf_printf(&text, "%s: %zu of %zu files parsed, %zu with errors (%.1f s)", name,
                  report->units_parsed, report->units, report->units_with_errors, seconds);
    note_send_text(server, NOTE_LOG, text.data);
    strbuf_free(&text);
}

/* An editor that finds no project names the folder that it was started in. */
static bool is_a_project(const char *root, struct arena *arena)
{
    const char *home = getenv("HOME") ? path_real(arena, getenv("HOME")) : NULL;

    return strcmp(root, "/") != 0 && !(home && strcmp(root, home) == 0);
}

static bool add_root(const struct session *session, struct update_request *request,
                     struct arena *arena, struct error *err)
{
    const char *root = path_real(arena, session->client.root);
    if (!root)
        return error_errno(err, "%s", session->client.root);
    if (!is_a_project(root, arena))
        return error_set(err, "%s has no index, and is no project; run 'rdmaxref index TREE'",
                         root);

    request->options = session->options->tree;
    VEC_PUSH_IN(arena, &request->trees, (struct tree_request){.path = root});
    request->only_if_new = true;
    return true;
}

static void update(const struct session *session, struct channel *server, bool only_if_outdated)
{
    struct update_request request = {.db_path = session->db_path,
                                     .jobs = session->options->jobs,
                                     .only_if_outdated = only_if_outdated,
                                     .unit_done = note_progress,
                                     .tree_done = log_tree,
                                     .context = server};
    struct arena arena = {0};
    struct error err;
    bool is_new = !holds_something(session->db_path);

    if (is_new)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    if ((!is_new || add_root(session, &request, &arena, &err)) && workspace_update(&request, &err))
        note_send(server, NOTE_DONE, NULL);
    else
        note_send_text(server, NOTE_FAILED, err.message);
    arena_free(&arena);
}

void update_index(void *session, struct channel *server)
{
    update(session, server, false);
}

void warm_cache(void *session, struct channel *server)
{
    update(session, server, true);
}

static void lint_stored(const struct session *session)
{
    const struct document *unsaved = documents_first_unsaved(&session->documents);
    struct error ignored;
    struct db *db = unsaved ? db_open(session->db_path, &ignored) : NULL;

    if (db)
        keep_memos_for(db, unsaved->path, session->options->jobs);
    db_close(db);
}

void warm_lint(void *session, struct channel *server)
{
    lint_stored(session);
    note_send(server, NOTE_DONE, NULL);
}

/* What cannot be opened is the reader's to report. */
static void survey(const struct session *session, struct channel *server, bool compares)
{
    struct error ignored;
    struct arena arena = {0};
    struct strbuf content = {0};
    struct db *db = db_open_without_derived(session->db_path, &ignored);

    if (!db)
        return;
    string_vec folders = source_folders(db, &arena);
    VEC_EACH (folder, &folders)
        put_string(&content, *folder);
    note_send(server, NOTE_FOLDERS, &content);
    channel_flush(server);
    if (compares && sources_have_changed(db))
        note_send(server, NOTE_STALE, NULL);
    db_close(db);
    arena_free(&arena);
}

void list_folders(void *session, struct channel *server)
{
    survey(session, server, false);
}

void survey_sources(void *session, struct channel *server)
{
    survey(session, server, true);
}
