/* Events, which are got and acknowledged. */
#ifndef LINT_OWNERSHIP_EVENTS_H
#define LINT_OWNERSHIP_EVENTS_H

#include "lint/ownership/track.h"

/* True if the call has been dealt with: its kind is released by number. */
bool release_counted(struct track *track, struct path *path, const struct call_event *event,
                     const struct life_call *call);
/* A call that is given the address of a counter is taken to count. */
void events_before_call(struct track *track, struct path *path, const struct call_event *event);
void events_on_store(struct track *track, struct path *path, const struct access_event *event);
void report_held_event(struct track *track, const struct object *event, const struct spot *later);
void events_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                    uint32_t edge, struct value tested);
/* Before `released` goes: is one of its events still held? */
void events_check_held(struct track *track, struct path *path, const struct object *released);
/* Before a call that waits for the events of its first argument. */
void events_check_awaited(struct track *track, struct path *path, const struct call_event *call);
/* Before an event goes: has what it is about gone already? */
void events_check_late(struct track *track, struct path *path, const struct call_event *event,
                       const struct life_call *call);

#endif
