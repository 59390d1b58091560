/* The server's own process speaks the protocol and keeps the documents; it never opens the index.
 * Messages are handled in their order, so a request is about the text that preceded it. Only a
 * cancellation overtakes them. */
#include "lsp/server.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "lsp/framing.h"
#include "lsp/methods.h"
#include "lsp/upkeep.h"
#include "lsp/uri.h"
#include "workspace/workspace.h"

enum phase {
    UNINITIALIZED,
    RUNNING,
    SHUT_DOWN,
};

typedef VEC(struct message) message_vec;

struct server {
    struct session session;
    struct upkeep upkeep; /* while RUNNING */
    enum phase phase;
    bool has_exited, input_has_ended;
    struct framer framer;
    message_vec inbox; /* one that was cancelled has no method */
    size_t handled;
    message_vec settling;
    struct arena arena;
};

static void reply_null(struct server *server, const json_t *id)
{
    client_reply(&server->session.client, id, "null", strlen("null"));
}

static const char *root_of(const json_t *params, struct arena *arena)
{
    const char *uri = json_text_at(params, "rootUri");
    const char *path = json_text_at(params, "rootPath");

    if (!uri)
        uri = json_text_at(json_array_get(json_at(params, "workspaceFolders"), 0), "uri");
    char *root = uri                    ? uri_to_path(arena, uri)
                 : path && *path == '/' ? arena_strdup(arena, path)
                                        : NULL;
    if (!root)
        root = path_real(arena, ".");
    if (!root)
        return "/";
    for (size_t length = strlen(root); length > 1 && root[length - 1] == '/';)
        root[--length] = '\0';
    return root;
}

static void reply_capabilities(struct server *server, const json_t *id)
{
    const struct server_options *options = server->session.options;
    const int incremental = 2;
    struct strbuf result = {0};
    struct json_writer json = {.buffer = &result};

    jw_object(&json, NULL);
    jw_object(&json, "capabilities");
    jw_string(&json, "positionEncoding", encoding_names[server->session.client.encoding]);
    jw_object(&json, "textDocumentSync");
    jw_bool(&json, "openClose", true);
    jw_int(&json, "change", incremental);
    jw_bool(&json, "save", true);
    jw_end(&json);
    methods_write_capabilities(&json, options->is_beside_clangd);
    jw_end(&json);
    jw_object(&json, "serverInfo");
    jw_string(&json, "name", "rdmaxref");
    jw_string(&json, "version", options->version);
    jw_end(&json);
    jw_end(&json);
    client_reply(&server->session.client, id, result.data, result.length);
    strbuf_free(&result);
}

static void initialize(struct server *server, const struct message *message)
{
    struct session *session = &server->session;
    const char *root = session->client.root = root_of(message->params, &server->arena);

    client_read_capabilities(&session->client, message->params);
    session->db_path = session->options->db_path;
    if (!session->db_path)
        session->db_path = workspace_find(root, &server->arena);
    if (!session->db_path)
        session->db_path = path_join(&server->arena, root, WORKSPACE_DATABASE);
    reply_capabilities(server, message->id);
    upkeep_start(&server->upkeep, session);
    server->phase = RUNNING;
}

static void answer_settling(struct server *server)
{
    VEC_EACH (message, &server->settling) {
        if (message->method)
            reply_null(server, message->id);
        json_decref(message->json);
    }
    VEC_FREE(&server->settling);
}

static void shut_down(struct server *server)
{
    if (server->phase != RUNNING)
        return;
    answer_settling(server);
    upkeep_stop(&server->upkeep);
    server->phase = SHUT_DOWN;
}

/* False until its answer has come. */
static bool ask_reader(struct server *server, const struct message *message)
{
    struct upkeep *upkeep = &server->upkeep;
    struct client *client = &server->session.client;

    if (upkeep->answer_state == ANSWER_NONE &&
        !upkeep_ask(upkeep, message->method, message->params))
        return false;
    if (upkeep->answer_state == ANSWER_AWAITED)
        return false;
    if (message->method && upkeep->answer_state == ANSWER_GIVEN)
        client_reply(client, message->id, upkeep->answer.data, upkeep->answer.length);
    else if (message->method)
        client_refuse(client, message->id, ERROR_REQUEST_FAILED, "%s", upkeep->answer.data);
    upkeep->answer_state = ANSWER_NONE;
    strbuf_free(&upkeep->answer);
    return true;
}

