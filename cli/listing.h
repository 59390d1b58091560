/* What the query commands share: finding the symbol that was asked for, and the three forms of a
 * result (text, --quickfix and --json). */
#ifndef CLI_LISTING_H
#define CLI_LISTING_H

#include "base/json_writer.h"
#include "cli/command.h"
#include "query/refs.h"

/* STATUS_OK if `text` names something; else it has said why not, with close spellings. */
enum exit_status find_symbol(struct invocation *call, const char *text, struct lookup *lookup);
/* The same, keeping only symbols of the kinds in the bit set; `what` names them: "a function". */
enum exit_status find_symbol_of(struct invocation *call, const char *text, unsigned kinds,
                                const char *what, struct lookup *lookup);
/* "; did you mean a, b?", or "". */
const char *spelling_hint(struct invocation *call, const char *text);
/* Says so on stderr, and returns STATUS_NOTHING_FOUND. */
enum exit_status nothing_found(struct invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* "" for one, else "s". */
const char *plural(size_t count);
/* NULL for NULL. */
const char *name_of(const struct symbol *symbol);

/* If so, a listing that has no places must say which tree each part is from. */
bool spans_trees(const struct lookup *lookup);

/* The symbol's label; among namesakes of `lookup`, a spelling that asks for it alone. */
const char *distinct_name(struct invocation *call, const struct lookup *lookup,
                          const struct symbol *symbol);

/* With --quickfix, a path that opens from the current folder. */
const char *shown_path(struct invocation *call, const struct query_file *file);
/* "path:line", in colour. */
void print_place(struct invocation *call, const struct place *place);
/* How a line of a listing begins: "path:line " or, with --quickfix, "path:line:column: ". */
void begin_line(struct invocation *call, const struct place *place);
/* Ends a line that begins with a place only under --quickfix: else the place, if any, goes here. */
void end_line(struct invocation *call, const struct place *place);

/* The fields `tree`, `path`, `line` and `column`; null for a place without a file. */
void write_place(struct invocation *call, struct json_writer *json, const struct place *place);
/* The same as an object under `key`. */
void write_place_as(struct invocation *call, struct json_writer *json, const char *key,
                    const struct place *place);
/* Opens a result's object on stdout and writes its place. Close it with jw_end(). */
struct json_writer begin_result(struct invocation *call, const struct place *place);

/* GNU Global's -x layout: name, line, path, source line. */
void print_cross_reference(struct invocation *call, const char *name, const struct place *place,
                           bool resolved);
void print_definition(struct invocation *call, const struct definition *definition);
void print_use_line(struct invocation *call, const struct reference *use);
void write_reference(struct invocation *call, const struct reference *use);

#endif
