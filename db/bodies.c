/* A piece holds the IR of neighbouring functions, so expanded pieces are kept, and the oldest are
 * dropped. Their lock is never held together with the connection's. */
#include "db/bodies.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "db/keys.h"
#include "db/loaded_calls.h"
#include "ir/codec.h"

enum {
    KEPT_BYTES = 48 << 20
};

static const char BODIES_OF[] = "SELECT b.id, b.file_id"
                                "  FROM body AS b JOIN file AS f ON f.id = b.file_id"
                                " WHERE b.symbol_id = ?"
                                " ORDER BY f.path, b.id";
static const char ALL_BODIES[] = "SELECT b.id, b.file_id"
                                 "  FROM tree AS t CROSS JOIN file AS f ON f.tree_id = t.id"
                                 " CROSS JOIN body AS b ON b.file_id = f.id"
                                 " ORDER BY t.name, f.path";

#define SLICE_COLUMNS "file_id, piece_id, start, length"
static const char BODY[] = "SELECT " SLICE_COLUMNS " FROM body WHERE id = ?1 AND ?2 = 0";
static const char LAYOUT[] =
    "SELECT " SLICE_COLUMNS " FROM layout WHERE symbol_id = ?1 AND ?2 IN (0, file_id) LIMIT 1";
static const char TREE_OF_FILE[] = "SELECT tree_id FROM file WHERE id = ?";
static const char FILES_OF_TREE[] = "SELECT id FROM file WHERE tree_id = ?";
static const char PIECE[] = "SELECT bytes FROM piece WHERE id = ?";
static const char BINDINGS[] = "SELECT file_id, from_id, to_id FROM binding ORDER BY 1, 2";
static const char FILES_OF_MODULES[] =
    "SELECT f.id, t.id FROM tree AS t CROSS JOIN file AS f ON f.tree_id = t.id"
    " WHERE t.kind = 'module'";

struct kept_piece {
    int64_t id;
    struct strbuf bytes;
    struct kept_piece *newer;
};

struct ir_reader {
    struct db *db;
    pthread_mutex_t *db_lock, own_lock;
    struct map trees;           /* by the file's id; under `db_lock` */
    struct map bound;           /* by a hash of the file and the name */
    struct map bindings_hashes; /* by the file's id */
    struct loaded_calls loaded;

    pthread_mutex_t pieces_lock;
    struct map pieces; /* by id; NULL once it is dropped */
    struct kept_piece *oldest, *newest;
    size_t kept_bytes;
};

/* Where one body or layout is stored. */
struct slice {
    const struct ir_reader *reader;
    int64_t file_id, tree_id, piece_id;
    size_t start, length;
    bool has_imports;
};

static body_row_vec read_body_rows(struct db_rows *row, struct arena *arena)
{
    body_row_vec bodies = {0};
    while (db_next(row))
        VEC_PUSH_IN(arena, &bodies, (struct body_row){db_int(row, 0), db_int(row, 1)});
    return bodies;
}

body_row_vec db_bodies_of(struct db *db, symbol_id symbol, struct arena *arena)
{
    return read_body_rows(db_query(db, BODIES_OF, "l", symbol), arena);
}

body_row_vec db_all_bodies(struct db *db, struct arena *arena)
{
    return read_body_rows(db_query(db, ALL_BODIES, ""), arena);
}

struct ir_reader *ir_reader_open(struct db *db, pthread_mutex_t *db_lock)
{
    struct ir_reader *reader = xcalloc(1, sizeof *reader);
    reader->db = db;
    reader->db_lock = db_lock ? db_lock : &reader->own_lock;
    pthread_mutex_init(&reader->own_lock, NULL);
    pthread_mutex_init(&reader->pieces_lock, NULL);

    for (struct db_rows *row = db_query(db, BINDINGS, ""); db_next(row);) {
        int64_t file_id = db_int(row, 0), from = db_int(row, 1), to = db_int(row, 2);
        map_entry(&reader->bound, hash_number(file_id, from))->number = to;
        int64_t *hash = &map_entry(&reader->bindings_hashes, file_id)->number;
        *hash = (int64_t)hash_number(hash_number(*hash, from), to);
    }
    for (struct db_rows *row = db_query(db, FILES_OF_MODULES, ""); db_next(row);) {
        uint64_t imports = ir_bindings_hash(reader, db_int(row, 1));
        int64_t *hash = &map_entry(&reader->bindings_hashes, db_int(row, 0))->number;
        *hash = (int64_t)hash_number(*hash, imports);
    }
    loaded_calls_find(&reader->loaded, db, reader);
    MAP_EACH (tree, &reader->loaded.hashes)
        for (struct db_rows *row = db_query(db, FILES_OF_TREE, "l", (int64_t)tree->key);
             db_next(row);) {
            int64_t *hash = &map_entry(&reader->bindings_hashes, db_int(row, 0))->number;
            *hash = (int64_t)hash_number(*hash, tree->number);
        }
    return reader;
}

void ir_assume_loaded(struct ir_reader *reader)
{
    reader->loaded.are_filled = true;
}

static void drop_oldest(struct ir_reader *reader)
{
    struct kept_piece *piece = reader->oldest;
    reader->oldest = piece->newer;
    reader->kept_bytes -= piece->bytes.capacity;
    map_put(&reader->pieces, piece->id, NULL);
    strbuf_free(&piece->bytes);
    free(piece);
}

