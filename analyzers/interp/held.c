/* A path lists what changed since the entry: locks taken, and callers' locks released.
 *
 * A release ends the lock with the same address; else the one reached the same way; else the only
 * one of its class. If none of these tells, every lock that it may be becomes uncertain. */
#include "analyzers/interp/held.h"

#include <string.h>

#include "analyzers/interp/value.h"
#include "base/hash.h"

enum {
    MAX_HELD = 48,
    TEST_DEPTH = 6, /* operators between a branch and what it reads */
};

static bool is_addressless(enum lock_kind kind)
{
    return kind >= LOCK_RCU;
}

static bool same_lock(const struct held_lock *a, const struct held_lock *b)
{
    if (a->address.id && a->address.id == b->address.id)
        return true;
    return a->lock->kind == b->lock->kind && place_equal(&a->lock->place, &b->lock->place);
}

/* True for a place that means the same in every part of the function. */
static bool is_definite(const struct lock *lock)
{
    return lock->place.root != PLACE_UNKNOWN && lock->place.root != PLACE_OTHER;
}

static bool is_fixed(const struct lock *lock)
{
    return lock->place.root == PLACE_NAMED ||
           (lock->place.root == PLACE_GLOBAL && !lock->place.load_count);
}

/* For two that are not known to be the same. */
static bool may_be_same(const struct interp *run, const struct held_lock *a,
                        const struct held_lock *b)
{
    if (a->lock->kind != b->lock->kind || (is_fixed(a->lock) && is_fixed(b->lock)))
        return false;
    if (a->lock->place.root == PLACE_NAMED || b->lock->place.root == PLACE_NAMED)
        return false;
    if (lock_classes_differ(a->lock, b->lock))
        return false;
    if (!a->address.id || !b->address.id)
        return true;
    int64_t bytes;
    const struct node *x = node_of(run, node_of(run, a->address.id)->root);
    const struct node *y = node_of(run, node_of(run, b->address.id)->root);
    if (x != y)
        return !x->is_object || !y->is_object;
    return split_pointer(run, a->address.id, &bytes) != split_pointer(run, b->address.id, &bytes);
}

/* A list that the path may change, with room for one more. */
static struct held_lock *own_locks(struct path *path)
{
    struct held_lock *locks =
        ARENA_ARRAY(&path->run->arena, struct held_lock, path->lock_count + 1);
    if (path->lock_count)
        memcpy(locks, path->locks, path->lock_count * sizeof *locks);
    path->locks = locks;
    return locks;
}

static void remove_lock(struct path *path, uint32_t index)
{
    struct held_lock *locks = own_locks(path);
    path->lock_count--;
    memmove(&locks[index], &locks[index + 1], (path->lock_count - index) * sizeof *locks);
}

/* The latest entry for the lock; -1 if there is none. */
static int find_lock(const struct path *path, const struct held_lock *lock, bool is_release)
{
    int at = (int)path->lock_count - 1;
    while (at >= 0 &&
           (path->locks[at].is_release != is_release || !same_lock(&path->locks[at], lock)))
        at--;
    return at;
}

/* Written alike in one function, though it may be another object each time. */
static bool same_site(const struct lock *a, const struct lock *b)
{
    return a->kind == b->kind && a->function == b->function && !strcmp(a->text, b->text);
}

void take_lock(struct path *path, struct held_lock lock)
{
    if (path->run->request.ignores_locks)
        return;
    int released = find_lock(path, &lock, true);
    if (released >= 0 && path->locks[released].is_certain && lock.is_certain) {
        remove_lock(path, (uint32_t)released);
        return;
    }
    if (!lock.is_certain && find_lock(path, &lock, false) >= 0)
        return;
    if (path->lock_count < MAX_HELD) {
        struct held_lock *locks = own_locks(path);
        locks[path->lock_count++] = lock;
    }
}

