#include "query/text.h"

#include <ctype.h>
#include <string.h>

#include "db/file_text.h"

const char *query_line(struct query *query, const struct place *place)
{
    return file_line(query->db, place->file->id, place->line, &query->arena);
}

const char *query_text_from(struct query *query, const struct place *place, uint32_t last)
{
    struct strbuf text = {0};
    const char *first = query_line(query, place);

    strbuf_puts(&text, first + strnlen(first, place->column ? place->column - 1 : 0));
    for (struct place next = {place->file, place->line + 1, 1}; next.line <= last; next.line++)
        strbuf_printf(&text, "\n%s", query_line(query, &next));
    return strbuf_finish(&text, &query->arena);
}

const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}
