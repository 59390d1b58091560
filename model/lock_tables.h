/* The tables of rule files that say more of locks and contexts (docs/writing-rules.md). */
#ifndef MODEL_LOCK_TABLES_H
#define MODEL_LOCK_TABLES_H

#include "model/lint_rule.h"

/* What is taken for granted where the code leaves it open.
 *
 *     - {calls: [kref_put], value: zero, frees: true}    # this is not the last reference
 *     - {members: ["*.waiting"], value: zero}            # whoever set it knew the context
 *     - {calls: [pthread_mutex_trylock], fails_with: 16} # the result is 0 or EBUSY */
struct assumption {
    string_vec calls, members; /* names; globs of struct_name.member */
    int64_t fails_with;        /* the only result besides 0; or 0, and then `is_zero` counts */
    bool is_zero;
    bool frees; /* the other outcome frees an object */
};

/* Callbacks that run while their object is busy. Rules go by this, so they hold whether or not the
 * library itself is indexed.
 *
 *     - member: rdma_cm_id.event_handler        # its first parameter is the object
 *       lock: rdma_id_private.handler_mutex     # held around it, if there is one
 *       takes: [rdma_connect]                   # these take that lock of their first argument
 *       keeps: [rdma_lock_handler]              # and these return with it
 *       needs: [rdma_accept]                    # the caller holds it
 *       destroys: [rdma_destroy_id]             # these wait for the callback to return */
enum handler_relation {
    HANDLER_TAKES,
    HANDLER_KEEPS,
    HANDLER_NEEDS,
    HANDLER_DESTROYS,
    HANDLER_RELATION_COUNT
};

struct handler_kind {
    const char *member, *lock; /* `lock` may be NULL */
    string_vec calls[HANDLER_RELATION_COUNT];
};

struct lock_tables {
    VEC(struct assumption) assumptions;
    VEC(struct handler_kind) handlers; /* rows for one member add up */
    string_vec lock_destroyers, lock_types;
};

/* The tables' names; ends with NULL. */
extern const char *const LOCK_TABLES[];

bool lock_tables_read(const struct lint_rules *rules, enum world world, struct arena *arena,
                      struct lock_tables *out, struct error *err);

/* Each is NULL if there is none. */
const struct assumption *assumption_for_call(const struct lock_tables *tables, const char *callee);
const struct assumption *assumption_for_member(const struct lock_tables *tables,
                                               const struct ir_field *field);
const struct handler_kind *handler_for_call(const struct lock_tables *tables, const char *callee,
                                            enum handler_relation *relation);

/* A set of lock kinds, from a list of their names. */
bool read_lock_kinds(const struct yaml_node *node, unsigned *kinds, struct error *err);

static inline bool has_kind(unsigned kinds, enum lock_kind kind)
{
    return kinds >> kind & 1;
}

#endif
