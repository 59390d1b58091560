/* A destructor that jumps past one release when a step fails, and frees the holder all the same. */
#ifndef LINT_OWNERSHIP_SKIPPED_H
#define LINT_OWNERSHIP_SKIPPED_H

#include "lint/ownership/track.h"

void skipped_on_free(struct track *track, struct path *path, struct value memory);
/* After the run. */
void skipped_judge(struct track *track);

#endif
