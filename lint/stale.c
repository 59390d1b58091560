#include "lint/stale.h"

#include <string.h>

#include "base/source.h"
#include "db/file_text.h"

static const char SOURCE_FILES[] = "SELECT f.id, t.root || '/' || f.path, f.path"
                                   "  FROM file AS f JOIN tree AS t ON t.id = f.tree_id"
                                   " WHERE f.origin = 'source' AND f.compiled"
                                   " ORDER BY t.name, f.path";

static bool has_text(const struct file_text *stored, const struct strbuf *text)
{
    return stored->length == text->length &&
           memcmp(stored->text, strbuf_text(text), text->length) == 0;
}

const char *first_stale_file(struct db *db, struct arena *arena)
{
    struct arena scratch = {0};
    struct strbuf text = {0};
    const char *stale = NULL;
    struct error ignored;

    for (struct db_rows *row = db_query(db, SOURCE_FILES, ""); db_next(row);) {
        if (!stale && source_read(db_text(row, 1), &text, NULL, &ignored) &&
            !has_text(file_text_load(db, db_int(row, 0), &scratch), &text))
            stale = db_copy(row, 2, arena);
        arena_reset(&scratch);
    }
    strbuf_free(&text);
    arena_free(&scratch);
    return stale;
}
