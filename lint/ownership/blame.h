/* Where a leak is to be mended. */
#ifndef LINT_OWNERSHIP_BLAME_H
#define LINT_OWNERSHIP_BLAME_H

#include "lint/ownership/track.h"

/* The jump or return that took the path past the object's release. `exit` is where it ended.
 * It has no frame if the path was cleaning up, and skipped the release for an unknown reason. */
struct spot blame_leak(const struct track *track, const struct object *object, struct spot exit,
                       bool is_repeat, bool is_failure);

#endif
