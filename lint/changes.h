/* Which files and lines of the indexed trees differ from a revision of git. */
#ifndef LINT_CHANGES_H
#define LINT_CHANGES_H

#include "base/git.h"
#include "base/map.h"

/* `count` lines from `line` on are new; if it is 0, lines were deleted after `line`. */
struct hunk {
    uint32_t line, count;
};

typedef VEC(struct hunk) hunk_vec;

/* Set the first two members, and end with changes_free(). */
struct changes {
    struct arena *arena;
    struct error *err;
    struct strmap files; /* the changed ones, by absolute path */
    const char *temporary_folder;
};

/* Adds what differs below a folder, in its submodules too. All of an untracked file is new,
 * and without a revision all files are. */
bool changes_add(struct changes *changes, const char *folder, const char *revision);
bool changes_include(const struct changes *changes, const char *location);
/* The hunks of `text`, which is that file's as it is indexed. NULL on failure. */
const hunk_vec *changed_lines(struct changes *changes, const char *location, const char *text,
                              size_t length);
void changes_free(struct changes *changes);

#endif
