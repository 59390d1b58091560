#include "lsp/client.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "lsp/framing.h"
#include "lsp/message.h"

static bool is_text(const json_t *json, const char *text)
{
    return json_is_string(json) && strcmp(json_string_value(json), text) == 0;
}

/* The list is in the order of the client's liking. */
static enum encoding choose_encoding(const json_t *offered)
{
    for (size_t i = 0; i < json_array_size(offered); i++)
        for (enum encoding encoding = 0; encoding < ENCODING_COUNT; encoding++)
            if (is_text(json_array_get(offered, i), encoding_names[encoding]))
                return encoding;
    return ENCODING_UTF16;
}

void client_read_capabilities(struct client *client, const json_t *params)
{
    const json_t *all = json_at(params, "capabilities");
    const json_t *formats = json_at(all, "textDocument.hover.contentFormat");

    client->encoding = choose_encoding(json_at(all, "general.positionEncodings"));
    client->takes_markdown = is_text(json_array_get(formats, 0), "markdown");
    client->takes_symbol_trees =
        json_is_true(json_at(all, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"));
    client->takes_progress = json_is_true(json_at(all, "window.workDoneProgress"));
    client->takes_hint_refresh = json_is_true(json_at(all, "workspace.inlayHint.refreshSupport"));
}

/* Ends the object that `body` has begun. */
static void send_body(struct client *client, struct strbuf *body)
{
    strbuf_puts(body, ",\"jsonrpc\":\"2.0\"}");
    frame_append(&client->channel.output, body->data, body->length);
    strbuf_free(body);
}

static struct strbuf begin_reply(const json_t *id, const char *key)
{
    struct strbuf body = {0};
    char *text = id ? json_dumps(id, JSON_ENCODE_ANY) : NULL;

    strbuf_printf(&body, "{\"id\":%s,\"%s\":", text ? text : "null", key);
    free(text);
    return body;
}

void client_reply(struct client *client, const json_t *id, const char *result, size_t length)
{
    struct strbuf body = begin_reply(id, "result");

    strbuf_add(&body, result, length);
    send_body(client, &body);
}

void client_refuse(struct client *client, const json_t *id, enum error_code code,
                   const char *format, ...)
{
    struct strbuf body = begin_reply(id, "error"), message = {0};
    struct json_writer json = {.buffer = &body};
    va_list args;

    va_start(args, format);
    strbuf_vprintf(&message, format, args);
    va_end(args);
    jw_object(&json, NULL);
    jw_int(&json, "code", code);
    jw_string(&json, "message", strbuf_text(&message));
    jw_end(&json);
    strbuf_free(&message);
    send_body(client, &body);
}

/* Opens the parameters. A notification has the id 0. */
static struct json_writer begin_call(struct strbuf *body, const char *method, int64_t id)
{
    struct json_writer json = {.buffer = body};

    jw_object(&json, NULL);
    if (id)
        jw_int(&json, "id", id);
    jw_string(&json, "method", method);
    jw_object(&json, "params");
    return json;
}

static void end_call(struct client *client, struct json_writer *json)
{
    while (json->depth > 1)
        jw_end(json);
    send_body(client, json->buffer);
}

static void tell(struct client *client, const char *method, enum message_type type,
                 const char *text)
{
    struct strbuf body = {0}, message = {0};
    struct json_writer json = begin_call(&body, method, 0);

    strbuf_printf(&message, "rdmaxref: %s", text);
    jw_int(&json, "type", type);
    jw_string(&json, "message", message.data);
    strbuf_free(&message);
    end_call(client, &json);
}

void client_log(struct client *client, enum message_type type, const char *text)
{
    tell(client, "window/logMessage", type, text);
}

void client_complain(struct client *client, const char *text)
{
    uint64_t complaint = hash_string(0, text);

    if (complaint != client->last_complaint)
        tell(client, "window/showMessage", MESSAGE_ERROR, text);
    client->last_complaint = complaint;
}

void client_publish(struct client *client, const char *uri, int64_t version,
                    const char *diagnostics)
{
    struct strbuf body = {0};
    struct json_writer json = begin_call(&body, "textDocument/publishDiagnostics", 0);

    jw_string(&json, "uri", uri);
    if (version >= 0)
        jw_int(&json, "version", version);
    strbuf_printf(&body, ",\"diagnostics\":%s", diagnostics);
    end_call(client, &json);
}

void client_refresh_hints(struct client *client)
{
    struct strbuf body = {0};

    if (!client->takes_hint_refresh)
        return;
    strbuf_printf(&body, "{\"id\":%lld,\"method\":\"workspace/inlayHint/refresh\"",
                  (long long)++client->last_id);
    send_body(client, &body);
}

static struct json_writer begin_progress(const struct client *client, struct strbuf *body,
                                         const char *kind)
{
    struct json_writer json = begin_call(body, "$/progress", 0);

    jw_int(&json, "token", client->progress_token);
    jw_object(&json, "value");
    jw_string(&json, "kind", kind);
    return json;
}

void client_begin_work(struct client *client, const char *title)
{
    struct strbuf body = {0};

    if (client->progress_token)
        return;
    client->progress_token = ++client->last_id;
    client->percentage = 0;
    if (!client->takes_progress) {
        tell(client, "window/showMessage", MESSAGE_INFO, title);
        return;
    }
    struct json_writer json = begin_call(&body, "window/workDoneProgress/create", client->last_id);
    jw_int(&json, "token", client->progress_token);
    end_call(client, &json);

    json = begin_progress(client, &body, "begin");
    jw_string(&json, "title", title);
    jw_int(&json, "percentage", 0);
    end_call(client, &json);
}

void client_report_work(struct client *client, size_t done, size_t total)
{
    struct strbuf body = {0};
    char message[64];
    int percentage = (int)(done * 100 / total);

    if (!client->progress_token || !client->takes_progress || percentage == client->percentage)
        return;
    client->percentage = percentage;
    snprintf(message, sizeof message, "%zu of %zu files", done, total);
    struct json_writer json = begin_progress(client, &body, "report");
    jw_string(&json, "message", message);
    jw_int(&json, "percentage", percentage);
    end_call(client, &json);
}

void client_end_work(struct client *client)
{
    struct strbuf body = {0};

    if (client->progress_token && client->takes_progress) {
        struct json_writer json = begin_progress(client, &body, "end");
        end_call(client, &json);
    } else if (client->progress_token) {
        client_log(client, MESSAGE_INFO, "done");
    }
    client->progress_token = 0;
}
