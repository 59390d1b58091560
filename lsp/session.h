/* What the server knows, and each of its workers starts with. */
#ifndef LSP_SESSION_H
#define LSP_SESSION_H

#include "lsp/client.h"
#include "lsp/documents.h"
#include "lsp/server.h"

struct session {
    const struct server_options *options;
    const char *db_path; /* there may be nothing there yet */
    struct client client;
    struct documents documents;
};

#endif
