#include <signal.h>

#include "cli/indexing.h"

static const struct command_option options[] = {
    {"jobs", 'j', "N", "work with N processes (default: all cores)"},
    {"only", 0, "PATH", "index this part of the tree; replaces a kernel's RDMA scope"},
    {"scope", 0, "SCOPE", "of a kernel: rdma (default), drivers (adds the network drivers) or all"},
    {"focus", 0, "PATH", "analyse only this part of the tree and its callers"},
    {"kconfig", 0, "FILE", "configure a kernel with this .config"},
    {"kernel-dir", 0, "DIR", "the kernel of a module: its source, build or headers folder"},
    {"compile-commands", 0, "FILE", "take the files and flags from this compile_commands.json"},
    {"rules", 0, "FILE_OR_DIR", "add your own API and lint rules; the index remembers them"},
    {"no-pch", 0, NULL, "use no precompiled headers"},
    {"no-build-scripts", 0, NULL, "never run the tree's make or CMake"},
    {"strict", 0, NULL, "exit with status 2 if a file has errors, or a folder cannot be read"},
    {"shard", 0, "K/N", "parse only part K of N, counted from 1, into the file of --pack"},
    {"pack", 0, "FILE", "write what is parsed to this file, and leave the index alone"},
    {"merge", 0, "PACK...", "take parsed files from these packs, and parse only the rest"},
    {"forget", 0, "NAME", "take a tree out of the index"},
    {"quiet", 0, NULL, "show no progress and no summary"},
    {0},
};

/* Unlike SIG_IGN, a handler is not passed on to a tree's build scripts. */
static void carry_on(int number)
{
    (void)number;
}

static enum exit_status run(struct invocation *call)
{
    size_t units_with_errors;
    /* The summary comes before the commit, so a reader that leaves early must not end the run. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = carry_on}, NULL);
    if (!index_sources(call, option_given(call, "quiet") ? INDEX_QUIETLY : INDEX_WITH_PROGRESS,
                       &units_with_errors))
        return STATUS_FAILED;
    if (units_with_errors && option_given(call, "strict"))
        return fail(call,
                    "--strict: %zu of the files did not parse, or of the folders could not be read",
                    units_with_errors);
    return STATUS_OK;
}

const struct command index_command = {
    .name = "index",
    .synopsis = "[[NAME=]TREE...] [-- FLAGS]",
    .summary = "build or update the index",
    .details =
        "A TREE is a kernel, a module, a CMake project, a compile_commands.json, a folder or\n"
        "a file. With none, the trees that the index holds are updated, with the options\n"
        "they were given. FLAGS are compiler flags for sources without a build description.\n"
        "\n"
        "Indexing a kernel, a module or a CMake project runs that tree's build scripts. For\n"
        "a tree that you do not trust, give --no-build-scripts.\n",
    .options = options,
    .max_arguments = ANY_NUMBER,
    .takes_flags = true,
    .run = run,
};
