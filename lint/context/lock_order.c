/* Two classes of locks are taken in one order only.
 *
 * The graph gives every pair (held, taken) that might occur. Only pairs that might also occur the
 * other way round are walked. A pair that is confirmed both ways is reported once, at the rarer
 * order, since the code that goes against the habit is the code to mend. */
#include <pthread.h>
#include <string.h>

#include "base/hash.h"
#include "lint/context/call_set.h"
#include "lint/context/checkers.h"
#include "lint/context/reach.h"
#include "lint/context/steps.h"

/* One way in which `taken` is waited for under `held`. */
struct witness {
    const struct node *root;
    struct lock_use held, taken;
    const struct handler_kind *handler; /* if `held` is the lock that the root runs under */
    chain_vec chain;
    VEC(lock_class) gates; /* the other exclusive locks that the root holds */
};

typedef VEC(struct witness) witness_vec;

struct orders {
    const struct lock_rule *rule;
    const struct lock_reach *reach;
    uint64_t **suspects; /* by held class: those that might be taken both under it and over it */
    pthread_mutex_t mutex;
    witness_vec witnesses;
    struct arena arena;
};

struct search {
    struct orders *orders;
    const struct handler_kind *handler;
    struct lock_use handler_lock;
    struct map found; /* pairs */
};

static bool counts(const struct orders *orders, const struct lock_use *lock)
{
    return !lock->is_release && !lock->is_wrapped && has_kind(orders->rule->kinds, lock->kind) &&
           map_find(&orders->reach->numbers, lock->class);
}

static const struct handler_kind *handler_kind_of(const struct lock_survey *survey,
                                                  const struct node *node)
{
    VEC_EACH (kind, &survey->handlers)
        if (kind->lock && node_registration(node, kind->member))
            return kind;
    return NULL;
}

static void add_pairs(struct orders *orders, uint64_t **under, const struct site *site,
                      const struct lock_use *held)
{
    if (!counts(orders, held))
        return;
    uint64_t **set = &under[class_number(orders->reach, held->class)];

    if (!*set)
        *set = ARENA_ARRAY(&orders->arena, uint64_t, orders->reach->words);
    site_may_take(orders->reach, site, *set);
}

static void find_suspects(struct orders *orders)
{
    const struct lock_survey *survey = orders->rule->survey;
    size_t count = orders->reach->class_count;
    uint64_t **under = ARENA_ARRAY(&orders->arena, uint64_t *, count);

    NODE_EACH (node, survey) {
        const struct handler_kind *handler = handler_kind_of(survey, node);

        SITE_EACH (site, node) {
            VEC_EACH (held, &site->held)
                add_pairs(orders, under, site, held);
            if (handler) {
                struct lock_use held = handler_lock(survey, handler, node);

                add_pairs(orders, under, site, &held);
            }
        }
    }
    orders->suspects = ARENA_ARRAY(&orders->arena, uint64_t *, count);
    for (size_t held = 0; held < count; held++) {
        for (size_t taken = 0; under[held] && taken < count; taken++) {
            if (taken == held || !set_has(under[held], taken) || !set_has(under[taken], held))
                continue;
            if (!orders->suspects[held])
                orders->suspects[held] =
                    ARENA_ARRAY(&orders->arena, uint64_t, orders->reach->words);
            set_add(orders->suspects[held], taken);
        }
    }
}

static const uint64_t *suspects_under(const struct orders *orders, const struct lock_use *held)
{
    return counts(orders, held) ? orders->suspects[class_number(orders->reach, held->class)] : NULL;
}

static uint64_t pair_key(size_t held, size_t taken)
{
    return (uint64_t)held << 32 | taken;
}

/* Whether `set` has a suspect that this root has not yet been seen to take under `held`. */
static bool has_open_suspect(const struct search *search, const struct lock_use *held,
                             const uint64_t *set)
{
    const struct lock_reach *reach = search->orders->reach;
    const uint64_t *suspects = set ? suspects_under(search->orders, held) : NULL;

    for (size_t word = 0; suspects && word < reach->words; word++)
        for (uint64_t bits = suspects[word] & set[word]; bits; bits &= bits - 1)
            if (!map_find(&search->found, pair_key(class_number(reach, held->class),
                                                   word * 64 + (size_t)__builtin_ctzll(bits))))
                return true;
    return false;
}

