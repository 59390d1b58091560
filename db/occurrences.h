/* Symbols with their definitions and uses, for those who read them by file or all at once. */
#ifndef DB_OCCURRENCES_H
#define DB_OCCURRENCES_H

#include "base/vec.h"
#include "db/db.h"
#include "db/symbols.h"

struct symbol_row {
    int64_t id, tree_id, owner_id;
    const char *name;
    const char *owner_name; /* or NULL */
    enum symbol_kind kind;  /* KIND_COUNT if it is damaged */
    bool is_static;
};

/* The row's strings last as long as the call. */
void db_each_symbol(struct db *db, void (*visit)(void *context, const struct symbol_row *symbol),
                    void *context);
/* The members that hold a function, and the functions that are held. */
id_vec db_symbols_in_holdings(struct db *db, struct arena *arena);

struct definition_row {
    int64_t symbol_id;
    uint32_t line, column, first_line, last_line;
    enum symbol_kind kind; /* KIND_COUNT if it is damaged */
    bool is_resolved, has_value;
    int64_t value;
    const char *type, *written_name; /* either may be NULL */
};

struct reference_row {
    int64_t symbol_id, function_id;
    uint32_t line, column;
    enum ref_role role;
    bool is_implied;
};

typedef VEC(struct definition_row) definition_row_vec;
typedef VEC(struct reference_row) reference_row_vec;

/* Both by place. */
definition_row_vec db_definitions_in_file(struct db *db, int64_t file_id, struct arena *arena);
reference_row_vec db_references_in_file(struct db *db, int64_t file_id, struct arena *arena);

/* The name, as it is written, of the function that holds the line; or NULL. */
const char *db_function_around(struct db *db, int64_t file_id, uint32_t line, struct arena *arena);
/* Whether some tree has a file of this path that defines `name`; for NULL, has the file at all. */
bool db_path_defines(struct db *db, const char *path, const char *name);

#endif
