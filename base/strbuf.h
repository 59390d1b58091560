/* A growable byte string on the heap, NUL-terminated once anything was added.
 * A zeroed one is empty. */
#ifndef BASE_STRBUF_H
#define BASE_STRBUF_H

#include <stdarg.h>
#include <stdbool.h>

#include "base/arena.h"

struct strbuf {
    char *data;
    size_t length, capacity;
};

/* Makes room for `extra` more bytes and a NUL. */
void strbuf_reserve(struct strbuf *buf, size_t extra);
void strbuf_add(struct strbuf *buf, const void *bytes, size_t length);
void strbuf_puts(struct strbuf *buf, const char *text);
void strbuf_putc(struct strbuf *buf, char byte);
void strbuf_printf(struct strbuf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void strbuf_vprintf(struct strbuf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);
void strbuf_truncate(struct strbuf *buf, size_t length);
/* The contents, "" when empty; valid until the next change. */
NEVER_NULL const char *strbuf_text(const struct strbuf *buf);
/* Copies the contents into `arena` and frees the buffer. */
NEVER_NULL char *strbuf_finish(struct strbuf *buf, struct arena *arena);
void strbuf_free(struct strbuf *buf);

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

#endif
