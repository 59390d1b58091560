#include "analyzers/interp/known.h"

#include <string.h>

bool known_is_nothing(const struct known *known)
{
    return !known->range && !known->choice_count && !known->buffer_size && !known->string_length &&
           !known->is_terminated && !known->has_hard_max && !known->has_fuzzy_max && !known->unit &&
           !known->taint && !known->pointee_taint && !known->member_count;
}

static const struct number *join_numbers(const struct number *a, const struct number *b,
                                         struct arena *arena)
{
    if (!a || !b || a->width != b->width)
        return NULL;
    if (a == b || number_is_subset(b, a))
        return a;
    struct number both = *a;
    number_join(&both, b);
    return number_is_any(&both) ? NULL : arena_copy(arena, &both, sizeof both);
}

/* A number is one choice under any name. */
static int compare_choices(const struct choice *a, const struct choice *b)
{
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    int by_name = a->kind == CHOICE_NUMBER ? 0 : strcmp(a->name, b->name);
    if (by_name)
        return by_name;
    return a->symbol != b->symbol ? COMPARE(a->symbol, b->symbol) : COMPARE(a->bits, b->bits);
}

/* Of two names for one number, the same is picked in whichever order they come. */
static bool is_better_named(const struct choice *a, const struct choice *b)
{
    return a->name && (!b->name || strcmp(a->name, b->name) < 0);
}

/* Merges two sorted lists; returns 0 if either is empty or there are too many. */
static uint32_t merge_choices(const struct known *a, const struct known *b, struct choice *out,
                              bool *differs)
{
    uint32_t count = 0;
    if (!a->choice_count || !b->choice_count)
        return 0;
    for (uint32_t i = 0, j = 0; i < a->choice_count || j < b->choice_count; count++) {
        if (count == MAX_CHOICES)
            return 0;
        int order = i == a->choice_count   ? 1
                    : j == b->choice_count ? -1
                                           : compare_choices(&a->choices[i], &b->choices[j]);
        bool takes_b = order > 0 || (!order && is_better_named(&b->choices[j], &a->choices[i]));
        out[count] = takes_b ? b->choices[j] : a->choices[i];
        *differs |= takes_b;
        i += order <= 0;
        j += order >= 0;
    }
    return count;
}

static int compare_members(const struct known_member *a, const struct known_member *b)
{
    return a->bit_offset != b->bit_offset ? COMPARE(a->bit_offset, b->bit_offset)
                                          : COMPARE(a->bit_size, b->bit_size);
}

/* Of a member that only one side knows, the taint is left. */
static void join_members(struct known *into, const struct known *other, struct arena *arena)
{
    if (into->members == other->members && into->member_count == other->member_count)
        return;
    struct known_member *kept = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < into->member_count || j < other->member_count;) {
        int order = i == into->member_count ? 1
                    : j == other->member_count
                        ? -1
                        : compare_members(&into->members[i], &other->members[j]);
        struct known_member member = order > 0 ? other->members[j] : into->members[i];
        if (order)
            member.value = (struct known){.taint = member.value.taint};
        else
            known_join(&member.value, &other->members[j].value, arena);
        i += order <= 0;
        j += order >= 0;
        if (known_is_nothing(&member.value))
            continue;
        if (!kept)
            kept =
                ARENA_ARRAY(arena, struct known_member, into->member_count + other->member_count);
        kept[count++] = member;
    }
    into->members = kept;
    into->member_count = count;
}

/* NULL and error pointers point to nothing, so they do not weaken what is known of the object. */
static bool points_nowhere(const struct known *known)
{
    if (!known->range || known->range->width != POINTER_WIDTH || known->buffer_size ||
        known->is_terminated)
        return false;
    struct number valid;
    number_valid_pointer(&valid);
    return !number_overlaps(known->range, &valid);
}

static bool knows_buffer(const struct known *known)
{
    return known->buffer_size || known->is_terminated;
}

static void join_buffers(struct known *into, const struct known *other, struct arena *arena)
{
    if (knows_buffer(into) && points_nowhere(other))
        return;
    if (knows_buffer(other) && points_nowhere(into)) {
        into->buffer_size = other->buffer_size;
        into->string_length = other->string_length;
        into->is_terminated = other->is_terminated;
        return;
    }
    into->buffer_size = join_numbers(into->buffer_size, other->buffer_size, arena);
    into->string_length = join_numbers(into->string_length, other->string_length, arena);
    into->is_terminated &= other->is_terminated;
}

