/* Who allocates and who frees the objects of a type. */
#ifndef QUERY_LIFETIMES_H
#define QUERY_LIFETIMES_H

#include "query/symbols.h"

struct lifetime_call {
    struct place place;
    const struct symbol *function;
    const char *callee; /* as it is written */
    bool frees;
};

typedef VEC(struct lifetime_call) lifetime_call_vec;

/* The calls of allocators whose result becomes a pointer to the record, and those that free such a
 * pointer. In selected files, by place. */
lifetime_call_vec query_lifetime(struct query *query, const struct symbol *record);
/* Those of one function, selected or not. */
lifetime_call_vec lifetime_calls_in(struct query *query, const struct symbol *record,
                                    const struct symbol *function);

/* The record that is the first member of this one, and so has its address; or NULL. */
const struct symbol *first_embedded(struct query *query, const struct symbol *record);

#endif
