/* The paths at which the compiler looked for a header, and what each led to. A file that appears,
 * goes or is linked anew at one of them changes the unit, though no file that it read did. */
#ifndef INDEXER_PROBES_H
#define INDEXER_PROBES_H

#include "indexer/extract/reading.h"
#include "indexer/outcome.h"

/* Zeroed, it is empty. */
struct probes {
    struct strmap paths; /* to what probe() returned */
    bool is_open_ended;  /* a macro makes the name that __has_include tests, so they never hold */
};

/* Notes `folder/name`, and returns the real path of the file there, or NULL. `known` remembers the
 * answers, and owns them. */
const char *probe(struct probes *probes, struct strmap *known, const char *folder,
                  const char *name);
/* Probes for each #include and __has_include of a unit. */
void probe_inclusions(struct probes *probes, struct strmap *known, const struct reading *reading,
                      const string_vec *flags);
/* Moves the paths into `delivery`. */
void probes_deliver(struct probes *probes, struct delivery *delivery, struct arena *arena);

/* Goes through a delivered list, once expanded. Set the first member. */
struct probe_cursor {
    const struct strbuf *list;
    size_t offset;
    const char *path, *target; /* the latter is "" for none */
};

void probes_append(struct strbuf *list, const char *path, const char *target);
bool probes_next(struct probe_cursor *cursor);
/* Whether `path` leads to `target` now. */
bool probe_holds(struct strmap *known, const char *path, const char *target);
/* Whether each path of a delivered list, once expanded, leads where it did. */
bool probes_still_hold(const struct strbuf *list, struct strmap *known);

/* Whether the file looks for a header beside itself, so that it matters by which link it is read.
 */
bool looks_beside_itself(const struct unit_file *file);

#endif
