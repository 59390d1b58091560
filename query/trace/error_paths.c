/* Walks the blocks paired with one bit: whether a variable that the function returns is known to
 * hold a failure. A block is no error block if, for some such variable, a pair of it lies between
 * the entry and a return that may be a success. Each variable costs one pass over the blocks. */
#include "query/trace/error_paths.h"

#include "base/strbuf.h"
#include "ir/walk.h"

enum {
    NO_VARIABLE = -1,
    NO_EDGE = -1,
    MOST_VARIABLES = 16,
    MOST_DEFINITIONS = 16, /* followed from one temporary to the next */
};

struct walk {
    const struct ir_body *body;
    const struct conventions *conventions;
    int64_t variable;
};

static bool calls_one_of(const struct ir_insn *insn, const string_vec *names)
{
    return insn && insn->kind == IR_CALL && insn->call->callee->kind == IR_FUNCTION &&
           globs_match(names, insn->call->callee->global->name);
}

/* The instruction behind a temporary. */
static const struct ir_insn *definition_of(const struct walk *walk, const struct ir_expr *expr)
{
    const struct ir_local *local = expr->kind == IR_LOCAL ? &walk->body->locals[expr->local] : NULL;

    return local && (!local->name || local->from_macro) ? local->definition : NULL;
}

static const struct ir_expr *plain_value(const struct walk *walk, const struct ir_expr *expr)
{
    for (int i = 0; i < MOST_DEFINITIONS; i++) {
        expr = ir_strip_casts(expr);
        const struct ir_insn *definition = definition_of(walk, expr);
        if (!definition || definition->kind != IR_ASSIGN)
            break;
        expr = definition->value;
    }
    return expr;
}

static bool is_variable(const struct walk *walk, const struct ir_expr *expr)
{
    return expr->kind == IR_LOCAL && expr->local == walk->variable;
}

static bool returns_pointer(const struct walk *walk)
{
    return walk->body->type->kind == IR_TYPE_POINTER;
}

static bool is_failure(const struct walk *walk, const struct ir_expr *expr)
{
    expr = plain_value(walk, expr);
    if (expr->kind == IR_CONST && returns_pointer(walk))
        return !expr->constant.value;
    if (expr->kind == IR_CONST)
        return (int64_t)expr->constant.value < 0 ||
               (expr->constant.value && expr->constant.origin == IR_CONST_MACRO &&
                expr->constant.name && expr->constant.name[0] == 'E');
    while (expr->kind == IR_NEGATE || expr->kind == IR_DEREF)
        expr = ir_strip_casts(expr->left);
    return calls_one_of(definition_of(walk, expr), &walk->conventions->error_makers);
}

static int other_edge(int edge)
{
    return edge == NO_EDGE ? NO_EDGE : !edge;
}

/* The successor of a branch, 0 or 1, on which the variable holds a failure. */
static int failing_edge(const struct walk *walk, const struct ir_expr *condition, int depth)
{
    condition = plain_value(walk, condition);
    const struct ir_insn *call = definition_of(walk, condition);

    if (depth > IR_DEPTH_LIMIT)
        return NO_EDGE;
    if (is_variable(walk, condition))
        return returns_pointer(walk);
    if (calls_one_of(call, &walk->conventions->error_tests) && call->call->arg_count)
        return is_variable(walk, plain_value(walk, call->call->args[0])) ? 0 : NO_EDGE;
    if (condition->kind == IR_NOT)
        return other_edge(failing_edge(walk, condition->left, depth + 1));
    if (condition->kind < IR_EQ || condition->kind > IR_GE)
        return NO_EDGE;

    const struct ir_expr *right = plain_value(walk, condition->right);
    if (right->kind != IR_CONST || right->constant.value)
        return NO_EDGE;
    int if_not_zero = failing_edge(walk, condition->left, depth + 1);
    if (condition->kind == IR_NE || condition->kind == IR_LT)
        return if_not_zero;
    return condition->kind == IR_EQ || condition->kind == IR_GE ? other_edge(if_not_zero) : NO_EDGE;
}

