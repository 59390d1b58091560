/* The files of a tree, as publishing sees them. */
#ifndef INDEXER_PUBLISH_FILES_H
#define INDEXER_PUBLISH_FILES_H

#include "db/file_writer.h"
#include "indexer/links.h"
#include "indexer/run.h"

struct binding {
    symbol_id from;
    symbol_id in_rows; /* which keep an alias as it was written */
    symbol_id in_ir;   /* which knows a record by its name, so a tag stays `from` */
};

typedef VEC(struct binding) binding_vec;

struct tree_file {
    int64_t key;
    const char *location, *path;
    enum file_origin origin;
    id_vec parts;                            /* sorted; none if it was not compiled */
    VEC(const struct link_target *) targets; /* of the units that read it */
    id_vec failed_parts;   /* sorted; those of units with errors, if there are others in `parts` */
    VEC(uint32_t) readers; /* the numbers of the units that read it, ascending */
    link_vec links, renames; /* while binding */
    binding_vec bindings;    /* sorted by `from` */
    uint64_t content, bindings_hash, state;
    bool is_in_focus, uses_focus; /* the latter: a function or variable that is defined there */
    bool is_unanalysed;
};

typedef VEC(struct tree_file *) tree_file_vec;

/* focus.c: the first sets `is_in_focus`, before binding, and the second `is_unanalysed`, after it.
 */
void mark_focus(const struct project *project, const tree_file_vec *files);
void mark_unanalysed(struct run *run, const tree_file_vec *files);

struct definition {
    const struct tree_file *file;
    struct link link;
    symbol_id same_as; /* what it is another name for, in its file; or 0 */
    bool is_weak;
};

typedef VEC(struct definition) definition_vec;

/* What the linker knows of an external name or a tag. */
struct name {
    definition_vec definitions, aliases; /* in the order of their files' keys */
    bool is_in_system; /* a system header declares it, so a library outside may define it */
    bool is_wanted;    /* another name stands for it */
};

/* binding.c: sets each file's `bindings` and `uses_focus`, and fills `names`, in `arena`. */
void bind_names(struct run *run, const tree_file_vec *files, struct map *names,
                struct arena *arena);
/* Its steps. The second appends to the file's `links`, and the third frees them. */
struct name *name_for(struct map *names, symbol_id id, struct arena *arena);
void load_links(struct run *run, struct tree_file *file, const id_vec *parts, struct arena *arena);
void bind_file(const struct map *names, struct tree_file *file, struct arena *arena);
/* Applies them to the part's rows, and lists those that its IR needs. */
void bind_rows(const struct tree_file *file, struct part *part, struct file_rows *rows,
               struct arena *arena);

/* salvage.c: adds to what sound units found in a file. Both parts must be tidy, and stay so. */
void salvage_part(struct part *sound, const struct part *failed, struct arena *arena);

/* tokens.c: completes `part` with what the compiler did not see in `text`. `part` must be tidy,
 * and stays so. */
void add_from_tokens(struct part *part, const struct tree_file *file, const struct strbuf *text,
                     struct arena *arena);

/* write.c */
void write_files(struct run *run, struct file_writer *writer, const tree_file_vec *files);

/* units.c: the second leaves alone those that this run did not parse. */
void write_units(struct run *run, struct db *db, int64_t tree_id);
void write_parsed_units(struct run *run, struct db *db, int64_t tree_id);

/* publish.c: the steps of publish_tree() that a small update shares. */

/* Set `run`. End with publication_free(). */
struct publication {
    struct run *run;
    struct map files_by_key, files_by_part;
    tree_file_vec files;
    bool is_unsettled; /* a file changed while it was indexed */
};

struct tree_file *publication_file(struct publication *publication, const char *location);
/* Adds each file that the unit read, with its part. Call it in the order of the units. */
void publication_add_unit(struct publication *publication, const struct run_unit *unit);
void publication_sort(struct publication *publication);
/* Writes the rows of those of `files` whose state is not the one in `states`, which is by key. */
void publication_write(struct publication *publication, struct file_writer *writer,
                       const tree_file_vec *files, const struct map *states);
void publication_free(struct publication *publication);
void write_tree(struct run *run, struct db *db, int64_t tree_id);

#endif
