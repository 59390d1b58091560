#include "indexer/cxx/objects.h"

#include "indexer/cxx/calls.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

CXType type_of_node(const struct ast *node)
{
    return clang_getCanonicalType(clang_getCursorType(node->cursor));
}

static bool is_cast(const struct ast *node)
{
    return node->kind == CXCursor_CXXFunctionalCastExpr ||
           node->kind == CXCursor_CXXStaticCastExpr || node->kind == CXCursor_CStyleCastExpr;
}

const struct ast *bare(const struct ast *node)
{
    for (;; node = node->last) {
        node = unwrapped(node);
        if (!is_cast(node) || !node->last || !is_expression(node->last))
            return node;
        CXType type = type_of_node(node);
        if (type.kind != CXType_Record ||
            !clang_equalTypes(clang_getUnqualifiedType(type),
                              clang_getUnqualifiedType(type_of_node(node->last))))
            return node;
    }
}

const struct ast *detached(struct builder *b, CXCursor expression)
{
    struct ast *node = ast_snapshot(expression, b->arena);
    node->parent = ARENA_NEW(b->arena, struct ast);
    *node->parent = (struct ast){expression, CXCursor_NullStmt, 1, .first = node, .last = node};
    return node;
}

CXType type_of_argument(const struct argument *argument)
{
    return argument->node ? type_of_node(bare(argument->node)) : argument->object.type;
}

const struct class_info *class_of_argument(struct builder *b, const struct argument *argument)
{
    return class_of(b->types, type_of_argument(argument));
}

bool is_glvalue(struct builder *b, const struct ast *node)
{
    bool is_class = type_of_node(node).kind == CXType_Record;
    while (node->kind == CXCursor_ParenExpr && node->first)
        node = node->first;
    node = is_class ? bare(node) : node;
    switch (node->kind) {
    case CXCursor_DeclRefExpr:
        return clang_getCursorReferenced(node->cursor).kind != CXCursor_EnumConstantDecl &&
               unwrapped(node) == node;
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
        return true;
    case CXCursor_UnaryOperator:
        return clang_getCursorUnaryOperatorKind(node->cursor) == CXUnaryOperator_Deref;
    case CXCursor_ConditionalOperator:
        return node->child_count == 3 && is_glvalue(b, node->first->next) &&
               is_glvalue(b, node->last);
    case CXCursor_CallExpr:
        return is_reference(result_type_of_call(node));
    default:
        return is_class && is_cast(node);
    }
}

bool is_constructing(struct builder *b, const struct ast *node)
{
    node = bare(node);
    return (node->kind == CXCursor_CallExpr || node->kind == CXCursor_InitListExpr ||
            node->kind == CXCursor_LambdaExpr || node->kind == CXCursor_ConditionalOperator) &&
           class_of(b->types, element_of(type_of_node(node))) && !is_glvalue(b, node);
}

struct object new_object(struct builder *b, CXType type, struct ir_pos pos)
{
    return (struct object){
        add_local(b, (struct local){.ir = {.type = type_from(b->types, type), .pos = pos}}),
        clang_getCanonicalType(type)};
}

void end_with_expression(struct builder *b, struct object temporary, struct ir_pos pos)
{
    struct cleanup *cleanup = push_destructor(b, temporary, pos);
    if (cleanup)
        make_conditional(b, cleanup);
}

struct object object_of(struct builder *b, const struct ast *node)
{
    node = bare(node);
    struct object object = {lower_expr(b, node, USE_VALUE), type_of_node(node)};
    if (ir_is_lvalue(object.at))
        return object;
    const struct ir_expr *copy =
        add_local(b, (struct local){.ir = {.type = object.at->type, .pos = object.at->pos}});
    if (copy->type->kind != IR_TYPE_VOID)
        emit_assign(b, copy->pos, copy, object.at);
    return (struct object){copy, object.type};
}

struct object object_of_argument(struct builder *b, const struct argument *argument)
{
    if (argument->node)
        return object_of(b, argument->node);
    /* A default argument of the library's. */
    return argument->object.at
               ? argument->object
               : (struct object){in_temporary(b, make_unknown(b, &index_type, b->body->pos))};
}

const struct ir_expr *value_of_argument(struct builder *b, const struct argument *argument)
{
    return argument->node ? lower_value(b, bare(argument->node))
                          : as_value(b, object_of_argument(b, argument).at);
}

