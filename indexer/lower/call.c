/* Calls, the built-in functions that are no calls, and cleanup functions. */
#include <string.h>

#include "base/strbuf.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

enum builtin {
    NOT_BUILTIN,
    BUILTIN_OTHER,       /* a call, unless the compiler can fold it */
    BUILTIN_FIRST,       /* its first argument */
    BUILTIN_IS_CONSTANT, /* 0 unless the compiler says otherwise: both ways mean the same */
    BUILTIN_OBJECT_SIZE, /* "unknown" unless the compiler says otherwise */
    BUILTIN_UNREACHABLE,
    BUILTIN_HINT, /* no effect */
    BUILTIN_BUILD_ERROR,
};

struct callee {
    enum builtin builtin;
    const char **param_names;
    uint32_t param_count;
    bool never_returns, is_variadic;
};

static enum builtin builtin_named(const char *name)
{
    static const struct {
        const char *name;
        enum builtin builtin;
    } builtins[] = {
        {"expect", BUILTIN_FIRST},
        {"expect_with_probability", BUILTIN_FIRST},
        {"assume_aligned", BUILTIN_FIRST},
        {"unpredictable", BUILTIN_FIRST},
        {"constant_p", BUILTIN_IS_CONSTANT},
        {"object_size", BUILTIN_OBJECT_SIZE},
        {"dynamic_object_size", BUILTIN_OBJECT_SIZE},
        {"unreachable", BUILTIN_UNREACHABLE},
        {"assume", BUILTIN_HINT},
        {"prefetch", BUILTIN_HINT},
        {"return_address", BUILTIN_HINT},
        {"frame_address", BUILTIN_HINT},
        {"classify_type", BUILTIN_IS_CONSTANT},
    };
    if (!starts_with(name, "__builtin_"))
        return NOT_BUILTIN;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (!strcmp(name + strlen("__builtin_"), builtins[i].name))
            return builtins[i].builtin;
    return BUILTIN_OTHER;
}

static bool read_param_names(struct lowering *lowering, CXCursor function, struct callee *callee)
{
    int count = clang_Cursor_getNumArguments(function);
    if (count <= 0)
        return count == 0;
    callee->param_count = (uint32_t)count;
    callee->param_names = ARENA_ARRAY(&lowering->arena, const char *, callee->param_count);
    bool has_names = false;
    for (unsigned i = 0; i < callee->param_count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, i);
        const char *name = take_string(&lowering->arena, clang_getCursorSpelling(parameter));
        callee->param_names[i] = name[0] ? name : NULL;
        has_names |= name[0] != '\0';
    }
    return has_names;
}

static bool is_noreturn_type(CXType function)
{
    CXString spelling = clang_getTypeSpelling(function);
    bool is_noreturn = ends_with(clang_getCString(spelling), "((noreturn))") ||
                       ends_with(clang_getCString(spelling), "((noreturn)) noexcept") ||
                       ends_with(clang_getCString(spelling), "((noreturn)) throw()");
    clang_disposeString(spelling);
    return is_noreturn;
}

static void read_attributes(struct builder *b, CXCursor function, struct callee *callee)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(function));
    callee->is_variadic = clang_isFunctionTypeVariadic(type);
    callee->never_returns = is_noreturn_type(type);
    if (clang_getResultType(type).kind != CXType_Void || !clang_Cursor_hasAttrs(function) ||
        (clang_Cursor_isFunctionInlined(function) && !is_cxx(b)))
        return;
    /* Attributes that a later declaration inherits are not printed. */
    const char *text = printed(b->arena, clang_getCanonicalCursor(function), false);
    callee->never_returns |= strstr(text, "_Noreturn") || strstr(text, "[[noreturn]]");
    if (strstr(text, "__attribute__((error("))
        callee->builtin = BUILTIN_BUILD_ERROR;
}