static void join_maximum(bool *has, uint64_t *maximum, bool other_has, uint64_t other)
{
    *has &= other_has;
    if (!*has)
        *maximum = 0;
    else if (other > *maximum)
        *maximum = other;
}

void known_join(struct known *into, const struct known *other, struct arena *arena)
{
    join_buffers(into, other, arena);
    into->range = join_numbers(into->range, other->range, arena);

    struct choice choices[MAX_CHOICES];
    bool differs = false;
    into->choice_count = merge_choices(into, other, choices, &differs);
    if (!into->choice_count)
        into->choices = NULL;
    else if (differs)
        into->choices = arena_copy(arena, choices, into->choice_count * sizeof *choices);

    join_maximum(&into->has_hard_max, &into->hard_max, other->has_hard_max, other->hard_max);
    join_maximum(&into->has_fuzzy_max, &into->fuzzy_max, other->has_fuzzy_max, other->fuzzy_max);
    if (into->unit != other->unit)
        into->unit = UNIT_NONE;
    into->taint |= other->taint;
    into->pointee_taint |= other->pointee_taint;
    join_members(into, other, arena);
}

static bool covers_number(const struct number *whole, const struct number *part)
{
    return !whole || (part && number_is_subset(part, whole));
}

bool known_covers(const struct known *whole, const struct known *part)
{
    struct choice choices[MAX_CHOICES];
    bool differs = false;
    if (merge_choices(whole, part, choices, &differs) != whole->choice_count)
        return false;
    if ((part->taint & ~whole->taint) || (part->pointee_taint & ~whole->pointee_taint))
        return false;
    return !knows_buffer(whole) || points_nowhere(part) ||
           (covers_number(whole->buffer_size, part->buffer_size) &&
            covers_number(whole->string_length, part->string_length) &&
            whole->is_terminated <= part->is_terminated);
}

static const struct number *keep_number(const struct number *number, struct arena *arena)
{
    return number ? arena_copy(arena, number, sizeof *number) : NULL;
}

void known_keep(struct known *known, struct arena *arena)
{
    known->range = keep_number(known->range, arena);
    known->buffer_size = keep_number(known->buffer_size, arena);
    known->string_length = keep_number(known->string_length, arena);
    if (known->choice_count) {
        struct choice *choices =
            arena_copy(arena, known->choices, known->choice_count * sizeof *choices);
        for (uint32_t i = 0; i < known->choice_count; i++)
            if (choices[i].kind == CHOICE_NUMBER && choices[i].name)
                choices[i].name = arena_strdup(arena, choices[i].name);
        known->choices = choices;
    }
    if (!known->member_count)
        return;
    struct known_member *members =
        arena_copy(arena, known->members, known->member_count * sizeof *members);
    for (uint32_t i = 0; i < known->member_count; i++)
        known_keep(&members[i].value, arena);
    known->members = members;
}

enum {
    HAS_RANGE = 1 << 0,
    HAS_CHOICES = 1 << 1,
    HAS_HARD_MAX = 1 << 2,
    HAS_FUZZY_MAX = 1 << 3,
    HAS_BUFFER_SIZE = 1 << 4,
    HAS_MEMBERS = 1 << 5,
    HAS_STRING_LENGTH = 1 << 6,
    IS_TERMINATED = 1 << 7,
    UNIT_SHIFT = 8,
    TAINT_SHIFT = 16,
    POINTEE_TAINT_SHIFT = 24,
};