static bool handle_request(struct server *server, const struct message *message)
{
    struct client *client = &server->session.client;
    const char *name = message->method;
    const struct method *method = method_named(name);
    const char *fault = method ? method_check(method, message->params) : NULL;

    if (server->phase == UNINITIALIZED && strcmp(name, "initialize") == 0) {
        initialize(server, message);
    } else if (server->phase == UNINITIALIZED) {
        client_refuse(client, message->id, ERROR_NOT_INITIALIZED, "'initialize' must come first");
    } else if (server->phase == SHUT_DOWN) {
        client_refuse(client, message->id, ERROR_INVALID_REQUEST, "the server was shut down");
    } else if (strcmp(name, "initialize") == 0) {
        client_refuse(client, message->id, ERROR_INVALID_REQUEST, "it is initialized already");
    } else if (strcmp(name, "shutdown") == 0) {
        shut_down(server);
        reply_null(server, message->id);
    } else if (strcmp(name, "rdmaxref/settle") == 0) {
        json_incref(message->json);
        VEC_PUSH(&server->settling, *message);
    } else if (!method) {
        client_refuse(client, message->id, ERROR_METHOD_NOT_FOUND, "no method '%s'", name);
    } else if (fault) {
        client_refuse(client, message->id, ERROR_INVALID_PARAMS, "%s: %s", name, fault);
    } else {
        return ask_reader(server, message);
    }
    return true;
}

static bool change(struct session *session, struct document *document, const json_t *changes,
                   struct error *err)
{
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (!document_change(&session->documents, document, json_array_get(changes, i),
                             session->client.encoding, err))
            return false;
    return json_is_array(changes) || error_set(err, "%s: the changes are missing", document->path);
}

/* What is no local file is passed over, and so is all that follows about it. */
static bool synchronise(struct server *server, enum document_event event, const json_t *params,
                        struct error *err)
{
    struct session *session = &server->session;
    const char *uri = json_text_at(params, "textDocument.uri");
    const json_t *text = json_at(params, "textDocument.text");
    const json_t *version = json_at(params, "textDocument.version");

    if (!uri || (event == DOCUMENT_OPENED && !json_is_string(text)))
        return error_set(err, "a notification lacks its document's %s", uri ? "text" : "URI");
    struct document *document =
        event == DOCUMENT_OPENED ? document_open(&session->documents, uri, json_string_value(text),
                                                 json_string_length(text))
                                 : document_find(&session->documents, uri);
    if (!document)
        return true;
    if (event == DOCUMENT_OPENED || event == DOCUMENT_CHANGED)
        document->version = json_is_integer(version) ? json_integer_value(version) : -1;
    if (event == DOCUMENT_CLOSED)
        document_close(&session->documents, document);
    bool ok = event != DOCUMENT_CHANGED ||
              change(session, document, json_at(params, "contentChanges"), err);
    upkeep_note(&server->upkeep, document, event);
    return ok;
}

static void handle_notification(struct server *server, const struct message *message)
{
    static const char *const EVENTS[] = {[DOCUMENT_OPENED] = "textDocument/didOpen",
                                         [DOCUMENT_CHANGED] = "textDocument/didChange",
                                         [DOCUMENT_SAVED] = "textDocument/didSave",
                                         [DOCUMENT_CLOSED] = "textDocument/didClose"};
    struct error err;

    server->has_exited = strcmp(message->method, "exit") == 0;
    for (enum document_event event = 0; event < COUNT_OF(EVENTS); event++)
        if (server->phase == RUNNING && strcmp(message->method, EVENTS[event]) == 0 &&
            !synchronise(server, event, message->params, &err))
            client_complain(&server->session.client, err.message);
}

static bool handle(struct server *server, const struct message *message)
{
    /* The reader may still be at work on a cancelled one. */
    if (!message->method)
        return server->upkeep.answer_state == ANSWER_NONE || ask_reader(server, message);
    if (message->id)
        return handle_request(server, message);
    handle_notification(server, message);
    return true;
}

