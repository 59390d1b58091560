#include <string.h>

#include "base/hash.h"
#include "query/review/topic.h"

enum {
    NAMES_SHOWN = 6,
    NAMES_WIDTH = 80,
    HALF_LINE = 50,
};

uint64_t function_key(const struct change *change)
{
    return hash_string(hash_string(0, change->function), change->place.file->path);
}

int64_t magnitude(size_t count)
{
    int64_t bits = 0;

    for (; count; count /= 2)
        bits++;
    return bits;
}

const char *review_code(struct arena *arena, const char *text)
{
    char *marked = arena_printf(arena, "%c%s%c", REVIEW_CODE, text, REVIEW_PROSE);

    for (unsigned char *c = (unsigned char *)marked + 1; c[1]; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* C1 controls, in UTF-8 */
            c[0] = c[1] = '?';
        else if (*c < ' ' || *c == 0x7f)
            *c = *c == '\t' ? ' ' : '?';
    }
    return marked;
}

const char *as_code(const struct entry *entry, const char *text)
{
    return review_code(entry->writer->arena, text);
}

/* At a blank if one is near, and never inside a character. */
static const char *boundary(const char *at, int step)
{
    for (int i = 0; i < HALF_LINE / 2; i++)
        if (at[step * i] == ' ')
            return at + step * i;
    while ((*at & 0xc0) == 0x80)
        at += step;
    return at;
}

const char *as_short_code(const struct entry *entry, const char *text)
{
    size_t length = strlen(text);

    if (entry->writer->is_whole || length <= 2 * HALF_LINE + strlen(" ... "))
        return as_code(entry, text);
    const char *end = boundary(text + HALF_LINE, -1),
               *rest = boundary(text + length - HALF_LINE, 1);

    return as_code(entry,
                   arena_printf(entry->writer->arena, "%.*s ...%s", (int)(end - text), text, rest));
}

const char *as_list(const struct entry *entry, const string_vec *names)
{
    struct strbuf text = {0};
    struct strmap seen = {0};
    size_t shown = 0;

    VEC_EACH (name, names) {
        bool is_full = shown == NAMES_SHOWN || (shown && text.length + strlen(*name) > NAMES_WIDTH);

        if (strmap_add(&seen, *name) && shown + 1 == seen.count &&
            (entry->writer->is_whole || !is_full))
            strbuf_printf(&text, "%s%s", shown++ ? ", " : "", as_code(entry, *name));
    }
    if (shown < seen.count)
        strbuf_printf(&text, " and %zu more", seen.count - shown);
    strmap_free(&seen);
    return shown ? strbuf_finish(&text, entry->writer->arena) : NULL;
}

const char *symbols_as_list(const struct entry *entry)
{
    string_vec names = {0};

    VEC_EACH (change, &entry->changes)
        VEC_PUSH_IN(entry->writer->arena, &names, (*change)->symbol);
    return as_list(entry, &names);
}

struct review_item item_at(const struct entry *entry, const struct change *change,
                           const char *format, ...)
{
    struct strbuf text = {0};
    va_list args;

    va_start(args, format);
    strbuf_vprintf(&text, format, args);
    va_end(args);
    return (struct review_item){strbuf_finish(&text, entry->writer->arena), change->place};
}

void item_note(const struct entry *entry, struct review_item *item, const char *label,
               const char *text)
{
    struct arena *arena = entry->writer->arena;

    if (text)
        VEC_PUSH_IN(arena, &item->notes, label ? arena_printf(arena, "%s: %s", label, text) : text);
}
