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

static const struct ir_expr *pointer_by_key(const struct library_use *use,
                                            const struct ir_expr *key, CXType type)
{
    static const struct ir_type key_type = {IR_TYPE_INT, .is_signed = true, .size = 8,
                                            .name = IR_MAP_KEY};
    struct builder *b = use->builder;
    if (library_kind_of(use->class) == LIBRARY_MAP)
        key = make_expr(b, IR_CAST, &key_type, key->pos, key, NULL);
    return element_pointer(b, elements_of(b, use->self, type), key, type);
}

static const struct ir_expr *add_element(const struct library_use *use, bool is_last)
{
    struct builder *b = use->builder;
    CXType type = template_argument(use->class, 0);
    const struct ir_expr *last = last_of(b, use->self, type);
    const struct ir_expr *place =
        saved(b, pointer_by_key(use, make_unknown(b, &index_type, use->pos), type));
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
    return pointee(b, pointer_by_key(use, key, type), type).at;
}

static CXType element_type_of(struct builder *b, CXType iterator)
{
    const struct class_info *class = class_of(b->types, iterator);
    const CXCursor *star = library_kind_of(class) == LIBRARY_ITERATOR
                               ? find_method(b->types, class, "operator*")
                               : NULL;
    return star ? clang_getPointeeType(clang_getCanonicalType(clang_getCursorResultType(*star)))
                : (CXType){CXType_Invalid};
}

/* In a map, it is at any element. */
static const struct ir_expr *iterator_into(const struct library_use *use, CXType iterator)
{
    struct builder *b = use->builder;
    CXType type = element_type_of(b, iterator);
    if (type.kind == CXType_Invalid)
        return NULL;
    struct object made = use->plan->into ? *use->plan->into : new_object(b, iterator, use->pos);
    VEC_EACH (arg, &use->args)
        if (!class_of_argument(b, arg))
            value_of_argument(b, arg);
        else
            object_of_argument(b, arg);
    emit_assign(
        b, use->pos, elements_of(b, made, type),
        library_kind_of(use->class) == LIBRARY_SEQUENCE
            ? elements_of(b, use->self, type)
            : pointer_by_key(use, in_temporary(b, make_unknown(b, &index_type, use->pos)), type));
    return made.at;
}

/* It stays in its container. The postfix form returns a copy of what it was. */
static const struct ir_expr *advance(const struct library_use *use)
{
    struct builder *b = use->builder;
    CXType type = element_type_of(b, use->self.type);
    struct object result = use->self;
    if (type.kind == CXType_Invalid)
        return NULL;
    if (!is_reference(clang_getCursorResultType(use->plan->function))) {
        result = use->plan->into ? *use->plan->into : new_object(b, use->self.type, use->pos);
        emit_assign(b, use->pos, result.at, use->self.at);
    }
    emit_assign(b, use->pos, elements_of(b, use->self, type),
                pointer_by_key(use, make_unknown(b, &index_type, use->pos), type));
    return result.at;
}

static const struct ir_expr *call_container_method(const struct library_use *use,
                                                   enum library_operation operation)
{
    struct builder *b = use->builder;
    CXType result = clang_getCanonicalType(clang_getCursorResultType(use->plan->function));
    CXType type = clang_getPointeeType(result);
    if (operation == DOES_APPEND || operation == DOES_INSERT)
        return add_element(use, operation == DOES_APPEND);
    if (operation == DOES_ADVANCE)
        return advance(use);
    if (operation == DOES_ITERATE)
        return iterator_into(use, result);
    if (type.kind == CXType_Invalid) /* a bit of a vector<bool> */
        return NULL;
    if (operation == DOES_ELEMENT)
        return use->args.count == 1 ? element_by_key(use, type) : NULL;
    const struct ir_expr *pointer =
        operation == DOES_LAST ? last_of(b, use->self, type) : elements_of(b, use->self, type);
    return operation == DOES_GET ? pointer : pointee(b, pointer, type).at;
}

const struct library_family container_family = {run_container_special, NULL, call_container_method};
