/* Creations, and the end of what a loop has made. */
#ifndef LINT_OWNERSHIP_CREATE_H
#define LINT_OWNERSHIP_CREATE_H

#include "lint/ownership/track.h"

/* Each is false, and ends the path, if the result cannot be that. */
bool assume_failure(struct path *path, enum failure fails, struct value result);
bool assume_success(struct path *path, enum failure fails, struct value result);
/* The site creates again: what it made before is judged, and no longer followed. */
void forget_earlier_rounds(struct track *track, struct path *path, const struct site *site);
/* What is over, and can no longer be named, would keep paths apart. */
void forget_unreachable(struct track *track, struct path *path);
/* A loop comes round: what it has made and is done with is no longer followed. */
void forget_finished(struct track *track, struct path *path, const struct ir_block *head,
                     const struct ir_block *latch);
void create_object(struct track *track, struct path *path, const struct call_event *event,
                   const struct life_call *call);

#endif