static bool failed_at_exit(const struct walk *walk, const struct ir_block *block, bool failed)
{
    for (const struct ir_insn *insn = block->insns; insn < block->insns + block->insn_count; insn++)
        if (insn->target && is_variable(walk, insn->target))
            failed = insn->kind == IR_ASSIGN ? is_failure(walk, insn->value)
                                             : calls_one_of(insn, &walk->conventions->error_makers);
    return failed;
}

static int64_t returned_variable(const struct walk *walk, const struct ir_block *block)
{
    const struct ir_expr *value =
        block->exit == IR_RETURN && block->value ? plain_value(walk, block->value) : NULL;

    if (!value || value->kind != IR_LOCAL || definition_of(walk, value))
        return NO_VARIABLE;
    return value->local;
}

static bool returns_success(const struct walk *walk, const struct ir_block *block, bool failed)
{
    if (block->exit != IR_RETURN || returned_variable(walk, block) != walk->variable)
        return false;
    return walk->variable == NO_VARIABLE ? !block->value || !is_failure(walk, block->value)
                                         : !failed;
}

/* A pair is 2 * block + failed. */
struct pair {
    bool is_reached, succeeds;
    VEC(uint32_t) before;
};

typedef VEC(uint32_t) pair_stack;

static pair_stack reach_pairs(const struct walk *walk, struct pair *pairs, struct arena *arena)
{
    pair_stack waiting = {0}, successes = {0};

    pairs[0].is_reached = true;
    VEC_PUSH_IN(arena, &waiting, 0);
    while (waiting.count) {
        uint32_t at = waiting.items[--waiting.count];
        const struct ir_block *block = &walk->body->blocks[at / 2];
        bool failed = failed_at_exit(walk, block, at % 2);
        int failing = block->exit == IR_BRANCH ? failing_edge(walk, block->value, 0) : NO_EDGE;
        if (returns_success(walk, block, failed))
            VEC_PUSH_IN(arena, &successes, at);
        for (uint32_t i = 0; i < block->next_count; i++) {
            uint32_t next = 2 * block->next[i] + (failed || (int)i == failing);
            VEC_PUSH_IN(arena, &pairs[next].before, at);
            if (!pairs[next].is_reached)
                VEC_PUSH_IN(arena, &waiting, next);
            pairs[next].is_reached = true;
        }
    }
    return successes;
}

static void clear_successful(const struct walk *walk, bool *is_error, struct arena *arena)
{
    struct pair *pairs = ARENA_ARRAY(arena, struct pair, 2 * (size_t)walk->body->block_count);
    pair_stack waiting = reach_pairs(walk, pairs, arena);

    while (waiting.count) {
        uint32_t at = waiting.items[--waiting.count];
        if (pairs[at].succeeds)
            continue;
        pairs[at].succeeds = true;
        is_error[at / 2] = false;
        VEC_EACH (before, &pairs[at].before)
            VEC_PUSH_IN(arena, &waiting, *before);
    }
}

const bool *error_blocks(const struct ir_body *body, const struct conventions *conventions,
                         struct arena *arena)
{
    const bool *none = ARENA_ARRAY(arena, bool, body->block_count + 1);
    bool *is_error = ARENA_ARRAY(arena, bool, body->block_count + 1);
    bool *was_walked = ARENA_ARRAY(arena, bool, body->local_count + 1);
    struct walk walk = {body, conventions, NO_VARIABLE};
    unsigned variables = 0;

    if (body->reachable_count < 2 ||
        !(returns_pointer(&walk) || (body->type->kind == IR_TYPE_INT && body->type->is_signed)))
        return none;
    for (uint32_t i = 0; i < body->block_count; i++)
        is_error[i] = true;
    for (uint32_t i = 0; i < body->reachable_count; i++) {
        walk.variable = returned_variable(&walk, &body->blocks[i]);
        if (body->blocks[i].exit != IR_RETURN || was_walked[walk.variable + 1])
            continue;
        if (++variables > MOST_VARIABLES)
            return none;
        was_walked[walk.variable + 1] = true;
        clear_successful(&walk, is_error, arena);
    }
    /* A function that cannot succeed has no other path to prefer. */
    return is_error[0] ? none : is_error;
}
