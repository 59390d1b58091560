#include "indexer/cxx/functions.h"

#include <string.h>

#include "indexer/cxx/lambdas.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/cxx/virtuals.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/declaration.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/statement.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

static struct object add_hidden_param(struct builder *b, const char *name, CXType type)
{
    const struct ir_type *pointer = pointer_to(b->types, type_from(b->types, type));
    b->body->param_count++;
    return pointee(b,
                   add_local(b, (struct local){{name, pointer, b->body->pos, .is_reference = true},
                                               .is_stable = true}),
                   type);
}

static void declare_params(struct builder *b, CXCursor function)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++) {
        CXCursor param = clang_Cursor_getArgument(function, (unsigned)i);
        CXType type = clang_getCursorType(param);
        const struct ir_type *own = decayed(b->types, type_from(b->types, type));
        bool is_indirect = is_passed_by_address(b->types, type);
        const struct ir_expr *variable =
            declare_local(b, param, is_indirect ? pointer_to(b->types, own) : own);
        b->body->param_count++;
        b->locals.items[variable->local].ir.is_reference |= is_indirect;
        if (is_indirect)
            bind_name(b, param, pointee(b, variable, type).at);
        if (!is_indirect && is_bare_pointer(class_of(b->types, type))) {
            b->locals.items[variable->local].is_stable = false;
            push_destructor(b, (struct object){variable, clang_getCanonicalType(type)},
                            variable->pos);
        }
    }
}

/* The local that every `return` names is made in the caller's place, as compilers do. */
static const void *find_named_result(struct builder *b)
{
    const void *named = NULL;
    for (const struct ast *node = b->root; node;) {
        if (node->kind == CXCursor_ReturnStmt) {
            const struct ast *copy = node->last ? bare(node->last) : node;
            const struct ast *name =
                is_constructor_call(copy) && copy->child_count == 1 ? bare(copy->first) : node;
            CXCursor variable = name->kind == CXCursor_DeclRefExpr
                                    ? clang_getCursorReferenced(name->cursor)
                                    : clang_getNullCursor();
            if (variable.kind != CXCursor_VarDecl || (named && named != variable.data[0]) ||
                clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 ||
                clang_getCursorSemanticParent(variable).data[0] != b->root->cursor.data[0] ||
                class_of(b->types, clang_getCursorType(variable)) !=
                    class_of(b->types, b->cxx.result.type))
                return NULL;
            named = variable.data[0];
        }
        bool is_other_function =
            node != b->root && (node->kind == CXCursor_LambdaExpr || is_record_kind(node->kind));
        node = is_other_function ? ast_skip(node, b->root) : ast_walk(node, b->root);
    }
    return named;
}

static void declare_signature(struct builder *b, CXCursor function)
{
    const struct class_info *class = has_object(function) ? class_around(b->types, function) : NULL;
    CXType result = clang_getCanonicalType(clang_getCursorResultType(function));
    bool is_last = class && takes_object_last(b, function);
    struct object self = {0};

    if (class && !is_last)
        self = add_hidden_param(b, "this", receiving_class(b->types, function)->type);
    declare_params(b, function);
    b->cxx.result.type = result;
    b->body->type = type_from(b->types, clang_getCursorResultType(function));
    if (is_passed_by_address(b->types, result)) {
        b->cxx.result = add_hidden_param(b, "return", result);
        b->cxx.named_result = find_named_result(b);
        b->body->type = &void_type;
    }
    if (is_last)
        self = add_hidden_param(b, "this", receiving_class(b->types, function)->type);
    if (class)
        b->cxx.self = as_class(b, self, class);
    if (class && is_closure(class->declaration))
        bind_captures(b, self);
}

/* The expression in a constructor's list that is for this member, or else for this class. */
static const struct ast *listed_for(struct builder *b, const CXCursor *field,
                                    const struct class_info *class)
{
    const struct ast *before = NULL;
    for (const struct ast *node = b->root ? b->root->first : NULL; node;
         before = node, node = node->next) {
        if (!is_expression(node) || !before)
            continue;
        if (field ? before->kind == CXCursor_MemberRef &&
                        referent_key(before) == (uintptr_t)field->data[0]
                  : before->kind != CXCursor_MemberRef &&
                        class_of(b->types, type_of_node(node)) == class)
            return node;
    }
    return NULL;
}

/* A constructor that throws destroys the parts that it has made. */
static void construct_part(struct builder *b, struct object part, const struct ast *listed,
                           const CXCursor *field, struct ir_pos pos)
{
    struct full_expression full;
    begin_full_expression(b, &full);
    if (listed)
        initialize(b, part, &(struct argument){listed}, position_of(b, listed));
    else if (field)
        run_on_member(b, SPECIAL_DEFAULT, b->cxx.self, NULL, *field, pos);
    else
        run_special(b, SPECIAL_DEFAULT, part, NULL, pos);
    end_full_expression(b, &full);
    struct cleanup *cleanup = push_destructor(b, part, pos);
    if (cleanup)
        cleanup->only_unwinding = true;
}

