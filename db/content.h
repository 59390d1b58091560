/* Bulk data, stored once however many files and trees have it: a file's text, or its IR. It is
 * named by its hash and cut into pieces that are compressed alone. Piece N has the id `id + N`. */
#ifndef DB_CONTENT_H
#define DB_CONTENT_H

#include "base/strbuf.h"
#include "base/vec.h"
#include "db/db.h"

struct piece {
    const void *bytes;
    size_t length;
};

/* Starts zeroed. The id is final once all pieces are added, and 0 if there are none. */
struct content {
    int64_t id;
    VEC(struct piece) pieces;
};

/* Needs no connection, so threads can share the work. */
void content_add_piece(struct content *content, const void *bytes, size_t length,
                       struct arena *arena);

/* Each store is undone by one release. */
void content_store(struct db *db, const struct content *content);
void content_release(struct db *db, int64_t id);

/* Replaces the contents of `out` with the piece in a column. Damage is a failure of `db`. */
void piece_expand(struct db *db, struct db_rows *row, int column, struct strbuf *out);

#endif
