/* The front page, and a page for each folder. The files below a folder are a run of the catalog. */
#include <string.h>

#include "webui/page.h"

/* A file, or all that lies below a folder. */
struct run {
    const struct site_file *first, *end;
    size_t length; /* of the path that they share, with its slash if it is a folder's */
    size_t files, lines, findings;
};

static bool is_folder_run(const struct run *run)
{
    return run->length == 0 || run->first->path[run->length - 1] == '/';
}

/* The files from `first` on that share `length` bytes of its path, and its tree. */
static struct run run_from(const struct site_file *first, const struct site_file *limit,
                           size_t length)
{
    struct run run = {first, first, length};
    for (;
         run.end < limit && run.end->tree == first->tree &&
         !strncmp(run.end->path, first->path, length) && (run.end == first || is_folder_run(&run));
         run.end++) {
        run.files += run.end->page != NULL;
        run.lines += run.end->page ? run.end->lines : 0;
        run.findings += run.end->findings.count;
    }
    return run;
}

/* The entry of `folder` that holds `file`. */
static struct run entry_at(const struct run *folder, const struct site_file *file)
{
    size_t length = folder->length + strcspn(file->path + folder->length, "/");
    return run_from(file, folder->end, length + (file->path[length] == '/'));
}

#define EACH_ENTRY(entry, folder)                     \
    for (struct run entry = {.end = (folder)->first}; \
         entry.end < (folder)->end && (entry = entry_at(folder, entry.end)).end;)

static const char *page_of(struct writer *writer, const struct run *run)
{
    if (!is_folder_run(run))
        return run->first->page;
    struct strbuf path = {0};
    strbuf_puts(&path, run->first->tree->folder);
    put_safe_path(&path, arena_strndup(&writer->scratch, run->first->path, run->length));
    strbuf_puts(&path, "index.html");
    return strbuf_finish(&path, &writer->scratch);
}

static void put_table_head(struct page *page)
{
    put_html(page, "<table class=\"entries\"><thead><tr><th>Name</th><th>Files</th><th>Lines</th>"
                   "<th>Findings</th></tr></thead><tbody>\n");
}

static void put_entry(struct page *page, const struct run *entry, size_t skipped)
{
    put_html(page, is_folder_run(entry) ? "<tr><td><a class=\"folder\"" : "<tr><td><a");
    put_href(page, page_of(page->writer, entry), 0);
    put_html(page, ">");
    put_text_of(page, entry->first->path + skipped, entry->length - skipped);
    put_html(page, is_folder_run(entry) || entry->first->is_compiled
                       ? "</a>"
                       : "</a> <span class=\"tag\">not compiled</span>");
    const size_t counts[] = {is_folder_run(entry) ? entry->files : 0, entry->lines,
                             entry->findings};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        put_html(page, "</td><td>");
        if (counts[i])
            put_count(page, counts[i]);
    }
    put_html(page, "</td></tr>\n");
}

static void write_folder(struct writer *writer, const struct run *folder)
{
    const struct site_tree *tree = folder->first->tree;
    const char *path = arena_strndup(&writer->scratch, folder->first->path, folder->length);
    struct page page =
        page_begin(writer, page_of(writer, folder),
                   arena_printf(&writer->scratch, "%s/%s", tree->name, path), "index.html", "");
    put_breadcrumbs(&page, tree, path);
    put_table_head(&page);
    for (int folders = 1; folders >= 0; folders--)
        EACH_ENTRY(entry, folder)
    if (entry.files && is_folder_run(&entry) == folders)
        put_entry(&page, &entry, folder->length);
    put_html(&page, "</tbody></table>\n");
    page_end(&page);

    EACH_ENTRY(entry, folder)
    if (entry.files && is_folder_run(&entry))
        write_folder(writer, &entry);
}

static struct run tree_at(const struct catalog *catalog, size_t index)
{
    return run_from(&catalog->files.items[index], catalog->files.items + catalog->files.count, 0);
}

void write_folder_pages(struct writer *writer)
{
    for (size_t i = 0; i < writer->catalog->files.count;) {
        struct run tree = tree_at(writer->catalog, i);
        write_folder(writer, &tree);
        i += (size_t)(tree.end - tree.first);
    }
}

/* Goes down while a folder has nothing but one folder in it. */
static struct run without_lone_folders(struct run folder)
{
    while (is_folder_run(&folder)) {
        struct run inner = entry_at(&folder, folder.first);
        if (inner.end != folder.end || !is_folder_run(&inner))
            break;
        folder = inner;
    }
    return folder;
}

static void put_tree(struct page *page, const struct run *tree)
{
    put_html(page, "<section class=\"panel\"><h2><a");
    put_href(page, page_of(page->writer, tree), 0);
    put_html(page, ">");
    put_text(page, tree->first->tree->name);
    put_html(page, "</a></h2>\n<p class=\"about\">");
    put_count(page, tree->files);
    put_html(page, tree->files == 1 ? " file · " : " files · ");
    put_count(page, tree->lines);
    put_html(page, " lines</p>\n");
    put_provenance(page, tree->first->tree);
    put_table_head(page);
    for (int folders = 1; folders >= 0; folders--)
        EACH_ENTRY(entry, tree)
    if (entry.files && is_folder_run(&entry) == folders) {
        struct run shown = without_lone_folders(entry);
        put_entry(page, &shown, 0);
    }
    put_html(page, "</tbody></table></section>\n");
}

void write_front_page(struct writer *writer)
{
    struct page page = page_begin(writer, "index.html", "Source", "index.html", "");
    put_html(&page,
             "<h1>Source</h1>\n<p class=\"lead\">Every name leads to the symbol that the compiler "
             "meant. Point at a call to see its arguments and the locks that are held. Press "
             "<kbd>/</kbd> to search for a name, a path, a line of source or of a log.</p>\n");
    put_making(&page);
    put_html(
        &page,
        "<div class=\"tiles\">\n"
        "<a href=\"matrix.html\"><strong>Drivers</strong>Which driver implements which "
        "operation</a>\n"
        "<a href=\"traces.html\"><strong>Traces</strong>From a call in user space down to the "
        "driver</a>\n"
        "<a href=\"errors.html\"><strong>Errors</strong>Where and why a verb fails</a>\n"
        "<a href=\"flow.html\"><strong>Flow</strong>Where a value goes, and where it is from</a>\n"
        "<a href=\"locks.html\"><strong>Locks</strong>Where each is taken, and in which order</a>\n"
        "<a href=\"findings.html\"><strong>Findings</strong>What lint reports, step by step</a>\n"
        "</div>\n<div class=\"trees\">\n");
    for (size_t i = 0; i < writer->catalog->files.count;) {
        struct run tree = tree_at(writer->catalog, i);
        put_tree(&page, &tree);
        i += (size_t)(tree.end - tree.first);
    }
    put_html(&page, "</div>\n");
    page_end(&page);
}
