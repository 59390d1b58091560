#include <string.h>

#include "base/file.h"
#include "base/output_file.h"
#include "base/parallel.h"
#include "base/temporary_folder.h"
#include "cli/indexing.h"
#include "cli/listing.h"
#include "cli/review/lint_output.h"
#include "cli/terminal.h"
#include "db/files.h"
#include "db/rule_files.h"
#include "lint/lint.h"
#include "lint/reference.h"
#include "lint/report/baseline.h"
#include "lint/report/gitlab.h"
#include "lint/report/sarif.h"
#include "lint/since.h"
#include "lint/stale.h"
#include "workspace/survey.h"
#include "workspace/update.h"

struct session {
    struct invocation *call;
    struct project_file project;
    struct model *model;
    struct lint_rules rules;
    struct lint_request request;
    struct lint_report report;
    const char *temporary_folder;
};

static bool file_is_selected(void *call, int64_t file_id)
{
    return query_file(((struct invocation *)call)->query, file_id)->selected;
}

/* That of the sources, else that of the current folder, else that of an indexed tree. */
static const char *find_project_file(struct invocation *call)
{
    const char *path = NULL;

    VEC_EACH (source, &call->arguments) {
        const char *equals = strchr(*source, '=');

        if (!path)
            path = project_file_find(*source, &call->arena);
        if (!path && equals)
            path = project_file_find(equals + 1, &call->arena);
    }
    if (!path)
        path = project_file_find(".", &call->arena);
    if (call->query)
        VEC_EACH (tree, &call->query->trees)
            if (!path && !tree->excluded)
                path = project_file_find(tree->root, &call->arena);
    return path;
}

static bool load_project_file(struct session *session)
{
    struct invocation *call = session->call;
    const char *path = option_value(call, "config");

    if (!path && !option_given(call, "no-config"))
        path = find_project_file(call);
    return !path || project_file_load(path, &call->arena, &session->project, &call->error);
}

/* With the rule files that the index remembers, once it is open. */
static bool load_rules(struct session *session)
{
    struct invocation *call = session->call;
    string_vec paths = option_values(call, "rules");
    rule_file_vec files = {0};

    VEC_EACH (path, &session->project.rule_files)
        VEC_PUSH_IN(&call->arena, &paths, *path);
    if (call->db) {
        session->model = model_for_index(call->db, &paths, MODEL_FOR_LINT, &call->error);
    } else {
        VEC_EACH (path, &paths)
            if (!rule_files_read(*path, &call->arena, &files, &call->error))
                return false;
        session->model = model_load(&files, MODEL_FOR_LINT, &call->error);
    }
    session->request = (struct lint_request){.model = session->model,
                                             .rules = &session->rules,
                                             .project = &session->project,
                                             .only_rules = option_values(call, "rule"),
                                             .shows_notes = option_given(call, "notes"),
                                             .runs_sparse = option_given(call, "sparse"),
                                             .keeps_memos = !session->temporary_folder,
                                             .is_selected = file_is_selected,
                                             .context = call};
    return session->model && option_number(call, "jobs", 1, MOST_JOBS, &session->request.threads) &&
           lint_rules_load(session->model, &call->arena, &session->rules, &call->error) &&
           lint_choose_rules(&session->request, &call->error);
}

static enum exit_status describe_rules(struct session *session)
{
    struct invocation *call = session->call;
    const char *id = option_value(call, "explain");
    struct strbuf page = {0};

    if ((is_file(call->db_path) && !open_index(call)) || !load_project_file(session) ||
        !load_rules(session))
        return STATUS_FAILED;
    if (id && !print_rule_explanation(call, &session->rules, id))
        return fail(call, "no rule '%s'; 'rdmaxref lint --list-rules' names all", id);
    if (!id && option_given(call, "markdown"))
        rules_as_markdown(&page, &session->rules);
    else if (!id)
        print_rule_list(call, &session->rules);
    fputs(strbuf_text(&page), stdout);
    strbuf_free(&page);
    return STATUS_OK;
}

