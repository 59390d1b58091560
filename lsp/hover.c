/* What is known at the cursor goes first, since a long comment may fill the editor's window. */
#include <inttypes.h>

#include "lsp/call_page.h"
#include "lsp/methods.h"
#include "query/declaration_text.h"
#include "query/locals.h"
#include "query/members.h"

enum {
    SYMBOLS_SHOWN = 3
};

static void add_offset(struct page *page, const struct definition *member)
{
    int64_t bytes = member->value / 8;

    page_add(page, ", at offset %" PRId64 " (0x%" PRIx64 ")", bytes, bytes);
    if (member->value % 8)
        page_add(page, ", bit %d", (int)(member->value % 8));
}

/* "member of `ib_qp`, at offset 16 (0x10), in `rdma/ib_verbs.h:1790`" */
static void add_summary(struct page *page, const struct definition *definition)
{
    const struct symbol *symbol = definition->symbol;
    int64_t value = definition->value;

    page_paragraph(page);
    page_add(page, "%s", kind_name_of(symbol, definition->kind));
    if (symbol->owner)
        page_add(page, " of %s", page_code(page, symbol->owner));
    if (definition->has_value && symbol->kind == KIND_MEMBER)
        add_offset(page, definition);
    else if (definition->has_value && symbol->kind == KIND_ENUMERATOR)
        page_add(page, value > 9 ? ", value %" PRId64 " (0x%" PRIx64 ")" : ", value %" PRId64,
                 value, value);
    else if (definition->has_value && is_tag_kind(symbol->kind))
        page_add(page, ", %" PRId64 " byte%s", value, value == 1 ? "" : "s");
    if (!symbol->local)
        page_add(page, ", in %s", page_place(page, &definition->place));
    if (!definition->resolved)
        page_add(page, ", which the compiler did not see");
}

/* An access may be noted at the start of its expression, so all on the cursor's line count. */
static void add_guard(struct page *page, const struct symbol *member, const struct place *cursor)
{
    struct member_facts facts = query_member_facts(page->query, member);
    size_t here = 0, guarded_here = 0;

    if (!facts.access_count)
        return;
    page_paragraph(page);
    if (!facts.guard) {
        page_add(page, "No guard is inferred from its %zu access%s.", facts.access_count,
                 facts.access_count == 1 ? "" : "es");
        return;
    }
    page_add(page, "Its guard is %s, held at %zu of %zu accesses.", page_code(page, facts.guard),
             facts.guarded_count, facts.access_count);
    VEC_EACH (access, &facts.accesses)
        if (access->place.file == cursor->file && access->place.line == cursor->line) {
            here++;
            guarded_here += access->is_guarded;
        }
    if (here)
        page_add(page, guarded_here == here ? " It is held on this line."
                                            : " It is not known to be held on this line.");
}

static const struct definition *definition_of(struct query *query, const struct symbol *symbol)
{
    if (symbol->kind == KIND_FUNCTION)
        symbol = implementation_of(query, symbol);
    const struct definition *definition = main_definition(query, symbol);
    return definition ? definition : system_prototypes(query, symbol).items;
}

static void describe(struct page *page, struct view *view, const struct cursor *cursor)
{
    const char *comment = NULL;
    size_t shown = 0;

    for (; shown < cursor->symbols.count && shown < SYMBOLS_SHOWN; shown++) {
        const struct definition *definition =
            definition_of(view->query, cursor->symbols.items[shown]);
        if (!definition)
            continue;
        page_block(page, declaration_text(view->query, definition));
        add_summary(page, definition);
        if (definition->symbol->kind == KIND_MEMBER)
            add_guard(page, definition->symbol, &cursor->place);
        if (cursor->symbols.count == 1)
            comment = comment_on(view->query, definition);
    }
    if (cursor->is_guess && page->text.length) {
        page_paragraph(page);
        page_add(page, "Matched by name only: the compiler has not seen this use.");
    }
    if (shown < cursor->symbols.count)
        page_add(page, " The name has more definitions.");
    if (cursor->place.file)
        describe_call(page, view, &cursor->place);
    if (comment)
        page_block(page, comment);
}

void answer_hover(struct question *question)
{
    struct page page = {.is_markdown = question->view->client->takes_markdown,
                        .query = question->query};
    struct json_writer *json = question->json;

    if (question->cursor.symbols.count)
        describe(&page, question->view, &question->cursor);
    if (!page.text.length) {
        jw_null(json, NULL);
        return;
    }
    jw_object(json, NULL);
    jw_object(json, "contents");
    jw_string(json, "kind", page.is_markdown ? "markdown" : "plaintext");
    jw_text(json, "value", page.text.data, page.text.length);
    jw_end(json);
    write_range(json, "range", question->cursor.range);
    jw_end(json);
    strbuf_free(&page.text);
}
