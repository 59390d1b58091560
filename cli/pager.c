#include "cli/pager.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "cli/terminal.h"

enum {
    FOLDED_ROWS = 5
};

static FILE *pager;
static int pager_input; /* its descriptor, for a signal handler */

static const char *pager_command(void)
{
    const char *named = getenv("RDMAXREF_PAGER");

    named = named ? named : getenv("PAGER");
    if (!named)
        return program_exists("less") ? "less" : NULL;
    return *named && strcmp(named, "cat") != 0 ? named : NULL;
}

/* A reader who quits early has seen enough. The terminal is the pager's until it has ended. */
static void end_with_pager(int number)
{
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    close(pager_input);
    wait(NULL);
    _exit(number == SIGPIPE ? STATUS_OK : 128 + number);
}

void pager_begin(struct invocation *call)
{
    const char *command = isatty(STDOUT_FILENO) && !call->json && !option_given(call, "no-pager")
                              ? pager_command()
                              : NULL;

    if (!command)
        return;
    command = arena_strdup(&call->arena, command);
    setenv("LESS", "FRX", false);
    /* NOLINTNEXTLINE(cert-env33-c): a pager is a command of the user's shell */
    pager = popen(command, "we");
    if (!pager)
        return;
    pager_input = fileno(pager);
    dup2(pager_input, STDOUT_FILENO);
    if (isatty(STDERR_FILENO))
        dup2(pager_input, STDERR_FILENO);
    signal(SIGPIPE, end_with_pager);
    signal(SIGINT, end_with_pager);
}

void pager_end(void)
{
    if (!pager)
        return;
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    signal(SIGINT, SIG_IGN);
    pclose(pager);
}

bool folds(const struct invocation *call)
{
    return call->is_on_terminal && !call->json && !call->quickfix && !option_given(call, "all");
}

size_t rows_to_show(const struct invocation *call, size_t count)
{
    return folds(call) && count > FOLDED_ROWS + 1 ? FOLDED_ROWS : count;
}

void print_folded(size_t left_out, const char *flag)
{
    if (!left_out)
        return;
    print_styled(STYLE_DIM, "  ... and %zu more: %s", left_out, flag);
    putchar('\n');
}
