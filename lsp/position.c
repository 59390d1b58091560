#include "lsp/position.h"

#include "base/source.h"

const char *const encoding_names[ENCODING_COUNT] = {"utf-16", "utf-8", "utf-32"};

/* Goes along the line for as long as it stays within both limits. */
static void walk(struct line line, enum encoding encoding, size_t *offset, uint32_t *character)
{
    size_t at = 0;
    uint32_t units = 0;

    while (at < line.length) {
        size_t bytes = (unsigned char)line.text[at] < 0x80
                           ? 1
                           : utf8_sequence_length(line.text + at, line.length - at);
        bytes += !bytes;
        uint32_t width =
            encoding == ENCODING_UTF8 ? bytes : 1U + (encoding == ENCODING_UTF16 && bytes == 4);
        if (at + bytes > *offset || units + width > *character)
            break;
        at += bytes;
        units += width;
    }
    *offset = at;
    *character = units;
}

uint32_t characters_before(struct line line, size_t offset, enum encoding encoding)
{
    uint32_t character = UINT32_MAX;

    walk(line, encoding, &offset, &character);
    return character;
}

size_t offset_of_character(struct line line, uint32_t character, enum encoding encoding)
{
    size_t offset = line.length;

    walk(line, encoding, &offset, &character);
    return offset;
}

static bool read_count(const json_t *object, const char *key, uint32_t *count)
{
    const json_t *json = json_object_get(object, key);
    json_int_t number = json_integer_value(json);

    *count = number < INT32_MAX ? (uint32_t)number : INT32_MAX;
    return json_is_integer(json) && number >= 0;
}

bool read_position(const json_t *json, struct position *position)
{
    return read_count(json, "line", &position->line) &&
           read_count(json, "character", &position->character);
}

bool read_range(const json_t *json, struct range *range)
{
    return read_position(json_object_get(json, "start"), &range->start) &&
           read_position(json_object_get(json, "end"), &range->end);
}

void write_position(struct json_writer *json, const char *key, struct position position)
{
    jw_object(json, key);
    jw_int(json, "line", position.line);
    jw_int(json, "character", position.character);
    jw_end(json);
}

void write_range(struct json_writer *json, const char *key, struct range range)
{
    jw_object(json, key);
    write_position(json, "start", range.start);
    write_position(json, "end", range.end);
    jw_end(json);
}
