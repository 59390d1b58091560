/* Classes of locks are taken in one order only: the pairs (held, taken) form no cycle.
 *
 * The graph gives every pair that might occur, and those that might lie on a cycle are confirmed. A
 * cycle is reported once, at its rarest pair, since the code that goes against the habit is the
 * code to mend. */
#include <string.h>

#include "base/hash.h"
#include "lint/checks/lock_rule.h"

/* One way in which `taken` is waited for under `held`. */
struct nesting {
    struct lock_use held, taken;
    const struct handler_kind *handler; /* if `held` is the lock that the root runs under */
    call_chain chain;
    struct doubt doubt;
    VEC(lock_class) gates;        /* the other exclusive locks that the root holds */
    int64_t habit;                /* how many roots have the pair */
    const struct nesting *before; /* on the cycle that is being looked for */
};

typedef VEC(struct nesting) nesting_vec;
typedef VEC(struct nesting *) nesting_list;

struct orders {
    const struct lock_rule *rule;
    struct lock_reach reach;
    class_set *candidates; /* by held class: those under it that might lead back to it */
    nesting_vec *by_root;
    nesting_list *by_held;
    struct map blamed; /* by pair_key() */
};

struct search {
    const struct orders *orders;
    const struct handler_kind *handler;
    struct lock_use handler_lock;
    struct map open; /* by held class: the candidates that this root has not shown yet */
};

static bool counts(const struct orders *orders, const struct lock_use *lock)
{
    return !lock->is_release && !lock->is_wrapped &&
           !is_nested_somewhere(orders->rule, lock->class) &&
           has_kind(orders->rule->kinds, lock->kind) &&
           class_number(&orders->reach, lock->class) < orders->reach.class_count;
}

static uint64_t pair_key(const struct nesting *nesting)
{
    return hash_number(nesting->held.class, nesting->taken.class);
}

static struct search search_in(const struct orders *orders, const struct function_record *root)
{
    const struct handler_kind *kind = handler_kind_of(orders->rule->reading, root);

    return kind && kind->lock ? (struct search){orders, kind, handler_lock(kind, root->function)}
                              : (struct search){orders};
}

static class_set new_set(const struct orders *orders, struct arena *arena)
{
    return ARENA_ARRAY(arena, uint64_t, orders->reach.words);
}

static void add_pairs(struct orders *orders, const struct call_record *call,
                      const struct lock_use *held)
{
    if (!counts(orders, held))
        return;
    class_set *set = &orders->candidates[class_number(&orders->reach, held->class)];

    if (!*set)
        *set = new_set(orders, &orders->reach.arena);
    add_classes_below(&orders->reach, call, *set);
}

static void find_candidates(struct orders *orders)
{
    size_t count = orders->reach.class_count;
    class_set *under = orders->candidates = ARENA_ARRAY(&orders->reach.arena, class_set, count);
    class_set *closure = ARENA_ARRAY(&orders->reach.arena, class_set, count);

    RECORD_EACH (record, orders->rule->reading) {
        const struct search search = search_in(orders, record);

        VEC_EACH (call, &record->calls) {
            VEC_EACH (held, &call->held)
                add_pairs(orders, call, held);
            add_pairs(orders, call, &search.handler_lock);
        }
    }
    for (size_t held = 0; held < count; held++)
        if (under[held])
            closure[held] =
                arena_copy(&orders->reach.arena, under[held], orders->reach.words * sizeof **under);
    for (size_t middle = 0; middle < count; middle++)
        for (size_t held = 0; closure[middle] && held < count; held++)
            if (class_set_has(closure[held], middle))
                class_set_join(&orders->reach, closure[held], closure[middle]);
    for (size_t held = 0; held < count; held++)
        for (size_t taken = 0; under[held] && taken < count; taken++)
            if (taken == held || !class_set_has(closure[taken], held))
                class_set_remove(under[held], taken);
}

static class_set open_under(struct search *search, const struct lock_use *held, struct arena *arena)
{
    const struct orders *orders = search->orders;
    const uint64_t *candidates =
        counts(orders, held) ? orders->candidates[class_number(&orders->reach, held->class)] : NULL;

    if (candidates && map_add(&search->open, held->class))
        map_put(&search->open, held->class,
                arena_copy(arena, candidates, orders->reach.words * sizeof *candidates));
    return candidates ? map_get(&search->open, held->class) : NULL;
}

static void note_nesting(struct question *question, const struct link *link,
                         const struct lock_use *held)
{
    struct search *search = question->context;
    const struct orders *orders = search->orders;
    const struct lock_use *taken = &link->awaited;
    class_set open = open_under(search, held, worker_scratch(question->worker));
    struct arena *arena = worker_kept(question->worker);

    if (!counts(orders, taken) || !class_set_has(open, class_number(&orders->reach, taken->class)))
        return;
    struct nesting nesting = {*held, *taken, held == &search->handler_lock ? search->handler : NULL,
                              chain_of(link, arena), link->doubt};

    class_set_remove(open, class_number(&orders->reach, taken->class));
    VEC_EACH (hold, &link->holds)
        if (hold != held && !hold->is_shared && hold->place.root != PLACE_PARAM &&
            counts(orders, hold))
            VEC_PUSH_IN(arena, &nesting.gates, hold->class);
    VEC_PUSH_IN(arena, &orders->by_root[question->root->function->index], nesting);
}

