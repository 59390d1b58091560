/* The one pass over a file. Besides its page, it gives what the symbols' pages show of it: the line
 * of each use, and each definition's declaration and comment. */
#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "db/occurrences.h"
#include "webui/search/search.h"

enum {
    USE_TEXT_LIMIT = 100,
    DECLARATION_LIMIT = 600,
    COMMENT_LIMIT = 4000,
    COMMENT_LINE_LIMIT = 200,
};

char *excerpt(struct arena *arena, const char *start, const char *end, size_t limit)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    if ((size_t)(end - start) <= limit)
        return arena_strndup(arena, start, (size_t)(end - start));
    while (limit && ((unsigned char)start[limit] & 0xc0) == 0x80)
        limit--;
    return arena_printf(arena, "%.*s…", (int)limit, start);
}

struct span {
    const char *start, *end;
};

static struct span line_of(const struct file_text *text, uint32_t line)
{
    size_t length;
    const char *start = file_text_line(text, line, &length);
    return (struct span){start, start + length};
}

static bool has_line(const struct file_text *text, uint32_t line)
{
    return line >= 1 && line <= text->line_starts.count;
}

static const char *find_in(struct span span, const char *text)
{
    return memmem(span.start, (size_t)(span.end - span.start), text, strlen(text));
}

/* Blanks that only line a declaration up with its neighbours become one. */
static char *without_padding(char *text)
{
    char *out = text;
    for (const char *in = text; *in;) {
        size_t blanks = strspn(in, " \t");
        bool is_padding = blanks && out > text && out[-1] != '\n';
        size_t length = blanks ? blanks : 1;
        memmove(out, is_padding ? " " : in, is_padding ? 1 : length);
        out += is_padding ? 1 : length;
        in += length;
    }
    *out = '\0';
    return text;
}

static const char *declaration_of(struct arena *arena, const struct file_text *text,
                                  const struct site_definition *definition)
{
    uint32_t first =
        has_line(text, definition->first_line) ? definition->first_line : definition->line;
    uint32_t last =
        has_line(text, definition->last_line) ? definition->last_line : definition->line;
    if (!has_line(text, first) || !has_line(text, last) || last < first)
        return NULL;
    struct span span = {line_of(text, first).start, line_of(text, last).end};
    if (span.end - span.start > DECLARATION_LIMIT)
        span.end = span.start + DECLARATION_LIMIT + 1;
    const char *brace = definition->kind == KIND_MACRO ? NULL : find_in(span, "{");
    bool has_body = brace && (first < last || definition->kind == KIND_FUNCTION);
    return without_padding(
        excerpt(arena, span.start, has_body ? brace : span.end, DECLARATION_LIMIT));
}

/* The comment that has the lines above a definition to itself. */
static const char *comment_above(struct arena *arena, const struct file_text *text, uint32_t line)
{
    if (!has_line(text, line - 1))
        return NULL;
    struct span last = line_of(text, line - 1);
    if (last.end - last.start < 2 || memcmp(last.end - 2, "*/", 2) != 0)
        return NULL;
    for (uint32_t above = line - 1; above >= 1 && line - above < COMMENT_LINE_LIMIT; above--) {
        struct span span = line_of(text, above);
        const char *start = find_in(span, "/*");
        if (start)
            return span.start + strspn(span.start, " \t") == start
                       ? excerpt(arena, start, last.end, COMMENT_LIMIT)
                       : NULL;
    }
    return NULL;
}

static void read_mentions(struct writer *writer, struct open_file *open)
{
    struct site_file *file = open->file;
    struct site_use use = {.file = file};
    reference_row_vec references = db_references_in_file(writer->db, file->id, &writer->scratch);
    VEC_EACH (row, &references) {
        struct mention mention = {catalog_symbol(writer->catalog, row->symbol_id), row->line,
                                  row->column, row->is_implied};
        if (!mention.symbol)
            continue;
        VEC_PUSH_IN(&writer->scratch, &open->mentions, mention);
        if (use.line != mention.line || !use.text) {
            struct span line = line_of(open->text, mention.line);
            use.text = excerpt(&writer->lasting, line.start, line.end, USE_TEXT_LIMIT);
        }
        use.symbol = mention.symbol;
        use.line = mention.line;
        use.role = row->role;
        use.function = catalog_symbol(writer->catalog, row->function_id);
        VEC_PUSH(&file->uses, use);
    }
}

void write_file(struct writer *writer, struct site_file *file)
{
    if (!file->page)
        return;
    struct open_file open = {file, file_text_load(writer->db, file->id, &writer->scratch)};
    VEC_EACH (each, &file->definitions) {
        struct site_definition *definition = *each;
        definition->declaration = declaration_of(&writer->lasting, open.text, definition);
        definition->comment = comment_above(&writer->lasting, open.text, definition->first_line);
    }
    file->text_hash = hash_bytes(0, open.text->text, open.text->length);
    hash_lines(file, open.text);
    read_mentions(writer, &open);
    write_call_data(writer, &open);
    write_source_page(writer, &open);
    map_free(&open.calls);
}
