#include <string.h>

#include "cli/csv.h"
#include "cli/listing.h"
#include "query/sql.h"

struct table {
    struct invocation *call;
    bool as_csv, with_header;
    bool lacks_place; /* for --quickfix */
    size_t rows;
};

static void write_row(const struct sql_cell *cells, size_t count)
{
    struct json_writer json = {.stream = stdout};

    jw_object(&json, NULL);
    for (const struct sql_cell *cell = cells; cell < cells + count; cell++) {
        if (cell->type == SQL_INTEGER)
            jw_int(&json, cell->column, cell->integer);
        else if (cell->type == SQL_REAL)
            jw_double(&json, cell->column, cell->real);
        else if (cell->type == SQL_NULL)
            jw_null(&json, cell->column);
        else
            jw_text(&json, cell->column, cell->text, cell->length);
    }
    jw_end(&json);
}

static void print_field(const char *text, size_t length, bool is_first)
{
    static const char BREAKERS[] = "\t\n\r", LETTERS[] = "tnr0";

    if (!is_first)
        putchar('\t');
    for (size_t i = 0; i < length; i++) {
        const char *breaker = strchr(BREAKERS, text[i]);

        if (breaker)
            putchar('\\');
        putchar(breaker ? LETTERS[breaker - BREAKERS] : text[i]);
    }
}

static void print_row(const struct table *table, const struct sql_cell *cells, size_t count,
                      bool is_header)
{
    for (size_t i = 0; i < count; i++) {
        const char *text = is_header ? cells[i].column : cells[i].text;
        size_t length = is_header ? strlen(text) : cells[i].length;
        if (table->as_csv)
            print_csv_text(text, length, i == 0);
        else
            print_field(text, length, i == 0);
    }
    putchar('\n');
}

static const struct sql_cell *cell_named(const struct sql_cell *cells, size_t count,
                                         const char *column)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(cells[i].column, column))
            return &cells[i];
    return NULL;
}

/* From the columns that the views have: tree, path, line and column. */
static struct place place_of_row(struct query *query, const struct sql_cell *cells, size_t count)
{
    const struct sql_cell *tree = cell_named(cells, count, "tree");
    const struct sql_cell *path = cell_named(cells, count, "path");
    const struct sql_cell *line = cell_named(cells, count, "line");
    const struct sql_cell *column = cell_named(cells, count, "column");
    struct place place = {NULL, line ? (uint32_t)line->integer : 1,
                          column ? (uint32_t)column->integer : 1};

    VEC_EACH (candidate, &query->trees)
        if (path && !place.file && (!tree || !strcmp(tree->text, candidate->name)))
            place.file = query_file_at(query, candidate->name, path->text);
    return place;
}

static bool take_row(void *context, const struct sql_cell *cells, size_t count)
{
    struct table *table = context;
    struct place place = place_of_row(table->call->query, cells, count);

    if (place.file && !place.file->selected)
        return true;
    if (table->call->quickfix) {
        table->lacks_place = !place.file;
        if (table->lacks_place)
            return false;
        begin_line(table->call, &place);
    } else if (!table->rows && table->with_header && !table->call->json) {
        print_row(table, cells, count, true);
    }
    if (table->call->json)
        write_row(cells, count);
    else
        print_row(table, cells, count, false);
    table->rows++;
    return !ferror(stdout);
}

static enum exit_status run(struct invocation *call)
{
    struct table table = {.call = call, .as_csv = option_given(call, "csv")};

    table.with_header = table.as_csv || option_given(call, "header");
    if (!query_sql(call->query, call->arguments.items[0], take_row, &table, &call->error))
        return STATUS_FAILED;
    if (table.lacks_place)
        return fail(call, "--quickfix needs a column 'path' that names an indexed file");
    return table.rows ? STATUS_OK : STATUS_NOTHING_FOUND;
}

static const struct command_option options[] = {
    {"header", 0, NULL, "print the names of the columns first"},
    {"csv", 0, NULL, "print comma-separated values, with a header"},
    {0},
};

const struct command sql_command = {
    .name = "sql",
    .synopsis = "QUERY",
    .summary = "run read-only SQL over the documented views",
    .details =
        "Columns are separated by tabs; a tab, line end or NUL in one is written as in C.\n"
        "--json and --csv give the exact text. --tree and --in apply to rows with a 'path'.\n"
        "To see the views:\n"
        "  rdmaxref sql \"SELECT sql FROM sqlite_schema WHERE type = 'view'\"\n",
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .reads_index = true,
    .run = run,
};
