#include <string.h>
#include <unistd.h>

#include "base/source.h"
#include "cli/listing.h"
#include "cli/pager.h"
#include "cli/terminal.h"
#include "query/explain.h"

/* A pipe will do, as in `explain <(dmesg)`. */
static bool read_log(const char *path, struct strbuf *text, struct error *err)
{
    FILE *stream = path ? fopen(path, "re") : stdin;
    const char *name = path ? path : "the standard input";
    char chunk[BUFSIZ];

    if (!stream)
        return error_errno(err, "cannot read %s", name);
    while (text->length <= SOURCE_SIZE_LIMIT && !feof(stream) && !ferror(stream))
        strbuf_add(text, chunk, fread(chunk, 1, sizeof chunk, stream));
    bool is_read = !ferror(stream) || error_errno(err, "cannot read %s", name);

    if (path)
        fclose(stream);
    if (is_read && text->length > SOURCE_SIZE_LIMIT)
        return error_set(err, "%s is longer than %d MB; cut out the lines that matter", name,
                         SOURCE_SIZE_LIMIT >> 20);
    source_normalise(text);
    return is_read;
}

/* Without the colours of `dmesg --color`, and the NULs that a crash leaves in a log. Mail and
 * web pages turn blanks into no-break spaces. */
static string_vec lines_of(const struct strbuf *text, struct arena *arena)
{
    struct strbuf line = {0};
    string_vec lines = {0};

    for (size_t at = 0; at < text->length; at++) {
        const char *next = text->data + at;
        size_t colour = starts_with(next, "\033[") ? 2 + strspn(next + 2, "0123456789;") : 0;

        if (colour && next[colour] == 'm') {
            at += colour;
        } else if (starts_with(next, "\xc2\xa0")) {
            strbuf_putc(&line, ' ');
            at++;
        } else if (*next && *next != '\n') {
            strbuf_putc(&line, *next);
        }
        if (*next == '\n' || at + 1 >= text->length)
            VEC_PUSH_IN(arena, &lines, strbuf_finish(&line, arena));
    }
    return lines;
}

static void write_row(struct invocation *call, const struct explanation *row)
{
    struct json_writer json = begin_result(call, &row->place);

    jw_int(&json, "input_line", (int64_t)row->input_line);
    jw_string(&json, "kind", explanation_kind_names[row->kind]);
    jw_string(&json, "function", row->function);
    jw_string(&json, "text", row->text);
    jw_bool(&json, "stale", row->is_stale);
    jw_array(&json, "calls");
    for (size_t i = row->calls.count; i > 1; i--) {
        const struct call_node *node = &row->calls.items[i - 1];

        jw_object(&json, NULL);
        write_place(call, &json, &node->edge.site);
        jw_string(&json, "caller", node->parent->name);
        jw_string(&json, "callee", node->edge.function->label);
        jw_string(&json, "pointer", node->edge.pointer);
        jw_end(&json);
    }
    jw_end(&json);
    if (row->kind == EXPLAINS_VALUE)
        jw_int(&json, "value", row->value);
    else
        jw_null(&json, "value");
    jw_string(&json, "symbol", row->kind == EXPLAINS_VALUE ? row->text : NULL);
    jw_string(&json, "argument", row->argument);
    jw_end(&json);
}

static void print_words(const struct explanation *row)
{
    const char *text = row->text ? row->text : "";

    if (row->kind == EXPLAINS_VALUE) {
        printf("%s = %lld: ", row->argument, (long long)row->value);
        print_styled(STYLE_NAME, "%s", text);
        printf("%s%s", row->meaning ? " " : "", row->meaning ? row->meaning : "");
        return;
    }
    if (row->kind == EXPLAINS_LOCK)
        printf("lock %s%s", text, row->function ? ", taken in " : "");
    if (row->function)
        print_styled(STYLE_NAME, "%s()", row->function);
    if (row->kind == EXPLAINS_MESSAGE)
        printf("%s\"%s\"", row->function ? " prints " : "", text);
    if (row->kind == EXPLAINS_PLACE)
        printf("%s%s", row->function ? ": " : "", text);
    if (!row->place.file)
        print_styled(STYLE_DIM, " is not in the index");
    else if (row->is_declared_only)
        print_styled(STYLE_DIM, " (only its prototype is indexed)");
    if (row->place.file && row->is_stale)
        print_styled(STYLE_DIM, " (maybe left from an earlier call)");
}

static void begin_words(struct invocation *call, const struct place *place, const char *indent)
{
    if (call->quickfix)
        begin_line(call, place);
    else
        fputs(indent, stdout);
}

static void print_row(struct invocation *call, const struct explanation *row)
{
    if (call->quickfix && !row->place.file)
        return;
    begin_words(call, &row->place, "    ");
    print_words(row);
    end_line(call, &row->place);
    for (size_t i = row->calls.count; i > 1; i--) {
        const struct call_node *node = &row->calls.items[i - 1];

        begin_words(call, &node->edge.site, "      ");
        printf("called by %s()", node->parent->name);
        if (node->edge.pointer)
            print_styled(STYLE_DIM, " through %s", node->edge.pointer);
        if (i > 2)
            print_styled(STYLE_DIM, ", which has no frame");
        end_line(call, &node->edge.site);
    }
    if (row->unjoined && !call->quickfix)
        printf("      no call from %s() is known\n", row->unjoined);
}

static enum exit_status run(struct invocation *call)
{
    const char *path = call->arguments.count ? call->arguments.items[0] : "-";
    const bool is_stdin = !strcmp(path, "-");
    struct strbuf text = {0};
    size_t last_line = 0, shown_lines = 0, placed = 0;

    if (is_stdin && isatty(STDIN_FILENO))
        notify("paste the log, and end it with Ctrl-D");
    bool is_read = read_log(is_stdin ? NULL : path, &text, &call->error);
    const string_vec lines = lines_of(&text, &call->arena);

    strbuf_free(&text);
    if (!is_read)
        return STATUS_FAILED;
    const explanation_vec rows = query_explain(call->query, &lines);

    pager_begin(call);
    VEC_EACH (row, &rows) {
        if (row->place.file && !row->place.file->selected)
            continue;
        if (row->input_line != last_line && lines.items && !call->json && !call->quickfix) {
            print_styled(STYLE_BOLD, "%zu: %s", row->input_line, lines.items[row->input_line - 1]);
            putchar('\n');
        }
        shown_lines += row->input_line != last_line;
        last_line = row->input_line;
        placed += row->place.file != NULL;
        (call->json ? write_row : print_row)(call, row);
    }
    if (!placed)
        return nothing_found(call, "no line of %s leads to indexed code",
                             is_stdin ? "the log" : path);
    if (shown_lines < lines.count && !call->json)
        notify("%zu of %zu lines left out: no indexed string prints them",
               lines.count - shown_lines, lines.count);
    return STATUS_OK;
}

const struct command explain_command = {
    .name = "explain",
    .synopsis = "[FILE]",
    .summary = "find the source behind an oops, a lockdep report or other lines of a log",
    .details =
        "The log is read from FILE or stdin. Frames lead to their functions and to the calls\n"
        "between them, locks to their classes, and messages to their formats, with names\n"
        "for the numbers in them.\n",
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
