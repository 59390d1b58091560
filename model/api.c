#include "model/api.h"

const char *const lock_kind_names[LOCK_KIND_COUNT + 1] = {
    "mutex", "rwsem", "semaphore", "spinlock",    "rwlock",  "bit",
    "srcu",  "rcu",   "irq",       "bottom_half", "preempt", NULL};

const char *const api_unit_names[UNIT_COUNT + 1] = {"none",  "byte", "bit",        "page",
                                                    "jiffy", "msec", "array_size", NULL};

const char *const api_context_names[CONTEXT_COUNT + 1] = {"caller", "process", "softirq", "hardirq",
                                                          NULL};

bool lock_kind_is_atomic(enum lock_kind kind)
{
    return kind == LOCK_SPINLOCK || kind == LOCK_RWLOCK || kind >= LOCK_RCU;
}

bool lock_kind_nests(enum lock_kind kind)
{
    return kind >= LOCK_SRCU;
}