static enum link_verdict inspect(struct question *question, const struct link *link)
{
    struct search *search = question->context;

    if (!link->state->waits)
        return link->call->handler ? LINK_ENDS : LINK_GOES_ON;
    /* No handler runs on an object that has only just been made; and inside a handler, such a call
     * is a fault of another rule. */
    if (link->call->handler &&
        (link->state->has_new_object || is_only_below(question->reading, question->root, NULL)))
        return LINK_ENDS;
    note_nesting(question, link, &search->handler_lock);
    VEC_EACH (hold, &link->holds)
        if (is_rightly_held(search->orders->rule->balance, link, hold))
            note_nesting(question, link, hold);
    return LINK_ENDS;
}

static bool has_open_pair(struct search *search, const lock_use_vec *holds, const uint64_t *below,
                          struct arena *arena)
{
    for (size_t i = 0; below && i <= holds->count; i++) {
        const uint64_t *open =
            open_under(search, i < holds->count ? &holds->items[i] : &search->handler_lock, arena);

        for (size_t word = 0; open && word < search->orders->reach.words; word++)
            if (open[word] & below[word])
                return true;
    }
    return false;
}

static bool wants(struct question *question, const struct link *link,
                  const struct function_record *callee)
{
    struct search *search = question->context;

    return takes_given_lock(callee) ||
           has_open_pair(search, &link->holds, search->orders->reach.sets[callee->function->index],
                         worker_scratch(question->worker));
}

static void check_root(void *context, const struct function_record *root, struct worker *worker)
{
    const struct orders *orders = context;
    struct search search = search_in(orders, root);
    bool is_root = false;

    VEC_EACH (call, &root->calls) {
        if (is_root || (!call->held.count && !search.handler))
            continue;
        class_set below = new_set(orders, worker_scratch(worker));

        add_classes_below(&orders->reach, call, below);
        is_root = has_open_pair(&search, &call->held, below, worker_scratch(worker));
    }
    if (is_root)
        lint_confirm(orders->rule->lint,
                     &(struct question){orders->rule->reading, root, worker, &search, inspect,
                                        wants, .follows_doubts = orders->reach.follows_doubts});
    map_free(&search.open);
}

static bool share_a_gate(const struct nesting *a, const struct nesting *b)
{
    VEC_EACH (gate, &a->gates)
        VEC_EACH (other, &b->gates)
            if (*gate == *other)
                return true;
    return false;
}

/* Readers of a rwlock never wait for one another; those of a semaphore do, behind a writer. */
static bool can_wait_for(const struct nesting *waiter, const struct nesting *holder)
{
    return !(waiter->taken.is_shared && holder->held.is_shared && holder->held.kind == LOCK_RWLOCK);
}

/* Whether a thread can be in `next` while others are in `last` and all before it. */
static bool can_follow(const struct nesting *last, const struct nesting *next)
{
    if (!can_wait_for(last, next))
        return false;
    for (const struct nesting *other = last; other; other = other->before)
        if (share_a_gate(other, next))
            return false;
    return true;
}

static bool is_all_reading(const struct nesting *last)
{
    for (; last; last = last->before)
        if (!last->held.is_shared || !last->taken.is_shared)
            return false;
    return true;
}

/* The end of a shortest cycle that starts with `first`, and is no more doubtful; or NULL. */
static const struct nesting *close_cycle(const struct orders *orders, struct nesting *first,
                                         bool may_be_long)
{
    const struct nesting *end = NULL;
    nesting_list queue = {0};
    struct map seen = {0};

    first->before = NULL;
    map_add(&seen, first->taken.class);
    VEC_PUSH(&queue, first);
    for (size_t i = 0; i < queue.count && !end; i++) {
        VEC_EACH (each,
                  &orders->by_held[class_number(&orders->reach, queue.items[i]->taken.class)]) {
            struct nesting *next = *each;

            if (end || (next->doubt.is_grave && !first->doubt.is_grave) ||
                map_find(&orders->blamed, pair_key(next)) || !can_follow(queue.items[i], next))
                continue;
            next->before = queue.items[i];
            if (next->taken.class == first->held.class)
                end = can_wait_for(next, first) && !is_all_reading(next) ? next : NULL;
            else if (may_be_long && map_add(&seen, next->taken.class))
                VEC_PUSH(&queue, next);
        }
    }
    VEC_FREE(&queue);
    map_free(&seen);
    return end;
}

