/* A user's own SQL, which can only read the index. */
#ifndef QUERY_SQL_H
#define QUERY_SQL_H

#include "query/query.h"

enum sql_type {
    SQL_NULL,
    SQL_INTEGER,
    SQL_REAL,
    SQL_TEXT, /* a blob too, in hexadecimal */
};

struct sql_cell {
    const char *column;
    enum sql_type type;
    const char *text; /* "" for NULL */
    size_t length;    /* of the text, which may hold a NUL */
    int64_t integer;
    double real;
};

/* Runs one statement, and calls `take_row` for each row until that returns false. The cells are
 * valid during the call. */
bool query_sql(struct query *query, const char *sql,
               bool (*take_row)(void *context, const struct sql_cell *cells, size_t count),
               void *context, struct error *err);

#endif
