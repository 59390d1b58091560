/* Git names the files that differ, but its own hunks will not do: it has none for what it takes to
 * be binary, and counts lines as they are on disk. So the two texts are compared in the index's
 * form (base/source.h), and only for the files that are asked about. */
#include "lint/changes.h"

#include <string.h>

#include "base/file.h"
#include "base/source.h"
#include "base/temporary_folder.h"

struct changed_file {
    const char *repository;
    const char *blob; /* NULL if the file is new */
    hunk_vec *hunks;  /* once they are known */
};

static void add_file(struct changes *changes, const char *folder, const char *location,
                     const char *blob)
{
    struct changed_file *file = ARENA_NEW(changes->arena, struct changed_file);

    *file = (struct changed_file){folder, blob};
    strmap_put(&changes->files, location, file);
}

bool changes_add(struct changes *changes, const char *folder, const char *revision)
{
    struct git git = {folder, changes->arena, changes->err};
    git_difference_vec differences = {0};
    bool ok = git_has_folder(&git) && git_edits(&git, revision, &differences);

    git_close(&git);
    VEC_EACH (difference, &differences) {
        const char *location = path_join(changes->arena, folder, difference->path);

        if (!is_folder(location))
            add_file(changes, folder, location, difference->is_submodule ? NULL : difference->blob);
        else if (git_is_top(changes->arena, location) && !difference->is_link)
            ok = ok && changes_add(changes, path_real(changes->arena, location),
                                   difference->is_submodule ? difference->blob : NULL);
    }
    return ok;
}

/* A link to a source changes with its target. */
static struct changed_file *find_file(const struct changes *changes, const char *location)
{
    struct changed_file *file = strmap_get(&changes->files, location);
    const char *real = file ? NULL : path_real(changes->arena, location);

    return real ? strmap_get(&changes->files, real) : file;
}

bool changes_include(const struct changes *changes, const char *location)
{
    return find_file(changes, location) != NULL;
}

/* From "@@ -1,2 +3,4 @@". */
static struct hunk read_hunk(const char *header)
{
    const char *plus = strchr(header, '+');
    struct hunk hunk = {0, 1};
    char *end;

    if (!plus)
        return hunk;
    hunk.line = (uint32_t)strtoul(plus + 1, &end, 10);
    if (*end == ',')
        hunk.count = (uint32_t)strtoul(end + 1, NULL, 10);
    return hunk;
}

static bool write_old_text(struct git *git, const char *blob, const char *path)
{
    const struct strbuf *stored = git_blob(git, blob);
    struct strbuf text = {0};

    if (!stored)
        return false;
    strbuf_add(&text, stored->data, stored->length);
    source_normalise(&text);
    bool ok = file_write(path, text.data, text.length, git->err);

    strbuf_free(&text);
    return ok;
}

static bool compare(struct changes *changes, struct changed_file *file, const char *text,
                    size_t length)
{
    struct arena *arena = changes->arena;
    struct git git = {file->repository, arena, changes->err};

    if (!changes->temporary_folder &&
        !(changes->temporary_folder = make_temporary_folder(arena, changes->err)))
        return false;
    const char *folder = path_real(arena, changes->temporary_folder);
    const char *old = path_join(arena, folder, "old"), *new = path_join(arena, folder, "new");
    string_vec headers = {0};
    bool ok = git_has_folder(&git) && write_old_text(&git, file->blob, old) &&
              file_write(new, text, length, changes->err) &&
              git_hunk_headers(&git, old, new, &headers);

    VEC_EACH (header, &headers)
        VEC_PUSH_IN(arena, file->hunks, read_hunk(*header));
    git_close(&git);
    return ok;
}

const hunk_vec *changed_lines(struct changes *changes, const char *location, const char *text,
                              size_t length)
{
    static const hunk_vec NONE;
    struct changed_file *file = find_file(changes, location);

    if (!file || file->hunks)
        return file ? file->hunks : &NONE;
    file->hunks = ARENA_NEW(changes->arena, hunk_vec);
    if (!file->blob)
        VEC_PUSH_IN(changes->arena, file->hunks, (struct hunk){1, UINT32_MAX});
    return !file->blob || compare(changes, file, text, length) ? file->hunks : NULL;
}

void changes_free(struct changes *changes)
{
    struct error ignored;

    if (changes->temporary_folder)
        remove_tree(changes->temporary_folder, &ignored);
    strmap_free(&changes->files);
}
