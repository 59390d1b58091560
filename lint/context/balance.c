/* A function's own text cannot tell a wrapper from a slip, so the program is asked. Returning with
 * a lock is meant if a caller releases it; releasing a lock that was not taken is meant if a
 * caller holds it. A callback needs a partner beside it that does the opposite, and a function
 * that only unseen code calls gets the benefit of the doubt unless its own exits disagree. */
#include "lint/context/balance.h"

#include <string.h>

#include "base/hash.h"
#include "lint/context/checkers.h"
#include "lint/context/pairing.h"

struct judge {
    struct lock_survey *survey;
    struct map
        one_sided; /* by side_key(): unseen code can call what only takes, or only releases */
    struct map judged, asked;
};

static uint64_t side_key(const struct node *node, lock_class class, bool is_release)
{
    return hash_number(hash_number(node->folder, class), is_release);
}

static bool has_change(const struct exit *exit, const struct lock_use *lock)
{
    VEC_EACH (other, &exit->locks)
        if (other->class == lock->class && other->kind == lock->kind &&
            other->is_release == lock->is_release)
            return true;
    return false;
}

static bool passes_on(const struct node *node, const struct lock_use *lock)
{
    VEC_EACH (exit, &node->exits)
        if (has_change(exit, lock))
            return true;
    return false;
}

/* A wrapper's lock has a class only for its caller. */
static bool may_be_same(const struct lock_use *theirs, const struct lock_use *lock)
{
    return theirs->kind == lock->kind && !theirs->is_release &&
           (theirs->class == lock->class || !theirs->class || !lock->class);
}

static bool is_released_after(const struct site *site, const struct lock_use *lock)
{
    VEC_EACH (taken, &site->taken)
        if (may_be_same(taken, lock) && taken->is_released)
            return true;
    return false;
}

static bool is_held_at(const struct site *site, const struct lock_use *lock)
{
    VEC_EACH (held, &site->held)
        if (may_be_same(held, lock))
            return true;
    return false;
}

/* The caller does the opposite somewhere, though the interpreter could not tie the two. */
static bool may_undo(const struct node *caller, const struct lock_use *lock)
{
    SITE_EACH (site, caller) {
        if (lock->is_release && lock->class && find_class(&site->taken, lock->class))
            return true;
        VEC_EACH (held, &site->held)
            if (!lock->is_release && held->is_release && held->kind == lock->kind &&
                held->class == lock->class)
                return true;
    }
    return false;
}

/* A callee returns with such a lock in an object of its own finding, which no summary can say. */
static bool may_come_from_a_callee(const struct lock_survey *survey, const struct node *node,
                                   const struct lock_use *lock)
{
    SITE_EACH (site, node)
        if (site_callee(site) && !find_class(&site->taken, lock->class))
            VEC_EACH (exit, &node_of(survey, site_callee(site))->exits)
                if (find_class(&exit->locks, lock->class))
                    return true;
    return false;
}

/* It comes from a callee that can give the same result without it. */
static bool may_not_be_taken(const struct lock_survey *survey, const struct site *site)
{
    if (site->effect != LOCKS_CHANGED)
        return false;
    const struct node *callee = node_of(survey, site_callee(site));

    VEC_EACH (with, &callee->exits)
        VEC_EACH (without, &callee->exits)
            if (with->locks.count && !without->locks.count && (with->results & without->results) &&
                (with->results != RESULT_ZERO || without->results == RESULT_ZERO) &&
                (with->results & without->results) != RESULT_ERROR)
                return true;
    return false;
}

static bool has_direct_callers(const struct node *node)
{
    VEC_EACH (edge, &node->function->callers)
        if ((*edge)->kind == EDGE_DIRECT)
            return true;
    return false;
}

static bool is_for_unseen_callers(const struct node *node)
{
    const struct function *function = node->function;

    if (ends_with(function->path, ".h"))
        return true;
    return !function->callers.count && !node->registrations.count && !function->entries.count &&
           strcmp(function->name, "main") != 0;
}

