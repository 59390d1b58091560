/* One run of query_diff(): what its steps share. Each step adds changes of some kinds. */
#ifndef QUERY_DIFF_COMPARISON_H
#define QUERY_DIFF_COMPARISON_H

#include "query/diff/declared.h"

/* A function that both versions have. */
struct function_pair {
    symbol_id old, new;
    bool is_edited;
    const char *cause;
};

struct comparison {
    struct diff *diff;
    struct side old, new;
    declared_vec olds, news;
    struct map changed; /* struct function_pair by the new id, for those whose code differs */
    VEC(const struct declared *) edited; /* the compiled functions that were edited or added */
    struct strmap renamed;               /* a function's new name by its old one */
    struct arena *arena;                 /* the diff's */
};

static inline void add_change(struct comparison *comparison, struct change change)
{
    VEC_PUSH_IN(comparison->arena, &comparison->diff->changes, change);
}

/* What an old function is called now. Takes NULL too. */
static inline const char *present_name(const struct comparison *comparison, const char *name)
{
    const char *now = name ? strmap_get(&comparison->renamed, name) : NULL;

    return now ? now : name;
}

/* functions.c: functions and variables. It fills `changed`, `edited` and `renamed` for the rest. */
void diff_functions(struct comparison *comparison);
/* types.c: signatures, layouts and enumerators. */
void diff_types(struct comparison *comparison);
/* ops.c */
void diff_ops(struct comparison *comparison);
/* calls.c: calls, and the facts at them. */
void diff_calls(struct comparison *comparison);
/* lock_orders.c */
void diff_lock_orders(struct comparison *comparison);
/* findings.c: it lints near the changes so far. */
bool diff_findings(struct comparison *comparison, struct error *err);
/* reach.c: gives each edited function its `reach`. */
void diff_add_reaches(struct comparison *comparison);

#endif
