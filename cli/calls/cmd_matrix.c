#include <string.h>

#include "cli/csv.h"
#include "cli/listing.h"
#include "cli/result_matrix.h"
#include "cli/terminal.h"
#include "query/matrix.h"

typedef VEC(struct matrix) matrix_vec;

static void write_cell(struct invocation *call, const struct matrix_row *row, const char *column,
                       const struct filler *filler)
{
    struct json_writer json = begin_result(call, filler ? &filler->place : &row->place);

    jw_string(&json, "member", row->member->label);
    jw_string(&json, "driver", column);
    jw_string(&json, "function", filler ? filler->function->name : NULL);
    jw_bool(&json, "inherited", filler && filler->is_inherited);
    jw_end(&json);
}

static void print_cell(struct invocation *call, const struct matrix_row *row, const char *column,
                       const struct filler *filler)
{
    if (call->quickfix) {
        begin_line(call, filler ? &filler->place : &row->place);
        printf("%s ", row->member->label);
    }
    printf(call->quickfix ? "%s: " : "%-12s ", column);
    print_styled(filler ? STYLE_NAME : STYLE_DIM, "%s", filler ? filler->function->name : "none");
    if (filler && filler->is_inherited)
        fputs(" (inherited)", stdout);
    end_line(call, filler ? &filler->place : &(struct place){0});
}

static void list_cells(struct invocation *call, const struct matrix *matrix)
{
    VEC_EACH (row, &matrix->rows)
        for (size_t i = 0; i < matrix->columns.count; i++) {
            const char *column = matrix->columns.items[i];
            if (!row->cells[i].count)
                (call->json ? write_cell : print_cell)(call, row, column, NULL);
            VEC_EACH (filler, &row->cells[i])
                (call->json ? write_cell : print_cell)(call, row, column, filler);
        }
}

/* Of several matrices, the columns of all. */
static string_vec joined_columns(struct invocation *call, const matrix_vec *matrices)
{
    string_vec columns = {0};

    VEC_EACH (matrix, matrices)
        VEC_EACH (column, &matrix->columns)
            VEC_PUSH_IN(&call->arena, &columns, *column);
    VEC_SORT(&columns, compare_strings);
    VEC_UNIQUE(&columns, compare_strings);
    return columns;
}

static void print_csv_cells(const struct matrix *matrix, const struct matrix_row *row,
                            const string_vec *columns)
{
    struct strbuf names = {0};
    size_t own = 0;

    VEC_EACH (column, columns) {
        strbuf_truncate(&names, 0);
        if (own < matrix->columns.count && strcmp(matrix->columns.items[own], *column) == 0) {
            VEC_EACH (filler, &row->cells[own])
                strbuf_printf(&names, "%s%s", names.length ? " " : "", filler->function->name);
            own++;
        }
        print_csv_field(strbuf_text(&names), false);
    }
    putchar('\n');
    strbuf_free(&names);
}

static void print_csv(struct invocation *call, const matrix_vec *matrices)
{
    const string_vec columns = joined_columns(call, matrices);
    bool names_trees = matrices->count > 1;

    if (names_trees)
        print_csv_field("tree", true);
    print_csv_field("member", !names_trees);
    VEC_EACH (column, &columns)
        print_csv_field(*column, false);
    putchar('\n');
    VEC_EACH (matrix, matrices)
        VEC_EACH (row, &matrix->rows) {
            if (names_trees)
                print_csv_field(row->member->tree->name, true);
            print_csv_field(row->member->name, !names_trees);
            print_csv_cells(matrix, row, &columns);
        }
}

static char mark_of(const filler_vec *cell)
{
    if (!cell->count)
        return '.';
    if (cell->items[0].is_inherited)
        return 'i';
    return "x23456789+"[cell->count < 10 ? cell->count - 1 : 9];
}

/* The columns' names go down in steps, so that eighteen drivers fit a narrow terminal. */
static void print_table(const struct matrix *matrix)
{
    int width = 0;

    VEC_EACH (row, &matrix->rows)
        if ((int)strlen(row->member->name) > width)
            width = (int)strlen(row->member->name);
    for (size_t i = 0; i < matrix->columns.count; i++) {
        printf("%*s", width + 2, "");
        for (size_t before = 0; before < i; before++)
            print_styled(STYLE_DIM, "| ");
        puts(matrix->columns.items[i]);
    }
    VEC_EACH (row, &matrix->rows) {
        printf("%-*s ", width, row->member->name);
        for (size_t i = 0; i < matrix->columns.count; i++)
            print_styled(row->cells[i].count ? STYLE_NAME : STYLE_DIM, " %c",
                         mark_of(&row->cells[i]));
        putchar('\n');
    }
    puts("\nx: its own function; 2: two of them; i: inherited from a library; .: none");
}

