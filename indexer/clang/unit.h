/* A parsed translation unit: its files, its places and the identity of its declarations. */
#ifndef INDEXER_CLANG_UNIT_H
#define INDEXER_CLANG_UNIT_H

#include "base/map.h"
#include "base/vec.h"
#include "db/symbols.h"
#include "indexer/clang/libclang.h"
#include "indexer/naming.h"
#include "indexer/texts.h"
#include "ir/ir.h"

struct unit_file {
    CXFile handle;
    const char *location; /* absolute and real, but see source_location() */
    const char *name;     /* by which the compiler first opened it */
    const char *path;     /* as in the `file` table */
    bool is_main, is_system;
    const char *text; /* NULL until unit_file_text() */
    size_t length;
    struct file_reading *reading; /* indexer/extract/reading.h; NULL until it is needed */
};

struct unit {
    CXTranslationUnit tu;
    bool is_cxx;
    const struct tree_naming *tree;
    struct source_texts *texts; /* NULL to ask libclang for them */
    struct arena arena;         /* lives as long as the unit */
    struct unit_file *main;
    VEC(struct unit_file *) files;
    struct map files_by_handle;
    struct map symbols;     /* by declaration */
    struct map declarators; /* members by their type's declaration; at +1, records that were seen */
    /* With a precompiled header, the locations of its files that the unit does not include. */
    const struct map *borrowed;
    VEC(const struct unit_symbol *) nested; /* GNU nested functions of the one that is being read */
};

/* Where a token is written; for one from a macro's body, where that macro is used. */
struct place {
    struct unit_file *file; /* NULL for the command line and built-ins */
    unsigned line, column, offset;
};

struct unit_symbol {
    symbol_id id;
    enum symbol_kind kind;
    /* Never NULL. A counter in a macro-made name is left out; an unnamed record or enum is named
     * as `symbol.owner_name` describes. */
    const char *name;
    const struct unit_symbol *owner;
    /* In C++, the namespaces and classes around it ("net::Pair"), or NULL; and its name behind
     * those. */
    const char *scope, *full_name;
    const struct unit_file *home; /* where it is defined; NULL if that does not identify it */
    bool is_static;
    bool is_unnamed;
    bool is_unbound; /* known by name alone: see the `binding` table */
};

void unit_init(struct unit *unit, CXTranslationUnit tu, const struct tree_naming *tree);
/* Leaves the translation unit to the caller. */
void unit_free(struct unit *unit);

struct unit_file *unit_file_of(struct unit *unit, CXFile handle);
/* The real folder in which a file that was opened as `name` looks for "headers". Equal ones have
 * equal addresses. */
const char *folder_of_name(struct unit *unit, const char *name);
const char *unit_file_text(struct unit *unit, struct unit_file *file, size_t *length);
struct place unit_place(struct unit *unit, CXSourceLocation location);
/* Whether the compiler knows `file`, which may be NULL, from a precompiled header alone. */
bool is_borrowed(const struct unit *unit, const struct unit_file *file);
/* Whether the source has exactly this name at `place`, rather than a macro that gives it. */
bool is_written_at(struct unit *unit, struct place place, const char *name);

/* The symbol that a declaration or macro definition stands for. NULL for parameters, automatic
 * variables and labels. An anonymous struct or union member is the record around it. */
const struct unit_symbol *unit_symbol_of(struct unit *unit, CXCursor declaration);

/* One of `unit->nested`, or NULL. */
const struct unit_symbol *nested_function(const struct unit *unit, const char *name);
/* What a name means that the compiler, which knows no nested function, took for `declaration`. */
const struct unit_symbol *symbol_meant_by(struct unit *unit, CXCursor declaration);

/* Copies and disposes of a string from libclang. */
char *take_string(struct arena *arena, CXString string);

#endif
