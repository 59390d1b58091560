#include "cli/indexing.h"

#include <stdio.h>

#include "base/file.h"
#include "base/parallel.h"
#include "cli/listing.h"
#include "cli/packs.h"
#include "cli/terminal.h"
#include "cli/tree_arguments.h"
#include "workspace/update.h"

struct tally {
    const char *db_path;
    const char *pack_path; /* if the units go there */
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
    if (report->units_merged)
        fprintf(stderr, ", %zu from packs", report->units_merged);
    if (report->units_parsed + report->units_merged < report->units)
        fprintf(stderr, ", %zu unchanged",
                report->units - report->units_parsed - report->units_merged);
    fprintf(stderr, ", %zu with errors; ", report->units_with_errors);
    if (tally->pack_path)
        fprintf(stderr, "packed for %s (%.1f s)\n", tally->pack_path, seconds);
    else
        fprintf(stderr, "%zu file%s indexed with headers (%.1f s)\n", report->files,
                plural(report->files), seconds);
    if (report->units_unanalysed)
        fprintf(stderr,
                "  %zu of its %zu compiled sources lie beyond the focus of the analysis: they have "
                "definitions and references, but no calls, facts or findings (--focus chooses)\n",
                report->units_unanalysed, report->units);
    if (!report->first_error)
        return;
    fputs("  first error: ", stderr);
    print_guarded(stderr, report->first_error);
    fputs(tally->pack_path ? "\n" : "\n  'rdmaxref status' lists them all\n", stderr);
}

static void summarise_analysis(void *context, double seconds)
{
    const struct tally *tally = context;
    if (!tally->quiet)
        fprintf(stderr, "analysis of %s: done (%.1f s)\n", tally->db_path, seconds);
}

/* A shard that is run again starts from its own pack, and need not say that this is out of date. */
static bool run_request(struct invocation *call, struct update_request *request,
                        struct shard *shard)
{
    size_t named = request->packs.count;
    if (shard->count && is_file(shard->pack_path))
        VEC_PUSH_IN(&call->arena, &request->packs, (struct pack){shard->pack_path});
    bool ok = shard->count ? workspace_shard(request, shard, &call->error)
                           : workspace_update(request, &call->error);
    for (size_t i = 0; i < request->packs.count; i++) {
        struct pack *pack = &request->packs.items[i];
        /* To a shard, the units of other shards are unknown. */
        if (ok && i < named && (!shard->count || pack->problem))
            report_pack(pack);
        pack_free(pack);
    }
    return ok;
}

bool index_sources(struct invocation *call, enum indexing how, size_t *units_with_errors)
{
    struct tally tally = {call->db_path, .quiet = how != INDEX_WITH_PROGRESS};
    struct update_request request = {
        .db_path = call->db_path,
        .forgotten = option_values(call, "forget"),
        .rule_paths = option_values(call, "rules"),
        .packs = packs_from_arguments(call),
        .jobs = core_count(),
        .shows_progress = !tally.quiet,
        .tree_done = summarise_tree,
        .analysis_done = summarise_analysis,
        .context = &tally,
    };
    struct shard shard;
    bool ok = shard_from_arguments(call, &shard) &&
              option_number(call, "jobs", 1, MOST_JOBS, &request.jobs) &&
              trees_from_arguments(call, &request.trees) &&
              tree_options_from_arguments(call, &request.options);
    request.options.completes =
        how == INDEX_FOR_LINT && request.trees.count && !option_given(call, "no-guess");
    tally.pack_path = option_value(call, "pack");
    ok = ok && run_request(call, &request, &shard);
    if (units_with_errors)
        *units_with_errors = tally.units_with_errors;
    return ok;
}
