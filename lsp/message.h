/* A JSON-RPC message from the editor. */
#ifndef LSP_MESSAGE_H
#define LSP_MESSAGE_H

#include "lsp/client.h"

struct message {
    json_t *json;         /* owns the rest; free it with json_decref() */
    const char *method;   /* NULL for a response to one of our requests */
    const json_t *id;     /* NULL for a notification */
    const json_t *params; /* may be NULL */
};

/* What is no message is refused to `client`, and gives false. */
bool message_parse(struct client *client, const char *body, size_t length, struct message *message);

/* The value at a path like "textDocument.uri"; NULL if there is none. */
const json_t *json_at(const json_t *json, const char *path);
/* Likewise, and NULL if it is no string. */
const char *json_text_at(const json_t *json, const char *path);

#endif
