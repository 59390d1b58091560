/* A failure, in words for the user: where, what, and if possible what to do.
 * Functions that can fail take a `struct error *` last and return false or NULL. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#include "base/alloc.h"

struct error {
    char message[2048];
};

/* Both return false, for `return error_set(err, ...)`. */
bool error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends ": " and the text of errno. */
bool error_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
