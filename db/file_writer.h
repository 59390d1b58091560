/* Writing a tree's files. A symbol's row lasts as long as some other row names it. */
#ifndef DB_FILE_WRITER_H
#define DB_FILE_WRITER_H

#include "db/files.h"
#include "db/part.h"

struct ir_binding {
    symbol_id from, to;
};

/* All that is stored of a file, with keys for its files and symbols. */
struct file_rows {
    const char *path, *location; /* as in the `file` table, like the next four */
    enum file_origin origin;
    bool is_compiled, is_unanalysed;
    uint64_t state;
    const struct strbuf *text;
    const struct part *part;         /* its symbols are bound, but not those inside its IR */
    VEC(struct ir_binding) bindings; /* for those */
};

/* The stored form of such rows. Making it needs no connection, so threads can share the work. It
 * lives in `arena` and points into `rows`. */
struct packed_file;
struct packed_file *file_rows_pack(const struct file_rows *rows, struct arena *arena);

struct waiting_mention {
    symbol_id symbol;
    int64_t file;
    const char *uses;
};

/* Set the first three members. Then remove files, add files, and finish. */
struct file_writer {
    struct db *db;
    int64_t tree_id;
    bool is_bulk; /* most rows will be new, so indexes are made again at the end */

    bool was_empty;
    string_vec indexes; /* the statements that make those that were dropped */
    struct map orphans; /* ids of the symbols of removed rows */
    id_vec written;     /* ids of the symbols of added rows, if there are orphans */
    struct arena arena;

    /* Rows that wait to be sorted. */
    struct map symbols; /* struct part_symbol by key */
    VEC(struct waiting_mention) mentions;
    struct arena batch;
};

/* The `state` of each of the tree's files, by the file's key. */
struct map file_writer_states(const struct file_writer *writer);
void file_writer_remove(struct file_writer *writer, int64_t key);
/* Quickest in the order of the files' keys. */
void file_writer_add(struct file_writer *writer, const struct packed_file *file);
void file_writer_finish(struct file_writer *writer, unsigned threads);

#endif
