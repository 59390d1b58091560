/* Reading stored IR. It holds keys, and is decoded with the ids of its file's tree and with names
 * bound as the linker would. */
#ifndef DB_BODIES_H
#define DB_BODIES_H

#include <pthread.h>

#include "base/vec.h"
#include "db/db.h"
#include "ir/ir.h"

struct body_row {
    int64_t id, file_id;
};

typedef VEC(struct body_row) body_row_vec;

/* Both by path. */
body_row_vec db_bodies_of(struct db *db, symbol_id symbol, struct arena *arena);
body_row_vec db_all_bodies(struct db *db, struct arena *arena);

/* Keeps the bindings, and up to 48 MB of the IR that was read last. */
struct ir_reader;

/* Threads can share a reader if `db_lock` is the mutex under which they use the connection; else
 * it is NULL. It is held to fetch a row, not to expand or decode it. */
struct ir_reader *ir_reader_open(struct db *db, pthread_mutex_t *db_lock);
/* From now on, a test of a verb's pointer beside a call through it finds the verb. A wrapper that
 * refuses to destroy without the library cannot have been given an object. */
void ir_assume_loaded(struct ir_reader *reader);
void ir_reader_close(struct ir_reader *reader);

/* A row of `body`, decoded into `arena`. NULL if it is missing or damaged; `err` says which. */
struct ir_body *ir_read_body(struct ir_reader *reader, int64_t body_id, struct arena *arena,
                             struct error *err);
/* The record as `file_id` defines it, or as any file does if that is 0. NULL if none does. */
struct ir_layout *ir_read_layout(struct ir_reader *reader, symbol_id record, int64_t file_id,
                                 struct arena *arena);

/* Changes when what an external name means in the file does (see the `binding` table); or 0. */
uint64_t ir_bindings_hash(const struct ir_reader *reader, int64_t file_id);

#endif