static void note_release(struct path *path, struct held_lock lock)
{
    unsigned repeats = 0;
    for (uint32_t i = 0; i < path->lock_count; i++) {
        const struct held_lock *old = &path->locks[i];
        if (!old->is_release)
            continue;
        /* A loop, or a recursion, that releases one lock after another. */
        if (!is_definite(lock.lock) && !is_definite(old->lock) && same_site(old->lock, lock.lock))
            return;
        repeats += same_lock(old, &lock);
    }
    if (repeats > (lock.is_certain && lock_kind_nests(lock.lock->kind) ? 2 : lock.is_certain))
        return;
    if (path->lock_count >= MAX_HELD) {
        /* One release that may be of any lock stands for all the others of its kind. */
        for (uint32_t i = MAX_HELD; i < path->lock_count; i++)
            if (path->locks[i].lock->kind == lock.lock->kind)
                return;
        struct lock any = {.kind = lock.lock->kind, .text = lock.lock->text};
        if (is_addressless(any.kind))
            any.place = lock.lock->place;
        lock = (struct held_lock){.lock = arena_copy(&path->run->arena, &any, sizeof any)};
    }
    lock.is_release = true;
    struct held_lock *locks = own_locks(path);
    locks[path->lock_count++] = lock;
}

static bool is_candidate(const struct path *path, uint32_t index, const struct held_lock *lock)
{
    return !path->locks[index].is_release && may_be_same(path->run, &path->locks[index], lock);
}

static void release_unmatched(struct path *path, struct held_lock lock)
{
    uint32_t candidates = 0;
    uint32_t last = 0;
    bool is_surely_another = true;
    for (uint32_t i = 0; i < path->lock_count; i++) {
        if (is_candidate(path, i, &lock)) {
            candidates++;
            last = i;
            is_surely_another &= is_definite(lock.lock) && is_definite(path->locks[i].lock);
        }
    }
    bool is_trusting = path->run->request.is_trusting;
    if (candidates && !is_surely_another && lock.is_certain &&
        (is_trusting || (candidates == 1 && lock_same_class(path->locks[last].lock, lock.lock)))) {
        remove_lock(path, last);
        return;
    }
    if (candidates && !(is_trusting && is_surely_another)) {
        struct held_lock *locks = own_locks(path);
        for (uint32_t i = 0; i < path->lock_count; i++)
            locks[i].is_certain &= !is_candidate(path, i, &lock);
        lock.is_certain = false;
    }
    note_release(path, lock);
}

void release_lock(struct path *path, struct held_lock lock, bool is_outright)
{
    if (path->run->request.ignores_locks)
        return;
    int at = find_lock(path, &lock, false);
    if (at < 0) {
        release_unmatched(path, lock);
        return;
    }
    if (!lock.is_certain) {
        own_locks(path)[at].is_certain = false;
        return;
    }
    /* Where it was not taken, an earlier hold or a caller's ends instead. */
    bool was_certain = path->locks[at].is_certain;
    do
        remove_lock(path, (uint32_t)at);
    while (is_outright && (at = find_lock(path, &lock, false)) >= 0);
    if (!was_certain && !path->run->request.is_trusting) {
        lock.is_certain = false;
        release_lock(path, lock, false);
    }
}

void downgrade_lock(struct path *path, struct held_lock lock)
{
    int at = find_lock(path, &lock, false);
    if (at < 0)
        return;
    struct lock shared = *path->locks[at].lock;
    shared.is_shared = true;
    own_locks(path)[at].lock = arena_copy(&path->run->arena, &shared, sizeof shared);
}

static bool contradicts_earlier_read(const struct path *path, value_id tested)
{
    const struct interp *run = path->run;
    for (unsigned i = 0; i < TEST_DEPTH && is_kind(run, tested, ORIGIN_OPERATOR); i++) {
        const struct node_key *key = &node_of(run, tested)->key;
        tested = is_kind(run, key->left, ORIGIN_CONSTANT) ? key->right : key->left;
    }
    if (!is_kind(run, tested, ORIGIN_LOAD))
        return false;
    struct number scratch;
    struct place place = place_of(run, tested);
    for (size_t i = path->facts.count; i--;) {
        const struct fact *fact = &path->facts.items[i];
        struct place earlier = place_of(run, fact->value);
        if (fact->value < tested && place_equal(&earlier, &place) &&
            node_of(run, fact->value)->key.offset == node_of(run, tested)->key.offset &&
            fact->range->width == width_of(run, tested))
            return !number_overlaps(fact->range, range_of(path, tested, &scratch));
    }
    return false;
}

