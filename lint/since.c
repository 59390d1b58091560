#include "lint/since.h"

#include <string.h>

#include "base/file.h"
#include "base/languages.h"
#include "db/files.h"
#include "db/trees.h"
#include "lint/changes.h"
#include "lint/coverage.h"
#include "lint/parse_errors.h"

struct narrowing {
    struct lint_report *report;
    const struct lint_request *request;
    struct changes changes;
    bool has_failed;
    size_t unparsed_count; /* of the unchanged files */
    const char *first_unparsed;
    size_t gap_count; /* of the unchanged code that is not checked */
    const char *first_gap;
};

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

/* NULL if the file is unchanged, or git has failed. */
static const hunk_vec *hunks_of(struct narrowing *narrowing, int64_t file_id)
{
    const struct lint_file *file = report_file(narrowing->report, file_id);

    if (narrowing->has_failed || !changes_include(&narrowing->changes, file->location))
        return NULL;
    const struct file_text *text = report_text(narrowing->report, file->id);
    const hunk_vec *hunks =
        changed_lines(&narrowing->changes, file->location, text->text, text->length);

    narrowing->has_failed = !hunks;
    return hunks;
}

static bool is_touched(struct narrowing *narrowing, const struct lint_finding *finding,
                       const struct code_place *place)
{
    const hunk_vec *hunks = hunks_of(narrowing, place->file_id);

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
static bool is_unchanged_parse_error(struct narrowing *narrowing,
                                     const struct lint_finding *finding)
{
    struct lint_report *report = narrowing->report;
    const struct lint_file *file = report_file(report, finding->place.file_id);

    if (changes_include(&narrowing->changes, file->location))
        return false;
    VEC_EACH (step, &finding->steps)
        if (changes_include(&narrowing->changes,
                            report_file(report, step->place.file_id)->location))
            return false;
    narrowing->unparsed_count++;
    narrowing->first_unparsed = narrowing->first_unparsed ? narrowing->first_unparsed : file->path;
    return true;
}

/* The code that goes unchecked with this call: the lines that an #if leaves out, else its file. */
static bool gap_is_touched(struct narrowing *narrowing, const struct code_place *place)
{
    struct lint_report *report = narrowing->report;
    const hunk_vec *hunks = hunks_of(narrowing, place->file_id);

    if (!hunks)
        return false;
    const line_range_vec inactive = file_inactive_lines(report->db, place->file_id, &report->arena);

    VEC_EACH (range, &inactive) {
        if (place->line < range->first || place->line > range->last)
            continue;
        /* The directives around it count too. */
        VEC_EACH (hunk, hunks)
            if (hunk->line <= range->last + 1 && hunk->line + hunk->count >= range->first)
                return true;
        return false;
    }
    return true;
}

static bool is_unchanged_gap(struct narrowing *narrowing, const struct lint_finding *finding)
{
    if (gap_is_touched(narrowing, &finding->place))
        return false;
    VEC_EACH (step, &finding->steps)
        if (gap_is_touched(narrowing, &step->place))
            return false;
    if (!narrowing->gap_count++)
        narrowing->first_gap = report_file(narrowing->report, finding->place.file_id)->path;
    return true;
}

static bool is_untouched(void *narrowing, const struct lint_finding *finding)
{
    if (lint_rule_uses(finding->rule, &coverage_checker))
        return is_unchanged_gap(narrowing, finding);
    if (lint_rule_uses(finding->rule, &parse_error_checker))
        return is_unchanged_parse_error(narrowing, finding);
    VEC_EACH (step, &finding->steps)
        if (is_touched(narrowing, finding, &step->place))
            return false;
    return !is_touched(narrowing, finding, &finding->place);
}

static string_vec existing_files(const struct changes *changes)
{
    string_vec paths = {0};

    STRMAP_EACH (entry, &changes->files)
        if (is_file(entry->key))
            VEC_PUSH_IN(changes->arena, &paths, arena_strdup(changes->arena, entry->key));
    VEC_SORT(&paths, compare_strings);
    return paths;
}

string_vec files_changed_since(struct db *db, const char *revision, struct arena *arena)
{
    struct error ignored;
    struct changes changes = {arena, &ignored};
    tree_row_vec trees = db_trees(db, arena);

    VEC_EACH (tree, &trees)
        changes_add(&changes, tree->root, revision);
    string_vec paths = existing_files(&changes);

    changes_free(&changes);
    return paths;
}

/* They would otherwise pass for clean. */
static void remark_on_uncompiled(struct narrowing *narrowing)
{
    struct lint_report *report = narrowing->report;
    string_vec paths = existing_files(&narrowing->changes);
    const char *first = NULL;
    size_t count = 0;

    VEC_EACH (path, &paths) {
        struct file_row file;

        if (!is_source_file(*path) || project_file_excludes(narrowing->request->project, *path) ||
            (db_file(report->db, report_file_at(report, *path), &file, &report->arena) &&
             file.is_compiled))
            continue;
        first = count++ ? first : *path;
    }
    if (count)
        report_remark(report,
                      "changed files that the index does not compile, and that are not checked: "
                      "%zu, first %s",
                      count, first);
}

/* Also if git refuses to read it, as it does another user's. */
static bool lies_in_repository(const char *folder, struct arena *arena)
{
    struct error ignored;
    struct git git = {folder, arena, &ignored};
    bool is_inside = git_has_folder(&git);

    git_close(&git);
    for (; !is_inside && strcmp(folder, "/") != 0; folder = path_folder(arena, folder))
        is_inside = git_is_top(arena, folder);
    return is_inside;
}

static bool is_selected(const struct narrowing *narrowing, const struct tree_row *tree)
{
    struct lint_report *report = narrowing->report;
    file_row_vec files = db_files_of_tree(report->db, tree->id, &report->arena);

    VEC_EACH (file, &files)
        if (file->is_source &&
            narrowing->request->is_selected(narrowing->request->context, file->id))
            return true;
    return false;
}

static bool read_trees(struct narrowing *narrowing, const char *revision, struct error *err)
{
    struct lint_report *report = narrowing->report;
    tree_row_vec trees = db_trees(report->db, &report->arena);
    bool any = false;

    VEC_EACH (tree, &trees) {
        if (changes_add(&narrowing->changes, tree->root, revision)) {
            any = true;
            continue;
        }
        const struct error cause = *err;
        bool is_needed = is_selected(narrowing, tree);

        error_set(err, "--since: %s", cause.message);
        if (is_needed && lies_in_repository(tree->root, &report->arena))
            return trees.count > 1 &&
                   error_set(err, "--since: %s; --tree chooses the trees that have '%s'",
                             cause.message, revision);
        if (is_needed)
            report_remark(report, "%s; that tree counts as unchanged", err->message);
    }
    return any;
}

bool keep_findings_since(const struct lint_request *request, struct lint_report *report,
                         const char *revision, struct error *err)
{
    struct narrowing narrowing = {report, request, {&report->arena, err}};
    bool ok = read_trees(&narrowing, revision, err);

    if (ok) {
        remark_on_uncompiled(&narrowing);
        report_drop(report, is_untouched, &narrowing);
    }
    if (narrowing.unparsed_count)
        report_remark(
            report, "unchanged files that did not parse and are not checked in full: %zu, first %s",
            narrowing.unparsed_count, narrowing.first_unparsed);
    if (narrowing.gap_count)
        report_remark(report,
                      "unchanged pieces of RDMA code that are not checked: %zu, first in %s",
                      narrowing.gap_count, narrowing.first_gap);
    changes_free(&narrowing.changes);
    return ok && !narrowing.has_failed;
}