/* ANSWER_MAYBE if only unseen callers could tell. */
static enum answer callers_expect(struct judge *judge, const struct node *node,
                                  const struct lock_use *lock)
{
    enum answer answer = is_for_unseen_callers(node) ? ANSWER_MAYBE : ANSWER_NO;

    if (!map_add(&judge->asked, node->function->index))
        return ANSWER_NO;
    if (!has_direct_callers(node) &&
        map_find(&judge->one_sided, side_key(node, lock->class, !lock->is_release)))
        answer = ANSWER_MAYBE;
    VEC_EACH (edge, &node->function->callers) {
        const struct site *site = site_passing(judge->survey, *edge);
        enum answer theirs = ANSWER_NO;

        /* A caller that lint does not check, or a lock primitive, may do anything. */
        if ((*edge)->passes_context && !node_of(judge->survey, (*edge)->caller)->body)
            return ANSWER_YES;
        if (!site)
            continue;
        if ((lock->is_release ? is_held_at(site, lock) : is_released_after(site, lock)) ||
            may_undo(site->node, lock))
            return ANSWER_YES;
        if (passes_on(site->node, lock) || !lock->class)
            theirs = callers_expect(judge, site->node, lock);
        if (theirs == ANSWER_YES)
            return ANSWER_YES;
        /* Unseen code could release a lock from so far down only through a function for that. */
        if (theirs == ANSWER_MAYBE &&
            (lock->is_release || !lock->class || !node->function->is_static ||
             map_find(&judge->one_sided, side_key(node, lock->class, true))))
            answer = ANSWER_MAYBE;
    }
    return answer;
}

/* The function takes the lock without having released it first, so it does not start with it. */
static bool takes_it_first(const struct node *node, const struct lock_use *lock)
{
    SITE_EACH (site, node) {
        const struct lock_use *taken = find_class(&site->taken, lock->class);
        bool was_released = false;

        VEC_EACH (held, &site->held)
            was_released |= held->is_release && held->class == lock->class;
        if (taken && !was_released && !lock_kind_nests(lock->kind) &&
            strcmp(taken->text, lock->text) == 0 &&
            site->insn->pos.line <= node->sites[lock->site].insn->pos.line)
            return true;
    }
    return false;
}

static bool returns_an_object(const struct lock_survey *survey, const struct site *site)
{
    const struct function *callee = site_callee(site);
    const struct ir_body *body = callee ? node_of(survey, callee)->body : NULL;

    return body && !callee->is_inline && body->type->kind == IR_TYPE_POINTER;
}

static bool takes_such_a_lock(const struct node *node, const struct lock_use *lock)
{
    SITE_EACH (site, node)
        VEC_EACH (taken, &site->taken)
            if (may_be_same(taken, lock))
                return true;
    return false;
}

/* A lock that comes with an object goes wherever that object is handed. */
static bool travels_with_an_object(const struct judge *judge, const struct node *node,
                                   const struct lock_use *lock)
{
    const struct ir_expr *result = node->sites[lock->site].insn->target;

    if (!lock->is_release)
        return result && result->type->kind == IR_TYPE_POINTER;
    SITE_EACH (site, node)
        if (returns_an_object(judge->survey, site) &&
            (find_class(&site->taken, lock->class) || !takes_it_first(node, lock)) &&
            takes_such_a_lock(node_of(judge->survey, site_callee(site)), lock))
            return true;
    return false;
}

static bool says_so_by_name(const struct node *node)
{
    const char *name = node->function->name;

    return starts_with(name, "lock") || strstr(name, "_lock") || strstr(name, "trylock");
}

static bool is_mistake(struct judge *judge, const struct node *node, const struct exit *exit,
                       const struct lock_use *lock)
{
    enum answer is_expected = callers_expect(judge, node, lock);
    unsigned balanced_results = 0;

    map_free(&judge->asked);
    judge->asked = (struct map){0};
    if (lock->is_release ? is_vague_wrapper(judge->survey, &node->sites[lock->site], true) ||
                               may_come_from_a_callee(judge->survey, node, lock)
                         : may_not_be_taken(judge->survey, &node->sites[lock->site]))
        return false;
    /* In a long function, merged paths can lose what a conditional acquisition depended on. */
    if (lock->is_release && node->guards.count && is_held_at(&node->sites[lock->site], lock))
        return false;
    if (travels_with_an_object(judge, node, lock))
        return false;
    if (lock->is_release)
        return takes_it_first(node, lock) ? is_expected != ANSWER_YES
                                          : is_expected == ANSWER_NO && lock->class;
    if (is_expected == ANSWER_MAYBE && says_so_by_name(node))
        is_expected = ANSWER_YES;
    if (is_expected == ANSWER_NO)
        return true;
    if (!is_released_after(&node->sites[lock->site], lock))
        return is_expected == ANSWER_MAYBE && lock->class && !lock_kind_nests(lock->kind) &&
               !ends_with(node->function->path, ".h") &&
               !map_find(&judge->one_sided, side_key(node, lock->class, true));
    /* Other paths release it: could a caller tell from the result that this one does not? */
    VEC_EACH (other, &node->exits)
        if (!has_change(other, lock) && (other->has_released || other->results == RESULT_ERROR))
            balanced_results |= other->results;
    /* A result that merely might be 0 does not clash with a success that keeps the lock. */
    if (exit->results == RESULT_ZERO && balanced_results == ANY_RESULT && !has_direct_callers(node))
        return false;
    if (is_expected == ANSWER_MAYBE)
        return (exit->results & balanced_results) || exit->results == RESULT_ERROR;
    return exit->results == RESULT_ERROR && (balanced_results & RESULT_ERROR);
}

