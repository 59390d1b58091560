/* The call graph: a function's edges, trees of calls, and the shortest path. */
#ifndef QUERY_CALL_GRAPH_H
#define QUERY_CALL_GRAPH_H

#include "query/calls.h"

enum direction {
    DOWNWARDS, /* to callees */
    UPWARDS,
};

struct call_edge {
    const struct symbol *function; /* at the far end; NULL for a pointer whose target is unknown */
    struct place site;
    enum edge_kind kind;
    const char *pointer; /* `struct_name.member` or the expression; NULL for a call by name */
    int64_t member_id;
};

typedef VEC(struct call_edge) call_edge_vec;

/* One edge for each site and function, selected or not, by site. */
call_edge_vec call_edges(struct query *query, const struct symbol *function,
                         enum direction direction);

enum branch_end {
    BRANCH_OPEN,     /* its children, if it has any, follow it */
    BRANCH_CYCLE,    /* it is its own ancestor */
    BRANCH_REPEATED, /* its children stand at another node */
    BRANCH_CUT,      /* it has children, beyond the depth */
    BRANCH_END_COUNT
};

extern const char *const branch_end_names[BRANCH_END_COUNT];

struct call_node {
    struct call_edge edge; /* for a root, the site is the definition and may have no file */
    const struct symbol *parent;
    unsigned depth;
    unsigned sites; /* how many calls join it to its parent; `edge` is the first */
    enum branch_end end;
};

/* Parents before their children. */
typedef VEC(struct call_node) call_tree;

struct chain;
struct chains;

struct call_walk {
    enum direction direction;
    unsigned depth;
    bool direct_only;
    bool through_statics_only; /* which alone a compiler inlines */
    /* The rest is optional. */
    const struct chain *start; /* query/chains.h */
    bool (*follows)(void *context, const struct call_edge *edge);
    void *context;
    bool is_everywhere; /* also through the files that are not selected */
};

/* Follows the calls that lie in selected files, and that a chain can take (query/chains.h). A
 * function's children are given once, where it is nearest to a root; again only for a chain that
 * finds something else below it. */
call_tree query_call_tree(struct query *query, const symbol_vec *roots,
                          const struct call_walk *walk);
/* One of the shortest paths from any of `from` to any of `to`; empty if there is none. */
call_tree query_call_path(struct query *query, const symbol_vec *from, const symbol_vec *to,
                          const struct call_walk *walk);

/* A function that a walk comes to, with the shortest chain there. */
struct reached {
    struct call_node node;
    const struct reached *from; /* NULL for a root */
};

typedef VEC(const struct reached *) reached_vec;

/* Each function once, the nearest first. */
reached_vec query_reached(struct chains *chains, const symbol_vec *roots,
                          const struct call_walk *walk);

#endif
