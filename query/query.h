/* A session of questions on one index: its trees and files, and the part of them that is asked
 * about. The other headers of this folder each answer one kind of question, as data.
 *
 * Trees and files live as long as the session. Answers live in `query->arena`, which a long run
 * may reset between questions. A failure of the database is sticky: ask db_ok() at the end.
 * A session belongs to one thread at a time. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "base/map.h"
#include "base/strbuf.h"
#include "base/vec.h"
#include "db/db.h"

struct query_tree {
    int64_t id;
    const char *name, *root, *kind;
    bool excluded; /* by query_narrow() */
};

struct query_file {
    int64_t id;
    const struct query_tree *tree;
    const char *path;     /* below the tree's root; absolute for a system header */
    const char *location; /* absolute, of a generated file; else NULL */
    bool is_system;
    bool is_unanalysed; /* beyond the focus of the analysis */
    bool selected;      /* by query_narrow() */
};

struct place {
    const struct query_file *file; /* never NULL in an answer, unless that says so */
    uint32_t line, column;
};

/* A file or folder of a tree; the path "" is the whole tree. */
struct query_area {
    const struct query_tree *tree;
    const char *path;
};

typedef VEC(struct query_area) query_area_vec;

struct query {
    struct db *db;
    struct arena arena;
    VEC(struct query_tree) trees; /* by name */
    query_area_vec areas;         /* empty: everywhere */
    struct map files, symbols;    /* those met so far, by id */
    struct map *watched;          /* see query/watch.h */
    struct arena lasting;
    /* Filled when they are first needed: see query/lore.h and query/errnos.h. */
    const struct lore *lore;
    struct model *model;
    struct stored_program *program;
    struct ir_reader *ir;
    struct map worlds;
    const struct errno_table *errnos;
};

/* For code that reads of a symbol without query_symbol(). */
static inline void query_looks_at(struct query *query, int64_t symbol)
{
    if (query->watched)
        map_add(query->watched, (uint64_t)symbol);
}

struct query *query_open(struct db *db);
/* Leaves the database open. */
void query_close(struct query *query);
/* One for all questions, since opening it reads the bindings of the whole index. */
struct ir_reader *query_ir(struct query *query);

/* Narrows answers to the named trees and paths, where there are any. Call it before the first
 * question. It is an error to name what the index does not hold. */
bool query_narrow(struct query *query, const string_vec *trees, const string_vec *paths,
                  struct error *err);
/* The indexed files and folders that a user can mean by `path`: it is below a tree's root, with
 * or without "TREE/" before it, or absolute, or relative to the current folder; failing
 * those, it is their last components. */
query_area_vec query_areas(struct query *query, const char *path);
/* Narrows answers further, by one file. */
void query_unselect(struct query *query, const struct query_file *file);
bool areas_hold(const query_area_vec *areas, const struct query_file *file);

const struct query_tree *query_tree(const struct query *query, int64_t id);
/* NULL, with the names that there are in `err`, if there is none. */
const struct query_tree *query_tree_named(struct query *query, const char *name, struct error *err);
/* An id that is not in the index gives a file named "?". */
NEVER_NULL const struct query_file *query_file(struct query *query, int64_t id);
/* NULL if there is none. */
const struct query_file *query_file_at(struct query *query, const char *tree, const char *path);

typedef VEC(const struct query_file *) query_file_vec;
/* Every selected file, by tree and path. The list lives as long as the session. */
query_file_vec query_files(struct query *query);

/* The path as text output shows it: behind "TREE/" when there are several trees. */
const char *query_shown_path(struct query *query, const struct query_file *file, bool absolute);

/* The file's name behind that of its folder: "core/verbs.c". */
const char *short_path(const struct query_file *file);

/* The stable order: tree, path, line, column. */
int compare_files(const struct query_file *a, const struct query_file *b);
int compare_places(const struct place *a, const struct place *b);

#endif
