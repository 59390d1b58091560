#include "base/git.h"

#include <string.h>

#include "base/file.h"

/* A hook's variables name its repository by a path that may be relative to another folder. */
#define ENVIRONMENT                                                                     \
    "GIT_OPTIONAL_LOCKS=0", "GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX", "GIT_COMMON_DIR", \
        "GIT_DIFF_OPTS"

static bool run_with(struct git *git, const char *const *argv, const char *const *environment)
{
    const struct process_request request = {argv, git->folder, environment};

    if (!process_run(&request, &git->last, git->err))
        return false;
    const char *cause = strbuf_text(&git->last.err);

    return git->last.status == 0 || error_set(git->err, "git failed in %s: %.*s", git->folder,
                                              (int)strcspn(cause, "\n"), cause);
}

#define RUN(git, ...)                                                              \
    run_with(git, (const char *const[]){"git", __VA_ARGS__, NULL},                 \
             (const char *const[]){ENVIRONMENT, "GIT_INDEX_FILE", (git)->named[0], \
                                   (git)->named[1], NULL})

static const char *first_line(struct git *git)
{
    const char *text = strbuf_text(&git->last.out);

    return arena_strndup(git->arena, text, strcspn(text, "\n"));
}

/* What the last command printed, split at its NULs. */
static string_vec fields(struct git *git)
{
    const struct strbuf *out = &git->last.out;
    string_vec all = {0};

    for (size_t at = 0; at < out->length; at += strlen(out->data + at) + 1)
        VEC_PUSH_IN(git->arena, &all, arena_strdup(git->arena, out->data + at));
    return all;
}

void git_close(struct git *git)
{
    process_result_free(&git->last);
}

bool git_has_folder(struct git *git)
{
    if (RUN(git, "rev-parse", "--show-toplevel"))
        return true;
    const char *repository = getenv("GIT_DIR"), *top = getenv("GIT_WORK_TREE");

    if (!repository || !(repository = path_real(git->arena, repository)) ||
        !(top = path_real(git->arena, top ? top : ".")) || !path_below(top, git->folder))
        return false;
    git->named[0] = arena_printf(git->arena, "GIT_DIR=%s", repository);
    git->named[1] = arena_printf(git->arena, "GIT_WORK_TREE=%s", top);
    return RUN(git, "rev-parse", "--show-toplevel");
}

bool git_is_top(struct arena *arena, const char *folder)
{
    return holds_something(path_join(arena, folder, ".git"));
}

const char *git_commit_id(struct git *git, const char *revision)
{
    if (!git_has_folder(git))
        return NULL;
    if (RUN(git, "rev-parse", "--verify", "--quiet", "--end-of-options", revision) &&
        RUN(git, "rev-parse", "--verify", "--quiet", "--end-of-options",
            arena_printf(git->arena, "%s^{commit}", first_line(git))) &&
        git->last.out.data[0] != '^')
        return first_line(git);
    error_set(git->err, "the repository of %s has no commit '%s'", git->folder, revision);
    return NULL;
}

bool git_series(struct git *git, const char *commit, git_commit_vec *series)
{
    if (!RUN(git, "log", "-z", "--reverse", "--first-parent", "--no-show-signature",
             "--encoding=UTF-8", "--format=%H%x00%P%x00%s",
             arena_printf(git->arena, "%s..HEAD", commit), "--"))
        return false;
    const string_vec all = fields(git);

    for (size_t i = 0; i + 2 < all.count; i += 3) {
        const char *parents = all.items[i + 1];

        VEC_PUSH_IN(
            git->arena, series,
            (struct git_commit){all.items[i], all.items[i + 2],
                                *parents ? arena_strndup(git->arena, parents, strcspn(parents, " "))
                                         : NULL});
    }
    return true;
}

static bool is_plain_mode(const char *mode)
{
    return starts_with(mode, "100") || starts_with(mode, "000");
}

/* From ":100644 100644 OLD_BLOB NEW_BLOB M". */
static struct git_difference read_difference(struct git *git, const char *record, const char *path)
{
    char *rest = arena_strdup(git->arena, record + 1);
    const char *old_mode = strsep(&rest, " "), *new_mode = strsep(&rest, " ");
    const char *blob = strsep(&rest, " ");

