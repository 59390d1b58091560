#include "cli/indexing.h"

#include <stdio.h>

#include "base/parallel.h"
#include "cli/listing.h"
#include "cli/terminal.h"
#include "cli/tree_arguments.h"
#include "workspace/update.h"

struct tally {
    const char *db_path;
    bool quiet;
    size_t units_with_errors;
};

static void summarise_tree(void *context, const char *tree, const struct index_report *report,
                           double seconds)
{
    struct tally *tally = context;
    tally->units_with_errors += report->units_with_errors + report->unreadable_folders;
    if (tally->quiet)
        return;
    fprintf(stderr, "%s: %zu file%s parsed", tree, report->units_parsed,
            plural(report->units_parsed));
    if (report->units_parsed < report->units)
        fprintf(stderr, ", %zu unchanged", report->units - report->units_parsed);
    fprintf(stderr, ", %zu with errors; %zu file%s indexed with headers (%.1f s)\n",
            report->units_with_errors, report->files, plural(report->files), seconds);
    if (!report->first_error)
        return;
    fputs("  first error: ", stderr);
    print_guarded(stderr, report->first_error);
    fputs("\n  'rdmaxref status' lists them all\n", stderr);
}

static void summarise_analysis(void *context, double seconds)
{
    const struct tally *tally = context;
    if (!tally->quiet)
        fprintf(stderr, "analysis of %s: done (%.1f s)\n", tally->db_path, seconds);
}

bool index_sources(struct invocation *call, bool quiet, size_t *units_with_errors)
{
    struct tally tally = {call->db_path, quiet};
    struct update_request request = {
        .db_path = call->db_path,
        .forgotten = option_values(call, "forget"),
        .rule_paths = option_values(call, "rules"),
        .jobs = core_count(),
        .shows_progress = !quiet,
        .tree_done = summarise_tree,
        .analysis_done = summarise_analysis,
        .context = &tally,
    };
    bool ok = option_number(call, "jobs", 1, MOST_JOBS, &request.jobs) &&
              trees_from_arguments(call, &request.trees) &&
              tree_options_from_arguments(call, &request.options) &&
              workspace_update(&request, &call->error);
    if (units_with_errors)
        *units_with_errors = tally.units_with_errors;
    return ok;
}
