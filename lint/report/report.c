#include "lint/report/report.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "db/files.h"
#include "db/occurrences.h"

struct lint_file *report_file(struct lint_report *report, int64_t file_id)
{
    struct arena *arena = &report->arena;
    struct lint_file *file = map_get(&report->files, (uint64_t)file_id);
    struct file_row row;

    if (file)
        return file;
    file = ARENA_NEW(arena, struct lint_file);
    *file = (struct lint_file){.id = file_id, .tree = "?", .root = "", .path = "?"};
    if (db_file(report->db, file_id, &row, arena)) {
        file->tree_id = row.tree_id;
        file->tree = row.tree;
        file->root = row.root;
        file->path = row.path;
        file->location = row.location;
        file->is_system = row.is_system;
        file->is_source = row.is_source;
    }
    if (!file->location)
        file->location = path_join(arena, file->root, file->path);
    map_put(&report->files, (uint64_t)file_id, file);
    return file;
}

int64_t report_file_at(struct lint_report *report, const char *location)
{
    return db_file_at(report->db, location);
}

const struct file_text *report_text(struct lint_report *report, int64_t file_id)
{
    struct lint_file *file = report_file(report, file_id);

    if (!file->text)
        file->text = file_text_load(report->db, file_id, &report->arena);
    return file->text;
}

const char *report_line(struct lint_report *report, const struct code_place *place)
{
    size_t length;
    const char *line = file_text_line(report_text(report, place->file_id), place->line, &length);

    return arena_strndup(&report->arena, line, length);
}

struct code_place report_place(struct lint_report *report, int64_t file_id, uint32_t line,
                               uint32_t column)
{
    return (struct code_place){file_id, line ? line : 1, column ? column : 1,
                               db_function_around(report->db, file_id, line, &report->arena)};
}

void report_add(struct lint_report *report, const struct lint_finding *finding)
{
    if (finding_is_wanted(finding) && !report_file(report, finding->place.file_id)->is_system)
        VEC_PUSH(&report->findings, finding_copy(finding, &report->arena));
}

void report_remark(struct lint_report *report, const char *format, ...)
{
    struct strbuf text = {0};
    va_list args;

    va_start(args, format);
    strbuf_vprintf(&text, format, args);
    va_end(args);
    VEC_PUSH_IN(&report->arena, &report->remarks, strbuf_finish(&text, &report->arena));
}

static int compare_places(struct lint_report *report, const struct code_place *a,
                          const struct code_place *b)
{
    if (a->file_id != b->file_id) {
        const struct lint_file *left = report_file(report, a->file_id);
        const struct lint_file *right = report_file(report, b->file_id);
        int order = strcmp(left->tree, right->tree);

        return order ? order : strcmp(left->path, right->path);
    }
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->column, b->column);
}

/* A total order, so that which finding of a fault is kept does not depend on the threads. */
static int compare_findings(const void *left, const void *right, void *report)
{
    const struct lint_finding *a = left, *b = right;
    int order = compare_places(report, &a->place, &b->place);

    if (!order)
        order = strcmp(a->rule->id, b->rule->id);
    if (!order)
        order = COMPARE(a->steps.count, b->steps.count);
    if (!order)
        order = strcmp(a->message, b->message);
    for (size_t i = 0; !order && i < a->steps.count; i++) {
        order = compare_places(report, &a->steps.items[i].place, &b->steps.items[i].place);
        if (!order)
            order = strcmp(a->steps.items[i].text, b->steps.items[i].text);
    }
    return order ? order : COMPARE(a->fault, b->fault);
}

/* False if a finding for the same fault or on the same line was claimed before. */
static bool claim(struct map *claimed, const struct lint_finding *finding)
{
    uint64_t rule = hash_string(0, finding->rule->id);
    uint64_t line =
        hash_number(hash_number(rule, (uint64_t)finding->place.file_id), finding->place.line);

    if (finding->fault && !map_add(claimed, hash_number(rule, finding->fault)))
        return false;
    return map_add(claimed, line);
}

void report_settle(struct lint_report *report)
{
    lint_finding_vec *findings = &report->findings;
    struct map claimed = {0};
    size_t kept = 0;

    if (!findings->count)
        return;
    qsort_r(findings->items, findings->count, sizeof *findings->items, compare_findings, report);
    /* A note never takes the place of a warning. */
    for (int notes = 0; notes <= 1; notes++)
        VEC_EACH (finding, findings)
            if ((finding->is_note || finding->doubt.is_grave) == notes && !claim(&claimed, finding))
                finding->rule = NULL;
    VEC_EACH (finding, findings)
        if (finding->rule)
            findings->items[kept++] = *finding;
    findings->count = kept;
    map_free(&claimed);
}

size_t report_drop(struct lint_report *report,
                   bool (*drop)(void *context, const struct lint_finding *finding), void *context)
{
    size_t before = report->findings.count, kept = 0;

    VEC_EACH (finding, &report->findings)
        if (!drop(context, finding))
            report->findings.items[kept++] = *finding;
    report->findings.count = kept;
    return before - kept;
}

void report_free(struct lint_report *report)
{
    VEC_FREE(&report->findings);
    map_free(&report->files);
    map_free(&report->checked);
    map_free(&report->unparsed);
    map_free(&report->kernel_trees);
    arena_free(&report->arena);
}
