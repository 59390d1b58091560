#include "query/members.h"

#include <string.h>

#include "query/writes.h"

typedef VEC(struct member_access) access_vec;

struct tally {
    const char *lock;
    size_t accesses, changes;
};

static int compare_accesses(const void *left, const void *right)
{
    const struct member_access *a = left, *b = right;
    int order = compare_places(&a->place, &b->place);

    return order ? order : COMPARE(a->role, b->role);
}

static string_vec certain_locks(struct query *query, const access_lock_vec *held)
{
    string_vec locks = {0};

    VEC_EACH (lock, held) {
        const char *name = *lock->class ? lock->class : lock->key;

        if (lock->is_certain && *name && !strings_include(&locks, name))
            VEC_PUSH_IN(&query->arena, &locks, name);
    }
    return locks;
}

/* A macro may repeat an access, and a file may be compiled twice. */
static void merge_twins(access_vec *accesses)
{
    size_t kept = 0;

    VEC_EACH (access, accesses) {
        struct member_access *last = kept ? &accesses->items[kept - 1] : NULL;
        size_t shared = 0;

        if (!last || compare_accesses(last, access)) {
            accesses->items[kept++] = *access;
            continue;
        }
        VEC_EACH (lock, &last->locks)
            if (strings_include(&access->locks, *lock))
                last->locks.items[shared++] = *lock;
        last->locks.count = shared;
        last->callee = last->callee ? last->callee : access->callee;
    }
    accesses->count = kept;
}

static bool can_guard(const char *lock, const struct symbol *member, struct arena *arena)
{
    return access_lock_excludes(lock) &&
           strcmp(lock, arena_printf(arena, "(struct %s)->%s", member->owner ? member->owner : "",
                                     member->name)) != 0;
}

static struct tally best_guard(struct query *query, const struct symbol *member,
                               const access_vec *accesses)
{
    struct strmap tallies = {0};
    struct tally best = {0};

    VEC_EACH (access, accesses)
        VEC_EACH (lock, &access->locks) {
            struct strmap_entry *entry = strmap_entry(&tallies, *lock);

            if (!entry->value)
                entry->value = ARENA_NEW(&query->arena, struct tally);
            struct tally *tally = entry->value;

            *tally = (struct tally){*lock, tally->accesses + 1,
                                    tally->changes + (access->role != ACCESS_READ)};
        }
    STRMAP_EACH (entry, &tallies) {
        const struct tally *tally = entry->value;

        if (tally->accesses > 1 && tally->accesses * 2 >= accesses->count && tally->changes &&
            can_guard(tally->lock, member, &query->arena) &&
            (tally->accesses != best.accesses ? tally->accesses > best.accesses
                                              : strcmp(tally->lock, best.lock) < 0))
            best = *tally;
    }
    strmap_free(&tallies);
    return best;
}

struct member_facts query_member_facts(struct query *query, const struct symbol *member)
{
    const flow_access_vec stored = flow_accesses(query->db, member->id, &query->arena);
    access_vec all = {0};

    VEC_EACH (access, &stored)
        VEC_PUSH_IN(&query->arena, &all,
                    (struct member_access){{query_file(query, access->place.file_id),
                                            access->place.line, access->place.column},
                                           query_symbol(query, access->place.function_id),
                                           access->role,
                                           query_symbol(query, access->callee),
                                           certain_locks(query, &access->locks)});
    VEC_EACH (access, &all)
        if (access->role == ACCESS_ADDRESS && access->callee &&
            is_written_by_call(query, member, &access->place, true))
            access->role = ACCESS_WRITE;
    VEC_SORT(&all, compare_accesses);
    merge_twins(&all);
    const struct tally guard = best_guard(query, member, &all);
    struct member_facts facts = {.guard = guard.lock, guard.accesses, all.count};

    VEC_EACH (access, &all) {
        access->is_guarded = strings_include(&access->locks, guard.lock);
        if (access->place.file->selected)
            VEC_PUSH_IN(&query->arena, &facts.accesses, *access);
    }
    return facts;
}
