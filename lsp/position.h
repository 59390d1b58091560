/* Positions as the protocol has them: lines count from 0, and characters from 0 in the units that
 * were agreed on. */
#ifndef LSP_POSITION_H
#define LSP_POSITION_H

#include <jansson.h>

#include "base/json_writer.h"

enum encoding {
    ENCODING_UTF16,
    ENCODING_UTF8,
    ENCODING_UTF32,
    ENCODING_COUNT
};

extern const char *const encoding_names[ENCODING_COUNT];

struct position {
    uint32_t line, character;
};

struct range {
    struct position start, end;
};

/* UTF-8, without the end of the line. */
struct line {
    const char *text;
    size_t length;
};

/* Both stop at the end of the line, and never inside a character. */
uint32_t characters_before(struct line line, size_t offset, enum encoding encoding);
size_t offset_of_character(struct line line, uint32_t character, enum encoding encoding);

/* False if `json`, which may be NULL, has another form. */
bool read_position(const json_t *json, struct position *position);
bool read_range(const json_t *json, struct range *range);

void write_position(struct json_writer *json, const char *key, struct position position);
void write_range(struct json_writer *json, const char *key, struct range range);

#endif
