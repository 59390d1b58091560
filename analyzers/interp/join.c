/* Making one path of two. Where they hold different values, the result holds a new one that can be
 * either.
 *
 * At a loop's head, each place that changes gets a value of its own, which nothing else in that
 * state refers to. So the head covers a path that comes round if each such value's range covers
 * what the path has there, and all else is the same. Ranges are widened, and everything else can
 * only be lost, so a head stops growing. */
#include "analyzers/interp/held.h"
#include "analyzers/interp/path.h"
#include "analyzers/interp/sorted.h"

enum {
    LAST_ROUND_FOR_MARKS = 3
};

struct join {
    struct interp *run;
    struct path *into;
    const struct path *other;
    uint64_t stamp;
    uint32_t head; /* 0 outside loops */
    unsigned round;
    bool grew;
};

static bool is_covered(struct join *join, value_id own, value_id other)
{
    struct number scratch;
    if (!number_is_subset(range_of(join->other, other, &scratch), node_of(join->run, own)->range))
        return false;
    struct known whole;
    struct known part;
    describe(join->into, own, &whole);
    describe((struct path *)join->other, other, &part);
    return known_covers(&whole, &part);
}

static void fill_joined(struct join *join, value_id joined, value_id a, value_id b, bool widens)
{
    struct interp *run = join->run;
    struct known both;
    struct known second;
    describe(join->into, a, &both);
    describe((struct path *)join->other, b, &second);
    const struct number *first_range = both.range;
    known_join(&both, &second, &run->arena);
    struct node *node = node_of(run, joined);
    if (widens && both.range) {
        struct number widened = *first_range;
        number_widen(&widened, second.range);
        both = (struct known){.range = keep_range(run, &widened),
                              .unit = both.unit,
                              .taint = both.taint,
                              .pointee_taint = both.pointee_taint};
    }
    if (both.range)
        node->range = both.range;
    value_learn(run, joined, &both);
    node->head = join->head;
    if (node_of(run, a)->uninitialised || node_of(run, b)->uninitialised)
        node->uninitialised = node_of(run, a)->uninitialised == node_of(run, b)->uninitialised
                                  ? node_of(run, a)->uninitialised
                                  : ANSWER_MAYBE;
    if (node_of(run, a)->returned_by == node_of(run, b)->returned_by)
        node->returned_by = node_of(run, a)->returned_by;
}

/* 0 if nothing can stand for both. */
static value_id join_values(struct join *join, value_id a, value_id b, bool is_counter)
{
    struct interp *run = join->run;
    const struct node *first = node_of(run, a);
    const struct node *second = node_of(run, b);
    if (a == b ||
        (first->key.kind == ORIGIN_CONSTANT && second->key.kind == ORIGIN_CONSTANT &&
         first->key.width == second->key.width && first->key.offset == second->key.offset))
        return a;
    value_escape(run, a);
    value_escape(run, b);
    bool is_own = join->head && first->head == join->head;
    if (first->key.width != second->key.width) {
        join->grew = true;
        return 0;
    }
    if (is_own && is_covered(join, a, b))
        return a;

    join->grew = true;
    struct node_key key = {.kind = ORIGIN_JOIN,
                           .width = first->key.width,
                           .left = a,
                           .right = b,
                           .stamp = join->head ? unique_stamp(run) : join->stamp};
    bool is_new;
    value_id joined = value_intern(run, &key, &is_new);
    if (is_new) {
        fill_joined(join, joined, a, b, join->head && (is_counter || (is_own && join->round > 1)));
        join_marks_of(join->into, a, join->other, b, joined);
    }
    return joined;
}

static bool is_counter(const struct join *join, uint32_t slot)
{
    const struct activation *active = join->run->active;
    uint32_t local = slot - slot_of(active, 0);
    return local < active->frame.body->local_count && active->shape->locals[local].is_counter;
}

