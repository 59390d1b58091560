#include "indexer/texts.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "base/source.h"

bool source_text_refresh(struct source_texts *texts, const char *location, struct error *err)
{
    struct strmap_entry *entry = strmap_entry(&texts->by_location, location);
    if (!entry->value)
        entry->value = xcalloc(1, sizeof(struct source_text));
    struct source_text *source = entry->value;

    struct stat status = {0};
    if (stat(location, &status) == 0 && status.st_ctim.tv_sec == source->changed_at.tv_sec &&
        status.st_ctim.tv_nsec == source->changed_at.tv_nsec && source->text.length)
        return true;
    source->changed_at = status.st_ctim;
    bool ok = source_read(location, &source->text, &source->was_normalised, err);
    if (!ok)
        strbuf_free(&source->text);
    source->content = ok ? hash_bytes(0, strbuf_text(&source->text), source->text.length) : 0;
    return ok;
}

const struct source_text *source_text_of(struct source_texts *texts, const char *location)
{
    struct error unreadable;
    if (!strmap_get(&texts->by_location, location))
        source_text_refresh(texts, location, &unreadable);
    return strmap_get(&texts->by_location, location);
}
