/* The elements of a list that owns them, such as the devices of a device list. */
#ifndef LINT_OWNERSHIP_ELEMENTS_H
#define LINT_OWNERSHIP_ELEMENTS_H

#include "lint/ownership/track.h"

/* Before something is created from the call's argument. False if the path has ended. */
bool elements_check_source(struct track *track, struct path *path, struct value element,
                           struct spot spot);
void elements_check_borrowed(struct track *track, struct path *path,
                             const struct call_event *event);
void elements_on_return(struct track *track, struct path *path, const struct ir_block *block,
                        struct value result);

#endif
