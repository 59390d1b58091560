/* The kinds of symbols and the roles of their uses, as the schema and the commands name them. */
#ifndef DB_SYMBOLS_H
#define DB_SYMBOLS_H

#include <stdbool.h>

#include "base/arena.h"

/* The numbers of both enums are stored. */
enum symbol_kind {
    KIND_FUNCTION,
    KIND_PROTOTYPE, /* of a definition row only */
    KIND_MACRO,
    KIND_STRUCT,
    KIND_UNION,
    KIND_ENUM,
    KIND_ENUMERATOR,
    KIND_TYPEDEF,
    KIND_MEMBER,
    KIND_VARIABLE,
    KIND_TOKEN, /* of a symbol row only */
    KIND_COUNT
};

enum ref_role {
    ROLE_READ,
    ROLE_CALL,
    ROLE_WRITE,
    ROLE_ADDRESS,
    ROLE_TYPE,
    ROLE_EXPAND,
    /* For constants: enumerators, and macros that stand for a number. */
    ROLE_COMPARE,
    ROLE_STORE,
    ROLE_ARGUMENT,
    ROLE_RETURN,
    ROLE_CASE,
    ROLE_INDEX,
    ROLE_COUNT
};

bool is_tag_kind(enum symbol_kind kind);
/* "ib_wc.status" for a member, "net::Pair::send" for what a scope of C++ holds, else the name.
 * `is_local` if its owner is a function. */
const char *symbol_label(enum symbol_kind kind, const char *name, const char *owner, bool is_local,
                         struct arena *arena);
/* KIND_COUNT if there is none of that name. */
enum symbol_kind symbol_kind_named(const char *name);

extern const char *const symbol_kind_names[KIND_COUNT];
extern const char *const ref_role_names[ROLE_COUNT];

#endif