static void construct_members(struct builder *b, CXType record)
{
    bool is_union = clang_getTypeDeclaration(record).kind == CXCursor_UnionDecl;
    VEC_EACH (field, members_of(b->types, record)) {
        struct ir_pos pos = position_in_class(b, *field, b->body->pos);
        const struct ast *listed = listed_for(b, field, NULL);
        if (!field_from(b->types, *field))
            construct_members(b, clang_getCursorType(*field));
        else if (!is_union || listed || has_default_initializer(b->types, *field))
            construct_part(b,
                           member_of(b, b->cxx.self, *field, listed ? position_of(b, listed) : pos),
                           listed, field, pos);
    }
}

/* `using Base::Base` declares constructors with the name of the base, which pass all on to it. */
static bool inherit_constructor(struct builder *b, struct object base)
{
    struct unit *unit = b->lowering->unit;
    if (!b->root)
        return false;
    const char *name = unit_symbol_of(unit, b->root->cursor)->name;
    if (strcmp(name,
               special_symbol(unit, class_of(b->types, base.type)->symbol, SPECIAL_DEFAULT).name) !=
            0 ||
        !strcmp(name,
                special_symbol(unit, class_of(b->types, b->cxx.self.type)->symbol, SPECIAL_DEFAULT)
                    .name))
        return false;
    argument_vec args = {0};
    for (int i = 0; i < clang_Cursor_getNumArguments(b->root->cursor); i++) {
        CXCursor param = clang_Cursor_getArgument(b->root->cursor, (unsigned)i);
        CXType type = clang_getCanonicalType(clang_getCursorType(param));
        VEC_PUSH_IN(
            b->arena, &args,
            (struct argument){.object = {variable_for(b, param, b->body->pos), referred(type)},
                              .is_moved = type.kind != CXType_LValueReference});
    }
    construct_from(b, base, &args, b->body->pos);
    return true;
}

static void construct_parts(struct builder *b)
{
    struct object self = b->cxx.self;
    const struct class_info *class = class_of(b->types, self.type);
    const struct ast *delegate = listed_for(b, NULL, class);
    b->body->is_constructor = true;
    if (delegate) {
        construct_part(b, self, delegate, NULL, b->body->pos);
        return;
    }
    VEC_EACH (base, &class->bases)
        if (!inherit_constructor(b, as_class(b, self, base->class)))
            construct_part(b, as_class(b, self, base->class), listed_for(b, NULL, base->class),
                           NULL, b->body->pos);
    set_tables(b, self, b->body->pos);
    construct_members(b, class->type);
}

void end_function(struct builder *b, enum ir_exit_origin origin, struct ir_pos pos,
                  const struct ir_expr *value)
{
    if (b->body->is_destructor) {
        b->cxx.is_cleaning = true;
        run_on_parts(b, SPECIAL_DESTRUCTOR, b->cxx.self, NULL, b->body->end);
        b->cxx.is_cleaning = false;
    }
    end_block(b, IR_RETURN, origin, pos, value);
}

static void write_special(struct builder *b, enum special kind, const struct object *other)
{
    struct ir_pos pos = b->body->pos;
    if (kind == SPECIAL_DEFAULT) {
        construct_parts(b);
    } else if (other) {
        run_on_parts(b, kind, b->cxx.self, other, pos);
        if (kind == SPECIAL_COPY || kind == SPECIAL_MOVE)
            set_tables(b, b->cxx.self, pos);
    }
}

static void lower_body(struct builder *b, CXCursor function)
{
    const struct ast *body = b->root->last;
    enum special kind = special_kind_of(function);
    if (kind != SPECIAL_NONE && clang_CXXMethod_isDefaulted(function)) {
        const struct ir_expr *param =
            b->body->param_count > 1
                ? variable_for(b, clang_Cursor_getArgument(function, 0), b->body->pos)
                : NULL;
        write_special(b, kind, param ? &(struct object){param, b->cxx.self.type} : NULL);
        if (is_reference(b->cxx.result.type))
            end_function(b, IR_FROM_FLOW, b->body->end,
                         converted(b, address_of_lvalue(b, b->cxx.self.at), b->body->type));
        return;
    }
    if (function.kind == CXCursor_Constructor)
        construct_parts(b);
    if (body && (body->kind == CXCursor_CompoundStmt || body->kind == CXCursor_CXXTryStmt)) {
        lower_statement(b, body);
        return;
    }
    if (function.kind == CXCursor_Constructor) /* an inherited one */
        return;
    emit_opaque(b, b->root,
                body && body->kind == CXCursor_UnexposedStmt ? "a coroutine"
                                                             : "a function without a body");
    b->body->has_errors = true;
}

