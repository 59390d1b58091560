/* Telling what is known of a value in terms that outlive the run. */
#include "analyzers/interp/memory.h"

enum {
    MAX_MEMBERS = 24,
    NAMES_DEPTH = 4,
};

static const struct known nothing;

static void set_choices(struct interp *run, struct known *out, const struct choice *choices,
                        uint32_t count)
{
    out->choices = count ? arena_copy(&run->arena, choices, count * sizeof *choices) : NULL;
    out->choice_count = count;
}

static const struct number *less_by(struct interp *run, const struct number *size, int64_t bytes)
{
    if (!size || bytes < 0 || size->spans[0].low < (uint64_t)bytes)
        return NULL;
    struct number rest = *size;
    struct number taken;
    number_constant(&taken, rest.width, (uint64_t)bytes);
    number_apply(&rest, IR_SUB, &taken, false);
    return keep_range(run, &rest);
}

static void move_pointer(struct interp *run, const struct known *base, int64_t bytes,
                         struct known *out)
{
    out->buffer_size = less_by(run, base->buffer_size, bytes);
    out->string_length = less_by(run, base->string_length, bytes);
    out->is_terminated = out->string_length;
    struct choice moved[MAX_CHOICES];
    for (uint32_t i = 0; i < base->choice_count; i++) {
        moved[i] = base->choices[i];
        moved[i].bits += (uint64_t)bytes;
        if (moved[i].kind != CHOICE_OBJECT)
            return;
    }
    set_choices(run, out, moved, base->choice_count);
}

/* Keeps the numbers that the conversion leaves in their order. */
static void convert_names(struct interp *run, const struct node *cast, const struct known *source,
                          struct known *out)
{
    unsigned from = width_of(run, cast->key.left);
    struct choice converted[MAX_CHOICES];
    for (uint32_t i = 0; i < source->choice_count; i++) {
        converted[i] = source->choices[i];
        converted[i].bits =
            (uint64_t)bits_as_integer(converted[i].bits, from, cast->key.is_signed) &
            width_mask(cast->key.width);
        if (converted[i].kind != CHOICE_NUMBER || (i && converted[i].bits <= converted[i - 1].bits))
            return;
    }
    set_choices(run, out, converted, source->choice_count);
    out->has_hard_max = source->has_hard_max;
    out->hard_max = source->hard_max;
    out->has_fuzzy_max = source->has_fuzzy_max;
    out->fuzzy_max = source->fuzzy_max;
}

/* Flags that are added to each of a few named numbers. */
static void add_flag_names(struct interp *run, const struct node *node, const struct known *source,
                           struct known *out)
{
    const struct node *flags = node_of(run, node->key.right);
    const char *name = node->name;
    struct known all = {0};
    for (uint32_t i = 0; name && i < source->choice_count; i++) {
        struct choice choice = source->choices[i];
        if (choice.kind != CHOICE_NUMBER)
            return;
        if ((uint64_t)flags->key.offset & ~choice.bits)
            choice.name = !choice.bits  ? name
                          : choice.name ? arena_printf(&run->arena, "%s|%s", choice.name, name)
                                        : NULL;
        choice.bits |= (uint64_t)flags->key.offset;
        struct known one = {0};
        set_choices(run, i ? &one : &all, &choice, 1);
        if (i)
            known_join(&all, &one, &run->arena);
    }
    out->choices = all.choices;
    out->choice_count = all.choice_count;
}

/* What holds on every path, worked out when it is first asked for. */
static const struct known *names_of(struct interp *run, value_id id, unsigned depth)
{
    struct node *node = node_of(run, id);
    if (node->known)
        return node->known;
    struct known names = {0};
    if (node->key.kind == ORIGIN_CONSTANT) {
        struct choice choice = {CHOICE_NUMBER, (uint64_t)node->key.offset, 0, node->name};
        set_choices(run, &names, &choice, 1);
    } else if (node->depth && depth) {
        const struct known *source = names_of(run, node->key.left, depth - 1);
        if (source == &nothing)
            return source;
        if (node->key.kind == ORIGIN_OFFSET)
            move_pointer(run, source, node->key.offset, &names);
        else if (node->key.op == IR_CAST)
            convert_names(run, node, source, &names);
        else if (node->key.op == IR_OR)
            add_flag_names(run, node, source, &names);
    } else {
        return &nothing;
    }
    return node->known = arena_copy(&run->arena, &names, sizeof names);
}

static void keep_possible_choices(struct interp *run, struct known *known)
{
    struct choice kept[MAX_CHOICES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < known->choice_count; i++) {
        const struct choice *choice = &known->choices[i];
        if (choice->kind == CHOICE_NUMBER ? number_contains(known->range, choice->bits)
                                          : known->range->width == POINTER_WIDTH &&
                                                number_overlaps(known->range, &run->valid_pointer))
            kept[count++] = *choice;
    }
    if (count != known->choice_count)
        set_choices(run, known, kept, count);
}

