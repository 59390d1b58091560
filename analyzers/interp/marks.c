/* The checkers' state on a path. */
#include "analyzers/interp/path.h"
#include "analyzers/interp/sorted.h"

enum {
    FREE_MARKS = 128,
    MARKS_PER_STEP = 8,
};

static uint64_t rank_of(value_id value, uint32_t slot)
{
    return (uint64_t)value << 32 | slot;
}

static uint32_t own_slot(const struct path *path, uint32_t slot)
{
    return path->run->checker * MARK_SLOT_LIMIT + slot;
}

static bool is_soft(const struct mark *mark)
{
    return mark->slot % MARK_SLOT_LIMIT >= MARK_SOFT;
}

static size_t find_mark(const struct path *path, uint64_t rank)
{
    size_t at;
    VEC_BISECT(&path->marks, at, mark, rank_of(mark->value, mark->slot) < rank);
    return at;
}

static bool has_rank(const struct path *path, size_t at, uint64_t rank)
{
    return at < path->marks.count &&
           rank_of(path->marks.items[at].value, path->marks.items[at].slot) == rank;
}

static uint64_t data_of(const struct path *path, value_id value, uint32_t slot)
{
    if (!node_of(path->run, value)->was_marked)
        return 0;
    size_t at = find_mark(path, rank_of(value, slot));
    return has_rank(path, at, rank_of(value, slot)) ? path->marks.items[at].data : 0;
}

static void put_mark(struct path *path, struct mark mark)
{
    size_t at = find_mark(path, rank_of(mark.value, mark.slot));
    bool is_there = has_rank(path, at, rank_of(mark.value, mark.slot));
    if (is_there && mark.data)
        path->marks.items[at].data = mark.data;
    else if (is_there)
        VEC_REMOVE(&path->marks, at, 1);
    else if (mark.data)
        VEC_INSERT(&path->marks, at, mark);
    node_of(path->run, mark.value)->was_marked |= mark.data != 0;
}

uint64_t path_mark(const struct path *path, value_id value, uint32_t slot)
{
    return data_of(path, value, own_slot(path, slot));
}

void path_set_mark(struct path *path, value_id value, uint32_t slot, uint64_t data)
{
    put_mark(path, (struct mark){value, own_slot(path, slot), data});
}

bool path_next_mark(const struct path *path, struct mark *mark)
{
    uint64_t rank = mark->data ? rank_of(mark->value, own_slot(path, mark->slot)) + 1 : 0;
    /* Unless the marks were changed, the search ends where the last one did. */
    size_t at = path->run->next_mark;
    if (!at || !has_rank(path, at - 1, rank - 1))
        at = rank ? find_mark(path, rank) : 0;
    for (; at < path->marks.count; at++) {
        if (path->marks.items[at].slot / MARK_SLOT_LIMIT == path->run->checker) {
            path->run->next_mark = at + 1;
            *mark = path->marks.items[at];
            mark->slot %= MARK_SLOT_LIMIT;
            return true;
        }
    }
    return false;
}

/* The first of the value's marks, or NULL. Its soft ones need not come last. */
static const struct mark *first_mark(const struct path *path, value_id id)
{
    if (!id || !node_of(path->run, id)->was_marked)
        return NULL;
    size_t at = find_mark(path, rank_of(id, 0));
    return at < path->marks.count && path->marks.items[at].value == id ? &path->marks.items[at]
                                                                       : NULL;
}

static const struct mark *next_of_value(const struct path *path, const struct mark *mark)
{
    return mark != &VEC_LAST(&path->marks) && mark[1].value == mark->value ? mark + 1 : NULL;
}

bool has_marks(const struct path *path, value_id id)
{
    return first_mark(path, id);
}

static bool has_hard_marks(const struct path *path, value_id id)
{
    const struct mark *mark = first_mark(path, id);
    while (mark && is_soft(mark))
        mark = next_of_value(path, mark);
    return mark;
}

uint64_t hash_marks(const struct path *path)
{
    uint64_t hash = 0;
    VEC_EACH (mark, &path->marks)
        if (!is_soft(mark))
            hash = mix(mix(hash, rank_of(mark->value, mark->slot)), mark->data);
    if (!hash)
        return 0;
    VEC_EACH (reg, &path->regs)
        if (has_hard_marks(path, reg->value))
            hash = mix(hash, rank_of(reg->value, reg->slot));
    VEC_EACH (cell, &path->cells)
        if (cell->was_written && has_hard_marks(path, cell->value))
            hash = mix(mix(hash, (uint64_t)cell->at.offset), rank_of(cell->at.base, cell->value));
    return hash;
}

static uint64_t merge_data(const struct interp *run, uint32_t slot, uint64_t a, uint64_t b)
{
    const struct checker *checker = &run->request.checkers[slot / MARK_SLOT_LIMIT];
    if (a == b)
        return a;
    return checker->merge ? checker->merge(checker->context, slot % MARK_SLOT_LIMIT, a, b) : 0;
}

void join_marks_of(const struct path *first, value_id a, const struct path *second, value_id b,
                   value_id joined)
{
    struct interp *run = first->run;
    for (const struct mark *mark = first_mark(first, a); mark; mark = next_of_value(first, mark)) {
        uint64_t data = merge_data(run, mark->slot, mark->data, data_of(second, b, mark->slot));
        VEC_PUSH(&run->joined_marks, (struct mark){joined, mark->slot, data});
    }
    for (const struct mark *mark = first_mark(second, b); mark; mark = next_of_value(second, mark))
        if (!data_of(first, a, mark->slot))
            VEC_PUSH(&run->joined_marks,
                     (struct mark){joined, mark->slot, merge_data(run, mark->slot, 0, mark->data)});
}

static uint64_t rank_at(const struct path *path, size_t index)
{
    const struct mark *mark = index < path->marks.count ? &path->marks.items[index] : NULL;
    return mark ? rank_of(mark->value, mark->slot) : UINT64_MAX;
}

bool join_marks(struct path *into, const struct path *other)
{
    struct interp *run = into->run;
    size_t of_joined_values = run->joined_marks.count;
    /* Marks are the one part of a path that is never trimmed, so the budget must pay for them. */
    if (into->marks.count > FREE_MARKS)
        run->steps += (into->marks.count - FREE_MARKS) / MARKS_PER_STEP;
    for (size_t i = 0, j = 0; i < into->marks.count || j < other->marks.count;) {
        uint64_t first = rank_at(into, i);
        uint64_t second = rank_at(other, j);
        struct mark mark = first <= second ? into->marks.items[i] : other->marks.items[j];
        uint64_t a = first <= second ? into->marks.items[i++].data : 0;
        uint64_t b = second <= first ? other->marks.items[j++].data : 0;
        mark.data = merge_data(run, mark.slot, a, b);
        if (mark.data != a)
            VEC_PUSH(&run->joined_marks, mark);
    }
    bool changed = run->joined_marks.count > of_joined_values;
    for (size_t i = run->joined_marks.count; i--;)
        put_mark(into, run->joined_marks.items[i]);
    run->joined_marks.count = 0;
    return changed;
}
