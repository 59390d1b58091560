#include "base/parallel.h"
#include "cli/tree_arguments.h"
#include "lsp/server.h"

static enum exit_status run(struct invocation *call)
{
    const char *from_environment = getenv("RDMAXREF_DB");
    bool is_named = option_given(call, "db") || (from_environment && *from_environment);
    struct server_options options = {.db_path = is_named ? call->db_path : NULL,
                                     .jobs = core_count(),
                                     .is_beside_clangd = option_given(call, "beside-clangd"),
                                     .version = RDMAXREF_VERSION};

    if (!option_number(call, "jobs", 1, MOST_JOBS, &options.jobs) ||
        !tree_options_from_arguments(call, &options.tree))
        return STATUS_FAILED;
    switch (serve_editor(&options, &call->error)) {
    case SERVER_SHUT_DOWN:
        return STATUS_OK;
    case SERVER_LEFT:
        return STATUS_NOTHING_FOUND; /* 1, as the protocol asks */
    default:
        return STATUS_FAILED;
    }
}

static const struct command_option options[] = {
    {"beside-clangd", 0, NULL, "offer only what clangd does not answer as well"},
    {"jobs", 'j', "N", "update and lint on N cores (default: all)"},
    {"only", 0, "PATH", "for a first index: only this part of the folder; repeatable"},
    {"no-build-scripts", 0, NULL, "for a first index: never run the folder's make or CMake"},
    {"stdio", 0, NULL, "changes nothing; some editors pass it"},
    {0},
};

const struct command lsp_command = {
    .name = "lsp",
    .synopsis = "[-- FLAGS]",
    .summary = "serve an editor, as a language server on stdin and stdout",
    .details = "It answers from the index in or above the editor's root folder, and keeps that up\n"
               "to date. If there is none, it indexes the folder as 'rdmaxref index . -- FLAGS'\n"
               "would; for a kernel or a CMake project, that runs its build scripts.\n",
    .options = options,
    .takes_flags = true,
    .run = run,
};