void known_encode(struct strbuf *out, const struct known *known)
{
    put_varint(
        out,
        (known->range ? HAS_RANGE : 0) | (known->choice_count ? HAS_CHOICES : 0) |
            (known->has_hard_max ? HAS_HARD_MAX : 0) | (known->has_fuzzy_max ? HAS_FUZZY_MAX : 0) |
            (known->buffer_size ? HAS_BUFFER_SIZE : 0) | (known->member_count ? HAS_MEMBERS : 0) |
            (known->string_length ? HAS_STRING_LENGTH : 0) |
            (known->is_terminated ? IS_TERMINATED : 0) | (uint64_t)known->unit << UNIT_SHIFT |
            (uint64_t)known->taint << TAINT_SHIFT |
            (uint64_t)known->pointee_taint << POINTEE_TAINT_SHIFT);
    if (known->range)
        number_encode(out, known->range);
    if (known->buffer_size)
        number_encode(out, known->buffer_size);
    if (known->string_length)
        number_encode(out, known->string_length);
    if (known->has_hard_max)
        put_varint(out, known->hard_max);
    if (known->has_fuzzy_max)
        put_varint(out, known->fuzzy_max);
    if (known->choice_count)
        put_varint(out, known->choice_count);
    for (uint32_t i = 0; i < known->choice_count; i++) {
        put_varint(out, known->choices[i].kind);
        put_signed(out, (int64_t)known->choices[i].bits);
        put_signed(out, known->choices[i].symbol);
        put_string(out, known->choices[i].name);
    }
    if (known->member_count)
        put_varint(out, known->member_count);
    for (uint32_t i = 0; i < known->member_count; i++) {
        put_signed(out, known->members[i].bit_offset);
        put_varint(out, known->members[i].bit_size);
        known_encode(out, &known->members[i].value);
    }
}

static const struct number *decode_number(struct reader *in, bool is_present, struct arena *arena)
{
    if (!is_present)
        return NULL;
    struct number *number = ARENA_NEW(arena, struct number);
    number_decode(in, number);
    return number;
}

static void decode_choices(struct reader *in, struct known *out, struct arena *arena)
{
    size_t count = get_count(in);
    in->damaged |= count > MAX_CHOICES;
    if (in->damaged)
        return;
    struct choice *choices = ARENA_ARRAY(arena, struct choice, count);
    for (size_t i = 0; i < count; i++) {
        uint64_t kind = get_varint(in);
        choices[i].bits = (uint64_t)get_signed(in);
        choices[i].symbol = get_signed(in);
        const char *name = get_string(in);
        in->damaged |= kind > CHOICE_STRING || (!name && kind != CHOICE_NUMBER);
        if (in->damaged)
            return;
        choices[i].kind = (enum choice_kind)kind;
        choices[i].name = name ? arena_strdup(arena, name) : NULL;
    }
    out->choices = choices;
    out->choice_count = (uint32_t)count;
}

/* Returns whether members follow. */
static bool decode_scalar(struct reader *in, struct known *out, struct arena *arena)
{
    uint64_t flags = get_varint(in);
    uint8_t unit = (uint8_t)(flags >> UNIT_SHIFT);
    *out = (struct known){
        .is_terminated = flags & IS_TERMINATED,
        .has_hard_max = flags & HAS_HARD_MAX,
        .has_fuzzy_max = flags & HAS_FUZZY_MAX,
        .unit = unit < UNIT_COUNT ? (enum api_unit)unit : UNIT_NONE,
        .taint = (uint8_t)(flags >> TAINT_SHIFT),
        .pointee_taint = (uint8_t)(flags >> POINTEE_TAINT_SHIFT),
    };
    out->range = decode_number(in, flags & HAS_RANGE, arena);
    out->buffer_size = decode_number(in, flags & HAS_BUFFER_SIZE, arena);
    out->string_length = decode_number(in, flags & HAS_STRING_LENGTH, arena);
    if (out->has_hard_max)
        out->hard_max = get_varint(in);
    if (out->has_fuzzy_max)
        out->fuzzy_max = get_varint(in);
    if (flags & HAS_CHOICES)
        decode_choices(in, out, arena);
    return flags & HAS_MEMBERS;
}

void known_decode(struct reader *in, struct known *out, struct arena *arena)
{
    if (!decode_scalar(in, out, arena))
        return;
    out->member_count = (uint32_t)get_count(in);
    struct known_member *members = ARENA_ARRAY(arena, struct known_member, out->member_count);
    for (uint32_t i = 0; i < out->member_count; i++) {
        members[i].bit_offset = (int32_t)get_signed(in);
        members[i].bit_size = (uint32_t)get_varint(in);
        if (decode_scalar(in, &members[i].value, arena))
            in->damaged = true;
    }
    out->members = members;
}
