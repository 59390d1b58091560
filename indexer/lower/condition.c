/* Conditions, and the expressions that choose. A condition becomes branches on its plain tests,
 * with no truth value in between, so that an analysis can narrow what each test reads. */
#include "indexer/lower/condition.h"
#include "indexer/cxx/unwinding.h"
#include "indexer/lower/blocks.h"
#include "indexer/lower/call.h"
#include "indexer/lower/expression.h"
#include "indexer/lower/leaves.h"
#include "indexer/lower/outline.h"
#include "indexer/lower/spelling.h"
#include "indexer/lower/statement.h"
#include "indexer/lower/syntax.h"
#include "indexer/lower/values.h"

struct branches add_branches(struct builder *b, enum ir_exit_origin origin)
{
    return (struct branches){add_block(b), add_block(b), origin};
}

static struct branches swapped(struct branches to)
{
    return (struct branches){to.no, to.yes, to.origin};
}

static bool keeps_truth(const struct ir_type *from, const struct ir_type *to)
{
    if (to->kind == IR_TYPE_BOOL)
        return is_scalar(from);
    bool is_exact = from->kind != IR_TYPE_FLOAT && to->kind != IR_TYPE_FLOAT;
    return is_exact && is_scalar(from) && is_scalar(to) && to->size >= from->size;
}

static void branch(struct builder *b, const struct ir_expr *value, struct ir_pos pos,
                   struct branches to)
{
    for (; value->kind == IR_NOT ||
           (value->kind == IR_CAST && keeps_truth(value->left->type, value->type));
         value = value->left)
        if (value->kind == IR_NOT)
            to = swapped(to);

    /* Elsewhere the address may be that of a weak symbol. */
    bool is_address =
        b->body->is_initializer && (value->kind == IR_ADDRESS || value->kind == IR_FUNCTION);
    if (value->kind == IR_CONST || is_address) {
        map_add(&b->folded_at, position_key(pos));
        jump(b, is_address || value->constant.value ? to.yes : to.no, IR_FROM_FLOW, pos);
        return;
    }
    if (!is_scalar(value->type))
        value = make_unknown(b, &int_type, pos);
    struct block *block = end_block(b, IR_BRANCH, to.origin, pos, value);
    add_edge(b, block, to.yes);
    add_edge(b, block, to.no);
}

static bool is_call(const struct ast *node)
{
    return node->kind == CXCursor_CallExpr;
}

/* Code that cannot run is lowered only for its calls, and leaves no other trace. */
static void lower_dead(struct builder *b, const struct ast *node)
{
    if (b->body->is_initializer || !has_descendant(node, is_call))
        return;
    struct block *current = b->current;
    unsigned effect_count = b->effect_count;
    b->current = add_block(b);
    lower_effects(b, node, USE_NONE);
    b->current = current;
    b->effect_count = effect_count;
}

static void lower_condition_in(struct builder *b, struct block *block, const struct ast *node,
                               struct branches to)
{
    b->current = block;
    if (block->entries)
        lower_condition(b, node, to);
    else
        lower_dead(b, node);
}

/* Goes below what does not change a condition's truth; each `!` turns `is_negated` over. */
static const struct ast *bare_condition(struct builder *b, const struct ast *node, bool *is_negated)
{
    for (const struct ast *inner = node; inner;) {
        node = inner;
        inner = NULL;
        if (!node->last)
            break;
        if (node->kind == CXCursor_ParenExpr) {
            inner = node->last;
        } else if (node->kind == CXCursor_UnaryOperator) {
            enum CXUnaryOperatorKind operation = clang_getCursorUnaryOperatorKind(node->cursor);
            *is_negated ^= operation == CXUnaryOperator_LNot;
            if (operation == CXUnaryOperator_LNot || operation == CXUnaryOperator_Extension)
                inner = node->last;
        } else if (node->kind == CXCursor_CStyleCastExpr || is_implicit_cast(node)) {
            if (keeps_truth(type_of(b, node->last), type_of(b, node)))
                inner = node->last;
        } else {
            inner = expected_value(b, node);
        }
    }
    return node;
}

static bool is_test_of(struct builder *b, const struct ast *node, const struct ast *variable)
{
    bool is_negated = false;
    node = is_expression(node) ? bare_condition(b, node, &is_negated) : node;
    return !is_negated && node->kind == CXCursor_DeclRefExpr &&
           referent_key(node) == (uintptr_t)variable->cursor.data[0];
}

