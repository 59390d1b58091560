/* The IR's types, members and layouts, made from libclang's once for each unit. */
#ifndef INDEXER_LOWER_TYPES_H
#define INDEXER_LOWER_TYPES_H

#include "indexer/clang/unit.h"

struct types {
    struct unit *unit;
    struct arena arena;
    struct map whole, pointed_to; /* by libclang's type */
    struct map pointers;          /* by target */
    struct map fields, members;   /* by declaration */
    struct map offsets; /* by the declaration of a member; a record is in it once it was tried */
    struct map classes; /* by declaration: see indexer/cxx/classes.h */
};

extern const struct ir_type void_type, bool_type, int_type, index_type, size_type, text_type;

void types_free(struct types *types);

const struct ir_type *type_from(struct types *types, CXType type);
const struct ir_type *pointer_to(struct types *types, const struct ir_type *target);
/* An array or a function as the pointer that it becomes; any other type as it is. */
const struct ir_type *decayed(struct types *types, const struct ir_type *type);

/* The types of code with errors: asking libclang for their size can crash it. */
bool is_placeholder(enum CXTypeKind kind);
bool is_scalar(const struct ir_type *type);
/* Whether a conversion between them would tell the analyses nothing. */
bool is_same_type(const struct ir_type *a, const struct ir_type *b);

/* NULL for an anonymous struct or union, and for padding. */
const struct ir_field *field_from(struct types *types, CXCursor declaration);

/* What an initializer list fills, in order: anonymous records too, but no padding. */
typedef VEC(CXCursor) member_vec;
const member_vec *members_of(struct types *types, CXType record);

struct ir_layout *layout_from(struct types *types, CXCursor record, struct arena *arena);

#endif
