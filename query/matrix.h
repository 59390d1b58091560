/* Who fills which member of an ops struct. */
#ifndef QUERY_MATRIX_H
#define QUERY_MATRIX_H

#include "query/drivers.h"

struct matrix_row {
    const struct symbol *member;
    struct place place;
    filler_vec *cells; /* one for each column; empty where nothing is stored */
};

struct matrix {
    /* The drivers that fill any member of the struct; unless most are drivers, other files too. */
    string_vec columns;
    VEC(struct matrix_row) rows; /* the members that are pointers to functions, in their order */
};

/* Of a struct or union. Only stores in selected files count. */
struct matrix query_matrix(struct drivers *drivers, const struct symbol *record);

#endif
