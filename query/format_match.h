/* Whether a printf format can print the end of a message, and with which values. The format is one
 * line, with its escapes decoded. */
#ifndef QUERY_FORMAT_MATCH_H
#define QUERY_FORMAT_MATCH_H

#include "base/vec.h"

enum {
    MESSAGE_LIMIT = 4096 /* bytes; the rest of a longer message is ignored */
};

/* Moves past the conversion at `*format`; returns the bytes that it prints, or NULL for any. */
const char *skip_conversion(const char **format);

/* How many bytes of `message` the format spells out; 0 if it cannot print it. */
unsigned format_score(const char *format, const char *message);

struct printed_number {
    unsigned argument; /* from 0, after the format */
    int64_t value;
};

typedef VEC(struct printed_number) printed_number_vec;

/* The integers that it printed. A conversion like "%\1" stands for a macro, and takes no argument.
 */
printed_number_vec format_numbers(const char *format, const char *message, struct arena *arena);

#endif
