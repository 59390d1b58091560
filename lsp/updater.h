/* The workers that look after the stored index. The context of each is a `struct session`. */
#ifndef LSP_UPDATER_H
#define LSP_UPDATER_H

#include "lsp/channel.h"

/* Does what `rdmaxref index` would, and makes an index of the root folder if there is none. It ends
 * with NOTE_DONE or NOTE_FAILED. */
void update_index(void *session, struct channel *server);
/* Likewise, but only so that drafts can rely on the parse cache and the analysis. */
void warm_cache(void *session, struct channel *server);
/* Has lint keep its memos of the stored index: a draft's check starts from them, and keeps none. */
void warm_lint(void *session, struct channel *server);

/* Sends the folders that hold the indexed sources. */
void list_folders(void *session, struct channel *server);
/* Then also NOTE_STALE, if the sources are no longer what the index has. */
void survey_sources(void *session, struct channel *server);

#endif
