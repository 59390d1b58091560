#include "lint/report.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"

static const char FILE_BY_ID[] = "SELECT t.id, t.name, t.root, f.path, f.location, f.origin"
                                 "  FROM file AS f JOIN tree AS t ON t.id = f.tree_id"
                                 " WHERE f.id = ?";

static const char FUNCTION_AROUND[] = "SELECT coalesce(d.written_name, s.name)"
                                      "  FROM def AS d JOIN symbol AS s ON s.id = d.symbol_id"
                                      " WHERE d.file_id = ?1 AND d.kind = 'function'"
                                      "   AND d.first_line <= ?2 AND d.last_line >= ?2"
                                      " ORDER BY d.resolved DESC, d.line DESC, s.name LIMIT 1";

static const char FILE_BY_LOCATION[] =
    "SELECT f.id FROM tree AS t JOIN file AS f ON f.tree_id = t.id"
    "   AND f.path IN (?1, substr(?1, length(t.root) + 2))"
    " WHERE f.path = ?1 OR (f.location IS NULL AND t.root || '/' || f.path = ?1)"
    " UNION ALL SELECT id FROM file WHERE location = ?1 LIMIT 1";

struct lint_file *report_file(struct lint_report *report, int64_t file_id)
{
    struct arena *arena = &report->arena;
    struct lint_file *file = map_get(&report->files, (uint64_t)file_id);

    if (file)
        return file;
    file = ARENA_NEW(arena, struct lint_file);
    *file = (struct lint_file){.id = file_id, .tree = "?", .root = "", .path = "?"};
    for (struct db_rows *row = db_query(report->db, FILE_BY_ID, "l", file_id); db_next(row);) {
        file->tree_id = db_int(row, 0);
        file->tree = db_copy(row, 1, arena);
        file->root = db_copy(row, 2, arena);
        file->path = db_copy(row, 3, arena);
        file->location = db_copy(row, 4, arena);
        file->is_system = strcmp(db_text(row, 5), "system") == 0;
        file->is_source = strcmp(db_text(row, 5), "source") == 0;
    }
    if (!file->location)
        file->location = path_join(arena, file->root, file->path);
    map_put(&report->files, (uint64_t)file_id, file);
    return file;
}

int64_t report_file_at(struct lint_report *report, const char *location)
{
    return db_scalar(report->db, FILE_BY_LOCATION, "s", location);
}

const struct file_text *report_text(struct lint_report *report, int64_t file_id)
{
    struct lint_file *file = report_file(report, file_id);

    if (!file->text)
        file->text = file_text_load(report->db, file_id, &report->arena);
    return file->text;
}

const char *report_line(struct lint_report *report, const struct lint_place *place)
{
    size_t length;
    const char *line = file_text_line(report_text(report, place->file_id), place->line, &length);

    return arena_strndup(&report->arena, line, length);
}

struct lint_place report_place(struct lint_report *report, int64_t file_id, uint32_t line,
                               uint32_t column)
{
    struct lint_place place = {file_id, line ? line : 1, column ? column : 1, NULL};

    for (struct db_rows *row = db_query(report->db, FUNCTION_AROUND, "li", file_id, line);
         db_next(row);)
        place.function = db_copy(row, 0, &report->arena);
    return place;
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

static int compare_places(struct lint_report *report, const struct lint_place *a,
                          const struct lint_place *b)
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
            if (finding->is_note == notes && !claim(&claimed, finding))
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
    arena_free(&report->arena);
}
