/* From what a user typed to symbols. The forms are `name`, `struct_name.member`, `path:name` and
 * `path:line[:column]`. A path may be given by its last components: `core/verbs.c`. */
#ifndef QUERY_LOOKUP_H
#define QUERY_LOOKUP_H

#include "query/symbols.h"

struct lookup {
    const char *name; /* the last name in it, or NULL for a position */
    /* With the `token` symbols that stand for unresolved uses, unless a member was asked for. */
    symbol_vec symbols;
    /* For `path:name`: unresolved uses count only in these files. Else empty. */
    query_area_vec token_areas;
    /* For a member: the `token` symbols of its name, which may or may not be it. */
    symbol_vec doubtful;
};

/* No symbols is an answer. It fails only for a path that the index does not hold. */
bool lookup_symbol(struct query *query, const char *text, struct lookup *lookup, struct error *err);

/* True for `struct NAME`, `union NAME` and `enum NAME`. */
bool names_tag(const char *text);

/* Those of one kind. */
symbol_vec lookup_of_kind(struct query *query, const struct lookup *lookup, enum symbol_kind kind);

/* `path:line[:column]`: false if `text` has another form. The column is 0 if it is left out. */
bool parse_position(struct arena *arena, const char *text, const char **path, uint32_t *line,
                    uint32_t *column);
/* The one file that `path` names; NULL, with the reason in `err`, for none or several. */
const struct query_file *lookup_file(struct query *query, const char *path, struct error *err);
/* What is defined or used at a place; with column 0, on its line. */
symbol_vec symbols_at(struct query *query, const struct place *place);

/* What is defined on its line: far cheaper. */
symbol_vec symbols_defined_on(struct query *query, const struct place *place);

#endif
