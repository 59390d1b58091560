#include "db/file_text.h"

#include <string.h>

#include "base/bytes.h"

/* Showing a line expands one piece. */
enum {
    PIECE_LINES = 64
};

static const char PIECES[] = "SELECT p.bytes FROM file AS f"
                             "  JOIN content AS c ON c.id = f.text_id"
                             "  JOIN piece AS p ON p.id >= c.id AND p.id < c.id + c.pieces"
                             " WHERE f.id = ? ORDER BY p.id";
static const char PIECE[] =
    "SELECT id, bytes FROM piece WHERE id = (SELECT text_id FROM file WHERE id = ?) + ?";
static const char INACTIVE[] = "SELECT inactive FROM file_marks WHERE file_id = ?";
static const char LOCALS[] = "SELECT locals FROM file_marks WHERE file_id = ?";
static const char INSERT_MARKS[] = "INSERT INTO file_marks VALUES (?, ?, ?)";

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

/* Appends the blob that `sql` selects for `id`, if there is one. */
static void append_blob(struct db *db, const char *sql, int64_t id, struct strbuf *out)
{
    for (struct db_rows *row = db_query(db, sql, "l", id); db_next(row);) {
        size_t length;
        const void *bytes = db_blob(row, 0, &length);
        strbuf_add(out, bytes, length);
    }
}

struct file_text *file_text_load(struct db *db, int64_t file_id, struct arena *arena)
{
    struct strbuf text = {0}, piece = {0};
    for (struct db_rows *row = db_query(db, PIECES, "l", file_id); db_next(row);) {
        piece_expand(db, row, 0, &piece);
        strbuf_add(&text, strbuf_text(&piece), piece.length);
    }
    strbuf_free(&piece);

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
    struct db_rows *row = db_query(db, PIECE, "li", file_id, (line - 1) / PIECE_LINES);
    if (!db_next(row))
        return arena_strdup(arena, "");
    struct db_memory *memory = db_memory(db);
    if (memory->piece_id != db_int(row, 0))
        piece_expand(db, row, 1, &memory->piece);
    memory->piece_id = db_int(row, 0);
    db_stop(row);

    const char *piece = strbuf_text(&memory->piece), *end = piece + memory->piece.length;
    const char *start = skip_lines(piece, end, (line - 1) % PIECE_LINES);
    return arena_strndup(arena, start, line_length(start, end));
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

void file_marks_store(struct db *db, int64_t file_id, const line_range_vec *inactive,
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

uint32_t file_text_pack(const struct strbuf *text, struct content *content, struct arena *arena)
{
    uint32_t lines = 0;
    const char *piece = strbuf_text(text), *end = piece + text->length;
    for (const char *next = piece; next < end;) {
        next = skip_lines(next, end, 1);
        if (++lines % PIECE_LINES == 0 || next == end) {
            content_add_piece(content, piece, next - piece, arena);
            piece = next;
        }
    }
    return lines;
}
