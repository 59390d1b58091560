#include "lint/stale.h"

#include <string.h>

#include "base/file.h"
#include "base/source.h"
#include "db/file_text.h"
#include "db/files.h"
#include "db/trees.h"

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
    tree_row_vec trees = db_trees(db, arena);

    VEC_EACH (tree, &trees) {
        file_row_vec files = db_files_of_tree(db, tree->id, arena);

        VEC_EACH (file, &files) {
            if (!stale && file->is_source && file->is_compiled && !file->is_unanalysed &&
                source_read(path_join(&scratch, file->root, file->path), &text, NULL, &ignored) &&
                !has_text(file_text_load(db, file->id, &scratch), &text))
                stale = file->path;
            arena_reset(&scratch);
        }
    }
    strbuf_free(&text);
    arena_free(&scratch);
    return stale;
}
