#include "lint/formulas/syntax.h"

#include <fnmatch.h>
#include <string.h>

enum {
    DEFINITIONS_FOLLOWED = 8
};

static bool is_hidden_by_macro(const struct ir_call *call, const char *name)
{
    return call->from_macro && strcmp(name + strspn(name, "_"), call->written_as) == 0;
}

const char *syntax_call_name(const struct ir_call *call)
{
    const struct ir_global *callee = ir_callee(call);

    return !callee || is_hidden_by_macro(call, callee->name) ? call->written_as : callee->name;
}

bool syntax_has_format(const struct ir_call *call)
{
    const struct ir_expr *last;

    if (!call->param_count || call->arg_count <= call->param_count)
        return false;
    last = ir_strip_casts(call->args[call->param_count - 1]);
    return last->kind == IR_ADDRESS && ir_root(last->left)->kind == IR_STRING;
}

bool syntax_swaps_bytes(const struct ir_call *call)
{
    const struct ir_global *callee = ir_callee(call);

    return callee && call->arg_count == 1 && starts_with(callee->name, "__builtin_bswap");
}

const struct ir_insn *syntax_defining_call(const struct ir_body *body, const struct ir_expr *expr)
{
    const struct ir_insn *definition;

    expr = ir_resolve(body, expr);
    definition = expr->kind == IR_LOCAL ? body->locals[expr->local].definition : NULL;
    return definition && definition->kind == IR_CALL ? definition : NULL;
}

static int find_parameter(const struct ir_body *body, const struct ir_expr *expr, int depth)
{
    int found;

    if (!expr || depth > DEFINITIONS_FOLLOWED)
        return -1;
    expr = ir_resolve(body, expr);
    if (expr->kind == IR_LOCAL)
        return expr->local < body->param_count ? (int)expr->local : -1;
    if (expr->kind < IR_NEGATE)
        return -1;
    found = find_parameter(body, expr->left, depth + 1);
    return found >= 0 ? found : find_parameter(body, expr->right, depth + 1);
}

int syntax_parameter(const struct ir_body *body, const struct ir_expr *expr)
{
    return find_parameter(body, expr, 0);
}

int syntax_object_parameter(const struct ir_body *body, const struct ir_expr *pointer)
{
    const struct ir_insn *accessor = syntax_defining_call(body, pointer);

    if (accessor && accessor->call->arg_count == 1)
        pointer = accessor->call->args[0];
    pointer = ir_resolve(body, pointer);
    if (pointer->kind == IR_POINTER_ADD && ir_strip_casts(pointer->right)->kind == IR_CONST)
        pointer = ir_resolve(body, pointer->left);
    return pointer->kind == IR_LOCAL && pointer->local < body->param_count &&
                   pointer->type->kind == IR_TYPE_POINTER
               ? (int)pointer->local
               : -1;
}

bool syntax_is_member(const struct ir_field *field, const char *name)
{
    const char *dot;

    if (!field || !field->owner || !field->name || field->owner[0] != name[0])
        return false;
    dot = strrchr(name, '.');
    return dot && strcmp(field->name, dot + 1) == 0 &&
           strncmp(field->owner, name, (size_t)(dot - name)) == 0 && !field->owner[dot - name];
}

bool syntax_is_any_member(const struct ir_field *field, const string_vec *names)
{
    VEC_EACH (name, names)
        if (syntax_is_member(field, *name))
            return true;
    return false;
}

struct member_search {
    const string_vec *names;
    bool is_found;
};

static void look_for_member(void *context, const struct ir_expr *expr)
{
    struct member_search *search = context;

    if (expr->kind == IR_MEMBER && syntax_is_any_member(expr->field, search->names))
        search->is_found = true;
}

bool syntax_mentions_member(const struct ir_body *body, const string_vec *names)
{
    struct member_search search = {names, false};

    for (uint32_t i = 0; i < body->reachable_count && names->count && !search.is_found; i++)
        ir_walk_block(&body->blocks[i], look_for_member, &search);
    return search.is_found;
}

bool syntax_stores_member(const struct ir_body *body, const struct strmap *names)
{
    EACH_INSN (insn, body)
        if (insn->target && insn->target->kind == IR_MEMBER &&
            strmap_find(names, insn->target->field->name))
            return true;
    return false;
}

bool syntax_is_record_pointer(const struct ir_type *type)
{
    return type->kind == IR_TYPE_POINTER && ir_is_record(type->target);
}

bool syntax_points_to(const struct ir_type *type, const char *name)
{
    return syntax_is_record_pointer(type) && type->target->name &&
           strcmp(type->target->name, name) == 0;
}

const struct ir_expr *syntax_addressed(const struct ir_body *body, const struct ir_expr *expr)
{
    expr = ir_resolve(body, expr);
    return expr->kind == IR_ADDRESS ? expr->left : NULL;
}

const struct ir_local *syntax_variable(const struct ir_body *body, const struct ir_expr *expr)
{
    const struct ir_local *local = expr->kind == IR_LOCAL ? &body->locals[expr->local] : NULL;

    return local && local->name && !local->from_macro ? local : NULL;
}

bool syntax_is_same(const struct ir_body *body, const struct ir_expr *a, const struct ir_expr *b)
{
    if (!a || !b)
        return a == b;
    a = ir_defining(body, a);
    b = ir_defining(body, b);
    if (a->kind != b->kind || a->kind == IR_UNKNOWN || a->kind == IR_STRING)
        return false;
    if (a->kind == IR_CONST)
        return a->constant.value == b->constant.value;
    if (a->kind == IR_LOCAL)
        return a->local == b->local;
    if (a->kind == IR_GLOBAL || a->kind == IR_FUNCTION)
        return a->global->symbol == b->global->symbol;
    return (a->kind != IR_MEMBER || a->field->symbol == b->field->symbol) &&
           syntax_is_same(body, a->left, b->left) && syntax_is_same(body, a->right, b->right);
}

bool syntax_mentions(const struct ir_body *body, const struct ir_expr *expr,
                     const struct ir_expr *part)
{
    return expr && (syntax_is_same(body, expr, part) || syntax_mentions(body, expr->left, part) ||
                    syntax_mentions(body, expr->right, part));
}

bool syntax_tests_alone(const struct ir_body *body, const struct ir_expr *test,
                        const struct ir_expr *part)
{
    test = test ? ir_defining(body, test) : NULL;
    return test && (syntax_is_same(body, test, part) ||
                    (test->kind >= IR_NEGATE && syntax_tests_alone(body, test->left, part)));
}

bool syntax_has_goto(const struct ir_body *body)
{
    for (uint32_t i = 0; i < body->reachable_count; i++)
        if (body->blocks[i].origin == IR_FROM_GOTO)
            return true;
    return false;
}

bool syntax_tests_overflow(const struct ir_call *call)
{
    return ir_callee(call) && fnmatch("__builtin_*_overflow", ir_callee(call)->name, 0) == 0;
}
