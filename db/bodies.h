/* Stored IR. */
#ifndef DB_BODIES_H
#define DB_BODIES_H

#include "base/map.h"
#include "base/vec.h"
#include "db/db.h"
#include "ir/ir.h"

/* The whole `binding` table, which is small. Free it with bindings_free(). */
struct bindings {
    struct map bound;
};

void bindings_load(struct db *db, struct bindings *bindings);
void bindings_free(struct bindings *bindings);

/* Decodes `body.ir` of the given file, with names bound as the linker would. Needs no
 * connection, so threads can share the work. */
struct ir_body *body_decode(const void *ir, size_t length, int64_t file_id,
                            const struct bindings *bindings, struct arena *arena,
                            struct error *err);

/* A row of `body`, decoded into `arena`. NULL if it is missing or damaged; `err` says which. */
struct ir_body *db_load_body(struct db *db, int64_t body_id, const struct bindings *bindings,
                             struct arena *arena, struct error *err);

struct body_row {
    int64_t id, file_id;
};

typedef VEC(struct body_row) body_row_vec;

/* Both by path. */
body_row_vec db_bodies_of(struct db *db, symbol_id symbol, struct arena *arena);
body_row_vec db_all_bodies(struct db *db, struct arena *arena);

/* NULL if the record has no layout. */
struct ir_layout *db_load_layout(struct db *db, symbol_id record, struct arena *arena);

#endif
