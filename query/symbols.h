/* Symbols, their definitions, and what a user's spelling of one stands for. */
#ifndef QUERY_SYMBOLS_H
#define QUERY_SYMBOLS_H

#include "db/symbols.h"
#include "query/query.h"

struct symbol {
    int64_t id;
    const struct query_tree *tree;
    const char *name;
    const char *label; /* see symbol_label() */
    enum symbol_kind kind;
    int64_t owner_id;
    const char *owner; /* a member's record or an enumerator's enum; may be NULL */
    bool is_static;
    const struct local *local; /* see query/locals.h; NULL for a symbol of the index */
};

typedef VEC(const struct symbol *) symbol_vec;

/* Symbols live as long as the session. NULL for the id 0 and for one that is not in the index. */
const struct symbol *query_symbol(struct query *query, int64_t id);
/* Before a walk over the whole index: one pass costs less than finding each symbol. */
void load_all_symbols(struct query *query);
/* Every symbol of that name, in any tree, with the functions that a macro made under it. */
symbol_vec symbols_named(struct query *query, const char *name);
/* Those functions alone. */
symbol_vec symbols_written_as(struct query *query, const char *name);
/* A record's members or an enum's enumerators, in the order of the source. */
symbol_vec symbols_owned_by(struct query *query, const struct symbol *owner);
bool symbols_include(const symbol_vec *symbols, const struct symbol *symbol);

struct definition {
    struct place place;
    const struct symbol *symbol;
    enum symbol_kind kind; /* the symbol's, or KIND_PROTOTYPE */
    bool resolved;
    uint32_t first_line, last_line;
    const char *type;         /* may be NULL */
    const char *written_name; /* of a function made by a macro; else NULL */
    bool has_value;
    int64_t value; /* an enumerator's value, a member's bit offset, a record's size */
};

typedef VEC(struct definition) definition_vec;

/* Definitions and prototypes in selected files, by place. */
definition_vec query_definitions(struct query *query, const symbol_vec *symbols);
definition_vec definitions_in_file(struct query *query, const struct query_file *file);
/* The function whose text holds the line; or NULL. */
const struct symbol *function_at(struct query *query, const struct place *place);
/* The one to show for a symbol, selected or not: a body before a prototype. NULL if none. */
const struct definition *main_definition(struct query *query, const struct symbol *symbol);
/* Its place; without a file if there is none, or if `symbol` is NULL. */
struct place place_of_symbol(struct query *query, const struct symbol *symbol);
void sort_by_definition(struct query *query, symbol_vec *symbols);
/* The system's prototypes of that name. They are all there is for a function of the C library, such
 * as `send`, if one program of the tree has its own. */
definition_vec system_prototypes(struct query *query, const struct symbol *symbol);

#endif
