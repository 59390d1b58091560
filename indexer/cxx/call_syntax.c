/* libclang shows a constructor, an operator, a conversion and a call of any kind alike. */
#include <string.h>

#include "base/strbuf.h"
#include "indexer/cxx/calls.h"
#include "indexer/cxx/lambdas.h"
#include "indexer/cxx/library_calls.h"
#include "indexer/cxx/recovery.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

static unsigned expression_count(const struct ast *node)
{
    unsigned count = 0;
    AST_EACH_CHILD (child, node)
        count += is_expression(child);
    return count;
}

bool is_constructor_call(const struct ast *node)
{
    return node->kind == CXCursor_CallExpr &&
           (int)expression_count(node) <= clang_Cursor_getNumArguments(node->cursor) &&
           element_of(type_of_node(node)).kind == CXType_Record;
}

/* An operator's name stands behind its first operand. */
static bool is_operator_call(const struct ast *node)
{
    const struct ast *name = node->child_count >= 2 ? unwrapped(node->first->next) : node;
    return name->kind == CXCursor_DeclRefExpr &&
           clang_Cursor_getArgument(node->cursor, 0).data[1] == node->first->cursor.data[1];
}

static const struct ast *callee_node(const struct ast *node)
{
    return is_operator_call(node) ? node->first->next : node->first;
}

/* A null cursor for a call through a pointer. */
static CXCursor function_called(const struct ast *node)
{
    const struct ast *name = unwrapped(callee_node(node));
    if (name->kind == CXCursor_UnaryOperator && name->first &&
        clang_getCursorUnaryOperatorKind(name->cursor) == CXUnaryOperator_AddrOf)
        name = unwrapped(name->first);
    CXCursor function = name->kind == CXCursor_DeclRefExpr || name->kind == CXCursor_MemberRefExpr
                            ? clang_getCursorReferenced(name->cursor)
                            : clang_getNullCursor();
    return is_function_kind(function.kind) && function.kind != CXCursor_FunctionTemplate
               ? function
               : clang_getNullCursor();
}

/* Of `(object.*pointer)(...)`; else NULL. */
static const struct ast *member_pointer_use(const struct ast *node)
{
    const struct ast *use = unwrapped(node->first);
    enum CXBinaryOperatorKind kind = use->kind == CXCursor_BinaryOperator && use->child_count == 2
                                         ? clang_getCursorBinaryOperatorKind(use->cursor)
                                         : CXBinaryOperator_Invalid;
    return kind == CXBinaryOperator_PtrMemD || kind == CXBinaryOperator_PtrMemI ? use : NULL;
}

static CXType type_called(const struct ast *node)
{
    CXCursor function = function_called(node);
    if (!clang_Cursor_isNull(function))
        return clang_getCursorType(function);
    CXType type =
        type_of_node(member_pointer_use(node) ? member_pointer_use(node)->last : node->first);
    return type.kind == CXType_Pointer || type.kind == CXType_MemberPointer
               ? clang_getPointeeType(type)
               : type;
}

CXType result_type_of_call(const struct ast *node)
{
    return !node->first || is_constructor_call(node) ? type_of_node(node)
                                                     : clang_getResultType(type_called(node));
}

bool is_moved_from(struct builder *b, const struct ast *node)
{
    node = bare(node);
    return is_constructing(b, node) ||
           (node->kind == CXCursor_CallExpr &&
            clang_getCanonicalType(result_type_of_call(node)).kind == CXType_RValueReference);
}

static bool is_default_argument(const struct ast *node)
{
    return node->kind == CXCursor_UnexposedExpr && !node->first &&
           !clang_getCursorLocation(node->cursor).int_data;
}

argument_vec call_arguments(struct builder *b, const struct ast *node, CXCursor function)
{
    const struct ast *name = is_constructor_call(node) ? NULL : callee_node(node);
    int skipped =
        (int)expression_count(node) - (name != NULL) - clang_Cursor_getNumArguments(node->cursor);
    /* An operator's object is among the arguments, but not among the parameters. */
    int index = name && name != node->first && has_object(function) ? -1 : 0;
    argument_vec args = {0};

    AST_EACH_CHILD (child, node) {
        if (!is_expression(child) || child == name || skipped-- > 0)
            continue;
        CXType param = clang_getArgType(clang_getCursorType(function), (unsigned)index++);
        VEC_PUSH_IN(b->arena, &args,
                    (struct argument){is_default_argument(child) ? NULL : child,
                                      .is_moved = clang_getCanonicalType(param).kind ==
                                                  CXType_RValueReference});
    }
    return args;
}

struct object object_before(struct builder *b, const struct ast *member)
{
    const struct ast *base = member->first && is_expression(member->first) ? member->first : NULL;
    if (base && type_of_node(base).kind != CXType_Pointer &&
        type_of_node(base).kind != CXType_Record)
        base = NULL; /* a template's argument */
    if (!base && b->cxx.self.at)
        return b->cxx.self;
    if (!base)
        return (struct object){emit_opaque(b, member, "a member without its object")};
    if (type_of_node(base).kind != CXType_Pointer)
        return object_of(b, base);
    /* Our own conversion to a base need not test for NULL. */
    if (type_of_node(bare(base)).kind == CXType_Pointer)
        base = bare(base);
    return pointee(b, lower_value(b, base), clang_getPointeeType(type_of_node(base)));
}

