/* Encoded bytes, and what the decoders of analyzers/ share. */
#ifndef ANALYZERS_BLOB_H
#define ANALYZERS_BLOB_H

#include "base/bytes.h"

struct blob {
    const void *bytes;
    size_t length;
};

static inline struct reader blob_reader(struct blob blob)
{
    return reader_of(blob.bytes, blob.length);
}

/* Copies the contents into `arena` and frees the buffer. */
struct blob blob_finish(struct strbuf *bytes, struct arena *arena);
bool blob_equal(struct blob a, struct blob b);
/* Never 0. */
uint64_t blob_hash(struct blob blob);

/* Reads a count, and makes room in a VEC for as many items. */
#define GET_ARRAY(in, arena, vec)                    \
    ((vec)->capacity = (vec)->count = get_count(in), \
     (vec)->items = (vec)->count ? arena_alloc(arena, (vec)->count * sizeof *(vec)->items) : NULL)

/* In a VEC of structs that start with a site's number and are sorted by it; NULL if absent. */
#define FIND_SITE(vec, site) find_site((vec)->items, (vec)->count, sizeof *(vec)->items, site)
const void *find_site(const void *items, size_t count, size_t size, uint32_t site);

#endif
