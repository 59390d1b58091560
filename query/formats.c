/* Only lines with a quote are lexed. */
#include "query/formats.h"

#include <ctype.h>
#include <string.h>

#include "base/lexer.h"
#include "db/file_text.h"

enum {
    LOOK_BACK = 300 /* bytes, for the bracket around a string */
};

struct hunt {
    struct query *query;
    struct arena file_text;
    struct strbuf format;
    bool is_argument, is_continued;
    format_vec found;
};

void add_logged_byte(struct strbuf *text, char byte)
{
    if (!isspace((unsigned char)byte))
        strbuf_putc(text, byte);
    else if (text->length && text->data[text->length - 1] != ' ')
        strbuf_putc(text, ' ');
}

void trim_blank(struct strbuf *text)
{
    if (text->length && text->data[text->length - 1] == ' ')
        strbuf_truncate(text, text->length - 1);
}

static void add_format(struct hunt *hunt, const struct place *place, bool ends_line)
{
    trim_blank(&hunt->format);
    const char *text = strbuf_text(&hunt->format);
    enum format_use use = hunt->is_argument || strchr(text, '%') ? FORMAT_ARGUMENT : FORMAT_VALUE;

    if (*text)
        VEC_PUSH_IN(&hunt->query->arena, &hunt->found,
                    (struct format){*place, arena_strdup(&hunt->query->arena, text),
                                    ends_line ? FORMAT_LINE : use, hunt->is_continued});
    hunt->is_continued |= strchr(text, '%') != NULL;
    strbuf_truncate(&hunt->format, 0);
}

static bool is_in_parentheses(const char *start, const char *at)
{
    int depth = 0;

    for (const char *end = at - start > LOOK_BACK ? at - LOOK_BACK : start; at > end;) {
        char byte = *--at;

        depth += (byte == ')') - (byte == '(');
        if (depth < 0 || byte == ';' || byte == '{' || byte == '}')
            break;
    }
    return depth < 0;
}

static void add_literal(struct hunt *hunt, const struct token *token, const struct place *place)
{
    const char *end = token->text + token->length - 1;
    const char *next = memchr(token->text, '"', token->length);

    for (next = next ? next + 1 : end; next < end; next++) {
        if (*next != '\\')
            add_logged_byte(&hunt->format, *next);
        else if (*++next == 'n')
            add_format(hunt, place, true);
        else if (*next != '\n')
            add_logged_byte(&hunt->format, *next == 't' || *next == 'r' ? ' ' : *next);
    }
}

/* Reads the strings that the compiler would join to `token`. A macro between them, like PRIx64 or
 * DRV_NAME, can print anything. Returns the token after them. */
static struct token read_format(struct hunt *hunt, struct lexer *lexer, struct token token,
                                const struct place *place)
{
    for (; token.kind == TOKEN_STRING || token.kind == TOKEN_NAME; token = lexer_next_code(lexer)) {
        if (token.kind == TOKEN_STRING) {
            add_literal(hunt, &token, place);
            continue;
        }
        const char *text = strbuf_text(&hunt->format), *percent = strrchr(text, '%');
        bool is_open = percent && !percent[1 + strspn(percent + 1, "-+ #0123456789.")];
        strbuf_puts(&hunt->format, is_open ? "s" : "%\1");
    }
    add_format(hunt, place, false);
    return token;
}

static void search_file(struct hunt *hunt, const struct query_file *file)
{
    const struct file_text *text = file_text_load(hunt->query->db, file->id, &hunt->file_text);
    const char *next = text->text, *end = next + text->length;
    uint32_t line = 0;

    while ((next = memchr(next, '"', (size_t)(end - next)))) {
        while (line < text->line_starts.count && text->text + text->line_starts.items[line] <= next)
            line++;
        const char *start = text->text + text->line_starts.items[line - 1];
        struct lexer lexer = lexer_of(start, (size_t)(end - start));
        struct token token = lexer_next_code(&lexer);
        bool is_comment = token_is(&token, "*") && token.text[1] == ' ';
        const char *read_to = next + 1;
        for (uint32_t last = 1; token.kind != TOKEN_END && token.line <= last;) {
            struct place place = {file, line + token.line - 1, token.column};
            bool is_format = token.kind == TOKEN_STRING && !is_comment;
            if (token.text + token.length > read_to)
                read_to = token.text + token.length;
            hunt->is_argument = is_format && is_in_parentheses(text->text, token.text);
            hunt->is_continued = false;
            token = is_format ? read_format(hunt, &lexer, token, &place) : lexer_next_code(&lexer);
            if (is_format)
                last = token.line;
        }
        next = read_to;
    }
}

format_vec query_formats(struct query *query)
{
    struct hunt hunt = {.query = query};
    const query_file_vec files = query_files(query);

    VEC_EACH (file, &files) {
        arena_reset(&hunt.file_text);
        if (!(*file)->is_system)
            search_file(&hunt, *file);
    }
    arena_free(&hunt.file_text);
    strbuf_free(&hunt.format);
    return hunt.found;
}
