#include "base/json_writer.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/source.h"

enum {
    MAX_DEPTH = 64,
    NUMBER_SIZE = 32
};

static void emit(struct json_writer *json, const char *bytes, size_t length)
{
    if (json->buffer)
        strbuf_add(json->buffer, bytes, length);
    else
        fwrite_unlocked(bytes, 1, length, json->stream);
}

static void emit_word(struct json_writer *json, const char *word)
{
    emit(json, word, strlen(word));
}

static void emit_escape(struct json_writer *json, unsigned char byte)
{
    static const char special[] = "\"\\\n\t", letters[] = "\"\\nt";
    const char *found = byte ? strchr(special, byte) : NULL;
    char escape[8];

    if (found)
        snprintf(escape, sizeof escape, "\\%c", letters[found - special]);
    else
        snprintf(escape, sizeof escape, "\\u%04x", byte);
    emit_word(json, escape);
}

/* The length of the character at `text` if it can stand as it is, else 0. */
static size_t plain_length(const struct json_writer *json, const char *text, size_t available)
{
    unsigned char byte = (unsigned char)*text;

    if (byte >= 0x80)
        return utf8_sequence_length(text, available);
    return byte >= ' ' && byte != '"' && byte != '\\' && !(byte == '<' && json->for_script);
}

static void emit_quoted(struct json_writer *json, const char *text, size_t length)
{
    size_t written = 0;

    emit_word(json, "\"");
    for (size_t at = 0; at < length;) {
        size_t plain = plain_length(json, text + at, length - at);
        if (plain) {
            at += plain;
            continue;
        }
        emit(json, text + written, at - written);
        emit_escape(json, (unsigned char)text[at]);
        written = ++at;
    }
    emit(json, text + written, length - written);
    emit_word(json, "\"");
}

static void break_line(struct json_writer *json)
{
    if (!json->indent)
        return;
    emit_word(json, "\n");
    for (unsigned column = 0; column < json->indent * json->depth; column++)
        emit_word(json, " ");
}

static void begin_value(struct json_writer *json, const char *key)
{
    if (json->needs_comma)
        emit_word(json, ",");
    if (json->depth)
        break_line(json);
    if (key) {
        emit_quoted(json, key, strlen(key));
        emit_word(json, json->indent ? ": " : ":");
    }
}

static void end_value(struct json_writer *json)
{
    json->needs_comma = json->depth > 0;
    if (!json->depth && !json->buffer)
        emit_word(json, "\n");
}

static void write_literal(struct json_writer *json, const char *key, const char *literal)
{
    begin_value(json, key);
    emit_word(json, literal);
    end_value(json);
}

static void open_level(struct json_writer *json, const char *key, bool is_array)
{
    assert(json->depth < MAX_DEPTH);
    begin_value(json, key);
    emit_word(json, is_array ? "[" : "{");
    json->arrays = json->arrays << 1 | is_array;
    json->depth++;
    json->needs_comma = false;
}

void jw_object(struct json_writer *json, const char *key)
{
    open_level(json, key, false);
}

void jw_array(struct json_writer *json, const char *key)
{
    open_level(json, key, true);
}

void jw_end(struct json_writer *json)
{
    assert(json->depth > 0);
    json->depth--;
    if (json->needs_comma)
        break_line(json);
    emit_word(json, json->arrays & 1 ? "]" : "}");
    json->arrays >>= 1;
    end_value(json);
}

void jw_string(struct json_writer *json, const char *key, const char *text)
{
    jw_text(json, key, text, text ? strlen(text) : 0);
}

void jw_text(struct json_writer *json, const char *key, const char *text, size_t length)
{
    begin_value(json, key);
    if (text)
        emit_quoted(json, text, length);
    else
        emit_word(json, "null");
    end_value(json);
}

void jw_int(struct json_writer *json, const char *key, int64_t number)
{
    char digits[NUMBER_SIZE];

    snprintf(digits, sizeof digits, "%" PRId64, number);
    write_literal(json, key, digits);
}

void jw_double(struct json_writer *json, const char *key, double number)
{
    char digits[NUMBER_SIZE];

    snprintf(digits, sizeof digits, "%.15g", number);
    write_literal(json, key, isfinite(number) ? digits : "null");
}

void jw_bool(struct json_writer *json, const char *key, bool value)
{
    write_literal(json, key, value ? "true" : "false");
}

void jw_null(struct json_writer *json, const char *key)
{
    write_literal(json, key, "null");
}

void jw_strings(struct json_writer *json, const char *key, const string_vec *texts)
{
    jw_array(json, key);
    VEC_EACH (text, texts)
        jw_string(json, NULL, *text);
    jw_end(json);
}