void ir_reader_close(struct ir_reader *reader)
{
    if (!reader)
        return;
    while (reader->oldest)
        drop_oldest(reader);
    map_free(&reader->pieces);
    pthread_mutex_destroy(&reader->pieces_lock);
    pthread_mutex_destroy(&reader->own_lock);
    map_free(&reader->trees);
    map_free(&reader->bound);
    loaded_calls_free(&reader->loaded);
    map_free(&reader->bindings_hashes);
    free(reader);
}

/* `place` is a file or a module's tree. */
static symbol_id bound_in(const struct ir_reader *reader, int64_t place, symbol_id symbol)
{
    const struct map_entry *bound = map_find(&reader->bound, hash_number(place, symbol));
    return bound ? bound->number : symbol;
}

uint64_t ir_bindings_hash(const struct ir_reader *reader, int64_t file_id)
{
    const struct map_entry *hash = map_find(&reader->bindings_hashes, file_id);
    return hash ? hash->number : 0;
}

static symbol_id bind_in_file(const void *context, symbol_id key, bool is_object)
{
    const struct slice *slice = context;
    symbol_id id = id_in_tree(slice->tree_id, key);
    if (is_object)
        id = bound_in(slice->reader, slice->file_id, id);
    return slice->has_imports ? bound_in(slice->reader, slice->tree_id, id) : id;
}

/* Its `piece_id` is 0 if there is no such row. */
static struct slice find_slice(struct ir_reader *reader, const char *sql, int64_t id,
                               int64_t file_id)
{
    struct slice slice = {reader};
    pthread_mutex_lock(reader->db_lock);
    for (struct db_rows *row = db_query(reader->db, sql, "ll", id, file_id); db_next(row);) {
        slice = (struct slice){reader, db_int(row, 0), .piece_id = db_int(row, 1),
                               .start = db_int(row, 2), .length = db_int(row, 3)};
        struct map_entry *tree = map_entry(&reader->trees, slice.file_id);
        if (!tree->number)
            tree->number = db_scalar(reader->db, TREE_OF_FILE, "l", slice.file_id);
        slice.tree_id = tree->number;
        slice.has_imports = map_find(&reader->bindings_hashes, slice.tree_id) != NULL;
    }
    pthread_mutex_unlock(reader->db_lock);
    return slice;
}

static struct strbuf load_piece(struct ir_reader *reader, int64_t id)
{
    struct strbuf packed = {0}, plain = {0};
    pthread_mutex_lock(reader->db_lock);
    for (struct db_rows *row = db_query(reader->db, PIECE, "l", id); db_next(row);) {
        size_t length;
        const void *bytes = db_blob(row, 0, &length);
        strbuf_add(&packed, bytes, length);
    }
    pthread_mutex_unlock(reader->db_lock);
    bytes_expand(strbuf_text(&packed), packed.length, &plain);
    strbuf_free(&packed);
    return plain;
}

/* Takes `bytes` over. Two threads may bring the same piece; the second then replaces the first. */
static const struct kept_piece *keep_piece(struct ir_reader *reader, int64_t id,
                                           struct strbuf bytes)
{
    while (reader->oldest && reader->kept_bytes + bytes.capacity > KEPT_BYTES)
        drop_oldest(reader);
    struct kept_piece *piece = xcalloc(1, sizeof *piece);
    *piece = (struct kept_piece){id, bytes};
    *(reader->oldest ? &reader->newest->newer : &reader->oldest) = piece;
    reader->newest = piece;
    reader->kept_bytes += bytes.capacity;
    map_put(&reader->pieces, id, piece);
    return piece;
}

/* Empty if the piece is damaged, and so it does not decode. */
static struct strbuf copy_slice(struct ir_reader *reader, const struct slice *slice)
{
    pthread_mutex_lock(&reader->pieces_lock);
    const struct kept_piece *piece = map_get(&reader->pieces, slice->piece_id);
    if (!piece) {
        pthread_mutex_unlock(&reader->pieces_lock);
        struct strbuf bytes = load_piece(reader, slice->piece_id);
        pthread_mutex_lock(&reader->pieces_lock);
        piece = keep_piece(reader, slice->piece_id, bytes);
    }
    struct strbuf copy = {0};
    if (slice->start < piece->bytes.length && slice->length <= piece->bytes.length - slice->start)
        strbuf_add(&copy, piece->bytes.data + slice->start, slice->length);
    pthread_mutex_unlock(&reader->pieces_lock);
    return copy;
}

struct ir_body *ir_read_body(struct ir_reader *reader, int64_t body_id, struct arena *arena,
                             struct error *err)
{
    const struct slice slice = find_slice(reader, BODY, body_id, 0);
    if (!slice.piece_id) {
        error_set(err, "the stored IR is missing");
        return NULL;
    }
    struct strbuf bytes = copy_slice(reader, &slice);
    struct ir_body *body = ir_decode_body(strbuf_text(&bytes), bytes.length,
                                          &(struct ir_binder){bind_in_file, &slice}, arena, err);
    strbuf_free(&bytes);
    if (body)
        loaded_calls_bind(&reader->loaded, body, arena);
    return body;
}

struct ir_layout *ir_read_layout(struct ir_reader *reader, symbol_id record, int64_t file_id,
                                 struct arena *arena)
{
    const struct slice slice = find_slice(reader, LAYOUT, record, file_id);
    if (!slice.piece_id)
        return NULL;
    struct strbuf bytes = copy_slice(reader, &slice);
    struct error damage;
    struct ir_layout *layout =
        ir_decode_layout(strbuf_text(&bytes), bytes.length,
                         &(struct ir_binder){bind_in_file, &slice}, arena, &damage);
    strbuf_free(&bytes);
    return layout;
}
