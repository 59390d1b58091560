#include "db/ranges.h"

#include <string.h>

#include "base/strbuf.h"
#include "base/vec.h"

__extension__ typedef __int128 wide;

struct bound {
    wide value;
    const char *text;
    size_t length;
};

struct range {
    struct bound low, high;
};

typedef VEC(struct range) range_vec;

/* "s32min", "u8max" */
static wide limit_value(const char *text)
{
    char *end;
    unsigned long bits = strtoul(text + 1, &end, 10) - (text[0] == 's');
    wide size = (wide)1 << (bits > 64 ? 64 : bits);

    return starts_with(end, "min") ? -size : size - 1;
}

static bool read_bound(const char **next, struct bound *bound)
{
    const char *text = bound->text = *next;

    if (text[0] == '(') {
        bound->length = strcspn(text, ")");
        bound->length += text[bound->length] == ')';
        bound->value = strtoll(text + 1, NULL, 10);
    } else {
        bound->length = strcspn(text, "-,");
        bound->value = starts_with(text, "ptr_max")       ? (wide)UINT64_MAX - 4095
                       : text[0] == 's' || text[0] == 'u' ? limit_value(text)
                                                          : strtoull(text, NULL, 10);
    }
    *next += bound->length;
    return bound->length > 0;
}

static bool read_ranges(const char *next, range_vec *ranges, struct arena *arena)
{
    do {
        struct range range;

        if (!read_bound(&next, &range.low))
            return false;
        range.high = range.low;
        if (*next == '-') {
            next++;
            if (!read_bound(&next, &range.high))
                return false;
        }
        VEC_PUSH_IN(arena, ranges, range);
    } while (*next++ == ',');
    return true;
}

static int compare_ranges(const void *a, const void *b)
{
    return COMPARE(((const struct range *)a)->low.value, ((const struct range *)b)->low.value);
}

const char *ranges_union(const char *a, const char *b, struct arena *arena)
{
    range_vec ranges = {0};
    struct strbuf text = {0};

    if (!read_ranges(a, &ranges, arena) || !read_ranges(b, &ranges, arena))
        return NULL;
    VEC_SORT(&ranges, compare_ranges);
    for (size_t i = 0; i < ranges.count;) {
        struct range range = ranges.items[i];

        for (i++; i < ranges.count && ranges.items[i].low.value <= range.high.value + 1; i++)
            if (ranges.items[i].high.value > range.high.value)
                range.high = ranges.items[i].high;
        strbuf_printf(&text, "%s%.*s", text.length ? "," : "", (int)range.low.length,
                      range.low.text);
        if (range.high.value > range.low.value)
            strbuf_printf(&text, "-%.*s", (int)range.high.length, range.high.text);
    }
    return strbuf_finish(&text, arena);
}

size_t ranges_values(const char *text, int64_t *out, size_t room, struct arena *arena)
{
    range_vec ranges = {0};
    size_t count = 0;

    if (!read_ranges(text, &ranges, arena))
        return 0;
    VEC_EACH (range, &ranges)
        for (wide value = range->low.value; value <= range->high.value; value++) {
            if (count == room)
                return 0;
            out[count++] = (int64_t)value;
        }
    return count;
}
