/* The table `handlers`: callbacks that run while their object is busy.
 *
 *     - member: rdma_cm_id.event_handler        # its first parameter is the object
 *       lock: rdma_id_private.handler_mutex     # held around it, if there is one
 *       takes: [rdma_connect]                   # these take that lock of their first argument
 *       keeps: [rdma_lock_handler]              # and these return with it
 *       needs: [rdma_accept]                    # the caller holds it
 *       destroys: [rdma_destroy_id]             # these wait for the callback to return
 *
 * The rules go by this table, so they hold whether or not the library itself is indexed. */
#ifndef LINT_CONTEXT_HANDLERS_H
#define LINT_CONTEXT_HANDLERS_H

#include "lint/checker.h"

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

typedef VEC(struct handler_kind) handler_kind_vec;

/* Rows for one member add up. */
bool handler_kinds_read(struct lint *lint, handler_kind_vec *out, struct error *err);

#endif
