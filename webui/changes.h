/* The changes between two trees, as `diff` reviews them. */
#ifndef WEBUI_CHANGES_H
#define WEBUI_CHANGES_H

#include "webui/writer.h"

struct comparison {
    const struct query_tree *old, *new;
};

struct comparisons {
    VEC(struct comparison) all;
};

/* Those of the request; or else each tree with its next version. It fails for an unknown tree. */
bool choose_comparisons(struct writer *writer, struct comparisons *chosen, struct error *err);
/* Lint runs in it, with threads of its own. */
bool write_changes(struct writer *writer, struct error *err);

#endif
