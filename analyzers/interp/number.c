/* Sets as such: making, comparing, joining and printing them.
 *
 * Every set is kept tight: its spans are sorted and apart, their ends are members, and the known
 * bits include all that the spans imply. */
#include "analyzers/interp/number.h"

#include <inttypes.h>

#include "analyzers/interp/number_builder.h"

enum {
    FEW_FREE_BITS = 3 /* so few unknown bits that the members are listed one by one */
};

wide_int bits_as_integer(uint64_t bits, unsigned width, bool is_signed)
{
    bits &= width_mask(width);
    if (is_signed && bits >> (width - 1))
        return (wide_int)bits - ((wide_int)1 << width);
    return bits;
}

/* The highest set bit and all below it. */
static uint64_t smear(uint64_t bits)
{
    return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0;
}

/* Raises `*bits` to the next pattern that has `ones` and lacks `zeros`; false if there is none. */
static bool round_up(uint64_t *bits, uint64_t ones, uint64_t zeros, uint64_t mask)
{
    uint64_t wrong = smear((~*bits & ones) | (*bits & zeros));
    if (!wrong)
        return true;
    uint64_t raisable = ~*bits & ~zeros & mask & ~(wrong >> 1);
    if (!raisable)
        return false;
    uint64_t raised = raisable & -raisable;
    *bits = (*bits & ~(raised - 1)) | raised | (ones & (raised - 1));
    return true;
}

static bool trim_span(struct span *span, uint64_t ones, uint64_t zeros, uint64_t mask)
{
    uint64_t inverted_high = ~span->high & mask;
    if (!round_up(&span->low, ones, zeros, mask) || !round_up(&inverted_high, zeros, ones, mask))
        return false;
    span->high = ~inverted_high & mask;
    return span->low <= span->high;
}

static void derive_bits(struct number *number)
{
    uint64_t ones = width_mask(number->width);
    uint64_t zeros = ones;
    for (unsigned i = 0; i < number->count; i++) {
        uint64_t fixed = ~smear(number->spans[i].low ^ number->spans[i].high);
        ones &= number->spans[i].low & fixed;
        zeros &= ~number->spans[i].low & fixed;
    }
    number->ones |= ones;
    number->zeros |= zeros;
}

void builder_start(struct number_builder *builder, unsigned width)
{
    builder->width = width;
    builder->count = 0;
    builder->ones = builder->zeros = 0;
}

static void fill_narrowest_gap(struct number_builder *builder)
{
    struct span *spans = builder->spans;
    unsigned best = 1;
    for (unsigned i = 2; i < builder->count; i++)
        if (spans[i].low - spans[i - 1].high < spans[best].low - spans[best - 1].high)
            best = i;
    spans[best - 1].high = spans[best].high;
    for (builder->count--; best < builder->count; best++)
        spans[best] = spans[best + 1];
}

void builder_add_span(struct number_builder *builder, uint64_t low, uint64_t high)
{
    struct span *spans = builder->spans;
    unsigned first = builder->count;
    while (first && (spans[first - 1].high >= low || spans[first - 1].high + 1 == low))
        first--;
    unsigned end = first;
    for (; end < builder->count && (spans[end].low <= high || spans[end].low - 1 == high); end++) {
        low = spans[end].low < low ? spans[end].low : low;
        high = spans[end].high > high ? spans[end].high : high;
    }
    if (end == first)
        for (unsigned i = builder->count; i > first; i--)
            spans[i] = spans[i - 1];
    else
        for (unsigned i = end; i < builder->count; i++)
            spans[first + 1 + i - end] = spans[i];
    spans[first] = (struct span){low, high};
    builder->count = builder->count + 1 - (end - first);
    if (builder->count > NUMBER_MAX_SPANS)
        fill_narrowest_gap(builder);
}

void builder_add(struct number_builder *builder, wide_int low, wide_int high)
{
    uint64_t mask = width_mask(builder->width);
    if (low > high)
        return;
    uint64_t first = (uint64_t)low & mask;
    uint64_t last = (uint64_t)high & mask;
    if (high - low >= (wide_int)mask) {
        builder_add_span(builder, 0, mask);
    } else if (first <= last) {
        builder_add_span(builder, first, last);
    } else {
        builder_add_span(builder, 0, last);
        builder_add_span(builder, first, mask);
    }
}

