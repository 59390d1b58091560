/* Pairs of lock classes of which one is taken inside the other in only one version. */
#include <string.h>

#include "query/diff/comparison.h"

static const char ORDERS[] = "SELECT held, taken FROM lock_order WHERE tree_id = ?";

/* A class holds no newline. */
static const char *order_key(struct arena *arena, const char *held, const char *taken)
{
    return arena_printf(arena, "%s\n%s", held, taken);
}

static struct strmap load_orders(struct side *side)
{
    struct strmap orders = {0};

    for (struct db_rows *row = db_query(side->query->db, ORDERS, "l", side->tree->id);
         db_next(row);)
        strmap_add(&orders, order_key(side->arena, db_text(row, 0), db_text(row, 1)));
    return orders;
}

static const char *describe_witness(const flow_place_vec *witness, struct arena *arena)
{
    struct strbuf chain = {0};

    VEC_EACH (step, witness)
        if (step == witness->items || step[-1].function_id != step->function_id)
            strbuf_printf(&chain, "%s%s", chain.length ? " > " : "", step->function);
    return strbuf_finish(&chain, arena);
}

/* Its place is the first step in a function that was edited, else where the inner lock is taken. */
static void add_order(struct comparison *comparison, enum change_way way,
                      const struct flow_lock_order *order, bool is_inversion)
{
    struct side *side = way == ADDED ? &comparison->new : &comparison->old;
    const struct flow_place *step = &VEC_LAST(&order->witness);
    const char *text = arena_printf(comparison->arena, "%s then %s", order->held, order->taken);

    for (size_t i = order->witness.count; way == ADDED && i--;) {
        const struct function_pair *pair =
            map_get(&comparison->changed, (uint64_t)order->witness.items[i].function_id);

        if (pair && pair->is_edited)
            step = &order->witness.items[i];
    }
    add_change(comparison,
               (struct change){CHANGE_LOCK_ORDER, way, place_in_flow(side->query, step),
                               order->taken, way == ADDED ? NULL : text, way == ADDED ? text : NULL,
                               .detail = describe_witness(&order->witness, comparison->arena),
                               .function = step->function, .key = order->held,
                               .is_inversion = is_inversion});
}

static void add_orders(struct comparison *comparison, enum change_way way, const struct strmap *own,
                       const struct strmap *other)
{
    struct side *side = way == ADDED ? &comparison->new : &comparison->old;
    struct arena *arena = comparison->arena;

    STRMAP_EACH (entry, own) {
        if (strmap_find(other, entry->key))
            continue;
        const char *taken = strchr(entry->key, '\n') + 1;
        const char *held = arena_strndup(arena, entry->key, (size_t)(taken - 1 - entry->key));
        const struct flow_lock_order order =
            flow_lock_order_of(side->query->db, side->tree->id, held, taken, arena);

        if (order.witness.count)
            add_order(comparison, way, &order,
                      strcmp(held, taken) != 0 && strmap_find(own, order_key(arena, taken, held)));
    }
}

void diff_lock_orders(struct comparison *comparison)
{
    struct strmap olds = load_orders(&comparison->old), news = load_orders(&comparison->new);

    add_orders(comparison, REMOVED, &olds, &news);
    add_orders(comparison, ADDED, &news, &olds);
    strmap_free(&olds);
    strmap_free(&news);
}
