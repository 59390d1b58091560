/* Finds the command and its database, runs it, and turns its outcome into an exit status. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/options.h"
#include "cli/pager.h"
#include "cli/terminal.h"
#include "query/status.h"
#include "workspace/workspace.h"

enum exit_status fail(struct invocation *call, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(call->error.message, sizeof call->error.message, format, args);
    va_end(args);
    return STATUS_FAILED;
}

static const char *find_database(struct invocation *call)
{
    const char *named = option_given(call, "db") ? option_value(call, "db") : getenv("RDMAXREF_DB");

    if (named && *named)
        return named;
    const char *found = is_file(WORKSPACE_DATABASE) ? NULL : workspace_find(".", &call->arena);

    return found ? found : WORKSPACE_DATABASE;
}

/* So that no answer passes for that of the whole tree. */
static void mention_focus(struct invocation *call)
{
    VEC_EACH (tree, &call->query->trees) {
        int64_t count = tree->excluded ? 0 : query_unanalysed_files(call->query, tree);
        if (count)
            notify("%lld files of %s lie beyond the focus of the analysis, so their calls, facts "
                   "and findings are left out; 'index --focus PATH' moves it",
                   (long long)count, tree->name);
    }
}

bool open_trees(struct invocation *call)
{
    if (call->db_path == WORKSPACE_DATABASE && !is_file(WORKSPACE_DATABASE))
        return error_set(&call->error, "no index in this folder or above it; make one with "
                                       "'rdmaxref index TREE', or name one with --db");
    call->workspace = workspace_open(call->db_path, !call->command->ignores_analysis, &call->error);
    if (!call->workspace)
        return false;
    call->db = call->workspace->db;
    call->query = call->workspace->query;
    string_vec trees = option_values(call, "tree");
    if (!query_narrow(call->query, &trees, &(string_vec){0}, &call->error))
        return false;
    if (!call->command->ignores_analysis)
        mention_focus(call);
    return true;
}

bool open_index(struct invocation *call)
{
    string_vec trees = option_values(call, "tree"), paths = option_values(call, "in");

    return open_trees(call) && query_narrow(call->query, &trees, &paths, &call->error);
}

void close_index(struct invocation *call)
{
    workspace_close(call->workspace);
    call->workspace = NULL;
    call->query = NULL;
    call->db = NULL;
}

static bool check_arguments(struct invocation *call)
{
    const struct command *command = call->command;

    if (call->arguments.count < command->min_arguments)
        return error_set(&call->error, "missing argument; usage: rdmaxref %s %s", command->name,
                         command->synopsis);
    if (call->arguments.count > command->max_arguments)
        return error_set(&call->error, "unexpected argument '%s'; see 'rdmaxref %s --help'",
                         call->arguments.items[command->max_arguments], command->name);
    if (call->json && call->quickfix)
        return error_set(&call->error, "--json and --quickfix exclude each other");
    return true;
}

static enum exit_status dispatch(struct invocation *call, char **words)
{
    if (!parse_command_line(call, words))
        return STATUS_FAILED;
    if (option_given(call, "version")) {
        puts("rdmaxref " RDMAXREF_VERSION);
        return STATUS_OK;
    }
    if (option_given(call, "help")) {
        if (call->command)
            print_command_help(stdout, call->command);
        else
            print_overview(stdout);
        return STATUS_OK;
    }
    if (!call->command) {
        print_overview(stderr);
        return STATUS_FAILED;
    }
    call->json = option_given(call, "json");
    call->quickfix = option_given(call, "quickfix");
    call->absolute = option_given(call, "absolute");
    call->db_path = find_database(call);
    if (!check_arguments(call) || !choose_colour(option_value(call, "color"), &call->error))
        return STATUS_FAILED;
    /* Data for other programs stays exact. */
    if (isatty(STDOUT_FILENO) || has_colour() ||
        !(call->json || option_given(call, "csv") || option_given(call, "sarif")))
        guard_output();
    if (call->command->reads_index && !open_index(call))
        return STATUS_FAILED;
    call->is_on_terminal = isatty(STDOUT_FILENO);
    if (call->command->is_paged)
        pager_begin(call);
    return call->command->run(call);
}

int main(int argc, char **argv)
{
    /* Never closed or freed: that would be a twentieth of a small question's time. */
    static struct invocation call;

    db_prepare_process();
    enum exit_status status = dispatch(&call, argv + (argc > 0));

    if (call.db && !db_ok(call.db, &call.error))
        status = STATUS_FAILED;
    errno = EIO; /* for a write that failed earlier, and whose cause is lost */
    if (fflush(stdout) != 0 || ferror(stdout))
        status = fail(&call, "cannot write the output: %s", strerror(errno));
    if (status == STATUS_FAILED && call.error.message[0])
        notify("%s", call.error.message);
    pager_end();
    return (int)status;
}
