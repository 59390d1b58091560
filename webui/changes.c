#include "webui/changes.h"

#include <string.h>

#include "query/review.h"
#include "webui/page.h"
#include "webui/provenance.h"

enum {
    MOST_ITEMS = 3000 /* of a section */
};

/* Whether more than half of the files of each are in the other too. */
static bool are_versions(struct writer *writer, const struct site_tree *a,
                         const struct site_tree *b)
{
    size_t in_a = 0, in_b = 0, in_both = 0;
    VEC_EACH (file, &writer->catalog->files) {
        in_b += file->page && file->tree == b;
        if (file->page && file->tree == a) {
            in_a++;
            in_both += query_file_at(writer->query, b->name, file->path) != NULL;
        }
    }
    return 2 * in_both > in_a && 2 * in_both > in_b;
}

struct dated_tree {
    const struct site_tree *tree;
    const char *version;
};

/* Where versions do not tell, the tree that was indexed first is the older. */
static int compare_ages(const void *left, const void *right)
{
    const struct dated_tree *a = left, *b = right;
    int order = strverscmp(a->version, b->version);
    return order ? order : COMPARE(a->tree->id, b->tree->id);
}

static void pair_versions(struct writer *writer, struct comparisons *chosen)
{
    struct query *query = writer->query;
    VEC(struct dated_tree) trees = {0};
    VEC_EACH (tree, &writer->catalog->trees) {
        const char *version = version_of_tree(query_tree(query, tree->id), &writer->scratch);
        VEC_PUSH_IN(&writer->scratch, &trees, (struct dated_tree){tree, version ? version : ""});
    }
    VEC_SORT(&trees, compare_ages);
    VEC_EACH (old, &trees) {
        const struct dated_tree *new = old + 1, *end = trees.items + trees.count;
        while (new < end && !are_versions(writer, old->tree, new->tree))
            new ++;
        if (new < end)
            VEC_PUSH_IN(&writer->lasting, &chosen->all,
                        (struct comparison){query_tree(query, old->tree->id),
                                            query_tree(query, new->tree->id)});
    }
}

bool choose_comparisons(struct writer *writer, struct comparisons *chosen, struct error *err)
{
    VEC_EACH (given, &writer->request->comparisons) {
        const char *comma = strchr(*given, ',');
        if (!comma)
            return error_set(err, "--diff takes two trees, as in OLD,NEW; not '%s'", *given);
        struct comparison pair = {query_tree_named(
            writer->query, arena_strndup(&writer->scratch, *given, (size_t)(comma - *given)), err)};
        if (!pair.old || !(pair.new = query_tree_named(writer->query, comma + 1, err)))
            return false;
        VEC_PUSH_IN(&writer->lasting, &chosen->all, pair);
    }
    if (!chosen->all.count)
        pair_versions(writer, chosen);
    return true;
}

/* Code that is the label of a symbol of the tree becomes a link. */
static void put_review_text(struct page *page, const char *text, const struct query_file *file)
{
    struct writer *writer = page->writer;
    for (const char *code; (code = strchr(text, REVIEW_CODE));) {
        const char *end = strchr(code, REVIEW_PROSE);
        const char *label = arena_strndup(&writer->scratch, code + 1, (size_t)(end - code - 1));
        const struct site_symbol *symbol =
            file ? catalog_symbol_labelled(writer->catalog, label, file->tree->id,
                                           ~(1U << KIND_TOKEN))
                 : NULL;
        put_text_of(page, text, (size_t)(code - text));
        put_html(page, "<code>");
        if (symbol)
            put_symbol_link(page, symbol, label);
        else
            put_text(page, label);
        put_html(page, "</code>");
        text = end + 1;
    }
    put_text(page, text);
}

static void put_items(struct page *page, const struct review_item *item, size_t count)
{
    put_html(page, "<ul class=\"changes\">\n");
    for (const struct review_item *end = item + count; item < end; item++) {
        put_html(page, "<li>");
        put_review_text(page, item->text, item->place.file);
        put_html(page, " ");
        put_place(page, item->place.file->id, item->place.line);
        VEC_EACH (note, &item->notes) {
            put_html(page, "<div class=\"dim\">");
            put_review_text(page, *note, item->place.file);
            put_html(page, "</div>");
        }
        put_html(page, "</li>\n");
    }
    put_html(page, "</ul>\n");
}

