/* The analysis's own access to the tables of db/schema_flow.sql. Users read them by db/flow.h. */
#ifndef DB_FLOW_WRITER_H
#define DB_FLOW_WRITER_H

#include "db/flow.h"

/* The tables that hold one blob for each body. */
enum body_table {
    BODY_OUTLINE,
    BODY_MEMO,
    BODY_SUMMARY,
    BODY_ARGS,
    BODY_FACTS,
    BODY_INHERITED,
    BODY_ACCESSES, /* written by accesses_put() */
    BODY_TABLE_COUNT
};

/* A length of 0 removes the row. */
void flow_put_blob(struct db *db, enum body_table table, int64_t body_id, const void *bytes,
                   size_t length);
/* The blob, in column 0. */
struct db_rows *flow_blob_row(struct db *db, enum body_table table, int64_t body_id);
/* By id: the body's id and its blob. */
struct db_rows *flow_blob_rows(struct db *db, enum body_table table);

int64_t flow_state(struct db *db, const char *name);
void flow_set_state(struct db *db, const char *name, int64_t hash);

/* What a body's last run found; its targets, holdings and escapes; and all that is stored of it. */
void flow_forget_results(struct db *db, int64_t body_id);
void flow_forget_links(struct db *db, int64_t body_id);
void flow_forget_body(struct db *db, int64_t body_id);

/* Rows of the tables of these names, whose columns the schema explains. */
struct site_row {
    uint32_t number;
    struct ir_pos pos;
    symbol_id callee, member;
    const char *pointer, *macro;
    bool is_plumbing;
};

struct holding_row {
    struct ir_pos pos;
    symbol_id member, function;
    int64_t origin_body_id;
    uint32_t origin_line;
};

struct lock_order_row {
    int64_t tree_id;
    const char *held, *taken;
    const void *witness;
    size_t witness_length;
};

void flow_add_site(struct db *db, int64_t body_id, const struct site_row *site);
void flow_add_targets(struct db *db, int64_t body_id, uint32_t site, const id_vec *functions,
                      enum edge_kind edge);
void flow_drop_unused_targets(struct db *db);
void flow_add_holding(struct db *db, int64_t body_id, const struct holding_row *holding);
void flow_add_escape(struct db *db, int64_t body_id, struct ir_pos pos, symbol_id function,
                     symbol_id through);
/* Its place is not used. */
void flow_add_acquisition(struct db *db, int64_t body_id, uint32_t site,
                          const struct flow_acquisition *lock);
void flow_add_imprecise(struct db *db, int64_t body_id, const char *reason);

typedef VEC(struct lock_order_row) lock_order_row_vec;

lock_order_row_vec flow_lock_order_rows(struct db *db, struct arena *arena);
/* Without a witness, removes it. */
void flow_put_lock_order(struct db *db, const struct lock_order_row *order);

#endif