static void add_steps(struct draft *draft, const struct nesting *nesting)
{
    const struct function_record *root = nesting->chain.items[0]->caller;

    if (nesting->before)
        add_steps(draft, nesting->before);
    size_t first = draft->finding.steps.count;

    if (nesting->handler)
        step_registered(draft, root, registration_in(root, nesting->handler->member),
                        arena_printf(draft->arena, "and runs under '%s'", nesting->held.text));
    else
        step_taken(draft, root, &nesting->held);
    step_calls(draft, &nesting->chain);
    step_at(draft, call_place(VEC_LAST(&nesting->chain)), "'%s' takes '%s'",
            VEC_LAST(&nesting->chain)->name, nesting->taken.text);
    if (nesting->before)
        draft->finding.steps.items[first].text = arena_printf(
            draft->arena, "%s, %s", nesting->before->before ? "and" : "in the other order",
            draft->finding.steps.items[first].text);
    doubt_add(&draft->finding.doubt, nesting->doubt);
}

static void report(const struct lock_rule *rule, const struct nesting *rare,
                   const struct nesting *end)
{
    struct draft draft = {rule->lint->arena, {rule->rule}};
    const char *other = arena_printf(draft.arena, "'%s' takes them the other way round",
                                     end->chain.items[0]->caller->function->written_name);
    const char *held = rare->held.name, *taken = rare->taken.name;

    add_steps(&draft, end);
    draft.finding.place = call_place(call_to_mend(rule->reading, &rare->chain));
    if (end->before != rare) {
        other = arena_printf(draft.arena, "'%s'", held);
        for (const struct nesting *nesting = end; nesting != rare; nesting = nesting->before)
            other = arena_printf(draft.arena, "%s under '%s'%s", other, nesting->held.name,
                                 nesting->before == rare ? "" : ", that");
        other = arena_printf(draft.arena, "other code takes %s", other);
    }
    draft.finding.message =
        arena_printf(draft.arena, "'%s' is taken under '%s', but %s", taken, held, other);
    lint_report(rule->lint, &draft.finding);
}

/* The believed before the doubted, the rare before the usual, the short before the long. The
 * number of a class depends on its tree, and would move a finding that a baseline holds. */
static int compare_nestings(const void *left, const void *right)
{
    const struct nesting *a = *(struct nesting *const *)left, *b = *(struct nesting *const *)right;
    int order = COMPARE(a->doubt.is_grave, b->doubt.is_grave);

    order = order ? order : COMPARE(a->habit, b->habit);
    order = order ? order : COMPARE(hash_string(0, a->held.name), hash_string(0, b->held.name));
    order = order ? order : COMPARE(a->chain.count, b->chain.count);
    order = order ? order
                  : COMPARE(a->chain.items[0]->caller->function->index,
                            b->chain.items[0]->caller->function->index);
    return order ? order : COMPARE(a, b);
}

static void report_cycles(struct orders *orders, const nesting_list *all, bool may_be_long)
{
    VEC_EACH (nesting, all) {
        const struct nesting *end = map_find(&orders->blamed, pair_key(*nesting))
                                        ? NULL
                                        : close_cycle(orders, *nesting, may_be_long);

        if (!end)
            continue;
        map_add(&orders->blamed, pair_key(*nesting));
        report(orders->rule, *nesting, end);
    }
}

static void find_cycles(struct orders *orders)
{
    struct arena *arena = &orders->reach.arena;
    nesting_list all = {0};
    struct map habits = {0};

    RECORD_EACH (record, orders->rule->reading)
        VEC_EACH (nesting, &orders->by_root[record->function->index]) {
            VEC_PUSH_IN(arena, &all, nesting);
            /* A handler cannot help running under its lock, so another pair is the one to mend. */
            map_entry(&habits, pair_key(nesting))->number +=
                nesting->handler ? INT32_MAX : !nesting->doubt.is_grave;
        }
    VEC_EACH (nesting, &all)
        (*nesting)->habit = map_find(&habits, pair_key(*nesting))->number;
    VEC_SORT(&all, compare_nestings);
    orders->by_held = ARENA_ARRAY(arena, nesting_list, orders->reach.class_count);
    VEC_EACH (nesting, &all)
        VEC_PUSH_IN(arena, &orders->by_held[class_number(&orders->reach, (*nesting)->held.class)],
                    *nesting);
    /* Mending two locks' order may break a longer cycle too. */
    report_cycles(orders, &all, false);
    report_cycles(orders, &all, true);
    map_free(&habits);
}

void check_order(const struct lock_rule *rule)
{
    struct orders orders = {rule, {rule->reading, rule->rule->shows_notes}};

    lock_reach_make(&orders.reach);
    find_candidates(&orders);
    orders.by_root = ARENA_ARRAY(&orders.reach.arena, nesting_vec,
                                 program_functions(rule->reading->program)->count);
    reading_each(rule->reading, check_root, &orders);
    find_cycles(&orders);
    map_free(&orders.blamed);
    lock_reach_free(&orders.reach);
}
