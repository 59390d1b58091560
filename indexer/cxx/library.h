/* The standard library, as rules/cxx.yaml describes it. */
#ifndef INDEXER_CXX_LIBRARY_H
#define INDEXER_CXX_LIBRARY_H

#include "indexer/clang/unit.h"

/* Both in the order of their names in library.c. */
enum library_kind {
    LIBRARY_OPAQUE, /* bytes, which only its own calls understand */
    LIBRARY_SOLE_OWNER,
    LIBRARY_SHARED_OWNER,
    LIBRARY_DELETER,
    LIBRARY_OPTIONAL,
    LIBRARY_GUARD,
    LIBRARY_MOVABLE_GUARD,
    LIBRARY_ADOPT_TAG,
    LIBRARY_DEFER_TAG,
    LIBRARY_EMPTY_TAG,
    LIBRARY_SEQUENCE,
    LIBRARY_MAP,
    LIBRARY_ARRAY,
    LIBRARY_PAIR,
    LIBRARY_ITERATOR,
    LIBRARY_FUNCTION,
    LIBRARY_KIND_COUNT
};

enum library_operation {
    DOES_UNKNOWN,
    DOES_GET,
    DOES_DEREFERENCE,
    DOES_ELEMENT,
    DOES_TEST,
    DOES_RELEASE,
    DOES_RESET,
    DOES_SWAP,
    DOES_ASSIGN,
    DOES_LOCK,
    DOES_UNLOCK,
    DOES_TRY_LOCK,
    DOES_LAST,
    DOES_APPEND,
    DOES_INSERT,
    DOES_ITERATE,
    DOES_ADVANCE,
    DOES_CALL,
    DOES_SAME,
    DOES_ADDRESS,
    DOES_EXCHANGE,
    DOES_LEAST,
    DOES_GREATEST,
    DOES_MAKE,
    DOES_CONSTRUCT,
    DOES_EQUAL,
    DOES_UNEQUAL,
};

struct library_class {
    enum library_kind kind;
    struct strmap methods;
    string_vec locks; /* by the operation, from DOES_LOCK on */
};

/* NULL for one of the program's own. */
const struct library_class *library_class_of(struct unit *unit, CXCursor record);
bool is_in_library(struct unit *unit, CXCursor declaration);
/* "std::vector::size". */
const char *library_name_of(struct unit *unit, CXCursor declaration);
enum library_operation library_method(const struct library_class *class, const char *name);
enum library_operation library_function(const char *name);
const char *library_lock_in_any_order(void);

#endif
