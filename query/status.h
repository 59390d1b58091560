/* What the index holds of each tree, and what it lacks. */
#ifndef QUERY_STATUS_H
#define QUERY_STATUS_H

#include "query/symbols.h"

struct parse_error {
    const struct query_file *unit;
    struct place place; /* in the unit, at line 0, if the file is not indexed */
    const char *path;   /* as the compiler gave it */
    const char *message;
    unsigned count; /* of all errors in the unit */
};

/* A function whose facts are less precise than usual. */
struct imprecise_function {
    struct place place;
    const struct symbol *function;
    const char *reason;
};

struct tree_status {
    const struct query_tree *tree;
    int64_t units, units_with_errors, units_reparsed;
    int64_t files, files_not_compiled, lines; /* without system headers */
    int64_t files_not_analysed;               /* compiled, but beyond the focus */
    int64_t functions;
    int64_t unknown_constructs;               /* that could not be lowered */
    VEC(struct parse_error) errors;           /* the first of each selected unit, by path */
    VEC(struct imprecise_function) imprecise; /* in selected files, by place */
};

/* Its `files_not_analysed` alone, which is quick. */
int64_t query_unanalysed_files(struct query *query, const struct query_tree *tree);

struct tree_status query_status(struct query *query, const struct query_tree *tree);

#endif
