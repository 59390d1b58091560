/* A part is what the compiler found in one file, under one meaning of its macros. It is named by
 * its hash, so the many units that see a header alike share one part. */
#ifndef INDEXER_PART_H
#define INDEXER_PART_H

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
};

int compare_positions(struct ir_pos a, struct ir_pos b);

/* Sorts the rows, and keeps one of each kind for a symbol at a position. */
void part_tidy(struct part *part);

/* For these three, `part` must be tidy. */
const struct part_symbol *part_symbol(const struct part *part, symbol_id id);
bool part_is_inactive(const struct part *part, uint32_t line);
void part_encode(const struct part *part, struct strbuf *out);
/* Adds the rows to `part`, whose inactive lines shrink to those of both unless `is_first`. The rows
 * point into `bytes`. False on damage. */
bool part_decode_into(struct part *part, const void *bytes, size_t length, bool is_first,
                      struct arena *arena);

#endif
