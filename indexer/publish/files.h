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

struct tree_file {
    int64_t key;
    const char *location, *path;
    enum file_origin origin;
    id_vec parts;                            /* sorted; none if it was not compiled */
    VEC(const struct link_target *) targets; /* of the units that read it */
    id_vec failed_parts;   /* sorted; those of units with errors, if there are others in `parts` */
    VEC(uint32_t) readers; /* the numbers of the units that read it, ascending */
    link_vec links, renames;      /* while binding */
    VEC(struct binding) bindings; /* sorted by `from` */
    uint64_t content, bindings_hash, state;
};

typedef VEC(struct tree_file *) tree_file_vec;

/* binding.c: sets each file's `bindings`. */
void bind_names(struct run *run, const tree_file_vec *files);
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

/* units.c */
void write_units(struct run *run, struct db *db, int64_t tree_id);

#endif