/* Matches WARN_ON's `({ int t = !!(c); if (t) ...; t; })`, and returns t's declaration. */
static const struct ast *reported_flag(struct builder *b, const struct ast *node)
{
    const struct ast *block = node->kind == CXCursor_StmtExpr ? node->first : NULL;
    if (!block || block->child_count != 3)
        return NULL;
    const struct ast *flag = block->first->first, *report = block->first->next;
    if (block->first->kind != CXCursor_DeclStmt || block->first->child_count != 1 ||
        flag->kind != CXCursor_VarDecl || flag->child_count != 1 || !initializer_of(flag) ||
        report->kind != CXCursor_IfStmt || report->child_count != 2)
        return NULL;
    bool is_truth_value =
        flag->last->kind == CXCursor_UnaryOperator &&
        clang_getCursorUnaryOperatorKind(flag->last->cursor) == CXUnaryOperator_LNot;
    return is_truth_value && !map_find(&b->changed, (uintptr_t)flag->cursor.data[0]) &&
                   is_test_of(b, report->first, flag) && is_test_of(b, block->last, flag)
               ? flag
               : NULL;
}

bool is_reported_condition(struct builder *b, const struct ast *node)
{
    return reported_flag(b, node) != NULL;
}

static void lower_reported(struct builder *b, const struct ast *flag, struct branches to)
{
    struct ir_pos pos = position_of(b, flag);
    struct block *report = add_block(b);
    lower_condition(b, flag->last, (struct branches){report, to.no, to.origin});
    map_put(&b->variables, (uintptr_t)flag->cursor.data[0],
            make_constant(b, type_of(b, flag), pos, 1));
    b->current = report;
    lower_statement(b, flag->parent->next->last);
    if (report->entries)
        jump(b, to.yes, IR_FROM_FLOW, pos);
}

static bool declares_attribute(const struct ast *block)
{
    AST_EACH_CHILD (statement, block)
        if (statement->kind == CXCursor_DeclStmt)
            AST_EACH_CHILD (variable, statement)
                if (variable->first && variable->first->kind == CXCursor_UnexposedAttr)
                    return true;
    return false;
}

static bool lower_compound_condition(struct builder *b, const struct ast *node, struct branches to)
{
    if (node->kind == CXCursor_ConditionalOperator && node->child_count == 3) {
        struct branches arms = add_branches(b, IR_FROM_EXPRESSION);
        lower_condition(b, node->first, arms);
        lower_condition_in(b, arms.yes, node->first->next, to);
        lower_condition_in(b, arms.no, node->last, to);
        return true;
    }
    if (node->kind == CXCursor_StmtExpr && node->first) {
        const struct ast *flag = reported_flag(b, node), *last = node->first->last;
        if (flag)
            lower_reported(b, flag, to);
        else if (last && is_expression(last) && !is_cxx(b) &&
                 !declares_attribute(node->first)) /* no cleanup */
            lower_condition(b, lower_up_to_value(b, node), to);
        else
            return false;
        return true;
    }
    if (node->kind != CXCursor_BinaryOperator || node->child_count != 2)
        return false;

    enum CXBinaryOperatorKind operation = clang_getCursorBinaryOperatorKind(node->cursor);
    if (operation == CXBinaryOperator_Comma) {
        lower_effects(b, node->first, USE_NONE);
        lower_condition(b, node->last, to);
        return true;
    }
    if (operation != CXBinaryOperator_LAnd && operation != CXBinaryOperator_LOr)
        return false;
    struct branches first = to;
    struct block *second = add_block(b);
    *(operation == CXBinaryOperator_LAnd ? &first.yes : &first.no) = second;
    lower_condition(b, node->first, first);
    lower_condition_in(b, second, node->last, to);
    return true;
}

void lower_condition(struct builder *b, const struct ast *node, struct branches to)
{
    bool is_negated = false;
    node = bare_condition(b, node, &is_negated);
    if (is_negated)
        to = swapped(to);
    if (!lower_compound_condition(b, node, to))
        branch(b, lower_value(b, node), position_of(b, node), to);
}

void lower_full_condition(struct builder *b, const struct ast *node, struct branches to)
{
    if (!is_cxx(b)) {
        lower_condition(b, node, to);
        return;
    }
    struct full_expression full;
    struct branches inner = add_branches(b, to.origin);
    begin_full_expression(b, &full);
    lower_condition(b, node, inner);
    struct block *const ways[][2] = {{inner.yes, to.yes}, {inner.no, to.no}};
    const struct cleanup *temporaries = b->cleanups;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        b->current = ways[i][0];
        b->cleanups = temporaries;
        end_full_expression(b, &full);
        if (ways[i][0]->entries)
            jump(b, ways[i][1], IR_FROM_FLOW, position_of(b, node));
    }
}

/* Where the arms of a choice meet. */
struct meeting {
    struct block *block;
    const struct ir_expr *result; /* a temporary, or void */
    enum use use;
};