static void handle_inbox(struct server *server)
{
    message_vec *inbox = &server->inbox;

    while (server->handled < inbox->count && !server->has_exited) {
        if (!handle(server, &inbox->items[server->handled]))
            return;
        json_decref(inbox->items[server->handled++].json);
        /* Between any two questions, a new reader can take over. */
        if (server->phase == RUNNING)
            upkeep_act(&server->upkeep);
    }
    if (server->handled == inbox->count)
        server->handled = inbox->count = 0;
}

static void cancel_in(struct server *server, message_vec *messages, size_t first, const json_t *id)
{
    for (size_t i = first; i < messages->count; i++) {
        struct message *message = &messages->items[i];
        if (message->method && json_equal(message->id, id)) {
            client_refuse(&server->session.client, id, ERROR_CANCELLED, "cancelled");
            message->method = NULL;
        }
    }
}

static void receive(struct server *server, const struct frame *frame)
{
    struct client *client = &server->session.client;
    struct message message;

    if (frame->fault)
        client_refuse(client, NULL, ERROR_PARSE, "%s", frame->fault);
    if (!frame->body || !message_parse(client, frame->body, frame->length, &message))
        return;
    if (message.method && !message.id && strcmp(message.method, "$/cancelRequest") == 0) {
        cancel_in(server, &server->inbox, server->handled, json_at(message.params, "id"));
        cancel_in(server, &server->settling, 0, json_at(message.params, "id"));
    } else if (message.method) {
        VEC_PUSH(&server->inbox, message);
        return;
    }
    json_decref(message.json);
}

static void read_input(struct server *server)
{
    struct channel *channel = &server->session.client.channel;
    size_t length, used;

    server->input_has_ended = !channel_read(channel);
    do {
        struct frame frame;
        const char *input = channel_input(channel, &length);
        used = framer_next(&server->framer, input, length, &frame);
        receive(server, &frame);
        channel->taken += used;
    } while (used);
}

static void run(struct server *server)
{
    struct channel *channel = &server->session.client.channel;

    while (channel_write(channel) && !server->has_exited &&
           (!server->input_has_ended || server->inbox.count)) {
        bool is_running = server->phase == RUNNING;
        struct pollfd polled[2 + UPKEEP_POLLS] = {
            {server->input_has_ended ? -1 : channel->from, POLLIN},
            {channel->output.length ? channel->to : -1, POLLOUT}};
        int wait = is_running ? upkeep_prepare(&server->upkeep, polled + 2) : -1;

        poll(polled, is_running ? COUNT_OF(polled) : 2, wait);
        if (is_running) {
            upkeep_hear(&server->upkeep, polled + 2);
            upkeep_act(&server->upkeep);
        }
        if (polled[0].revents)
            read_input(server);
        handle_inbox(server);
        if (server->settling.count && upkeep_is_settled(&server->upkeep))
            answer_settling(server);
    }
}

/* Unlike SIG_IGN, a handler is not passed on to a tree's build scripts. */
static void carry_on(int number)
{
    (void)number;
}

/* What workers read and print must not touch the protocol's streams. */
static bool take_streams(struct channel *channel, int *flags, struct error *err)
{
    channel->from = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    channel->to = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (channel->from < 0 || channel->to < 0)
        return error_errno(err, "cannot use stdin and stdout");
    close(STDIN_FILENO);
    if (open("/dev/null", O_RDONLY) != STDIN_FILENO || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return error_errno(err, "cannot redirect stdin and stdout");
    *flags = fcntl(channel->to, F_GETFL);
    fcntl(channel->to, F_SETFL, *flags | O_NONBLOCK);
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = carry_on}, NULL);
    return true;
}

enum server_end serve_editor(const struct server_options *options, struct error *err)
{
    struct server server = {.session.options = options};
    struct channel *channel = &server.session.client.channel;
    int flags = 0;

    if (!take_streams(channel, &flags, err))
        return SERVER_FAILED;
    run(&server);
    enum server_end end = server.phase == SHUT_DOWN ? SERVER_SHUT_DOWN : SERVER_LEFT;
    shut_down(&server);
    channel_flush(channel);
    fcntl(channel->to, F_SETFL, flags);

    for (size_t i = server.handled; i < server.inbox.count; i++)
        json_decref(server.inbox.items[i].json);
    VEC_FREE(&server.inbox);
    documents_free(&server.session.documents);
    channel_free(channel);
    arena_free(&server.arena);
    return end;
}
