/* What a unit tells the linker about its functions and variables: which are weak, which can be
 * reached without their name, and which names stand for others. */
#ifndef INDEXER_LOWER_LINKAGE_H
#define INDEXER_LOWER_LINKAGE_H

#include "db/file_text.h"
#include "indexer/clang/unit.h"

/* What all declarations of one function or variable say together. */
struct linkage {
    bool is_weak, is_weakref;
    bool is_entry; /* a constructor or destructor */
    bool is_kept;  /* `used` or `retain` */
    bool has_section;
    const void *aliased_by; /* the declaration that has the `target`, or an ifunc's resolver */
    const char *section;    /* NULL if the compiler does not tell which */
    const char *label;      /* its name for the linker; NULL for one that a system header gives */
    const char *target;     /* of an alias or weakref: the linker's name for what it stands for */
};

/* `#pragma weak name = target`, which needs no declaration of `name`. */
struct pragma_alias {
    struct place place;
    const char *name, *target;
};

/* Zeroed but for `unit`, it is empty. What it hands out lives as long as the unit. */
struct linkages {
    struct unit *unit;
    struct map by_declaration;   /* by the first one; at +1, those that were read */
    struct strmap declarations;  /* outside system and precompiled headers, by the linker's name */
    struct strmap reached;       /* the linker's names that assembly or an ifunc mentions */
    struct strmap weakened;      /* those that assembly makes weak */
    struct strmap versioned;     /* those that `.symver` gives another name */
    struct strmap published;     /* those with an external alias */
    string_vec external_targets; /* the same, before aliases of aliases are followed */
    VEC(struct pragma_alias) pragma_aliases;
};

/* In this order, before any question: each file that the unit read, each of their top-level
 * declarations, and the end. */
void linkages_add_file(struct linkages *linkages, struct unit_file *file,
                       const line_range_vec *inactive);
void linkages_add_declaration(struct linkages *linkages, const struct unit_file *file,
                              CXCursor declaration);
void linkages_finish(struct linkages *linkages);
void linkages_free(struct linkages *linkages);

const struct linkage *linkage_of(struct linkages *linkages, CXCursor declaration);
/* Whether the linker's `name` is here an `extern inline` function, as a fortified `strlen` is. Its
 * other name serves to reach the real one, and so is not the same function. */
bool is_inline_only(struct linkages *linkages, const char *name);
/* Unlike to libclang, `int x;` is a definition too. */
bool is_defined_by(CXCursor declaration);
/* See ir_body.is_exposed. */
bool is_exposed(struct linkages *linkages, CXCursor definition);
/* The function or variable that the linker knows as `name`, behind any aliases; or NULL. */
const CXCursor *declaration_linked_as(struct linkages *linkages, const char *name);

/* Reads the next name in a string of assembly as clang prints it. NULL at `end`. */
const char *next_asm_name(const char **text, const char *end, struct arena *arena);

#endif
