#include "lsp/upkeep.h"

#include <string.h>
#include <time.h>

#include "base/file.h"
#include "db/snapshot.h"
#include "lsp/checks.h"
#include "lsp/reader.h"
#include "lsp/updater.h"

enum {
    EDIT_PAUSE_MS = 20, /* one edit may come as several changes */
    TYPING_PAUSE_MS = 300,
    TYPING_ENDS_MS = 1000,
    DISK_PAUSE_MS = 200, /* a checkout writes many files */
    LOOK_INTERVAL_MS = 500,
    MANY_UNITS = 5,
};

static int64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000 + 1;
}

static bool is_due(int64_t moment)
{
    return moment && moment <= now();
}

static bool runs(const struct upkeep *upkeep, enum role role)
{
    return upkeep->workers[role].pid;
}

static struct channel *reader_channel(struct upkeep *upkeep)
{
    return &upkeep->workers[READER].channel;
}

static void send_documents(struct upkeep *upkeep)
{
    const struct documents *documents = &upkeep->session->documents;
    struct strbuf content = {0};

    if (upkeep->revisions[READER] == documents->revision)
        return;
    documents_encode(documents, upkeep->revisions[READER], &content);
    note_send(reader_channel(upkeep), NOTE_DOCUMENTS, &content);
    upkeep->revisions[READER] = documents->revision;
}

static void start_check(struct upkeep *upkeep)
{
    struct strbuf numbers = {0};

    checks_begin(upkeep->session, &numbers);
    if (!numbers.length)
        return;
    send_documents(upkeep);
    note_send(reader_channel(upkeep), NOTE_CHECK, &numbers);
    upkeep->is_checking = true;
}

static void stop_check(struct upkeep *upkeep)
{
    checks_abandon(upkeep->session);
    if (upkeep->is_checking)
        note_send(reader_channel(upkeep), NOTE_STOP_CHECK, NULL);
}

static void end_check(struct upkeep *upkeep, const char *failure)
{
    upkeep->is_checking = false;
    checks_end(upkeep->session, failure);
}

static bool start(struct upkeep *upkeep, enum role role, void (*work)(void *, struct channel *))
{
    struct error err;
    bool ok = worker_start(&upkeep->workers[role], work, upkeep->session, &err);

    if (!ok)
        client_complain(&upkeep->session->client, err.message);
    return ok;
}

static void stop(struct upkeep *upkeep, enum role role)
{
    bool ends_work = role == UPDATER || (role == SUCCESSOR && !runs(upkeep, UPDATER));

    if (runs(upkeep, role) && ends_work)
        client_end_work(&upkeep->session->client);
    worker_stop(&upkeep->workers[role]);
    if (role == SUCCESSOR)
        upkeep->successor_is_ready = upkeep->successor_is_slow = false;
}

static void start_successor(struct upkeep *upkeep, bool is_draft)
{
    upkeep->is_draft[SUCCESSOR] = is_draft;
    upkeep->revisions[SUCCESSOR] = upkeep->session->documents.revision;
    upkeep->stamp = db_stamp(upkeep->session->db_path);
    upkeep->cannot_open = !start(upkeep, SUCCESSOR, is_draft ? read_draft : read_stored);
}

/* What is under way for the old text is of no use. */
static void refresh_in(struct upkeep *upkeep, int milliseconds)
{
    if (upkeep->is_draft[SUCCESSOR] && !upkeep->successor_is_ready)
        stop(upkeep, SUCCESSOR);
    stop_check(upkeep);
    upkeep->refresh_at = now() + milliseconds;
}

static void renew_answers(struct upkeep *upkeep)
{
    stop_check(upkeep);
    checks_want_all(upkeep->session);
    client_refresh_hints(&upkeep->session->client);
}

static void promote(struct upkeep *upkeep)
{
    stop(upkeep, READER);
    if (!runs(upkeep, UPDATER))
        client_end_work(&upkeep->session->client);
    upkeep->workers[READER] = upkeep->workers[SUCCESSOR];
    upkeep->workers[SUCCESSOR] = (struct worker){0};
    upkeep->is_draft[READER] = upkeep->is_draft[SUCCESSOR];
    upkeep->revisions[READER] = upkeep->revisions[SUCCESSOR];
    upkeep->successor_is_ready = upkeep->successor_is_slow = upkeep->is_checking = false;
    renew_answers(upkeep);
}

