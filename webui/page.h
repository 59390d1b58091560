/* HTML: the frame that all pages share, and links that are relative to the page. */
#ifndef WEBUI_PAGE_H
#define WEBUI_PAGE_H

#include "webui/writer.h"

struct page {
    struct writer *writer;
    struct strbuf *html;
    const char *path; /* below the site's folder */
    const char *root; /* from the page to that folder: "../../" */
    size_t stamp_at;
};

/* `section` is the page of the menu to mark, or NULL. `scripts` names the page's own ones in
 * assets/, with spaces between them. The page uses the writer's buffer. */
struct page page_begin(struct writer *writer, const char *path, const char *title,
                       const char *section, const char *scripts);
void page_end(struct page *page);
/* A page that its scripts fill. */
void write_script_page(struct writer *writer, const char *path, const char *title,
                       const char *scripts);

/* Markup goes through the first, and anything from the index through the others. */
void put_html(struct page *page, const char *html);
void put_text(struct page *page, const char *text);
void put_text_of(struct page *page, const char *text, size_t length);
/* With commas between the thousands. */
void put_count(struct page *page, size_t count);

/* ` href="..."` */
void put_href(struct page *page, const char *path, uint32_t line);
void put_symbol_href(struct page *page, const struct site_symbol *symbol);

void put_symbol_link(struct page *page, const struct site_symbol *symbol, const char *text);
/* "core/verbs.c:12", as a link if the file has a page. */
void put_place(struct page *page, int64_t file_id, uint32_t line);
/* A heading of links to the tree and each folder above `path`, which ends it. */
void put_breadcrumbs(struct page *page, const struct site_tree *tree, const char *path);
/* Its message, steps and advice. */
void put_finding(struct page *page, const struct site_finding *finding, bool is_open);
/* What the index holds of a tree: its version, commit and scope. */
void put_provenance(struct page *page, const struct site_tree *tree);
/* When the site was made, and by what. */
void put_making(struct page *page);

#endif
