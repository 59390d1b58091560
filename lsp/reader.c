#include "lsp/reader.h"

#include <malloc.h>

#include "lsp/diagnostics.h"
#include "lsp/methods.h"
#include "lsp/session.h"
#include "lsp/worker.h"
#include "workspace/update.h"
#include "workspace/upgrade.h"
#include "workspace/workspace.h"

struct reading {
    struct session *session;
    struct channel *server;
    struct workspace *workspace;
    struct view view;
    struct worker checker;
    number_vec to_check;
    struct db *unanalysed_draft; /* while it is opening */
    bool check_is_early;         /* the server has not asked for it yet */
};

static bool resume(struct reading *reading, struct error *err)
{
    struct session *session = reading->session;
    unsigned refreshes = reading->workspace->refreshes;

    if (!workspace_resume(reading->workspace, err))
        return false;
    if (!reading->view.query || refreshes != reading->workspace->refreshes) {
        view_close(&reading->view);
        reading->view = view_open(reading->workspace->query, &session->client, &session->documents);
    }
    view_tidy(&reading->view);
    return true;
}

static void send_failure(struct reading *reading, const struct error *err)
{
    struct strbuf content = {0};

    put_string(&content, err->message);
    put_varint(&content, reading->workspace && db_is_damaged(reading->workspace->db));
    note_send(reading->server, NOTE_FAILED, &content);
}

static void answer(struct reading *reading, struct reader *question)
{
    const struct method *method = method_named(get_string(question));
    json_t *params = json_loads(get_string(question), JSON_ALLOW_NUL, NULL);
    struct strbuf result = {0};
    struct error err;

    bool ok = resume(reading, &err);
    if (ok)
        method_answer(method, &reading->view, params, &result);
    if (ok && db_ok(reading->workspace->db, &err))
        note_send(reading->server, NOTE_ANSWER, &result);
    else
        send_failure(reading, &err);
    workspace_pause(reading->workspace);
    strbuf_free(&result);
    json_decref(params);
}

static void run_check(struct reading *reading, bool keeps_memos, struct channel *reader)
{
    struct check_options options = {reading->session->options->jobs, keeps_memos};
    struct error err;
    bool ok = check_documents(&reading->view, &reading->to_check, options, reader, &err);

    note_send_text(reader, NOTE_CHECKED, ok ? NULL : err.message);
}

/* The connection is paused or a draft's, so the child needs none of the locks that a fork drops. */
static void check(void *context, struct channel *reader)
{
    struct reading *reading = context;
    struct error err;

    /* Memos of a draft would hold unsaved text. */
    if (resume(reading, &err))
        run_check(reading, !reading->workspace->is_draft, reader);
    else
        note_send_text(reader, NOTE_CHECKED, err.message);
}

static void check_early(void *context, struct channel *reader)
{
    struct reading *reading = context;
    struct session *session = reading->session;

    reading->view =
        view_open(query_open(reading->unanalysed_draft), &session->client, &session->documents);
    view_tidy(&reading->view);
    for (size_t i = 0; i < session->documents.all.count; i++)
        if (session->documents.all.items[i]->is_open)
            VEC_PUSH(&reading->to_check, i);
    run_check(reading, false, reader);
}

/* Lint needs nothing that the analysis stores, so the two run side by side. */
static void start_early_check(void *context, struct db *draft)
{
    struct reading *reading = context;
    struct error ignored;

    reading->unanalysed_draft = draft;
    reading->check_is_early = worker_start(&reading->checker, check_early, reading, &ignored);
}

static void take_documents(struct reading *reading, struct reader *changes)
{
    if (reading->check_is_early)
        worker_stop(&reading->checker);
    reading->check_is_early = false;
    documents_decode(&reading->session->documents, changes);
}

static void start_check(struct reading *reading, struct reader *numbers)
{
    struct error err;

    if (reading->check_is_early) {
        reading->check_is_early = false;
        return;
    }
    reading->to_check.count = 0;
    while (numbers->next < numbers->end)
        VEC_PUSH(&reading->to_check, get_varint(numbers));
    if (!worker_start(&reading->checker, check, reading, &err))
        note_send_text(reading->server, NOTE_CHECKED, err.message);
}

static void end_check(struct reading *reading, const char *reason)
{
    if (reading->checker.pid)
        note_send_text(reading->server, NOTE_CHECKED, reason);
    worker_stop(&reading->checker);
}

static void hear_checker(struct reading *reading)
{
    bool is_alive = channel_read(&reading->checker.channel);

    for (struct note note; reading->checker.pid && note_take(&reading->checker.channel, &note);) {
        struct strbuf content = {0};
        strbuf_add(&content, note.content.next, note.content.end - note.content.next);
        note_send(reading->server, note.kind, &content);
        if (note.kind == NOTE_CHECKED)
            worker_stop(&reading->checker);
    }
    if (!is_alive)
        end_check(reading, "lint crashed or ran out of memory");
}

static bool hear_server(struct reading *reading)
{
    bool is_alive = channel_read(reading->server);

    for (struct note note; note_take(reading->server, &note);) {
        if (note.kind == NOTE_DOCUMENTS)
            take_documents(reading, &note.content);
        else if (note.kind == NOTE_QUESTION)
            answer(reading, &note.content);
        else if (note.kind == NOTE_CHECK)
            start_check(reading, &note.content);
        else
            end_check(reading, NULL);
    }
    return is_alive;
}

static void serve(struct reading *reading)
{
    struct strbuf stamp = {0};

    put_u64(&stamp, reading->workspace->stamp);
    workspace_pause(reading->workspace);
    note_send(reading->server, NOTE_READY, &stamp);
    for (bool is_alive = true; is_alive;) {
        struct pollfd polled[] = {{reading->server->from, POLLIN}, worker_poll(&reading->checker)};
        channel_flush(reading->server);
        workers_reap(false);
        poll(polled, reading->check_is_early ? 1 : COUNT_OF(polled), -1);
        if (polled[1].revents)
            hear_checker(reading);
        if (polled[0].revents)
            is_alive = hear_server(reading);
    }
}

void read_stored(void *session, struct channel *server)
{
    struct reading reading = {session, server};
    struct error err;

    if (needs_upgrade(reading.session->db_path))
        note_send(server, NOTE_UPGRADING, NULL);
    reading.workspace = workspace_open(reading.session->db_path, true, &err);
    if (reading.workspace)
        serve(&reading);
    else
        send_failure(&reading, &err);
}

static void tell_progress(void *reading, size_t done, size_t total)
{
    note_progress(((struct reading *)reading)->server, done, total);
}

static bool open_draft(struct reading *reading, struct error *err)
{
    const struct session *session = reading->session;

    workspace_empty_log(session->db_path);
    struct workspace *workspace = reading->workspace = workspace_open(session->db_path, true, err);
    if (!workspace)
        return false;
    workspace->unit_done = tell_progress;
    workspace->indexing_done = start_early_check;
    workspace->context = reading;
    VEC_EACH (each, &session->documents.all) {
        const struct document *document = *each;
        if (document_is_unsaved(document) &&
            !workspace_set_text(workspace, document->path, strbuf_text(&document->text),
                                document->text.length, err))
            return false;
    }
    bool ok = workspace_refresh(workspace, session->options->jobs, err);
    malloc_trim(0);
    return ok;
}

void read_draft(void *session, struct channel *server)
{
    struct reading reading = {session, server};
    struct error err;

    if (open_draft(&reading, &err))
        serve(&reading);
    else
        send_failure(&reading, &err);
}