/* Replaces the spans by the members themselves, which shows the gaps that the bits leave. */
static void list_members(struct number *number, uint64_t free_bits)
{
    struct number_builder members;
    builder_start(&members, number->width);
    uint64_t subset = 0;
    do {
        if (number_contains(number, number->ones | subset))
            builder_add_span(&members, number->ones | subset, number->ones | subset);
        subset = (subset - free_bits) & free_bits;
    } while (subset);
    number->count = (uint8_t)members.count;
    for (unsigned i = 0; i < members.count; i++)
        number->spans[i] = members.spans[i];
}

static bool has_few_bits(uint64_t bits)
{
    for (unsigned i = 0; i < FEW_FREE_BITS; i++)
        bits &= bits - 1;
    return !bits;
}

void builder_finish(const struct number_builder *builder, struct number *out)
{
    uint64_t mask = width_mask(builder->width);
    out->width = (uint8_t)builder->width;
    out->count = 0;
    out->ones = builder->ones & mask;
    out->zeros = builder->zeros & mask;
    bool has_bits = out->ones | out->zeros;
    for (unsigned i = 0; i < builder->count && !(out->ones & out->zeros); i++) {
        struct span span = builder->spans[i];
        if (!has_bits || trim_span(&span, out->ones, out->zeros, mask))
            out->spans[out->count++] = span;
    }
    derive_bits(out);
    uint64_t free_bits = mask & ~out->ones & ~out->zeros;
    if (has_bits && (free_bits & (free_bits + 1)) && has_few_bits(free_bits))
        list_members(out, free_bits);
}

void number_any(struct number *out, unsigned width)
{
    out->width = (uint8_t)width;
    out->count = 1;
    out->ones = out->zeros = 0;
    out->spans[0] = (struct span){0, width_mask(width)};
}

void number_none(struct number *out, unsigned width)
{
    out->width = (uint8_t)width;
    out->count = 0;
    out->ones = out->zeros = width_mask(width);
}

void number_constant(struct number *out, unsigned width, uint64_t bits)
{
    bits &= width_mask(width);
    out->width = (uint8_t)width;
    out->count = 1;
    out->ones = bits;
    out->zeros = ~bits & width_mask(width);
    out->spans[0] = (struct span){bits, bits};
}

void number_between(struct number *out, unsigned width, wide_int low, wide_int high)
{
    struct number_builder builder;
    builder_start(&builder, width);
    builder_add(&builder, low, high);
    builder_finish(&builder, out);
}

void number_with_bits(struct number *out, unsigned width, uint64_t ones, uint64_t zeros)
{
    struct number_builder builder;
    builder_start(&builder, width);
    builder_add_span(&builder, 0, width_mask(width));
    builder.ones = ones;
    builder.zeros = zeros;
    builder_finish(&builder, out);
}

void number_valid_pointer(struct number *out)
{
    number_any(out, POINTER_WIDTH);
    out->spans[0] = (struct span){FIRST_VALID_ADDRESS, UINT64_MAX - MAX_ERRNO};
}

void number_error_pointer(struct number *out)
{
    number_between(out, POINTER_WIDTH, -MAX_ERRNO, -1);
}

bool number_is_any(const struct number *number)
{
    return number->count == 1 && !number->spans[0].low &&
           number->spans[0].high == width_mask(number->width);
}

bool number_is_constant(const struct number *number, uint64_t *bits)
{
    if (number->count != 1 || number->spans[0].low != number->spans[0].high)
        return false;
    if (bits)
        *bits = number->spans[0].low;
    return true;
}

bool number_contains(const struct number *number, uint64_t bits)
{
    bits &= width_mask(number->width);
    if ((~bits & number->ones) || (bits & number->zeros))
        return false;
    for (unsigned i = 0; i < number->count; i++)
        if (bits <= number->spans[i].high)
            return bits >= number->spans[i].low;
    return false;
}

bool number_is_subset(const struct number *part, const struct number *whole)
{
    if ((whole->ones & ~part->ones) || (whole->zeros & ~part->zeros))
        return false;
    unsigned at = 0;
    for (unsigned i = 0; i < part->count; i++) {
        while (at < whole->count && whole->spans[at].high < part->spans[i].high)
            at++;
        if (at == whole->count || whole->spans[at].low > part->spans[i].low)
            return false;
    }
    return true;
}

