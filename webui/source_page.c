/* A source file as HTML. Its tokens and the index's rows both come in the order of the text, so
 * one merge links them. The markup is terse because it is most of the site's size. A line is
 * an <li> of a <menu>: it needs no end tag, and browsers copy it without a blank line or an indent.
 */
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/lexer.h"
#include "db/files.h"
#include "webui/changes.h"
#include "webui/classes.h"
#include "webui/page.h"

enum {
    LINES_IN_GROUP = 100 /* the browser lays out only the groups that are in view */
};

/* Classes of assets/site.css. */
static const char *const KIND_CLASSES[KIND_COUNT] = {
    [KIND_FUNCTION] = "f", [KIND_MACRO] = "m",      [KIND_STRUCT] = "t",  [KIND_UNION] = "t",
    [KIND_ENUM] = "t",     [KIND_ENUMERATOR] = "e", [KIND_TYPEDEF] = "t", [KIND_TOKEN] = "u",
};

struct listing {
    struct page page;
    const struct open_file *open;
    line_range_vec inactive;
    local_use_vec locals;
    struct map included; /* by line */
    uint32_t line;
    bool is_in_line, is_cxx;
    /* The first of each that the text has not passed. */
    size_t next_mention, next_definition, next_local, next_inactive, next_finding;
};

static void begin_line(struct listing *listing)
{
    uint32_t line = ++listing->line;
    const line_range_vec *inactive = &listing->inactive;
    while (listing->next_inactive < inactive->count &&
           inactive->items[listing->next_inactive].last < line)
        listing->next_inactive++;
    bool is_inactive = listing->next_inactive < inactive->count &&
                       inactive->items[listing->next_inactive].first <= line;
    struct page *page = &listing->page;
    bool starts_group = line % LINES_IN_GROUP == 1;
    if (starts_group)
        put_html(page, line == 1 ? "<menu>" : "</menu><menu>");
    strbuf_printf(page->html, "<li id=\"L%u\"", line);
    if (starts_group)
        strbuf_printf(page->html, " style=\"counter-reset:line %u\"", line - 1);
    put_html(page, is_inactive ? " class=\"off\">" : ">");
    listing->is_in_line = true;
}

static void put_findings_up_to(struct listing *listing, uint32_t line)
{
    const struct site_file *file = listing->open->file;
    for (; listing->next_finding < file->findings.count &&
           file->findings.items[listing->next_finding].is->place.line <= line;
         listing->next_finding++)
        put_finding(&listing->page, &file->findings.items[listing->next_finding], true);
}

static void end_line(struct listing *listing)
{
    put_html(&listing->page, "\n"); /* whatever follows ends the <li>, and a finding stands in it */
    listing->is_in_line = false;
    put_findings_up_to(listing, listing->line);
}

/* Text that may span lines, with the element `tag` (or NULL) around its part of each. */
static void put_run(struct listing *listing, const char *text, const char *end, const char *tag)
{
    struct page *page = &listing->page;
    while (text < end) {
        if (!listing->is_in_line)
            begin_line(listing);
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        size_t length = (size_t)((newline ? newline : end) - text);
        if (tag && length)
            strbuf_printf(page->html, "<%s>", tag);
        put_text_of(page, text, length);
        if (tag && length)
            strbuf_printf(page->html, "</%.*s>", (int)strcspn(tag, " "), tag);
        if (newline)
            end_line(listing);
        text += length + (newline != NULL);
    }
}

/* Of several symbols at one place, the one whose name stands there. */
static int fitness(const struct token *token, const struct site_symbol *symbol, bool is_implied)
{
    if (symbol->kind == KIND_TOKEN)
        return 2;
    if (!token_is(token, symbol->name))
        return 1;
    return is_implied ? 3 : 4;
}

static const struct site_symbol *symbol_at(struct listing *listing, const struct token *token)
{
    const struct open_file *open = listing->open;
    const struct site_symbol *best = NULL;
    uint64_t place = place_key(token->line, token->column);
    int best_fitness = 0;
    for (; listing->next_definition < open->file->definitions.count; listing->next_definition++) {
        const struct site_definition *definition =
            open->file->definitions.items[listing->next_definition];
        uint64_t here = place_key(definition->line, definition->column);
        if (here > place)
            break;
        int fit = here == place ? fitness(token, definition->symbol, false) : 0;
        best = fit > best_fitness ? definition->symbol : best;
        best_fitness = fit > best_fitness ? fit : best_fitness;
    }
    for (; listing->next_mention < open->mentions.count; listing->next_mention++) {
        const struct mention *mention = &open->mentions.items[listing->next_mention];
        uint64_t here = place_key(mention->line, mention->column);
        if (here > place)
            break;
        int fit = here == place ? fitness(token, mention->symbol, mention->is_implied) : 0;
        best = fit > best_fitness ? mention->symbol : best;
        best_fitness = fit > best_fitness ? fit : best_fitness;
    }
    return best;
}

