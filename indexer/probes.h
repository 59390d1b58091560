/* The paths at which the compiler looked for a header in vain. A file that appears at one of them
 * changes the unit, though no file that it read did. */
#ifndef INDEXER_PROBES_H
#define INDEXER_PROBES_H

#include "indexer/extract/reading.h"
#include "indexer/outcome.h"

/* Zeroed, it is empty. */
struct probes {
    struct strmap paths;
};

/* Notes `folder/name` unless it exists, which it returns. `known` remembers the answers. */
bool probe(struct probes *probes, struct strmap *known, const char *folder, const char *name);
/* Probes for each #include and __has_include of a unit. */
void probe_inclusions(struct probes *probes, struct strmap *known, const struct reading *reading,
                      const string_vec *flags);
/* Moves the paths into `delivery`. */
void probes_deliver(struct probes *probes, struct delivery *delivery, struct arena *arena);

#endif
