/* The files of an index, and what each includes. */
#ifndef DB_FILES_H
#define DB_FILES_H

#include "base/vec.h"
#include "db/db.h"

enum file_origin {
    ORIGIN_SOURCE,
    ORIGIN_GENERATED,
    ORIGIN_SYSTEM,
    ORIGIN_COUNT
};

extern const char *const file_origin_names[ORIGIN_COUNT];

struct file_row {
    int64_t id, tree_id;
    const char *tree, *root;
    const char *path;     /* below the root; absolute for a system file */
    const char *location; /* of a generated file; else NULL */
    bool is_source, is_system, is_compiled;
    bool is_unanalysed; /* compiled, but beyond the focus: it has no calls, facts or findings */
    uint32_t lines;
};

typedef VEC(struct file_row) file_row_vec;

/* False if there is no such file. */
bool db_file(struct db *db, int64_t id, struct file_row *out, struct arena *arena);
/* By path. */
file_row_vec db_files_of_tree(struct db *db, int64_t tree_id, struct arena *arena);
/* The file with this absolute path; 0 if there is none. */
int64_t db_file_at(struct db *db, const char *location);

struct inclusion_row {
    uint32_t line;
    int64_t included_id;
};

typedef VEC(struct inclusion_row) inclusion_row_vec;

/* By line. */
inclusion_row_vec db_inclusions(struct db *db, int64_t file_id, struct arena *arena);

#endif
