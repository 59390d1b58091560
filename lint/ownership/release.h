/* Releases and hand-overs. */
#ifndef LINT_OWNERSHIP_RELEASE_H
#define LINT_OWNERSHIP_RELEASE_H

#include "lint/ownership/track.h"

void release_object(struct track *track, struct path *path, const struct call_event *event,
                    const struct life_call *call);
/* Without a look at the other arguments. */
void release_operand(struct track *track, struct path *path, const struct call_event *event,
                     const struct life_call *call);
void release_mark(struct track *track, struct path *path, struct spot spot, struct object *object);
/* A release whose status has shown that it failed is undone. */
void release_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                     uint32_t edge, bool is_back);
void release_memory(struct track *track, struct path *path, const struct call_event *event);
void hand_over(struct track *track, struct path *path, const struct call_event *event,
               const struct life_call *call);

#endif
