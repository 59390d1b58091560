/* What file_pack.c hands to file_writer.c. The fields are those of db/schema.sql. */
#ifndef DB_PACKED_FILE_H
#define DB_PACKED_FILE_H

#include "db/content.h"
#include "db/file_writer.h"

struct mention {
    symbol_id symbol;
    const char *uses;
};

struct span {
    int64_t place;
    symbol_id symbol, function;
};

struct packed_ir {
    const struct part_ir *ir;
    int64_t key; /* of a body */
    uint64_t hash;
    uint32_t line; /* of a body */
    uint32_t piece, start;
};

struct packed_file {
    const struct file_rows *rows;
    uint32_t lines;
    int64_t width;
    struct content text, code;
    VEC(struct mention) mentions;
    VEC(struct span) spans;
    VEC(struct packed_ir) irs;
};

#endif
