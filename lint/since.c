#include "lint/since.h"

#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "db/trees.h"
#include "db/units.h"
#include "lint/parse_errors.h"

/* `count` lines from `line` on are new; if it is 0, lines were deleted after `line`. */
struct hunk {
    uint32_t line, count;
};

typedef VEC(struct hunk) hunk_vec;

struct changes {
    struct lint_report *report;
    struct strmap hunks; /* hunk_vec by absolute path */
    struct process_result git;
    size_t unparsed_count; /* of the unchanged files */
    const char *first_unparsed;
};

static hunk_vec *hunks_of(struct changes *changes, const char *root, const char *path)
{
    struct arena *arena = &changes->report->arena;
    struct strmap_entry *entry = strmap_entry(&changes->hunks, path_join(arena, root, path));

    if (!entry->value)
        entry->value = ARENA_NEW(arena, hunk_vec);
    return entry->value;
}

/* Git ends a name that has spaces with a tab, and writes an odd one as a C string. */
static const char *decode_path(char *text)
{
    static const char LETTERS[] = "abtnvfr";
    char *to = text;

    if (*text != '"') {
        text[strcspn(text, "\t")] = '\0';
        return text;
    }
    for (const char *from = text + 1; *from && *from != '"'; from++) {
        if (*from != '\\' || !from[1]) {
            *to++ = *from;
        } else if (strspn(++from, "01234567") >= 3) {
            *to++ = (char)((from[0] - '0') << 6 | (from[1] - '0') << 3 | (from[2] - '0'));
            from += 2;
        } else {
            const char *letter = strchr(LETTERS, *from);

            *to++ = (char)(letter ? '\a' + (letter - LETTERS) : *from);
        }
    }
    *to = '\0';
    return text;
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

static void read_diff(struct changes *changes, const char *root)
{
    hunk_vec *hunks = NULL;
    bool in_header = false;

    for (char *rest = changes->git.out.data, *line; (line = strsep(&rest, "\n")) != NULL;) {
        if (starts_with(line, "diff --git ")) {
            in_header = true;
        } else if (in_header && starts_with(line, "+++ ")) {
            hunks = hunks_of(changes, root, decode_path(line + 4));
            in_header = false;
        } else if (hunks && starts_with(line, "@@ ")) {
            VEC_PUSH_IN(&changes->report->arena, hunks, read_hunk(line));
        }
    }
}

static void read_untracked(struct changes *changes, const char *root)
{
    const struct strbuf *names = &changes->git.out;

    for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1) {
        hunk_vec *hunks = hunks_of(changes, root, names->data + at);

        VEC_PUSH_IN(&changes->report->arena, hunks, (struct hunk){1, UINT32_MAX});
    }
}

static bool run_git(struct changes *changes, const char *root, const char *const *argv,
                    struct error *err)
{
    struct process_request request = {.argv = argv, .folder = root};
    const char *cause;

    if (!process_run(&request, &changes->git, err))
        return false;
    cause = strbuf_text(&changes->git.err);
    return changes->git.status == 0 || error_set(err, "--since: git failed in %s: %.*s", root,
                                                 (int)strcspn(cause, "\n"), cause);
}

static bool read_changes(struct changes *changes, const char *root, const char *revision,
                         struct error *err)
{
    const char *const diff[] = {"git",
                                "diff",
                                "--unified=0",
                                "--inter-hunk-context=0",
                                "--no-color",
                                "--no-ext-diff",
                                "--no-textconv",
                                "--no-prefix",
                                "--relative",
                                "--find-renames",
                                "--end-of-options",
                                revision,
                                "--",
                                NULL};
    const char *const untracked[] = {"git",      "ls-files",           "-z",
                                     "--others", "--exclude-standard", NULL};

    if (!run_git(changes, root, diff, err))
        return false;
    read_diff(changes, root);
    if (!run_git(changes, root, untracked, err))
        return false;
    read_untracked(changes, root);
    return true;
}

