/* For the readers behind db/flow.h: one body's stored facts, decoded when they are first needed. */
#ifndef DB_BODY_FACTS_H
#define DB_BODY_FACTS_H

#include "db/stored_facts.h"

struct body_facts {
    int64_t body_id;
    struct arena *arena;
    bool is_loaded;
    VEC(struct site_facts) sites;
    struct inherited inherited;
    flow_place_vec *chains; /* one for each inherited circumstance; empty until asked for */
};

NEVER_NULL struct body_facts *body_facts_new(int64_t body_id, struct arena *arena);

struct inherited body_inherited(struct db *db, int64_t body_id, struct arena *arena);

/* Loads the body's facts. A site without any comes back empty. */
struct site_facts body_facts_at(struct db *db, struct body_facts *body, uint32_t site);

/* Steps to the same circumstance in the caller; false at the chain's start. */
bool step_up_chain(struct db *db, struct circumstance *link, struct arena *scratch);

/* The `via` of an inherited circumstance, in a body that is loaded. */
flow_place_vec body_facts_chain(struct db *db, struct body_facts *body, size_t index);
/* The same as flow_facts_in_brief() gives it. */
flow_place_vec body_facts_brief_chain(struct db *db, struct body_facts *body, size_t index);

/* Appends the place, unless its body is gone. */
void flow_add_place(struct db *db, struct body_line place, flow_place_vec *places,
                    struct arena *arena);

#endif
