/* Which documents are owed diagnostics, and publishing them. */
#ifndef LSP_CHECKS_H
#define LSP_CHECKS_H

#include "lsp/session.h"

void checks_want_all(struct session *session);
/* Appends the content of a NOTE_CHECK, which stays empty if none is wanted. */
void checks_begin(struct session *session, struct strbuf *numbers);
/* Those that are running are wanted again, and what still comes for them is passed over. */
void checks_abandon(struct session *session);

/* Publishes a NOTE_FINDINGS. True if instead the index must be updated for that document. */
bool checks_take(struct session *session, struct reader *findings, bool update_is_coming);
/* Gives the reason to those that are still running. */
void checks_end(struct session *session, const char *reason);
/* Likewise to those with unsaved text. */
void checks_fail_unsaved(struct session *session, const char *reason);

#endif
