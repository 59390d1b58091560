/* The worker that holds the index open and answers questions, one at a time. It sends NOTE_READY or
 * NOTE_FAILED first. Lint runs in a child of it, which shares the draft and holds up no answer. */
#ifndef LSP_READER_H
#define LSP_READER_H

#include "lsp/channel.h"

/* The context of both is a `struct session`. This one follows the stored index. */
void read_stored(void *session, struct channel *server);
/* This one lays the unsaved documents over it, as they are when it starts. */
void read_draft(void *session, struct channel *server);

#endif
