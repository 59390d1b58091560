/* What nothing in the index uses: see docs/audit.md. */
#ifndef QUERY_UNUSED_H
#define QUERY_UNUSED_H

#include "query/conventions.h"
#include "query/symbols.h"

enum unused_kind {
    UNUSED_EXPORT,
    UNUSED_OP,
    UNUSED_MEMBER,
    UNUSED_FLAG,
    UNUSED_KIND_COUNT
};

extern const char *const unused_kind_names[UNUSED_KIND_COUNT];

struct unused_symbol {
    const struct symbol *symbol;
    struct place place;
    enum unused_kind kind;
    const char *reason;
};

typedef VEC(struct unused_symbol) unused_symbol_vec;

/* `kinds` has a bit for each. Those defined in selected files, by place; the uses of the whole
 * index count. It fails for a damaged body. */
bool query_unused(struct query *query, const struct conventions *conventions, unsigned kinds,
                  unused_symbol_vec *found, struct error *err);

/* The folders of the tree's compiled sources; where a folder has just one, that file. */
string_vec query_scope(struct query *query, const struct query_tree *tree);

#endif
