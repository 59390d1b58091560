/* Objects that are released before those that use them. */
#ifndef LINT_OWNERSHIP_ORDER_H
#define LINT_OWNERSHIP_ORDER_H

#include "lint/ownership/track.h"

/* False if the call works on something that has gone; the path has then ended. */
bool order_check_hosts(struct track *track, struct path *path, const struct call_event *event,
                       const struct life_call *call);
void order_on_release(struct track *track, struct path *path, const struct object *released,
                      struct spot spot);
/* The object was still there when something that it uses was released; `later` may be NULL. */
void report_blocking(struct track *track, const struct object *user, const struct spot *later);

#endif
