#include "lint/parse_errors.h"

#include "db/units.h"

enum {
    ERRORS_SHOWN = 5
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
                        const struct unit_row *unit)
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
    report_add(report, &finding);
}

void parse_errors_report(const struct lint_request *request, struct lint_report *report)
{
    const struct lint_rule *rule = lint_rule_find(request->rules, WORLD_USER, "parse-error");
    size_t unreported = 0;
    unit_row_vec units = db_units_with_errors(report->db, &report->arena);

    VEC_EACH (unit, &units) {
        if (!request->is_selected(request->context, unit->file_id))
            continue;
        if (rule->is_on)
            report_unit(report, rule, unit);
        else
            unreported++;
    }
    if (unreported)
        report_remark(report, "files that did not parse and are not checked in full: %zu",
                      unreported);
}
