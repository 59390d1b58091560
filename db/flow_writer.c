#include "db/flow_writer.h"

#include "base/hash.h"
#include "db/accesses.h"

#define BLOB_STATEMENTS(table)                                                                    \
    {"INSERT OR REPLACE INTO " table " VALUES (?, ?)", "DELETE FROM " table " WHERE body_id = ?", \
     "SELECT data FROM " table " WHERE body_id = ?", "SELECT body_id, data FROM " table}

static const struct {
    const char *put, *remove, *one, *all;
} BLOBS[BODY_TABLE_COUNT] = {
    [BODY_OUTLINE] = BLOB_STATEMENTS("flow_outline"),
    [BODY_MEMO] = BLOB_STATEMENTS("flow_memo"),
    [BODY_SUMMARY] = BLOB_STATEMENTS("flow_summary"),
    [BODY_ARGS] = BLOB_STATEMENTS("flow_args"),
    [BODY_FACTS] = BLOB_STATEMENTS("site_facts"),
    [BODY_INHERITED] = BLOB_STATEMENTS("inherited"),
    [BODY_ACCESSES] = BLOB_STATEMENTS("accesses"),
};

void flow_put_blob(struct db *db, enum body_table table, int64_t body_id, const void *bytes,
                   size_t length)
{
    if (length)
        db_run(db, BLOBS[table].put, "lb", body_id, bytes, length);
    else
        db_run(db, BLOBS[table].remove, "l", body_id);
}

struct db_rows *flow_blob_row(struct db *db, enum body_table table, int64_t body_id)
{
    return db_query(db, BLOBS[table].one, "l", body_id);
}

struct db_rows *flow_blob_rows(struct db *db, enum body_table table)
{
    return db_query(db, BLOBS[table].all, "");
}

int64_t flow_state(struct db *db, const char *name)
{
    return db_scalar(db, "SELECT hash FROM flow_state WHERE name = ?", "s", name);
}

void flow_set_state(struct db *db, const char *name, int64_t hash)
{
    db_run(db, "INSERT OR REPLACE INTO flow_state VALUES (?, ?)", "sl", name, hash);
}

void flow_forget_results(struct db *db, int64_t body_id)
{
    flow_put_blob(db, BODY_FACTS, body_id, NULL, 0);
    flow_put_blob(db, BODY_ARGS, body_id, NULL, 0);
    db_run(db, "DELETE FROM acquisition WHERE body_id = ?", "l", body_id);
    db_run(db, "DELETE FROM imprecise WHERE body_id = ?", "l", body_id);
}

void flow_forget_links(struct db *db, int64_t body_id)
{
    db_run(db, "DELETE FROM site_targets WHERE body_id = ?", "l", body_id);
    db_run(db, "DELETE FROM holding WHERE body_id = ?", "l", body_id);
    db_run(db, "DELETE FROM escaped WHERE body_id = ?", "l", body_id);
}

void flow_forget_body(struct db *db, int64_t body_id)
{
    flow_forget_results(db, body_id);
    flow_forget_links(db, body_id);
    db_run(db, "DELETE FROM site WHERE body_id = ?", "l", body_id);
    accesses_put(db, body_id, NULL, 0);
    for (enum body_table table = BODY_OUTLINE; table < BODY_ACCESSES; table++)
        flow_put_blob(db, table, body_id, NULL, 0);
}

void flow_add_site(struct db *db, int64_t body_id, const struct site_row *site)
{
    db_run(db, "INSERT INTO site VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "liiinnssi", body_id,
           site->number, site->pos.line, site->pos.column, site->callee, site->member,
           site->pointer, site->macro, site->is_plumbing);
}

void flow_add_targets(struct db *db, int64_t body_id, uint32_t site, const id_vec *functions,
                      enum edge_kind edge)
{
    int64_t set =
        hash_to_id(hash_bytes(0, functions->items, functions->count * sizeof *functions->items));

    if (!db_scalar(db, "SELECT 1 FROM target_set WHERE set_id = ? LIMIT 1", "l", set))
        VEC_EACH (function, functions)
            db_run(db, "INSERT OR IGNORE INTO target_set VALUES (?, ?)", "ll", set, *function);
    db_run(db, "INSERT OR IGNORE INTO site_targets VALUES (?, ?, ?, ?)", "lils", body_id, site, set,
           edge_kind_names[edge]);
}

void flow_drop_unused_targets(struct db *db)
{
    db_run(db, "DELETE FROM target_set WHERE set_id NOT IN (SELECT set_id FROM site_targets)", "");
}

void flow_add_holding(struct db *db, int64_t body_id, const struct holding_row *holding)
{
    db_run(db, "INSERT OR IGNORE INTO holding VALUES (?, ?, ?, ?, ?, ?, ?)", "liillli", body_id,
           holding->pos.line, holding->pos.column, holding->member, holding->function,
           holding->origin_body_id, holding->origin_line);
}

void flow_add_escape(struct db *db, int64_t body_id, struct ir_pos pos, symbol_id function,
                     symbol_id through)
{
    db_run(db, "INSERT OR IGNORE INTO escaped VALUES (?, ?, ?, ?, ?)", "liill", body_id, pos.line,
           pos.column, function, through);
}

void flow_add_acquisition(struct db *db, int64_t body_id, uint32_t site,
                          const struct flow_acquisition *lock)
{
    db_run(db, "INSERT OR IGNORE INTO acquisition VALUES (?, ?, ?, ?, ?, ?)", "lisssi", body_id,
           site, lock->key, lock->class, lock->kind, lock->is_try);
}

void flow_add_imprecise(struct db *db, int64_t body_id, const char *reason)
{
    db_run(db, "INSERT INTO imprecise VALUES (?, ?)", "ls", body_id, reason);
}

lock_order_row_vec flow_lock_order_rows(struct db *db, struct arena *arena)
{
    static const char ORDERS[] = "SELECT tree_id, held, taken, witness FROM lock_order";
    lock_order_row_vec orders = {0};

    for (struct db_rows *row = db_query(db, ORDERS, ""); db_next(row);) {
        struct lock_order_row order = {db_int(row, 0), db_copy(row, 1, arena),
                                       db_copy(row, 2, arena)};
        const void *witness = db_blob(row, 3, &order.witness_length);

        order.witness = arena_copy(arena, witness, order.witness_length);
        VEC_PUSH_IN(arena, &orders, order);
    }
    return orders;
}

void flow_put_lock_order(struct db *db, const struct lock_order_row *order)
{
    if (order->witness)
        db_run(db, "INSERT OR REPLACE INTO lock_order VALUES (?, ?, ?, ?)", "lssb", order->tree_id,
               order->held, order->taken, order->witness, order->witness_length);
    else
        db_run(db, "DELETE FROM lock_order WHERE tree_id = ? AND held = ? AND taken = ?", "lss",
               order->tree_id, order->held, order->taken);
}