/* A bound is suggested by a comparison with it, and reached by a constant or a loop's counter. */
static void describe_maxima(const struct node *source, struct known *out)
{
    const struct number *range = out->range;
    struct interval bounds = number_bounds(range, true);
    bool is_bounded = bounds.high >= 0 && bounds.high < (width_mask(range->width) >> 1) - 1 &&
                      bounds.high < (width_mask(source->key.width) >> 1) - 1;
    bool is_listed = out->choice_count && out->choices[out->choice_count - 1].kind == CHOICE_NUMBER;
    if (is_bounded && (is_listed || source->was_compared)) {
        out->has_fuzzy_max = true;
        out->fuzzy_max = (uint64_t)bounds.high;
    }
    if (is_bounded && (is_listed || (source->was_compared && source->head))) {
        out->has_hard_max = true;
        out->hard_max = (uint64_t)bounds.high;
    }
    out->has_hard_max &= number_contains(range, out->hard_max);
    out->has_fuzzy_max &= number_contains(range, out->fuzzy_max);
}

void describe(struct path *path, value_id id, struct known *out)
{
    struct interp *run = path->run;
    const struct node *node = node_of(run, id);
    *out = *names_of(run, id, NAMES_DEPTH);
    struct number scratch;
    const struct number *range = range_of(path, id, &scratch);
    out->range = number_is_any(range) ? NULL : range == &scratch ? keep_range(run, range) : range;
    out->members = NULL;
    out->member_count = 0;
    out->unit = node->unit;
    out->taint = node->taint;
    out->pointee_taint = node->pointee_taint | node_of(run, node->root)->pointee_taint;
    if (!out->range)
        return;
    keep_possible_choices(run, out);
    if (out->range != &run->valid_pointer)
        describe_maxima(node_of(run, value_uncast(path, (struct value){id, false}).id), out);
    if (!out->has_hard_max)
        out->hard_max = 0;
    if (!out->has_fuzzy_max)
        out->fuzzy_max = 0;
}

void describe_members(struct path *path, value_id pointer, int64_t size, struct known *out)
{
    struct interp *run = path->run;
    struct extent object = extent_at(run, pointer, size);
    struct known_member members[MAX_MEMBERS];
    uint32_t count = 0;
    for (size_t i = find_cell(path, object.base, object.offset);
         i < path->cells.count && count < MAX_MEMBERS; i++) {
        const struct cell *cell = &path->cells.items[i];
        int64_t offset = cell->at.offset - object.offset;
        if (cell->at.base != object.base || offset >= object.size || offset > INT32_MAX)
            break;
        if (!offset)
            out->pointee_taint |= cell->taint;
        /* What is only a bit-field's or a bool's own range says nothing. */
        if (offset < 0 || cell->kind != CELL_VALUE ||
            (is_kind(run, cell->value, ORIGIN_LOAD) && !fact_about(path, cell->value) &&
             !node_of(run, cell->value)->taint))
            continue;
        members[count] = (struct known_member){(int32_t)offset, (uint32_t)cell->at.size, {0}};
        describe(path, cell->value, &members[count].value);
        count += members[count].value.range || (members[count].value.taint & ~out->pointee_taint);
    }
    out->members = count ? arena_copy(&run->arena, members, count * sizeof *members) : NULL;
    out->member_count = count;
}

static bool add_offset(struct place *place, int64_t bytes)
{
    return !__builtin_add_overflow(place->offsets[place->load_count], bytes,
                                   &place->offsets[place->load_count]);
}

static struct place place_within(const struct interp *run, value_id id, unsigned loads_left)
{
    int64_t bytes;
    value_id base = split_pointer(run, id, &bytes);
    const struct node_key *key = &node_of(run, base)->key;
    struct place place = {.root = PLACE_OTHER, .id = base};
    if (key->kind == ORIGIN_PARAM) {
        place = (struct place){.root = PLACE_PARAM, .id = key->index};
    } else if (key->kind == ORIGIN_GLOBAL) {
        place = (struct place){.root = PLACE_GLOBAL, .id = (int64_t)key->stamp};
    } else if (key->kind == ORIGIN_LOAD && loads_left) {
        place = place_within(run, key->left, loads_left - 1);
        if (place.root == PLACE_UNKNOWN || !add_offset(&place, key->offset / BYTE_BITS))
            return (struct place){0};
        place.load_count++;
    } else if (!id || key->kind == ORIGIN_CONSTANT) {
        return (struct place){0};
    }
    return add_offset(&place, bytes) ? place : (struct place){0};
}

struct place place_of(const struct interp *run, value_id id)
{
    return place_within(run, id, PLACE_MAX_LOADS);
}
