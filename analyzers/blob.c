#include "analyzers/blob.h"

#include <string.h>

#include "base/hash.h"
#include "base/vec.h"

struct blob blob_finish(struct strbuf *bytes, struct arena *arena)
{
    size_t length = bytes->length;

    return (struct blob){strbuf_finish(bytes, arena), length};
}

bool blob_equal(struct blob a, struct blob b)
{
    return a.length == b.length && (!a.length || memcmp(a.bytes, b.bytes, a.length) == 0);
}

uint64_t blob_hash(struct blob blob)
{
    return hash_bytes(0, blob.bytes, blob.length) | 1;
}

static int compare_sites(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

const void *find_site(const void *items, size_t count, size_t size, uint32_t site)
{
    return count ? bsearch(&site, items, count, size, compare_sites) : NULL;
}
