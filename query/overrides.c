#include "query/overrides.h"

#include "db/symbols.h"

/* A slot of a class's table is a member that has the symbol of a method. */
static const char OVERRIDES[] = "SELECT DISTINCT h.member_id, h.function_id"
                                "  FROM holding AS h CROSS JOIN symbol AS m ON m.id = h.member_id"
                                " WHERE m.kind_id = ? ORDER BY 1, 2";

override_vec query_overrides(struct query *query)
{
    override_vec all = {0};

    for (struct db_rows *row = db_query(query->db, OVERRIDES, "i", KIND_FUNCTION); db_next(row);)
        VEC_PUSH_IN(&query->arena, &all, (struct override){db_int(row, 0), db_int(row, 1)});
    return all;
}
