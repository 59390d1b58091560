/* Every string of the index that may be printed. */
#ifndef QUERY_FORMATS_H
#define QUERY_FORMATS_H

#include "base/strbuf.h"
#include "query/query.h"

enum format_use {
    FORMAT_VALUE,    /* a table's or a variable's text, which some %s prints */
    FORMAT_ARGUMENT, /* of a call, or a text with conversions */
    FORMAT_LINE,     /* it ends with a newline */
};

/* One line of a string. A macro within it is the conversion "%\1". */
struct format {
    struct place place;
    const char *text;
    enum format_use use;
    bool is_continued; /* an earlier line of the string took some of the arguments */
};

typedef VEC(struct format) format_vec;

/* Those of the selected files, by place. It reads all their text. */
format_vec query_formats(struct query *query);

/* Runs of white space become one blank, as they often have in a pasted log. */
void add_logged_byte(struct strbuf *text, char byte);
void trim_blank(struct strbuf *text);

#endif
