/* Myers's greedy difference, on what is left between a common head and tail. It takes time for
 * lines times differences, and memory for the square of the differences; so beyond a limit, all of
 * that middle counts as changed. */
#include "lsp/alignment.h"

#include <string.h>

#include "query/text.h"

enum {
    MOST_DIFFERENCES = 1000,
    LONGEST_HUNK = 200, /* in which names are counted */
};

/* Lines from `first` up to `end`. */
struct hunk {
    int32_t first, end;
};

static bool are_same(const struct alignment *alignment, int32_t indexed, int32_t edited)
{
    struct line a = alignment->lines[SIDE_INDEXED].items[indexed];
    struct line b = alignment->lines[SIDE_EDITED].items[edited];

    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static void pair(struct alignment *alignment, int32_t indexed, int32_t edited)
{
    alignment->twins[SIDE_INDEXED][indexed] = edited;
    alignment->twins[SIDE_EDITED][edited] = indexed;
}

/* Round `d` keeps, for each diagonal k = x - y from -d to d, the furthest x that d differences
 * reach. */
static int32_t *round_of(int32_t *rounds, int32_t d)
{
    return rounds + (d * d + d);
}

/* Where round `d` enters diagonal `k`, and from which. */
static int32_t enter(int32_t *rounds, int32_t d, int32_t k, int32_t *from)
{
    *from = k;
    if (!d)
        return 0;
    const int32_t *last = round_of(rounds, d - 1);
    bool inserts = k == -d || (k != d && last[k - 1] < last[k + 1]);
    *from = inserts ? k + 1 : k - 1;
    return last[*from] + !inserts;
}

static void pair_path(struct alignment *alignment, int32_t head, int32_t *rounds, int32_t d,
                      int32_t k)
{
    for (int32_t from; d >= 0; d--, k = from)
        for (int32_t x = enter(rounds, d, k, &from); x < round_of(rounds, d)[k]; x++)
            pair(alignment, head + x, head + x - k);
}

static void align_middle(struct alignment *alignment, int32_t head, int32_t width, int32_t height)
{
    int32_t *rounds = NULL, from;

    for (int32_t d = 0; d <= MOST_DIFFERENCES; d++) {
        rounds = xrealloc(rounds, sizeof *rounds * (d + 1) * (d + 1));
        for (int32_t k = -d; k <= d; k += 2) {
            int32_t x = enter(rounds, d, k, &from);
            while (x < width && x - k < height && are_same(alignment, head + x, head + x - k))
                x++;
            round_of(rounds, d)[k] = x;
            if (x >= width && x - k >= height) {
                pair_path(alignment, head, rounds, d, k);
                free(rounds);
                return;
            }
        }
    }
    free(rounds);
}

struct alignment *align(line_vec indexed, line_vec edited, struct arena *arena)
{
    struct alignment *alignment = ARENA_NEW(arena, struct alignment);
    int32_t head = 0, width = (int32_t)indexed.count, height = (int32_t)edited.count;

    *alignment = (struct alignment){{indexed, edited}};
    for (enum side side = 0; side <= SIDE_EDITED; side++) {
        size_t size = sizeof(int32_t) * alignment->lines[side].count;
        alignment->twins[side] = memset(arena_alloc(arena, size), -1, size);
    }
    for (; head < width && head < height && are_same(alignment, head, head); head++)
        pair(alignment, head, head);
    while (head < width && head < height && are_same(alignment, width - 1, height - 1))
        pair(alignment, --width, --height);
    if (head < width && head < height)
        align_middle(alignment, head, width - head, height - head);
    return alignment;
}

/* The changed lines around `line`, and what stands for them on the other side. */
static struct hunk hunk_around(const struct alignment *alignment, enum side side, int32_t line,
                               struct hunk *other)
{
    const int32_t *twins = alignment->twins[side];
    int32_t count = (int32_t)alignment->lines[side].count;
    struct hunk hunk = {line, line};

    while (hunk.first > 0 && twins[hunk.first - 1] < 0)
        hunk.first--;
    while (hunk.end < count && twins[hunk.end] < 0)
        hunk.end++;
    other->first = hunk.first ? twins[hunk.first - 1] + 1 : 0;
    other->end = hunk.end < count ? twins[hunk.end] : (int32_t)alignment->lines[!side].count;
    return hunk;
}

size_t name_length_at(struct line line, size_t offset)
{
    size_t end = offset;

    if (offset >= line.length || (offset && is_name_byte(line.text[offset - 1]) &&
                                  !(offset == 3 && starts_with(line.text, "\xef\xbb\xbf"))))
        return 0;
    while (end < line.length && is_name_byte(line.text[end]))
        end++;
    return end - offset;
}

/* Moves `at` to the next place of the name in the hunk, which may be where it stands. */
static bool find_name(const line_vec *lines, struct hunk hunk, struct line name, struct point *at)
{
    for (; at->line < (uint32_t)hunk.end; at->line++, at->offset = 0) {
        struct line line = lines->items[at->line];
        for (; at->offset + name.length <= line.length; at->offset++)
            if (memcmp(line.text + at->offset, name.text, name.length) == 0 &&
                name_length_at(line, at->offset) == name.length)
                return true;
    }
    return false;
}

bool alignment_move(const struct alignment *alignment, enum side from, struct point *point)
{
    const line_vec *lines = &alignment->lines[from];

    if (point->line >= lines->count)
        return false;
    if (alignment->twins[from][point->line] >= 0) {
        point->line = alignment->twins[from][point->line];
        return true;
    }
    struct hunk other, own = hunk_around(alignment, from, (int32_t)point->line, &other);
    struct line line = lines->items[point->line];
    size_t length = name_length_at(line, point->offset);
    if (!length || own.end - own.first > LONGEST_HUNK || other.end - other.first > LONGEST_HUNK)
        return false;

    struct line name = {line.text + point->offset, length};
    struct point here = {own.first}, there = {other.first};
    for (; find_name(lines, own, name, &here) &&
           find_name(&alignment->lines[!from], other, name, &there);
         here.offset++, there.offset++)
        if (here.line == point->line && here.offset == point->offset) {
            *point = there;
            return true;
        }
    return false;
}

uint32_t alignment_near(const struct alignment *alignment, enum side from, uint32_t line)
{
    size_t count = alignment->lines[from].count;

    if (!count)
        return 0;
    line = line < count ? line : count - 1;
    if (alignment->twins[from][line] >= 0)
        return alignment->twins[from][line];
    struct hunk other, own = hunk_around(alignment, from, (int32_t)line, &other);
    int32_t near = other.first + (int32_t)line - own.first;
    near = near < other.end ? near : other.end - 1;
    return near > 0 ? near : 0;
}
