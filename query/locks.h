/* Where locks are taken, what runs under them, and their order. A lock goes by its class: the
 * member that it is, or the global. */
#ifndef QUERY_LOCKS_H
#define QUERY_LOCKS_H

#include "query/calls.h"

struct lock_class {
    const struct query_tree *tree;
    const char *name; /* `(struct rdma_id_private)->handler_mutex`, `global &lock` */
    const char *kind;
    flow_acquisition_vec acquisitions; /* in selected files, by place */
};

typedef VEC(struct lock_class) lock_class_vec;

/* The classes that are taken in selected files, by tree and name. `text` is a class, a lock as it
 * is written, `struct_name.member`, the name of a member or global, or `path:name`; NULL gives all.
 */
lock_class_vec query_lock_classes(struct query *query, const char *text);

/* Of a class or a lock as it is written: `(struct a)->b.c` is `a.b.c`, `global &lock` is `lock`. */
const char *plain_lock_name(struct arena *arena, const char *lock);

/* A function that starts with the lock held. */
struct lock_heir {
    const struct symbol *function;
    struct place place;
    const struct symbol *caller; /* the witness: a call that hands the lock down */
    struct place call;
};

struct lock_report {
    flow_locked_call_vec calls; /* made by a function that took the lock itself */
    VEC(struct lock_heir) heirs;
    flow_lock_order_vec inner, outer; /* locks taken inside it; locks that it is taken inside */
};

/* Of selected files, by place; an order counts if any step of its witness lies there. */
struct lock_report query_lock(struct query *query, const struct lock_class *class);

#endif
