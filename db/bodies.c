#include "db/bodies.h"

#include "base/hash.h"
#include "ir/codec.h"

static const char ALL_BINDINGS[] = "SELECT file_id, from_id, to_id FROM binding";
static const char BODY[] = "SELECT file_id, ir FROM body WHERE id = ?";
static const char BODIES_OF[] = "SELECT b.id, b.file_id"
                                "  FROM body AS b JOIN file AS f ON f.id = b.file_id"
                                " WHERE b.symbol_id = ?"
                                " ORDER BY f.path, b.id";
static const char ALL_BODIES[] = "SELECT b.id, b.file_id"
                                 "  FROM file AS f CROSS JOIN body AS b ON b.file_id = f.id"
                                 " ORDER BY f.tree_id, f.path";
static const char LAYOUT[] = "SELECT ir FROM layout WHERE symbol_id = ? LIMIT 1";

struct file_bindings {
    const struct bindings *all;
    int64_t file_id;
};

void bindings_load(struct db *db, struct bindings *bindings)
{
    *bindings = (struct bindings){0};
    for (struct db_rows *row = db_query(db, ALL_BINDINGS, ""); db_next(row);) {
        uint64_t key = hash_number(db_int(row, 0), db_int(row, 1));
        map_entry(&bindings->bound, key)->number = db_int(row, 2);
    }
}

void bindings_free(struct bindings *bindings)
{
    map_free(&bindings->bound);
}

static symbol_id bind_in_file(const void *context, symbol_id symbol)
{
    const struct file_bindings *file = context;
    const struct map_entry *bound = map_find(&file->all->bound, hash_number(file->file_id, symbol));
    return bound ? bound->number : symbol;
}

struct ir_body *body_decode(const void *ir, size_t length, int64_t file_id,
                            const struct bindings *bindings, struct arena *arena, struct error *err)
{
    const struct file_bindings file = {bindings, file_id};
    const struct ir_binder binder = {bind_in_file, &file};
    return ir_decode_body(ir, length, &binder, arena, err);
}

struct ir_body *db_load_body(struct db *db, int64_t body_id, const struct bindings *bindings,
                             struct arena *arena, struct error *err)
{
    struct db_rows *row = db_query(db, BODY, "l", body_id);
    if (!db_next(row)) {
        if (db_ok(db, err))
            error_set(err, "%s is damaged: a function's body is missing", db_path(db));
        return NULL;
    }
    size_t length;
    const void *ir = db_blob(row, 1, &length);
    struct ir_body *body = body_decode(ir, length, db_int(row, 0), bindings, arena, err);
    db_stop(row);
    return body;
}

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

struct ir_layout *db_load_layout(struct db *db, symbol_id record, struct arena *arena)
{
    struct db_rows *row = db_query(db, LAYOUT, "l", record);
    if (!db_next(row))
        return NULL;
    size_t length;
    const void *ir = db_blob(row, 0, &length);
    struct error damage;
    struct ir_layout *layout = ir_decode_layout(ir, length, arena, &damage);
    db_stop(row);
    return layout;
}
