#include "indexer/discover/script.h"

#include <string.h>

#include "base/file.h"
#include "base/process.h"

enum {
    SCRIPT_SECONDS_LIMIT = 30 * 60,
    QUOTED_LINES = 4,
    QUOTED_LINE_LENGTH = 200,
};

/* Nothing that an outer make or the user's own kernel builds have set may send output elsewhere. */
static const char *const ENVIRONMENT[] = {"LC_ALL=C",
                                          "PYTHONDONTWRITEBYTECODE=1",
                                          "MAKEFLAGS",
                                          "GNUMAKEFLAGS",
                                          "MAKELEVEL",
                                          "MFLAGS",
                                          "KBUILD_OUTPUT",
                                          "KBUILD_EXTMOD",
                                          "KBUILD_ABS_SRCTREE",
                                          "KBUILD_VERBOSE",
                                          "KCONFIG_CONFIG",
                                          "KCONFIG_ALLCONFIG",
                                          "KCONFIG_NOSILENTUPDATE",
                                          "CMAKE_GENERATOR",
                                          NULL};

bool require_program(struct discovery *d, const char *program, const char *package)
{
    return program_exists(program) ||
           error_set(d->err,
                     "%s: `%s` is needed to configure this tree and is not installed (on Debian: "
                     "apt install %s); --no-build-scripts does without",
                     d->project->root, program, package);
}

static const char *start_of_line(const char *text, const char *at)
{
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

/* The first line that speaks of an error, else the last few. */
static const char *likely_cause(const char *output)
{
    static const char *const SIGNS[] = {"CMake Error", "error:", "not found", "***"};
    /* CMake says of its own errors that they are, and "not found" of much that is optional. */
    const char *first = strstr(output, SIGNS[0]);
    if (first)
        return start_of_line(output, first);
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        const char *at = strstr(output, SIGNS[i]);
        if (at && (!first || at < first))
            first = at;
    }
    if (first)
        return start_of_line(output, first);
    const char *at = output + strlen(output);
    for (int lines = 0; lines < QUOTED_LINES && at > output; lines++)
        at = start_of_line(output, at - 1);
    return at;
}

static void explain_failure(struct discovery *d, const struct script *script,
                            const struct process_result *result)
{
    const char *output = strbuf_text(&result->out);
    const char *log = path_join(d->arena, d->work_folder, "failed.log");
    struct error unsaved;
    /* Lint goes on without the script, and may remove its work folder. */
    bool goes_on = d->request->completes && !strcmp(d->project->kind, "cmake");
    bool saved = !d->request->completes && file_write(log, output, result->out.length, &unsaved);

    struct strbuf quote = {0};
    const char *line = likely_cause(output);
    for (int lines = 0; lines < QUOTED_LINES && *(line += strspn(line, "\n")); lines++) {
        size_t length = strcspn(line, "\n");
        strbuf_printf(&quote, "\n  %.*s",
                      length < QUOTED_LINE_LENGTH ? (int)length : QUOTED_LINE_LENGTH, line);
        line += length;
    }
    error_set(d->err, "%s: cannot %s: %s %s%s%s%s%s", d->project->root, script->purpose,
              script->words.items[0], result->timed_out ? "did not end" : "failed",
              saved ? ", see " : "", saved ? log : "",
              goes_on ? "" : "; --no-build-scripts does without", strbuf_text(&quote));
    strbuf_free(&quote);
}

const char *run_script(struct discovery *d, const struct script *script)
{
    const char **argv = ARENA_ARRAY(d->arena, const char *, script->words.count + 1);
    memcpy((void *)argv, (const void *)script->words.items, script->words.count * sizeof *argv);
    struct process_request request = {
        .argv = argv,
        .folder = script->folder,
        .environment = ENVIRONMENT,
        .timeout_seconds = SCRIPT_SECONDS_LIMIT,
        .merge_streams = true,
    };
    struct process_result result = {0};
    const char *output = NULL;
    if (process_run(&request, &result, d->err)) {
        if (result.timed_out || (result.status && !script->may_fail))
            explain_failure(d, script, &result);
        else
            output = strbuf_finish(&result.out, script->output ? script->output : d->arena);
    }
    process_result_free(&result);
    return output;
}

string_vec words_of(struct discovery *d, const char *first, ...)
{
    string_vec words = {0};
    va_list args;
    va_start(args, first);
    for (const char *word = first; word; word = va_arg(args, const char *))
        VEC_PUSH_IN(d->arena, &words, word);
    va_end(args);
    return words;
}