static void take_up_index(struct upkeep *upkeep)
{
    upkeep->stamp = db_stamp(upkeep->session->db_path);
    upkeep->cannot_open = false;
    upkeep->wants_survey = true;
    refresh_in(upkeep, 0);
}

static void look_at_index(struct upkeep *upkeep)
{
    upkeep->look_at = now() + LOOK_INTERVAL_MS;
    if (runs(upkeep, UPDATER) || runs(upkeep, SUCCESSOR) ||
        db_stamp(upkeep->session->db_path) == upkeep->stamp)
        return;
    upkeep->cache_is_warm = upkeep->lint_is_warm = upkeep->has_tried_repair = false;
    take_up_index(upkeep);
}

static void start_update(struct upkeep *upkeep, void (*work)(void *, struct channel *))
{
    if (upkeep->is_draft[SUCCESSOR] && runs(upkeep, SUCCESSOR))
        refresh_in(upkeep, 0);
    upkeep->cache_is_warm = true;
    if (start(upkeep, UPDATER, work) && !db_stamp(upkeep->session->db_path))
        client_begin_work(&upkeep->session->client, "Indexing");
}

static void repair(struct upkeep *upkeep)
{
    if (!upkeep->has_tried_repair)
        upkeep->update_at = now();
    upkeep->has_tried_repair = true;
}

static void refresh(struct upkeep *upkeep)
{
    bool needs_draft = documents_first_unsaved(&upkeep->session->documents);

    if (needs_draft && !upkeep->cache_is_warm) {
        start_update(upkeep, warm_cache);
        return;
    }
    if (needs_draft && !upkeep->lint_is_warm) {
        upkeep->lint_is_warm = true;
        start_update(upkeep, warm_lint);
        return;
    }
    upkeep->refresh_at = 0;
    if (needs_draft || upkeep->is_draft[READER])
        start_successor(upkeep, needs_draft);
    else
        renew_answers(upkeep);
}

void upkeep_act(struct upkeep *upkeep)
{
    upkeep->acted_at = now();
    workers_reap(false);
    if (is_due(upkeep->look_at))
        look_at_index(upkeep);
    if (upkeep->successor_is_ready && upkeep->answer_state != ANSWER_AWAITED)
        promote(upkeep);
    if (is_due(upkeep->update_at) && !runs(upkeep, UPDATER)) {
        /* This update covers all that has happened so far, the save that asked for it included. */
        watch_has_news(&upkeep->watch);
        upkeep->update_at = 0;
        start_update(upkeep, update_index);
    }
    if (runs(upkeep, SUCCESSOR))
        return;
    if (!runs(upkeep, READER)) {
        if (upkeep->stamp && !upkeep->cannot_open)
            start_successor(upkeep, false);
        return;
    }
    if (is_due(upkeep->refresh_at) && !runs(upkeep, UPDATER) && !upkeep->update_at)
        refresh(upkeep);
    if (!upkeep->refresh_at && !runs(upkeep, SUCCESSOR) && !upkeep->is_checking)
        start_check(upkeep);
    if (upkeep->wants_survey && !runs(upkeep, SURVEYOR)) {
        start(upkeep, SURVEYOR, upkeep->has_surveyed ? list_folders : survey_sources);
        upkeep->wants_survey = false;
        upkeep->has_surveyed = true;
    }
}

/* What workers say. A NULL note stands for the worker's death. */

static void set_answer(struct upkeep *upkeep, enum answer_state state, const void *text,
                       size_t length)
{
    upkeep->answer_state = state;
    strbuf_free(&upkeep->answer);
    strbuf_add(&upkeep->answer, text, length);
}

static void hear_reader(struct upkeep *upkeep, struct note *note)
{
    static const char DEATH[] = "the process that reads the index has died";
    struct reader *in = note ? &note->content : NULL;

    if (!note) {
        stop(upkeep, READER);
        end_check(upkeep, DEATH);
        if (upkeep->answer_state == ANSWER_AWAITED)
            set_answer(upkeep, ANSWER_FAILED, DEATH, strlen(DEATH));
        if (upkeep->is_draft[READER])
            refresh_in(upkeep, LOOK_INTERVAL_MS);
    } else if (note->kind == NOTE_ANSWER) {
        set_answer(upkeep, ANSWER_GIVEN, in->next, in->end - in->next);
    } else if (note->kind == NOTE_FAILED) {
        const char *reason = get_string(in);
        set_answer(upkeep, ANSWER_FAILED, reason, strlen(reason));
        if (get_varint(in))
            repair(upkeep);
    } else if (note->kind == NOTE_FINDINGS) {
        if (checks_take(upkeep->session, in, runs(upkeep, UPDATER) || upkeep->update_at))
            upkeep->update_at = now();
    } else if (note->kind == NOTE_MEMOS_KEPT) {
        upkeep->lint_is_warm = true;
    } else if (note->kind == NOTE_CHECKED) {
        end_check(upkeep, get_string(in));
    }
}

