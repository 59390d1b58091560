#include "cli/review/diff_output.h"

#include <string.h>

#include "cli/listing.h"
#include "cli/terminal.h"
#include "query/review.h"

static void write_names(struct json_writer *json, const char *key, const string_vec *names)
{
    jw_array(json, key);
    VEC_EACH (name, names)
        jw_string(json, NULL, *name);
    jw_end(json);
}

static void write_reach(struct json_writer *json, const struct reach *reach)
{
    if (!reach) {
        jw_null(json, "callers");
        jw_null(json, "verbs");
        jw_null(json, "siblings");
        return;
    }
    write_names(json, "callers", &reach->callers);
    write_names(json, "verbs", &reach->verbs);
    jw_array(json, "siblings");
    VEC_EACH (sibling, &reach->siblings) {
        jw_object(json, NULL);
        jw_string(json, "driver", sibling->driver);
        jw_string(json, "operation", sibling->operation);
        jw_string(json, "function", sibling->function);
        jw_end(json);
    }
    jw_end(json);
}

static void write_change(struct invocation *call, const struct change *change, const char *commit)
{
    struct json_writer json = begin_result(call, &change->place);

    jw_string(&json, "kind", change_kind_names[change->kind]);
    jw_string(&json, "change", change_way_names[change->way]);
    jw_string(&json, "symbol", change->symbol);
    jw_string(&json, "before", change->before);
    jw_string(&json, "after", change->after);
    jw_string(&json, "cause", change->cause);
    jw_string(&json, "detail", change->detail);
    jw_string(&json, "function", change->function);
    jw_string(&json, "written_as", change->written_as);
    jw_string(&json, "type", change->kind == CHANGE_FACT ? fact_type_names[change->fact] : NULL);
    jw_string(&json, "key", change->key);
    jw_string(&json, "driver", change->driver);
    jw_bool(&json, "inversion", change->is_inversion);
    jw_string(&json, "commit", commit);
    write_reach(&json, change->reach);
    jw_end(&json);
}

/* A span's fence is longer than any run of backticks inside it. */
static void print_code_span(const char *text, int length)
{
    int fence = 1;

    for (int i = 0, run = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        fence = run >= fence ? run + 1 : fence;
    }
    bool is_padded = fence > 1 || !length;

    for (int i = 0; i < fence; i++)
        putchar('`');
    printf(is_padded ? " %.*s " : "%.*s", length, text);
    for (int i = 0; i < fence; i++)
        putchar('`');
}

static void print_marked(const char *text, bool as_markdown, enum style code_style)
{
    for (const char *code; (code = strchr(text, REVIEW_CODE));) {
        const char *end = strchr(code, REVIEW_PROSE);
        int length = (int)(end - code - 1);

        printf("%.*s", (int)(code - text), text);
        if (as_markdown)
            print_code_span(code + 1, length);
        else
            print_styled(code_style, "%.*s", length, code + 1);
        text = end + 1;
    }
    fputs(text, stdout);
}

static void print_field(struct invocation *call, const char *label, const char *text)
{
    if (!text)
        return;
    fputs(label, stdout);
    print_marked(review_code(&call->arena, text), false, STYLE_PLAIN);
}

static void print_change(struct invocation *call, const struct change *change)
{
    begin_line(call, &change->place);
    printf("%s %s:", change_kind_names[change->kind], change_way_names[change->way]);
    print_field(call, " ", change->symbol);
    print_field(call, " of ", change->driver);
    if (change->kind == CHANGE_FACT && !change->is_context) {
        print_field(call, ", ", fact_type_names[change->fact]);
        print_field(call, " ", change->key);
    }
    print_field(call, "; was ", change->before);
    print_field(call, "; now ", change->after);
    print_field(call, "; by ", change->cause);
    print_field(call, "; ", change->detail);
    putchar('\n');
}

static const char *title_of(struct arena *arena, const struct diff_heading *heading)
{
    if (heading->subject)
        return arena_printf(arena, "%.12s %s", heading->new, review_code(arena, heading->subject));
    return arena_printf(arena, "From %s to %s", review_code(arena, heading->old),
                        heading->new ? review_code(arena, heading->new) : "the working tree");
}

static void print_item(struct invocation *call, const struct review_item *item, bool as_markdown)
{
    const char *place = review_code(
        &call->arena,
        arena_printf(&call->arena, "%s:%u", shown_path(call, item->place.file), item->place.line));

    fputs(as_markdown ? "- " : "  ", stdout);
    print_marked(item->text, as_markdown, STYLE_NAME);
    fputs(as_markdown ? " at " : "  ", stdout);
    print_marked(place, as_markdown, STYLE_PATH);
    putchar('\n');
    VEC_EACH (note, &item->notes) {
        fputs(as_markdown ? "  - " : "      ", stdout);
        print_marked(*note, as_markdown, STYLE_PLAIN);
        putchar('\n');
    }
}

static void print_review(struct invocation *call, struct diff *diff,
                         const struct diff_heading *heading)
{
    const struct review review = review_of(diff, option_given(call, "all"));
    bool as_markdown = option_given(call, "markdown");

    printf("%s%s", heading->follows_another ? "\n" : "", as_markdown ? "## " : "");
    print_marked(title_of(&call->arena, heading), as_markdown, STYLE_BOLD);
    putchar('\n');
    if (review.summary || !review.sections.count)
        printf("%s%s.\n", as_markdown ? "\n" : "",
               review.summary ? review.summary : "Nothing differs in meaning");
    VEC_EACH (section, &review.sections) {
        size_t left = section->items.count - section->shown;

        if (as_markdown)
            printf("\n### %s\n\n", section->title);
        else
            print_styled(STYLE_BOLD, "\n%s\n", section->title);
        for (size_t i = 0; i < section->shown; i++)
            print_item(call, &section->items.items[i], as_markdown);
        if (left)
            printf(as_markdown ? "- and %zu more\n" : "  and %zu more; --all shows them\n", left);
    }
    if (as_markdown)
        VEC_EACH (remark, &diff->remarks) {
            fputs("\nNote: ", stdout);
            print_marked(review_code(&call->arena, *remark), true, STYLE_PLAIN);
            putchar('\n');
        }
}

void print_diff(struct invocation *call, struct diff *diff, const struct diff_heading *heading)
{
    if (call->json)
        VEC_EACH (change, &diff->changes)
            write_change(call, change, heading->subject ? heading->new : NULL);
    else if (call->quickfix)
        VEC_EACH (change, &diff->changes)
            print_change(call, change);
    else
        print_review(call, diff, heading);
}
