/* Two classes of locks are taken in one order only.
 *
 * The graph gives every pair (held, taken) that might occur. Only pairs that might also occur the
 * other way round are walked, each from a few of its nearest roots. A pair that is confirmed both
 * ways is reported once, at the rarer order, since the code that goes against the habit is the code
 * to mend. */
#include <pthread.h>
#include <string.h>

#include "base/hash.h"

#include "lint/context/checkers.h"
#include "lint/context/reach.h"
#include "lint/context/steps.h"

enum {
    ROOTS_TRIED = 3,   /* for each pair */
    LONGEST_CHAIN = 5, /* calls; longer ones seldom run as a whole */
};

/* How far below the call under the first lock the second is taken. */
enum distance {
    IN_THE_CALL,
    IN_THE_CALLEE,
    FURTHER_DOWN,
    DISTANCE_COUNT
};

struct pair {
    lock_class held, taken;
    bool is_found;
};

typedef VEC(struct pair) pair_vec;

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
    uint64_t **under;    /* by held class: those that might be taken under it */
    uint64_t **suspects; /* by held class: those that might be taken both under it and over it */
    lock_class *classes; /* by number */
    pair_vec *plans;     /* by root: what its walk looks for */
    struct map roots;    /* by pair_key(): how many functions may have the pair */
    pthread_mutex_t mutex;
    witness_vec witnesses;
    struct arena arena;
};

struct search {
    struct orders *orders;
    const struct handler_kind *handler;
    struct lock_use handler_lock;
    pair_vec *plan;
};

