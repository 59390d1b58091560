#include <stdio.h>

#include "base/file.h"
#include "base/output_file.h"
#include "base/parallel.h"
#include "cli/listing.h"
#include "cli/terminal.h"
#include "db/rule_files.h"
#include "lint/lint.h"
#include "lint/report/baseline.h"
#include "webui/site.h"
#include "workspace/survey.h"

/* A run of lint with the rules and the project file that `lint` itself would use. */
struct check {
    struct project_file project;
    struct model *model;
    struct lint_rules rules;
    struct lint_request request;
    struct lint_report report;
};

static bool run_lint(struct invocation *call, unsigned threads, struct check *check)
{
    const char *path = project_file_find(".", &call->arena);
    VEC_EACH (tree, &call->query->trees)
        path = path ? path : project_file_find(tree->root, &call->arena);
    if (path && !project_file_load(path, &call->arena, &check->project, &call->error))
        return false;

    check->model =
        model_for_index(call->db, &check->project.rule_files, MODEL_FOR_LINT, &call->error);
    check->request = (struct lint_request){.model = check->model,
                                           .rules = &check->rules,
                                           .project = &check->project,
                                           .keeps_memos = true,
                                           .threads = threads};
    return check->model &&
           lint_rules_load(check->model, &call->arena, &check->rules, &call->error) &&
           lint_choose_rules(&check->request, &call->error) &&
           lint_check(&check->request, &check->report, &call->error) &&
           (!check->project.baseline ||
            baseline_apply(&check->report, check->project.baseline, &call->error));
}

static void print_totals(struct invocation *call, const char *folder,
                         const struct site_totals *totals)
{
    const char *entry = path_join(&call->arena, folder, "index.html");
    if (!call->json) {
        printf("%s: %zu files, %.1f MB; %zu written, %zu removed\n", entry, totals->files,
               (double)totals->bytes / 1e6, totals->written, totals->removed);
        return;
    }
    struct json_writer json = {.stream = stdout};
    jw_object(&json, NULL);
    jw_string(&json, "entry", entry);
    jw_int(&json, "files", (int64_t)totals->files);
    jw_int(&json, "bytes", (int64_t)totals->bytes);
    jw_int(&json, "written", (int64_t)totals->written);
    jw_int(&json, "removed", (int64_t)totals->removed);
    jw_end(&json);
}

static enum exit_status run(struct invocation *call)
{
    if (is_standard_output(call->arguments.items[0]))
        return fail(call, "a site is a folder, and cannot go to stdout");
    if (option_given(call, "tree") || option_given(call, "in"))
        return fail(call, "html writes the whole index, and takes neither --tree nor --in");
    struct check check = {.report = {.db = call->db}};
    struct site_request request = {
        .folder = call->arguments.items[0],
        .db_path = db_location(call->db),
        .work_folder = db_work_folder(&call->arena, db_path(call->db)),
        .program_version = RDMAXREF_VERSION,
        .lint = option_given(call, "no-lint") ? NULL : &check.request,
        .report = option_given(call, "no-lint") ? NULL : &check.report,
        .flows = option_values(call, "flow"),
        .comparisons = option_values(call, "diff"),
        .is_behind_sources = sources_have_changed(call->db),
        .threads = core_count(),
    };
    struct site_totals totals;
    bool ok = option_number(call, "jobs", 1, MOST_JOBS, &request.threads) &&
              site_claim_folder(request.folder, &call->error) &&
              (!request.report || run_lint(call, request.threads, &check)) &&
              site_write(&request, &totals, &call->error);
    if (ok && request.is_behind_sources)
        notify("sources have changed since they were indexed, and the site shows their old text; "
               "'rdmaxref index' catches up");
    if (ok)
        print_totals(call, request.folder, &totals);
    report_free(&check.report);
    if (check.model)
        model_free(check.model);
    return ok ? STATUS_OK : STATUS_FAILED;
}

static const struct command_option options[] = {
    {"no-lint", 0, NULL, "leave out lint and its findings"},
    {"flow", 0, "GLOB", "also show the flow of these members, variables or functions"},
    {"diff", 0, "OLD,NEW", "show the changes between these trees"},
    {"jobs", 'j', "N", "work on N cores (default: all)"},
    {0},
};

const struct command html_command = {
    .name = "html",
    .synopsis = "OUT_DIR",
    .summary = "write the index as a static web site",
    .details = "The site needs no server: open OUT_DIR/index.html. A second run writes only what\n"
               "changed. A folder that holds other files and no earlier site is refused.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