void forget_guarded_locks(struct path *path, value_id tested, const struct held_lock *common,
                          uint32_t common_count)
{
    if (!path->lock_count || !contradicts_earlier_read(path, tested))
        return;
    for (uint32_t i = path->lock_count; i--;) {
        bool is_common = path->locks[i].is_release;
        for (uint32_t j = 0; j < common_count && !is_common; j++)
            is_common = common[j].is_certain && same_lock(&common[j], &path->locks[i]);
        if (!is_common)
            remove_lock(path, i);
    }
}

uint64_t hash_locks(const struct path *path)
{
    uint64_t hash = path->task_state == API_TASK_NOT_RUNNING;
    for (uint32_t i = 0; i < path->lock_count; i++) {
        const struct held_lock *held = &path->locks[i];
        uint64_t state = held->lock->kind * 4 + held->is_release * 2 + held->is_certain;
        hash += hash_bytes(state, &held->lock->place, sizeof held->lock->place);
    }
    return hash;
}

bool locks_look_alike(const struct path *a, const struct path *b)
{
    bool alike = a->lock_count == b->lock_count;
    for (uint32_t i = 0; alike && i < a->lock_count; i++)
        alike = a->locks[i].is_release == b->locks[i].is_release &&
                same_site(a->locks[i].lock, b->locks[i].lock);
    return alike;
}

/* The entry of `other`, not used yet, that stands for the same as `lock`; else `count`. */
static uint32_t find_twin(const struct held_lock *lock, const struct held_lock *other,
                          uint32_t count, const bool *is_used)
{
    for (uint32_t i = 0; i < count; i++)
        if (!is_used[i] && other[i].is_release == lock->is_release && same_lock(&other[i], lock))
            return i;
    for (uint32_t i = 0; i < count; i++)
        if (!is_used[i] && other[i].is_release == lock->is_release &&
            same_site(other[i].lock, lock->lock))
            return i;
    return count;
}

/* Written alike, but on different objects: only its text and class are left. */
static void blur(struct interp *run, struct held_lock *held)
{
    struct lock vague = *held->lock;
    vague.place = (struct place){0};
    held->lock = arena_copy(&run->arena, &vague, sizeof vague);
    held->address.id = 0;
}

static bool has_site(const struct held_lock *locks, uint32_t count, const struct held_lock *lock)
{
    for (uint32_t i = 0; i < count; i++)
        if (locks[i].is_release == lock->is_release && !locks[i].is_certain &&
            same_site(locks[i].lock, lock->lock) &&
            (locks[i].lock->place.root == PLACE_UNKNOWN || same_lock(&locks[i], lock)))
            return true;
    return false;
}

bool join_lock_lists(struct interp *run, const struct held_lock **locks, uint32_t *count,
                     const struct held_lock *other, uint32_t other_count)
{
    if (*count == other_count && (*locks == other || !other_count))
        return false;
    struct held_lock *joined = ARENA_ARRAY(&run->arena, struct held_lock, *count + other_count);
    bool *is_used = ARENA_ARRAY(&run->arena, bool, other_count);
    bool changed = false;
    uint32_t total = *count;
    for (uint32_t i = 0; i < *count; i++) {
        struct held_lock *held = &joined[i];
        *held = (*locks)[i];
        uint32_t twin = find_twin(held, other, other_count, is_used);
        bool is_certain = twin < other_count && other[twin].is_certain;
        changed |= held->is_certain && !is_certain;
        held->is_certain &= is_certain;
        if (twin == other_count)
            continue;
        is_used[twin] = true;
        if (!same_lock(held, &other[twin]) && held->lock->place.root != PLACE_UNKNOWN) {
            blur(run, held);
            changed = true;
        }
    }
    for (uint32_t i = 0; i < other_count; i++) {
        if (is_used[i] || has_site(joined, total, &other[i]) ||
            (total >= MAX_HELD && !other[i].is_release))
            continue;
        joined[total] = other[i];
        joined[total++].is_certain = false;
        changed = true;
    }
    *locks = joined;
    *count = total;
    return changed;
}

bool join_locks(struct path *into, const struct path *other)
{
    return join_lock_lists(into->run, &into->locks, &into->lock_count, other->locks,
                           other->lock_count);
}