static const struct callee *describe_callee(struct builder *b, CXCursor function)
{
    struct lowering *lowering = b->lowering;
    struct callee *callee = map_get(&lowering->callees, (uintptr_t)function.data[0]);
    if (callee)
        return callee;

    callee = ARENA_NEW(&lowering->arena, struct callee);
    callee->builtin = builtin_named(take_string(b->arena, clang_getCursorSpelling(function)));
    read_attributes(b, function, callee);
    if (!read_param_names(lowering, clang_getCanonicalCursor(function), callee))
        read_param_names(lowering, function, callee);
    map_put(&lowering->callees, (uintptr_t)function.data[0], callee);
    return callee;
}

/* NULL for an indirect call. */
static const struct callee *callee_of(struct builder *b, const struct ast *call)
{
    const struct ast *name = call->first ? unwrapped(call->first) : call;
    CXCursor function = name->kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(name->cursor)
                                                           : clang_getNullCursor();
    return function.kind == CXCursor_FunctionDecl ? describe_callee(b, function) : NULL;
}

bool never_returns(struct builder *b, CXCursor function)
{
    return describe_callee(b, function)->never_returns;
}

static enum builtin builtin_of(struct builder *b, const struct ast *node)
{
    const struct callee *callee = node->kind == CXCursor_CallExpr ? callee_of(b, node) : NULL;
    return callee ? callee->builtin : NOT_BUILTIN;
}

const struct ast *expected_value(struct builder *b, const struct ast *node)
{
    return builtin_of(b, node) == BUILTIN_FIRST ? node->first->next : NULL;
}

bool is_build_assertion(struct builder *b, const struct ast *node)
{
    return builtin_of(b, node) == BUILTIN_BUILD_ERROR;
}

/* NULL if it is lowered as a call. */
static const struct ir_expr *lower_builtin(struct builder *b, const struct ast *node,
                                           enum builtin builtin, enum use use)
{
    const struct ir_type *type = type_of(b, node);
    struct ir_pos pos = position_of(b, node);
    const struct ir_expr *value;
    uint64_t bound = 0;
    switch (builtin) {
    case BUILTIN_FIRST:
        value = node->first->next ? lower_expr(b, node->first->next, use) : NULL;
        return value && use == USE_VALUE ? converted(b, value, type) : value;
    case BUILTIN_IS_CONSTANT:
        value = lower_constant(b, node);
        return value ? value : make_constant(b, type, pos, 0);
    case BUILTIN_OBJECT_SIZE:
        value = lower_constant(b, node);
        if (!value)
            evaluate(node->last, &bound);
        return value ? value : make_constant(b, type, pos, bound & 2 ? 0 : UINT64_MAX);
    case BUILTIN_UNREACHABLE:
        end_block(b, IR_UNREACHABLE, IR_FROM_FLOW, pos, NULL);
        return make_unknown(b, type, pos);
    case BUILTIN_HINT:
    case BUILTIN_BUILD_ERROR:
        return make_unknown(b, type, pos);
    default:
        return NULL;
    }
}

static bool is_local_name(const struct ast *node)
{
    if (node->kind != CXCursor_DeclRefExpr)
        return false;
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    return declaration.kind == CXCursor_ParmDecl ||
           (declaration.kind == CXCursor_VarDecl &&
            clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1);
}

static bool is_unknown_string(const struct ir_expr *value)
{
    value = ir_strip_casts(value);
    return value->kind == IR_ADDRESS && value->left->kind == IR_STRING &&
           !value->left->string.bytes;
}

/* An includer's pr_fmt can add arguments behind the format, though none of the header's locals. */
static bool may_follow_format(struct builder *b, const struct ast *argument, const struct ast *call)
{
    return position_key(position_of(b, argument)) == position_key(position_of(b, call)) &&
           !has_descendant(argument, is_local_name);
}

