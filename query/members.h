/* The accesses of a member, the locks held at each, and the lock that guards it. */
#ifndef QUERY_MEMBERS_H
#define QUERY_MEMBERS_H

#include "db/accesses.h"
#include "query/symbols.h"

struct member_access {
    struct place place;
    const struct symbol *function;
    enum access_role role;
    const struct symbol *callee; /* which gets the member or its address; or NULL */
    string_vec locks;            /* held on every path: the class of each, or else its key */
    bool is_guarded;             /* the member's guard is among them */
    bool is_early;               /* see query/publication.h */
};

struct member_facts {
    VEC(struct member_access) accesses; /* in selected files, by place */
    /* The lock that is held at the most accesses, if those are half of all, two or more, and not
     * all reads; or NULL. It is inferred from the whole index, as are the counts. */
    const char *guard;
    size_t guarded_count, access_count;
};

struct member_facts query_member_facts(struct query *query, const struct symbol *member);

#endif