struct object pointee(struct builder *b, const struct ir_expr *pointer, CXType type)
{
    return (struct object){make_deref(b, pointer, type_from(b->types, type), pointer->pos),
                           clang_getCanonicalType(type)};
}

const struct ir_expr *address_of_lvalue(struct builder *b, const struct ir_expr *lvalue)
{
    return make_address(b, lvalue, pointer_to(b->types, lvalue->type), lvalue->pos);
}

struct block *begin_if(struct builder *b, const struct ir_expr *value, struct ir_pos pos)
{
    struct block *test = end_block(b, IR_BRANCH, IR_FROM_EXPRESSION, pos, value);
    struct block *after = add_block(b);
    add_edge(b, test, b->current);
    add_edge(b, test, after);
    return after;
}

/* How far `to` lies behind `from`, where one is a base of the other. */
static bool distance_between(const struct class_info *from, const struct class_info *to,
                             struct base *way)
{
    if (find_base(from, to, way))
        return true;
    bool is_derived = find_base(to, from, way);
    way->offset = -way->offset;
    return is_derived;
}

static const struct ir_expr *moved_pointer(struct builder *b, const struct ir_expr *pointer,
                                           const struct base *way, const struct ir_type *type)
{
    if (way->is_virtual) { /* only the complete object knows where that lies */
        emit(b, (struct ir_insn){IR_EVAL, pointer->pos, .value = pointer});
        b->body->unknown_count++;
        return make_unknown(b, type, pointer->pos);
    }
    if (way->offset) {
        struct ir_expr *sum =
            make_expr(b, IR_POINTER_ADD, pointer->type, pointer->pos, pointer,
                      make_constant(b, &index_type, pointer->pos, (uint64_t)way->offset));
        sum->scale = 1;
        pointer = sum;
    }
    return converted(b, pointer, type);
}

struct object as_class(struct builder *b, struct object object, const struct class_info *class)
{
    const struct class_info *own = class_of(b->types, object.type);
    struct base way;
    if (own == class || !distance_between(own, class, &way))
        return object;
    const struct ir_type *type = pointer_to(b->types, type_from(b->types, class->type));
    return pointee(b, moved_pointer(b, address_of_lvalue(b, object.at), &way, type), class->type);
}

const struct ir_expr *converted_from(struct builder *b, const struct ir_expr *value, CXType from,
                                     CXType to)
{
    const struct ir_type *type = decayed(b->types, type_from(b->types, to));
    struct base way;
    if (value->type->kind != IR_TYPE_POINTER || value->kind == IR_CONST ||
        !distance_between(class_of(b->types, clang_getPointeeType(clang_getCanonicalType(from))),
                          class_of(b->types, clang_getPointeeType(clang_getCanonicalType(to))),
                          &way))
        return converted(b, value, type);
    if (!way.offset || value->kind == IR_ADDRESS)
        return moved_pointer(b, value, &way, type);
    const struct ir_expr *result = new_object(b, to, value->pos).at;
    emit_assign(b, value->pos, result, value);
    struct block *after = begin_if(b, result, value->pos);
    emit_assign(b, value->pos, result, moved_pointer(b, result, &way, type));
    enter(b, after, value->pos);
    return result;
}

struct object member_of(struct builder *b, struct object object, CXCursor field, struct ir_pos pos)
{
    const struct ir_field *member = field_from(b->types, field);
    if (!member)
        return object;
    object = as_class(b, object, class_around(b->types, field));
    return (struct object){make_member(b, object.at, member, member->type, pos),
                           clang_getCanonicalType(clang_getCursorType(field))};
}

const struct ir_expr *hidden_member(struct builder *b, struct object object, const char *name,
                                    int64_t offset, const struct ir_type *type)
{
    const struct ir_expr *whole = object.at;
    struct ir_field *field = ARENA_NEW(b->arena, struct ir_field);
    if (!name && whole->kind == IR_MEMBER) {
        *field = *whole->field;
        whole = whole->left;
    } else {
        const struct unit_symbol *class = class_of(b->types, object.type)->symbol;
        name = name ? name : "get()";
        *field = (struct ir_field){symbol_key(class->id, KIND_MEMBER, name), name, class->full_name,
                                   (uint64_t)offset * 8};
    }
    field->type = type;
    return make_member(b, whole, field, type, object.at->pos);
}
