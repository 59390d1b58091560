#include "webui/page.h"

#include <ctype.h>
#include <pthread.h>
#include <string.h>

#include "base/assets.h"
#include "base/hash.h"
#include "base/source.h"
#include "webui/changes.h"

static const struct {
    const char *path, *name;
} MENU[] = {
    {"index.html", "Source"}, {"matrix.html", "Drivers"},    {"traces.html", "Traces"},
    {"locks.html", "Locks"},  {"findings.html", "Findings"}, {"changes.html", "Changes"},
};

void put_html(struct page *page, const char *html)
{
    strbuf_puts(page->html, html);
}

void put_text_of(struct page *page, const char *text, size_t length)
{
    static const char *const entities[] = {
        ['\0'] = "&#xfffd;", ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;"};
    const char *plain = text, *end = text + length;
    while (text < end) {
        unsigned char byte = (unsigned char)*text;
        const char *entity = byte < COUNT_OF(entities) ? entities[byte] : NULL;
        size_t size = byte < 0x80 ? 1 : utf8_sequence_length(text, (size_t)(end - text));
        if (!entity && size) {
            text += size;
            continue;
        }
        strbuf_add(page->html, plain, (size_t)(text - plain));
        if (entity)
            put_html(page, entity);
        else /* a file's name need not be UTF-8 */
            strbuf_printf(page->html, "&#%u;", byte);
        plain = ++text;
    }
    strbuf_add(page->html, plain, (size_t)(end - plain));
}

void put_text(struct page *page, const char *text)
{
    put_text_of(page, text, strlen(text));
}

void put_count(struct page *page, size_t count)
{
    if (count >= 1000) {
        put_count(page, count / 1000);
        strbuf_printf(page->html, ",%03zu", count % 1000);
    } else {
        strbuf_printf(page->html, "%zu", count);
    }
}

void put_href(struct page *page, const char *path, uint32_t line)
{
    bool is_here = line && !strcmp(path, page->path);
    strbuf_printf(page->html, " href=\"%s%s", is_here ? "" : page->root, is_here ? "" : path);
    strbuf_printf(page->html, line ? "#L%u\"" : "\"", line);
}

void put_symbol_href(struct page *page, const struct site_symbol *symbol)
{
    put_html(page, " href=\"");
    put_html(page, page->root);
    put_html(page, "symbol.html?");
    for (const char *key = symbol->key; *key;) {
        size_t plain = 0;
        while (isalnum((unsigned char)key[plain]) || key[plain] == '_' || key[plain] == '.' ||
               key[plain] == '~')
            plain++;
        strbuf_add(page->html, key, plain);
        key += plain;
        if (*key)
            strbuf_printf(page->html, "%%%02X", (unsigned char)*key++);
    }
    put_html(page, "\"");
}

void put_symbol_link(struct page *page, const struct site_symbol *symbol, const char *text)
{
    put_html(page, "<a");
    put_symbol_href(page, symbol);
    put_html(page, ">");
    put_text(page, text);
    put_html(page, "</a>");
}

void put_place(struct page *page, int64_t file_id, uint32_t line)
{
    const struct site_file *file = catalog_file(page->writer->catalog, file_id);
    if (!file)
        return;
    put_html(page, file->page ? "<a class=\"place\"" : "<span class=\"place\"");
    if (file->page)
        put_href(page, file->page, line <= file->lines ? line : 0);
    put_html(page, ">");
    put_text(page, short_path(&(struct query_file){.path = file->path}));
    if (line)
        strbuf_printf(page->html, ":%u", line);
    put_html(page, file->page ? "</a>" : "</span>");
}

void put_breadcrumbs(struct page *page, const struct site_tree *tree, const char *path)
{
    struct arena *arena = &page->writer->scratch;
    const char *name = tree->name;
    size_t length = strlen(name);
    put_html(page, "<h1 class=\"path\">");
    for (const char *rest = path; *rest; rest += length + (rest[length] == '/')) {
        struct strbuf folder = {0};
        strbuf_puts(&folder, tree->folder);
        put_safe_path(&folder, arena_strndup(arena, path, (size_t)(rest - path)));
        strbuf_puts(&folder, "index.html");
        put_html(page, "<a");
        put_href(page, folder.data, 0);
        put_html(page, ">");
        put_text_of(page, name, length);
        put_html(page, "</a> / ");
        strbuf_free(&folder);
        name = rest;
        length = strcspn(rest, "/");
    }
    put_text_of(page, name, length);
    put_html(page, "</h1>\n");
}

static char assets_version[sizeof BLANK_STAMP];

static void hash_assets(void)
{
    uint64_t hash = 0;
    for (const struct asset *asset = assets; asset->path; asset++)
        if (starts_with(asset->path, "webui/"))
            hash = hash_bytes(hash, asset->text, (size_t)(asset->end - asset->text));
    snprintf(assets_version, sizeof assets_version, "%08x", (unsigned)hash);
}

/* Its address changes with the assets, so no cache can mix two releases. */
static void put_asset(struct page *page, const char *before, const char *name, const char *after)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, hash_assets);
    strbuf_printf(page->html, "%s\"%sassets/%s?v=%s\"%s\n", before, page->root, name,
                  assets_version, after);
}

