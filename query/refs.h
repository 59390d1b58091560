/* Uses of symbols. */
#ifndef QUERY_REFS_H
#define QUERY_REFS_H

#include "query/lookup.h"

struct reference {
    struct place place;
    const struct symbol *symbol; /* of KIND_TOKEN if the use is unresolved */
    enum ref_role role;
    bool implied;      /* a macro stands here, and its expansion names the symbol */
    bool is_also_read; /* a write whose value is used: `n = p->count++` */
};

typedef VEC(struct reference) reference_vec;

/* A bit for each role. */
typedef unsigned role_set;
enum {
    ALL_ROLES = (1 << ROLE_COUNT) - 1
};

/* Adds the roles of a list like "read,write". `produce` stands for store, argument and return;
 * `test` for compare and case. */
bool parse_roles(const char *list, role_set *roles, struct error *err);

/* The uses in selected files, by place. One place gives one result. */
reference_vec query_references(struct query *query, const struct lookup *lookup, role_set roles);
/* Tracepoints paste every name of an enum together, far from any code about one of them. So
 * query_references() leaves out where an enumerator is only pasted, unless it is written nowhere.
 * This one counts those in `pasted`, or keeps them if that is NULL. */
reference_vec query_uses(struct query *query, const struct lookup *lookup, role_set roles,
                         size_t *pasted);
/* The uses of one symbol, selected or not, in no order. */
reference_vec references_of(struct query *query, const struct symbol *symbol);
/* NULL if the use stands in no function. */
const struct symbol *function_around(struct query *query, const struct reference *use);

/* Keeps the uses that stand in the value of an assignment to one of `members`. */
void keep_stores_into(struct query *query, reference_vec *uses, const symbol_vec *members);

#endif
