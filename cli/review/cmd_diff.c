#include <string.h>

#include "base/file.h"
#include "base/parallel.h"
#include "cli/listing.h"
#include "cli/review/diff_output.h"
#include "cli/terminal.h"
#include "db/rule_files.h"
#include "workspace/history.h"
#include "workspace/update.h"

struct session {
    struct invocation *call;
    const struct conventions *conventions;
    unsigned kinds, jobs;
    struct project_file project;
    struct model *model; /* NULL if findings are not wanted */
    struct lint_rules rules;
    struct lint_request lint;
    size_t reviews, changes;
};

/* With the rules that `lint` would use in the tree. */
static bool prepare_lint(struct session *session, const struct query_tree *tree)
{
    struct invocation *call = session->call;
    const char *path = project_file_find(tree->root, &call->arena);

    if (option_given(call, "no-lint") || !(session->kinds >> CHANGE_FINDING & 1))
        return true;
    if (path && !project_file_load(path, &call->arena, &session->project, &call->error))
        return false;
    session->project.runs_sparse = false; /* it would read today's files for both versions */
    session->model =
        model_for_index(call->db, &session->project.rule_files, MODEL_FOR_LINT, &call->error);
    session->lint = (struct lint_request){.model = session->model,
                                          .rules = &session->rules,
                                          .project = &session->project,
                                          .threads = session->jobs};
    return session->model &&
           lint_rules_load(session->model, &call->arena, &session->rules, &call->error) &&
           lint_choose_rules(&session->lint, &call->error);
}

static bool compare(struct session *session, struct version old, struct version new,
                    struct diff_heading heading)
{
    struct invocation *call = session->call;
    struct diff diff = {old,
                        new,
                        session->conventions,
                        session->model ? &session->lint : NULL,
                        session->kinds,
                        &call->query->areas};
    bool ok = query_diff(&diff, &call->error);

    heading.follows_another = session->reviews++ > 0;
    if (ok && (diff.changes.count || heading.subject || option_given(call, "markdown")))
        print_diff(call, &diff, &heading);
    VEC_EACH (remark, &diff.remarks)
        notify("%s", *remark);
    session->changes += diff.changes.count;
    diff_free(&diff);
    return ok;
}

static bool compare_trees(struct session *session)
{
    struct invocation *call = session->call;
    const char *const *names = call->arguments.items;

    if (!open_index(call))
        return false;
    const struct query_tree *old = query_tree_named(call->query, names[0], &call->error);
    const struct query_tree *new =
        old ? query_tree_named(call->query, names[1], &call->error) : NULL;

    return new && prepare_lint(session, new) &&
           compare(session, (struct version){call->query, old}, (struct version){call->query, new},
                   (struct diff_heading){old->name, new->name});
}

/* Of several, the innermost that holds the current folder, else the only one in a repository. */
static const struct query_tree *choose_tree(struct invocation *call)
{
    const char *here = path_real(&call->arena, ".");
    const struct query_tree *around = NULL, *versioned = NULL;
    size_t chosen = 0, in_git = 0;

    VEC_EACH (tree, &call->query->trees) {
        struct git git = {tree->root, &call->arena, &call->error};

        chosen += !tree->excluded;
        if (!tree->excluded && git_has_folder(&git)) {
            versioned = tree;
            in_git++;
            if (here && path_below(tree->root, here) &&
                (!around || path_below(around->root, tree->root)))
                around = tree;
        }
        git_close(&git);
    }
    if (around || in_git == 1)
        return around ? around : versioned;
    if (in_git)
        error_set(&call->error, "several trees lie in git repositories; choose one with --tree");
    else if (chosen != 1)
        error_set(&call->error, "--since: no tree of the index lies in a git repository");
    return NULL;
}

static void announce_checkout(const char *commit, const char *reason)
{
    notify("%s, so %.12s is indexed whole", reason, commit);
}

/* Each commit against its parent, and then what is not committed. */
static bool compare_series(struct session *session, struct history *history, const char *base,
                           struct version present)
{
    git_commit_vec series = {0};
    struct past_version *old = NULL;
    const char *old_id = "";
    bool ok = git_series(&history->git, base, &series);

