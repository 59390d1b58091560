#include "lint/lint.h"

#include <fnmatch.h>
#include <string.h>

#include "lint/coverage.h"
#include "lint/parse_errors.h"
#include "lint/report/suppress.h"
#include "lint/run.h"
#include "lint/sparse.h"

static bool keep_named_rules(const struct lint_request *request, struct error *err)
{
    /* Code that was not checked is never passed as clean, whichever rule is asked for. */
    VEC_EACH (rule, &request->rules->all)
        if (!lint_rule_uses(*rule, &parse_error_checker) &&
            !lint_rule_uses(*rule, &coverage_checker))
            (*rule)->is_on = false;
    VEC_EACH (pattern, &request->only_rules) {
        bool is_known = false;

        VEC_EACH (rule, &request->rules->all)
            if (fnmatch(*pattern, (*rule)->id, 0) == 0)
                is_known = (*rule)->is_on = (*rule)->shows_notes = true;
        if (!is_known)
            return error_set(err, "no rule '%s'; 'rdmaxref lint --list-rules' names all", *pattern);
    }
    return true;
}

bool lint_choose_rules(const struct lint_request *request, struct error *err)
{
    const struct project_file *project = request->project;
    bool runs_sparse = request->runs_sparse || (project && project->runs_sparse);

    if (request->shows_notes)
        VEC_EACH (rule, &request->rules->all)
            (*rule)->is_on = (*rule)->shows_notes = true;
    if (project && !project_file_apply(project, request->rules, err))
        return false;
    VEC_EACH (rule, &request->rules->all)
        if (!runs_sparse && lint_rule_uses(*rule, &sparse_checker))
            (*rule)->is_on = false;
    return (!request->only_rules.count || keep_named_rules(request, err)) &&
           checkers_validate(request, err);
}

struct selection {
    const struct lint_request *request;
    struct lint_report *report;
};

static bool is_selected(void *context, int64_t file_id)
{
    const struct selection *selection = context;
    const struct lint_request *request = selection->request;

    if (request->is_selected && !request->is_selected(request->context, file_id))
        return false;
    return !request->project ||
           !project_file_excludes(request->project,
                                  report_file(selection->report, file_id)->location);
}

static bool lies_elsewhere(void *selection, const struct lint_finding *finding)
{
    return !is_selected(selection, finding->place.file_id);
}

bool lint_check(const struct lint_request *request, struct lint_report *report, struct error *err)
{
    struct selection selection = {request, report};
    struct lint_request narrowed = *request;

    narrowed.is_selected = is_selected;
    narrowed.context = &selection;
    if (!sparse_run(&narrowed, report, err) || !checkers_run(&narrowed, report, err))
        return false;
    report_drop(report, lies_elsewhere, &selection);
    coverage_report(&narrowed, report);
    parse_errors_report(&narrowed, report);
    report_settle(report);
    suppress_findings(report, request->rules);
    return db_ok(report->db, err);
}