static void record(struct walk *walk, const struct walk_call *call, const struct lock_use *held,
                   const struct lock_use *taken)
{
    struct search *search = walk->context;
    struct orders *orders = search->orders;
    struct witness witness = {walk->root, *held, *taken};

    if (!counts(orders, taken) ||
        !set_has(suspects_under(orders, held), class_number(orders->reach, taken->class)) ||
        !map_add(&search->found, pair_key(class_number(orders->reach, held->class),
                                          class_number(orders->reach, taken->class))))
        return;
    chain_vec chain = walk_chain(walk, call);

    witness.handler = held == &search->handler_lock ? search->handler : NULL;
    pthread_mutex_lock(&orders->mutex);
    witness.taken.name = arena_strdup(&orders->arena, taken->name);
    witness.taken.text = arena_strdup(&orders->arena, taken->text);
    VEC_EACH (site, &chain)
        VEC_PUSH_IN(&orders->arena, &witness.chain, *site);
    VEC_EACH (hold, &call->holds)
        if (hold->use != held && !hold->use->is_shared && hold->place.root != PLACE_PARAM &&
            counts(orders, hold->use))
            VEC_PUSH_IN(&orders->arena, &witness.gates, hold->use->class);
    VEC_PUSH(&orders->witnesses, witness);
    pthread_mutex_unlock(&orders->mutex);
}

/* No handler runs on an object that this path has only just made. */
static bool is_new_object(const struct walk_call *call)
{
    return call->site->handler &&
           value_origin(call->path, call->event->args[0]).kind == ORIGIN_CALL;
}

static bool inspect(struct walk *walk, const struct walk_call *call)
{
    struct search *search = walk->context;
    const struct lock_rule *rule = search->orders->rule;
    struct acquisition taken;

    if (!call->holds.count && !search->handler)
        return true;
    if (!walk_acquisition(walk, call, &taken))
        return call->site->handler != NULL;
    if (is_new_object(call) || name_matches(site_name(call->site), &rule->nesting_calls))
        return true;
    if (search->handler)
        record(walk, call, &search->handler_lock, &taken.use);
    VEC_EACH (hold, &call->holds)
        if (!name_matches(site_name(&walk->root->sites[hold->use->site]), &rule->nesting_calls))
            record(walk, call, hold->use, &taken.use);
    return true;
}

static bool wants(struct walk *walk, const struct walk_call *call, const struct node *callee)
{
    const struct search *search = walk->context;
    const uint64_t *set = search->orders->reach->sets[callee->function->index];

    VEC_EACH (hold, &call->holds)
        if (has_open_suspect(search, hold->use, set))
            return true;
    return search->handler && has_open_suspect(search, &search->handler_lock, set);
}

static bool is_root(const struct search *search, const struct node *node, struct arena *arena)
{
    const struct lock_reach *reach = search->orders->reach;
    uint64_t *set = NULL;

    if (search->handler &&
        has_open_suspect(search, &search->handler_lock, reach->sets[node->function->index]))
        return true;
    SITE_EACH (site, node) {
        VEC_EACH (held, &site->held) {
            if (!suspects_under(search->orders, held))
                continue;
            if (!set)
                set = ARENA_ARRAY(arena, uint64_t, reach->words);
            memset(set, 0, reach->words * sizeof *set);
            site_may_take(reach, site, set);
            if (has_open_suspect(search, held, set))
                return true;
        }
    }
    return false;
}

static void check_root(void *context, struct lint_visit *visit)
{
    struct orders *orders = context;
    const struct lock_survey *survey = orders->rule->survey;
    const struct node *node = node_of(survey, visit->function->function);
    struct search search = {orders, handler_kind_of(survey, node)};
    struct walk walk = {survey, visit, &search, NULL, inspect, wants};

    if (search.handler)
        search.handler_lock = handler_lock(survey, search.handler, node);
    if (is_root(&search, node, visit->arena))
        walk_run(&walk);
    map_free(&search.found);
}