static bool lies_after(const struct code_place *later, const struct code_place *place,
                       uint32_t line)
{
    return later->file_id == place->file_id && later->line > line && later->function &&
           place->function && strcmp(later->function, place->function) == 0;
}

/* Whether the chain goes on, in the function of `place`, after `line`. */
static bool chain_passes(const struct lint_finding *finding, const struct code_place *place,
                         uint32_t line)
{
    VEC_EACH (step, &finding->steps)
        if (lies_after(&step->place, place, line))
            return true;
    return lies_after(&finding->place, place, line);
}

static bool is_touched(struct changes *changes, const struct lint_finding *finding,
                       const struct code_place *place)
{
    const hunk_vec *hunks =
        strmap_get(&changes->hunks, report_file(changes->report, place->file_id)->location);

    if (!hunks)
        return false;
    VEC_EACH (hunk, hunks) {
        if (hunk->count
                ? place->line >= hunk->line && place->line - hunk->line < hunk->count
                : place->line == hunk->line || place->line == hunk->line + 1 ||
                      (place->line < hunk->line && chain_passes(finding, place, hunk->line)))
            return true;
    }
    return false;
}

/* Code that did not parse may hide a fault anywhere in its file, so any change there counts. */
static bool is_unchanged_parse_error(struct changes *changes, const struct lint_finding *finding)
{
    struct lint_report *report = changes->report;
    const struct lint_file *file = report_file(report, finding->place.file_id);

    if (strmap_get(&changes->hunks, file->location))
        return false;
    VEC_EACH (step, &finding->steps)
        if (strmap_get(&changes->hunks, report_file(report, step->place.file_id)->location))
            return false;
    changes->unparsed_count++;
    changes->first_unparsed = changes->first_unparsed ? changes->first_unparsed : file->path;
    return true;
}

static bool is_untouched(void *changes, const struct lint_finding *finding)
{
    if (lint_rule_uses(finding->rule, &parse_error_checker))
        return is_unchanged_parse_error(changes, finding);
    VEC_EACH (step, &finding->steps)
        if (is_touched(changes, finding, &step->place))
            return false;
    return !is_touched(changes, finding, &finding->place);
}

/* A changed source file beside indexed ones would otherwise pass for clean. */
static void remark_on_new_files(struct changes *changes)
{
    struct lint_report *report = changes->report;
    string_vec paths = {0};

    STRMAP_EACH (entry, &changes->hunks)
        if (ends_with(entry->key, ".c") && is_file(entry->key) &&
            !report_file_at(report, entry->key) &&
            db_has_unit_in(report->db, path_folder(&report->arena, entry->key)))
            VEC_PUSH_IN(&report->arena, &paths, entry->key);
    VEC_SORT(&paths, compare_strings);
    VEC_EACH (path, &paths)
        report_remark(report, "%s is new, and not in the index; 'rdmaxref index' adds it", *path);
}

bool keep_findings_since(struct lint_report *report, const char *revision, struct error *err)
{
    static const char *const probe[] = {"git", "rev-parse", "--git-dir", NULL};
    struct changes changes = {.report = report};
    tree_row_vec trees = db_trees(report->db, &report->arena);
    bool any = false;

    VEC_EACH (tree, &trees) {
        if (run_git(&changes, tree->root, probe, err) &&
            read_changes(&changes, tree->root, revision, err))
            any = true;
        else if (trees.count > 1)
            report_remark(report, "%s; that tree counts as unchanged", err->message);
    }
    remark_on_new_files(&changes);
    if (any)
        report_drop(report, is_untouched, &changes);
    if (changes.unparsed_count)
        report_remark(
            report, "unchanged files that did not parse and are not checked in full: %zu, first %s",
            changes.unparsed_count, changes.first_unparsed);
    strmap_free(&changes.hunks);
    process_result_free(&changes.git);
    return any;
}