static void join_regs(struct join *join)
{
    const struct path *other = join->other;
    size_t at = 0;
    VEC_EACH (reg, &join->into->regs) {
        for (; at < other->regs.count && other->regs.items[at].slot < reg->slot; at++)
            value_escape(join->run, other->regs.items[at].value);
        if (at < other->regs.count && other->regs.items[at].slot == reg->slot) {
            reg->value = join_values(join, reg->value, other->regs.items[at++].value,
                                     is_counter(join, reg->slot));
        } else {
            value_escape(join->run, reg->value);
            reg->value = 0;
            join->grew = true;
        }
    }
    for (; at < other->regs.count; at++)
        value_escape(join->run, other->regs.items[at].value);
    VEC_KEEP_IF(&join->into->regs, reg, reg->value);
}

static int64_t end_of(const struct cell *cell)
{
    return cell->at.offset + cell->at.size;
}

/* What `cell` holds in the bits of the scalar `part`; 0 if that is not known. */
static value_id value_in(struct join *join, const struct cell *cell, const struct cell *part)
{
    unsigned width = width_of(join->run, part->value);
    if (cell->kind == CELL_VALUE)
        return cell->at.offset == part->at.offset && cell->at.size == part->at.size ? cell->value
                                                                                    : 0;
    if (cell->at.offset > part->at.offset || end_of(cell) < end_of(part))
        return 0;
    if (cell->kind == CELL_ZEROS)
        return value_constant(join->run, width, 0);
    if (cell->kind == CELL_UNWRITTEN)
        return value_uninitialised(join->into, width);
    return value_from_known(join->run, width, &(struct known){.taint = cell->taint});
}

static bool same_cell(const struct cell *a, const struct cell *b)
{
    return a->at.base == b->at.base && a->at.offset == b->at.offset && a->at.size == b->at.size &&
           a->at.member == b->at.member && a->kind == b->kind && a->value == b->value &&
           a->taint == b->taint;
}

static void join_cell(struct join *join, const struct cell *a, const struct cell *b)
{
    struct cell joined = a->kind != CELL_VALUE && b->kind == CELL_VALUE ? *b : *a;
    joined.was_written = a->was_written || b->was_written;
    if (same_cell(a, b)) {
        VEC_PUSH(&join->run->joined_cells, joined);
        return;
    }
    if (joined.kind == CELL_VALUE) {
        value_id first = value_in(join, a, &joined);
        value_id second = value_in(join, b, &joined);
        joined.value = first && second ? join_values(join, first, second, false) : 0;
        if (!joined.value)
            return;
        if (a->kind == b->kind && a->at.member != b->at.member)
            joined.at.member = 0;
    } else if (a->kind != b->kind) {
        return;
    } else if (a->kind == CELL_STRING) {
        if (a->at.offset != b->at.offset || a->at.size != b->at.size)
            return;
        joined.value = a->value == b->value ? a->value : 0;
    } else {
        joined.at.offset = a->at.offset > b->at.offset ? a->at.offset : b->at.offset;
        joined.at.size = (end_of(a) < end_of(b) ? end_of(a) : end_of(b)) - joined.at.offset;
        joined.taint |= b->taint;
    }
    VEC_PUSH(&join->run->joined_cells, joined);
}

static void join_cells(struct join *join)
{
    struct path *into = join->into;
    const struct path *other = join->other;
    join->run->joined_cells.count = 0;
    for (size_t i = 0, j = 0; i < into->cells.count && j < other->cells.count;) {
        const struct cell *a = &into->cells.items[i];
        const struct cell *b = &other->cells.items[j];
        int order = COMPARE(a->at.base, b->at.base);
        if (!order) {
            if (a->at.offset < end_of(b) && b->at.offset < end_of(a))
                join_cell(join, a, b);
            order = COMPARE(end_of(a), end_of(b));
        }
        i += order <= 0;
        j += order >= 0;
    }
    join->grew |= join->run->joined_cells.count != into->cells.count;
    for (size_t i = 0; join->head && !join->grew && i < into->cells.count; i++)
        join->grew = !same_cell(&into->cells.items[i], &join->run->joined_cells.items[i]);
    VEC_ASSIGN(&into->cells, &join->run->joined_cells);
}

