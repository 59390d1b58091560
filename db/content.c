#include "db/content.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "db/keys.h"

static const char ADD_USER[] = "INSERT INTO content VALUES (?, ?, 1)"
                               " ON CONFLICT DO UPDATE SET users = users + 1 RETURNING users";
static const char DROP_USER[] = "UPDATE content SET users = users - 1 WHERE id = ?";
static const char DELETE_UNUSED[] =
    "DELETE FROM content WHERE id = ? AND users = 0 RETURNING pieces";
static const char INSERT_PIECE[] = "INSERT INTO piece VALUES (?, ?)";
static const char DELETE_PIECES[] = "DELETE FROM piece WHERE id >= ?1 AND id < ?1 + ?2";

void content_add_piece(struct content *content, const void *bytes, size_t length,
                       struct arena *arena)
{
    struct strbuf packed = {0};
    bytes_compress(bytes, length, &packed);
    struct piece piece = {.length = packed.length};
    piece.bytes = strbuf_finish(&packed, arena);
    VEC_PUSH_IN(arena, &content->pieces, piece);
    content->id = key_of_hash(hash_bytes(content->id, bytes, length));
}

void content_store(struct db *db, const struct content *content)
{
    int64_t id = content->id;
    if (id && db_scalar(db, ADD_USER, "ll", id, (int64_t)content->pieces.count) == 1)
        VEC_EACH (piece, &content->pieces)
            db_run(db, INSERT_PIECE, "lb", id++, piece->bytes, piece->length);
}

void content_release(struct db *db, int64_t id)
{
    db_run(db, DROP_USER, "l", id);
    db_run(db, DELETE_PIECES, "ll", id, db_scalar(db, DELETE_UNUSED, "l", id));
}

void piece_expand(struct db *db, struct db_rows *row, int column, struct strbuf *out)
{
    size_t length;
    const void *bytes = db_blob(row, column, &length);
    if (!bytes_expand(bytes, length, out))
        db_note_damage(db);
}
