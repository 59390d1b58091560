/* Objects with their C++ types: their parts and bases, and how they begin and end. See objects.c,
 * specials.c and construction.c. */
#ifndef INDEXER_CXX_OBJECTS_H
#define INDEXER_CXX_OBJECTS_H

#include "indexer/cxx/classes.h"
#include "indexer/lower/builder.h"

/* An expression that is yet to be lowered, or else an object. */
struct argument {
    const struct ast *node;
    struct object object;
    bool is_moved;
};

typedef VEC(struct argument) argument_vec;

/* Below parentheses, implicit conversions, and what only marks a temporary. */
const struct ast *bare(const struct ast *node);
/* A tree for an expression that lies outside the function: a default argument or initializer. */
const struct ast *detached(struct builder *b, CXCursor expression);
CXType type_of_node(const struct ast *node);
/* Before any conversion. */
CXType type_of_argument(const struct argument *argument);
const struct class_info *class_of_argument(struct builder *b, const struct argument *argument);
/* It makes an object of a class, and does not name one. */
bool is_constructing(struct builder *b, const struct ast *node);
bool is_glvalue(struct builder *b, const struct ast *node);

/* Both leave out the implicit conversions. */
struct object object_of(struct builder *b, const struct ast *node);
struct object object_of_argument(struct builder *b, const struct argument *argument);
const struct ir_expr *value_of_argument(struct builder *b, const struct argument *argument);
struct object pointee(struct builder *b, const struct ir_expr *pointer, CXType type);
const struct ir_expr *address_of_lvalue(struct builder *b, const struct ir_expr *lvalue);
struct object new_object(struct builder *b, CXType type, struct ir_pos pos);
/* It lives until the end of the full expression, once it is made. */
void end_with_expression(struct builder *b, struct object temporary, struct ir_pos pos);

/* The object as `class`, which is a base of its own, or else derived from it. */
struct object as_class(struct builder *b, struct object object, const struct class_info *class);
/* As `converted`, with a pointer moved to or from a base. */
const struct ir_expr *converted_from(struct builder *b, const struct ir_expr *value, CXType from,
                                     CXType to);
/* The member itself, also if it is a reference. An anonymous record is no step. */
struct object member_of(struct builder *b, struct object object, CXCursor field, struct ir_pos pos);
/* A member that only our description of a library class has. One without a name lies first, and
 * is known as the object is. */
const struct ir_expr *hidden_member(struct builder *b, struct object object, const char *name,
                                    int64_t offset, const struct ir_type *type);
/* Goes on in a block that runs if `value` is not zero, and returns the block after it. */
struct block *begin_if(struct builder *b, const struct ir_expr *value, struct ir_pos pos);

/* specials.c. `from` is NULL for a destructor and a default constructor. */
void run_special(struct builder *b, enum special kind, struct object to, const struct object *from,
                 struct ir_pos pos);
/* What the compiler writes for one member or base, and for all of them. */
void run_on_member(struct builder *b, enum special kind, struct object to,
                   const struct object *from, CXCursor field, struct ir_pos pos);
void run_on_parts(struct builder *b, enum special kind, struct object to, const struct object *from,
                  struct ir_pos pos);
void delete_object(struct builder *b, const struct ir_expr *pointer, CXType type,
                   struct ir_pos pos);
/* The memory for `count` objects; that may be NULL for one. */
const struct ir_expr *allocate(struct builder *b, CXType type, const struct ir_expr *count,
                               bool may_fail, struct ir_pos pos);

/* construction.c. An object of reference type is bound. */
void initialize(struct builder *b, struct object object, const struct argument *from,
                struct ir_pos pos);
/* Where the compiler's choice of a constructor cannot be seen, as in `make_unique`. */
void construct_from(struct builder *b, struct object object, const argument_vec *args,
                    struct ir_pos pos);
/* The address that a reference to `type` gets. */
const struct ir_expr *bind_reference(struct builder *b, CXType type, const struct argument *from,
                                     struct ir_pos pos);

#endif
