/* data/lines/N.js: every line of source by a hash of its text, so that a pasted one is found even
 * if it holds no name, as in a comment. A shard is one string of entries: the hash's upper 24 bits
 * and the line's number counted through all files, in digits of six bits. */
#include <ctype.h>

#include "webui/search/search.h"

enum {
    LEAST_BYTES = 8,
    DIGIT_BITS = 6,
    HASH_DIGITS = 4,
    LINE_DIGITS = 5,
};

/* Without white space, and without the punctuation at its ends: a diff's `+` or a comment's `*`.
 * assets/pasted.js does the same. */
static void put_essence(struct strbuf *out, const char *start, const char *end)
{
    while (start < end && !isalnum((unsigned char)*start) && *start != '_')
        start++;
    while (start < end && !isalnum((unsigned char)end[-1]) && end[-1] != '_')
        end--;
    strbuf_truncate(out, 0);
    strbuf_reserve(out, (size_t)(end - start));
    for (; start < end; start++)
        if ((unsigned char)*start > ' ')
            out->data[out->length++] = *start;
    out->data[out->length] = '\0';
}

void hash_lines(struct site_file *file, const struct file_text *text)
{
    struct strbuf essence = {0};
    for (uint32_t line = 1; line <= file->lines; line++) {
        size_t length;
        const char *start = file_text_line(text, line, &length);
        put_essence(&essence, start, start + length);
        if (essence.length >= LEAST_BYTES)
            VEC_PUSH(&file->hashed_lines, (struct hashed_line){browser_hash(essence.data), line});
    }
    strbuf_free(&essence);
}

static void spell(char *out, uint32_t number, int count)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
    for (; count--; number >>= DIGIT_BITS)
        out[count] = digits[number % (1U << DIGIT_BITS)];
}

void write_line_index(struct writer *writer)
{
    const uint32_t count = writer->catalog->shards.lines;
    struct strbuf *shards = ARENA_ARRAY(&writer->scratch, struct strbuf, count);
    VEC_EACH (file, &writer->catalog->files)
        VEC_EACH (line, &file->hashed_lines) {
            char entry[HASH_DIGITS + LINE_DIGITS];
            spell(entry, line->hash >> (32 - HASH_DIGITS * DIGIT_BITS), HASH_DIGITS);
            spell(entry + HASH_DIGITS, file->lines_before + line->line, LINE_DIGITS);
            strbuf_add(&shards[line->hash % count], entry, sizeof entry);
        }
    for (uint32_t i = 0; i < count; i++) {
        const char *name = arena_printf(&writer->scratch, "lines/%u", i);
        struct json_writer json = data_begin(&writer->buffer, name);
        jw_string(&json, NULL, strbuf_text(&shards[i]));
        data_end(writer->output, &writer->buffer, name);
        strbuf_free(&shards[i]);
    }
}