static bool index_given_sources(struct session *session)
{
    struct invocation *call = session->call;

    if (!load_project_file(session))
        return false;
    call->project = &session->project;
    if (!option_given(call, "db")) {
        session->temporary_folder = make_temporary_folder(&call->arena, &call->error);
        if (!session->temporary_folder)
            return false;
        call->db_path = path_join(&call->arena, session->temporary_folder, "xref.db");
    }
    return index_sources(call, INDEX_FOR_LINT, NULL) && open_index(call);
}

/* As a bare `index` would: lint's own options must not be remembered. */
static bool update_index(struct invocation *call)
{
    struct update_request request = {.db_path = call->db_path, .jobs = core_count()};

    return workspace_update(&request, &call->error);
}

/* A new source, or a file that tells how sources are built. */
static const char *first_unindexed_change(struct invocation *call)
{
    const char *revision = option_value(call, "since");
    string_vec paths =
        revision ? files_changed_since(call->db, revision, &call->arena) : (string_vec){0};

    VEC_EACH (path, &paths)
        if (bears_on_index(path_base(*path)) && !db_file_at(call->db, *path))
            return *path;
    return NULL;
}

/* --in and --since are asked after an edit, and would mislead if they answered for the old text. */
static bool open_existing_index(struct session *session)
{
    struct invocation *call = session->call;
    const char *stale;

    if (!open_index(call) || !load_project_file(session))
        return false;
    stale = first_stale_file(call->db, &call->arena);
    if (!stale && !(stale = first_unindexed_change(call)))
        return true;
    if (!option_given(call, "in") && !option_given(call, "since")) {
        report_remark(&session->report,
                      "%s has changed since it was indexed; 'rdmaxref index' catches up", stale);
        return true;
    }
    notify("%s has changed; updating the index", stale);
    close_index(call);
    return update_index(call) && open_index(call);
}

static bool filter_findings(struct session *session)
{
    struct invocation *call = session->call;
    const char *baseline = option_value(call, "baseline");
    const char *revision = option_value(call, "since");

    if (!baseline)
        baseline = session->project.baseline;
    return (!baseline || baseline_apply(&session->report, baseline, &call->error)) &&
           (!revision ||
            keep_findings_since(&session->request, &session->report, revision, &call->error));
}

static enum exit_status write_baseline(struct session *session, const char *path)
{
    size_t count = session->report.findings.count;

    if (!baseline_write(&session->report, path, &session->call->error))
        return STATUS_FAILED;
    notify("wrote %zu finding%s to %s", count, plural(count),
           is_standard_output(path) ? "stdout" : path);
    return STATUS_OK;
}

static enum exit_status check(struct session *session)
{
    struct invocation *call = session->call;
    struct lint_report *report = &session->report;
    const char *new_baseline = option_value(call, "write-baseline");
    const char *folder = path_real(&call->arena, ".");

    if (!(call->arguments.count || option_given(call, "compile-commands")
              ? index_given_sources(session)
              : open_existing_index(session)))
        return STATUS_FAILED;
    report->db = call->db;
    if (!load_rules(session) || !lint_check(&session->request, report, &call->error) ||
        (!new_baseline && !filter_findings(session)))
        return STATUS_FAILED;
    if (option_given(call, "sarif"))
        sarif_write(stdout, report, &session->rules, folder ? folder : "/", RDMAXREF_VERSION);
    else if (option_given(call, "gitlab"))
        gitlab_write(stdout, report, folder ? folder : "/");
    else if (!new_baseline)
        print_findings(call, report);
    VEC_EACH (remark, &report->remarks)
        notify("%s", *remark);
    if (new_baseline)
        return write_baseline(session, new_baseline);
    print_lint_summary(report);
    VEC_EACH (finding, &report->findings)
        if (finding_severity(finding) != SEVERITY_NOTE)
            return STATUS_FINDINGS;
    if (!report->functions_checked && !option_given(call, "in") && !option_given(call, "since") &&
        !report->in_baseline && !report->suppressed && !session->project.excluded.count)
        return fail(call, "no function was checked: the sources define none, or all are "
                          "behind an #if");
    return STATUS_OK;
}

