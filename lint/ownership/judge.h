/* Which candidates are leaks. */
#ifndef LINT_OWNERSHIP_JUDGE_H
#define LINT_OWNERSHIP_JUDGE_H

#include "lint/ownership/track.h"

/* After the run. */
void leaks_judge(struct track *track);

#endif
