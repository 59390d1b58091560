/* The rows of caller information at a call: its own facts, what its function inherits, and where
 * one position holds several calls, what is true of them all. */
#include <string.h>

#include "db/body_facts.h"
#include "db/enumerators.h"
#include "db/ranges.h"

/* A circumstance at one site. */
struct present {
    struct circumstance is;
    int inherited; /* its index, or -1 for the site's own */
};

typedef VEC(struct present) present_vec;

typedef flow_place_vec chain_reader(struct db *db, struct body_facts *body, size_t index);

struct reading {
    struct db *db;
    const struct flow_call *call;
    struct body_facts *body;
    chain_reader *read_chain; /* NULL for no `via` */
    struct arena *arena;
    flow_fact_vec facts;
};

static bool is_lock(const struct circumstance *circumstance)
{
    return circumstance->kind == HELD_ALWAYS || circumstance->kind == HELD_SOMETIMES;
}

static present_vec present_at(const struct reading *reading, const struct site_facts *site)
{
    const struct inherited *inherited = &reading->body->inherited;
    const struct circumstance_end *end = inherited->ends.items;
    size_t ends_left = inherited->ends.count;
    present_vec present = {0};

    VEC_EACH (own, &site->own)
        VEC_PUSH_IN(reading->arena, &present, (struct present){*own, -1});
    for (; ends_left && end->site < site->site; ends_left--)
        end++;
    for (uint32_t i = 0; i < inherited->circumstances.count; i++) {
        struct present next = {inherited->circumstances.items[i], (int)i};

        if (ends_left && end->site == site->site && end->index == i) {
            ends_left--;
            if (!(end++)->is_halved)
                continue;
            next.is.kind = HELD_SOMETIMES;
        }
        VEC_PUSH_IN(reading->arena, &present, next);
    }
    return present;
}

static struct flow_fact *find_fact(const flow_fact_vec *facts, enum fact_type type, int param,
                                   const char *key)
{
    VEC_EACH (fact, facts)
        if (fact->type == type && fact->param == param && strcmp(fact->key, key) == 0)
            return fact;
    return NULL;
}

static void add_row(struct reading *reading, enum fact_type type, const char *key,
                    const char *symbolic, const struct present *present)
{
    struct flow_fact fact = {type, -1, key, "", symbolic, present->is.is_assumed};

    if (find_fact(&reading->facts, type, -1, key))
        return;
    if (type == FACT_LOCK2 || type == FACT_HALF_LOCKED2)
        fact.lock_class = present->is.class;
    if (reading->read_chain && present->inherited >= 0) {
        fact.via = reading->read_chain(reading->db, reading->body, (size_t)present->inherited);
    } else if (reading->read_chain) {
        struct flow_place start = reading->call->place;

        start.line = present->is.start.line;
        start.column = 0;
        VEC_PUSH_IN(reading->arena, &fact.via, start);
    }
    VEC_PUSH_IN(reading->arena, &reading->facts, fact);
}

static void add_locks(struct reading *reading, const present_vec *present)
{
    VEC_EACH (lock, present)
        if (lock->is.kind == HELD_ALWAYS && !lock->is.is_hidden && *lock->is.key)
            add_row(reading, FACT_LOCK2, lock->is.key, NULL, lock);
    VEC_EACH (lock, present)
        if (lock->is.kind == HELD_SOMETIMES && !lock->is.is_hidden && *lock->is.key &&
            !find_fact(&reading->facts, FACT_LOCK2, -1, lock->is.key))
            add_row(reading, FACT_HALF_LOCKED2, lock->is.key, NULL, lock);
    if (reading->body->inherited.left_out) {
        const char *note = arena_printf(reading->arena, "%u more, taken further up",
                                        reading->body->inherited.left_out);

        VEC_PUSH_IN(reading->arena, &reading->facts,
                    (struct flow_fact){FACT_HALF_LOCKED2, -1, "...", "", note});
    }
    VEC_EACH (lock, present)
        if (lock->is.kind == HELD_ALWAYS && !lock->is.is_hidden &&
            starts_with(lock->is.class, "(struct "))
            add_row(reading, FACT_TYPE_LOCK, lock->is.class, NULL, lock);
}

