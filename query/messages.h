/* From a line of a log to the format string that printed it. */
#ifndef QUERY_MESSAGES_H
#define QUERY_MESSAGES_H

#include "query/format_match.h"
#include "query/formats.h"
#include "query/symbols.h"

struct message_source {
    struct place place;            /* of the string */
    const struct symbol *function; /* around it, or NULL */
    const char *format;
    bool is_partial;            /* the message is only a part of what it prints */
    printed_number_vec numbers; /* what its conversions printed, if their arguments are known */
};

typedef VEC(struct message_source) message_source_vec;

/* The strings of the selected files, ready for many messages. It lives in the session's arena. */
NEVER_NULL struct message_index *message_index_load(struct query *query);

/* The strings that explain most of `message`, by place. What a logger puts before a format (a time,
 * a device, a function's name) may be left in, and helps to choose. With `is_whole`, the message is
 * known to be a whole line, from any program. */
message_source_vec query_message(struct message_index *index, const char *message, bool is_whole);

/* The kernel module or the program that a source file is built into; NULL if that is not known. */
const char *module_of_file(struct query *query, const struct query_file *file);

#endif
