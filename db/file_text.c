#include "db/file_text.h"

#include <string.h>

#include "base/bytes.h"
#include "base/hash.h"

enum {
    PIECE_LINES = 64
};

static const char PIECE[] = "SELECT text FROM text_piece WHERE id = ?";
static const char INSERT_PIECE[] = "INSERT INTO text_piece VALUES (?, ?)";
static const char DELETE_PIECE[] = "DELETE FROM text_piece WHERE id = ? RETURNING 1";
static const char INACTIVE[] = "SELECT inactive FROM file_marks WHERE file_id = ?";
static const char LOCALS[] = "SELECT locals FROM file_marks WHERE file_id = ?";
static const char INSERT_MARKS[] = "INSERT INTO file_marks VALUES (?, ?, ?)";
static const char DELETE_MARKS[] = "DELETE FROM file_marks WHERE file_id = ?";

static int64_t piece_id(int64_t file_id, uint32_t number)
{
    return hash_to_id(hash_number(file_id, number));
}

static const char *skip_lines(const char *text, const char *end, uint32_t count)
{
    for (; count && text < end; count--) {
        const char *newline = memchr(text, '\n', end - text);
        text = newline ? newline + 1 : end;
    }
    return text;
}

static size_t line_length(const char *text, const char *end)
{
    const char *newline = memchr(text, '\n', end - text);
    return (newline ? newline : end) - text;
}

/* Appends the blob that `sql` selects for `id`; false if there is none. */
static bool append_blob(struct db *db, const char *sql, int64_t id, struct strbuf *out)
{
    struct db_rows *row = db_query(db, sql, "l", id);
    if (!db_next(row))
        return false;
    size_t length;
    const void *bytes = db_blob(row, 0, &length);
    strbuf_add(out, bytes, length);
    db_stop(row);
    return true;
}

struct file_text *file_text_load(struct db *db, int64_t file_id, struct arena *arena)
{
    struct strbuf text = {0};
    for (uint32_t number = 0; append_blob(db, PIECE, piece_id(file_id, number), &text);)
        number++;

    struct file_text *file = ARENA_NEW(arena, struct file_text);
    file->length = text.length;
    file->text = strbuf_finish(&text, arena);
    const char *end = file->text + file->length;
    for (const char *line = file->text; line < end; line = skip_lines(line, end, 1))
        VEC_PUSH_IN(arena, &file->line_starts, (uint32_t)(line - file->text));
    return file;
}

const char *file_text_line(const struct file_text *file, uint32_t line, size_t *length)
{
    if (line == 0 || line > file->line_starts.count) {
        *length = 0;
        return "";
    }
    const char *start = file->text + file->line_starts.items[line - 1];
    *length = line_length(start, file->text + file->length);
    return start;
}

char *file_line(struct db *db, int64_t file_id, uint32_t line, struct arena *arena)
{
    struct db_rows *row = db_query(db, PIECE, "l", piece_id(file_id, (line - 1) / PIECE_LINES));
    if (!db_next(row))
        return arena_strdup(arena, "");

    size_t length;
    const char *piece = db_blob(row, 0, &length);
    const char *start = skip_lines(piece, piece + length, (line - 1) % PIECE_LINES);
    char *copy = arena_strndup(arena, start, line_length(start, piece + length));
    db_stop(row);
    return copy;
}

line_range_vec file_inactive_lines(struct db *db, int64_t file_id, struct arena *arena)
{
    struct strbuf blob = {0};
    append_blob(db, INACTIVE, file_id, &blob);

    line_range_vec ranges = {0};
    for (struct reader in = reader_of(blob.data, blob.length); in.next < in.end;) {
        uint32_t first = get_varint(&in);
        VEC_PUSH_IN(arena, &ranges, (struct line_range){first, first + get_varint(&in)});
    }
    strbuf_free(&blob);
    return ranges;
}

local_use_vec file_local_uses(struct db *db, int64_t file_id, struct arena *arena)
{
    struct strbuf blob = {0};
    append_blob(db, LOCALS, file_id, &blob);

    local_use_vec uses = {0};
    struct local_use use = {0};
    for (struct reader in = reader_of(blob.data, blob.length); in.next < in.end;) {
        use.line += get_varint(&in);
        use.column = get_varint(&in);
        use.declared_line = use.line - (uint32_t)get_signed(&in);
        VEC_PUSH_IN(arena, &uses, use);
    }
    strbuf_free(&blob);
    return uses;
}

static void store_marks(struct db *db, int64_t file_id, const line_range_vec *inactive,
                        const local_use_vec *locals)
{
    struct strbuf ranges = {0}, uses = {0};
    VEC_EACH (range, inactive) {
        put_varint(&ranges, range->first);
        put_varint(&ranges, range->last - range->first);
    }
    uint32_t line = 0;
    VEC_EACH (use, locals) {
        put_varint(&uses, use->line - line);
        put_varint(&uses, use->column);
        put_signed(&uses, (int64_t)use->line - use->declared_line);
        line = use->line;
    }
    db_run(db, INSERT_MARKS, "lbb", file_id, ranges.data, ranges.length, uses.data, uses.length);
    strbuf_free(&ranges);
    strbuf_free(&uses);
}

void file_text_store(struct db *db, int64_t file_id, const struct strbuf *text,
                     const line_range_vec *inactive, const local_use_vec *locals)
{
    const char *piece = strbuf_text(text), *end = piece + text->length;
    for (uint32_t number = 0; piece < end; number++) {
        const char *next = skip_lines(piece, end, PIECE_LINES);
        db_run(db, INSERT_PIECE, "lt", piece_id(file_id, number), piece, (size_t)(next - piece));
        piece = next;
    }
    store_marks(db, file_id, inactive, locals);
}

void file_text_remove(struct db *db, int64_t file_id)
{
    for (uint32_t number = 0; db_scalar(db, DELETE_PIECE, "l", piece_id(file_id, number));)
        number++;
    db_run(db, DELETE_MARKS, "l", file_id);
}
