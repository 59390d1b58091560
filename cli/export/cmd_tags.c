#include <string.h>

#include "base/file.h"
#include "base/output_file.h"
#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/tags.h"

/* A slip like `-o cma.c` must not cost a source file. */
static bool may_replace(const char *path, struct error *err)
{
    char start[4096] = "";
    FILE *file = is_file(path) ? fopen(path, "r") : NULL;

    if (!file)
        return true;
    bool is_empty = !fgets(start, sizeof start, file);
    fclose(file);
    return is_empty || starts_with(start, "!_TAG_") || strstr(start, ";\"\t") ||
           error_set(err, "%s exists and is not a tags file; remove it or choose another name",
                     path);
}

/* An editor takes a relative path from the folder of the tags file. */
static const char *path_in_tags(struct invocation *call, const char *folder,
                                const struct query_file *file)
{
    if (!folder)
        return shown_path(call, file);
    const char *path = query_shown_path(call->query, file, true);
    const char *below = call->absolute ? NULL : path_below(folder, path);
    return below ? below : path;
}

/* Vim expands `$NAME` and runs what stands in backquotes, even behind a backslash. In brackets they
 * are plain, and the name is then a pattern, whose other characters need the same. */
static const char *as_vim_reads(struct arena *arena, const char *path)
{
    struct strbuf pattern = {0};

    if (!strpbrk(path, "$`"))
        return path;
    for (; *path; path++)
        strbuf_printf(&pattern, *path == '`' ? "?" : strchr("$*?[", *path) ? "[%c]" : "%c", *path);
    return strbuf_finish(&pattern, arena);
}

static string_vec collect(struct invocation *call, const char *folder)
{
    query_file_vec files = query_files(call->query);
    string_vec lines = {0};

    if (!option_given(call, "in") && !option_given(call, "tree"))
        load_all_symbols(call->query);
    VEC_EACH (file, &files) {
        if ((*file)->is_system && !option_given(call, "system"))
            continue;
        arena_reset(&call->query->arena);
        const char *path = path_in_tags(call, folder, *file);
        if (strpbrk(path, "\t\n"))
            notify("left out %s: a tags file cannot name it", path);
        else
            tags_of_file(call->query, *file, as_vim_reads(&call->arena, path), &call->arena,
                         &lines);
    }
    VEC_SORT(&lines, compare_strings);
    return lines;
}

static enum exit_status run(struct invocation *call)
{
    const char *output = option_given(call, "output") ? option_value(call, "output") : "tags";
    const char *folder = NULL;
    struct strbuf text = {0};

    if (call->json || call->quickfix)
        return fail(call, "a tags file has one format; 'rdmaxref search' lists definitions");
    if (!is_standard_output(output)) {
        folder = path_real(&call->arena, path_folder(&call->arena, output));
        if (!(folder ? may_replace(output, &call->error) : error_errno(&call->error, "%s", output)))
            return STATUS_FAILED;
    }
    string_vec lines = collect(call, folder);
    if (!lines.count || !db_ok(call->db, &call->error))
        return nothing_found(call, "no definition");

    strbuf_puts(&text, TAGS_HEADER);
    VEC_EACH (line, &lines)
        if (line == lines.items || strcmp(line[-1], *line) != 0) {
            strbuf_puts(&text, *line);
            strbuf_putc(&text, '\n');
        }
    bool written = output_file_write(output, &text, &call->error);
    strbuf_free(&text);
    return written ? STATUS_OK : STATUS_FAILED;
}

static const struct command_option options[] = {
    {"output", 'o', "FILE", "where to write (default: tags); - is stdout"},
    {"system", 0, NULL, "include headers from outside the trees"},
    {0},
};

const struct command tags_command = {
    .name = "tags",
    .summary = "write an extended-format ctags file",
    .details = "In a file, paths are relative to its folder, or absolute if they lie elsewhere.\n",
    .options = options,
    .reads_index = true,
    .ignores_analysis = true,
    .run = run,
};