/* Only through a pointer or a reference can an object be of a derived class. */
static bool may_be_derived(struct builder *b, const struct object *self, CXCursor method)
{
    const struct class_info *class = class_around(b->types, method);
    return self->at->kind == IR_DEREF && !(class && class->is_final);
}

/* What `=` does without a body of the user's. */
static const struct ir_expr *
lower_implicit_assignment(struct builder *b, const struct call_plan *plan, enum special kind)
{
    const struct class_info *class = class_around(b->types, plan->function);
    struct object to = class->library && library_kind_of(class_of(b->types, plan->self->type)) !=
                                             LIBRARY_KIND_COUNT
                           ? *plan->self
                           : as_class(b, *plan->self, class);
    struct object from =
        pointee(b, bind_reference(b, to.type, plan->args.items, plan->pos), to.type);
    run_special(b, kind, to, &from, plan->pos);
    return to.at;
}

static const struct ir_expr *lower_method_call(struct builder *b, const struct ast *node,
                                               struct call_plan plan)
{
    const struct ast *name = unwrapped(node->first);
    struct object self;
    if (is_operator_call(node)) {
        self = object_of_argument(b, plan.args.items++);
        plan.args.count--;
    } else {
        self = object_before(b, name);
    }
    plan.self = &self;
    plan.is_virtual = clang_CXXMethod_isVirtual(plan.function) &&
                      may_be_derived(b, &self, plan.function) &&
                      (is_operator_call(node) || clang_Cursor_isDynamicCall(node->cursor));

    const struct class_info *class = class_around(b->types, plan.function);
    enum special kind = special_kind_of(plan.function);
    if (!class || !class_of(b->types, self.type))
        return lower_unaccepted(b, node, &self);
    if (plan.function.kind == CXCursor_ConversionFunction && is_closure(class->declaration))
        return code_of(b, self);
    if (kind == SPECIAL_DESTRUCTOR && !plan.is_virtual) {
        run_special(b, kind, as_class(b, self, class), NULL, plan.pos);
        return make_unknown(b, &void_type, plan.pos);
    }
    if ((kind == SPECIAL_COPY_ASSIGN || kind == SPECIAL_MOVE_ASSIGN) && !class->provided[kind])
        return lower_implicit_assignment(b, &plan, kind);
    return make_call(b, &plan);
}

static const struct ir_expr *lower_pointer_call(struct builder *b, const struct ast *node,
                                                struct call_plan plan)
{
    const struct ast *use = member_pointer_use(node);
    struct object self;
    plan.type = type_called(node);
    if (plan.type.kind != CXType_FunctionProto)
        return lower_unaccepted(b, node, NULL);
    if (use) {
        self = type_of_node(use->first).kind == CXType_Pointer
                   ? pointee(b, lower_value(b, use->first),
                             clang_getPointeeType(type_of_node(use->first)))
                   : pointee(b, address_of_lvalue(b, lower_expr(b, use->first, USE_VALUE)),
                             type_of_node(use->first));
        plan.self = &self;
    }
    plan.pointer = lower_value(b, use ? use->last : node->first);
    if (plan.pointer->type->kind != IR_TYPE_POINTER)
        plan.pointer = make_unknown(b, pointer_to(b->types, &void_type), plan.pos);
    return make_call(b, &plan);
}

static bool is_called_as_in_c(struct builder *b, const struct ast *node, CXCursor function)
{
    struct unit *unit = b->lowering->unit;
    CXType type = clang_getCursorType(function);
    if (function.kind != CXCursor_FunctionDecl ||
        unwrapped(node->first)->kind != CXCursor_DeclRefExpr)
        return false;
    if (starts_with(unit_symbol_of(unit, function)->name, "__builtin_"))
        return true;
    if (unit_symbol_of(unit, function)->scope || cxx_signature_of(unit, function))
        return false;
    for (int i = -1; i < clang_getNumArgTypes(type); i++) {
        CXType part = i < 0 ? clang_getResultType(type) : clang_getArgType(type, (unsigned)i);
        if (is_reference(part) || !is_plain(class_of(b->types, part)))
            return false;
    }
    AST_EACH_CHILD (child, node)
        if (is_default_argument(child))
            return false;
    return true;
}

const struct ir_expr *lower_cxx_call(struct builder *b, const struct ast *node, enum use use,
                                     const struct object *into)
{
    if (!node->first || is_placeholder(type_of_node(node).kind))
        return lower_unaccepted(b, node, NULL);
    CXCursor function = function_called(node);
    if (!into && !clang_Cursor_isNull(function) && is_called_as_in_c(b, node, function))
        return NULL;
    bool is_named = !is_operator_call(node) && function.kind != CXCursor_ConversionFunction;
    struct call_plan plan = {function,
                             .args = call_arguments(b, node, function),
                             .into = into,
                             .node = is_named ? node : NULL,
                             .pos = position_of(b, function.kind == CXCursor_ConversionFunction
                                                       ? node
                                                       : unwrapped(callee_node(node))),
                             .use = use};
    if (clang_Cursor_isNull(function))
        return lower_pointer_call(b, node, plan);
    return has_object(function) ? lower_method_call(b, node, plan) : make_call(b, &plan);
}
