/* A lock that is held is not taken again. Roots are the functions that hold a lock around a call
 * which can take one of its class. */
#include <string.h>

#include "base/hash.h"
#include "lint/checks/lock_rule.h"

enum {
    OWNER_TEST_LEVELS = 2 /* the lock may be taken through a plain wrapper */
};

struct check {
    const struct lock_rule *rule;
    struct lock_reach reach;
};

static bool counts(const struct lock_rule *rule, const struct lock_use *lock)
{
    return !lock->is_release && has_kind(rule->kinds, lock->kind) && !lock_kind_nests(lock->kind);
}

static bool declares_nesting(const struct lock_rule *rule, const struct call_record *call)
{
    return name_matches(call->name, &rule->nesting_calls);
}

static enum answer is_same_lock(const struct link *link, const struct lock_use *hold)
{
    const struct lock_use *awaited = &link->awaited;
    const struct place place = place_in_root(link, &awaited->place);

    if (place_equal(&hold->place, &place))
        return ANSWER_YES;
    if (!hold->class || hold->is_wrapped || hold->class != awaited->class ||
        (!link->previous && hold->is_another))
        return ANSWER_NO;
    return ANSWER_MAYBE;
}

/* With its identity lost, only the same spelling in a callee that is given the object speaks for
 * one lock. */
static struct doubt doubt_of_identity(const struct lock_rule *rule, const struct link *link,
                                      const struct lock_use *hold)
{
    const struct lock_use *awaited = &link->awaited;

    return (struct doubt){"the two may be locks of different objects",
                          !link->previous || link->doubt.reason || link->call->handler ||
                              awaited->place.root != PLACE_PARAM ||
                              strcmp(hold->text, awaited->text) != 0 ||
                              is_nested_somewhere(rule, hold->class)};
}

/* Wrappers that lock only if a flag is set seem to skip the release, once the flag is forgotten. */
static struct doubt doubt_of_release(const struct question *question, const struct link *link,
                                     const struct lock_use *hold)
{
    for (; link->previous && !question->root->calls.items[hold->site].api; link = link->previous)
        VEC_EACH (lock, &link->call->held)
            if (lock->is_release && lock->class == hold->class)
                return (struct doubt){"a function on the way releases it on other paths", true};
    return (struct doubt){0};
}

static void report(const struct question *question, const struct link *link,
                   const struct lock_use *hold, enum answer is_same)
{
    const struct lock_rule *rule = ((struct check *)question->context)->rule;
    struct draft draft = {worker_scratch(question->worker), {rule->rule}};
    const call_chain chain = chain_of(link, draft.arena);
    /* A helper that is called once is as right as its caller, who has the other acquisition. */
    bool is_sole_call = chain.count > 1 && chain.items[1]->caller->function->callers.count == 1;
    const struct call_record *blamed = is_sole_call ? chain.items[0]
                                                    : call_to_mend(rule->reading, &chain),
                             *last = VEC_LAST(&chain);

    step_taken(&draft, question->root, hold);
    step_calls(&draft, &chain);
    if (chain.count > 1)
        step_at(&draft, call_place(last), "'%s' takes '%s'", last->name, link->awaited.text);
    draft.finding.place = call_place(blamed);
    draft.finding.message =
        is_same == ANSWER_YES
            ? arena_printf(draft.arena, "'%s' takes '%s', which is already held", blamed->name,
                           hold->text)
            : arena_printf(draft.arena,
                           "'%s' takes a '%s' while one is held, which may be the same",
                           blamed->name, hold->name);
    if (is_same != ANSWER_YES)
        draft.finding.doubt = doubt_of_identity(rule, link, hold);
    doubt_add(&draft.finding.doubt, link->doubt);
    doubt_add(&draft.finding.doubt, doubt_of_release(question, link, hold));
    /* A lock that was added to a helper is one fault, however many callers hold it. */
    draft.finding.fault =
        hash_number(hash_number(last->caller->function->index, last->pos.line), hold->class);
    lint_report(rule->lint, &draft.finding);
}

/* A lock is made recursive by taking it only if the thread is not its owner yet. */
static bool asks_for_owner(const struct lock_rule *rule, const struct link *link)
{
    bool is_conditional = false;

    for (unsigned level = 0; link && level < OWNER_TEST_LEVELS; level++, link = link->previous) {
        is_conditional |= link->call->is_conditional;
        VEC_EACH (call, &link->call->caller->calls)
            if (is_conditional && name_matches(call->name, &rule->thread_calls))
                return true;
    }
    return false;
}

static enum link_verdict inspect(struct question *question, const struct link *link)
{
    const struct lock_rule *rule = ((struct check *)question->context)->rule;

    if (!link->state->waits)
        return link->call->handler ? LINK_ENDS : LINK_GOES_ON;
    if (asks_for_owner(rule, link))
        return LINK_ENDS;
    VEC_EACH (hold, &link->holds) {
        const struct call_record *taken_at = &question->root->calls.items[hold->site];

        if (!counts(rule, hold) || (hold->is_shared && link->awaited.is_shared) ||
            !is_rightly_held(rule->balance, link, hold))
            continue;
        enum answer is_same = is_same_lock(link, hold);

        if (is_same == ANSWER_YES ||
            (is_same == ANSWER_MAYBE && rule->nesting_calls.count &&
             taken_at != link->first->call && !declares_nesting(rule, link->call) &&
             !declares_nesting(rule, taken_at)))
            report(question, link, hold, is_same);
    }
    return LINK_ENDS;
}

static bool may_retake(const struct check *check, const lock_use_vec *holds,
                       const struct function *callee)
{
    VEC_EACH (hold, holds)
        if (counts(check->rule, hold) &&
            (class_set_has(check->reach.sets[callee->index],
                           class_number(&check->reach, hold->class)) ||
             takes_given_lock(record_of(check->rule->reading, callee))))
            return true;
    return false;
}

static bool wants(struct question *question, const struct link *link,
                  const struct function_record *callee)
{
    return may_retake(question->context, &link->holds, callee->function);
}

static void check_root(void *context, const struct function_record *root, struct worker *worker)
{
    const struct check *check = context;
    bool is_root = false;

    VEC_EACH (call, &root->calls) {
        VEC_EACH (lock, &call->held)
            is_root |= counts(check->rule, lock) && find_class(&call->taken, lock->class);
        for (uint32_t i = 0; i < call->edge_count; i++)
            is_root |= may_retake(check, &call->held, call->edges[i].callee);
    }
    if (is_root)
        lint_confirm(check->rule->lint,
                     &(struct question){check->rule->reading, root, worker, context, inspect, wants,
                                        .follows_doubts = check->reach.follows_doubts,
                                        .follows_objects = true});
}

void check_not_retaken(const struct lock_rule *rule)
{
    struct check check = {rule, {rule->reading, rule->rule->shows_notes}};

    lock_reach_make(&check.reach);
    reading_each(rule->reading, check_root, &check);
    lock_reach_free(&check.reach);
    check_handlers(rule, false);
}
