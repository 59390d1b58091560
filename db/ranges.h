/* Values as caller information spells them: "(-22),0-15,64-s32max". */
#ifndef DB_RANGES_H
#define DB_RANGES_H

#include "base/arena.h"

/* The values of both; NULL if one is malformed. */
const char *ranges_union(const char *a, const char *b, struct arena *arena);

#endif
