/* Objects that arrive in an event, to be accepted or refused. */
#ifndef LINT_OWNERSHIP_OFFERS_H
#define LINT_OWNERSHIP_OFFERS_H

#include "lint/ownership/track.h"

void offers_on_edge(struct track *track, struct path *path, const struct ir_block *block,
                    uint32_t edge, struct value tested);
void answer_offer(struct track *track, struct path *path, const struct call_event *event,
                  const struct life_call *call);
/* True if the record is known to hold an offer of this kind. */
bool is_offer(struct path *path, const struct life_kind *kind, struct value record);

#endif
