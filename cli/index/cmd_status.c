#include "base/file.h"
#include "cli/listing.h"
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
        jw_string(&json, "function", one->function->name);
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
    printf("  functions  %lld, %zu with less precise facts, %lld construct%s not lowered\n",
           (long long)status->functions, status->imprecise.count,
           (long long)status->unknown_constructs, plural((size_t)status->unknown_constructs));
}

static void print_problems(struct invocation *call, const struct tree_status *status)
{
    const char *indent = call->quickfix ? "" : "  ";

    VEC_EACH (error, &status->errors) {
        struct place place = error->place;
        place.line += !place.line;
        fputs(indent, stdout);
        begin_line(call, &place);
        print_styled(STYLE_ERROR, "error:");
        printf(" %s", error->message);
        if (place.file != error->unit)
            printf(" (in %s)", shown_path(call, error->unit));
        if (error->count > 1)
            printf(" (and %u more)", error->count - 1);
        putchar('\n');
    }
    VEC_EACH (one, &status->imprecise) {
        fputs(indent, stdout);
        begin_line(call, &one->place);
        print_styled(STYLE_NOTE, "note:");
        printf(" less precise facts in %s(): %s\n", one->function->name, one->reason);
    }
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

const struct command status_command = {
    .name = "status",
    .summary = "show the indexed trees, and the files that failed and why",
    .details = "Each unit's first error is shown; the view parse_errors has more.\n",
    .reads_index = true,
    .run = run,
};
