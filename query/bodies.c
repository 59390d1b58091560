#include "query/bodies.h"

#include "query/refs.h"

static const char ACCESSORS[] = "SELECT b.id, b.file_id"
                                "  FROM accessor CROSS JOIN body AS b ON b.id = body_id"
                                " WHERE member_id = ?";
static const char TABLES_AROUND[] =
    "SELECT b.id, b.file_id"
    "  FROM file AS f CROSS JOIN declaration AS d ON d.file_number = f.number"
    " CROSS JOIN body AS b ON b.symbol_id = d.symbol_id AND b.file_id = f.id"
    " WHERE f.id = ?1 AND b.is_initializer"
    "   AND ?2 BETWEEN d.line - d.lines_before AND d.line + d.lines_after";

struct bodies bodies_open(struct query *query)
{
    return (struct bodies){query, query_ir(query)};
}

bool bodies_close(struct bodies *bodies, struct error *err)
{
    map_free(&bodies->by_id);
    return !bodies->has_failed ||
           error_set(err, "%s is damaged (%s): remove it and run `rdmaxref index` again",
                     db_path(bodies->query->db), bodies->failure.message);
}

static void add_body(struct bodies *bodies, struct body_row row, placed_body_vec *out)
{
    struct query *query = bodies->query;
    struct map_entry *entry = map_entry(&bodies->by_id, (uint64_t)row.id);

    if (!entry->value) {
        const struct ir_body *ir =
            ir_read_body(bodies->reader, row.id, &query->arena, &bodies->failure);

        bodies->has_failed |= !ir;
        if (!ir)
            return;
        const struct placed_body body = {ir, query_file(query, row.file_id),
                                         query_symbol(query, ir->symbol), row.id};

        entry->value = arena_copy(&query->arena, &body, sizeof body);
    }
    if (((const struct placed_body *)entry->value)->symbol)
        VEC_PUSH_IN(&query->arena, out, entry->value);
}

static void add_bodies_of(struct bodies *bodies, const struct symbol *symbol, placed_body_vec *out)
{
    const body_row_vec rows = db_bodies_of(bodies->query->db, symbol->id, &bodies->query->arena);

    VEC_EACH (row, &rows)
        add_body(bodies, *row, out);
}

placed_body_vec bodies_of(struct bodies *bodies, const struct symbol *symbol)
{
    placed_body_vec found = {0};

    if (symbol)
        add_bodies_of(bodies, symbol, &found);
    return found;
}

static void add_rows(struct bodies *bodies, struct db_rows *row, placed_body_vec *out)
{
    while (db_next(row))
        add_body(bodies, (struct body_row){db_int(row, 0), db_int(row, 1)}, out);
}

static void add_tables(struct bodies *bodies, const struct place *place, placed_body_vec *out)
{
    add_rows(bodies, db_query(bodies->query->db, TABLES_AROUND, "li", place->file->id, place->line),
             out);
}

placed_body_vec tables_around(struct bodies *bodies, const struct place *place)
{
    placed_body_vec found = {0};

    add_tables(bodies, place, &found);
    return found;
}

static int compare_bodies(const void *left, const void *right)
{
    const struct placed_body *a = *(const struct placed_body *const *)left;
    const struct placed_body *b = *(const struct placed_body *const *)right;
    int order = compare_files(a->file, b->file);

    if (!order)
        order = COMPARE(a->ir->pos.line, b->ir->pos.line);
    return order ? order : COMPARE(a->symbol->id, b->symbol->id);
}

placed_body_vec bodies_touching(struct bodies *bodies, const struct symbol *symbol)
{
    struct query *query = bodies->query;
    const reference_vec uses = references_of(query, symbol);
    placed_body_vec found = {0};

    if (symbol->kind == KIND_MEMBER)
        add_rows(bodies, db_query(query->db, ACCESSORS, "l", symbol->id), &found);
    else
        add_bodies_of(bodies, symbol, &found);
    VEC_EACH (use, &uses) {
        if (symbol->kind == KIND_MEMBER && use->role != ROLE_WRITE)
            continue;
        const struct symbol *around = function_around(query, use);

        if (!around || around->kind != KIND_FUNCTION)
            add_tables(bodies, &use->place, &found);
        else if (symbol->kind != KIND_MEMBER)
            add_bodies_of(bodies, around, &found);
    }
    VEC_SORT(&found, compare_bodies);
    VEC_UNIQUE(&found, compare_bodies);
    return found;
}
