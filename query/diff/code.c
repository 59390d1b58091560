/* Walks two bodies side by side. A leaf that differs is noted, and the walk goes on; it ends at the
 * first node that has no counterpart. */
#include "query/diff/code.h"

#include <ctype.h>
#include <string.h>

#include "ir/walk.h"

struct walk {
    const struct side *old_side, *new_side;
    const struct ir_body *old, *new;
    struct arena *arena;
    struct ir_pos pos;
    struct code_difference found;
};

static void note(struct walk *walk, enum difference_kind kind, const char *name)
{
    if (kind <= walk->found.kind && (kind < walk->found.kind || walk->found.name || !name))
        return;
    walk->found.kind = kind;
    walk->found.name = name;
    walk->found.pos = walk->pos;
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void compare_sizes(struct walk *walk, const struct ir_type *old, const struct ir_type *new)
{
    if (old->size == new->size)
        return;
    const struct ir_type *element = new;

    while (element->kind == IR_TYPE_ARRAY && element->target)
        element = element->target;
    note(walk, ir_is_record(element) ? OTHER_LAYOUT : OTHER_CONSTANT,
         ir_is_record(element) ? element->name : NULL);
}

static const char *name_of_object(struct walk *walk, const struct ir_expr *expr)
{
    if (expr->kind == IR_MEMBER && expr->field->owner && expr->field->name)
        return arena_printf(walk->arena, "%s.%s", expr->field->owner, expr->field->name);
    if (expr->kind == IR_LOCAL && !walk->new->locals[expr->local].from_macro)
        return walk->new->locals[expr->local].name;
    return expr->kind == IR_GLOBAL ? expr->global->name : NULL;
}

static void compare_types_of(struct walk *walk, const struct ir_expr *old,
                             const struct ir_expr *new)
{
    const struct ir_type *a = old->type, *b = new->type;

    if (a->kind != b->kind || (ir_is_integer(b) && !ir_same_representation(a, b)))
        note(walk, OTHER_TYPE, name_of_object(walk, new));
    else if (new->kind == IR_INDEX)
        compare_sizes(walk, a, b);
}

static bool is_line_number(const struct ir_expr *constant)
{
    return same_text(constant->constant.name, "__LINE__");
}

static void compare_constants(struct walk *walk, const struct ir_expr *old,
                              const struct ir_expr *new)
{
    const char *name = new->constant.name;

    if (old->constant.value == new->constant.value || (is_line_number(old) && is_line_number(new)))
        return;
    if (new->constant.origin == IR_CONST_OFFSETOF && name)
        note(walk, OTHER_LAYOUT, arena_strndup(walk->arena, name, strcspn(name, ".")));
    else if (new->constant.origin == IR_CONST_OFFSETOF || new->constant.origin == IR_CONST_SIZEOF)
        note(walk, OTHER_LAYOUT, NULL);
    else if (name && new->constant.origin != IR_CONST_NUMBER)
        note(walk, new->constant.origin == IR_CONST_MACRO ? OTHER_MACRO : OTHER_ENUMERATOR, name);
    else
        note(walk, OTHER_CONSTANT, NULL);
}

/* Whether two texts are equal but for numbers, of which the new lie in these lines. */
static bool differs_by_line_numbers(const char *before, const char *after, uint32_t first,
                                    uint32_t last)
{
    while (*before && *after) {
        if (!isdigit((unsigned char)*before) || !isdigit((unsigned char)*after)) {
            if (*before++ != *after++)
                return false;
            continue;
        }
        char *before_end, *after_end;
        unsigned long long old = strtoull(before, &before_end, 10),
                           line = strtoull(after, &after_end, 10);

        if (old != line && (line < first || line > last))
            return false;
        before = before_end;
        after = after_end;
    }
    return *before == *after;
}

static void compare_literals(struct walk *walk, const struct ir_expr *old,
                             const struct ir_expr *new)
{
    const char *a = old->string.bytes, *b = new->string.bytes;

    if (!a || !b || (old->string.length == new->string.length && !memcmp(a, b, new->string.length)))
        return;
    a = diff_without_root(walk->old_side, arena_strndup(walk->arena, a, old->string.length),
                          walk->arena);
    b = diff_without_root(walk->new_side, arena_strndup(walk->arena, b, new->string.length),
                          walk->arena);
    if (memchr(new->string.bytes, 0, new->string.length) ||
        !differs_by_line_numbers(a, b, new->pos.line, walk->new->end.line))
        note(walk, OTHER_CONSTANT, NULL);
}

static bool compare_leaves(struct walk *walk, const struct ir_expr *old, const struct ir_expr *new)
{
    switch (new->kind) {
    case IR_CONST:
        compare_constants(walk, old, new);
        return true;
    case IR_STRING:
        compare_literals(walk, old, new);
        return true;
    case IR_LOCAL:
        return old->local == new->local;
    case IR_FUNCTION:
    case IR_GLOBAL:
        return same_text(old->global->name, new->global->name) ||
               (old->kind == IR_GLOBAL &&
                differs_by_line_numbers(old->global->name, new->global->name, new->pos.line,
                                        walk->new->end.line));
    case IR_MEMBER:
        if (old->field->bit_offset != new->field->bit_offset ||
            old->field->bit_width != new->field->bit_width)
            note(walk, OTHER_LAYOUT, new->field->owner);
        return same_text(old->field->name, new->field->name);
    case IR_POINTER_ADD:
    case IR_POINTER_DIFF:
        if (old->scale != new->scale)
            note(walk, OTHER_LAYOUT,
                 new->left->type->target ? new->left->type->target->name : NULL);
        return true;
    default:
        return true;
    }
}

/* A conversion that keeps every bit comes and goes with a `const` or a typedef. */
static const struct ir_expr *without_idle_casts(const struct ir_expr *expr)
{
    while (expr && expr->kind == IR_CAST && !ir_is_record(expr->type) &&
           ir_same_representation(expr->type, expr->left->type))
        expr = expr->left;
    return expr;
}

static bool compare_exprs(struct walk *walk, const struct ir_expr *old, const struct ir_expr *new)
{
    old = without_idle_casts(old);
    new = without_idle_casts(new);
    if (!old || !new)
        return old == new;
    walk->pos = new->pos;
    if ((old->kind == IR_CAST) != (new->kind == IR_CAST)) {
        note(walk, OTHER_TYPE, NULL);
        return compare_exprs(walk, ir_strip_casts(old), ir_strip_casts(new));
    }
    if (old->kind != new->kind || !compare_leaves(walk, old, new))
        return false;
    if (new->kind != IR_CONST)
        compare_types_of(walk, old, new);
    return compare_exprs(walk, old->left, new->left) && compare_exprs(walk, old->right, new->right);
}

static bool compare_call(struct walk *walk, const struct ir_call *old, const struct ir_call *new)
{
    if (!compare_exprs(walk, old->callee, new->callee) || old->arg_count != new->arg_count)
        return false;
    bool is_alike = old->never_returns == new->never_returns;

    for (uint32_t i = 0; i < new->arg_count; i++) {
        const struct ir_type *a = old->args[i]->type, *b = new->args[i]->type;

        if (!compare_exprs(walk, old->args[i], new->args[i]))
            return false;
        is_alike &= i >= new->param_count || !ir_is_integer(b) || ir_same_representation(a, b);
    }
    if (!is_alike && new->callee->kind == IR_FUNCTION)
        note(walk, OTHER_SIGNATURE, new->callee->global->name);
    return true;
}

static bool compare_insns(struct walk *walk, const struct ir_insn *old, const struct ir_insn *new)
{
    walk->pos = new->pos;
    if (old->kind != new->kind || !compare_exprs(walk, old->target, new->target) ||
        !compare_exprs(walk, old->value, new->value))
        return false;
    if ((new->kind == IR_ASSIGN || new->kind == IR_ZERO) && !ir_is_integer(new->target->type) &&
        (!new->value || new->value->kind != IR_STRING))
        compare_sizes(walk, old->target->type, new->target->type);
    return new->kind != IR_CALL || compare_call(walk, old->call, new->call);
}

static bool compare_blocks(struct walk *walk, const struct ir_block *old,
                           const struct ir_block *new)
{
    for (uint32_t i = 0; i < new->insn_count; i++) {
        walk->pos = new->insns[i].pos;
        if (i == old->insn_count || !compare_insns(walk, &old->insns[i], &new->insns[i]))
            return false;
    }
    walk->pos = new->exit_pos;
    if (old->insn_count != new->insn_count || old->exit != new->exit ||
        old->next_count != new->next_count || !compare_exprs(walk, old->value, new->value))
        return false;
    for (uint32_t i = 0; i + 1 < new->next_count && old->exit == IR_SWITCH; i++)
        if (old->cases[i].low != new->cases[i].low || old->cases[i].high != new->cases[i].high)
            note(walk, OTHER_CONSTANT, NULL);
    return true;
}

/* Edges come last: a block that is added far below renumbers the targets of early ones. */
static bool compare_graphs(struct walk *walk)
{
    const struct ir_body *old = walk->old, *new = walk->new;

    for (uint32_t i = 0; i < new->reachable_count; i++)
        if (i == old->reachable_count || !compare_blocks(walk, &old->blocks[i], &new->blocks[i]))
            return false;
    if (old->reachable_count != new->reachable_count || old->param_count != new->param_count)
        return false;
    for (uint32_t i = 0; i < new->reachable_count; i++) {
        walk->pos = new->blocks[i].exit_pos;
        for (uint32_t j = 0; j < new->blocks[i].next_count; j++)
            if (old->blocks[i].next[j] != new->blocks[i].next[j])
                return false;
    }
    return true;
}

struct code_difference diff_code(const struct side *old_side, const struct ir_body *old,
                                 const struct side *new_side, const struct ir_body *new,
                                 struct arena *arena)
{
    struct walk walk = {old_side, new_side, old, new, arena, new->pos};

    walk.found.has_other_shape = !compare_graphs(&walk);
    walk.found.shape_pos = walk.pos;
    return walk.found;
}
