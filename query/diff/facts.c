/* A lock goes by its class, since the name under which a caller took it may change. */
#include "query/diff/facts.h"

#include <string.h>

enum {
    LINE_NUMBER_DEPTH = 4 /* calls through which `__LINE__` is recognised */
};

struct site_pair {
    struct comparison *comparison;
    const struct function_pair *caller;
    const struct flow_call *old_call, *call;
    flow_fact_vec olds, news;
    struct arena *scratch;
};

static bool is_lock(const struct flow_fact *fact)
{
    return fact->type == FACT_LOCK2 || fact->type == FACT_HALF_LOCKED2;
}

static bool is_context(const struct flow_fact *fact)
{
    return fact->type >= FACT_PREEMPT_ADD;
}

static bool is_compared(const struct flow_fact *fact)
{
    return fact->type == FACT_PARAM_VALUE || fact->type == FACT_USER_DATA || is_context(fact) ||
           (is_lock(fact) && fact->lock_class);
}

/* Of two locks of one class, one that is always held comes first. */
static const struct flow_fact *counterpart(const flow_fact_vec *facts, const struct flow_fact *of)
{
    const char *class = is_lock(of) ? of->lock_class : NULL;

    VEC_EACH (fact, facts)
        if (class ? is_lock(fact) && fact->lock_class && strcmp(fact->lock_class, class) == 0
                  : fact->type == of->type && strcmp(fact->key, of->key) == 0)
            return fact;
    return NULL;
}

/* The row that counts the locks which are not listed: only the nearest are. */
static const struct flow_fact *rest_of_locks(const flow_fact_vec *facts)
{
    VEC_EACH (fact, facts)
        if (is_lock(fact) && !fact->lock_class)
            return fact;
    return NULL;
}

static long count_half_locked(const flow_fact_vec *facts)
{
    long count = 0;

    VEC_EACH (fact, facts)
        if (fact->type == FACT_HALF_LOCKED2)
            count += fact->lock_class ? 1 : strtol(fact->symbolic, NULL, 10);
    return count;
}

/* A lock that one version lists may be hidden in the other: behind one that is written the same, or
 * among the rest. There it is news only if this version has more such locks, and if it comes down
 * through a function that changed. */
static bool is_only_listed_in(const struct site_pair *site, bool is_new,
                              const struct flow_fact *lock)
{
    const struct comparison *comparison = site->comparison;
    const flow_fact_vec *own = is_new ? &site->news : &site->olds;
    const flow_fact_vec *other = is_new ? &site->olds : &site->news;
    const struct side *side = is_new ? &comparison->new : &comparison->old;

    VEC_EACH (fact, other)
        if (fact->type == FACT_HALF_LOCKED2 && strcmp(fact->key, lock->key) == 0)
            return true;
    if (!rest_of_locks(other))
        return false;
    if (count_half_locked(own) <= count_half_locked(other))
        return true;
    const flow_fact_vec traced =
        flow_facts(side->query->db, is_new ? site->call : site->old_call, true, site->scratch);
    const struct flow_fact *same = counterpart(&traced, lock);

    for (size_t i = 0; same && i < same->via.count; i++)
        if (map_find(&side->rewritten, (uint64_t)same->via.items[i].function_id))
            return false;
    return true;
}

/* Where a macro makes several calls of one function, their joined values have no names. */
static flow_fact_vec facts_of_each_site(struct db *db, const struct flow_call *call,
                                        struct arena *scratch)
{
    struct flow_call one = *call;
    flow_fact_vec all = {0};

    VEC_EACH (site, &call->sites) {
        one.sites.items = site;
        one.sites.count = 1;
        const flow_fact_vec facts = flow_facts(db, &one, false, scratch);

        VEC_EACH (fact, &facts)
            VEC_PUSH_IN(scratch, &all, *fact);
    }
    return all;
}

static bool passes_line_number(struct side *side, const struct flow_call *call, int param,
                               unsigned depth, struct arena *scratch)
{
    struct db *db = side->query->db;
    const flow_fact_vec facts = facts_of_each_site(db, call, scratch);

    VEC_EACH (fact, &facts) {
        if (fact->param != param)
            continue;
        if (fact->type == FACT_PARAM_VALUE && fact->symbolic && strstr(fact->symbolic, "__LINE__"))
            return true;
        if (fact->type != FACT_DATA_SOURCE || fact->value[0] != '$' || depth == LINE_NUMBER_DEPTH)
            continue;
        const flow_call_vec callers = flow_calls_to(db, call->place.function_id, scratch);

        if (callers.count &&
            passes_line_number(side, callers.items, (int)strtol(fact->value + 1, NULL, 10),
                               depth + 1, scratch))
            return true;
    }
    return false;
}

