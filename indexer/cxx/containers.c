/* A container is a pointer to its elements, of which a map has one at each key, and one to the
 * element that was appended last. Nothing is known of where they lie or how many they are, and what
 * is put there is no longer the function's to release. */
#include "indexer/cxx/library_calls.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/values.h"

static const struct ir_expr *elements_of(struct builder *b, struct object container, CXType type)
{
    const struct ir_type *pointer = pointer_to(b->types, type_from(b->types, type));
    if (library_kind_of(class_of(b->types, container.type)) == LIBRARY_ARRAY)
        return converted(b, address_of_lvalue(b, container.at), pointer);
    return hidden_member(b, container, NULL, 0, pointer);
}

static const struct ir_expr *last_of(struct builder *b, struct object container, CXType type)
{
    const struct ir_type *pointer = pointer_to(b->types, type_from(b->types, type));
    return hidden_member(b, container, "back()", pointer->size, pointer);
}

const struct ir_expr *first_element(struct builder *b, struct object range, CXType type)
{
    enum library_kind kind = library_kind_of(class_of(b->types, range.type));
    if (range.at->type->kind == IR_TYPE_ARRAY)
        return as_value(b, range.at);
    return kind == LIBRARY_SEQUENCE || kind == LIBRARY_MAP || kind == LIBRARY_ARRAY
               ? elements_of(b, range, type)
               : NULL;
}

static void run_container_special(const struct library_use *use, enum special kind,
                                  const struct object *from)
{
    struct builder *b = use->builder;
    enum library_kind family = library_kind_of(use->class);
    if (family == LIBRARY_PAIR && kind == SPECIAL_DEFAULT)
        emit(b, (struct ir_insn){IR_ZERO, use->pos, use->self.at});
    if (family == LIBRARY_PAIR || family == LIBRARY_ARRAY)
        run_on_parts(b, kind, use->self, from, use->pos);
    else
        emit(b, (struct ir_insn){IR_CLOBBER, use->pos, use->self.at});
}

static const struct ir_expr *add_element(const struct library_use *use, bool is_last)
{
    struct builder *b = use->builder;
    CXType type = template_argument(use->class, 0);
    const struct ir_expr *last = last_of(b, use->self, type);
    const struct ir_expr *place = in_temporary(b, make_unknown(b, last->type, use->pos));
    construct_from(b, pointee(b, place, type), &use->args, use->pos);
    emit(b, (struct ir_insn){IR_CLOBBER, use->pos, use->self.at});
    if (is_last)
        emit_assign(b, use->pos, last, place);
    return pointee(b, place, type).at;
}

static const struct ir_expr *element_by_key(const struct library_use *use, CXType type)
{
    struct builder *b = use->builder;
    /* A string's first word stands for it, as only its own calls change that. */
    const struct ir_expr *key =
        library_kind_of(class_of_argument(b, use->args.items)) == LIBRARY_OPAQUE
            ? hidden_member(b, object_of_argument(b, use->args.items), NULL, 0, &index_type)
            : value_of_argument(b, use->args.items);
    key = ir_is_integer(key->type) ? key : converted(b, key, &index_type);
    key = key->kind == IR_UNKNOWN ? in_temporary(b, key) : key;
    const struct ir_expr *elements = elements_of(b, use->self, type);
    if (library_kind_of(use->class) != LIBRARY_MAP)
        return pointee(b, element_pointer(b, elements, key, type), type).at;
    /* Any key is a valid one, so it must not look like an index. */
    struct ir_expr *mixed =
        make_expr(b, IR_XOR, &index_type, use->pos, make_cast(b, elements, &index_type, true),
                  make_cast(b, key, &index_type, true));
    return pointee(b, make_cast(b, mixed, elements->type, true), type).at;
}

static const struct ir_expr *call_container_method(const struct library_use *use,
                                                   enum library_operation operation)
{
    struct builder *b = use->builder;
    CXType result = clang_getCanonicalType(clang_getCursorResultType(use->plan->function));
    CXType type = clang_getPointeeType(result);
    if (operation == DOES_APPEND || operation == DOES_INSERT)
        return add_element(use, operation == DOES_APPEND);
    if (type.kind == CXType_Invalid) /* a bit of a vector<bool> */
        return NULL;
    if (operation == DOES_ELEMENT)
        return use->args.count == 1 ? element_by_key(use, type) : NULL;
    const struct ir_expr *pointer =
        operation == DOES_LAST ? last_of(b, use->self, type) : elements_of(b, use->self, type);
    return operation == DOES_GET ? pointer : pointee(b, pointer, type).at;
}

const struct library_family container_family = {run_container_special, NULL, call_container_method};
