#include "lsp/page.h"

#include <string.h>

/* More backticks than the text has in a row, and at least `least`. */
static const char *fence_for(struct arena *arena, const char *text, size_t least)
{
    while ((text = strchr(text, '`'))) {
        size_t run = strspn(text, "`");
        least = run < least ? least : run + 1;
        text += run;
    }
    return memset(arena_alloc(arena, least + 1), '`', least);
}

const char *page_code(const struct page *page, const char *text)
{
    struct arena *arena = &page->query->arena;
    char *line = arena_strdup(arena, text);

    for (char *next = line; *next; next++)
        if ((unsigned char)*next < ' ')
            *next = ' ';
    if (!page->is_markdown || !*line)
        return line;
    const char *fence = fence_for(arena, line, 1), *margin = fence[1] ? " " : "";
    return arena_printf(arena, "%s%s%s%s%s", fence, margin, line, margin, fence);
}

const char *page_place(const struct page *page, const struct place *place)
{
    return page_code(
        page, arena_printf(&page->query->arena, "%s:%u", short_path(place->file), place->line));
}

const char *page_function(const struct page *page, const char *name)
{
    return page_code(page, arena_printf(&page->query->arena, "%s()", name));
}

void page_add(struct page *page, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    strbuf_vprintf(&page->text, format, args);
    va_end(args);
}

void page_paragraph(struct page *page)
{
    if (page->text.length)
        strbuf_puts(&page->text, "\n\n");
}

void page_heading(struct page *page, const char *heading)
{
    page_paragraph(page);
    page_add(page, page->is_markdown ? "**%s**" : "%s:", heading);
}

void page_item(struct page *page, unsigned depth)
{
    page_add(page, "\n%*s- ", 2 * (int)depth, "");
}

void page_block(struct page *page, const char *code)
{
    const char *fence = fence_for(&page->query->arena, code, 3);

    page_paragraph(page);
    if (page->is_markdown)
        page_add(page, "%sc\n%s\n%s", fence, code, fence);
    else
        strbuf_puts(&page->text, code);
}