/* The line that declares the local at the token, or 0. */
static uint32_t local_at(struct listing *listing, const struct token *token)
{
    uint64_t place = place_key(token->line, token->column);
    for (; listing->next_local < listing->locals.count; listing->next_local++) {
        const struct local_use *use = &listing->locals.items[listing->next_local];
        if (place_key(use->line, use->column) >= place)
            return place_key(use->line, use->column) == place ? use->declared_line : 0;
    }
    return 0;
}

/* `symbol` is the one at the token, or NULL. */
static bool put_name(struct listing *listing, const struct token *token,
                     const struct site_symbol *symbol)
{
    struct page *page = &listing->page;
    uint32_t declared_line = local_at(listing, token);
    bool is_local = declared_line && declared_line <= listing->open->file->lines &&
                    (!symbol || fitness(token, symbol, false) < 3);
    if (!symbol && !is_local)
        return false;
    put_html(page, "<a");
    if (is_local)
        strbuf_printf(page->html, " href=\"#L%u\"", declared_line);
    else
        put_symbol_href(page, symbol);
    if (!is_local && KIND_CLASSES[symbol->kind]) {
        put_html(page, " class=");
        put_html(page, KIND_CLASSES[symbol->is_built_in ? KIND_MACRO : symbol->kind]);
    }
    if (map_find(&listing->open->calls, place_key(token->line, token->column)))
        strbuf_printf(page->html, " data-call=%u", token->column);
    put_html(page, ">");
    put_text_of(page, token->text, token->length);
    put_html(page, "</a>");
    return true;
}

static bool put_header_name(struct listing *listing, const struct token *token)
{
    const struct site_file *header = map_get(&listing->included, token->line);
    if (!header || !header->page || !token->in_directive)
        return false;
    put_html(&listing->page, "<a class=s");
    put_href(&listing->page, header->page, 0);
    put_html(&listing->page, ">");
    put_text_of(&listing->page, token->text, token->length);
    put_html(&listing->page, "</a>");
    return true;
}

static void put_token(struct listing *listing, const struct token *token,
                      const struct site_symbol *symbol)
{
    static const char *const tags[] = {
        [TOKEN_KEYWORD] = "b",           [TOKEN_DIRECTIVE] = "b",
        [TOKEN_COMMENT] = "i",           [TOKEN_NUMBER] = "span class=e",
        [TOKEN_STRING] = "span class=s", [TOKEN_CHARACTER] = "span class=s",
    };
    if (!listing->is_in_line)
        begin_line(listing);
    bool is_word = token->kind == TOKEN_NAME || token->kind == TOKEN_KEYWORD || symbol;
    if (!memchr(token->text, '\n', token->length) &&
        (is_word ? put_name(listing, token, symbol)
                 : token->kind == TOKEN_STRING && put_header_name(listing, token)))
        return;
    put_run(listing, token->text, token->text + token->length, tags[token->kind]);
}

/* C++ has more keywords, and functions whose names are `~Name` and operators. Returns the symbol.
 */
static const struct site_symbol *read_as_cxx(struct listing *listing, struct lexer *lexer,
                                             struct token *token, const struct site_symbol *symbol)
{
    if (token->kind == TOKEN_NAME && token_is_cxx_keyword(token)) {
        token->kind = TOKEN_KEYWORD;
        return symbol && token_is(token, "operator") && symbol->kind == KIND_FUNCTION ? symbol
                                                                                      : NULL;
    }
    if (token->kind != TOKEN_PUNCTUATION)
        return symbol;
    symbol = symbol_at(listing, token);
    if (!symbol || symbol->kind != KIND_FUNCTION)
        return NULL;
    struct lexer ahead = *lexer;
    const struct token next = lexer_next(&ahead);
    if (symbol->name[0] != '~' || !token_is(token, "~") || next.text != token->text + 1)
        return starts_with(symbol->name, "operator") ? symbol : NULL;
    *lexer = ahead;
    token->length += next.length;
    return symbol;
}

static void put_code(struct listing *listing)
{
    const struct file_text *file = listing->open->text;
    struct lexer lexer = lexer_of(file->text, file->length);
    const char *done = file->text;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        const struct site_symbol *symbol = NULL;
        if (token.kind == TOKEN_NAME || token.kind == TOKEN_KEYWORD)
            symbol = symbol_at(listing, &token);
        if (listing->is_cxx)
            symbol = read_as_cxx(listing, &lexer, &token, symbol);
        if (token.kind == TOKEN_PUNCTUATION && !symbol)
            continue;
        put_run(listing, done, token.text, NULL);
        put_token(listing, &token, symbol);
        done = token.text + token.length;
    }
    put_run(listing, done, file->text + file->length, NULL);
    if (listing->is_in_line)
        end_line(listing);
    put_findings_up_to(listing, UINT32_MAX);
    put_html(&listing->page, listing->line ? "</menu>" : "");
}

static bool is_in_outline(const struct site_definition *definition)
{
    const struct site_symbol *symbol = definition->symbol;
    /* A method is, but not a lambda's or an instantiation's. */
    if (symbol->owner &&
        (!is_scoped(symbol) || !symbol->owner->definitions.count || symbol->owner->name[0] == '('))
        return false;
    /* What a macro defines on the side has a reserved name. */
    return symbol->name[0] != '(' && !strchr(symbol->name, '.') &&
           !(symbol->kind != KIND_FUNCTION && starts_with(symbol->name, "__"));
}

