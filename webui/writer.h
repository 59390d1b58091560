/* The parts of the site. Each is written by one thread, through that thread's `struct writer`. */
#ifndef WEBUI_WRITER_H
#define WEBUI_WRITER_H

#include "query/drivers.h"
#include "webui/catalog.h"
#include "webui/output.h"

enum {
    LINES_IN_CALL_DATA = 500
};

struct writer {
    const struct catalog *catalog;
    const struct site_request *request;
    const struct comparisons *comparisons;
    struct output *output;
    struct answer_store *answers;
    struct db *db;
    struct query *query;
    struct drivers *drivers;
    struct arena scratch; /* reset after each part */
    struct arena lasting; /* for what a file's page leaves in the catalog */
    struct strbuf buffer;
};

/* A row of `ref`. */
struct mention {
    struct site_symbol *symbol;
    uint32_t line, column;
    bool is_implied;
};

/* A file while its page and data are written. */
struct open_file {
    struct site_file *file;
    const struct file_text *text;
    VEC(struct mention) mentions; /* by place */
    struct map calls;             /* the set of their place_key() */
};

static inline uint64_t place_key(uint32_t line, uint32_t column)
{
    return (uint64_t)line << 32 | column;
}

static inline const char *shown_driver_name(const struct driver *driver)
{
    return driver->provider ? driver->provider : driver->name;
}

/* Source text without the blanks around it, cut between characters if it is longer than `limit`. */
char *excerpt(struct arena *arena, const char *start, const char *end, size_t limit);

/* Writes the file's page and call data, and leaves its uses, edges and excerpts in the catalog. */
void write_file(struct writer *writer, struct site_file *file);
void write_call_data(struct writer *writer, struct open_file *open);
void write_source_page(struct writer *writer, const struct open_file *open);

/* Gives each finding of the report to its file. */
void place_findings(struct catalog *catalog, struct lint_report *report);

/* These need nothing from the files. */
void write_front_page(struct writer *writer);
void write_folder_pages(struct writer *writer);
void write_matrix_pages(struct writer *writer);
void write_site_data(struct writer *writer);
/* Fills the symbols' `stored_hash` and `stored_context_hash`. */
void hash_stored_rows(struct writer *writer);
void write_locks(struct writer *writer);
void write_findings_page(struct writer *writer);

/* These follow catalog_link(). */
void hash_symbols(struct catalog *catalog);
typedef VEC(const struct site_symbol *) site_symbol_vec;
void write_symbol_shard(struct writer *writer, uint32_t number, const site_symbol_vec *symbols);

#endif