/* Of a struct, or with the one row of a member. */
static struct matrix matrix_of(struct drivers *drivers, const struct symbol *symbol)
{
    bool is_member = symbol->kind == KIND_MEMBER;
    const struct symbol *record =
        is_member ? query_symbol(drivers->query, symbol->owner_id) : symbol;
    struct matrix matrix = record ? query_matrix(drivers, record) : (struct matrix){0};
    size_t kept = 0;

    VEC_EACH (row, &matrix.rows)
        if (!is_member || row->member == symbol)
            matrix.rows.items[kept++] = *row;
    matrix.rows.count = kept;
    return matrix;
}

static void print_heading(struct invocation *call, const struct matrix *matrix, bool is_first)
{
    const struct symbol *member = matrix->rows.items[0].member;
    const struct place place =
        place_of_symbol(call->query, query_symbol(call->query, member->owner_id));

    print_styled(STYLE_BOLD, "%s%s:", is_first ? "" : "\n", member->tree->name);
    printf(" %s", member->owner ? member->owner : member->name);
    end_line(call, &place);
}

static bool show(struct invocation *call, struct drivers *drivers, const matrix_vec *matrices,
                 bool of_member, bool names_trees)
{
    if (option_given(call, "csv")) {
        print_csv(call, matrices);
        return true;
    }
    VEC_EACH (matrix, matrices) {
        if (names_trees && !call->json && !call->quickfix)
            print_heading(call, matrix, matrix == matrices->items);
        if (option_given(call, "returns")) {
            if (!print_result_matrix(call, drivers, matrix))
                return false;
        } else if (of_member || call->json || call->quickfix) {
            list_cells(call, matrix);
        } else {
            print_table(matrix);
        }
    }
    return true;
}

static enum exit_status run(struct invocation *call)
{
    const char *text = call->arguments.items[0];
    unsigned kinds = strchr(text, '.') && !strchr(text, ':') ? 1U << KIND_MEMBER
                                                             : 1U << KIND_STRUCT | 1U << KIND_UNION;
    const struct conventions *conventions =
        conventions_load(option_value(call, "conventions"), &call->arena, &call->error);
    struct lookup lookup;
    matrix_vec matrices = {0};

    if (!conventions || !sole_format(call, "csv"))
        return STATUS_FAILED;
    if (option_given(call, "returns") && (kinds != 1U << KIND_MEMBER || option_given(call, "csv")))
        return fail(call, "--returns needs STRUCT.MEMBER, and has no --csv");
    enum exit_status status = find_symbol_of(call, text, kinds, "a struct", &lookup);
    if (status != STATUS_OK)
        return status;
    struct drivers *drivers = drivers_load(call->query, conventions);
    sort_by_definition(call->query, &lookup.symbols);
    VEC_EACH (symbol, &lookup.symbols) {
        const struct matrix matrix = matrix_of(drivers, *symbol);

        if (matrix.columns.count && matrix.rows.count)
            VEC_PUSH_IN(&call->arena, &matrices, matrix);
    }
    bool ok = !matrices.count || show(call, drivers, &matrices, kinds == 1U << KIND_MEMBER,
                                      matrices.count > 1 || spans_trees(&lookup));

    drivers_free(drivers);
    if (!ok)
        return STATUS_FAILED;
    return matrices.count ? STATUS_OK : nothing_found(call, "no function is stored in '%s'", text);
}

static const struct command_option options[] = {
    {"csv", 0, NULL, "print comma-separated values, with the functions' names"},
    {"returns", 0, NULL, "compare what the functions of one member return"},
    {"conventions", 0, "FILE", "sections that replace those of rules/trace.yaml"},
    {0},
};

const struct command matrix_command = {
    .name = "matrix",
    .synopsis = "STRUCT[.MEMBER]",
    .summary = "show which driver fills which member of an ops struct",
    .details = "For one member it lists each driver's function, and the drivers that have none.\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
