#include "query/status.h"

static const char UNITS[] = "SELECT count(*), total(error_count > 0) FROM unit WHERE tree_id = ?";
static const char UNITS_REPARSED[] = "SELECT units_reparsed FROM tree WHERE id = ?";
static const char FILES[] = "SELECT count(*), total(NOT compiled), total(lines)"
                            "  FROM file WHERE tree_id = ? AND origin <> 'system'";
static const char BODIES[] =
    "SELECT total(NOT b.is_initializer), total(b.unknown_count)"
    "  FROM file AS f CROSS JOIN body AS b INDEXED BY body_by_file ON b.file_id = f.id"
    " WHERE f.tree_id = ? AND f.origin <> 'system'";
static const char FIRST_ERRORS[] =
    "SELECT u.file_id, e.path, e.line, e.col, e.message, u.error_count, min(e.sequence)"
    "  FROM unit AS u"
    "  JOIN unit_error AS e ON e.unit_id = u.id"
    "  JOIN file AS f ON f.id = u.file_id"
    " WHERE u.tree_id = ? AND u.error_count > 0"
    " GROUP BY u.id ORDER BY f.path, e.path, e.line, e.message";
static const char IMPRECISE[] = "SELECT DISTINCT b.symbol_id, i.reason"
                                "  FROM imprecise AS i CROSS JOIN body AS b ON b.id = i.body_id"
                                " ORDER BY i.reason";

static void read_errors(struct query *query, struct tree_status *status)
{
    for (struct db_rows *row = db_query(query->db, FIRST_ERRORS, "l", status->tree->id);
         db_next(row);) {
        struct parse_error error = {
            .unit = query_file(query, db_int(row, 0)),
            .place = {query_file_at(query, status->tree->name, db_text(row, 1)),
                      (uint32_t)db_int(row, 2), (uint32_t)db_int(row, 3)},
            .path = db_copy(row, 1, &query->arena),
            .message = db_copy(row, 4, &query->arena),
            .count = (unsigned)db_int(row, 5),
        };
        if (!error.place.file)
            error.place = (struct place){error.unit, 0, 0};
        if (error.unit->selected)
            VEC_PUSH_IN(&query->arena, &status->errors, error);
    }
}

static int compare_imprecise(const void *left, const void *right)
{
    const struct imprecise_function *a = left, *b = right;

    return compare_places(&a->place, &b->place);
}

static void read_imprecise(struct query *query, struct tree_status *status)
{
    for (struct db_rows *row = db_query(query->db, IMPRECISE, ""); db_next(row);) {
        const struct symbol *function = query_symbol(query, db_int(row, 0));
        struct imprecise_function one = {place_of_symbol(query, function), function,
                                         db_copy(row, 1, &query->arena)};
        if (one.place.file && one.place.file->selected && function->tree == status->tree)
            VEC_PUSH_IN(&query->arena, &status->imprecise, one);
    }
    VEC_SORT(&status->imprecise, compare_imprecise);
}

int64_t query_unanalysed_files(struct query *query, const struct query_tree *tree)
{
    return db_scalar(query->db, "SELECT count(*) FROM file WHERE tree_id = ? AND compiled = 2", "l",
                     tree->id);
}

struct tree_status query_status(struct query *query, const struct query_tree *tree)
{
    struct tree_status status = {.tree = tree};

    for (struct db_rows *row = db_query(query->db, UNITS, "l", tree->id); db_next(row);) {
        status.units = db_int(row, 0);
        status.units_with_errors = db_int(row, 1);
    }
    status.units_reparsed = db_scalar(query->db, UNITS_REPARSED, "l", tree->id);
    for (struct db_rows *row = db_query(query->db, FILES, "l", tree->id); db_next(row);) {
        status.files = db_int(row, 0);
        status.files_not_compiled = db_int(row, 1);
        status.lines = db_int(row, 2);
    }
    for (struct db_rows *row = db_query(query->db, BODIES, "l", tree->id); db_next(row);) {
        status.functions = db_int(row, 0);
        status.unknown_constructs = db_int(row, 1);
    }
    status.files_not_analysed = query_unanalysed_files(query, tree);
    read_errors(query, &status);
    read_imprecise(query, &status);
    return status;
}