static enum exit_status run(struct invocation *call)
{
    struct session session = {.call = call};
    enum exit_status status;
    struct error ignored;

    if (option_given(call, "sarif") && (call->json || call->quickfix))
        return fail(call, "--sarif excludes --json and --quickfix");
    if (option_given(call, "gitlab") &&
        (call->json || call->quickfix || option_given(call, "sarif")))
        return fail(call, "--gitlab excludes --json, --quickfix and --sarif");
    if (option_given(call, "write-baseline") && option_given(call, "since"))
        return fail(call, "--write-baseline and --since exclude each other");
    if (option_given(call, "sarif") && option_given(call, "write-baseline") &&
        is_standard_output(option_value(call, "write-baseline")))
        return fail(call, "--sarif and '--write-baseline -' cannot share stdout");
    if (option_given(call, "markdown") && !option_given(call, "list-rules"))
        return fail(call, "--markdown goes with --list-rules");
    if (option_given(call, "list-rules") || option_given(call, "explain"))
        status = describe_rules(&session);
    else if (call->flags.count && !call->arguments.count)
        status = fail(call, "compiler flags need sources: rdmaxref lint FILE.c -- FLAGS");
    else
        status = check(&session);
    report_free(&session.report);
    if (session.model)
        model_free(session.model);
    if (session.temporary_folder)
        remove_tree(session.temporary_folder, &ignored);
    return status;
}

static const struct command_option options[] = {
    {"rule", 0, "ID", "only this rule, with its notes; repeatable, and may be a glob"},
    {"notes", 0, NULL, "switch on the rules and findings of severity note"},
    {"list-rules", 0, NULL, "list the rules"},
    {"markdown", 0, NULL, "with --list-rules: print their reference as Markdown"},
    {"explain", 0, "ID", "give a rule's contract, with a wrong and a right example"},
    {"sarif", 0, NULL, "print SARIF 2.1.0"},
    {"gitlab", 0, NULL, "print a Code Quality report for GitLab"},
    {"baseline", 0, "FILE", "leave out the findings that this file lists"},
    {"write-baseline", 0, "FILE", "accept all findings, by listing them in this file; - is stdout"},
    {"since", 0, "GIT_REV", "only findings whose steps touch a line changed since then"},
    {"sparse", 0, NULL, "run Sparse too"},
    {"rules", 0, "FILE_OR_DIR", "read more rule files; repeatable"},
    {"config", 0, "FILE", "the project file (default: the nearest .rdmaxref.yaml)"},
    {"no-config", 0, NULL, "read no project file"},
    {"jobs", 'j', "N", "work on N cores (default: all)"},
    {"compile-commands", 0, "FILE", "with sources: take their flags from this file"},
    {"scope", 0, "SCOPE", "of a kernel: rdma (default), drivers or all"},
    {"kconfig", 0, "FILE", "with a kernel tree: use this configuration"},
    {"kernel-dir", 0, "DIR", "with a module: its kernel's source, build or headers folder"},
    {"only", 0, "PATH", "with a tree: index only this part of it; repeatable"},
    {"no-guess", 0, NULL, "with sources: switch on no macro, and add no file or stand-in"},
    {"no-build-scripts", 0, NULL, "with a tree: never run its make or CMake"},
    {0},
};

const struct command lint_command = {
    .name = "lint",
    .synopsis = "[TREE or FILE...] [-- FLAGS]",
    .summary = "find misuse of the RDMA APIs, of locks and of contexts",
    .details = "Checks the index. Given sources, it indexes them first, into a temporary database\n"
               "unless --db is given. The exit status is 1 if there is a warning or an error.\n"
               "\n"
               "A comment silences a finding on its line, or in the statement below:\n"
               "    /* rdmaxref: ignore RULE why it is fine */\n",
    .options = options,
    .max_arguments = ANY_NUMBER,
    .takes_flags = true,
    .run = run,
};