static bool counts(const struct orders *orders, const struct lock_use *lock)
{
    return !lock->is_release && !lock->is_wrapped &&
           !is_nested_somewhere(orders->rule, lock->class) &&
           has_kind(orders->rule->kinds, lock->kind) &&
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

static void each_call_under_a_lock(const struct lock_survey *survey,
                                   void (*visit)(void *context, const struct site *site,
                                                 const struct lock_use *held),
                                   void *context)
{
    NODE_EACH (node, survey) {
        const struct handler_kind *handler = handler_kind_of(survey, node);
        struct lock_use around =
            handler ? handler_lock(survey, handler, node) : (struct lock_use){0};

        SITE_EACH (site, node) {
            VEC_EACH (held, &site->held)
                visit(context, site, held);
            if (handler)
                visit(context, site, &around);
        }
    }
}

static void add_pairs(void *context, const struct site *site, const struct lock_use *held)
{
    struct orders *orders = context;

    if (!counts(orders, held))
        return;
    uint64_t **set = &orders->under[class_number(orders->reach, held->class)];

    if (!*set)
        *set = ARENA_ARRAY(&orders->arena, uint64_t, orders->reach->words);
    site_may_take(orders->reach, site, *set);
}

static void find_suspects(struct orders *orders)
{
    size_t count = orders->reach->class_count;
    uint64_t **under = orders->under = ARENA_ARRAY(&orders->arena, uint64_t *, count);

    each_call_under_a_lock(orders->rule->survey, add_pairs, orders);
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

static uint64_t pair_key(lock_class held, lock_class taken)
{
    return hash_number(held, taken);
}

static enum distance distance_to(const struct lock_survey *survey, const struct site *site,
                                 lock_class class)
{
    const struct function *callee = site_callee(site);

    if (find_class(&site->taken, class))
        return IN_THE_CALL;
    if (callee)
        SITE_EACH (below, node_of(survey, callee))
            if (find_class(&below->taken, class))
                return IN_THE_CALLEE;
    return FURTHER_DOWN;
}

struct planner {
    struct orders *orders;
    enum distance distance;
    struct map counted; /* pairs with their roots */
    uint64_t *set;
};

static void plan_site(void *context, const struct site *site, const struct lock_use *held)
{
    struct planner *planner = context;
    struct orders *orders = planner->orders;
    const uint64_t *suspects = suspects_under(orders, held);
    uint32_t root = site->node->function->index;

    if (!suspects)
        return;
    memset(planner->set, 0, orders->reach->words * sizeof *planner->set);
    site_may_take(orders->reach, site, planner->set);
    for (size_t word = 0; word < orders->reach->words; word++) {
        for (uint64_t bits = suspects[word] & planner->set[word]; bits; bits &= bits - 1) {
            lock_class taken = orders->classes[word * 64 + (size_t)__builtin_ctzll(bits)];
            uint64_t key = pair_key(held->class, taken);

            if (distance_to(orders->rule->survey, site, taken) == planner->distance &&
                map_add(&planner->counted, hash_number(key, root)) &&
                map_entry(&orders->roots, key)->number++ < ROOTS_TRIED)
                VEC_PUSH_IN(&orders->arena, &orders->plans[root],
                            (struct pair){held->class, taken});
        }
    }
}

static void plan_walks(struct orders *orders)
{
    const struct lock_survey *survey = orders->rule->survey;
    struct planner planner = {.orders = orders,
                              .set = ARENA_ARRAY(&orders->arena, uint64_t, orders->reach->words)};

    orders->plans = ARENA_ARRAY(&orders->arena, pair_vec, survey->node_count);
    orders->classes = ARENA_ARRAY(&orders->arena, lock_class, orders->reach->class_count);
    MAP_EACH (entry, &orders->reach->numbers)
        orders->classes[class_number(orders->reach, entry->key)] = entry->key;
    for (; planner.distance < DISTANCE_COUNT; planner.distance++)
        each_call_under_a_lock(survey, plan_site, &planner);
    map_free(&planner.counted);
}

static struct pair *open_pair(const struct search *search, lock_class held, lock_class taken)
{
    VEC_EACH (pair, search->plan)
        if (pair->held == held && pair->taken == taken && !pair->is_found)
            return pair;
    return NULL;
}

static void record(struct walk *walk, const struct walk_call *call, const struct lock_use *held,
                   const struct lock_use *taken)
{
    struct search *search = walk->context;
    struct orders *orders = search->orders;
    struct witness witness = {walk->root, *held, *taken};

    struct pair *pair = open_pair(search, held->class, taken->class);

    if (!pair || !counts(orders, taken))
        return;
    pair->is_found = true;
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
    struct acquisition taken;

    if (!call->holds.count && !search->handler)
        return true;
    if (!walk_acquisition(walk, call, &taken))
        return call->site->handler != NULL;
    /* Inside a handler, such a call is a fault of another rule. */
    if (is_new_object(call) ||
        (call->site->handler && runs_only_in_handlers(walk->survey, walk->root)))
        return true;
    if (search->handler)
        record(walk, call, &search->handler_lock, &taken.use);
    VEC_EACH (hold, &call->holds)

        record(walk, call, hold->use, &taken.use);
    return true;
}

static bool wants(struct walk *walk, const struct walk_call *call, const struct node *callee)
{
    const struct search *search = walk->context;

    if (walk_chain(walk, call).count >= LONGEST_CHAIN)
        return false;
    VEC_EACH (pair, search->plan) {
        bool is_held = search->handler && pair->held == search->handler_lock.class;

        VEC_EACH (hold, &call->holds)
            is_held |= hold->use->class == pair->held;
        if (is_held && !pair->is_found && node_may_take(search->orders->reach, callee, pair->taken))
            return true;
    }
    return false;
}

static void check_root(void *context, struct lint_visit *visit)
{
    struct orders *orders = context;
    const struct lock_survey *survey = orders->rule->survey;
    const struct node *node = node_of(survey, visit->function->function);
    struct search search = {orders, handler_kind_of(survey, node),
                            .plan = &orders->plans[node->function->index]};
    struct walk walk = {survey, visit, &search, NULL, inspect, wants};

    if (search.handler)
        search.handler_lock = handler_lock(survey, search.handler, node);
    if (search.plan->count)
        walk_run(&walk);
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
static int64_t weight(const struct orders *orders, const struct witness *witness)
{
    if (witness->handler)
        return INT64_MAX;
    return map_find(&orders->roots, pair_key(witness->held.class, witness->taken.class))->number;
}

static void judge_pair(const struct orders *orders, const struct witness *first,
                       const struct witness *middle, const struct witness *end)
{
    bool first_is_rare = middle < end && weight(orders, first) <= weight(orders, middle);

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
    plan_walks(&orders);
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
    map_free(&orders.roots);
    arena_free(&orders.arena);
}
