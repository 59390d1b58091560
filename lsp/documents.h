/* The text of the files that are open in the editor. The server has it first, and sends its reader
 * what has changed. */
#ifndef LSP_DOCUMENTS_H
#define LSP_DOCUMENTS_H

#include "base/bytes.h"
#include "base/error.h"
#include "base/source.h"
#include "lsp/position.h"

/* What the index has of a document. */
enum standing {
    STANDING_CURRENT,
    STANDING_STALE, /* another text */
    STANDING_ABSENT,
};

enum check_state {
    CHECK_DONE,
    CHECK_WANTED,
    CHECK_RUNNING,
};

/* It keeps its place in the list when it is closed. */
struct document {
    const char *uri;
    const char *path; /* as the editor spells it */
    bool is_open;
    int64_t version;   /* the editor's */
    uint64_t revision; /* ours: it grows with each change of any document */
    struct strbuf text;
    offset_vec line_starts;

    /* For lsp/upkeep.h and lsp/checks.h. */
    enum check_state check;
    enum standing standing;
    bool was_unsaved;     /* at some time, so a draft may hold a text of it */
    uint64_t updated_for; /* the last revision that asked for an update of the index */
};

struct documents {
    VEC(struct document *) all;
    uint64_t revision;
    struct arena arena;
};

/* NULL unless it is open. */
struct document *document_find(const struct documents *documents, const char *uri);
/* NULL if the URI names no local file. */
struct document *document_open(struct documents *documents, const char *uri, const char *text,
                               size_t length);
/* Applies one TextDocumentContentChangeEvent. */
bool document_change(struct documents *documents, struct document *document, const json_t *change,
                     enum encoding encoding, struct error *err);
void document_close(struct documents *documents, struct document *document);
void documents_free(struct documents *documents);

/* Counted from 0; empty beyond the last. */
struct line document_line(const struct document *document, uint32_t number);
/* Whether a file exists, and holds another text. */
bool document_is_unsaved(const struct document *document);
/* NULL if none is. */
const struct document *documents_first_unsaved(const struct documents *documents);

/* The documents that have changed since a revision, for a copy of the list that has reached it. */
void documents_encode(const struct documents *documents, uint64_t since, struct strbuf *out);
void documents_decode(struct documents *documents, struct reader *in);

#endif
