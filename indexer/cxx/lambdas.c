/* libclang tells neither what a lambda captures nor which member of the closure holds it. A member
 * lies where its variable is first named, so the name there is looked up among those in the lambda.
 */
#include "indexer/cxx/lambdas.h"

#include <string.h>

#include "indexer/cxx/library_calls.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

struct capture {
    CXCursor variable; /* null for `this` */
    const struct ir_field *field;
    CXType type;
};

typedef VEC(struct capture) capture_vec;

static CXCursor variable_named(struct builder *b, const struct ast *lambda, const char *name)
{
    for (const struct ast *node = lambda; node; node = ast_walk(node, lambda)) {
        if (node->kind != CXCursor_VariableRef && node->kind != CXCursor_DeclRefExpr)
            continue;
        CXCursor variable = clang_getCursorReferenced(node->cursor);
        bool is_listed = node->kind == CXCursor_VariableRef && node->parent == lambda;
        if ((is_listed || map_find(&b->variables, (uintptr_t)variable.data[0])) &&
            !strcmp(take_string(b->arena, clang_getCursorSpelling(variable)), name))
            return variable;
    }
    return clang_getNullCursor();
}

static const capture_vec *find_captures(struct builder *b, const struct class_info *class,
                                        const struct ast *lambda)
{
    struct arena *arena = &b->lowering->arena;
    capture_vec *captures = ARENA_NEW(arena, capture_vec);
    VEC_EACH (member, members_of(b->types, class->type)) {
        const char *name = first_token_of(b, &(struct ast){*member});
        CXCursor variable = variable_named(b, lambda, name);
        struct ir_field *field = arena_copy(arena, field_from(b->types, *member), sizeof *field);
        field->name = clang_Cursor_isNull(variable) ? "this" : arena_strdup(arena, name);
        field->symbol =
            symbol_key(class->symbol->id + (int64_t)captures->count, KIND_MEMBER, field->name);
        VEC_PUSH_IN(arena, captures,
                    (struct capture){variable, field,
                                     clang_getCanonicalType(clang_getCursorType(*member))});
    }
    map_put(&b->lowering->captures, (uintptr_t)class, captures);
    return captures;
}

static struct object member_for(struct builder *b, struct object closure,
                                const struct capture *capture)
{
    return (struct object){
        make_member(b, closure.at, capture->field, capture->field->type, closure.at->pos),
        capture->type};
}

static void fill_capture(struct builder *b, struct object member, CXCursor variable,
                         struct ir_pos pos)
{
    if (clang_Cursor_isNull(variable)) {
        const struct object self = b->cxx.self;
        if (self.at && member.type.kind == CXType_Pointer &&
            class_of(b->types, clang_getPointeeType(member.type)) == class_of(b->types, self.type))
            emit_assign(b, pos, member.at, address_of_lvalue(b, self.at));
        else
            emit(b, (struct ir_insn){IR_CLOBBER, pos, member.at});
        return;
    }
    const struct ir_expr *outer = variable_for(b, variable, pos);
    CXCursor value = outer ? clang_getNullCursor() : clang_Cursor_getVarDeclInitializer(variable);
    if (outer)
        initialize(b, member,
                   &(struct argument){.object = {outer, referred(clang_getCursorType(variable))}},
                   pos);
    else if (!clang_Cursor_isNull(value))
        initialize(b, member, &(struct argument){detached(b, value)}, pos);
}

void make_closure(struct builder *b, struct object closure, const struct ast *node)
{
    const struct class_info *class = class_of(b->types, closure.type);
    const capture_vec *captures = find_captures(b, class, node);
    struct ir_pos pos = position_of(b, node);
    VEC_EACH (capture, captures)
        fill_capture(b, member_for(b, closure, capture), capture->variable, pos);

    const CXCursor *function = find_method(b->types, class, "operator()");
    if (function && !is_dependent(*function))
        demand(b->lowering, (struct demand){DEMAND_FUNCTION, *function});
}

void bind_captures(struct builder *b, struct object closure)
{
    const capture_vec *captures =
        map_get(&b->lowering->captures, (uintptr_t)class_of(b->types, closure.type));
    b->cxx.self = (struct object){0};
    if (!captures)
        return;
    VEC_EACH (capture, captures) {
        struct object member = member_for(b, closure, capture);
        if (!clang_Cursor_isNull(capture->variable))
            bind_name(b, capture->variable,
                      is_reference(member.type) ? pointee(b, member.at, referred(member.type)).at
                                                : member.at);
        else if (member.type.kind == CXType_Pointer)
            b->cxx.self = pointee(b, member.at, clang_getPointeeType(member.type));
        else
            b->cxx.self = member;
    }
}

/* The one that takes `argument`, if there are several. */
static const CXCursor *call_operator(struct builder *b, const struct class_info *class,
                                     const struct argument *argument)
{
    const CXCursor *found = NULL;
    unsigned count = 0;
    VEC_EACH (method, &class->methods) {
        if (!takes_object_last(b, *method))
            continue;
        CXType first = referred(clang_getArgType(clang_getCursorType(*method), 0));
        if (argument && is_same_type(type_from(b->types, first),
                                     type_from(b->types, type_of_argument(argument))))
            return method;
        found = method;
        count++;
    }
    return count == 1 && !is_dependent(*found) ? found : NULL;
}

const struct ir_expr *code_of(struct builder *b, struct object callable)
{
    const struct class_info *class = class_of(b->types, callable.type);
    if (!class)
        return callable.at->type->kind == IR_TYPE_FUNCTION ? address_of_lvalue(b, callable.at)
                                                           : callable.at;
    if (library_kind_of(class) == LIBRARY_FUNCTION)
        return function_code(b, callable);
    const CXCursor *function = class->library ? NULL : call_operator(b, class, NULL);
    return function ? make_global(b, *function, callable.at->pos)
                    : make_unknown(b, pointer_to(b->types, &void_type), callable.at->pos);
}

const struct ir_expr *invoke(struct builder *b, struct object callable, struct call_plan plan)
{
    const struct class_info *class = class_of(b->types, callable.type);
    const CXCursor *function =
        class && !class->library ? call_operator(b, class, plan.args.count ? plan.args.items : NULL)
                                 : NULL;
    bool is_wrapper = library_kind_of(class) == LIBRARY_FUNCTION;
    plan.node = NULL;
    plan.self = NULL;
    if (function) {
        plan.function = *function;
        plan.self = &callable;
        return make_call(b, &plan);
    }
    plan.pointer = code_of(b, callable);
    plan.type = is_wrapper ? template_argument(class, 0) : clang_getPointeeType(callable.type);
    plan.closure = is_wrapper ? function_closure(b, callable)
                   : class    ? address_of_lvalue(b, callable.at)
                              : NULL;
    return make_call(b, &plan);
}
