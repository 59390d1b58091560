/* Writes JSON as it goes, to a stream or into a buffer.
 *
 *     struct json_writer json = {.stream = stdout};
 *     jw_object(&json, NULL);
 *     jw_string(&json, "path", path);
 *     jw_array(&json, "lines");
 *     jw_int(&json, NULL, 7);
 *     jw_end(&json);
 *     jw_end(&json);
 *
 * `key` is NULL at the top and inside an array. On a stream, each value at the top ends its line,
 * which gives JSON Lines. The output is valid UTF-8 whatever the input: a stray byte is read as
 * Latin-1. A writer holds no memory; write errors stay with the stream. */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include <stdint.h>
#include <stdio.h>

#include "base/strbuf.h"
#include "base/vec.h"

struct json_writer {
    FILE *stream;          /* set this, */
    struct strbuf *buffer; /* or this */
    unsigned indent;       /* spaces for each level; 0 keeps a value on one line */
    bool for_script;       /* escape `<`, so that the text may stand inside a <script> element */

    unsigned depth;  /* at most 64 */
    uint64_t arrays; /* a bit for each open level */
    bool needs_comma;
};

void jw_object(struct json_writer *json, const char *key);
void jw_array(struct json_writer *json, const char *key);
/* Closes the innermost object or array. */
void jw_end(struct json_writer *json);

/* A NULL `text` gives null. */
void jw_string(struct json_writer *json, const char *key, const char *text);
void jw_text(struct json_writer *json, const char *key, const char *text, size_t length);
void jw_strings(struct json_writer *json, const char *key, const string_vec *texts);
void jw_int(struct json_writer *json, const char *key, int64_t number);
/* What is not finite gives null. */
void jw_double(struct json_writer *json, const char *key, double number);
void jw_bool(struct json_writer *json, const char *key, bool value);
void jw_null(struct json_writer *json, const char *key);

#endif
