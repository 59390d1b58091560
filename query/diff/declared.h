/* What the differing files of two versions declare, and which of it is the same thing in both. */
#ifndef QUERY_DIFF_DECLARED_H
#define QUERY_DIFF_DECLARED_H

#include "db/file_text.h"
#include "query/diff/side.h"

/* All that one file declares under a name: the branches of an #if may each have a definition. */
struct declared {
    enum symbol_kind kind;
    const char *name, *label, *owner;
    /* These are of the definition that was compiled, if any was. */
    symbol_id id;
    struct place place;
    struct line_range lines;
    const char *type;
    int64_t value;
    bool is_compiled, has_value;

    line_range_vec extents; /* of them all */
    struct declared *twin;  /* in the other version, or NULL */
};

typedef VEC(struct declared *) declared_vec;

/* By path and line. Unless it is a function or a variable, only what the compiler saw. */
declared_vec load_declared(struct side *side);

/* Sets `twin`: by name and file, then by a name that is left once on each side, and then for
 * functions by their tokens, in one file. */
void pair_declared(struct side *old, const declared_vec *olds, struct side *new,
                   const declared_vec *news);

/* Of all its extents, and without its own name. */
uint64_t hash_declared(struct side *side, const struct declared *declared);

#endif