static void put_head(struct page *page, const char *title, const char *scripts)
{
    struct arena *arena = &page->writer->scratch;
    put_html(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                   "<title>");
    put_text(page, title);
    put_html(page, " - rdmaxref</title>\n");
    put_asset(page, "<link rel=\"icon\" href=", "icon.svg", ">");
    put_asset(page, "<link rel=\"stylesheet\" href=", "site.css", ">");
    put_asset(page, "<script src=", "theme.js", "></script>");
    char *names = arena_printf(arena, "common %s", scripts);
    for (const char *name; (name = strsep(&names, " ")) && *name;)
        put_asset(page, "<script defer src=", arena_printf(arena, "%s.js", name), "></script>");
    put_html(page, "</head>\n");
}

static void put_menu(struct page *page, const char *section)
{
    size_t count = COUNT_OF(MENU) - !page->writer->comparisons->all.count;
    put_html(page, "<nav aria-label=\"Site\">");
    for (size_t i = 0; i < count; i++)
        strbuf_printf(page->html, "<a href=\"%s%s\"%s>%s</a>", page->root, MENU[i].path,
                      section && !strcmp(section, MENU[i].path) ? " aria-current=\"true\"" : "",
                      MENU[i].name);
    put_html(page, "</nav>\n");
}

struct page page_begin(struct writer *writer, const char *path, const char *title,
                       const char *section, const char *scripts)
{
    struct page page = {writer, &writer->buffer, path, ""};
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        page.root = arena_printf(&writer->scratch, "../%s", page.root);
    strbuf_truncate(page.html, 0);
    put_head(&page, title, scripts);
    strbuf_printf(page.html, "<body data-root=\"%s\" data-stamp=\"", page.root);
    page.stamp_at = page.html->length;
    strbuf_printf(page.html,
                  BLANK_STAMP "\">\n<header>\n"
                              "<a class=\"skip\" href=\"#content\">Skip to the content</a>\n"
                              "<a class=\"brand\" href=\"%sindex.html\">rdmaxref</a>\n",
                  page.root);
    put_menu(&page, section);
    put_html(&page, "</header>\n<main id=\"content\">\n");
    return page;
}

void page_end(struct page *page)
{
    put_html(page, "</main>\n</body>\n</html>\n");
    output_put_page(page->writer->output, page->path, page->html, page->stamp_at);
}

void write_script_page(struct writer *writer, const char *path, const char *title,
                       const char *scripts)
{
    struct page page = page_begin(writer, path, title, path, scripts);
    strbuf_printf(page.html,
                  "<h1>%s</h1>\n<noscript><p>This page needs JavaScript. The "
                  "<a href=\"index.html\">source pages</a> do not.</p></noscript>\n",
                  title);
    page_end(&page);
}
