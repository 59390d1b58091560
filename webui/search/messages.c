/* data/messages/N.js: the strings that `explain` knows, each under its two rarest words. A line of
 * a log loads the shards of its words, and so meets every format that can have printed it. */
#include <ctype.h>
#include <string.h>

#include "query/format_match.h"
#include "query/formats.h"
#include "webui/search/search.h"

enum {
    LEAST_LETTERS = 3,
    WORDS_OF_FORMAT = 2,
};

typedef VEC(const struct format *) format_list;

/* Runs of letters, in lower case. One that touches a conversion may be printed as part of a longer
 * one, and counts only if there is no other. */
static string_vec words_of(const char *format, struct arena *arena)
{
    string_vec clear = {0}, touching = {0};
    const char *conversion_end = NULL;
    while (*format) {
        size_t length = 0;
        while (isalpha((unsigned char)format[length]))
            length++;
        if (length >= LEAST_LETTERS) {
            char *word = arena_strndup(arena, format, length);
            for (char *letter = word; *letter; letter++)
                *letter = (char)tolower((unsigned char)*letter);
            VEC_PUSH_IN(arena,
                        format == conversion_end || format[length] == '%' ? &touching : &clear,
                        word);
        }
        if (*format == '%') {
            skip_conversion(&format);
            conversion_end = format;
        } else {
            format += length ? length : 1;
        }
    }
    return clear.count ? clear : touching;
}

/* Takes it out of the list. */
static const char *take_rarest(string_vec *words, const struct strmap *counts)
{
    const char **rarest = words->items;
    VEC_EACH (word, words)
        if (strmap_find(counts, *word)->number < strmap_find(counts, *rarest)->number)
            rarest = word;
    const char *taken = *rarest;
    *rarest = words->items[--words->count];
    return taken;
}

static format_list *deal_out(const format_vec *formats, uint32_t shard_count, struct arena *arena)
{
    format_list *shards = ARENA_ARRAY(arena, format_list, shard_count);
    string_vec *words = ARENA_ARRAY(arena, string_vec, formats->count);
    struct strmap counts = {0};
    for (size_t i = 0; i < formats->count; i++) {
        const struct format *format = &formats->items[i];
        if (format->use != FORMAT_VALUE || strchr(format->text, ' '))
            words[i] = words_of(format->text, arena);
        VEC_EACH (word, &words[i])
            strmap_entry(&counts, *word)->number++;
    }
    for (size_t i = 0; i < formats->count; i++)
        for (int round = 0; round < WORDS_OF_FORMAT && words[i].count; round++) {
            format_list *shard = &shards[shard_of(take_rarest(&words[i], &counts), shard_count)];
            if (!shard->count || VEC_LAST(shard) != &formats->items[i])
                VEC_PUSH_IN(arena, shard, &formats->items[i]);
        }
    strmap_free(&counts);
    return shards;
}

/* [format, file, line, function, whether it ends its line] */
static void write_format(struct json_writer *json, const struct catalog *catalog,
                         const struct format *format)
{
    const struct site_file *file = catalog_file(catalog, format->place.file->id);
    if (!file)
        return;
    jw_array(json, NULL);
    jw_string(json, NULL, format->text);
    jw_string(json, NULL, file->key);
    jw_int(json, NULL, format->place.line);
    write_symbol_key(json, NULL, function_around_line(file, format->place.line));
    jw_int(json, NULL, format->use == FORMAT_LINE);
    jw_end(json);
}

void write_message_index(struct writer *writer)
{
    const uint32_t count = writer->catalog->shards.messages;
    const format_vec formats = query_formats(writer->query);
    const format_list *shards = deal_out(&formats, count, &writer->scratch);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = arena_printf(&writer->scratch, "messages/%u", i);
        struct json_writer json = data_begin(&writer->buffer, name);
        jw_array(&json, NULL);
        VEC_EACH (format, &shards[i])
            write_format(&json, writer->catalog, *format);
        jw_end(&json);
        data_end(writer->output, &writer->buffer, name);
    }
}
