#include "db/program_rows.h"

#include "base/hash.h"
#include "db/symbols.h"

static const char TREES[] =
    "SELECT t.id, t.name, t.kind = 'kernel' OR EXISTS"
    "       (SELECT 1 FROM unit AS u WHERE u.tree_id = t.id AND instr(u.flags, '__KERNEL__')),"
    "       (SELECT count(*) FROM symbol AS s JOIN body AS b ON b.symbol_id = s.id"
    "         WHERE s.name = 'main' AND s.tree_id = t.id),"
    "       (SELECT count(DISTINCT target) FROM unit AS u WHERE u.tree_id = t.id),"
    "       (SELECT total(error_count) FROM unit AS u WHERE u.tree_id = t.id)"
    "       + EXISTS (SELECT 1 FROM file WHERE tree_id = t.id AND compiled = 2),"
    "       coalesce((SELECT s.tree_id FROM binding AS b JOIN symbol AS s ON s.id = b.to_id"
    "                  WHERE b.file_id = t.id LIMIT 1), t.id)"
    "  FROM tree AS t ORDER BY t.name";
static const char IS_USED[] = "SELECT 1 FROM symbol AS s"
                              " WHERE s.name = ? AND s.tree_id = ?"
                              "   AND EXISTS (SELECT 1 FROM ref WHERE symbol_id = s.id)";
static const char FILES[] =
    "SELECT id, path, origin = 'system' FROM file WHERE tree_id = ? AND compiled < 2 ORDER BY path";
static const char UNITS[] =
    "SELECT f.path, u.target FROM unit AS u JOIN file AS f ON f.id = u.file_id"
    " WHERE u.tree_id = ? AND f.compiled < 2 ORDER BY 1, 2";
static const char BODIES[] =
    "SELECT b.id, b.symbol_id, b.file_id, b.is_initializer"
    "  FROM file AS f CROSS JOIN body AS b ON b.file_id = f.id WHERE f.compiled = 1";
static const char LAYOUTS[] =
    "SELECT l.symbol_id, l.file_id, coalesce(s.owner_name || '::', '') || s.name, l.hash"
    "  FROM file AS f CROSS JOIN layout AS l ON l.file_id = f.id"
    " CROSS JOIN symbol AS s ON s.id = l.symbol_id WHERE f.compiled = 1"
    " ORDER BY l.symbol_id, l.file_id";
static const char MEMBER_NAMED[] =
    "SELECT min(coalesce((SELECT to_id FROM binding WHERE file_id = ?3 AND from_id = id), id))"
    "  FROM symbol WHERE name = ?1 AND owner_name = ?2 AND tree_id = ?3";
static const char DEFINING_FILE[] = "SELECT min(file_id) FROM def WHERE symbol_id = ?";
static const char *const INPUTS[] = {
    "SELECT id, state FROM file WHERE compiled < 2",
    ("SELECT u.id, u.result FROM unit AS u CROSS JOIN file AS f ON f.id = u.file_id"
     " WHERE f.compiled < 2"),
    ("SELECT b.file_id, b.from_id - b.to_id FROM binding AS b LEFT JOIN file AS f ON f.id = "
     "b.file_id"
     " WHERE f.compiled IS NOT 2"),
};

struct db_rows *program_tree_rows(struct db *db)
{
    return db_query(db, TREES, "");
}

struct db_rows *program_file_rows(struct db *db, int64_t tree_id)
{
    return db_query(db, FILES, "l", tree_id);
}

struct db_rows *program_unit_rows(struct db *db, int64_t tree_id)
{
    return db_query(db, UNITS, "l", tree_id);
}

struct db_rows *program_body_rows(struct db *db)
{
    return db_query(db, BODIES, "");
}

struct db_rows *program_layout_rows(struct db *db)
{
    return db_query(db, LAYOUTS, "");
}

struct db_rows *program_namesake_rows(struct db *db)
{
    static const char NAMESAKES[] =
        "SELECT s.id, s.name, min(f.path), s.owner_name"
        "  FROM (SELECT tree_id, name FROM symbol WHERE kind_id = ? AND name NOT GLOB '_*'"
        "         GROUP BY 1, 2 HAVING count(*) > 1) AS shared"
        " CROSS JOIN symbol AS s ON s.name = shared.name AND s.tree_id = shared.tree_id"
        " CROSS JOIN def AS d ON d.symbol_id = s.id JOIN file AS f ON f.id = d.file_id"
        " WHERE s.kind = 'variable' AND d.kind = 'variable' AND d.resolved GROUP BY s.id ORDER BY "
        "2, 3, 4";

    /* By way of the files, so as not to read all symbols of a large tree. */
    static const char IN_FOCUS[] =
        "SELECT id, name, path, owner_name FROM ("
        "  SELECT s.id, s.name, min(f.path) AS path, s.owner_name,"
        "         count(*) OVER (PARTITION BY s.tree_id, s.name) AS sharers"
        "    FROM file AS f CROSS JOIN declaration AS d ON d.file_number = f.number"
        "   CROSS JOIN symbol AS s ON s.id = d.symbol_id"
        "   WHERE f.compiled = 1 AND d.kind_id = ? AND d.resolved AND s.name NOT GLOB '_*'"
        "   GROUP BY s.id)"
        " WHERE sharers > 1 ORDER BY 2, 3, 4";
    static const char HAS_FOCUS[] = "SELECT 1 FROM file WHERE compiled = 2";

    return db_query(db, db_scalar(db, HAS_FOCUS, "") ? IN_FOCUS : NAMESAKES, "l",
                    (int64_t)KIND_VARIABLE);
}

struct db_rows *program_definer_rows(struct db *db, const char *name)
{
    return db_query(db,
                    "SELECT f.path FROM symbol AS s"
                    "  JOIN def AS d ON d.symbol_id = s.id JOIN file AS f ON f.id = d.file_id"
                    " WHERE s.name = ? AND d.kind IN ('struct', 'typedef', 'variable')"
                    "   AND f.origin = 'source'",
                    "s", name);
}

bool db_name_is_used(struct db *db, int64_t tree_id, const char *name)
{
    return db_scalar(db, IS_USED, "sl", name, tree_id);
}

symbol_id db_member_named(struct db *db, int64_t tree_id, const char *owner, const char *name)
{
    return db_scalar(db, MEMBER_NAMED, "ssl", name, owner, tree_id);
}

int64_t db_defining_file(struct db *db, symbol_id symbol)
{
    return db_scalar(db, DEFINING_FILE, "l", symbol);
}

int64_t program_rows_hash(struct db *db)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
        for (struct db_rows *row = db_query(db, INPUTS[i], ""); db_next(row);)
            hash += hash_number((uint64_t)db_int(row, 0) + i, (uint64_t)db_int(row, 1));
    return hash_to_id(hash);
}

bool db_enumerator_value(struct db *db, const char *name, int64_t *out)
{
    static const char VALUES[] = "SELECT DISTINCT def.value"
                                 "  FROM symbol JOIN def ON def.symbol_id = symbol.id"
                                 "  JOIN file ON file.id = def.file_id"
                                 " WHERE symbol.name = ? AND symbol.kind = 'enumerator'"
                                 "   AND def.value IS NOT NULL"
                                 "   AND file.path NOT GLOB '/*/stand-ins/*'";
    int count = 0;

    for (struct db_rows *row = db_query(db, VALUES, "s", name); db_next(row); count++)
        *out = db_int(row, 0);
    return count == 1;
}
