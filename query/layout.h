/* Where a record's members lie, as the compiler laid them out. */
#ifndef QUERY_LAYOUT_H
#define QUERY_LAYOUT_H

#include "query/symbols.h"

struct laid_member {
    const char *path, *name;     /* "wr.rdma.rkey", "rkey" */
    const struct symbol *symbol; /* or NULL */
    const char *type;
    struct place place;
    unsigned depth;
    uint64_t bit_offset, bit_size; /* from the start of the outermost record */
    uint64_t type_size;            /* in bytes */
    bool is_bit_field, in_union;
    bool is_record;     /* its members follow it */
    bool is_borrowed;   /* it lies in a member whose type has a name of its own */
    uint64_t hole_bits; /* that no member of its record covers, just before it */
    uint64_t tail_bits; /* of a record: after its last member */
};

struct record_layout {
    const struct symbol *record;
    struct place place;
    uint64_t size, tail_bits;
    VEC(struct laid_member) members; /* in the order of the source */
    bool is_cut_short;
};

typedef VEC(struct record_layout) record_layout_vec;

/* Of a struct or union, or of the type of a typedef, member or variable: one for each selected file
 * that defines it. */
record_layout_vec query_layouts(struct query *query, const symbol_vec *symbols);
/* The same without the members that are borrowed. */
record_layout_vec query_own_layouts(struct query *query, const symbol_vec *symbols);

#endif
