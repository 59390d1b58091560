/* What differs in meaning between two versions of a tree. docs/diff.md says what counts as a
 * change; query/diff/ finds them, and query/review.h arranges them for a reader.
 *
 *     struct diff diff = {.old = {...}, .new = {...}, .conventions = conventions};
 *
 *     ok = query_diff(&diff, err);
 *     ... read diff.changes ...
 *     diff_free(&diff);
 *
 * The versions may lie in one session or in two. Their places point into those sessions. */
#ifndef QUERY_DIFF_H
#define QUERY_DIFF_H

#include "db/fact_type.h"
#include "lint/lint.h"
#include "query/conventions.h"
#include "query/query.h"

struct version {
    struct query *query;
    const struct query_tree *tree;
    const char *parsed_at; /* the folder that `__FILE__` names; NULL for the tree's root */
    /* Paths that the version lacks, whatever its index and its folder hold; or NULL. */
    const struct strmap *absent;
    const struct strmap *paths; /* all that it has, indexed or not; NULL to ask its folder */
    bool is_past;               /* its index is a draft or temporary, so lint keeps nothing of it */
};

enum change_kind {
    CHANGE_FUNCTION,
    CHANGE_VARIABLE,
    CHANGE_SIGNATURE,
    CHANGE_LAYOUT,
    CHANGE_ENUMERATOR,
    CHANGE_OPS,
    CHANGE_CALL,
    CHANGE_FACT,
    CHANGE_LOCK_ORDER,
    CHANGE_FINDING,
    CHANGE_KIND_COUNT
};

enum change_way {
    ADDED,
    REMOVED,
    CHANGED,
};

extern const char *const change_kind_names[CHANGE_KIND_COUNT];
extern const char *const change_way_names[CHANGED + 1];

/* A driver's function for an operation that the diff changes in another driver alone. */
struct sibling {
    const char *driver, *operation, *function;
};

/* Around an edited function, in the new version. */
struct reach {
    string_vec callers; /* a call through a member goes by that member */
    string_vec verbs;   /* the nearest first */
    VEC(struct sibling) siblings;
};

/* Texts are NULL where they say nothing. */
struct change {
    enum change_kind kind;
    enum change_way way;
    struct place place; /* in the old version for what was removed */
    const char *symbol, *before, *after;
    const char *cause;    /* why code differs whose own text is the same */
    const char *detail;   /* for a finding, its severity */
    const char *function; /* that holds the place; for a call or a fact, the caller */

    const char *written_as; /* a fact: the macro that holds its call, else `symbol` */
    enum fact_type fact;
    const char *key; /* a fact: the parameter, or the lock's class; a lock order: the outer lock */
    const char *driver; /* ops: whose they are; the folder, for code of no driver */
    const struct reach *reach;
    bool is_edited;    /* its own tokens differ; for a layout, the number of its members */
    bool is_same_code; /* a function or variable that compiles to the same */
    bool is_inversion; /* a lock order whose opposite exists too */
    bool is_context;   /* a fact about locks or context, and not about a value */

    /* Where it lies. */
    bool is_in_edit;      /* in a function that the diff lists as edited */
    bool is_near_sources; /* in a folder with indexed sources, or in the drivers' headers */
    bool is_abi;          /* in the kernel's interface to user space */
};

struct diff {
    struct version old, new;
    const struct conventions *conventions;
    const struct lint_request *lint; /* whose selection is ignored; NULL for no findings */
    unsigned kinds;                  /* a bit for each kind that is wanted */
    const query_area_vec *areas;     /* if any, the paths that are wanted, in either tree */

    VEC(struct change) changes; /* by place */
    string_vec remarks;         /* what could not be compared */
    struct arena arena;
};

bool query_diff(struct diff *diff, struct error *err);
void diff_free(struct diff *diff);

#endif
