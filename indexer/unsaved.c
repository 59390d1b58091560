#include "indexer/unsaved.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/source.h"

bool unsaved_read(const struct unsaved_texts *unsaved, const char *path, struct strbuf *out,
                  bool *is_unsaved, struct error *err)
{
    char *real = unsaved ? realpath(path, NULL) : NULL;
    const struct strbuf *text = real ? strmap_get(&unsaved->by_location, real) : NULL;
    free(real);
    *is_unsaved = text != NULL;
    if (!text)
        return file_read(path, SOURCE_SIZE_LIMIT, out, err);

    strbuf_truncate(out, 0);
    strbuf_add(out, strbuf_text(text), text->length);
    return true;
}