static void hear_successor(struct upkeep *upkeep, struct note *note)
{
    if (note && note->kind == NOTE_READY) {
        upkeep->stamp = get_u64(&note->content);
        upkeep->successor_is_ready = true;
        return;
    }
    if (note && note->kind == NOTE_UPGRADING) {
        upkeep->successor_is_slow = true;
        client_begin_work(&upkeep->session->client, "Upgrading the index");
        return;
    }
    const char *reason =
        note ? get_string(&note->content) : "the process that opens the index has died";
    client_complain(&upkeep->session->client, reason);
    if (upkeep->is_draft[SUCCESSOR]) {
        checks_fail_unsaved(upkeep->session, reason);
    } else {
        upkeep->cannot_open = true;
        repair(upkeep);
    }
    stop(upkeep, SUCCESSOR);
}

static void hear_updater(struct upkeep *upkeep, struct note *note)
{
    if (!note || note->kind == NOTE_FAILED)
        client_complain(&upkeep->session->client,
                        note ? get_string(&note->content) : "the update of the index has died");
    stop(upkeep, UPDATER);
    take_up_index(upkeep);
}

static void hear_surveyor(struct upkeep *upkeep, struct note *note)
{
    struct error err;

    if (!note) {
        stop(upkeep, SURVEYOR);
    } else if (note->kind == NOTE_STALE) {
        upkeep->update_at = now();
    } else {
        bool ok = true;
        while (note->content.next < note->content.end)
            ok &= watch_folder(&upkeep->watch, get_string(&note->content), &err);
        if (!ok)
            client_complain(&upkeep->session->client, err.message);
    }
}

static void hear_progress(struct upkeep *upkeep, enum role role, struct reader *in)
{
    size_t done = get_varint(in), total = get_varint(in);

    if (total >= MANY_UNITS && role == UPDATER)
        upkeep->lint_is_warm = false;
    if (total >= MANY_UNITS)
        client_begin_work(&upkeep->session->client,
                          role == UPDATER ? "Indexing" : "Parsing unsaved text");
    client_report_work(&upkeep->session->client, done, total);
}

static void hear(struct upkeep *upkeep, enum role role)
{
    static void (*const HEARERS[WORKER_COUNT])(struct upkeep *, struct note *) = {
        hear_reader, hear_successor, hear_updater, hear_surveyor};
    struct channel *channel = &upkeep->workers[role].channel;
    bool is_alive = channel_read(channel);

    channel_write(channel);
    for (struct note note; runs(upkeep, role) && note_take(channel, &note);) {
        if (note.kind == NOTE_LOG)
            client_log(&upkeep->session->client, MESSAGE_INFO, get_string(&note.content));
        else if (note.kind == NOTE_PROGRESS)
            hear_progress(upkeep, role, &note.content);
        else
            HEARERS[role](upkeep, &note);
    }
    if (!is_alive && runs(upkeep, role))
        HEARERS[role](upkeep, NULL);
}

static void hear_disk(struct upkeep *upkeep)
{
    if (watch_has_news(&upkeep->watch))
        upkeep->update_at = now() + DISK_PAUSE_MS;
}

void upkeep_hear(struct upkeep *upkeep, const struct pollfd *polled)
{
    for (enum role role = 0; role < WORKER_COUNT; role++)
        if (polled[role].revents && runs(upkeep, role))
            hear(upkeep, role);
    if (polled[WORKER_COUNT].revents)
        hear_disk(upkeep);
}

int upkeep_prepare(const struct upkeep *upkeep, struct pollfd *polled)
{
    const int64_t moments[] = {upkeep->update_at, upkeep->refresh_at, upkeep->look_at};
    int64_t moment = now(), wait = LOOK_INTERVAL_MS;

    for (enum role role = 0; role < WORKER_COUNT; role++)
        polled[role] = worker_poll(&upkeep->workers[role]);
    polled[WORKER_COUNT] = (struct pollfd){upkeep->watch.fd, POLLIN, 0};
    /* One that was due when we last acted waits for a worker. */
    for (size_t i = 0; i < COUNT_OF(moments); i++)
        if (moments[i] > upkeep->acted_at && moments[i] - moment < wait)
            wait = moments[i] - moment;
    return wait > 0 ? (int)wait : 0;
}

