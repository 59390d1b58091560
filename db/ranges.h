/* Values as caller information spells them: "(-22),0-15,64-s32max". */
#ifndef DB_RANGES_H
#define DB_RANGES_H

#include <stdint.h>

#include "base/arena.h"

/* The values of both; NULL if one is malformed. */
const char *ranges_union(const char *a, const char *b, struct arena *arena);
/* Lists the values in `out`, and returns how many; 0 if there are more than `room`. */
size_t ranges_values(const char *text, int64_t *out, size_t room, struct arena *arena);

#endif