static bool is_literal(const struct flow_fact *fact)
{
    return fact->symbolic && fact->symbolic[0] == '"';
}

/* A message that was reworded is an edit, but no news about values. */
static bool has_other_value(const struct site_pair *site, const struct flow_fact *old,
                            const struct flow_fact *new)
{
    const struct flow_fact *known = new ? new : old;

    if (old && new && strcmp(old->value, new->value) == 0)
        return false;
    return !is_literal(known) && !(new && passes_line_number(&site->comparison->new, site->call,
                                                             new->param, 0, site->scratch));
}

static const char *fact_text(const struct flow_fact *fact, struct arena *arena)
{
    if (!fact)
        return NULL;
    if (is_lock(fact))
        return arena_printf(arena, "%s%s", fact->lock_class,
                            fact->type == FACT_LOCK2 ? "" : " on some paths");
    if (is_context(fact))
        return fact->type == FACT_PREEMPT_ADD ? "atomic context"
               : fact->type == FACT_RX_PATH   ? "the receive path"
                                              : "a task that is not running";
    return fact->symbolic ? arena_printf(arena, "%s (%s)", fact->value, fact->symbolic)
                          : arena_strdup(arena, fact->value);
}

/* Either may be NULL. */
static void compare_fact(const struct site_pair *site, const struct flow_fact *old,
                         const struct flow_fact *new)
{
    const struct flow_fact *known = new ? new : old;
    const struct flow_call *call = site->call;
    struct arena *arena = site->comparison->arena;

    if (is_lock(known) || is_context(known) ? old && new && old->type == new->type
                                            : !has_other_value(site, old, new))
        return;
    if (known->type == FACT_HALF_LOCKED2 && !(old && new) &&
        is_only_listed_in(site, new != NULL, known))
        return;
    const char *key = is_lock(known) ? known->lock_class : known->key;

    add_change(site->comparison,
               (struct change){CHANGE_FACT,
                               !old   ? ADDED
                               : !new ? REMOVED
                                      : CHANGED,
                               place_in_flow(site->comparison->new.query, &call->place),
                               arena_strdup(arena, call->callee), fact_text(old, arena),
                               fact_text(new, arena), .cause = site->caller->cause,
                               .function = arena_strdup(arena, call->place.function),
                               .written_as = arena_strdup(arena, call->written_as),
                               .fact = known->type, .key = *key ? arena_strdup(arena, key) : NULL,
                               .is_context = is_lock(known) || is_context(known)});
}

void diff_facts(struct comparison *comparison, const struct function_pair *pair,
                const struct flow_call *old, const struct flow_call *new, struct arena *scratch)
{
    const struct site_pair site = {comparison,
                                   pair,
                                   old,
                                   new,
                                   flow_facts(comparison->old.query->db, old, false, scratch),
                                   flow_facts(comparison->new.query->db, new, false, scratch),
                                   scratch};

    VEC_EACH (fact, &site.news)
        if (is_compared(fact) && counterpart(&site.news, fact) == fact)
            compare_fact(&site, counterpart(&site.olds, fact), fact);
    VEC_EACH (fact, &site.olds)
        if (is_compared(fact) && counterpart(&site.olds, fact) == fact &&
            !counterpart(&site.news, fact))
            compare_fact(&site, fact, NULL);
}

const char *diff_describe_context(struct side *side, const struct flow_call *call,
                                  struct arena *scratch)
{
    const flow_fact_vec facts = flow_facts(side->query->db, call, false, scratch);
    struct strbuf text = {0};

    VEC_EACH (fact, &facts)
        if (fact->type == FACT_PREEMPT_ADD ||
            (fact->type == FACT_LOCK2 && counterpart(&facts, fact) == fact))
            strbuf_printf(&text, "%s%s %s", text.length ? ", " : "", is_lock(fact) ? "under" : "in",
                          fact_text(fact, scratch));
    return text.length ? strbuf_finish(&text, side->arena) : NULL;
}
