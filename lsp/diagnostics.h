/* Lint's findings as diagnostics. The project file and its baseline apply as in `rdmaxref lint`. */
#ifndef LSP_DIAGNOSTICS_H
#define LSP_DIAGNOSTICS_H

#include "lsp/view.h"

extern const char DIAGNOSTIC_SOURCE[];

typedef VEC(size_t) number_vec;

struct check_options {
    unsigned threads;
    bool keeps_memos; /* as in lint/lint.h; NOTE_MEMOS_KEPT then tells that lint has run */
};

/* Sends a NOTE_FINDINGS for each of the documents with these numbers. Lint reads the whole program
 * either way, so those under one project file cost as much as one. */
bool check_documents(struct view *view, const number_vec *numbers, struct check_options options,
                     struct channel *channel, struct error *err);

/* Lints under the project file of `path` only for the memos. A failure is left to the next check.
 */
void keep_memos_for(struct db *db, const char *path, unsigned threads);

/* A list, as JSON, whose one diagnostic says why a document has no others. */
char *unchecked_diagnostics(struct arena *arena, const char *reason);

#endif
