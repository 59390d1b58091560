/* Member facts: every access of a struct's member, with the locks held there.
 *
 * A body's accesses are one row of `accesses`, and `accessor` says which bodies touch a member. */
#ifndef DB_ACCESSES_H
#define DB_ACCESSES_H

#include "base/bytes.h"
#include "db/flow.h"

enum access_role {
    ACCESS_READ,
    ACCESS_WRITE,
    ACCESS_ADDRESS,
    ACCESS_ROLE_COUNT
};

extern const char *const access_role_names[ACCESS_ROLE_COUNT];

struct access_lock {
    const char *key, *class; /* as in `struct flow_acquisition`; either may be empty */
    bool is_certain;         /* on every path, and for every caller */
};

typedef VEC(struct access_lock) access_lock_vec;

/* What a function's own code has done to the locks, at some of its accesses. */
struct lock_state {
    access_lock_vec held, released;
};

struct stored_access {
    symbol_id member;
    struct ir_pos pos;
    enum access_role role;
    symbol_id callee; /* the function that gets the member, or its address, as an argument; or 0 */
    uint32_t state;   /* an index of `states` */
};

struct body_accesses {
    VEC(struct lock_state) states;
    VEC(struct stored_access) accesses;
};

/* Sorts the accesses, and drops repeated ones. */
void accesses_encode(struct strbuf *out, struct body_accesses *body);
/* Replaces what is stored of the body; with a length of 0, by nothing. */
void accesses_put(struct db *db, int64_t body_id, const void *bytes, size_t length);

struct flow_access {
    struct flow_place place;
    enum access_role role;
    symbol_id callee;
    /* The function's own, and those that all its callers hold. */
    access_lock_vec locks;
};

typedef VEC(struct flow_access) flow_access_vec;

/* In no order. Code that cannot run has none. */
flow_access_vec flow_accesses(struct db *db, symbol_id member, struct arena *arena);

#endif
