#include "lsp/framing.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char LENGTH_FIELD[] = "Content-Length:";

enum {
    FIELD_LENGTH = sizeof LENGTH_FIELD - 1,
    LENGTH_LINE_LIMIT = 64,
    HEADER_SIZE_LIMIT = 8 << 10,
};

/* Whether the line, without its newline, is just a Content-Length. Any over the limit is the same.
 */
static bool read_length(const char *line, const char *end, size_t *length)
{
    if (end - line < FIELD_LENGTH || end - line > LENGTH_LINE_LIMIT ||
        strncasecmp(line, LENGTH_FIELD, FIELD_LENGTH) != 0)
        return false;
    for (line += FIELD_LENGTH; line < end && isblank((unsigned char)*line);)
        line++;
    const char *digits = line;
    for (*length = 0; line < end && isdigit((unsigned char)*line); line++)
        if (*length <= BODY_SIZE_LIMIT)
            *length = *length * 10 + (size_t)(*line - '0');
    bool has_digits = line > digits;
    while (line < end && isspace((unsigned char)*line))
        line++;
    return has_digits && line == end;
}

/* The first Content-Length that begins at or after `first`, and whose line ends from `from` on. */
static const char *find_header(const char *first, const char *from, const char *end)
{
    size_t length;

    for (const char *newline; (newline = memchr(from, '\n', end - from)); from = newline + 1) {
        const char *line = newline;
        while (line > first && newline - line < LENGTH_LINE_LIMIT && line[-1] != '\n')
            line--;
        for (; line < newline; line++)
            if (read_length(line, newline, &length))
                return line;
    }
    return NULL;
}

static size_t skip_to_header(struct framer *framer, const char *input, size_t length)
{
    const char *header = find_header(input, input, input + length);

    framer->is_lost = !header;
    if (header)
        return header - input;
    return length > LENGTH_LINE_LIMIT ? length - LENGTH_LINE_LIMIT : 0;
}

static size_t lose(struct framer *framer, struct frame *frame, const char *fault)
{
    *framer = (struct framer){.is_lost = true};
    frame->fault = fault;
    return 1;
}

static bool is_field(const char *line, const char *end)
{
    const char *name = line;

    while (line < end && (isalnum((unsigned char)*line) || *line == '-'))
        line++;
    return line > name && line < end && *line == ':';
}

static size_t take_body(struct framer *framer, const char *input, size_t available,
                        size_t header_size, size_t length, struct frame *frame)
{
    const char *body = input + header_size;
    size_t end = available - header_size < length ? available : header_size + length;
    const char *next =
        find_header(body, framer->searched ? input + framer->searched : body, input + end);

    framer->searched = 0;
    if (next) {
        frame->fault = "the body is shorter than its Content-Length";
        return next - input;
    }
    if (end < header_size + length) {
        framer->searched = end;
        return 0;
    }
    *frame = (struct frame){body, length};
    return end;
}

size_t framer_next(struct framer *framer, const char *input, size_t length, struct frame *frame)
{
    *frame = (struct frame){0};
    size_t skipped = framer->is_lost ? skip_to_header(framer, input, length) : 0;
    if (skipped || framer->is_lost)
        return skipped;

    const char *line = input,
               *end = input + (length < HEADER_SIZE_LIMIT ? length : HEADER_SIZE_LIMIT);
    size_t body_length = 0, given;
    bool has_length = false;
    for (const char *newline; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
        bool is_empty = newline - line == (*line == '\r');
        size_t header_size = newline + 1 - input;
        if (is_empty && line == input)
            return header_size;
        if (is_empty && !has_length)
            return lose(framer, frame, "the header has no valid Content-Length");
        if (is_empty && body_length > BODY_SIZE_LIMIT)
            return lose(framer, frame, "the message is larger than 128 MB");
        if (is_empty)
            return take_body(framer, input, length, header_size, body_length, frame);
        if (!is_field(line, newline))
            return lose(framer, frame, "a line of the header is not 'Name: value'");
        if (read_length(line, newline, &given)) {
            has_length = true;
            body_length = given;
        }
    }
    return length < HEADER_SIZE_LIMIT ? 0 : lose(framer, frame, "the header is larger than 8 KB");
}

void frame_append(struct strbuf *output, const char *body, size_t length)
{
    strbuf_printf(output, "%s %zu\r\n\r\n", LENGTH_FIELD, length);
    strbuf_add(output, body, length);
}
