/* Parameters, local variables and labels. The index has no symbols for them, only the line that
 * declares each use. So their symbols are made on demand, have the id 0, and last as long as the
 * query's arena. Definitions and references take them like any other. */
#ifndef QUERY_LOCALS_H
#define QUERY_LOCALS_H

#include "query/file_names.h"
#include "query/refs.h"

enum local_kind {
    LOCAL_VARIABLE,
    LOCAL_PARAMETER, /* of a function, a prototype or a macro */
    LOCAL_LABEL,
};

struct local {
    enum local_kind kind;
    struct definition definition;
    reference_vec uses; /* by place; their roles are read from the tokens around them */
};

/* The one whose name begins exactly there; or NULL. */
const struct symbol *local_at(struct query *query, const struct file_names *names, uint32_t line,
                              uint32_t column);
/* A guess, for text that the compiler did not see: the one of this name that the function around
 * `line` has mentioned last; or NULL. */
const struct symbol *local_named(struct query *query, const struct file_names *names, uint32_t line,
                                 const char *name);

/* The name of `kind`, which is the symbol's or its definition's; for a local, that of its own. */
const char *kind_name_of(const struct symbol *symbol, enum symbol_kind kind);

#endif
