/* The locks at a body's calls, as far as its own code goes. */
#ifndef ANALYZERS_SOLVE_SITE_LOCKS_H
#define ANALYZERS_SOLVE_SITE_LOCKS_H

#include "analyzers/blob.h"
#include "analyzers/program.h"

/* A lock with the names that users see. */
struct named_lock {
    struct lock lock;
    const char *key; /* `&conn->mutex`, `global &table_lock`, `rcu_read` */
    /* Its member, `(struct conn)->mutex`; or the member that points to it, behind a `*`; or for a
     * global the key, with its file if the name is not its alone. Empty if none of these is known.
     */
    const char *class;
};

struct named_lock lock_name(const struct program *program, const struct lock *lock,
                            struct arena *arena);

/* The line that set the task's state, for a site that `may_be_not_running`. */
uint32_t sleep_line(const struct interp_result *result, const struct call_site *site);

struct lock_use {
    const struct named_lock *lock;
    bool is_certain;
};

typedef VEC(struct lock_use) lock_use_vec;

/* As in `struct call_site`. */
struct site_locks {
    uint32_t site, line;
    bool is_unreached, is_running, is_outside_interrupts;
    uint32_t not_running_line; /* 0 if the task's state was not set */
    lock_use_vec held, released, acquired;
    struct blob places; /* of the arguments, one after the other from place_encode() */
};

/* Something that the function inherits may not hold at the site. */
static inline bool site_ends_something(const struct site_locks *site)
{
    return site->released.count || site->is_running || site->is_outside_interrupts;
}

struct body_locks {
    VEC(struct site_locks) sites; /* those where there is something to say */
};

/* `is_listed` and `has_edges` have an item for each site. */
struct blob site_locks_encode(const struct interp_result *result, const bool *is_listed,
                              const bool *has_edges, struct arena *arena);
/* The result points into the bytes. */
struct body_locks site_locks_decode(const struct program *program, struct blob bytes,
                                    struct arena *arena);
NEVER_NULL const struct site_locks *site_locks_find(const struct body_locks *body, uint32_t site);

#endif
