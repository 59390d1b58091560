#include "lsp/checks.h"

#include "lsp/diagnostics.h"

static void change_state(struct session *session, enum check_state from, enum check_state to)
{
    VEC_EACH (document, &session->documents.all)
        if ((*document)->is_open && (*document)->check == from)
            (*document)->check = to;
}

void checks_want_all(struct session *session)
{
    change_state(session, CHECK_DONE, CHECK_WANTED);
}

void checks_abandon(struct session *session)
{
    change_state(session, CHECK_RUNNING, CHECK_WANTED);
}

void checks_begin(struct session *session, struct strbuf *numbers)
{
    for (size_t i = 0; i < session->documents.all.count; i++)
        if (session->documents.all.items[i]->check == CHECK_WANTED)
            put_varint(numbers, i);
    change_state(session, CHECK_WANTED, CHECK_RUNNING);
}

static void publish_failure(struct session *session, struct document *document, const char *reason)
{
    struct arena arena = {0};

    client_publish(&session->client, document->uri, document->version,
                   unchecked_diagnostics(&arena, reason));
    document->check = CHECK_DONE;
    arena_free(&arena);
}

static void log_absence(struct session *session, const struct document *document)
{
    struct strbuf text = {0};

    strbuf_printf(&text, "%s is not in the index, and is not checked", document->path);
    client_log(&session->client, MESSAGE_WARNING, text.data);
    strbuf_free(&text);
}

bool checks_take(struct session *session, struct reader *findings, bool update_is_coming)
{
    struct document *document = session->documents.all.items[get_varint(findings)];
    uint64_t revision = get_varint(findings);
    enum standing standing = get_varint(findings);

    if (document->check != CHECK_RUNNING || document->revision != revision)
        return false;
    if (standing == STANDING_ABSENT && document->standing != standing)
        log_absence(session, document);
    document->standing = standing;
    document->check = CHECK_DONE;
    if (standing != STANDING_STALE)
        client_publish(&session->client, document->uri, document->version, get_string(findings));
    if (standing != STANDING_STALE || update_is_coming)
        return false;
    if (document->updated_for == revision) {
        publish_failure(session, document, "the index could not be brought up to this text");
        return false;
    }
    document->updated_for = revision;
    return true;
}

void checks_end(struct session *session, const char *reason)
{
    VEC_EACH (document, &session->documents.all)
        if ((*document)->check == CHECK_RUNNING)
            publish_failure(session, *document, reason ? reason : "the check was cut short");
}

void checks_fail_unsaved(struct session *session, const char *reason)
{
    VEC_EACH (document, &session->documents.all)
        if (document_is_unsaved(*document))
            publish_failure(session, *document, reason);
}