static void judge_node(struct judge *judge, struct node *node)
{
    struct lock_survey *survey = judge->survey;

    if (!map_add(&judge->judged, node->function->index))
        return;
    VEC_EACH (exit, &node->exits) {
        VEC_EACH (lock, &exit->locks) {
            const struct site *site = &node->sites[lock->site];

            for (uint32_t i = 0; i < site->edge_count; i++)
                judge_node(judge, node_of(survey, site->edges[i].callee));
            bool is_inherited = is_stray(survey, node, lock);

            if (!is_inherited && !is_mistake(judge, node, exit, lock))
                continue;
            VEC_PUSH_IN(&survey->arena, &node->strays, lock->site);
            if (!is_inherited)
                VEC_PUSH_IN(&survey->arena, &survey->imbalances,
                            (struct imbalance){node, exit, lock});
        }
    }
}

void judge_balance(struct lock_survey *survey)
{
    struct judge judge = {.survey = survey};

    NODE_EACH (node, survey)
        VEC_EACH (exit, &node->exits)
            VEC_EACH (lock, &exit->locks)
                if ((!has_direct_callers(node) || !node->function->is_static) &&
                    (lock->is_release || !is_released_after(&node->sites[lock->site], lock) ||
                     exit->results != RESULT_ERROR))
                    map_add(&judge.one_sided, side_key(node, lock->class, lock->is_release));
    NODE_EACH (node, survey)
        judge_node(&judge, node);
    map_free(&judge.one_sided);
    map_free(&judge.judged);
}

/* Where the path goes past the release: the return, unless balanced paths use that too. */
static struct ir_pos place_to_mend(const struct imbalance *imbalance)
{
    const struct exit *exit = imbalance->exit;

    if (imbalance->lock->is_release)
        return imbalance->node->sites[imbalance->lock->site].insn->pos;
    VEC_EACH (other, &imbalance->node->exits)
        if (other->block == exit->block && !has_change(other, imbalance->lock) && exit->jump.line)
            return exit->jump;
    return exit->block->exit_pos.line ? exit->block->exit_pos : imbalance->node->body->end;
}

/* Masked interrupts that come with a spinlock are not a fault of their own. */
static bool comes_with_a_lock(const struct imbalance *imbalance)
{
    VEC_EACH (other, &imbalance->exit->locks)
        if (other > imbalance->lock && other->site == imbalance->lock->site)
            return true;
    return false;
}

static const char *describe(const struct lock_use *lock, struct arena *arena)
{
    static const char *const MASKED[LOCK_KIND_COUNT] = {[LOCK_IRQ] = "interrupts",
                                                        [LOCK_BOTTOM_HALF] = "bottom halves",
                                                        [LOCK_PREEMPT] = "preemption"};

    if (MASKED[lock->kind] && lock->is_release)
        return arena_printf(arena, "this enables %s, which this path has not disabled",
                            MASKED[lock->kind]);
    if (MASKED[lock->kind])
        return arena_printf(arena, "this path returns with %s disabled", MASKED[lock->kind]);
    return arena_printf(arena,
                        lock->is_release ? "'%s' is released on a path that does not hold it"
                                         : "this path returns with '%s' still held",
                        lock->text);
}

void check_balance(const struct lock_rule *rule)
{
    struct lint *lint = rule->lint;

    VEC_EACH (imbalance, &rule->survey->imbalances) {
        const struct lock_use *lock = imbalance->lock;
        const struct ir_body *body = imbalance->node->body;
        const struct ir_insn *call = imbalance->node->sites[lock->site].insn;
        struct lint_finding finding = {.rule = rule->rule};

        if (!has_kind(rule->kinds, lock->kind) || comes_with_a_lock(imbalance))
            continue;
        finding.place = lint_place(lint, body, place_to_mend(imbalance));
        finding.message = describe(lock, lint->arena);
        if (lock->is_release)
            finding.advice = "Take the lock first, or take this path around the release.";
        else
            lint_add_step(&finding, lint->arena, lint_place(lint, body, call->pos),
                          "'%s' takes '%s'", call->call->written_as, lock->text);
        VEC_EACH (step, &imbalance->exit->steps)
            VEC_PUSH_IN(lint->arena, &finding.steps, *step);
        lint_report(lint, &finding);
    }
}
