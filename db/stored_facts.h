/* The stored form of caller information: the tables `site_facts`, `inherited` and `lock_order`.
 * The analysis writes it and db/flow.h reads it. Strings that are read point into the bytes. */
#ifndef DB_STORED_FACTS_H
#define DB_STORED_FACTS_H

#include "base/bytes.h"
#include "db/flow.h"

/* A line of a body. */
struct body_line {
    int64_t body_id;
    uint32_t line;
};

/* These numbers are stored. */
enum circumstance_kind {
    HELD_ALWAYS,
    HELD_SOMETIMES,
    IN_ATOMIC_CONTEXT,
    IN_SLEEPING_STATE,
    IN_RECEIVE_PATH,
    CIRCUMSTANCE_KIND_COUNT
};

/* A lock that is held, or a context that code runs in. */
struct circumstance {
    enum circumstance_kind kind;
    const char *key;   /* the lock as written; for a context, how it was entered */
    const char *class; /* of a lock: `(struct conn)->mutex`, or else its key */
    bool is_atomic, is_assumed;
    bool is_hidden; /* kept only as a link of a callee's chain, or for its atomicity */

    /* For a site's own, only `start.line` is set. An inherited one comes through `via`, a call or
     * a registration. If `continues`, that body inherits it too, with the id `via_id`; otherwise it
     * began at `start`, unless that is empty. */
    uint32_t id, via_id;
    struct body_line via, start;
    bool continues;
};

typedef VEC(struct circumstance) circumstance_vec;

/* An inherited circumstance that does not hold at a site, or if `is_halved`, not on every path. */
struct circumstance_end {
    uint32_t site, index;
    bool is_halved;
};

struct inherited {
    circumstance_vec circumstances;
    VEC(struct circumstance_end) ends; /* by site */
    uint32_t left_out;                 /* locks held on some paths, beyond those listed */
};

void inherited_encode(struct strbuf *out, const struct inherited *inherited);
struct inherited inherited_decode(const void *bytes, size_t length, struct arena *arena);

struct site_facts {
    uint32_t site;
    bool is_reached;
    flow_fact_vec values;
    circumstance_vec own;
};

/* A row of `site_facts` is these, one after the other by site, compressed. */
void site_facts_encode(struct strbuf *out, const struct site_facts *facts);
void site_facts_decode(struct reader *in, struct site_facts *out, struct arena *arena);

/* A witness of `lock_order` is a series of these. */
void body_line_encode(struct strbuf *out, struct body_line place);
struct body_line body_line_decode(struct reader *in);

#endif
