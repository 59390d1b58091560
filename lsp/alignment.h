/* Which lines of an edited text are which lines of the indexed one. It lets an index answer about
 * text that it has not seen yet. Lines count from 0, and offsets are bytes into a line. */
#ifndef LSP_ALIGNMENT_H
#define LSP_ALIGNMENT_H

#include "base/vec.h"
#include "lsp/position.h"

typedef VEC(struct line) line_vec;

enum side {
    SIDE_INDEXED,
    SIDE_EDITED,
};

struct alignment {
    line_vec lines[2];
    int32_t *twins[2]; /* for each line, the same line on the other side; or -1 */
};

struct point {
    uint32_t line;
    size_t offset;
};

/* It keeps pointing into the texts. */
struct alignment *align(line_vec indexed, line_vec edited, struct arena *arena);

/* Moves a point to the other side. On a line that has changed, a name must begin there: it is the
 * n-th of that name in the changed lines on both sides. False if there is no such counterpart. */
bool alignment_move(const struct alignment *alignment, enum side from, struct point *point);
/* The twin of a line, or else a line in what has replaced it. */
uint32_t alignment_near(const struct alignment *alignment, enum side from, uint32_t line);

/* Of the name that begins there; 0 if none does. */
size_t name_length_at(struct line line, size_t offset);

#endif
