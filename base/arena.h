/* Memory that is released all at once. A zeroed `struct arena` is empty and ready.
 * An arena belongs to one thread at a time. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/alloc.h"

struct arena {
    struct arena_chunk *chunks;
    char *next, *end;
    size_t allocated; /* bytes held, for budgets */
};

/* Zeroed, and aligned for any type. */
NEVER_NULL void *arena_alloc(struct arena *arena, size_t size);
NEVER_NULL void *arena_copy(struct arena *arena, const void *data, size_t size);
NEVER_NULL char *arena_strdup(struct arena *arena, const char *text);
/* Copies exactly `length` bytes and adds a NUL. */
NEVER_NULL char *arena_strndup(struct arena *arena, const char *text, size_t length);
NEVER_NULL char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* Ends every allocation but keeps the newest chunk, which makes reuse in a loop cheap. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);

#endif