/* What the editor does. */

/* A lone edit, like a paste or an undo, is taken up at once. Typing has to pause first. */
static int pause_after_edit(struct upkeep *upkeep)
{
    int64_t moment = now();

    if (moment - upkeep->edited_at > TYPING_ENDS_MS)
        upkeep->editing_since = moment;
    upkeep->edited_at = moment;
    return moment - upkeep->editing_since <= EDIT_PAUSE_MS ? EDIT_PAUSE_MS : TYPING_PAUSE_MS;
}

void upkeep_note(struct upkeep *upkeep, struct document *document, enum document_event event)
{
    bool has_draft = upkeep->is_draft[READER] || runs(upkeep, SUCCESSOR);

    if (event == DOCUMENT_SAVED) {
        document->updated_for = document->revision;
        upkeep->update_at = now();
    } else if (event == DOCUMENT_CLOSED) {
        document->check = CHECK_DONE;
        client_publish(&upkeep->session->client, document->uri, -1, "[]");
        if (has_draft && document->was_unsaved)
            refresh_in(upkeep, 0);
    } else if (event == DOCUMENT_CHANGED) {
        document->check = CHECK_WANTED;
        document->was_unsaved = true;
        /* A file that nothing in the index includes changes no answer. */
        if (has_draft || document->standing != STANDING_ABSENT)
            refresh_in(upkeep, pause_after_edit(upkeep));
    } else {
        document->check = CHECK_WANTED;
        document->was_unsaved =
            document_is_unsaved(document) || (has_draft && document->was_unsaved);
        if (document->was_unsaved)
            refresh_in(upkeep, 0);
    }
}

bool upkeep_ask(struct upkeep *upkeep, const char *method, const json_t *params)
{
    if (!runs(upkeep, READER)) {
        bool is_coming = runs(upkeep, SUCCESSOR)
                             ? !upkeep->is_draft[SUCCESSOR] && !upkeep->successor_is_slow
                             : upkeep->stamp && !upkeep->cannot_open;
        if (!is_coming)
            set_answer(upkeep, ANSWER_GIVEN, "null", strlen("null"));
        return !is_coming;
    }
    struct strbuf content = {0};
    char *text = json_dumps(params, JSON_COMPACT);
    put_string(&content, method);
    put_string(&content, text ? text : "{}");
    free(text);
    send_documents(upkeep);
    note_send(reader_channel(upkeep), NOTE_QUESTION, &content);
    upkeep->answer_state = ANSWER_AWAITED;
    return true;
}

bool upkeep_is_settled(struct upkeep *upkeep)
{
    hear_disk(upkeep);
    look_at_index(upkeep);
    if (upkeep->refresh_at)
        upkeep->refresh_at = now();
    upkeep_act(upkeep);
    return !upkeep->update_at && !upkeep->is_checking && !runs(upkeep, SUCCESSOR) &&
           !runs(upkeep, UPDATER) && !runs(upkeep, SURVEYOR) &&
           !(upkeep->refresh_at && runs(upkeep, READER));
}

void upkeep_start(struct upkeep *upkeep, struct session *session)
{
    *upkeep = (struct upkeep){.session = session, .watch = {-1}, .wants_survey = true};
    const char *folder = path_real(&upkeep->arena, path_folder(&upkeep->arena, session->db_path));
    upkeep->watch.ignored_folder = db_work_folder(
        &upkeep->arena,
        folder ? path_join(&upkeep->arena, folder, path_base(session->db_path)) : session->db_path);
    upkeep->stamp = db_stamp(session->db_path);
    upkeep->look_at = now() + LOOK_INTERVAL_MS;
    upkeep->update_at = upkeep->stamp ? 0 : now();
}

void upkeep_stop(struct upkeep *upkeep)
{
    for (enum role role = 0; role < WORKER_COUNT; role++)
        stop(upkeep, role);
    workers_reap(true);
    watch_close(&upkeep->watch);
    strbuf_free(&upkeep->answer);
    arena_free(&upkeep->arena);
}
