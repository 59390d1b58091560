#include "lint/parse_errors.h"

#include <string.h>

#include "db/units.h"
#include "lint/coverage.h"

enum {
    ERRORS_SHOWN = 5
};

void *configure_without_settings(struct lint *lint, struct error *err)
{
    static const char *const NO_KEYS[] = {NULL};

    VEC_EACH (rule, &lint->rules)
        if ((*rule)->settings && !yaml_check_keys((*rule)->settings, NO_KEYS, err))
            return NULL;
    return lint;
}

const struct lint_checker parse_error_checker = {.name = "parse-errors",
                                                 .configure = configure_without_settings};

/* The finding stands in the unit's own file, so that no choice of paths can hide it. */
static bool report_unit(struct lint_report *report, const struct lint_rule *rule,
                        const struct unit_row *unit, struct strmap *causes)
{
    struct arena *arena = &report->arena;
    struct lint_finding finding = {.rule = rule, .place = {unit->file_id, 1, 1, NULL}};
    const char *cause = NULL;
    unit_error_row_vec errors = db_unit_errors(report->db, unit, ERRORS_SHOWN, arena);

    VEC_EACH (row, &errors) {
        struct code_place place = report_place(report, row->file_id, row->line, row->column);
        const char *text = row->message;
        bool is_the_finding = !cause && place.file_id == unit->file_id;

        if (is_the_finding)
            finding.place = place;
        else if (place.file_id)
            witness_add(&finding.steps, arena, place, "%s", text);
        if (!cause)
            cause = is_the_finding ? text : arena_printf(arena, "%s: %s", row->path, text);
    }
    finding.message = arena_printf(arena, "this file is not checked in full: %s",
                                   cause ? cause : "it did not parse");
    if (unit->error_count > 1)
        finding.message = arena_printf(arena, "%s (the first of %lld errors)", finding.message,
                                       (long long)unit->error_count);
    /* Guessed flags are no reason to fail a job over code that has nothing to do with RDMA, nor
     * twice for one missing header. */
    finding.is_note = report->api_functions_checked && errors.count &&
                      strstr(unit->flags, "\"" UNIT_FLAG_GUESSED_BUILD "\"") &&
                      (!file_calls_api(report, unit->file_id) ||
                       (ends_with(errors.items->message, "file not found") &&
                        !strmap_add(causes, errors.items->message)));
    report_add(report, &finding);
    return finding_is_wanted(&finding);
}

void parse_errors_report(const struct lint_request *request, struct lint_report *report)
{
    const struct lint_rule *rule = lint_rule_find(request->rules, WORLD_USER, "parse-error");
    size_t unreported = 0, unrelated = 0;
    unit_row_vec units = db_units_with_errors(report->db, &report->arena);
    struct strmap causes = {0};

    VEC_EACH (unit, &units) {
        if (!request->is_selected(request->context, unit->file_id))
            continue;
        if (!rule->is_on)
            unreported++;
        else if (!report_unit(report, rule, unit, &causes))
            unrelated++;
    }
    strmap_free(&causes);
    if (unrelated)
        report_remark(
            report,
            "further files with errors under guessed flags, which call no RDMA library or "
            "lack the same header: %zu (--rule parse-error lists them)",
            unrelated);
    if (unreported)
        report_remark(report, "files that did not parse and are not checked in full: %zu",
                      unreported);
}
