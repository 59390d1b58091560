/* The hooks for calls. */
#ifndef LINT_OWNERSHIP_CALLS_H
#define LINT_OWNERSHIP_CALLS_H

#include "lint/ownership/track.h"

enum call_action before_call(void *context, struct path *path, const struct call_event *event);
void after_call(void *context, struct path *path, const struct call_event *event);

#endif