static void intersect(const struct number *a, const struct number *b, struct number *out)
{
    struct number_builder builder;
    builder_start(&builder, a->width);
    builder.ones = a->ones | b->ones;
    builder.zeros = a->zeros | b->zeros;
    for (unsigned i = 0, j = 0; i < a->count && j < b->count;) {
        struct span x = a->spans[i];
        struct span y = b->spans[j];
        if (x.low <= y.high && y.low <= x.high)
            builder_add_span(&builder, x.low > y.low ? x.low : y.low,
                             x.high < y.high ? x.high : y.high);
        i += x.high <= y.high;
        j += y.high <= x.high;
    }
    builder_finish(&builder, out);
}

bool number_overlaps(const struct number *a, const struct number *b)
{
    uint64_t bits;
    if (number_is_constant(a, &bits))
        return number_contains(b, bits);
    if (number_is_constant(b, &bits))
        return number_contains(a, bits);
    struct number common;
    intersect(a, b, &common);
    return common.count;
}

unsigned number_intervals(const struct number *number, bool is_signed, struct interval *out)
{
    uint64_t mask = width_mask(number->width);
    uint64_t top = is_signed ? mask >> 1 : mask;
    unsigned count = 0;
    for (unsigned i = 0; i < number->count; i++) {
        struct span span = number->spans[i];
        if (span.high <= top)
            continue;
        if (span.low <= top) {
            span.low = top + 1;
            trim_span(&span, number->ones, number->zeros, mask);
        }
        out[count++] = (struct interval){bits_as_integer(span.low, number->width, true),
                                         bits_as_integer(span.high, number->width, true)};
    }
    for (unsigned i = 0; i < number->count && number->spans[i].low <= top; i++) {
        struct span span = number->spans[i];
        if (span.high > top) {
            span.high = top;
            trim_span(&span, number->ones, number->zeros, mask);
        }
        if (count && !span.low && out[count - 1].high == -1)
            out[count - 1].high = span.high;
        else
            out[count++] = (struct interval){span.low, span.high};
    }
    return count;
}

struct interval number_bounds(const struct number *number, bool is_signed)
{
    if (number->count && (!is_signed || number->zeros >> (number->width - 1)))
        return (struct interval){number->spans[0].low, number->spans[number->count - 1].high};
    struct interval parts[NUMBER_MAX_SPANS + 1];
    unsigned count = number_intervals(number, is_signed, parts);
    return count ? (struct interval){parts[0].low, parts[count - 1].high} : (struct interval){0, 0};
}

void number_join(struct number *into, const struct number *other)
{
    struct number_builder builder;
    builder_start(&builder, into->width);
    builder.ones = into->ones & other->ones;
    builder.zeros = into->zeros & other->zeros;
    for (; builder.count < into->count; builder.count++)
        builder.spans[builder.count] = into->spans[builder.count];
    for (unsigned i = 0; i < other->count; i++)
        builder_add_span(&builder, other->spans[i].low, other->spans[i].high);
    builder_finish(&builder, into);
}

bool number_meet(struct number *into, const struct number *other)
{
    if (!number_is_any(other))
        intersect(into, other, into);
    return into->count;
}

void number_invert(struct number *number)
{
    struct number_builder builder;
    builder_start(&builder, number->width);
    wide_int next = 0;
    for (unsigned i = 0; i < number->count; i++) {
        builder_add(&builder, next, (wide_int)number->spans[i].low - 1);
        next = (wide_int)number->spans[i].high + 1;
    }
    builder_add(&builder, next, width_mask(number->width));
    builder_finish(&builder, number);
}

/* The patterns are cut into a few zones: 0, the positive ones, the negative ones, and the error
 * numbers. A zone that is entered is taken whole. Within one, an end that moved goes to the zone's
 * end, and gaps are filled. */
void number_widen(struct number *into, const struct number *other)
{
    if (number_is_subset(other, into))
        return;
    uint64_t mask = width_mask(into->width);
    uint64_t errors = into->width >= 32 ? MAX_ERRNO : 1;
    const struct span zones[] = {
        {0, 0}, {1, mask >> 1}, {(mask >> 1) + 1, mask - errors}, {mask - errors + 1, mask}};
    struct number_builder builder;
    builder_start(&builder, into->width);
    for (unsigned i = 0; i < COUNT_OF(zones); i++) {
        struct number zone;
        struct number old;
        struct number added;
        number_between(&zone, into->width, zones[i].low, zones[i].high);
        intersect(into, &zone, &old);
        intersect(other, &zone, &added);
        if (number_is_subset(&added, &old)) {
            for (unsigned j = 0; j < old.count; j++)
                builder_add_span(&builder, old.spans[j].low, old.spans[j].high);
            continue;
        }
        struct interval was = number_bounds(&old, false);
        struct interval now = number_bounds(&added, false);
        builder_add(&builder, !old.count || now.low < was.low ? zones[i].low : was.low,
                    !old.count || now.high > was.high ? zones[i].high : was.high);
    }
    /* Low bits tell of alignment, which lasts; high ones only repeat the old bounds. */
    uint64_t ones = into->ones & other->ones;
    uint64_t zeros = into->zeros & other->zeros;
    uint64_t unknown = ~(ones | zeros);
    builder.ones = ones & ((unknown & -unknown) - 1);
    builder.zeros = zeros & ((unknown & -unknown) - 1);
    builder_finish(&builder, into);
    /* So that a span of `other` which crosses zones lies within one span. */
    number_join(into, other);
}

