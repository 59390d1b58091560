/* Which classes of locks are waited for while others are held, each with its shortest witness. */
#include "analyzers/domains/inheritance.h"
#include "base/hash.h"

/* The calls between the two acquisitions. Without a bound, a deep chain gives a square of rows. */
enum {
    MAX_DISTANCE = 24
};

struct order {
    int64_t tree_id;
    const char *held, *taken;
    const struct function *function; /* that takes `taken` */
    uint32_t line;
    const struct arrival *reach; /* of `held`; NULL if that function takes it too, */
    uint32_t held_line;          /* here */
    bool is_stored;
};

struct ordering {
    struct inheritance *inheritance;
    struct map by_classes;
    VEC(struct order *) orders;
};

/* An order's key is this plus the hash of the class that is held. */
static uint64_t taken_key(int64_t tree_id, const char *taken)
{
    return hash_string((uint64_t)tree_id, taken);
}

static uint32_t depth_of(const struct order *order)
{
    return order->reach ? order->reach->depth : 0;
}

static void add_order(struct ordering *ordering, uint64_t key, struct order order)
{
    struct arena *arena = &ordering->inheritance->arena;
    struct map_entry *entry = map_entry(&ordering->by_classes, key);

    if (!entry->value) {
        entry->value = arena_copy(arena, &order, sizeof order);
        VEC_PUSH_IN(arena, &ordering->orders, entry->value);
    } else if (depth_of(&order) < depth_of(entry->value)) {
        *(struct order *)entry->value = order;
    }
}

/* Semaphores count credits, and the kinds from SRCU on make nobody wait. */
static bool takes_part(const struct lock *lock)
{
    return lock && lock->kind != LOCK_SEMAPHORE && lock->kind < LOCK_BIT;
}

static void add_orders(struct ordering *ordering, const struct function *function,
                       const struct site_locks *site, const struct named_lock *taken)
{
    const struct heir *heir = &ordering->inheritance->heirs[function->index];
    uint64_t key = taken_key(function->tree_id, taken->class);

    VEC_EACH (use, &site->held)
        if (takes_part(&use->lock->lock) && *use->lock->class)
            add_order(ordering, key + hash_string(0, use->lock->class),
                      (struct order){function->tree_id, use->lock->class, taken->class, function,
                                     site->line, .held_line = use->lock->lock.pos.line});
    VEC_EACH (reach, &heir->reaches) {
        const struct source *source = seed_of(*reach)->source;

        if ((*reach)->is_first && (*reach)->depth <= MAX_DISTANCE && takes_part(source->lock) &&
            *source->class && release_effect(heir, site, source, NULL) == STILL_HELD)
            add_order(ordering, key + source->class_hash,
                      (struct order){function->tree_id, source->class, taken->class, function,
                                     site->line, *reach});
    }
}

static void encode_witness(struct strbuf *out, const struct order *order)
{
    struct body_line steps[MAX_DISTANCE + 1] = {{order->function->body_id, order->line}};
    struct body_line start = {order->function->body_id, order->held_line};
    size_t count = 1;

    for (const struct arrival *reach = order->reach; reach; reach = reach->from) {
        start = (struct body_line){reach->edge->caller->body_id, seed_of(reach)->start_line};
        steps[count++] = (struct body_line){start.body_id, reach->edge->line};
    }
    strbuf_truncate(out, 0);
    body_line_encode(out, start);
    while (count)
        body_line_encode(out, steps[--count]);
}

static void store_changes(struct ordering *ordering)
{
    struct db *db = ordering->inheritance->program->db;
    const lock_order_row_vec stored = flow_lock_order_rows(db, &ordering->inheritance->arena);
    struct strbuf witness = {0};

    VEC_EACH (row, &stored) {
        struct order *order = map_get(&ordering->by_classes, taken_key(row->tree_id, row->taken) +
                                                                 hash_string(0, row->held));

        if (!order) {
            flow_put_lock_order(db, &(struct lock_order_row){row->tree_id, row->held, row->taken});
            continue;
        }
        encode_witness(&witness, order);
        order->is_stored = blob_equal((struct blob){row->witness, row->witness_length},
                                      (struct blob){witness.data, witness.length});
    }
    VEC_EACH (order, &ordering->orders)
        if (!(*order)->is_stored) {
            encode_witness(&witness, *order);
            flow_put_lock_order(db, &(struct lock_order_row){(*order)->tree_id, (*order)->held,
                                                             (*order)->taken, witness.data,
                                                             witness.length});
        }
    strbuf_free(&witness);
}

void store_lock_order(struct inheritance *inheritance)
{
    struct ordering ordering = {inheritance};

    VEC_EACH (function, &inheritance->program->functions)
        VEC_EACH (site, &inheritance->heirs[function->index].locks.sites)
            VEC_EACH (use, &site->acquired)
                if (function->is_used && takes_part(&use->lock->lock) && !use->lock->lock.is_try &&
                    *use->lock->class)
                    add_orders(&ordering, function, site, use->lock);
    store_changes(&ordering);
    map_free(&ordering.by_classes);
}