/* By the unordered pair, then by direction, then the shortest first. */
static int compare_witnesses(const void *left, const void *right)
{
    const struct witness *a = left, *b = right;
    int order = COMPARE(a->held.class ^ a->taken.class, b->held.class ^ b->taken.class);

    if (!order)
        order = COMPARE(a->held.class, b->held.class);
    if (!order)
        order = COMPARE(a->chain.count, b->chain.count);
    return order ? order : COMPARE(a->root->function->index, b->root->function->index);
}

static bool can_deadlock(const struct witness *a, const struct witness *b)
{
    if ((a->held.is_shared && b->taken.is_shared && a->held.kind == LOCK_RWLOCK) ||
        (b->held.is_shared && a->taken.is_shared && b->held.kind == LOCK_RWLOCK) ||
        (a->held.is_shared && b->taken.is_shared && b->held.is_shared && a->taken.is_shared))
        return false;
    VEC_EACH (gate, &a->gates)
        VEC_EACH (other, &b->gates)
            if (*gate == *other)
                return false;
    return true;
}

static void add_witness(struct draft *draft, const struct witness *witness, const char *lead)
{
    size_t first = draft->finding.steps.count;

    if (witness->handler)
        step_registered(draft, witness->root,
                        node_registration(witness->root, witness->handler->member),
                        arena_printf(draft->arena, "and runs under '%s'", witness->held.text));
    else
        step_taken(draft, witness->root, &witness->held);
    step_calls(draft, &witness->chain);
    lint_add_step(&draft->finding, draft->arena,
                  site_place(draft->survey, VEC_LAST(&witness->chain)), "'%s' takes '%s'",
                  site_name(VEC_LAST(&witness->chain)), witness->taken.text);
    draft->finding.steps.items[first].text =
        arena_printf(draft->arena, "%s%s", lead, draft->finding.steps.items[first].text);
}

static void report(const struct orders *orders, const struct witness *rare,
                   const struct witness *usual)
{
    const struct lock_rule *rule = orders->rule;
    struct draft draft = {rule->survey, rule->lint->arena, {.rule = rule->rule}};
    size_t blamed = 0;

    while (blamed + 1 < rare->chain.count &&
           is_only_below(rule->survey, rare->chain.items[blamed + 1]->node, rare->root))
        blamed++;
    add_witness(&draft, rare, "");
    add_witness(&draft, usual, "in the other order, ");
    draft.finding.place = site_place(rule->survey, rare->chain.items[blamed]);
    draft.finding.message = arena_printf(
        draft.arena, "'%s' is taken under '%s', but '%s' takes them the other way round",
        rare->taken.name, rare->held.name, node_name(usual->root));
    lint_report(rule->lint, &draft.finding);
}

/* A handler cannot help running under its lock, so the other order is the one to mend. */
static size_t weight(const struct witness *first, const struct witness *end)
{
    size_t total = 0;

    for (; first < end; first++)
        total += first->handler ? SIZE_MAX >> 32 : 1;
    return total;
}

static void judge_pair(const struct orders *orders, const struct witness *first,
                       const struct witness *middle, const struct witness *end)
{
    bool first_is_rare = weight(first, middle) <= weight(middle, end);

    for (const struct witness *a = first; a < middle; a++) {
        for (const struct witness *b = middle; b < end; b++) {
            if (!can_deadlock(a, b))
                continue;
            report(orders, first_is_rare ? a : b, first_is_rare ? b : a);
            return;
        }
    }
}

void check_order(const struct lock_rule *rule)
{
    struct orders orders = {rule, lock_reach_of(rule->lint), .mutex = PTHREAD_MUTEX_INITIALIZER};

    find_suspects(&orders);
    lint_each_function(rule->lint, check_root, &orders);
    VEC_SORT(&orders.witnesses, compare_witnesses);
    for (size_t i = 0; i < orders.witnesses.count;) {
        const struct witness *all = orders.witnesses.items, *first = &all[i];
        size_t middle = i;

        while (middle < orders.witnesses.count && all[middle].held.class == first->held.class &&
               all[middle].taken.class == first->taken.class)
            middle++;
        for (i = middle; i < orders.witnesses.count && all[i].held.class == first->taken.class &&
                         all[i].taken.class == first->held.class;)
            i++;
        judge_pair(&orders, first, &all[middle], &all[i]);
    }
    VEC_FREE(&orders.witnesses);
    arena_free(&orders.arena);
}
