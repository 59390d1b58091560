/* What lowering must know of a class: its bases and methods, and which of its special members do
 * more than copy bytes. */
#ifndef INDEXER_CXX_CLASSES_H
#define INDEXER_CXX_CLASSES_H

#include "indexer/clang/cxx_names.h"
#include "indexer/cxx/library.h"
#include "indexer/lower/types.h"

struct base {
    const struct class_info *class;
    int64_t offset; /* in bytes */
    bool is_virtual;
};

struct class_info {
    CXType type; /* canonical */
    CXCursor declaration;
    const struct unit_symbol *symbol;
    const struct library_class *library; /* NULL for one of the program's own */
    VEC(struct base) bases;
    member_vec methods;
    const CXCursor *provided[SPECIAL_NONE]; /* those with a body of the user's */
    bool needs[SPECIAL_NONE];
    bool copies_for_moves;
    bool is_polymorphic, is_final;
};

/* NULL unless it is a class, struct or union with a definition, in a C++ unit. */
const struct class_info *class_of(struct types *types, CXType type);
const struct class_info *class_around(struct types *types, CXCursor member);
/* LIBRARY_KIND_COUNT if it is NULL or the program's own. */
enum library_kind library_kind_of(const struct class_info *class);
/* It is copied as bytes and needs no destructor, as all of C's are. So is NULL. */
bool is_plain(const struct class_info *class);
/* It has no bytes of its own. False for NULL. */
bool is_empty_class(struct types *types, const struct class_info *class);
/* A `unique_ptr` that holds nothing but its pointer is that pointer in the IR. */
bool is_bare_pointer(const struct class_info *class);
/* The kind that runs for `kind`, since a class may lack the moves. */
enum special special_in_effect(const struct class_info *class, enum special kind);

/* False if `base` is neither `class` nor one of its bases. */
bool find_base(const struct class_info *class, const struct class_info *base, struct base *out);
/* The first of that name, also of a base; or NULL. */
const CXCursor *find_method(struct types *types, const struct class_info *class, const char *name);
bool has_default_initializer(struct types *types, CXCursor field);

bool is_reference(CXType type);
/* Canonical, and what a reference refers to. */
CXType referred(CXType type);
/* Of arrays within arrays; any other type as it is. */
CXType element_of(CXType type);
CXType template_argument(const struct class_info *class, unsigned index);

#endif
