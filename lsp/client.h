/* The editor: what it can do, and the messages that go to it. */
#ifndef LSP_CLIENT_H
#define LSP_CLIENT_H

#include "lsp/channel.h"
#include "lsp/position.h"

enum error_code {
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_METHOD_NOT_FOUND = -32601,
    ERROR_INVALID_PARAMS = -32602,
    ERROR_NOT_INITIALIZED = -32002,
    ERROR_CANCELLED = -32800,
    ERROR_REQUEST_FAILED = -32803,
};

enum message_type {
    MESSAGE_ERROR = 1,
    MESSAGE_WARNING,
    MESSAGE_INFO,
};

struct client {
    struct channel channel;
    const char *root; /* as the editor spells it */
    enum encoding encoding;
    bool takes_markdown, takes_symbol_trees, takes_progress, takes_hint_refresh;

    /* Private. */
    int64_t last_id;
    int64_t progress_token; /* 0 unless work is shown */
    int percentage;
    uint64_t last_complaint;
};

/* Takes them from the parameters of `initialize`. */
void client_read_capabilities(struct client *client, const json_t *params);

/* `id` may be NULL. The result is JSON. */
void client_reply(struct client *client, const json_t *id, const char *result, size_t length);
void client_refuse(struct client *client, const json_t *id, enum error_code code,
                   const char *format, ...) PRINTF_LIKE(4, 5);

void client_log(struct client *client, enum message_type type, const char *text);
/* Shown to the user, unless it is the same as last time. */
void client_complain(struct client *client, const char *text);

/* `diagnostics` is JSON. A negative version is left out. */
void client_publish(struct client *client, const char *uri, int64_t version,
                    const char *diagnostics);
void client_refresh_hints(struct client *client);

/* One piece of work is shown at a time. Beginning a second, and ending none, do nothing. */
void client_begin_work(struct client *client, const char *title);
void client_report_work(struct client *client, size_t done, size_t total);
void client_end_work(struct client *client);

#endif
