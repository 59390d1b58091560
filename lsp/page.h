/* The text of a hover, as Markdown or plain. Whatever comes from the sources goes in through
 * page_code() or page_block(), and so is never taken for markup. */
#ifndef LSP_PAGE_H
#define LSP_PAGE_H

#include "query/query.h"

struct page {
    struct strbuf text;
    bool is_markdown;
    struct query *query;
};

/* These quote text for page_add(), in the query's arena. */
const char *page_code(const struct page *page, const char *text);
/* "core/verbs.c:123" */
const char *page_place(const struct page *page, const struct place *place);
/* "f()" */
const char *page_function(const struct page *page, const char *name);

void page_add(struct page *page, const char *format, ...) PRINTF_LIKE(2, 3);
/* Each begins on a new line. A list's first item must follow a heading. */
void page_paragraph(struct page *page);
void page_heading(struct page *page, const char *heading);
void page_item(struct page *page, unsigned depth);
/* Lines of C. */
void page_block(struct page *page, const char *code);

#endif
