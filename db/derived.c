#include "db/derived.h"

#include "base/assets.h"
#include "base/vec.h"
#include "derived_layout.h"

static const char LAYOUT[] = "SELECT layout FROM derived";
static const char SET_LAYOUT[] = "INSERT OR REPLACE INTO derived VALUES (1, ?)";
static const char DROPS[] = "SELECT format('DROP %s \"%w\"', type, name) FROM sqlite_schema"
                            " WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'"
                            "   AND NOT instr(?, format('CREATE %s %s ', upper(type), name))";

bool derived_is_current(struct db *db)
{
    return db_scalar(db, LAYOUT, "") == DERIVED_LAYOUT;
}

void derived_reset(struct db *db)
{
    struct arena arena = {0};
    string_vec drops = {0};
    const char *lasting = asset_find("db/schema.sql")->text;
    for (struct db_rows *row = db_query(db, DROPS, "s", lasting); db_next(row);)
        VEC_PUSH_IN(&arena, &drops, db_copy(row, 0, &arena));
    VEC_EACH (drop, &drops)
        db_script(db, *drop);
    db_script(db, asset_find("db/schema_flow.sql")->text);
    db_run(db, SET_LAYOUT, "l", (int64_t)DERIVED_LAYOUT);
    arena_free(&arena);
}