    for (size_t i = 0; ok && i < series.count; i++) {
        const struct git_commit *commit = &series.items[i];
        const char *parent = commit->parent ? commit->parent : base;

        if (strcmp(parent, old_id) != 0) {
            past_version_close(old);
            old = history_open(history, parent);
        }
        struct past_version *new = old ? history_open(history, commit->id) : NULL;

        ok = new && compare(session, old->version, new->version,
                            (struct diff_heading){parent, commit->id, commit->subject});
        past_version_close(old);
        old = new;
        old_id = commit->id;
    }
    if (ok && !old) {
        const char *head = git_commit_id(&history->git, "HEAD");

        old = head ? history_open(history, head) : NULL;
    }
    ok = ok && old && compare(session, old->version, present, (struct diff_heading){"HEAD"});
    past_version_close(old);
    return ok;
}

static bool compare_history(struct session *session, struct history *history, const char *revision)
{
    struct invocation *call = session->call;
    const struct update_request update = {call->db_path, .jobs = session->jobs,
                                          .shows_progress = true};
    const char *base = git_commit_id(&history->git, revision);

    close_index(call);
    if (!base || !workspace_update(&update, &call->error) || !open_index(call))
        return false;
    const struct version present = {call->query,
                                    query_tree_named(call->query, history->tree, &call->error)};

    if (!present.tree || !prepare_lint(session, present.tree))
        return false;
    if (option_given(call, "each"))
        return compare_series(session, history, base, present);
    struct past_version *old = history_open(history, base);
    bool ok = old && compare(session, old->version, present, (struct diff_heading){revision});

    past_version_close(old);
    return ok;
}

static bool compare_since(struct session *session, const char *revision)
{
    struct invocation *call = session->call;
    const struct query_tree *tree = open_trees(call) ? choose_tree(call) : NULL;

    if (!tree)
        return false;
    struct history history = {call->db_path,
                              arena_strdup(&call->arena, tree->name),
                              session->jobs,
                              announce_checkout,
                              {arena_strdup(&call->arena, tree->root), &call->arena, &call->error}};
    bool ok = compare_history(session, &history, revision);

    history_close(&history);
    return ok;
}

static enum exit_status run(struct invocation *call)
{
    struct session session = {call, .jobs = core_count()};
    const char *revision = option_value(call, "since");

    if (call->arguments.count != (revision ? 0 : 2))
        return fail(call, "name two trees, or a revision: rdmaxref diff OLD NEW, or rdmaxref diff "
                          "--since GIT_REV");
    if (!revision && option_given(call, "each"))
        return fail(call, "--each goes with --since");
    session.conventions =
        conventions_load(option_value(call, "conventions"), &call->arena, &call->error);
    bool ok = session.conventions && sole_format(call, "markdown") &&
              option_choices(call, "kind", change_kind_names, CHANGE_KIND_COUNT, &session.kinds) &&
              option_number(call, "jobs", 1, MOST_JOBS, &session.jobs) &&
              (revision ? compare_since(&session, revision) : compare_trees(&session));

    model_free(session.model);
    if (!ok)
        return STATUS_FAILED;
    return session.changes ? STATUS_OK : nothing_found(call, "nothing differs in meaning");
}

static const struct command_option options[] = {
    {"since", 0, "GIT_REV", "compare that revision with the working tree"},
    {"each", 0, NULL, "with --since: review each commit by itself"},
    {"all", 0, NULL, "show every change, not only what fits two screens"},
    {"markdown", 0, NULL, "print the review as Markdown, for a merge request"},
    {"kind", 0, "K,...", "only changes of these kinds"},
    {"no-lint", 0, NULL, "do not look for findings that came or went"},
    {"conventions", 0, "FILE", "sections that replace those of rules/trace.yaml"},
    {"jobs", 'j', "N", "work on N cores (default: all)"},
    {0},
};

const struct command diff_command = {
    .name = "diff",
    .synopsis = "[OLD NEW]",
    .summary = "review what differs in meaning between two trees, or since a revision",
    .details = "OLD and NEW are trees of the index: versions, configurations or architectures.\n"
               "--since brings the index up to date first. The kinds are function, variable,\n"
               "signature, layout, enumerator, ops, call, fact, lock-order and finding. The exit\n"
               "status is 1 if nothing differs.\n",
    .options = options,
    .max_arguments = 2,
    .run = run,
};
