/* `file:` URIs. */
#ifndef LSP_URI_H
#define LSP_URI_H

#include "base/arena.h"

/* The absolute path; NULL for another scheme, another host, or a wrong escape. */
char *uri_to_path(struct arena *arena, const char *uri);
char *uri_of_path(struct arena *arena, const char *path);

#endif
