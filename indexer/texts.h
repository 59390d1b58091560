/* A worker's own copies of the files that its units read, normalised (base/source.h). Asking
 * libclang for a file's text makes it search all that the precompiled headers hold. */
#ifndef INDEXER_TEXTS_H
#define INDEXER_TEXTS_H

#include <time.h>

#include "indexer/unsaved.h"

struct source_text {
    struct strbuf text; /* empty if it cannot be read */
    uint64_t content;   /* its hash, which tells Latin-1 from UTF-8 */
    /* For the compiler (indexer/dialect.h), if not `text`: as a rule, and under -finput-charset. */
    struct strbuf adapted, converted;
    bool has_strays;     /* bytes that were read as Latin-1 */
    bool was_normalised; /* the compiler must not read the file itself */
    struct timespec changed_at;
};

/* Zeroed, it is empty. */
struct source_texts {
    struct strmap by_location;
    const struct unsaved_texts *unsaved;
};

/* Reads a file's text and content as they would be here, without keeping them. */
bool source_content_read(const struct unsaved_texts *unsaved, const char *location,
                         struct strbuf *text, uint64_t *content, struct error *err);

/* Reads the file unless it is known. */
const struct source_text *source_text_of(struct source_texts *texts, const char *location);
/* Reads it again too if it has changed since. That ends the life of the old bytes. False if it
 * cannot be read. */
bool source_text_refresh(struct source_texts *texts, const char *location, struct error *err);

#endif
