/* Lint's findings as diagnostics. The project file and its baseline apply as in `rdmaxref lint`. */
#ifndef LSP_DIAGNOSTICS_H
#define LSP_DIAGNOSTICS_H

#include "lsp/view.h"

extern const char DIAGNOSTIC_SOURCE[];

typedef VEC(size_t) number_vec;

/* Sends a NOTE_FINDINGS for each of the documents with these numbers. The first is checked alone,
 * so that it need not wait for the others. */
bool check_documents(struct view *view, const number_vec *numbers, unsigned threads,
                     struct channel *channel, struct error *err);

/* A list, as JSON, whose one diagnostic says why a document has no others. */
char *unchecked_diagnostics(struct arena *arena, const char *reason);

#endif
