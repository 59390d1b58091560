/* Call sites, through function pointers too, and what members can hold. db/flow.h has the facts
 * and the targets of a site. */
#ifndef QUERY_CALLS_H
#define QUERY_CALLS_H

#include "db/flow.h"
#include "query/lookup.h"

struct call_site {
    struct place place;
    const struct symbol *caller;
    const struct symbol *reached; /* among callers: the function that was asked about, or NULL */
    struct flow_call flow;
};

typedef VEC(struct call_site) call_site_vec;

struct place place_in_flow(struct query *query, const struct flow_place *place);

/* The function that runs when `function` is called. That is itself, unless it is an alias, or has
 * no body and a macro defined versions under its name: `ibv_create_qp` runs as
 * `__ibv_create_qp_1_1`. */
const struct symbol *implementation_of(struct query *query, const struct symbol *function);
/* The other way: the name that callers use for a versioned body. NULL for any other function. */
const struct symbol *public_name_of(struct query *query, const struct symbol *function);
bool has_body(struct query *query, const struct symbol *symbol);

/* The sites that can run a function, call through a member or come from a macro; selected or
 * not, and in no order. */
call_site_vec calls_to(struct query *query, const struct symbol *symbol);
/* The calls that a function makes, selected or not, by place and without plumbing. */
call_site_vec calls_in(struct query *query, const struct symbol *function);

/* These keep to selected files, and are ordered by place. */
call_site_vec query_callers(struct query *query, const symbol_vec *symbols);
call_site_vec query_callees(struct query *query, const symbol_vec *symbols);
call_site_vec query_calls_in_file(struct query *query, const struct query_file *file,
                                  bool with_plumbing);

struct implementation {
    const struct symbol *member, *function;
    const struct symbol *stored_by; /* a static table or a function */
    struct place store;
    const struct symbol *named_by; /* where the function is named, if the store copies it */
    struct place origin;
};

typedef VEC(struct implementation) implementation_vec;

/* What a member can hold, or the members that can hold a function; selected or not, by store. */
implementation_vec implementations_of(struct query *query, const struct symbol *symbol);
/* In selected files, by store, with its first origin. A function that is named in a store of the
 * member is not listed again where the member is copied to itself. */
implementation_vec query_implementations(struct query *query, const symbol_vec *symbols);

#endif
