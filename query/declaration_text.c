#include "query/declaration_text.h"

#include <string.h>

#include "query/calls.h"
#include "query/locals.h"
#include "query/text.h"

enum {
    DECLARATION_LINES = 16,
    COMMENT_LINES = 150,
    LONGEST_LINE = 400,
};

static const char *line_of(struct query *query, const struct query_file *file, uint32_t line)
{
    return query_line(query, &(struct place){file, line});
}

/* Without the indentation of the first. */
static char *lines_of(struct query *query, const struct query_file *file, uint32_t first,
                      uint32_t last)
{
    struct strbuf text = {0};
    const char *margin = line_of(query, file, first);
    size_t margin_width = strspn(margin, " \t");

    for (uint32_t number = first; number <= last; number++) {
        const char *line = line_of(query, file, number);
        line += strncmp(line, margin, margin_width) == 0 ? margin_width : 0;
        size_t length = strnlen(line, LONGEST_LINE);
        while (((unsigned char)line[length] & 0xc0) == 0x80)
            length--;
        strbuf_printf(&text, "%s%.*s%s", number > first ? "\n" : "", (int)length, line,
                      line[length] ? "..." : "");
    }
    return strbuf_finish(&text, &query->arena);
}

static bool is_parameter(const struct definition *definition)
{
    return definition->symbol->local && definition->symbol->local->kind == LOCAL_PARAMETER;
}

/* From the comma or parenthesis before its name to the one after it, within its line. */
static const char *parameter_text(struct query *query, const struct place *place)
{
    const char *line = query_line(query, place);
    const char *name = line + strnlen(line, place->column - 1), *start = name, *end = name;
    int depth = 0, open = 0;

    for (; start > line; start--) {
        bool is_own = start[-1] == '(' && *start == '*';
        if (!depth && (start[-1] == ',' || (start[-1] == '(' && !is_own)))
            break;
        if (!depth && is_own)
            open++;
        else
            depth += (start[-1] == ')') - (start[-1] == '(');
    }
    for (; *end && (open || (*end != ',' && *end != ')')); end++)
        open += (*end == '(') - (*end == ')');
    start = skip_blanks(start);
    return arena_strndup(&query->arena, start, end > start ? end - start : 0);
}

/* False if no body begins in the text. */
static bool cut_body(char *text)
{
    struct lexer lexer = lexer_of(text, strlen(text));
    char *end = text;

    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        if (token_is(&token, "{")) {
            *end = '\0';
            return true;
        }
        end = text + (token.text - text) + token.length;
    }
    return false;
}

const char *declaration_text(struct query *query, const struct definition *definition)
{
    if (is_parameter(definition))
        return parameter_text(query, &definition->place);

    uint32_t first = definition->first_line, last = definition->last_line;
    bool is_cut = last - first >= DECLARATION_LINES;
    char *text = lines_of(query, definition->place.file, first,
                          is_cut ? first + DECLARATION_LINES - 2 : last);
    if (definition->kind == KIND_FUNCTION && cut_body(text))
        return text;
    return is_cut ? arena_printf(&query->arena, "%s\n...", text) : text;
}

static bool ends_comment(const char *line)
{
    const char *end = strstr(line, "*/");

    return end && !*skip_blanks(end + 2);
}

/* One that follows code on its line belongs to that code. */
static const char *comment_above(struct query *query, const struct definition *definition)
{
    const struct query_file *file = definition->place.file;
    uint32_t last = definition->first_line - 1, first = last + 1;
    uint32_t limit = last > COMMENT_LINES ? last - COMMENT_LINES : 0;

    while (first - 1 > limit && starts_with(skip_blanks(line_of(query, file, first - 1)), "//"))
        first--;
    if (first <= last)
        return lines_of(query, file, first, last);
    if (!last || !ends_comment(line_of(query, file, last)))
        return NULL;
    for (first = last; first > limit; first--) {
        const char *line = skip_blanks(line_of(query, file, first));
        if (strstr(line, "/*"))
            return starts_with(line, "/*") ? lines_of(query, file, first, last) : NULL;
    }
    return NULL;
}

/* From "@name:" up to the next entry or an empty line, as a comment of its own. */
static const char *entry_in(struct arena *arena, const char *comment, const char *name)
{
    const char *line = strstr(comment, arena_printf(arena, "@%s:", name));
    struct strbuf entry = {0};

    if (!line)
        return NULL;
    strbuf_puts(&entry, "/*");
    do {
        size_t length = strcspn(line, "\n");
        const char *end = memmem(line, length, "*/", 2);
        strbuf_printf(&entry, "%s %.*s", entry.length > 2 ? "\n *" : "",
                      (int)(end ? (size_t)(end - line) : length), line);
        line += length + (line[length] == '\n');
        line += strspn(line, " \t*");
    } while (*line && !strchr("@\n/", *line));
    strbuf_puts(&entry, " */");
    return strbuf_finish(&entry, arena);
}

static const char *comment_on_owner(struct query *query, const struct symbol *symbol)
{
    const struct symbol *owner = query_symbol(query, symbol->owner_id);
    const struct definition *definition = owner ? main_definition(query, owner) : NULL;
    const char *comment = definition ? comment_on(query, definition) : NULL;

    return comment ? entry_in(&query->arena, comment, symbol->name) : NULL;
}

const char *comment_on(struct query *query, const struct definition *definition)
{
    const struct symbol *symbol = definition->symbol;
    const struct symbol *owner = query_symbol(query, symbol->owner_id);

    if (is_parameter(definition))
        return comment_on_owner(query, symbol);
    /* On its owner's first line, the comment above is the owner's. */
    const struct definition *around = owner ? main_definition(query, owner) : NULL;
    const char *comment = around && around->first_line == definition->first_line
                              ? NULL
                              : comment_above(query, definition);
    if (comment || symbol->local)
        return comment;
    if (symbol->kind == KIND_MEMBER || symbol->kind == KIND_ENUMERATOR)
        return comment_on_owner(query, symbol);

    const struct symbol *declared =
        symbol->kind == KIND_FUNCTION ? public_name_of(query, symbol) : NULL;
    definition_vec all = query_definitions(query, &(symbol_vec){declared ? &declared : &symbol, 1});
    VEC_EACH (other, &all)
        if (!comment && other->kind == KIND_PROTOTYPE)
            comment = comment_above(query, other);
    return comment;
}
