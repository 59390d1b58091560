/* From a line of a log to the format string that printed it. */
#ifndef QUERY_MESSAGES_H
#define QUERY_MESSAGES_H

#include "query/symbols.h"

enum {
    MESSAGE_LIMIT = 4096 /* bytes; the rest of a longer message is ignored */
};

struct message_source {
    struct place place;            /* of the string */
    const struct symbol *function; /* around it, or NULL */
    const char *format;
    unsigned score;  /* the bytes of the message that the format spells out */
    bool is_partial; /* the message is only a part of what it prints */
};

typedef VEC(struct message_source) message_source_vec;

/* The strings in selected files that explain most of `message`, by place. What a logger puts
 * before a format (a time, a device, a function's name) may be left in. */
message_source_vec query_message(struct query *query, const char *message);

/* How many bytes of `message` the printf format spells out, if it can print the end of it; else 0.
 * The format is one line, with its escapes decoded. */
unsigned format_score(const char *format, const char *message);

#endif
