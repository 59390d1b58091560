/* Text that stands in for what some files hold on disk, as in an editor. */
#ifndef INDEXER_UNSAVED_H
#define INDEXER_UNSAVED_H

#include "base/error.h"
#include "base/map.h"
#include "base/strbuf.h"

/* Zeroed, it is empty. */
struct unsaved_texts {
    struct strmap by_location; /* real paths; each value is a `const struct strbuf` */
};

/* Replaces the contents of `out` with the unsaved bytes of a source, or else with the file's.
 * `unsaved` may be NULL. */
bool unsaved_read(const struct unsaved_texts *unsaved, const char *path, struct strbuf *out,
                  bool *is_unsaved, struct error *err);

#endif
