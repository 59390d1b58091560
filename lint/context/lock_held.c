/* A lock that a function asserts, or that a call needs, is held.
 *
 * From each demand the search goes up through the callers that do not hold the lock. It fails at a
 * function that starts without the lock: a work item or another deferred callback, or any callback
 * if the lock is private to the indexed code. A function that only unseen code calls may be called
 * rightly. What the graph suggests is then walked, from the call that is to be reported. */
#include <string.h>

#include "base/hash.h"
#include "lint/context/call_set.h"
#include "lint/context/checkers.h"
#include "lint/context/steps.h"

enum {
    CALLERS_WALKED = 1 /* above the call to report, whose arguments may rule the demand out */
};

static const char DEFINING_FILES[] =
    "SELECT f.path FROM symbol AS s"
    "  JOIN def AS d ON d.symbol_id = s.id JOIN file AS f ON f.id = d.file_id"
    " WHERE s.name = ? AND d.kind IN ('struct', 'typedef', 'variable') AND f.origin = 'source'";

/* A way from `top`, which starts without the lock, to the demand, which ends the chain. */
struct suspicion {
    const struct lock_use *lock;
    const struct node *top;
    chain_vec chain;
    size_t blamed, walked_from;
    struct suspicion *next;
    bool is_confirmed;
};

/* A function that needs the lock, on the way up from one demand. */
struct needer {
    const struct node *node;
    const struct site *down; /* its call towards the demand */
    size_t below;            /* the needer that this call leads to */
    bool has_holding_caller;
};

struct demands {
    const struct lock_rule *rule;
    struct suspicion **suspicions; /* by the function that the walk starts in */
    VEC(struct needer) needers;
};

static bool always_holds(const struct site *site, lock_class class)
{
    uint32_t paths = 0;

    VEC_EACH (lock, &site->held)
        if (lock->class == class && !lock->is_release)
            paths += lock->paths;
    return paths && paths >= site->paths;
}

/* It asserts the lock before this call, or releases it without taking it: it counts on it. */
static bool counts_on_it(const struct site *site, lock_class class)
{
    for (const struct site *earlier = site->node->sites; earlier < site; earlier++)
        if (!earlier->handler && find_class(&earlier->asserted, class))
            return true;
    VEC_EACH (exit, &site->node->exits)
        VEC_EACH (lock, &exit->locks)
            if (lock->is_release && lock->class == class && !site->node->strays.count)
                return true;
    return false;
}

/* Also where the library that would show it is not indexed. */
static bool starts_with_lock(const struct lock_survey *survey, const struct node *node,
                             lock_class class)
{
    VEC_EACH (kind, &survey->handlers) {
        if (!kind->lock || class_named(survey, kind->lock, node) != class)
            continue;
        if (node_registration(node, kind->member))
            return true;
        SITE_EACH (site, node)
            if (site->handler == kind && site->relation == HANDLER_KEEPS && !site_callee(site))
                return true;
    }
    return false;
}

static bool is_private(const struct lock_rule *rule, const struct site *demand,
                       const struct lock_use *lock)
{
    const char *owner = arena_strndup(rule->lint->arena, lock->name, strcspn(lock->name, "."));
    bool is_hidden = demand->handler != NULL;

    for (struct db_rows *row = db_query(rule->lint->db, DEFINING_FILES, "s", owner); db_next(row);)
        is_hidden |= !name_matches(db_text(row, 0), &rule->public_paths);
    return is_hidden;
}

static const struct entry *deferred_entry(const struct node *node)
{
    VEC_EACH (entry, &node->function->entries)
        if (entry->context != CONTEXT_CALLER)
            return entry;
    return NULL;
}

/* Called only through a member, from where no lock is passed on or from outside the index. */
static bool is_callback(const struct lock_survey *survey, const struct node *node, lock_class class)
{
    VEC_EACH (edge, &node->function->callers) {
        const struct node *caller = node_of(survey, (*edge)->caller);

        if (site_passing(survey, *edge) || (*edge)->site >= caller->site_count ||
            find_class(&caller->sites[(*edge)->site].held, class))
            return false;
    }
    return node->registrations.count || node->function->entries.count ||
           strcmp(node->function->name, "main") == 0;
}

static bool takes_it_somewhere(const struct node *node, lock_class class)
{
    SITE_EACH (site, node)
        if (find_class(&site->taken, class))
            return true;
    return false;
}

/* The lowest call that stands out: its function has the lock elsewhere, or its callee has other
 * callers that hold it. Failing that, the lowest that is not an assertion. */
static void suspect(struct demands *demands, size_t top, const struct lock_use *lock)
{
    struct arena *arena = demands->rule->lint->arena;
    struct suspicion *suspicion = ARENA_NEW(arena, struct suspicion);
    bool stands_out = false;

    *suspicion = (struct suspicion){.lock = lock, .top = demands->needers.items[top].node};
    for (size_t at = top;; at = demands->needers.items[at].below) {
        const struct needer *needer = &demands->needers.items[at];

        if (takes_it_somewhere(needer->node, lock->class) ||
            (at && demands->needers.items[needer->below].has_holding_caller)) {
            suspicion->blamed = suspicion->chain.count;
            stands_out = true;
        } else if (!stands_out && (at || needer->down->handler)) {
            suspicion->blamed = suspicion->chain.count;
        }
        VEC_PUSH_IN(arena, &suspicion->chain, needer->down);
        if (!at)
            break;
    }
    suspicion->walked_from =
        suspicion->blamed > CALLERS_WALKED ? suspicion->blamed - CALLERS_WALKED : 0;
    struct suspicion **list =
        &demands->suspicions[suspicion->chain.items[suspicion->walked_from]->node->function->index];

    suspicion->next = *list;
    *list = suspicion;
}