/* `a` and `b` are the two paths' facts about the value; one may be NULL. */
static const struct number *join_fact(struct join *join, value_id id, const struct number *a,
                                      const struct number *b)
{
    const struct node *node = node_of(join->run, id);
    if (a == b)
        return a;
    if ((!node->depth && (!a || !b)) || (join->head && !a))
        return NULL;
    struct number first_scratch;
    struct number second_scratch;
    const struct number *second = range_of(join->other, id, &second_scratch);
    if (a && number_is_subset(second, a))
        return a;
    if (join->head && join->round > 1)
        return NULL;
    struct number both = *range_of(join->into, id, &first_scratch);
    number_join(&both, second);
    return number_is_subset(node->range, &both) ? NULL : keep_range(join->run, &both);
}

static void join_facts(struct join *join)
{
    struct path *into = join->into;
    const struct path *other = join->other;
    join->run->joined_facts.count = 0;
    for (size_t i = 0, j = 0; i < into->facts.count || j < other->facts.count;) {
        value_id first = i < into->facts.count ? into->facts.items[i].value : UINT32_MAX;
        value_id second = j < other->facts.count ? other->facts.items[j].value : UINT32_MAX;
        value_id id = first < second ? first : second;
        const struct number *a = first == id ? into->facts.items[i++].range : NULL;
        const struct number *b = second == id ? other->facts.items[j++].range : NULL;
        const struct number *both = join_fact(join, id, a, b);
        join->grew |= both != a;
        if (both)
            VEC_PUSH(&join->run->joined_facts, (struct fact){id, both});
    }
    VEC_ASSIGN(&into->facts, &join->run->joined_facts);
}

static void join_task_states(struct join *join)
{
    struct path *into = join->into;
    if (into->task_state == join->other->task_state || into->task_state == API_TASK_NOT_RUNNING)
        return;
    enum api_task_state before = into->task_state;
    into->task_state =
        join->other->task_state == API_TASK_NOT_RUNNING ? API_TASK_NOT_RUNNING : API_TASK_UNCHANGED;
    into->not_running_call = join->other->not_running_call;
    join->grew |= into->task_state != before;
}

static bool join_paths(struct path *into, struct path *other, uint32_t head, unsigned round)
{
    struct interp *run = into->run;
    struct join join = {run, into, other, unique_stamp(run), head, round, false};
    if (into->last_stamp < other->last_stamp)
        into->last_stamp = other->last_stamp;
    /* The facts come last: until then they say what the values were on each path. */
    join_regs(&join);
    join_cells(&join);
    join_facts(&join);
    join_task_states(&join);
    join.grew |= join_locks(into, other);
    join.grew |= join_marks(into, other) && round <= LAST_ROUND_FOR_MARKS;
    join.grew |= (other->written_params & ~into->written_params) != 0;
    into->written_params |= other->written_params;
    into->is_blurred |= other->is_blurred;
    into->may_not_have_thrown |=
        other->may_not_have_thrown || into->has_thrown != other->has_thrown;
    into->has_thrown |= other->has_thrown;
    into->unwinds_by_guess &= other->unwinds_by_guess;
    join.grew |= into->is_outside_interrupts && !other->is_outside_interrupts;
    into->is_outside_interrupts &= other->is_outside_interrupts;
    if (into->context_word != other->context_word)
        into->context_word = 0;
    if (into->memory_stamp != other->memory_stamp)
        into->memory_stamp = join.stamp;
    if (head)
        into->trace = other->trace;
    run->steps++;
    path_release(other);
    return join.grew;
}

void path_merge(struct path *into, struct path *other)
{
    join_paths(into, other, 0, 0);
}

bool path_widen(struct path *head, struct path *other, unsigned round)
{
    return join_paths(head, other, head->head, round);
}
