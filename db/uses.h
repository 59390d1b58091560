/* The uses of one symbol. The `ref` view gives the same, but takes as long to set up as a small
 * question takes to answer. */
#ifndef DB_USES_H
#define DB_USES_H

#include "base/vec.h"
#include "db/db.h"
#include "db/symbols.h"

/* How the `mention` table packs a use into a number. */
enum {
    IMPLIED_BIT = 16,
    USES_PER_PLACE = 32,
};

_Static_assert((int)ROLE_COUNT <= IMPLIED_BIT, "a role fits below the bit");

struct use_row {
    int64_t file_id;
    uint32_t line, column;
    enum ref_role role;
    bool is_implied;
    bool is_also_read; /* a write; it is stored as a second use at its place */
};

typedef VEC(struct use_row) use_row_vec;

/* On the heap, in no order. */
use_row_vec db_uses_of(struct db *db, int64_t symbol_id);
/* The function in which that use stands; 0 if none. */
int64_t db_function_of_use(struct db *db, int64_t symbol_id, const struct use_row *use);

#endif
