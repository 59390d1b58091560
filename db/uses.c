#include "db/uses.h"

static const char MENTIONS[] = "SELECT f.id, f.width, uses"
                               "  FROM mention CROSS JOIN file AS f ON f.number = file_number"
                               " WHERE symbol_id = ?";
static const char FUNCTION_OF_USE[] =
    "SELECT (SELECT function_id FROM span"
    "         WHERE file_number = f.number AND (place, symbol_id) <= (?2 * f.width + ?3, ?4)"
    "         ORDER BY place DESC, symbol_id DESC LIMIT 1)"
    "  FROM file AS f WHERE f.id = ?1";

use_row_vec db_uses_of(struct db *db, int64_t symbol_id)
{
    use_row_vec uses = {0};
    for (struct db_rows *row = db_query(db, MENTIONS, "l", symbol_id); db_next(row);) {
        int64_t file_id = db_int(row, 0), width = db_int(row, 1);
        const char *next = db_text(row, 2);
        next += *next == '[';
        uint64_t last_place = UINT64_MAX;
        for (char *end; next; next = *end == ',' ? end + 1 : NULL) {
            uint64_t packed = strtoull(next, &end, 10), place = packed / USES_PER_PLACE;
            if (place == last_place && uses.count)
                VEC_LAST(&uses).is_also_read = true;
            else
                VEC_PUSH(&uses, (struct use_row){file_id, place / width, place % width,
                                                 packed % IMPLIED_BIT, packed & IMPLIED_BIT});
            last_place = place;
        }
    }
    return uses;
}

int64_t db_function_of_use(struct db *db, int64_t symbol_id, const struct use_row *use)
{
    return db_scalar(db, FUNCTION_OF_USE, "liil", use->file_id, use->line, use->column, symbol_id);
}