static void put_outline(struct page *page, const struct site_file *file)
{
    static const struct {
        const char *title;
        unsigned kinds;
    } groups[] = {
        {"Functions", 1U << KIND_FUNCTION},
        {"Types", 1U << KIND_STRUCT | 1U << KIND_UNION | 1U << KIND_ENUM | 1U << KIND_TYPEDEF},
        {"Variables", 1U << KIND_VARIABLE},
        {"Declarations", 1U << KIND_PROTOTYPE},
        {"Macros", 1U << KIND_MACRO},
    };
    put_html(page, "<nav class=\"outline\" aria-label=\"Outline\">");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        bool is_open = false;
        VEC_EACH (each, &file->definitions) {
            if (!(groups[i].kinds >> (*each)->kind & 1) || !is_in_outline(*each))
                continue;
            if (!is_open)
                strbuf_printf(page->html, "<details><summary>%s</summary>", groups[i].title);
            is_open = true;
            strbuf_printf(page->html, "<a href=\"#L%u\">", (*each)->line);
            if ((*each)->symbol->owner) {
                put_text(page, (*each)->symbol->owner->name);
                put_html(page, "::");
            }
            put_text(page, (*each)->symbol->name);
            put_html(page, "</a>");
        }
        put_html(page, is_open ? "</details>\n" : "");
    }
    put_html(page, "</nav>\n");
}

static void put_summary(struct page *page, const struct site_file *file)
{
    put_html(page, "<p class=\"about\">");
    put_count(page, file->lines);
    put_html(page, file->lines == 1 ? " line" : " lines");
    if (!file->is_compiled)
        put_html(page, " · not compiled, so names are matched by their spelling alone");
    VEC_EACH (finding, &file->findings) {
        put_html(page, finding == file->findings.items ? " · findings at line " : ", ");
        uint32_t line = finding->is->place.line;
        strbuf_printf(page->html,
                      line && line <= file->lines ? "<a href=\"#L%1$u\">%1$u</a>" : "%u", line);
    }
    put_html(page, "</p>\n");
}

/* Of all that the page is made from, but its findings. */
static uint64_t hash_listing(const struct writer *writer, const struct listing *listing)
{
    const struct open_file *open = listing->open;
    const bool flags[] = {open->file->is_compiled, listing->is_cxx,
                          writer->comparisons->all.count > 0};
    uint64_t hash =
        hash_string(hash_bytes(open->file->text_hash, flags, sizeof flags), open->file->key);
    VEC_EACH (mention, &open->mentions)
        hash = hash_number(hash + mention->symbol->key_hash + mention->is_implied,
                           place_key(mention->line, mention->column));
    VEC_EACH (each, &open->file->definitions)
        hash = hash_number(hash + (*each)->symbol->key_hash + (*each)->kind,
                           place_key((*each)->line, (*each)->column));
    VEC_EACH (range, &listing->inactive)
        hash = hash_number(hash, place_key(range->first, range->last));
    VEC_EACH (local, &listing->locals)
        hash = hash_number(hash + local->declared_line, place_key(local->line, local->column));
    MAP_EACH (call, &open->calls)
        hash += hash_number(0, call->key);
    MAP_EACH (inclusion, &listing->included) {
        const struct site_file *header = inclusion->value;
        hash += hash_string(inclusion->key, header && header->page ? header->page : "");
    }
    return hash;
}

static void put_listing(struct writer *writer, struct listing *listing)
{
    const struct site_file *file = listing->open->file;
    const char *title = arena_printf(&writer->scratch, "%s - %s/%s", path_base(file->path),
                                     file->tree->name, path_folder(&writer->scratch, file->path));
    struct page *page = &listing->page;
    *page = page_begin(writer, file->page, title, "index.html", "source");
    put_breadcrumbs(page, file->tree, file->path);
    put_summary(page, file);
    put_html(page, "<div class=\"source\">\n");
    put_outline(page, file);
    strbuf_printf(page->html, "<div class=\"code\" data-file=\"%s\">", file->key);
    put_code(listing);
    put_html(page, "</div>\n</div>\n");
    page_end(page);
}

void write_source_page(struct writer *writer, const struct open_file *open)
{
    const struct site_file *file = open->file;
    struct listing listing = {
        .open = open,
        .is_cxx = is_written_in_cxx(file),
        .inactive = file_inactive_lines(writer->db, file->id, &writer->scratch),
        .locals = file_local_uses(writer->db, file->id, &writer->scratch),
    };
    inclusion_row_vec inclusions = db_inclusions(writer->db, file->id, &writer->scratch);
    VEC_EACH (row, &inclusions)
        map_put(&listing.included, row->line, catalog_file(writer->catalog, row->included_id));
    if (file->findings.count ||
        !output_keep(writer->output, file->page, hash_listing(writer, &listing)))
        put_listing(writer, &listing);
    map_free(&listing.included);
}
