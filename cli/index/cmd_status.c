#include <string.h>

#include "base/file.h"
#include "cli/listing.h"
#include "cli/pager.h"
#include "cli/terminal.h"
#include "query/status.h"

static void write_status(struct invocation *call, const struct tree_status *status)
{
    struct json_writer json = {.stream = stdout};

    jw_object(&json, NULL);
    jw_string(&json, "tree", status->tree->name);
    jw_string(&json, "root", status->tree->root);
    jw_string(&json, "kind", status->tree->kind);
    jw_int(&json, "units", status->units);
    jw_int(&json, "units_with_errors", status->units_with_errors);
    jw_int(&json, "units_reparsed", status->units_reparsed);
    jw_int(&json, "files", status->files);
    jw_int(&json, "files_not_compiled", status->files_not_compiled);
    jw_int(&json, "files_not_analysed", status->files_not_analysed);
    jw_int(&json, "lines", status->lines);
    jw_int(&json, "functions", status->functions);
    jw_int(&json, "unknown_constructs", status->unknown_constructs);
    jw_array(&json, "errors");
    VEC_EACH (error, &status->errors) {
        jw_object(&json, NULL);
        jw_string(&json, "unit", error->unit->path);
        write_place(call, &json, &error->place);
        jw_string(&json, "message", error->message);
        jw_int(&json, "count", error->count);
        jw_end(&json);
    }
    jw_end(&json);
    jw_array(&json, "imprecise");
    VEC_EACH (one, &status->imprecise) {
        jw_object(&json, NULL);
        jw_string(&json, "function", one->function->label);
        write_place(call, &json, &one->place);
        jw_string(&json, "reason", one->reason);
        jw_end(&json);
    }
    jw_end(&json);
    jw_end(&json);
}

static void print_counts(const struct tree_status *status)
{
    const struct query_tree *tree = status->tree;

    print_styled(STYLE_BOLD, "%s", tree->name);
    printf(": %s (%s)%s\n", tree->root, tree->kind,
           is_folder(tree->root) ? "" : ", which is no longer there");
    printf("  units      %lld, %lld with errors, %lld parsed by the last index\n",
           (long long)status->units, (long long)status->units_with_errors,
           (long long)status->units_reparsed);
    printf("  files      %lld with %lld lines, %lld known from tokens alone\n",
           (long long)status->files, (long long)status->lines,
           (long long)status->files_not_compiled);
    if (status->files_not_analysed)
        printf("  analysis   leaves out %lld compiled files, which lie beyond its focus\n",
               (long long)status->files_not_analysed);
    printf("  functions  %lld, %zu with less precise facts, %lld construct%s not lowered\n",
           (long long)status->functions, status->imprecise.count,
           (long long)status->unknown_constructs, plural((size_t)status->unknown_constructs));
}

static void print_error(struct invocation *call, const struct parse_error *error)
{
    struct place place = error->place;

    place.line += !place.line;
    fputs(call->quickfix ? "" : "  ", stdout);
    begin_line(call, &place);
    print_styled(STYLE_ERROR, "error:");
    printf(" %s", error->message);
    if (place.file != error->unit)
        printf(" (in %s)", shown_path(call, error->unit));
    if (error->count > 1)
        printf(" (and %u more)", error->count - 1);
    putchar('\n');
}

static void print_note(struct invocation *call, const struct imprecise_function *one)
{
    fputs(call->quickfix ? "" : "  ", stdout);
    begin_line(call, &one->place);
    print_styled(STYLE_NOTE, "note:");
    printf(" less precise facts in %s(): %s\n", one->function->label, one->reason);
}

/* The errors come first, then the notes. */
static const char *cause_of(const struct tree_status *status, size_t index)
{
    return index < status->errors.count
               ? status->errors.items[index].message
               : status->imprecise.items[index - status->errors.count].reason;
}

/* Those of one cause stand together, and on a terminal the first stands for all. */
static void print_problems(struct invocation *call, const struct tree_status *status)
{
    const size_t errors = status->errors.count, count = errors + status->imprecise.count;
    struct strmap causes = {0};

    for (size_t first = 0; first < count; first++) {
        size_t folded = 0;

        if (!strmap_add(&causes, cause_of(status, first)))
            continue;
        for (size_t i = first; i < count; i++) {
            if (strcmp(cause_of(status, i), cause_of(status, first)) != 0)
                continue;
            if (i > first && folds(call))
                folded++;
            else if (i < errors)
                print_error(call, &status->errors.items[i]);
            else
                print_note(call, &status->imprecise.items[i - errors]);
        }
        print_folded(folded, "--all lists those with the same cause");
    }
    strmap_free(&causes);
}

static enum exit_status run(struct invocation *call)
{
    VEC_EACH (tree, &call->query->trees) {
        if (tree->excluded)
            continue;
        struct tree_status status = query_status(call->query, tree);
        if (!db_ok(call->db, &call->error))
            return STATUS_FAILED;
        if (call->json) {
            write_status(call, &status);
            continue;
        }
        if (!call->quickfix)
            print_counts(&status);
        print_problems(call, &status);
    }
    return call->query->trees.count ? STATUS_OK : nothing_found(call, "the index holds no tree");
}

static const struct command_option options[] = {
    {"all", 0, NULL, "on a terminal too, show every row"},
    {0},
};

const struct command status_command = {
    .name = "status",
    .summary = "show the indexed trees, and the files that failed and why",
    .details = "Each unit's first error is shown; the view parse_errors has more.\n",
    .options = options,
    .is_paged = true,
    .reads_index = true,
    .run = run,
};