    return (struct git_difference){path,
                                   starts_with(old_mode, "000") ? NULL : blob,
                                   true,
                                   is_plain_mode(old_mode) && new_mode && is_plain_mode(new_mode),
                                   starts_with(old_mode, "160"),
                                   new_mode && starts_with(new_mode, "120")};
}

/* The record of a renamed file is followed by both names. */
static void read_differences(struct git *git, git_difference_vec *differences)
{
    const string_vec records = fields(git);

    for (size_t i = 0; i + 1 < records.count; i += 2) {
        const char *record = records.items[i];

        i += strpbrk(record, "RC") && i + 2 < records.count;
        VEC_PUSH_IN(git->arena, differences, read_difference(git, record, records.items[i + 1]));
    }
}

static bool add_as_new(struct git *git, const char *which, git_difference_vec *differences)
{
    if (!RUN(git, "ls-files", "-z", which, "--exclude-standard"))
        return false;
    const string_vec paths = fields(git);

    VEC_EACH (path, &paths)
        VEC_PUSH_IN(git->arena, differences, (struct git_difference){*path, .is_plain = true});
    return true;
}

bool git_differences(struct git *git, const char *commit, git_difference_vec *differences)
{
    if (!RUN(git, "diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative",
             "--ignore-submodules", commit, "--"))
        return false;
    read_differences(git, differences);
    return add_as_new(git, "--others", differences);
}

bool git_edits(struct git *git, const char *revision, git_difference_vec *differences)
{
    if (!revision)
        return add_as_new(git, "--cached", differences) && add_as_new(git, "--others", differences);
    if (!RUN(git, "diff", "--raw", "-z", "--no-abbrev", "--find-renames", "--relative",
             "--ignore-submodules=none", "--end-of-options", revision, "--"))
        return false;
    read_differences(git, differences);
    return add_as_new(git, "--others", differences);
}

bool git_hunk_headers(struct git *git, const char *old, const char *new, string_vec *headers)
{
    const struct strbuf *out = &git->last.out;

    /* Status 1 says that they differ, but also that one could not be read. */
    if (!RUN(git, "diff", "--no-index", "--text", "--unified=0", "--inter-hunk-context=0",
             "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--", old, new) &&
        (git->last.status != 1 || !out->length))
        return false;
    for (const char *at = strbuf_text(out), *end = at + out->length;
         (at = memmem(at, (size_t)(end - at), "\n@@ ", 4)); at++)
        VEC_PUSH_IN(git->arena, headers, arena_strndup(git->arena, at + 1, strcspn(at + 1, "\n")));
    return true;
}

bool git_paths(struct git *git, const char *commit, string_vec *paths)
{
    if (!RUN(git, "ls-tree", "-r", "-z", "--name-only", commit))
        return false;
    *paths = fields(git);
    return true;
}

const struct strbuf *git_blob(struct git *git, const char *blob)
{
    if (!RUN(git, "cat-file", "blob", blob))
        return NULL;
    struct strbuf *text = ARENA_NEW(git->arena, struct strbuf);

    text->length = git->last.out.length;
    text->data = arena_strndup(git->arena, strbuf_text(&git->last.out), text->length);
    return text;
}

bool git_check_out(struct git *git, const char *commit, const char *copy, const char *index)
{
    struct arena *arena = git->arena;

    if (!make_folders(copy, git->err) || !RUN(git, "rev-parse", "--absolute-git-dir"))
        return false;
    const char *repository = first_line(git);

    /* The folder may be younger than the commit. */
    const char *tree =
        RUN(git, "rev-parse", "--verify", "--quiet", arena_printf(arena, "%s:./", commit))
            ? first_line(git)
            : NULL;
    if (!tree)
        return error_set(git->err, "commit %.12s does not have the folder %s", commit, git->folder);
    return run_with(
        git,
        (const char *const[]){"git", "-C", copy, "--git-dir", repository, "--work-tree", copy, "-c",
                              "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c",
                              "core.fsmonitor=false", "read-tree", "--reset", "-u",
                              "--no-recurse-submodules", tree, NULL},
        (const char *const[]){ENVIRONMENT, arena_printf(arena, "GIT_INDEX_FILE=%s", index), NULL});
}
