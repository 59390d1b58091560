/* Writing trees and their units. The fields are those of db/schema.sql. */
#ifndef DB_TREE_WRITER_H
#define DB_TREE_WRITER_H

#include "db/db.h"

struct new_tree {
    int64_t id;
    const char *name, *root, *kind, *options;
    int64_t units_reparsed;
};

/* The id that the tree has, or will have once it is written. */
int64_t db_tree_id_for(struct db *db, const char *name);
void db_put_tree(struct db *db, const struct new_tree *tree);
/* With all its files and units. */
void db_remove_tree(struct db *db, int64_t tree_id);

/* Changes with any row of the tree's files or units. */
uint64_t db_tree_stamp(struct db *db, int64_t tree_id);
/* Whether any file but this one declares or uses the symbol. Both go by their keys. */
bool db_other_file_names(struct db *db, int64_t tree_id, int64_t symbol, int64_t file);

struct new_unit {
    int64_t id, tree_id;
    const char *path, *directory, *flags, *target;
    uint32_t error_count;
    int64_t result;
};

struct new_unit_error {
    int64_t unit_id;
    uint32_t sequence;
    const char *path;
    uint32_t line, column;
    const char *message;
};

/* The `result` of each of the tree's units, by the unit's id. */
struct map db_unit_results(struct db *db, int64_t tree_id);
void db_add_unit(struct db *db, const struct new_unit *unit);
void db_add_unit_error(struct db *db, const struct new_unit_error *error);
/* With its errors. */
void db_remove_unit(struct db *db, int64_t unit_id);

#endif
