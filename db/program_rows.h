/* What the analysis reads of the index, besides the IR and but for the files beyond its focus. Each
 * comment lists the columns. */
#ifndef DB_PROGRAM_ROWS_H
#define DB_PROGRAM_ROWS_H

#include "db/db.h"
#include "ir/ir.h"

/* By name: id, name, whether it is compiled as a kernel, its `main`s, link targets and errors
 * (one more if it has files beyond the focus), and the id of the kernel that it is bound to, or
 * else its own. */
struct db_rows *program_tree_rows(struct db *db);
/* By path: id, path, whether it is a system header. */
struct db_rows *program_file_rows(struct db *db, int64_t tree_id);
/* By path: path, link target or NULL. */
struct db_rows *program_unit_rows(struct db *db, int64_t tree_id);
/* Id, symbol, file, whether it is an initializer. */
struct db_rows *program_body_rows(struct db *db);
/* By symbol and file: symbol, file, name, hash. */
struct db_rows *program_layout_rows(struct db *db);

/* The variables that share their name with another of their tree, in a fixed order: id, name, path,
 * and for a static local its function. Those that macros name with a leading `_` are left out. */
struct db_rows *program_namesake_rows(struct db *db);

/* The paths of the source files that define a struct, a type or a variable of that name. */
struct db_rows *program_definer_rows(struct db *db, const char *name);

bool db_name_is_used(struct db *db, int64_t tree_id, const char *name);
/* False unless all enumerators of that name have one value. Those that stand in for a missing
 * header do not count, since their values are made up. */
bool db_enumerator_value(struct db *db, const char *name, int64_t *out);
/* Both are 0 if there is none. */
symbol_id db_member_named(struct db *db, int64_t tree_id, const char *owner, const char *name);
int64_t db_defining_file(struct db *db, symbol_id symbol);

/* Changes with anything that the analysis reads. */
int64_t program_rows_hash(struct db *db);

#endif
