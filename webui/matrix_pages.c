/* Drivers against the members of an ops struct: a page for each of the fullest structs. */
#include <string.h>

#include "query/matrix.h"
#include "webui/page.h"

enum {
    MOST_PAGES = 8,
    MOST_CANDIDATES = 24,
    LEAST_FILLED_MEMBERS = 2,
};

struct operations {
    const struct site_symbol *record;
    size_t weight; /* its filled members; later its filled cells */
    struct matrix matrix;
    const char *path;
};

typedef VEC(struct operations) operations_vec;

static int compare_weights(const void *left, const void *right)
{
    const struct operations *a = left, *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight)
                                  : strcmp(a->record->key, b->record->key);
}

static void keep_heaviest(operations_vec *all, size_t limit)
{
    VEC_SORT(all, compare_weights);
    while (all->count > limit || (all->count && !VEC_LAST(all).weight))
        all->count--;
}

static operations_vec choose_structs(struct writer *writer)
{
    operations_vec all = {0};
    VEC_EACH (symbol, &writer->catalog->symbols) {
        struct operations operations = {*symbol};
        VEC_EACH (member, &(*symbol)->parts)
            operations.weight += (*member)->is_in_holding;
        if (operations.weight >= LEAST_FILLED_MEMBERS)
            VEC_PUSH_IN(&writer->scratch, &all, operations);
    }
    keep_heaviest(&all, MOST_CANDIDATES);
    VEC_EACH (operations, &all) {
        struct matrix *matrix = &operations->matrix;
        *matrix =
            query_matrix(writer->drivers, query_symbol(writer->query, operations->record->id));
        operations->weight = 0;
        VEC_EACH (row, &matrix->rows)
            for (size_t i = 0; matrix->columns.count > 1 && i < matrix->columns.count; i++)
                operations->weight += row->cells[i].count > 0;
    }
    keep_heaviest(&all, MOST_PAGES);
    return all;
}

static void put_cell(struct page *page, const filler_vec *cell)
{
    put_html(page, "<td>");
    VEC_EACH (filler, cell) {
        const struct site_symbol *function =
            catalog_symbol(page->writer->catalog, filler->function->id);
        if (!function)
            continue;
        put_html(page, "<a");
        put_symbol_href(page, function);
        put_html(page, " aria-label=\"");
        put_text(page, function->name);
        put_html(page, filler->is_inherited ? ", inherited\">○</a>" : "\">●</a>");
    }
    put_html(page, "</td>");
}

static void put_matrix(struct page *page, const struct matrix *matrix)
{
    put_html(page,
             "<p class=\"about\">● its own function · ○ one from a library that it builds on. "
             "Point at a mark to see the function.</p>\n"
             "<div class=\"wide\" tabindex=\"0\" role=\"group\" aria-label=\"The matrix\">"
             "<table class=\"matrix\"><thead><tr><th scope=\"col\">Member</th>");
    VEC_EACH (column, &matrix->columns) {
        put_html(page, "<th scope=\"col\"><span>");
        put_text(page, *column);
        put_html(page, "</span></th>");
    }
    put_html(page, "</tr></thead><tbody>\n");
    VEC_EACH (row, &matrix->rows) {
        const struct site_symbol *member = catalog_symbol(page->writer->catalog, row->member->id);
        if (!member)
            continue;
        put_html(page, "<tr><th scope=\"row\">");
        put_symbol_link(page, member, member->name);
        put_html(page, "</th>");
        for (size_t i = 0; i < matrix->columns.count; i++)
            put_cell(page, &row->cells[i]);
        put_html(page, "</tr>\n");
    }
    put_html(page, "</tbody></table></div>\n");
}

static bool is_in_another_tree(const operations_vec *all, const struct site_symbol *record)
{
    VEC_EACH (other, all)
        if (other->record->tree != record->tree && strcmp(other->record->name, record->name) == 0)
            return true;
    return false;
}

static void write_matrix_page(struct writer *writer, const char *path, const operations_vec *all,
                              const struct operations *shown)
{
    struct page page =
        page_begin(writer, path, shown ? shown->record->name : "Drivers", "matrix.html", "");
    put_html(&page,
             "<h1>Drivers and operations</h1>\n<nav class=\"chips\" aria-label=\"Structs\">");
    VEC_EACH (operations, all) {
        put_html(&page, operations == shown ? "<a aria-current=\"page\"" : "<a");
        put_href(&page, operations->path, 0);
        put_html(&page, ">");
        put_text(&page, operations->record->name);
        if (is_in_another_tree(all, operations->record)) {
            put_html(&page, " in ");
            put_text(&page, operations->record->tree->name);
        }
        put_html(&page, "</a>");
    }
    put_html(&page, "</nav>\n");
    if (shown)
        put_matrix(&page, &shown->matrix);
    else
        put_html(&page,
                 "<p>The index has no struct of operations that several drivers fill.</p>\n");
    page_end(&page);
}

void write_matrix_pages(struct writer *writer)
{
    operations_vec all = choose_structs(writer);
    VEC_EACH (operations, &all) {
        struct strbuf path = {0};
        strbuf_puts(&path, "matrix/");
        put_safe_path(&path, operations->record->key);
        strbuf_puts(&path, ".html");
        operations->path = strbuf_finish(&path, &writer->scratch);
    }
    VEC_EACH (operations, &all)
        write_matrix_page(writer, operations->path, &all, operations);
    write_matrix_page(writer, "matrix.html", &all, all.count ? all.items : NULL);
}
