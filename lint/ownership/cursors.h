/* A list that is released through the variable which has walked it. */
#ifndef LINT_OWNERSHIP_CURSORS_H
#define LINT_OWNERSHIP_CURSORS_H

#include "lint/ownership/track.h"

/* By the function's text alone, for a run that had to drop paths. */
void cursors_check(struct track *track);

#endif
