/* Only lines with a quote are lexed. A format is matched by keeping the set of positions in the
 * message that its beginning can reach, which costs at most their two lengths multiplied. */
#include "query/messages.h"

#include <ctype.h>
#include <string.h>

#include "base/lexer.h"
#include "db/file_text.h"

enum {
    /* Below this many letters a match is chance, unless it is a good part of the message. */
    CONVINCING_LETTERS = 12,
    LEAST_LETTERS = 4,
    LINE_SHARE = 8, /* an eighth */
    OTHER_SHARE = 2,
};

struct hunt {
    struct query *query;
    const char *message;
    struct arena file_text;
    struct strbuf format;
    message_source_vec found;
    unsigned best_rank;
};

/* Moves past the conversion at `*format`; returns the bytes that it prints, or NULL for any. */
static const char *skip_conversion(const char **format)
{
    const char *next = *format + 1;

    next += strspn(next, "-+ #0123456789.*'hlLzjtq");
    char letter = *next;
    next += letter != '\0';
    /* The kernel's %pI4, %pe and the like. */
    while (letter == 'p' && isalnum((unsigned char)*next))
        next++;
    *format = next;
    if (letter && strchr("diuo", letter))
        return "0123456789+- ";
    return letter == 'x' || letter == 'X' ? "0123456789abcdefABCDEFxX " : NULL;
}

static bool advance_by_byte(bool *reached, const char *message, size_t length, char byte)
{
    bool any = false;

    for (size_t at = length; at > 0; at--)
        any |= reached[at] = reached[at - 1] && message[at - 1] == byte;
    reached[0] = false;
    return any;
}

static void advance_by_conversion(bool *reached, const char *message, size_t length,
                                  const char *bytes)
{
    bool before = reached[0];

    reached[0] &= !bytes;
    for (size_t at = 1; at <= length; at++) {
        bool starts_here = reached[at];
        reached[at] = bytes ? before && strchr(bytes, message[at - 1]) : before || starts_here;
        before = starts_here || reached[at];
    }
}

unsigned format_score(const char *format, const char *message)
{
    size_t length = strnlen(message, MESSAGE_LIMIT);
    bool reached[MESSAGE_LIMIT + 1];
    unsigned score = 0;

    memset(reached, true, length + 1);
    while (*format) {
        if (*format == '%' && format[1] != '%') {
            advance_by_conversion(reached, message, length, skip_conversion(&format));
            continue;
        }
        format += *format == '%';
        if (!advance_by_byte(reached, message, length, *format++))
            return 0;
        score++;
    }
    return reached[length] ? score : 0;
}

/* Runs of white space become one blank, as they often have in a pasted log. */
static void add_byte(struct strbuf *text, char byte)
{
    if (!isspace((unsigned char)byte))
        strbuf_putc(text, byte);
    else if (text->length && text->data[text->length - 1] != ' ')
        strbuf_putc(text, ' ');
}

static void trim(struct strbuf *text)
{
    if (text->length && text->data[text->length - 1] == ' ')
        strbuf_truncate(text, text->length - 1);
}

static unsigned count_letters(const char *format)
{
    unsigned letters = 0;

    while (*format) {
        if (*format == '%')
            skip_conversion(&format);
        else
            letters += isalpha((unsigned char)*format++) != 0;
    }
    return letters;
}

/* A cheap test that turns nearly every format down. */
static bool first_word_occurs(const char *format, const char *message)
{
    while (*format && !isalpha((unsigned char)*format)) {
        if (*format == '%')
            skip_conversion(&format);
        else
            format++;
    }
    return *format && memmem(message, strlen(message), format, strcspn(format, "%"));
}

/* A string without a newline may be followed by more, as after perror(). It may also be no message
 * at all, so it needs more letters to count. */
static unsigned judge_as_format(struct hunt *hunt, bool ends_line)
{
    size_t length = hunt->format.length;

    if (!first_word_occurs(strbuf_text(&hunt->format), hunt->message))
        return 0;
    unsigned letters = count_letters(hunt->format.data);
    unsigned share = ends_line ? LINE_SHARE : OTHER_SHARE;
    if (letters < LEAST_LETTERS ||
        (letters < CONVINCING_LETTERS && share * letters < count_letters(hunt->message)))
        return 0;
    if (!ends_line)
        strbuf_puts(&hunt->format, "%s");
    unsigned score = format_score(hunt->format.data, hunt->message);
    strbuf_truncate(&hunt->format, length);
    return score;
}

/* A whole match ranks by its score. A message that is a piece of a format ranks above a whole
 * match that spells out less of it. */
static void judge_format(struct hunt *hunt, const struct place *place, bool ends_line)
{
    trim(&hunt->format);
    struct message_source source = {.place = *place, .score = judge_as_format(hunt, ends_line)};
    const char *format = strbuf_text(&hunt->format);

    if (!source.score && strstr(format, hunt->message)) {
        source.score = (unsigned)strlen(hunt->message);
        source.is_partial = true;
    }
    unsigned rank = 2 * source.score - source.is_partial;
    if (source.score && rank >= hunt->best_rank) {
        if (rank > hunt->best_rank)
            hunt->found.count = 0;
        hunt->best_rank = rank;
        source.format = arena_strdup(&hunt->query->arena, format);
        VEC_PUSH_IN(&hunt->query->arena, &hunt->found, source);
    }
    strbuf_truncate(&hunt->format, 0);
}

static void add_literal(struct hunt *hunt, const struct token *token, const struct place *place)
{
    const char *end = token->text + token->length - 1;
    const char *next = memchr(token->text, '"', token->length);

    for (next = next ? next + 1 : end; next < end; next++) {
        if (*next != '\\')
            add_byte(&hunt->format, *next);
        else if (*++next == 'n')
            judge_format(hunt, place, true);
        else if (*next != '\n')
            add_byte(&hunt->format, *next == 't' || *next == 'r' ? ' ' : *next);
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
        strbuf_puts(&hunt->format, is_open ? "s" : "%s");
    }
    judge_format(hunt, place, false);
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
            token = is_format ? read_format(hunt, &lexer, token, &place) : lexer_next_code(&lexer);
            if (is_format)
                last = token.line;
        }
        next = read_to;
    }
}

static const struct symbol *function_around(struct query *query, const struct place *place)
{
    definition_vec definitions = definitions_in_file(query, place->file);

    VEC_EACH (definition, &definitions)
        if (definition->kind == KIND_FUNCTION && definition->first_line <= place->line &&
            place->line <= definition->last_line)
            return definition->symbol;
    return NULL;
}

message_source_vec query_message(struct query *query, const char *message)
{
    struct hunt hunt = {.query = query};
    query_file_vec files = query_files(query);

    for (size_t i = 0; message[i] && hunt.format.length < MESSAGE_LIMIT; i++)
        add_byte(&hunt.format, message[i]);
    trim(&hunt.format);
    hunt.message = strbuf_finish(&hunt.format, &query->arena);

    VEC_EACH (file, &files) {
        arena_reset(&hunt.file_text);
        if (!(*file)->is_system)
            search_file(&hunt, *file);
    }
    arena_free(&hunt.file_text);

    VEC_EACH (source, &hunt.found)
        source->function = function_around(query, &source->place);
    strbuf_free(&hunt.format);
    return hunt.found;
}
