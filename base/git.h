/* What git knows about the folder of a tree, which may lie below the top of its repository.
 * Paths are below that folder, and results live in the arena. */
#ifndef BASE_GIT_H
#define BASE_GIT_H

#include "base/process.h"
#include "base/vec.h"

/* Set the first three members, and end with git_close(). */
struct git {
    const char *folder;
    struct arena *arena;
    struct error *err;
    struct process_result last;
    const char *named[2]; /* private: GIT_DIR and GIT_WORK_TREE, if only they tell the repository */
};

void git_close(struct git *git);

/* Call it first. */
bool git_has_folder(struct git *git);
/* Whether the folder is the top of a working tree, be git able to read it or not. */
bool git_is_top(struct arena *arena, const char *folder);

struct git_commit {
    const char *id, *subject;
    const char *parent; /* the first; NULL for a root */
};

typedef VEC(struct git_commit) git_commit_vec;

/* The id of the commit that a user's revision names; NULL if there is none. */
const char *git_commit_id(struct git *git, const char *revision);
/* Those that HEAD has and `commit` has not, along first parents; the oldest first. */
bool git_series(struct git *git, const char *commit, git_commit_vec *series);

/* A path at which the working tree differs from a commit. */
struct git_difference {
    const char *path;
    const char *blob; /* NULL if the commit lacks it */
    bool is_tracked;
    bool is_plain;     /* neither a link nor a submodule, on either side */
    bool is_submodule; /* in the commit; `blob` is then its commit */
    bool is_link;      /* in the working tree */
};

typedef VEC(struct git_difference) git_difference_vec;

bool git_differences(struct git *git, const char *commit, git_difference_vec *differences);
/* The same, but a renamed file has the blob of its old name, and submodules count. `revision` is
 * whatever `git diff` takes; if it is NULL, every file is listed as new. */
bool git_edits(struct git *git, const char *revision, git_difference_vec *differences);
/* The `@@` lines of a diff without context between any two files. */
bool git_hunk_headers(struct git *git, const char *old, const char *new, string_vec *headers);
/* Of the files that a commit has in the folder. */
bool git_paths(struct git *git, const char *commit, string_vec *paths);
/* NULL on failure. */
const struct strbuf *git_blob(struct git *git, const char *blob);

/* Makes `copy` hold the folder as the commit has it. `index` is a file for git's own record of the
 * copy, by which a later call rewrites only what differs. The repository is left as it is. */
bool git_check_out(struct git *git, const char *commit, const char *copy, const char *index);

#endif