static void add_contexts(struct reading *reading, const present_vec *present)
{
    const struct present *atomic = NULL;

    /* A lock with an address says more than the `irq` that was masked for it. */
    VEC_EACH (item, present)
        if (item->is.is_atomic &&
            (!atomic ||
             (is_lock(&item->is) && is_lock(&atomic->is) && !strchr(atomic->is.key, '&') &&
              strchr(item->is.key, '&') && item->is.kind == atomic->is.kind)))
            atomic = item;
    if (atomic) {
        struct present may = *atomic;

        may.is.is_assumed = false;
        add_row(reading, FACT_PREEMPT_ADD, "",
                is_lock(&may.is) ? arena_printf(reading->arena, "under %s", may.is.key)
                                 : may.is.key,
                &may);
    }
    VEC_EACH (item, present)
        if (item->is.kind == IN_SLEEPING_STATE)
            add_row(reading, FACT_TASK_NOT_RUNNING, "", NULL, item);
    VEC_EACH (item, present)
        if (item->is.kind == IN_RECEIVE_PATH)
            add_row(reading, FACT_RX_PATH, "", item->is.key, item);
}

static flow_fact_vec facts_at(struct reading reading, const struct site_facts *site)
{
    VEC_EACH (fact, &site->values)
        VEC_PUSH_IN(reading.arena, &reading.facts, *fact);
    if (site->is_reached) {
        present_vec present = present_at(&reading, site);

        add_locks(&reading, &present);
        add_contexts(&reading, &present);
    }
    return reading.facts;
}

static bool holds_if_anywhere(enum fact_type type)
{
    return type == FACT_USER_DATA || type == FACT_PEER_DATA || type == FACT_HALF_LOCKED2 ||
           type >= FACT_PREEMPT_ADD;
}

/* Adds to `joined` what is left of the facts in `one` when `other` may be the case instead. */
static void join_one_way(flow_fact_vec *joined, const flow_fact_vec *one,
                         const flow_fact_vec *other, struct arena *arena)
{
    VEC_EACH (fact, one) {
        const struct flow_fact *match = find_fact(other, fact->type, fact->param, fact->key);
        struct flow_fact kept = *fact;

        if (match && strcmp(match->value, fact->value) == 0) {
            kept.assumes_indexed_callers |= match->assumes_indexed_callers;
            if (fact->param >= 0 && fact->symbolic &&
                !(match->symbolic && strcmp(match->symbolic, fact->symbolic) == 0))
                kept.symbolic = NULL;
        } else if (match && (fact->type == FACT_PARAM_VALUE || fact->type == FACT_USER_DATA ||
                             fact->type == FACT_PEER_DATA)) {
            kept.value = ranges_union(fact->value, match->value, arena);
            kept.symbolic = NULL;
            kept.assumes_indexed_callers |= match->assumes_indexed_callers;
        } else if (fact->type == FACT_LOCK2) {
            kept.type = FACT_HALF_LOCKED2;
        } else if (!holds_if_anywhere(fact->type)) {
            continue;
        }
        if (kept.value && !find_fact(joined, kept.type, kept.param, kept.key))
            VEC_PUSH_IN(arena, joined, kept);
    }
}

static bool comes_after(const struct flow_fact *a, const struct flow_fact *b)
{
    return a->param != b->param ? (unsigned)a->param > (unsigned)b->param
                                : a->param < 0 && a->type > b->type;
}

static flow_fact_vec join(const flow_fact_vec *a, const flow_fact_vec *b, struct arena *arena)
{
    flow_fact_vec joined = {0};

    join_one_way(&joined, a, b, arena);
    join_one_way(&joined, b, a, arena);
    for (size_t i = 1; i < joined.count; i++)
        for (struct flow_fact *at = &joined.items[i]; at > joined.items && comes_after(at - 1, at);
             at--) {
            struct flow_fact later = at[-1];

            at[-1] = *at;
            *at = later;
        }
    return joined;
}

static flow_fact_vec read_facts(struct db *db, const struct flow_call *call,
                                chain_reader *read_chain, struct arena *arena)
{
    flow_fact_vec facts = {0};
    bool any_reached = false, is_first = true;

    VEC_EACH (key, &call->sites)
        any_reached |= body_facts_at(db, key->cache, key->number).is_reached;
    VEC_EACH (key, &call->sites) {
        const struct site_facts site = body_facts_at(db, key->cache, key->number);

        if (any_reached && !site.is_reached)
            continue;
        flow_fact_vec here =
            facts_at((struct reading){db, call, key->cache, read_chain, arena}, &site);
        facts = is_first ? here : join(&facts, &here, arena);
        is_first = false;
    }
    VEC_EACH (fact, &facts)
        if (fact->enumeration)
            fact->symbolic = enumerators_for(db, fact->enumeration, fact->value, arena);
    return facts;
}

flow_fact_vec flow_facts(struct db *db, const struct flow_call *call, bool with_via,
                         struct arena *arena)
{
    return read_facts(db, call, with_via ? body_facts_chain : NULL, arena);
}

flow_fact_vec flow_facts_in_brief(struct db *db, const struct flow_call *call, struct arena *arena)
{
    return read_facts(db, call, body_facts_brief_chain, arena);
}
