#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/strbuf.h"

/* By way of a copy, because an argument may be the message itself. */
static void store(struct error *err, struct strbuf *text)
{
    snprintf(err->message, sizeof err->message, "%s", strbuf_text(text));
    strbuf_free(text);
}

bool error_set(struct error *err, const char *format, ...)
{
    struct strbuf text = {0};
    va_list args;
    va_start(args, format);
    strbuf_vprintf(&text, format, args);
    va_end(args);
    store(err, &text);
    return false;
}

bool error_errno(struct error *err, const char *format, ...)
{
    int cause = errno;
    struct strbuf text = {0};
    va_list args;
    va_start(args, format);
    strbuf_vprintf(&text, format, args);
    va_end(args);
    strbuf_printf(&text, ": %s", strerror(cause));
    store(err, &text);
    errno = cause;
    return false;
}
