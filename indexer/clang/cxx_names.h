/* What C++ adds to the identity of a declaration: scopes, overloads and instantiations. */
#ifndef INDEXER_CLANG_CXX_NAMES_H
#define INDEXER_CLANG_CXX_NAMES_H

#include "indexer/clang/unit.h"

/* The members that the compiler writes unless the class does. */
enum special {
    SPECIAL_DEFAULT,
    SPECIAL_COPY,
    SPECIAL_MOVE,
    SPECIAL_COPY_ASSIGN,
    SPECIAL_MOVE_ASSIGN,
    SPECIAL_DESTRUCTOR,
    SPECIAL_NONE
};

bool is_function_kind(enum CXCursorKind kind);
/* A struct, union or class, or a template of one. */
bool is_record_kind(enum CXCursorKind kind);
/* It is a template or lies in one, and so has no code of its own. */
bool is_dependent(CXCursor declaration);
/* It was made from a template, or lies in what was. */
bool is_instantiated(CXCursor declaration);
/* The same for itself, and not for an explicit specialization. */
bool is_made_from_pattern(CXCursor declaration);
bool is_closure(CXCursor record);
enum special special_kind_of(CXCursor method);

/* "net::Pair" for what is declared in that class; NULL where C would name it alike. Unnamed and
 * inline namespaces are left out. */
const char *cxx_scope_of(struct unit *unit, CXCursor declaration);
/* With the arguments of an instantiated class, and without those of a constructor. */
char *cxx_name_of(struct unit *unit, CXCursor declaration);
/* What tells overloads and instantiations apart; NULL for a function that C can call. */
const char *cxx_signature_of(struct unit *unit, CXCursor function);
/* The same whether the compiler has declared it or not. */
struct unit_symbol special_symbol(struct unit *unit, const struct unit_symbol *class,
                                  enum special kind);
/* What the user wrote for it: for a member of an instantiated class, that of the template. */
const struct unit_symbol *written_symbol_of(struct unit *unit, CXCursor declaration);

#endif