static void add_callers(struct demands *demands, size_t index, lock_class class, struct map *seen)
{
    const struct lock_survey *survey = demands->rule->survey;

    VEC_EACH (edge, &demands->needers.items[index].node->function->callers) {
        const struct site *site = site_followed(survey, *edge);

        if (!site || site->handler || counts_on_it(site, class))
            continue;
        if (always_holds(site, class) || starts_with_lock(survey, site->node, class))
            demands->needers.items[index].has_holding_caller = true;
        else if (map_add(seen, (*edge)->caller->index))
            VEC_PUSH(&demands->needers, (struct needer){site->node, site, index});
    }
}

/* For a function that only unseen code calls. Whoever takes a lock is not called with it; and only
 * a consumer's own code, which is seen if its handler is, holds a handler's lock. */
static bool starts_without(const struct lock_survey *survey, const struct node *node,
                           const struct site *demand, const struct lock_use *lock)
{
    if (!demand->handler)
        return takes_it_somewhere(node, lock->class) && !node->exits.count;
    if (name_matches(node->function->name, &demand->handler->calls[HANDLER_NEEDS]))
        return false;
    NODE_EACH (other, survey)
        if (other->folder == node->folder && node_registration(other, demand->handler->member))
            return true;
    return false;
}

static void search_upwards(struct demands *demands, const struct site *demand,
                           const struct lock_use *lock)
{
    const struct lock_survey *survey = demands->rule->survey;
    struct map seen = {0};

    if (!lock->class || always_holds(demand, lock->class) ||
        starts_with_lock(survey, demand->node, lock->class))
        return;
    bool is_hidden = is_private(demands->rule, demand, lock);

    demands->needers.count = 0;
    VEC_PUSH(&demands->needers, (struct needer){demand->node, demand});
    map_add(&seen, demand->node->function->index);
    for (size_t i = 0; i < demands->needers.count; i++)
        add_callers(demands, i, lock->class, &seen);
    for (size_t i = 0; i < demands->needers.count; i++) {
        const struct node *node = demands->needers.items[i].node;

        if (deferred_entry(node) || (is_hidden && is_callback(survey, node, lock->class)) ||
            (!node->function->callers.count && starts_without(survey, node, demand, lock)))
            suspect(demands, i, lock);
    }
    map_free(&seen);
}

static bool holds_now(const struct walk *walk, const struct walk_call *call, lock_class class)
{
    uint32_t count;

    VEC_EACH (hold, &call->holds)
        if (hold->use->class == class)
            return true;
    for (const struct held_lock *held = path_locks(call->path, &count); count--; held++)
        if (!held->is_release &&
            lock_use_of(walk->survey, held->lock, walk->root, walk->visit->arena).class == class)
            return true;
    return false;
}

static bool inspect(struct walk *walk, const struct walk_call *call)
{
    if (call->site->handler && path_is_zero(call->path, call->event->args[0]) == ANSWER_YES)
        return true;
    for (struct suspicion *each = walk->context; each; each = each->next)
        if (call->site == VEC_LAST(&each->chain) &&
            call->root_site == each->chain.items[each->walked_from] &&
            !holds_now(walk, call, each->lock->class))
            each->is_confirmed = true;
    return false;
}

static bool wants(struct walk *walk, const struct walk_call *call, const struct node *callee)
{
    for (const struct suspicion *each = walk->context; each; each = each->next)
        for (size_t i = each->walked_from + 1; i < each->chain.count && !each->is_confirmed; i++)
            if (each->chain.items[i]->node == callee &&
                call->root_site == each->chain.items[each->walked_from])
                return true;
    return false;
}

static void report(const struct lock_rule *rule, const struct suspicion *suspicion,
                   struct arena *arena)
{
    struct draft draft = {rule->survey, arena, {.rule = rule->rule}};
    const struct site *blamed = suspicion->chain.items[suspicion->blamed];
    const struct site *demand = VEC_LAST(&suspicion->chain);
    const struct node *top = suspicion->top;
    const char *lock = suspicion->lock->name;

    if (deferred_entry(top))
        step_entered(&draft, top, deferred_entry(top));
    else if (top->registrations.count)
        step_registered(&draft, top, top->registrations.items, "and starts without the lock");
    step_calls(&draft, &suspicion->chain);
    if (suspicion->chain.count > 1)
        lint_add_step(&draft.finding, arena, site_place(rule->survey, demand), "'%s' needs '%s'",
                      site_name(demand), lock);
    draft.finding.place = site_place(rule->survey, blamed);
    draft.finding.message =
        arena_printf(arena, "'%s' needs '%s', which is not held here", site_name(blamed), lock);
    draft.finding.fault = hash_number(suspicion->lock->class, blamed->node->function->index);
    lint_report(rule->lint, &draft.finding);
}

static void confirm(void *context, struct lint_visit *visit)
{
    const struct demands *demands = context;
    struct suspicion *first = demands->suspicions[visit->function->function->index];
    struct walk walk = {demands->rule->survey, visit, first, NULL, inspect, wants};

    if (first)
        walk_run(&walk);
    for (const struct suspicion *each = first; each; each = each->next)
        if (each->is_confirmed)
            report(demands->rule, each, visit->arena);
}

void check_held(const struct lock_rule *rule)
{
    struct demands demands = {
        rule, ARENA_ARRAY(rule->lint->arena, struct suspicion *, rule->survey->node_count)};

    NODE_EACH (node, rule->survey)
        SITE_EACH (site, node)
            VEC_EACH (lock, &site->asserted)
                if (has_kind(rule->kinds, lock->kind))
                    search_upwards(&demands, site, lock);
    VEC_FREE(&demands.needers);
    lint_each_function(rule->lint, confirm, &demands);
}