static void print_bound(struct strbuf *out, wide_int bound, enum number_style style)
{
    if (style == NUMBER_POINTER && bound == (wide_int)(UINT64_MAX - MAX_ERRNO)) {
        strbuf_puts(out, "ptr_max");
        return;
    }
    for (unsigned width = 16; width <= 64 && (bound > 255 || bound < -128); width *= 2) {
        wide_int top = width_mask(width);
        if (bound == top || bound == top / 2 || bound == -(top / 2) - 1) {
            strbuf_printf(out, "%c%u%s", bound == top ? 'u' : 's', width,
                          bound < 0 ? "min" : "max");
            return;
        }
    }
    if (bound < 0)
        strbuf_printf(out, "(%" PRId64 ")", (int64_t)bound);
    else
        strbuf_printf(out, "%" PRIu64, (uint64_t)bound);
}

/* Error pointers come first, as the negative numbers that they are written as. */
static unsigned pointer_intervals(const struct number *number, struct interval *out)
{
    const uint64_t last_valid = UINT64_MAX - MAX_ERRNO;
    unsigned count = 0;
    for (unsigned i = 0; i < number->count; i++) {
        struct span span = number->spans[i];
        if (span.high > last_valid)
            out[count++] = (struct interval){span.low > last_valid ? (int64_t)span.low : -MAX_ERRNO,
                                             (int64_t)span.high};
    }
    for (unsigned i = 0; i < number->count; i++) {
        struct span span = number->spans[i];
        if (span.low <= last_valid)
            out[count++] =
                (struct interval){span.low, span.high > last_valid ? last_valid : span.high};
    }
    return count;
}

void number_print(struct strbuf *out, const struct number *number, enum number_style style)
{
    struct interval parts[NUMBER_MAX_SPANS + 1];
    bool is_just_not_null =
        number->count == 1 && number->spans[0].low == 1 && number->spans[0].high == UINT64_MAX;
    unsigned count = style == NUMBER_POINTER && !is_just_not_null
                         ? pointer_intervals(number, parts)
                         : number_intervals(number, style == NUMBER_SIGNED, parts);
    for (unsigned i = 0; i < count; i++) {
        if (i)
            strbuf_putc(out, ',');
        print_bound(out, parts[i].low, style);
        if (parts[i].high != parts[i].low) {
            strbuf_putc(out, '-');
            print_bound(out, parts[i].high, style);
        }
    }
}

void number_encode(struct strbuf *out, const struct number *number)
{
    put_varint(out, number->width);
    put_signed(out, (int64_t)number->ones);
    put_signed(out, (int64_t)number->zeros);
    put_varint(out, number->count);
    for (unsigned i = 0; i < number->count; i++) {
        put_signed(out, (int64_t)number->spans[i].low);
        put_signed(out, (int64_t)number->spans[i].high);
    }
}

void number_decode(struct reader *in, struct number *out)
{
    uint64_t width = get_varint(in);
    out->ones = (uint64_t)get_signed(in);
    out->zeros = (uint64_t)get_signed(in);
    size_t count = get_count(in);
    if (!width || width > 64 || count > NUMBER_MAX_SPANS) {
        in->damaged = true;
        number_any(out, 64);
        return;
    }
    out->width = (uint8_t)width;
    out->count = (uint8_t)count;
    for (size_t i = 0; i < count; i++) {
        struct span *span = &out->spans[i];
        span->low = (uint64_t)get_signed(in);
        span->high = (uint64_t)get_signed(in);
        if (span->low > span->high || span->high > width_mask(out->width) ||
            (i && span->low <= span[-1].high))
            in->damaged = true;
    }
}
