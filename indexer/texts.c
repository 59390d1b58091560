#include "indexer/texts.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "indexer/dialect.h"

static bool read_text(const struct unsaved_texts *unsaved, const char *location,
                      struct source_text *source, offset_vec *strays, struct error *err)
{
    bool is_unsaved;
    bool ok = unsaved_read(unsaved, location, &source->text, &is_unsaved, err);
    if (!ok)
        strbuf_free(&source->text);
    source->was_normalised = ok && (source_normalise_noting(&source->text, strays) || is_unsaved);
    source->content = ok ? hash_bytes(0, strbuf_text(&source->text), source->text.length) : 0;
    VEC_EACH (stray, strays)
        source->content = hash_number(source->content, *stray);
    return ok;
}

bool source_content_read(const struct unsaved_texts *unsaved, const char *location,
                         struct strbuf *text, uint64_t *content, struct error *err)
{
    struct source_text source = {.text = *text};
    offset_vec strays = {0};
    bool ok = read_text(unsaved, location, &source, &strays, err);
    VEC_FREE(&strays);
    *text = source.text;
    *content = source.content;
    return ok;
}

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
    offset_vec strays = {0};
    bool ok = read_text(texts->unsaved, location, source, &strays, err);
    strbuf_free(&source->adapted);
    strbuf_free(&source->converted);
    adapt_for_clang(&source->text, &strays, &source->adapted);
    if (source->adapted.length)
        adapt_for_clang(&source->text, &(offset_vec){0}, &source->converted);
    source->has_strays = strays.count > 0;
    source->was_normalised |= source->adapted.length > 0;
    VEC_FREE(&strays);
    return ok;
}

const struct source_text *source_text_of(struct source_texts *texts, const char *location)
{
    struct error unreadable;
    if (!strmap_get(&texts->by_location, location))
        source_text_refresh(texts, location, &unreadable);
    return strmap_get(&texts->by_location, location);
}
