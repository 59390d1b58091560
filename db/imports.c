#include "db/imports.h"

static const char FORGET[] = "DELETE FROM binding WHERE file_id = ?";

/* `own` is declared in the kernel's headers and not defined by the module. `kernels` is its one
 * namesake: a definition, and for a static or a member one in the header of the same name. */
static const char BIND[] =
    "INSERT INTO binding"
    " SELECT ?1, own.id, min(kernels.id)"
    "   FROM file AS header"
    "  CROSS JOIN def AS d ON d.file_id = header.id"
    "  CROSS JOIN symbol AS own ON own.id = d.symbol_id"
    "  CROSS JOIN symbol AS kernels ON kernels.name = own.name AND kernels.tree_id = ?2"
    "        AND kernels.kind_id = own.kind_id AND kernels.is_static = own.is_static"
    "        AND kernels.owner_name IS own.owner_name"
    "  CROSS JOIN def AS k ON k.symbol_id = kernels.id AND k.resolved AND k.kind <> 'prototype'"
    "  CROSS JOIN file AS home ON home.id = k.file_id"
    "  WHERE header.tree_id = ?1 AND d.resolved"
    "    AND CASE WHEN own.kind = 'member' THEN d.type GLOB '*([*]*)'"
    "             WHEN own.is_static THEN own.kind = 'function'"
    "             ELSE d.kind = 'prototype' AND NOT EXISTS"
    "                  (SELECT 1 FROM def WHERE symbol_id = own.id AND kind <> 'prototype') END"
    "    AND (d.kind = 'prototype' AND NOT own.is_static OR header.origin = 'system'"
    "         AND substr(header.path, -length(home.path) - 1) = '/' || home.path)"
    "  GROUP BY own.id HAVING count(DISTINCT kernels.id) = 1";

void db_bind_imports(struct db *db, int64_t module_id, int64_t kernel_id)
{
    db_run(db, FORGET, "l", module_id);
    if (kernel_id)
        db_run(db, BIND, "ll", module_id, kernel_id);
}
