/* Which paths stay apart where they meet.
 *
 * Those with other locks or marks do, for as long as the bound allows. Others do if a variable
 * tells them apart and a later branch on it could recover something: `ret` is 0 on one and an error
 * on the other. All else is joined at once, so straight code is run by a single path.
 *
 * A path's state is read once, into hashes, however many paths it is compared with. */
#include "analyzers/interp/held.h"
#include "analyzers/interp/path.h"

enum {
    TOLD_APART = 1, /* distances: this, and one for each variable that tells the paths apart */
    OTHER_RESULT = 1 << 8,
    OTHER_KEY = 1 << 16,
};

enum value_class {
    CLASS_NONE,
    CLASS_FAILURE,
    CLASS_ZERO, /* and for checkers, each other constant above it */
};

uint64_t path_key(const struct path *path)
{
    return hash_locks(path) + hash_marks(path) + path->has_thrown +
           UINT64_C(2) * path->unwinds_by_guess;
}

static uint64_t class_of(const struct path *path, value_id id)
{
    const struct node *node = node_of(path->run, id);
    if (node->root != id || (!node->depth && !node->was_narrowed && number_is_any(node->range)))
        return CLASS_NONE;
    struct number scratch;
    const struct number *range = range_of(path, id, &scratch);
    uint64_t low = range->spans[0].low;
    if (range->width >= INT_WIDTH && low > width_mask(range->width) - MAX_ERRNO)
        return CLASS_FAILURE;
    bool is_constant = range->count == 1 && range->spans[0].high == low;
    return is_constant && (!low || path->run->request.checker_count) ? CLASS_ZERO + low
                                                                     : CLASS_NONE;
}

static void add_class(struct looks *looks, uint64_t where, uint64_t class)
{
    if (!class)
        return;
    uint64_t hash = mix(where, class);
    looks->classes += hash;
    looks->sketch ^= UINT64_C(1) << hash % 64;
}

/* The rest of its looks costs more, and seldom matters between paths with different keys. */
static uint64_t key_of(struct path *path)
{
    if (!path->looks.has_key)
        path->looks = (struct looks){.has_key = true, .key = path_key(path)};
    return path->looks.key;
}

static const struct looks *looks_of(struct path *path)
{
    const struct interp *run = path->run;
    struct looks *looks = &path->looks;
    if (looks->is_known)
        return looks;
    key_of(path);
    looks->is_known = true;
    looks->values = path->written_params;
    VEC_EACH (reg, &path->regs) {
        uint64_t class = class_of(path, reg->value);
        looks->values += mix(reg->slot, reg->value);
        if (reg == &VEC_LAST(&path->regs) && reg->slot % (1 << SLOT_DEPTH_SHIFT) == RESULT_LOCAL)
            looks->result = class;
        else
            add_class(looks, reg->slot, class);
    }
    VEC_EACH (cell, &path->cells) {
        if (cell->kind != CELL_VALUE)
            continue;
        uint64_t where = mix(cell->at.base, (uint64_t)cell->at.offset);
        if (cell->was_written)
            looks->values += mix(where, cell->value);
        if (run->request.checker_count)
            add_class(looks, where, class_of(path, cell->value));
    }
    return looks;
}

/* 0 if nothing worth a path is lost by joining them. */
static unsigned distance(const struct looks *a, const struct looks *b)
{
    /* A result is about to be tested, by a caller whose facts we cannot see. */
    unsigned apart =
        (a->key != b->key ? OTHER_KEY : 0) + (a->result != b->result ? OTHER_RESULT : 0);
    if (a->classes != b->classes && a->values != b->values)
        apart += TOLD_APART + (unsigned)__builtin_popcountll(a->sketch ^ b->sketch);
    return apart;
}

static void merge_into(struct path *into, struct path *other)
{
    path_merge(into, other);
    into->looks.has_key = into->looks.is_known = false;
}

/* Makes room for a path with a new key; false if all keys differ. */
static bool join_two_alike(struct path_list *waiting)
{
    struct path *into = NULL;
    struct path *before_other = NULL;
    unsigned least = OTHER_KEY;
    for (struct path *first = waiting->first; first && !into; first = first->next) {
        for (struct path *before = first; before->next; before = before->next) {
            unsigned apart = key_of(first) == key_of(before->next)
                                 ? distance(looks_of(first), looks_of(before->next))
                                 : OTHER_KEY;
            if (apart < least) {
                least = apart;
                into = first;
                before_other = before;
            }
        }
    }
    if (!into)
        return false;
    struct path *other = before_other->next;
    before_other->next = other->next;
    if (waiting->last == other)
        waiting->last = before_other;
    waiting->count--;
    merge_into(into, other);
    return true;
}

static struct path *nearest_to(const struct path_list *waiting, struct path *path,
                               bool has_same_key, unsigned *least)
{
    struct path *nearest = NULL;
    *least = UINT32_MAX;
    for (struct path *other = waiting->first; other && *least; other = other->next) {
        if (has_same_key && key_of(other) != key_of(path))
            continue;
        unsigned apart = distance(looks_of(other), looks_of(path));
        if (apart < *least) {
            *least = apart;
            nearest = other;
        }
    }
    return nearest;
}

void arrive(struct path_list *waiting, struct path *path)
{
    const struct interp *run = path->run;
    path->looks.has_key = path->looks.is_known = false;
    if (path->is_ended || !waiting->first) {
        list_add(waiting, path);
        return;
    }
    uint32_t limit = run->over_budget ? 1 : run->request.max_paths;
    unsigned least;
    struct path *nearest = nearest_to(waiting, path, true, &least);
    if (least && (waiting->count < limit ||
                  (!nearest && (join_two_alike(waiting) || waiting->count < 2 * limit))))
        list_add(waiting, path);
    else
        merge_into(nearest ? nearest : nearest_to(waiting, path, false, &least), path);
}

void bound_paths(struct interp *run, struct path_list *paths)
{
    /* As many as may have been let through where they last met, for their keys. */
    if (paths->count <= 2 * (run->over_budget ? 1 : run->request.max_paths))
        return;
    struct path_list all = *paths;
    *paths = (struct path_list){0};
    while (all.first)
        arrive(paths, list_take(&all));
}
