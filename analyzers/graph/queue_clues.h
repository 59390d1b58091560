/* What one body shows of the queues that callbacks are posted to. */
#ifndef ANALYZERS_GRAPH_QUEUE_CLUES_H
#define ANALYZERS_GRAPH_QUEUE_CLUES_H

#include "analyzers/graph/outline.h"

/* Appends to `outline->clues`. */
void find_queue_clues(const struct ir_body *body, const struct api_callback *callback,
                      struct outline *outline, struct arena *arena);

#endif
