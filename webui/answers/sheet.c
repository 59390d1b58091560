/* An answer is kept as lines of "DEPTH ROW". A sheet is {rows: [ROW...], answers: {TITLE: [DEPTH,
 * INDEX...]}}, since the answers for several providers have most rows in common. */
#include <string.h>

#include "webui/answers/inquiry.h"

struct json_writer begin_row(struct inquiry *inquiry, unsigned depth)
{
    strbuf_printf(&inquiry->rows, inquiry->rows.length ? "\n%u " : "%u ", depth);
    return (struct json_writer){.buffer = &inquiry->rows};
}

void write_place_in_row(struct inquiry *inquiry, struct json_writer *json, const char *key,
                        const struct place *place)
{
    const struct site_file *file =
        place->file ? catalog_file(inquiry->writer->catalog, place->file->id) : NULL;
    if (!file) {
        jw_null(json, key);
        return;
    }
    jw_array(json, key);
    jw_string(json, NULL, file->key);
    jw_int(json, NULL, place->line);
    jw_end(json);
}

static int64_t number_of_row(struct sheet *sheet, const char *row)
{
    struct strmap_entry *entry = strmap_entry(&sheet->numbers, row);
    if (!entry->number) {
        entry->number = (int64_t)sheet->numbers.count;
        strbuf_puts(&sheet->rows, entry->number > 1 ? "," : "");
        strbuf_puts(&sheet->rows, row);
    }
    return entry->number - 1;
}

void sheet_add(struct sheet *sheet, const char *title, const char *rows)
{
    if (!*rows)
        return;
    strbuf_puts(&sheet->answers, sheet->answers.length ? "," : "");
    jw_string(&(struct json_writer){.buffer = &sheet->answers}, NULL, title);
    strbuf_putc(&sheet->answers, ':');

    struct json_writer json = {.buffer = &sheet->answers};
    struct strbuf copy = {0};
    strbuf_puts(&copy, rows);
    jw_array(&json, NULL);
    for (char *rest = copy.data, *line; (line = strsep(&rest, "\n"));) {
        jw_int(&json, NULL, strtol(line, &line, 10));
        jw_int(&json, NULL, number_of_row(sheet, line + 1));
    }
    jw_end(&json);
    strbuf_free(&copy);
}

void sheet_write(struct sheet *sheet, struct writer *writer, const char *name)
{
    data_begin(&writer->buffer, name);
    strbuf_puts(&writer->buffer, "{\"rows\":[");
    strbuf_puts(&writer->buffer, strbuf_text(&sheet->rows));
    strbuf_puts(&writer->buffer, "],\"answers\":{");
    strbuf_puts(&writer->buffer, strbuf_text(&sheet->answers));
    strbuf_puts(&writer->buffer, "}}");
    data_end(writer->output, &writer->buffer, name);
    strmap_free(&sheet->numbers);
    strbuf_free(&sheet->rows);
    strbuf_free(&sheet->answers);
}