/* What the command shows without --all comes first, and the rest is folded. */
static void put_section(struct page *page, const struct review_section *section, size_t number)
{
    const size_t count = section->items.count, listed = count < MOST_ITEMS ? count : MOST_ITEMS;
    strbuf_printf(page->html, "<section id=\"part%zu\"><h2>", number);
    put_text(page, section->title);
    put_html(page, " <span class=\"tag\">");
    put_count(page, count);
    put_html(page, "</span></h2>\n");
    put_items(page, section->items.items, section->shown);
    if (listed > section->shown) {
        put_html(page, "<details><summary>");
        put_count(page, count - section->shown);
        put_html(page, " more</summary>");
        put_items(page, section->items.items + section->shown, listed - section->shown);
        if (count > listed) {
            put_html(page, "<p class=\"notice\">The last ");
            put_count(page, count - listed);
            put_html(page, " are left out here; <code>rdmaxref diff --all</code> lists them.</p>");
        }
        put_html(page, "</details>");
    }
    put_html(page, "</section>\n");
}

static void put_review(struct page *page, struct diff *diff)
{
    const struct review review = review_of(diff, false);
    put_html(page, "<p class=\"about\">");
    if (review.summary || !review.sections.count) {
        put_text(page, review.summary ? review.summary : "Nothing differs in meaning");
        put_html(page, ".");
    }
    VEC_EACH (remark, &diff->remarks) {
        put_html(page, "<br>");
        put_text(page, *remark);
    }
    put_html(page, diff->lint ? "</p>\n" : "<br>Findings were not compared.</p>\n");
    put_html(page, "<nav class=\"chips\" aria-label=\"On this page\">");
    for (size_t i = 0; i < review.sections.count; i++) {
        strbuf_printf(page->html, "<a href=\"#part%zu\">", i + 1);
        put_text(page, review.sections.items[i].title);
        put_html(page, " <b>");
        put_count(page, review.sections.items[i].items.count);
        put_html(page, "</b></a>");
    }
    put_html(page, "</nav>\n");
    for (size_t i = 0; i < review.sections.count; i++)
        put_section(page, &review.sections.items[i], i + 1);
}

static const char *title_of(struct arena *arena, const struct comparison *pair)
{
    return arena_printf(arena, "From %s to %s", pair->old->name, pair->new->name);
}

/* The first is the page of the menu. */
static const char *path_of(struct writer *writer, const struct comparison *pair)
{
    size_t index = (size_t)(pair - writer->comparisons->all.items);
    return index ? arena_printf(&writer->scratch, "data/changes/%zu.html", index + 1)
                 : "changes.html";
}

static struct page begin_changes(struct writer *writer, const struct comparison *shown)
{
    const struct comparisons *comparisons = writer->comparisons;
    const char *title = title_of(&writer->scratch, shown);
    struct page page = page_begin(writer, path_of(writer, shown), title, "changes.html", "");
    put_html(&page, "<h1>");
    put_text(&page, title);
    put_html(&page, "</h1>\n");
    if (comparisons->all.count == 1)
        return page;
    put_html(&page, "<nav class=\"chips\" aria-label=\"Trees\">");
    VEC_EACH (pair, &comparisons->all) {
        put_html(&page, pair == shown ? "<a aria-current=\"page\"" : "<a");
        put_href(&page, path_of(writer, pair), 0);
        put_html(&page, ">");
        put_text(&page, title_of(&writer->scratch, pair));
        put_html(&page, "</a>");
    }
    put_html(&page, "</nav>\n");
    return page;
}

bool write_changes(struct writer *writer, struct error *err)
{
    if (!writer->comparisons->all.count) {
        struct page page = page_begin(writer, "changes.html", "Changes", NULL, "");
        put_html(&page, "<h1>Changes</h1>\n<p>The index holds no two versions of one tree.</p>\n");
        page_end(&page);
    }
    VEC_EACH (pair, &writer->comparisons->all) {
        struct diff diff = {{writer->query, pair->old},    {writer->query, pair->new},
                            writer->drivers->conventions,  writer->request->lint,
                            (1U << CHANGE_KIND_COUNT) - 1, &writer->query->areas};
        bool ok = query_diff(&diff, err);
        if (ok) {
            struct page page = begin_changes(writer, pair);
            put_review(&page, &diff);
            page_end(&page);
        }
        diff_free(&diff);
        if (!ok)
            return false;
    }
    return true;
}
