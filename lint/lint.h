/* Lint from end to end, for the command line and the site:
 *
 *     struct lint_rules rules;
 *     struct lint_request request = {.model = model, .rules = &rules, .project = &project};
 *     struct lint_report report = {.db = db};
 *
 *     ok = lint_rules_load(model, arena, &rules, err) && lint_choose_rules(&request, err) &&
 *          lint_check(&request, &report, err);
 *
 * `model` is loaded with MODEL_FOR_LINT. */
#ifndef LINT_LINT_H
#define LINT_LINT_H

#include "lint/project_file.h"
#include "lint/report/report.h"
#include "lint/summary.h"

struct lint_request {
    const struct model *model;
    struct lint_rules *rules;
    const struct project_file *project; /* or NULL */
    string_vec only_rules;              /* ids or globs; none for the usual choice */
    bool shows_notes;                   /* of all rules */
    bool runs_sparse;
    /* Saves what it has worked out beside the database, for the next run. Saved work is used either
     * way. */
    bool keeps_memos;
    worded_summary_vec *summaries; /* or NULL; they are filled in, in the report's arena */
    unsigned threads;              /* 0 for all cores */
    /* Narrows findings to some files; NULL for all. Called on the caller's thread. */
    bool (*is_selected)(void *context, int64_t file_id);
    void *context;
};

/* Decides which rules are on, and has the checkers look for mistakes in every rule. */
bool lint_choose_rules(const struct lint_request *request, struct error *err);

/* Fills the report, in its final order and without what comments suppress. */
bool lint_check(const struct lint_request *request, struct lint_report *report, struct error *err);

#endif
