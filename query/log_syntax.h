/* How the kernel writes functions, locks and places in its reports. */
#ifndef QUERY_LOG_SYNTAX_H
#define QUERY_LOG_SYNTAX_H

#include "base/vec.h"

/* `? name.isra.0+0x12/0x80 [module]`, or a decoded `name path:line [inline]`. */
struct logged_frame {
    const char *name;
    const char *module; /* or NULL */
    bool is_stale;      /* `?`: found on the stack, but maybe no caller */
    bool is_aside;      /* named in a report's words, and no step of a stack */
};

struct logged_place {
    const char *path;
    uint32_t line;
};

struct logged_line {
    VEC(struct logged_frame) frames;
    VEC(struct logged_place) places;
    string_vec locks;
};

struct logged_line parse_logged_line(struct arena *arena, const char *line);

/* The plain name in a frame, or the member in a lock; NULL if `text` is neither. */
const char *name_as_logged(struct arena *arena, const char *text);
/* `&qp->lock` of `(&qp->lock#2){+.-.}-{2:2}`; any other text as it is. */
const char *lock_as_logged(struct arena *arena, const char *text);

#endif
