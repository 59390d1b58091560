/* What was found in one file, on its way into the tables. Symbols and files go by their keys
 * (db/keys.h), so a part is the same in every tree that has the file. */
#ifndef DB_PART_H
#define DB_PART_H

#include "db/file_text.h"
#include "db/symbols.h"
#include "ir/ir.h"

struct part_symbol {
    symbol_id id, owner_id;
    enum symbol_kind kind;
    const char *name, *owner_name;
    bool is_static;
    bool is_unbound; /* known by name alone: see the `binding` table */
};

/* The fields are those of db/schema.sql. */
struct part_def {
    struct ir_pos pos;
    symbol_id symbol;
    enum symbol_kind kind;
    uint32_t first_line, last_line;
    const char *type, *written_name;
    int64_t value;
    bool has_value, is_guessed;
};

struct part_ref {
    struct ir_pos pos;
    symbol_id symbol, function;
    enum ref_role role;
    bool is_implied;
    bool is_also_read; /* a write whose value is used */
};

/* The text of a function's definition. */
struct part_span {
    struct ir_pos start, end;
    symbol_id function;
};

struct part_inclusion {
    uint32_t line;
    int64_t file_id;
};

/* An encoded body or layout. */
struct part_ir {
    symbol_id symbol;
    bool is_layout, is_initializer;
    uint32_t unknown_count;
    const void *bytes;
    size_t length;
};

/* Everything in a part lives in one arena. */
struct part {
    VEC(struct part_symbol) symbols;
    VEC(struct part_def) defs;
    VEC(struct part_ref) refs;
    local_use_vec locals;
    VEC(struct part_span) spans;
    VEC(struct part_inclusion) inclusions;
    VEC(struct part_ir) irs;
    line_range_vec inactive; /* sorted and disjoint */
    bool has_errors;         /* so the compiler may have passed over active lines too */
    bool is_cxx;
};

#endif