/* A pointer that is passed for a transparent union stays a pointer. */
static const struct ast *without_transparent_union(const struct ast *argument)
{
    const struct ast *list = argument->kind == CXCursor_CompoundLiteralExpr ? argument->last : NULL;
    bool is_implicit =
        list && list->child_count == 1 && !clang_getCursorLocation(list->cursor).int_data;
    return is_implicit ? list->first : argument;
}

static void lower_arguments(struct builder *b, const struct ast *node, bool is_variadic,
                            struct ir_call *call)
{
    call->args = ARENA_ARRAY(b->arena, const struct ir_expr *, node->child_count);
    for (const struct ast *argument = node->first->next; argument; argument = argument->next) {
        bool follows_format = is_variadic && call->arg_count &&
                              call->arg_count == call->param_count &&
                              is_unknown_string(call->args[call->arg_count - 1]);
        if (!follows_format || !may_follow_format(b, argument, node))
            call->args[call->arg_count++] = lower_operand(b, without_transparent_union(argument));
    }
}

static bool has_constant_arguments(const struct ir_call *call)
{
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const struct ir_expr *argument = ir_strip_casts(call->args[i]);
        bool is_text = argument->kind == IR_ADDRESS && argument->left->kind == IR_STRING &&
                       argument->left->string.bytes;
        if (argument->kind != IR_CONST && !is_text)
            return false;
    }
    return true;
}

static const struct ir_expr *emit_call(struct builder *b, const struct ast *node, enum use use,
                                       struct ir_call *call, struct ir_pos pos)
{
    const struct ir_type *type = value_type_of(b, node);
    if (b->body->is_initializer) {
        b->body->unknown_count++;
        return make_unknown(b, type, pos);
    }
    bool has_value = use == USE_VALUE && type->kind != IR_TYPE_VOID;
    const struct ir_expr *result = has_value ? add_temporary(b, type, pos) : NULL;
    call->cast_to_void = use == USE_VOID;
    emit(b, (struct ir_insn){IR_CALL, pos, result, .call = call});
    if (call->never_returns)
        end_block(b, IR_UNREACHABLE, IR_FROM_FLOW, pos, NULL);
    return result ? result : make_unknown(b, &void_type, pos);
}

const struct ir_expr *lower_call(struct builder *b, const struct ast *node, enum use use)
{
    static const struct callee indirect = {0};
    const struct callee *callee = callee_of(b, node);
    callee = callee ? callee : &indirect;
    const struct ir_expr *value =
        callee->builtin ? lower_builtin(b, node, callee->builtin, use) : NULL;
    if (value)
        return value;

    struct ir_call *call = ARENA_NEW(b->arena, struct ir_call);
    call->callee =
        callee == &indirect ? lower_operand(b, node->first) : lower_name(b, unwrapped(node->first));
    if (ir_strip_casts(call->callee)->kind == IR_FUNCTION)
        call->callee = ir_strip_casts(call->callee);
    if (call->callee->type->kind != IR_TYPE_POINTER)
        call->callee = make_unknown(b, pointer_to(b->types, &void_type), call->callee->pos);
    call->param_names = callee->param_names;
    call->param_count = callee->param_count;
    call->never_returns = callee->never_returns;
    lower_arguments(b, node, callee->is_variadic, call);

    bool can_fold = callee->builtin || b->body->is_initializer;
    value = can_fold && has_constant_arguments(call) ? lower_constant(b, node) : NULL;
    return value ? value : emit_call(b, node, use, call, spell_call(b, node, call));
}

const struct ir_expr *function_by_name(struct builder *b, const struct ir_global *function,
                                       struct ir_pos pos)
{
    static const struct ir_type type = {.kind = IR_TYPE_FUNCTION, .size = -1, .target = &void_type};
    struct ir_expr *expr = make_expr(b, IR_FUNCTION, pointer_to(b->types, &type), pos, NULL, NULL);
    expr->global = function;
    return expr;
}

static const struct ir_global *global_by_name(struct builder *b, const char *name, symbol_id symbol)
{
    struct ir_global *global = ARENA_NEW(b->arena, struct ir_global);
    global->name = name;
    global->symbol = symbol ? symbol : symbol_key(GLOBAL_SCOPE, KIND_FUNCTION, name);
    return global;
}

