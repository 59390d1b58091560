#include "lsp/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/strbuf.h"

static const char *skip_prefix(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char *encoded_path(const char *uri)
{
    const char *path = skip_prefix(uri, "file:");
    const char *host = path ? skip_prefix(path, "//") : NULL;

    if (host)
        path = *host == '/' ? host : skip_prefix(host, "localhost");
    return path && *path == '/' ? path : NULL;
}

char *uri_to_path(struct arena *arena, const char *uri)
{
    const char *next = encoded_path(uri);
    if (!next)
        return NULL;

    char *path = arena_alloc(arena, strlen(next) + 1), *end = path;
    for (; *next; end++) {
        if (*next != '%') {
            *end = *next++;
            continue;
        }
        if (!isxdigit((unsigned char)next[1]) || !isxdigit((unsigned char)next[2]))
            return NULL;
        *end = (char)strtoul((char[]){next[1], next[2], '\0'}, NULL, 16);
        if (!*end)
            return NULL;
        next += 3;
    }
    return path;
}

char *uri_of_path(struct arena *arena, const char *path)
{
    struct strbuf uri = {0};

    strbuf_puts(&uri, "file://");
    for (; *path; path++) {
        if (isalnum((unsigned char)*path) || strchr("/-._~", *path))
            strbuf_putc(&uri, *path);
        else
            strbuf_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    return strbuf_finish(&uri, arena);
}
