#include "lint/parse_errors.h"

enum {
    ERRORS_SHOWN = 5
};

static const char UNITS_WITH_ERRORS[] = "SELECT id, file_id, tree_id, error_count FROM unit"
                                        " WHERE error_count > 0 ORDER BY id";

static const char ERRORS_OF_UNIT[] =
    "SELECT f.id, e.path, e.line, e.col, e.message"
    "  FROM unit_error AS e LEFT JOIN file AS f ON f.tree_id = ?2 AND f.path = e.path"
    " WHERE e.unit_id = ?1 ORDER BY e.sequence LIMIT ?3";

struct unit {
    int64_t id, file_id, tree_id, error_count;
};

static void *configure(struct lint *lint, struct error *err)
{
    static const char *const NO_KEYS[] = {NULL};

    VEC_EACH (rule, &lint->rules)
        if ((*rule)->settings && !yaml_check_keys((*rule)->settings, NO_KEYS, err))
            return NULL;
    return lint;
}

const struct lint_checker parse_error_checker = {.name = "parse-errors", .configure = configure};

/* The finding stands in the unit's own file, so that no choice of paths can hide it. */
static void report_unit(struct lint_report *report, const struct lint_rule *rule,
                        const struct unit *unit)
{
    struct arena *arena = &report->arena;
    struct lint_finding finding = {.rule = rule, .place = {unit->file_id, 1, 1, NULL}};
    const char *cause = NULL;

    for (struct db_rows *row =
             db_query(report->db, ERRORS_OF_UNIT, "lli", unit->id, unit->tree_id, ERRORS_SHOWN);
         db_next(row);) {
        struct lint_place place = report_place(report, db_int(row, 0), (uint32_t)db_int(row, 2),
                                               (uint32_t)db_int(row, 3));
        const char *text = db_copy(row, 4, arena);
        bool is_the_finding = !cause && place.file_id == unit->file_id;

        if (is_the_finding)
            finding.place = place;
        else if (place.file_id)
            lint_add_step(&finding, arena, place, "%s", text);
        if (!cause)
            cause = is_the_finding ? text : arena_printf(arena, "%s: %s", db_text(row, 1), text);
    }
    finding.message = arena_printf(arena, "this file is not checked in full: %s",
                                   cause ? cause : "it did not parse");
    if (unit->error_count > 1)
        finding.message = arena_printf(arena, "%s (the first of %lld errors)", finding.message,
                                       (long long)unit->error_count);
    report_add(report, &finding);
}

void parse_errors_report(const struct lint_request *request, struct lint_report *report)
{
    const struct lint_rule *rule = lint_rule_find(request->rules, WORLD_USER, "parse-error");
    size_t unreported = 0;

    for (struct db_rows *row = db_query(report->db, UNITS_WITH_ERRORS, ""); db_next(row);) {
        struct unit unit = {db_int(row, 0), db_int(row, 1), db_int(row, 2), db_int(row, 3)};

        if (!request->is_selected(request->context, unit.file_id))
            continue;
        if (rule->is_on)
            report_unit(report, rule, &unit);
        else
            unreported++;
    }
    if (unreported)
        report_remark(report, "files that did not parse and are not checked in full: %zu",
                      unreported);
}
