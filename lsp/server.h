/* A language server (LSP 3.17) on stdin and stdout. docs/editors.md says what it answers. */
#ifndef LSP_SERVER_H
#define LSP_SERVER_H

#include "base/error.h"
#include "workspace/trees.h"

struct server_options {
    const char *db_path;      /* NULL for the one in or above the editor's root folder */
    struct tree_options tree; /* for that folder, if it has no index yet */
    unsigned jobs;
    bool is_beside_clangd;
    const char *version;
};

enum server_end {
    SERVER_SHUT_DOWN,
    SERVER_LEFT, /* the editor went without a `shutdown` */
    SERVER_FAILED,
};

/* Call it before any thread starts, and with no index open. */
enum server_end serve_editor(const struct server_options *options, struct error *err);

#endif
