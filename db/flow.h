/* Reading what the analysis stored: calls, their targets and facts, members' contents, locks.
 *
 * Results live in `arena` while the connection is open, and are ordered by tree, path, line and
 * column. A source position counts once, even if a macro repeats its call or its file is compiled
 * twice. Ask db_ok() before trusting them. */
#ifndef DB_FLOW_H
#define DB_FLOW_H

#include "base/vec.h"
#include "db/db.h"
#include "db/fact_type.h"
#include "ir/ir.h"

/* A line in a function, or in a static table. */
struct flow_place {
    const char *tree, *path, *function;
    int64_t file_id;
    symbol_id function_id;
    uint32_t line, column; /* the column may be 0 */
};

typedef VEC(struct flow_place) flow_place_vec;

enum edge_kind {
    EDGE_DIRECT,
    EDGE_POINTER,
    EDGE_CALLBACK, /* the callee, which is not indexed, calls it before it returns */
    EDGE_DEFERRED, /* it runs later: a work item, a thread, a timer */
    EDGE_KIND_COUNT
};

extern const char *const edge_kind_names[EDGE_KIND_COUNT];

struct site_key {
    int64_t body_id;
    uint32_t number;
    struct body_facts *cache; /* shared by a listing's calls, and filled in its arena */
};

struct flow_call {
    struct flow_place place;
    const char *callee;     /* a name; through a pointer, `struct_name.member` or the expression */
    const char *written_as; /* the macro that holds the call, else `callee` */
    symbol_id callee_id;    /* 0 through a pointer */
    symbol_id member_id;    /* the member that it goes through, or 0 */
    bool from_macro;
    bool is_plumbing; /* a compiler built-in or a macro's own check: leave it out of listings */
    enum edge_kind
        edge; /* in flow_calls_to(): how it reaches the function; else direct or pointer */
    VEC(struct site_key) sites;
};

typedef VEC(struct flow_call) flow_call_vec;

/* Calls that name `function` or can reach it by another kind of edge. */
flow_call_vec flow_calls_to(struct db *db, symbol_id function, struct arena *arena);
flow_call_vec flow_calls_through(struct db *db, symbol_id member, struct arena *arena);
/* The calls in the expansions of a macro, in every tree. */
flow_call_vec flow_calls_by_macro(struct db *db, const char *macro, struct arena *arena);
flow_call_vec flow_calls_in(struct db *db, symbol_id function, struct arena *arena);
flow_call_vec flow_calls_in_file(struct db *db, int64_t file_id, struct arena *arena);

/* A place that gives a function's address to code whose calls are not in the index. */
struct flow_escape {
    struct flow_place place;
    const char *through; /* `struct_name.member`, or a variable or function; or NULL */
};

typedef VEC(struct flow_escape) flow_escape_vec;

flow_escape_vec flow_escapes(struct db *db, symbol_id function, struct arena *arena);

struct flow_target {
    symbol_id function_id;
    const char *function;
    enum edge_kind edge;
};

typedef VEC(struct flow_target) flow_target_vec;

/* What the call can run besides `callee_id`, by name. None through a pointer means unknown. */
flow_target_vec flow_targets(struct db *db, const struct flow_call *call, struct arena *arena);

struct flow_fact {
    enum fact_type type;
    int param; /* -1 for none */
    const char *key, *value;
    const char *symbolic; /* or NULL */
    bool assumes_indexed_callers;
    symbol_id enumeration; /* of the argument, if the analysis had no names for its values */
    /* For locks and contexts: where it was taken or entered, then each call down to the caller. */
    flow_place_vec via;
    const char *lock_class; /* of a lock's row, but the one that counts the rest; else NULL */
};

typedef VEC(struct flow_fact) flow_fact_vec;

/* By parameter, then locks and contexts. `with_via` costs a look-up for each step. */
flow_fact_vec flow_facts(struct db *db, const struct flow_call *call, bool with_via,
                         struct arena *arena);
/* For a reader of all calls. Of a long `via`, only the start and the last steps are kept; between
 * them stands a place without a file, whose `line` counts those that are left out. */
flow_fact_vec flow_facts_in_brief(struct db *db, const struct flow_call *call, struct arena *arena);

struct flow_holding {
    symbol_id member_id, function_id;
    const char *owner, *member, *function;
    struct flow_place store;  /* its `function` is the static table, or the function that stores */
    struct flow_place origin; /* where the function is named; differs if the store copies it */
};

typedef VEC(struct flow_holding) flow_holding_vec;

flow_holding_vec flow_member_contents(struct db *db, symbol_id member, struct arena *arena);
/* The members that can hold `function`. */
flow_holding_vec flow_holders(struct db *db, symbol_id function, struct arena *arena);

struct flow_acquisition {
    struct flow_place place;
    const char *key;   /* `&id_priv->handler_mutex`, `global &lock` */
    const char *class; /* `(struct rdma_id_private)->handler_mutex`; without a struct, the key */
    const char *kind;
    bool is_try;
};

typedef VEC(struct flow_acquisition) flow_acquisition_vec;

/* With a NULL `class`, of every lock. */
flow_acquisition_vec flow_acquisitions(struct db *db, const char *class, struct arena *arena);

/* A call made with a lock held that its own function took. */
struct flow_locked_call {
    struct flow_call call;
    uint32_t taken_line;
    bool always;
};

typedef VEC(struct flow_locked_call) flow_locked_call_vec;

flow_locked_call_vec flow_calls_under(struct db *db, const char *class, struct arena *arena);

struct flow_lock_order {
    const char *tree, *held, *taken; /* classes */
    flow_place_vec witness;          /* from taking `held`, through each call, to taking `taken` */
};

typedef VEC(struct flow_lock_order) flow_lock_order_vec;

/* Those with `class` on either side, or all for NULL; by tree, `held` and `taken`. */
flow_lock_order_vec flow_lock_orders(struct db *db, const char *class, struct arena *arena);

/* One of them; its witness is empty if the tree has no such order. */
struct flow_lock_order flow_lock_order_of(struct db *db, int64_t tree_id, const char *held,
                                          const char *taken, struct arena *arena);

/* Adds the table `facts` to this connection. */
void flow_add_facts_table(struct db *db);

#endif
