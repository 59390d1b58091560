#include <string.h>

#include "cli/listing.h"
#include "cli/outline.h"
#include "cli/provider.h"
#include "cli/terminal.h"
#include "query/errnos.h"
#include "query/returns.h"

static void write_row(struct invocation *call, const struct result_row *row)
{
    struct json_writer json = begin_result(call, &row->place);

    jw_string(&json, "function", row->function->label);
    if (row->has_value)
        jw_int(&json, "value", row->value);
    else
        jw_null(&json, "value");
    jw_string(&json, "symbolic", row->symbolic);
    jw_string(&json, "condition", row->condition);
    jw_string(&json, "kind", result_kind_names[row->kind]);
    jw_string(&json, "text", row->text);
    jw_bool(&json, "in_errno", row->is_in_errno);
    write_place_as(call, &json, "test", &row->test);
    jw_strings(&json, "within", &row->within);
    jw_strings(&json, "operands", &row->operands);
    jw_string(&json, "message", row->message);
    jw_end(&json);
}

static void print_choice(const struct result_row *row)
{
    print_styled(row->kind == RESULT_CONSTANT ? STYLE_WARNING : STYLE_PLAIN, "%s%s%s",
                 row->kind == RESULT_UNKNOWN ? "? " : "", row->is_in_errno ? "errno = " : "",
                 row->text);
    if (row->condition)
        printf(" if %s", row->condition);
}

static void print_list(const struct result_row *row, const char *heading, const string_vec *items,
                       const char *separator)
{
    if (!items->count)
        return;
    print_indent(row->depth + 3);
    VEC_EACH (item, items)
        print_styled(STYLE_DIM, "%s%s", item == items->items ? heading : separator, *item);
    putchar('\n');
}

static void print_row(struct invocation *call, const struct result_row *row)
{
    print_indent(row->depth + 1);
    if (row->callee) {
        fputs(row->is_command ? "|| " : row->through ? "=> " : "-> ", stdout);
        print_styled(STYLE_NAME, "%s", row->callee->label);
        if (row->through)
            print_styled(STYLE_DIM, " [%s]", row->through);
        print_styled(STYLE_DIM, "%s", row->is_repeated ? " (as above)" : "");
    } else {
        print_choice(row);
    }
    end_line(call, &row->place);
    if (row->message) {
        print_indent(row->depth + 3);
        printf("\"%s\"\n", row->message);
    }
    print_list(row, "within ", &row->within, "; ");
    print_list(row, "tests ", &row->operands, ", ");
}

static void print_quickfix(struct invocation *call, const struct result_row *row)
{
    begin_line(call, &row->place);
    printf("%s(): ", row->function->label);
    print_choice(row);
    if (row->message)
        printf(": \"%s\"", row->message);
    putchar('\n');
}

static bool is_shown(const struct result_row *row)
{
    return row->kind != RESULT_CALL && row->place.file->selected;
}

/* A row that is not selected stays as the way to one that is. */
static bool leads_to_shown(const result_row_vec *rows, const struct result_row *row)
{
    for (const struct result_row *below = row + 1;
         below < rows->items + rows->count && below->depth > row->depth; below++)
        if (is_shown(below) || (below->is_repeated && below->place.file->selected))
            return true;
    return is_shown(row) || (row->is_repeated && row->place.file->selected);
}

static void print_tree(struct invocation *call, const struct symbol *function,
                       const result_row_vec *rows)
{
    const struct symbol *declared = public_name_of(call->query, function);
    const struct place place = place_of_symbol(call->query, function);
    const char *brief = results_in_brief(call->query, rows);

    print_styled(STYLE_NAME, "%s", (declared ? declared : function)->label);
    printf(" returns %s", brief ? brief : "nothing");
    end_line(call, &place);
    VEC_EACH (row, rows)
        if (leads_to_shown(rows, row))
            print_row(call, row);
}

static int compare_rows(const void *left, const void *right)
{
    const struct result_row *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    order = order ? order : COMPARE(a->test.line, b->test.line);
    order = order ? order : COMPARE(a->test.column, b->test.column);
    return order ? order : COMPARE(a->value, b->value);
}

static bool choose_error(struct invocation *call, int64_t *error)
{
    const char *name = option_value(call, "errno");
    char *end;

    if (!name)
        return true;
    const int64_t value = strtoll(name, &end, 10);
    const struct error_number *number =
        *end ? errno_named(call->query, name) : errno_of_value(call->query, value);

    if (!number)
        return error_set(&call->error, "'%s' is no error number; 'rdmaxref value errno' lists them",
                         name);
    *error = number->value;
    return true;
}

static enum exit_status show(struct invocation *call, struct drivers *drivers,
                             const symbol_vec *functions, const struct returns_request *request)
{
    result_row_vec shown = {0};

    VEC_EACH (function, functions) {
        const result_row_vec rows = query_returns(drivers, *function, request);
        const size_t before = shown.count;

        VEC_EACH (row, &rows)
            if (is_shown(row))
                VEC_PUSH_IN(&call->arena, &shown, *row);
        if (shown.count > before && !call->json && !call->quickfix)
            print_tree(call, *function, &rows);
    }
    VEC_SORT(&shown, compare_rows);
    VEC_UNIQUE(&shown, compare_rows);
    if (call->json || call->quickfix)
        VEC_EACH (row, &shown)
            (call->json ? write_row : print_quickfix)(call, row);
    if (shown.count)
        return STATUS_OK;
    return nothing_found(call, "'%s' returns no %s", call->arguments.items[0],
                         request->error ? errno_of_value(call->query, request->error)->name
                                        : "number or pointer");
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    const struct conventions *conventions =
        conventions_load(option_value(call, "conventions"), &call->arena, &call->error);
    struct returns_request request = {0};
    struct lookup lookup;

    if (!conventions || !choose_error(call, &request.error))
        return STATUS_FAILED;
    enum exit_status status =
        find_symbol_of(call, text, 1U << KIND_FUNCTION | 1U << KIND_MACRO, "a function", &lookup);
    if (status != STATUS_OK)
        return status;
    const symbol_vec functions = returning_functions(call->query, &lookup);
    struct drivers *drivers = drivers_load(call->query, conventions);

    if (!choose_provider(call, drivers, &request.driver))
        status = STATUS_FAILED;
    else if (!functions.count)
        status = nothing_found(call, "no body of '%s' is indexed", text);
    else
        status = show(call, drivers, &functions, &request);
    drivers_free(drivers);
    return status;
}

static const struct command_option options[] = {
    {"provider", 'p', "NAME", "only this provider and its driver, by either's name"},
    {"errno", 0, "NAME", "only this error, by its name or number"},
    {"conventions", 0, "FILE", "sections that replace those of rules/trace.yaml"},
    {0},
};

const struct command returns_command = {
    .name = "returns",
    .synopsis = "FUNCTION",
    .summary = "show what a function can return, and where and why each result is chosen",
    .details = "It follows results through callees, and those of a verb into the kernel's driver.\n"
               "'->' is a call, '=>' a call through a member, '||' the system call, and '?' a\n"
               "result that was not followed. A call below a condition says why that holds.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .is_paged = true,
    .run = run,
};
