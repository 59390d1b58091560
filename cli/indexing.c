#include "cli/indexing.h"

#include <stdio.h>

#include "analyzers/analyze.h"
#include "base/file.h"
#include "base/parallel.h"
#include "cli/listing.h"
#include "cli/tree_arguments.h"
#include "db/rule_files.h"
#include "db/trees.h"
#include "indexer/indexer.h"
#include "indexer/progress.h"

struct indexing {
    struct invocation *call;
    struct index_options options;
    struct db_update update;
    tree_request_vec trees;
    size_t units_with_errors;
};

static void summarise(const char *tree, const struct index_report *report, double seconds)
{
    fprintf(stderr, "%s: %zu file%s parsed", tree, report->units_parsed,
            plural(report->units_parsed));
    if (report->units_parsed < report->units)
        fprintf(stderr, ", %zu unchanged", report->units - report->units_parsed);
    fprintf(stderr, ", %zu with errors; %zu file%s indexed with headers (%.1f s)\n",
            report->units_with_errors, report->files, plural(report->files), seconds);
    if (report->first_error)
        fprintf(stderr, "  first error: %s\n  'rdmaxref status' lists them all\n",
                report->first_error);
}

static bool index_trees(struct indexing *indexing)
{
    struct invocation *call = indexing->call;
    VEC_EACH (tree, &indexing->trees) {
        struct arena arena = {0};
        struct index_report report;
        double started = seconds_now();
        bool ok =
            index_tree(&indexing->update, tree, &indexing->options, &arena, &report, &call->error);
        if (ok && !indexing->options.quiet)
            summarise(tree->name, &report, seconds_now() - started);
        indexing->units_with_errors += report.units_with_errors;
        arena_free(&arena);
        if (!ok)
            return false;
    }
    return true;
}

static bool analyse(struct indexing *indexing, const struct model *model)
{
    struct db *db = indexing->update.db;
    double started = seconds_now();
    db_update_release_memory(&indexing->update);
    if (!analyze_program(db, model, indexing->options.jobs, &indexing->call->error))
        return false;
    if (!indexing->options.quiet)
        fprintf(stderr, "analysis of %s: done (%.1f s)\n", db_path(db), seconds_now() - started);
    return true;
}

static bool choose_trees(struct indexing *indexing)
{
    struct invocation *call = indexing->call;
    struct db *db = indexing->update.db;
    string_vec forgotten = option_values(call, "forget");
    VEC_EACH (name, &forgotten) {
        if (!db_tree_named(db, *name, &call->arena))
            return error_set(&call->error, "%s has no tree '%s'", db_path(db), *name);
        index_forget_tree(db, *name);
    }
    if ((!forgotten.count || indexing->trees.count) &&
        !trees_from_database(call, db, &indexing->trees))
        return false;
    return !indexing->update.is_repair || add_other_trees(call, db, &indexing->trees);
}

/* The rules are read first, so that a mistake in them shows before the long part. */
static bool update_index(struct indexing *indexing)
{
    struct invocation *call = indexing->call;
    struct db *db = indexing->update.db;
    string_vec rule_paths = option_values(call, "rules");
    if (!choose_trees(indexing) || !rule_paths_remember(db, &rule_paths, &call->error))
        return false;
    struct model *model = model_for_index(db, NULL, MODEL_FOR_ANALYSIS, &call->error);
    if (!model)
        return false;
    bool ok = index_trees(indexing) && analyse(indexing, model);
    model_free(model);
    return ok;
}

bool index_sources(struct invocation *call, bool quiet, size_t *units_with_errors)
{
    struct indexing indexing = {.call = call, .options = {.jobs = core_count(), .quiet = quiet}};
    if (!option_number(call, "jobs", 1, MOST_JOBS, &indexing.options.jobs) ||
        !trees_from_arguments(call, &indexing.trees))
        return false;
    if (!indexing.trees.count && !is_file(call->db_path))
        return error_set(&call->error, "%s: no index to update; name a tree: rdmaxref index TREE",
                         call->db_path);
    if (!db_update_begin_repairing(&indexing.update, call->db_path, &call->error))
        return false;
    if (!update_index(&indexing)) {
        db_update_abandon(&indexing.update);
        return false;
    }
    if (units_with_errors)
        *units_with_errors = indexing.units_with_errors;
    return db_update_commit(&indexing.update, &call->error);
}