static struct meeting add_meeting(struct builder *b, const struct ast *node, enum use use)
{
    const struct ir_type *type = value_type_of(b, node);
    struct ir_pos pos = position_of(b, node);
    if (use == USE_VALUE && type->kind != IR_TYPE_VOID)
        return (struct meeting){add_block(b), add_temporary(b, type, pos), use};
    return (struct meeting){add_block(b), make_unknown(b, &void_type, pos),
                            use == USE_VALUE ? USE_NONE : use};
}

static void meet_with(struct builder *b, const struct meeting *meeting, const struct ir_expr *value)
{
    if (meeting->use == USE_VALUE)
        emit_assign(b, value->pos, meeting->result, value);
    else
        emit_read(b, value);
    enter(b, meeting->block, meeting->result->pos);
}

static void lower_arm(struct builder *b, const struct meeting *meeting, struct block *start,
                      const struct ast *node)
{
    b->current = start;
    meet_with(b, meeting, as_value(b, lower_expr(b, node, meeting->use)));
}

const struct ir_expr *lower_logical(struct builder *b, const struct ast *node, enum use use)
{
    struct branches to = add_branches(b, IR_FROM_EXPRESSION);
    lower_condition(b, node, to);
    const struct ir_type *type = type_of(b, node);
    struct ir_pos pos = position_of(b, node);
    if (!to.yes->entries || !to.no->entries) {
        b->current = to.yes->entries ? to.yes : to.no;
        return make_constant(b, type, pos, to.yes->entries != 0);
    }
    struct meeting meeting = add_meeting(b, node, use);
    b->current = to.yes;
    meet_with(b, &meeting, make_constant(b, type, pos, 1));
    b->current = to.no;
    meet_with(b, &meeting, make_constant(b, type, pos, 0));
    return meeting.result;
}

const struct ir_expr *lower_choice(struct builder *b, const struct ast *node, enum use use)
{
    const struct ir_type *type = value_type_of(b, node);
    struct branches to = add_branches(b, IR_FROM_EXPRESSION);
    const struct ir_expr *tested = NULL; /* of `a ?: b` */
    if (node->kind == CXCursor_ConditionalOperator) {
        lower_condition(b, node->first, to);
    } else {
        tested = lower_value(b, node->first);
        if (tested->type->is_volatile || tested->kind == IR_UNKNOWN || depth_of_expr(tested) > 4)
            tested = in_temporary(b, tested);
        branch(b, tested, position_of(b, node->first), to);
    }

    const struct ast *first = node->first->next, *second = node->last;
    if (!to.yes->entries || !to.no->entries) {
        bool is_first = to.yes->entries != 0;
        b->current = is_first ? to.yes : to.no;
        if (is_first || !tested)
            lower_dead(b, is_first ? second : first);
        const struct ir_expr *value =
            is_first && tested ? tested : lower_expr(b, is_first ? first : second, use);
        return use == USE_VALUE ? converted(b, value, type) : value;
    }
    struct meeting meeting = add_meeting(b, node, use);
    if (tested) {
        b->current = to.yes;
        meet_with(b, &meeting, tested);
    } else {
        lower_arm(b, &meeting, to.yes, first);
    }
    lower_arm(b, &meeting, to.no, second);
    return meeting.result;
}

const struct ir_expr *lower_generic(struct builder *b, const struct ast *node, enum use use)
{
    /* The chosen arm has the very type of the whole, which mostly tells it from the others. */
    CXType type = clang_getCursorType(node->cursor);
    ast_vec arms = {0};
    for (const struct ast *arm = node->first->next; arm; arm = arm->next)
        if (is_expression(arm) && clang_equalTypes(type, clang_getCursorType(arm->cursor)))
            VEC_PUSH_IN(b->arena, &arms, arm);
    if (arms.count == 0)
        return emit_opaque(b, node, "a _Generic that fits no type");
    if (arms.count == 1)
        return lower_expr(b, arms.items[0], use);

    bool has_effects = false;
    VEC_EACH (arm, &arms)
        has_effects |= has_descendant(*arm, is_effect);
    const struct ir_expr *constant = has_effects ? NULL : lower_constant(b, node);
    if (constant)
        return constant;
    const struct ast *chosen = outline_generic(b, node);
    if (chosen)
        return lower_expr(b, chosen, use);

    b->body->unknown_count++;
    struct meeting meeting = add_meeting(b, node, use);
    struct block *fork = end_block(b, IR_ANY, IR_FROM_EXPRESSION, position_of(b, node), NULL);
    VEC_EACH (arm, &arms) {
        add_edge(b, fork, add_block(b));
        lower_arm(b, &meeting, VEC_LAST(&fork->next), *arm);
    }
    return meeting.result;
}
