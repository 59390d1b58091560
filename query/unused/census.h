/* What the searches for each kind of unused symbol share. */
#ifndef QUERY_UNUSED_CENSUS_H
#define QUERY_UNUSED_CENSUS_H

#include "query/foreign.h"
#include "query/unused.h"

struct census {
    struct query *query;
    const struct conventions *conventions;
    unsigned kinds;
    struct bodies bodies;
    struct foreign_records records;
    query_file_vec own_files; /* selected ones, all of whose users are likely to be indexed */
    unused_symbol_vec *found;
};

void find_unused_exports(struct census *census);
void find_unused_members(struct census *census); /* and ops */
void find_unused_flags(struct census *census);

void add_unused(struct census *census, const struct symbol *symbol, enum unused_kind kind,
                const char *reason);
/* Whether its name stands, within its reach, in code that the compiler did not see. */
bool may_have_unseen_use(struct census *census, const struct symbol *symbol);

#endif
