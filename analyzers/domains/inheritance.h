/* Which locks and contexts each function starts with. It is worked out whole in every update, from
 * the locks that the memos keep for each call. */
#ifndef ANALYZERS_DOMAINS_INHERITANCE_H
#define ANALYZERS_DOMAINS_INHERITANCE_H

#include "analyzers/program_state.h"
#include "analyzers/solve/propagate.h"
#include "analyzers/solve/site_locks.h"
#include "db/stored_facts.h"

/* A lock under one spelling, or a way of entering a context. */
struct source {
    enum circumstance_kind kind; /* HELD_SOMETIMES for any lock */
    const char *key, *class;
    const struct lock *lock; /* NULL for a context */
    bool is_atomic;
    bool is_one_object; /* a global, or a lock without an address */
    uint32_t id;        /* the same from one update to the next */
    uint64_t identity;  /* shared by the spellings of one lock */
    uint64_t class_hash;
    VEC(struct seed) seeds;
};

/* Where a source first gets into a function: by a call, or as an entry. */
struct seed {
    const struct source *source;
    const struct function *function;
    const struct edge *edge;
    const struct entry *entry;
    uint32_t start_line; /* in the edge's caller */
};

static inline const struct seed *seed_of(const struct arrival *reach)
{
    return reach->origin;
}

/* A lock that every caller holds. */
struct certain_lock {
    const struct source *source;
    struct place place; /* as the function sees it, if it can */
    bool is_class_only; /* the callers hold different locks of one class */
    bool is_assumed;
};

typedef VEC(struct certain_lock) certain_vec;

struct heir {
    struct body_locks locks;
    bool is_entered;
    bool ends_something; /* not all that it inherits gets to all its calls */
    uint32_t reach_count, left_out;
    certain_vec certain;
    VEC(const struct arrival *) reaches; /* of the sources; by depth, then by key */
    VEC(const struct edge *) dispatches; /* its calls of functions that it is given */
};

struct inheritance {
    struct program *program;
    struct arena arena;
    struct heir *heirs; /* by the functions' indexes */
    struct map source_of_key;
    VEC(struct source *) sources;
};

NEVER_NULL struct source *source_of_lock(struct inheritance *inheritance,
                                         const struct function *function,
                                         const struct named_lock *lock);
NEVER_NULL struct source *source_of_context(struct inheritance *inheritance,
                                            const struct function *function,
                                            enum circumstance_kind kind, const char *key);

/* NULL unless every caller holds it, under this spelling. */
const struct certain_lock *certain_lock_of(const struct heir *heir, const struct source *source);

enum release_effect {
    STILL_HELD,
    PERHAPS_RELEASED,
    RELEASED,
};

/* What the function's releases before a site do to a lock that it inherits. `place` may be NULL. */
enum release_effect release_effect(const struct heir *heir, const struct site_locks *site,
                                   const struct source *source, const struct place *place);

/* The steps, in this order. `order` has callers first. */
void find_certain_locks(struct inheritance *inheritance, const function_list *order);
void find_reaches(struct inheritance *inheritance);
void store_inheritance(struct inheritance *inheritance);
void store_lock_order(struct inheritance *inheritance);

/* Takes those steps. */
void inheritance_update(struct program *program, const function_list *order);

#endif
