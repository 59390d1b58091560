/* Stored IR for questions: each body is decoded once, into the session's arena. */
#ifndef QUERY_BODIES_H
#define QUERY_BODIES_H

#include "db/bodies.h"
#include "query/symbols.h"

struct placed_body {
    const struct ir_body *ir;
    const struct query_file *file;
    const struct symbol *symbol;
    int64_t id;
};

typedef VEC(const struct placed_body *) placed_body_vec;

struct bodies {
    struct query *query;
    struct ir_reader *reader;
    struct map by_id;
    bool has_failed;
    struct error failure;
};

struct bodies bodies_open(struct query *query);
/* False if one of them was damaged; it was left out of the lists. */
bool bodies_close(struct bodies *bodies, struct error *err);

/* Of a function or a static object; none for NULL. */
placed_body_vec bodies_of(struct bodies *bodies, const struct symbol *symbol);
/* The static initializers that hold a place. */
placed_body_vec tables_around(struct bodies *bodies, const struct place *place);
/* Those that can touch a member or a variable, static tables included; by place. */
placed_body_vec bodies_touching(struct bodies *bodies, const struct symbol *symbol);

#endif
