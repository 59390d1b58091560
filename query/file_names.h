/* All that is written in one file, for those who ask about many places in it. */
#ifndef QUERY_FILE_NAMES_H
#define QUERY_FILE_NAMES_H

#include "base/lexer.h"
#include "db/file_text.h"
#include "query/symbols.h"

/* A symbol where it is defined, or where a use spells it out. */
struct written_name {
    uint32_t line, column;
    int64_t symbol_id;
};

struct file_names {
    const struct query_file *file;
    const struct file_text *text;
    /* Each by place. */
    definition_vec definitions;
    VEC(struct written_name) written;
    local_use_vec locals;
};

/* In the query's arena. */
const struct file_names *file_names_load(struct query *query, const struct query_file *file);

/* The symbols whose name begins exactly there. */
symbol_vec names_at(struct query *query, const struct file_names *names, uint32_t line,
                    uint32_t column);
/* The function or macro whose definition holds the line; or NULL. */
const struct definition *definition_around(const struct file_names *names, uint32_t line);

/* A lexer for the rest of the file, from a place that lies in no token. */
struct lexer lexer_from(const struct file_text *text, uint32_t line, uint32_t column);

#endif
