/* A lock that is held is not taken again. Roots are the functions that hold a lock around a call
 * which can take one of its class. */
#include <string.h>

#include "base/hash.h"
#include "lint/context/call_set.h"
#include "lint/context/checkers.h"
#include "lint/context/reach.h"
#include "lint/context/steps.h"

enum {
    SHORT_CHAIN = 3 /* calls */
};

struct search {
    const struct lock_rule *rule;
    const struct lock_reach *reach;
};

static bool counts(const struct lock_rule *rule, const struct lock_use *lock)
{
    return !lock->is_release && has_kind(rule->kinds, lock->kind) && !lock_kind_nests(lock->kind);
}

static bool declares_nesting(const struct lock_rule *rule, const struct site *site)
{
    return name_matches(site_name(site), &rule->nesting_calls);
}

static enum answer is_same_lock(const struct walk_call *call, const struct hold *hold,
                                const struct acquisition *taken)
{
    if (hold->address.id ? hold->address.id == taken->address.id
                         : place_equal(&hold->place, &taken->place))
        return ANSWER_YES;
    if (!hold->use->class || hold->use->is_wrapped || hold->use->class != taken->use.class)
        return ANSWER_NO;
    if (hold->address.id && taken->address.id &&
        path_is_zero(call->path,
                     path_apply(call->path, IR_EQ, value_base(call->path, hold->address, NULL),
                                value_base(call->path, taken->address, NULL))) == ANSWER_YES)
        return ANSWER_NO;
    return ANSWER_MAYBE;
}

static void report(const struct walk *walk, const struct walk_call *call, const struct hold *hold,
                   const struct acquisition *taken, enum answer is_same)
{
    const struct lock_rule *rule = ((struct search *)walk->context)->rule;
    struct draft draft = {walk->survey, walk->visit->arena, {.rule = rule->rule}};
    chain_vec chain = walk_chain(walk, call);
    size_t blamed = 0;

    while (blamed + 1 < chain.count &&
           is_only_below(walk->survey, chain.items[blamed + 1]->node, walk->root))
        blamed++;
    step_taken(&draft, walk->root, hold->use);
    step_calls(&draft, &chain);
    if (chain.count > 1)
        lint_add_step(&draft.finding, draft.arena, site_place(walk->survey, VEC_LAST(&chain)),
                      "'%s' takes '%s'", site_name(VEC_LAST(&chain)), taken->use.text);
    draft.finding.place = site_place(walk->survey, chain.items[blamed]);
    draft.finding.message =
        is_same == ANSWER_YES
            ? arena_printf(draft.arena, "'%s' takes '%s', which is already held",
                           site_name(chain.items[blamed]), hold->use->text)
            : arena_printf(draft.arena,
                           "'%s' takes a '%s' while one is held, which may be the same",
                           site_name(chain.items[blamed]), hold->use->name);
    /* With its identity lost, only the same spelling in plain calls speaks for one lock. */
    draft.finding.is_note = is_same != ANSWER_YES &&
                            (chain.count == 1 || chain.count > SHORT_CHAIN || !hold->address.id ||
                             call->site->handler || taken->place.root != PLACE_PARAM ||
                             strcmp(hold->use->text, taken->use.text) != 0 ||
                             is_nested_somewhere(rule, hold->use->class));
    /* A lock that was added to a helper is one fault, however many callers hold it. */
    draft.finding.fault = hash_number(
        hash_number(VEC_LAST(&chain)->node->function->index, VEC_LAST(&chain)->insn->pos.line),
        hold->use->class);
    lint_report(rule->lint, &draft.finding);
}

static bool inspect(struct walk *walk, const struct walk_call *call)
{
    const struct lock_rule *rule = ((struct search *)walk->context)->rule;
    struct acquisition taken;

    if (!call->holds.count || !walk_acquisition(walk, call, &taken))
        return !call->holds.count || call->site->handler;
    VEC_EACH (hold, &call->holds) {
        const struct site *first = &walk->root->sites[hold->use->site];

        if (!counts(rule, hold->use) || (hold->use->is_shared && taken.use.is_shared))
            continue;
        enum answer is_same = is_same_lock(call, hold, &taken);

        if (is_same == ANSWER_YES ||
            (is_same == ANSWER_MAYBE && rule->nesting_calls.count && first != call->root_site &&
             !declares_nesting(rule, call->site) && !declares_nesting(rule, first)))
            report(walk, call, hold, &taken, is_same);
    }
    return true;
}

static bool wants(struct walk *walk, const struct walk_call *call, const struct node *callee)
{
    const struct search *search = walk->context;

    VEC_EACH (hold, &call->holds)
        if (counts(search->rule, hold->use) &&
            node_may_take(search->reach, callee, hold->use->class))
            return true;
    return false;
}

static bool may_retake(const struct search *search, const struct site *site,
                       const struct lock_use *lock)
{
    if (find_class(&site->taken, lock->class))
        return true;
    for (uint32_t i = 0; i < site->edge_count; i++)
        if (site_followed(search->rule->survey, &site->edges[i]) &&
            node_may_take(search->reach, node_of(search->rule->survey, site->edges[i].callee),
                          lock->class))
            return true;
    return false;
}

static void check_root(void *context, struct lint_visit *visit)
{
    struct search *search = context;
    struct walk walk = {search->rule->survey, visit, search, NULL, inspect, wants};
    bool is_root = false;

    SITE_EACH (site, node_of(search->rule->survey, visit->function->function))
        VEC_EACH (lock, &site->held)
            is_root = is_root || (counts(search->rule, lock) && may_retake(search, site, lock));
    if (is_root)
        walk_run(&walk);
}

void check_not_retaken(const struct lock_rule *rule)
{
    struct search search = {rule, lock_reach_of(rule->lint)};

    lint_each_function(rule->lint, check_root, &search);
    check_handlers(rule, false);
}