void lower_cxx_function(struct builder *b)
{
    struct ir_body *body = b->body;
    CXCursor function = b->root->cursor;
    bool is_main = !strcmp(body->name, "main");
    declare_signature(b, function);
    if (has_object(function) && !class_around(b->types, function)) {
        emit_opaque(b, b->root, "a method of a class that is not defined");
        body->has_errors = true;
        end_block(b, IR_RETURN, IR_FROM_FLOW, body->end, NULL);
        return;
    }
    body->is_destructor = function.kind == CXCursor_Destructor;
    b->cxx.may_throw =
        !is_main && !body->is_destructor && !is_noexcept(b, clang_getCursorType(function));
    if (body->is_destructor)
        set_tables(b, b->cxx.self, body->pos);
    lower_body(b, function);
    emit_cleanups(b, b->cleanups, NULL, body->end);
    end_function(b, IR_FROM_FLOW, body->end,
                 is_main && ir_is_integer(body->type) ? make_constant(b, body->type, body->end, 0)
                                                      : NULL);
}

void lower_implicit(struct lowering *lowering, const struct class_info *class, enum special kind,
                    struct arena *arena, ir_body_vec *out)
{
    const struct unit_symbol symbol = special_symbol(lowering->unit, class->symbol, kind);
    const CXCursor *destructor = kind == SPECIAL_DESTRUCTOR ? virtual_destructor_of(class) : NULL;
    struct builder b;
    begin_body(&b, lowering, class->declaration, arena, out);
    b.body->symbol = symbol.id;
    b.body->name = symbol.full_name;
    b.body->type = &void_type;
    b.body->is_inline = true;
    b.body->is_destructor = kind == SPECIAL_DESTRUCTOR;
    b.cxx.may_throw = kind != SPECIAL_DESTRUCTOR;
    b.cxx.self = as_class(
        &b,
        add_hidden_param(&b, "this",
                         (destructor ? receiving_class(b.types, *destructor) : class)->type),
        class);
    if (kind == SPECIAL_DEFAULT || kind == SPECIAL_DESTRUCTOR) {
        write_special(&b, kind, NULL);
    } else {
        const struct object other = add_hidden_param(&b, "other", class->type);
        write_special(&b, kind, &other);
    }
    end_function(&b, IR_FROM_FLOW, b.body->end, NULL);
    end_body(&b);
}

static bool runs_code(struct types *types, const struct ast *node)
{
    if (node->kind == CXCursor_CallExpr && is_constructor_call(node)) {
        const struct class_info *class = class_of(types, element_of(type_of_node(node)));
        return node->child_count || !class || class->needs[SPECIAL_DEFAULT];
    }
    if (node->kind == CXCursor_InitListExpr) {
        const struct class_info *class = class_of(types, element_of(type_of_node(node)));
        return class && (!is_plain(class) || class->needs[SPECIAL_DEFAULT]);
    }
    if (node->kind == CXCursor_DeclRefExpr) {
        CXCursor variable = clang_getCursorReferenced(node->cursor);
        return (variable.kind == CXCursor_VarDecl || variable.kind == CXCursor_ParmDecl) &&
               is_implicit_cast(node->parent) && clang_getArraySize(type_of_node(node)) < 0 &&
               !is_constant(node);
    }
    return node->kind == CXCursor_CallExpr || node->kind == CXCursor_CXXNewExpr ||
           node->kind == CXCursor_LambdaExpr || node->kind == CXCursor_CXXThisExpr ||
           node->kind == CXCursor_MemberRefExpr ||
           (is_expression(node) && is_placeholder(type_of_node(node).kind));
}

bool is_made_at_run_time(struct lowering *lowering, const struct ast *variable)
{
    const struct ast *value = lowering->unit->is_cxx ? initializer_of(variable) : NULL;
    if (!value || is_reference(type_of_node(variable)))
        return value != NULL;
    for (const struct ast *node = value; node;
         node = hides_operand(node) ? ast_skip(node, value) : ast_walk(node, value))
        if (runs_code(&lowering->types, node))
            return true;
    return false;
}

void initialize_static(struct builder *b, const struct ast *variable)
{
    struct ir_pos pos = position_of(b, variable);
    struct full_expression full;
    begin_full_expression(b, &full);
    initialize(b, (struct object){make_global(b, variable->cursor, pos), type_of_node(variable)},
               &(struct argument){initializer_of(variable)}, pos);
    end_full_expression(b, &full);
}

void lower_start_up(struct builder *b)
{
    struct ir_body *body = b->body;
    body->symbol = symbol_key(body->symbol, KIND_FUNCTION, "start-up");
    body->name = arena_printf(b->arena, "%s::(initializer)", body->name);
    body->type = &void_type;
    body->is_static = body->is_exposed = true;
    initialize_static(b, b->root);
    end_block(b, IR_RETURN, IR_FROM_FLOW, body->end, NULL);
}
