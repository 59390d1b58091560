/* Objects that are still there at a return, or when their site creates again. */
#ifndef LINT_OWNERSHIP_LEAKS_H
#define LINT_OWNERSHIP_LEAKS_H

#include "lint/ownership/track.h"

enum ending ending_of(const struct track *track, const struct path *path, struct value result);
void leaks_on_return(struct track *track, struct path *path, const struct ir_block *block,
                     struct value result);
/* Its site creates again. */
void leaks_on_repeat(struct track *track, struct path *path, const struct object *earlier);
/* It has been released or taken over, which clears those who left it to their callers. */
void leaks_on_settled(struct track *track, const struct path *path, const struct object *object);

#endif
