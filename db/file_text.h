/* A file's stored text, with what the compiler knew about its lines and local names. */
#ifndef DB_FILE_TEXT_H
#define DB_FILE_TEXT_H

#include "db/content.h"

struct line_range {
    uint32_t first, last;
};

/* A parameter, local variable or label, at its declaration or at a use. */
struct local_use {
    uint32_t line, column;
    uint32_t declared_line;
};

typedef VEC(struct line_range) line_range_vec;
typedef VEC(struct local_use) local_use_vec;

struct file_text {
    const char *text;
    size_t length;
    VEC(uint32_t) line_starts; /* offsets; line 1 is at index 0 */
};

/* Loads the text into `arena`; an unknown file is empty. */
struct file_text *file_text_load(struct db *db, int64_t file_id, struct arena *arena);
/* One line without its newline; empty if there is no such line. */
const char *file_text_line(const struct file_text *file, uint32_t line, size_t *length);

/* One line without its newline, read alone: far cheaper than loading the file. "" if none. */
char *file_line(struct db *db, int64_t file_id, uint32_t line, struct arena *arena);

/* Both are sorted, and live in `arena`. */
line_range_vec file_inactive_lines(struct db *db, int64_t file_id, struct arena *arena);
local_use_vec file_local_uses(struct db *db, int64_t file_id, struct arena *arena);

/* For db/file_writer.h. The first returns the number of lines. */
uint32_t file_text_pack(const struct strbuf *text, struct content *content, struct arena *arena);
void file_marks_store(struct db *db, int64_t file_id, const line_range_vec *inactive,
                      const local_use_vec *locals);

#endif
