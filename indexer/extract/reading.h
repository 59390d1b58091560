/* A first, cheap pass over a parsed unit: which files it read, what the preprocessor did in each,
 * and where its declarations are. It decides what is worth a closer look. */
#ifndef INDEXER_EXTRACT_READING_H
#define INDEXER_EXTRACT_READING_H

#include "indexer/clang/unit.h"
#include "indexer/links.h"

struct macro_use {
    struct place place;
    CXCursor cursor, definition;
    const struct unit_symbol *macro;
    bool is_function_like;
    /* Found by the walk over the code that it gave. */
    enum ref_role role_as_constant;
    bool gives_number, gives_more;
};

struct inclusion {
    struct place place;
    const char *name;       /* as written */
    struct unit_file *file; /* NULL if it was not found */
    const char *found_as;   /* its path, with any links */
};

/* One step of the preprocessor. */
struct event {
    enum {
        EVENT_DEFINE,
        EVENT_USE,
        EVENT_INCLUDE
    } kind;
    struct place place;
    union {
        CXCursor definition;
        struct macro_use *use;
        struct inclusion *inclusion;
    };
};

struct file_reading {
    unsigned entries; /* times it was read; 0 if only a precompiled header did */
    uint64_t content; /* hash of its text; set by the parser */
    VEC(CXCursor) declarations;
    VEC(struct event *) events;
    line_range_vec skipped; /* by any of the entries */
    line_range_vec inactive;
    VEC(unsigned) error_offsets;

    /* Set by the extraction. */
    uint64_t meaning;
    struct part *part; /* NULL if a known part serves */
    int64_t part_id;
    link_vec links; /* beyond those that the part's rows show */
    struct map symbols_linked, symbols_added, uses_by_offset;
    bool is_private; /* its part depends on this unit's own declarations */
};

struct reading {
    struct unit *unit;
    VEC(struct unit_file *) files; /* those with entries, the main file among them */
    VEC(struct event *) events;    /* in the preprocessor's order */
    VEC(CXCursor) instantiations;  /* of the functions of the main file */
};

/* Everything lives in the unit's arena. */
void read_files(struct reading *reading, struct unit *unit);
void read_contents(struct reading *reading);

struct file_reading *reading_of(struct unit *unit, struct unit_file *file);

#endif