const struct ir_expr *lower_atomic(struct builder *b, const struct ast *node, enum use use)
{
    /* By the number of operands: where each child stands in the source. */
    static const char *const places[] = {"", "0", "01", "021", "0312", "03142", "041523"};
    if (node->child_count >= COUNT_OF(places))
        return emit_opaque(b, node, "an atomic operation of an unknown form");

    struct ir_pos pos = position_of(b, node);
    struct ir_call *call = ARENA_NEW(b->arena, struct ir_call);
    call->callee = function_by_name(b, global_by_name(b, first_token_of(b, node), 0), pos);
    call->args = ARENA_ARRAY(b->arena, const struct ir_expr *, node->child_count);
    AST_EACH_CHILD (operand, node)
        call->args[places[node->child_count][call->arg_count++] - '0'] = lower_operand(b, operand);
    return emit_call(b, node, use, call, spell_call(b, node, call));
}

struct cleanup_search {
    struct unit *unit;
    struct strmap *functions;
};

static enum CXChildVisitResult note_cleanup(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const struct cleanup_search *search = data;
    if (cursor.kind == CXCursor_FunctionDecl && clang_Cursor_getNumArguments(cursor) == 1 &&
        clang_getCursorLinkage(cursor) == CXLinkage_Internal &&
        clang_getArgType(clang_getCanonicalType(clang_getCursorType(cursor)), 0).kind ==
            CXType_Pointer) {
        const struct unit_symbol *symbol = unit_symbol_of(search->unit, cursor);
        strmap_entry(search->functions, symbol->name)->number = symbol->id;
    }
    return CXChildVisit_Continue;
}

void lower_list_cleanups(struct unit *unit, struct strmap *functions)
{
    clang_visitChildren(clang_getTranslationUnitCursor(unit->tu), note_cleanup,
                        &(struct cleanup_search){unit, functions});
}

const struct ir_global *cleanup_of(struct builder *b, const struct ast *variable)
{
    static const char attribute[] = "cleanup(";
    if (!clang_Cursor_hasAttrs(variable->cursor))
        return NULL;
    const char *text = printed(b->arena, variable->cursor, false), *name = NULL;
    for (const char *found = text; (found = strstr(found, attribute)); found++)
        if (found > text && (found[-1] == '(' || found[-1] == ':'))
            name = found + strlen(attribute);
    if (!name)
        return NULL;
    name = arena_strndup(b->arena, name, strcspn(name, ")"));

    struct lowering *lowering = b->lowering;
    const struct strmap *precompiled = lowering->precompiled_cleanups;
    const struct strmap_entry *found = precompiled ? strmap_find(precompiled, name) : NULL;
    if (!found && !lowering->has_cleanups) {
        lower_list_cleanups(lowering->unit, &lowering->cleanups);
        lowering->has_cleanups = true;
    }
    found = found ? found : strmap_find(&lowering->cleanups, name);
    return global_by_name(b, name, found ? found->number : 0);
}

void emit_cleanups(struct builder *b, const struct cleanup *from, const struct cleanup *until,
                   struct ir_pos pos)
{
    for (; from && from != until; from = from->outer) {
        if (!from->function) {
            if (from->variable && !from->only_unwinding)
                run_destructor(b, from);
            continue;
        }
        struct ir_call *call = ARENA_NEW(b->arena, struct ir_call);
        call->callee = function_by_name(b, from->function, pos);
        call->args = ARENA_ARRAY(b->arena, const struct ir_expr *, 1);
        call->args[call->arg_count++] =
            make_address(b, from->variable, pointer_to(b->types, from->variable->type), pos);
        call->written_as = from->function->name;
        call->is_cleanup = true;
        emit(b, (struct ir_insn){IR_CALL, pos, .call = call});
    }
}
