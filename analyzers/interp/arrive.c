/* Which paths stay apart where they meet.
 *
 * Those with other locks or marks do, for as long as the bound allows. Others do if a variable
 * tells them apart and a later branch on it could recover something: `ret` is 0 on one and an error
 * on the other. All else is joined at once, so straight code is run by a single path. */
#include "analyzers/interp/held.h"
#include "analyzers/interp/path.h"

enum {
    TOLD_APART = 1 << 10, /* in a distance: each variable that tells the paths apart */
    OTHER_KEY = 1 << 30,
};

uint64_t path_key(const struct path *path)
{
    return hash_locks(path) + hash_marks(path);
}

static bool is_failure(const struct number *range)
{
    return range->width >= INT_WIDTH && range->spans[0].low > width_mask(range->width) - MAX_ERRNO;
}

static bool is_zero(const struct number *range)
{
    return !range->spans[range->count - 1].high;
}

static bool tells_apart(const struct path *first, value_id a, const struct path *second, value_id b)
{
    struct number first_scratch;
    struct number second_scratch;
    const struct number *x = range_of(first, a, &first_scratch);
    const struct number *y = range_of(second, b, &second_scratch);
    if (x == y || x->width != y->width)
        return false;
    if (first->run->request.checker_count)
        return !number_overlaps(x, y) || (a != b && (is_zero(x) || is_zero(y)));
    return is_zero(x) != is_zero(y) || is_failure(x) != is_failure(y);
}

struct difference {
    unsigned values;         /* places that hold different values */
    unsigned telling_values; /* of those, the ones that tell the paths apart */
    unsigned telling_facts;  /* places that hold one value, in ranges that do */
};

static void compare_values(const struct path *first, value_id a, const struct path *second,
                           value_id b, struct difference *difference)
{
    difference->values += a != b;
    if (tells_apart(first, a, second, b))
        ++*(a != b ? &difference->telling_values : &difference->telling_facts);
}

static void compare_cells(const struct path *first, const struct path *second,
                          struct difference *difference)
{
    const struct interp *run = first->run;
    for (size_t i = 0, j = 0; i < first->cells.count || j < second->cells.count;) {
        const struct cell *a = i < first->cells.count ? &first->cells.items[i] : NULL;
        const struct cell *b = j < second->cells.count ? &second->cells.items[j] : NULL;
        int order = !a ? 1 : !b ? -1 : COMPARE(a->at.base, b->at.base);
        if (!order)
            order = COMPARE(a->at.offset, b->at.offset);
        i += order <= 0;
        j += order >= 0;
        const struct cell *cell = order <= 0 ? a : b;
        if (order || !a->value || !b->value)
            difference->values +=
                cell->was_written && cell->kind == CELL_VALUE &&
                (run->request.checker_count || !is_shared(node_of(run, cell->at.base)));
        else if (run->request.checker_count)
            compare_values(first, a->value, second, b->value, difference);
        else
            difference->values += a->value != b->value;
    }
}

/* Below TOLD_APART, nothing worth a path is lost by joining them. */
static unsigned distance(const struct path *first, const struct path *second)
{
    if (first->key != second->key)
        return OTHER_KEY;
    struct difference difference = {.values = first->written_params != second->written_params};
    for (size_t i = 0, j = 0; i < first->regs.count && j < second->regs.count;) {
        const struct reg *a = &first->regs.items[i];
        const struct reg *b = &second->regs.items[j];
        if (a->slot == b->slot) {
            /* A result is about to be tested, by a caller whose facts we cannot see. */
            bool is_result = a->slot % (1 << SLOT_DEPTH_SHIFT) == RESULT_LOCAL;
            unsigned telling = difference.telling_values + difference.telling_facts;
            compare_values(first, a->value, second, b->value, &difference);
            if (is_result && difference.telling_values + difference.telling_facts > telling)
                difference.telling_values += 4;
        }
        i += a->slot <= b->slot;
        j += b->slot <= a->slot;
    }
    compare_cells(first, second, &difference);
    unsigned telling =
        difference.telling_values + (difference.values ? difference.telling_facts : 0);
    return telling * TOLD_APART + (difference.values < TOLD_APART ? difference.values : 0);
}

/* Makes room for a path with a new key; false if all keys differ. */
static bool join_two_alike(struct path_list *waiting)
{
    for (struct path *first = waiting->first; first; first = first->next) {
        for (struct path *before = first; before->next; before = before->next) {
            struct path *second = before->next;
            if (second->key != first->key)
                continue;
            before->next = second->next;
            if (waiting->last == second)
                waiting->last = before;
            waiting->count--;
            path_merge(first, second);
            return true;
        }
    }
    return false;
}

void arrive(struct path_list *waiting, struct path *path)
{
    const struct interp *run = path->run;
    if (path->is_ended) {
        path_release(path);
        return;
    }
    path->key = path_key(path);
    struct path *nearest = NULL;
    unsigned least = UINT32_MAX;
    for (struct path *other = waiting->first; other && least >= TOLD_APART; other = other->next) {
        unsigned apart = distance(other, path);
        if (apart < least) {
            least = apart;
            nearest = other;
        }
    }
    uint32_t limit = run->over_budget ? 1 : run->request.max_paths;
    bool has_room = waiting->count < limit ||
                    (least == OTHER_KEY && (join_two_alike(waiting) || waiting->count < 2 * limit));
    if (!nearest || (least >= TOLD_APART && has_room)) {
        list_add(waiting, path);
        return;
    }
    path_merge(nearest, path);
    if (least == OTHER_KEY)
        nearest->key = path_key(nearest);
}

void bound_paths(struct interp *run, struct path_list *paths)
{
    if (paths->count <= (run->over_budget ? 1 : run->request.max_paths))
        return;
    struct path_list all = *paths;
    *paths = (struct path_list){0};
    while (all.first)
        arrive(paths, list_take(&all));
}
