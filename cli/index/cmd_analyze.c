#include "analyzers/analyze.h"
#include "base/file.h"
#include "base/parallel.h"
#include "cli/command.h"
#include "db/rule_files.h"
#include "db/update.h"

static const struct command_option options[] = {
    {"rules", 0, "FILE_OR_DIR", "use these rule files, and remember them in place of earlier ones"},
    {"fresh", 0, NULL, "reuse nothing from the last analysis"},
    {"jobs", 'j', "N", "work on N threads (default: all cores)"},
    {0},
};

static bool analyze(struct invocation *call, struct db *db, unsigned jobs)
{
    const string_vec rule_paths = option_values(call, "rules");

    if (!rule_paths_remember(db, &rule_paths, &call->error))
        return false;
    struct model *model = model_for_index(db, NULL, MODEL_FOR_ANALYSIS, &call->error);
    if (model && option_given(call, "fresh"))
        analysis_forget(db);
    bool ok = model && analyze_program(db, model, jobs, &call->error);
    model_free(model);
    return ok;
}

static enum exit_status run(struct invocation *call)
{
    unsigned jobs = core_count();
    struct db_update update;

    if (!option_number(call, "jobs", 1, MOST_JOBS, &jobs))
        return STATUS_FAILED;
    if (!is_file(call->db_path))
        return fail(call, "there is no index at %s: make one with `rdmaxref index`", call->db_path);
    if (!db_update_begin(&update, call->db_path, &call->error))
        return STATUS_FAILED;
    if (analyze(call, update.db, jobs))
        return db_update_commit(&update, &call->error) ? STATUS_OK : STATUS_FAILED;
    db_update_abandon(&update);
    return STATUS_FAILED;
}

const struct command analyze_command = {
    .name = "analyze",
    .summary = "run the flow analysis again from the index, without parsing",
    .details =
        "`index` does this too. Use it after changing a rule file, or where the sources are\n"
        "not at hand.\n",
    .options = options,
    .run = run,
};
