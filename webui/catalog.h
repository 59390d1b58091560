/* All files, symbols and definitions of the index in memory, under the names that the site gives
 * them. Those names depend on no other row, so an edit changes few files of the site. */
#ifndef WEBUI_CATALOG_H
#define WEBUI_CATALOG_H

#include "base/json_writer.h"
#include "base/map.h"
#include "db/flow.h"
#include "db/symbols.h"
#include "query/drivers.h"

struct site_definition {
    struct site_symbol *symbol;
    const struct site_file *file;
    uint32_t line, column, first_line, last_line;
    enum symbol_kind kind;
    bool is_resolved, has_value;
    int64_t value;
    const char *type;
    const char *declaration, *comment; /* from the file's text, once that was read; or NULL */
};

struct site_use {
    struct site_symbol *symbol;
    const struct site_symbol *function; /* around it, or NULL */
    const struct site_file *file;
    const char *text;
    uint32_t line;
    enum ref_role role;
};

struct site_edge {
    struct site_symbol *caller;
    struct site_symbol *callee; /* a function; also the member or macro that a call goes through */
    const struct site_file *file;
    uint32_t line, column;
    enum edge_kind kind;
    bool is_named; /* the call names `callee`, rather than reaching it */
};

struct site_symbol {
    int64_t id;
    const char *name;
    const char *label; /* see symbol_label() */
    const char *key;   /* in URLs: the label, and among namesakes "~" and a part of the id */
    const struct site_tree *tree;
    struct site_symbol *owner;
    struct kin *kin;                          /* see webui/classes.h; or NULL */
    const struct site_symbol *implementation; /* the body that a macro defined under this name */
    enum symbol_kind kind;
    uint32_t driver; /* of its files, if they agree; else 0 */
    bool is_static;
    bool is_built_in;   /* a token, but one that the compiler knows: `__func__` */
    bool is_in_holding; /* a member that holds functions, or a function that is held */
    bool has_escaped;   /* its address goes to code that is not indexed */
    bool is_followed;   /* it gets a page of its flow */
    VEC(struct site_definition *) definitions;
    VEC(const struct site_symbol *)
    parts; /* members, methods or enumerators, in the source's order */
    /* By place, after catalog_link(). */
    VEC(const struct site_use *) uses;
    VEC(const struct site_edge *) callers, callees;
    /* See webui/hashes.c. */
    uint64_t key_hash;        /* also of its kind, and of the body that it runs as */
    uint64_t definition_hash; /* with the text of their files */
    uint64_t listing_hash;    /* of its uses, callers and callees */
    uint64_t context_hash;    /* of who uses and calls it, wherever that is */
    uint64_t stored_hash, stored_context_hash; /* of each aspect in query/watch.h */
};

struct site_tree {
    int64_t id;
    const char *name;
    const char *folder; /* of its pages, ending in a slash */
    size_t index;
};

struct site_finding {
    const struct lint_finding *is;
    const char *anchor; /* on the page of findings; it outlives edits around the finding */
};

struct hashed_line {
    uint32_t hash, line;
};

struct site_file {
    int64_t id;
    const struct site_tree *tree;
    const char *path;
    const char *key;  /* a few letters that stand for it in data */
    const char *page; /* NULL for a system header, whose text is not stored */
    uint32_t lines;
    uint32_t lines_before; /* of all earlier files that have a page */
    uint32_t driver;       /* from 1, in the order of `struct drivers`; 0 for common code */
    bool is_compiled;
    VEC(struct site_definition *) definitions; /* by place */
    VEC(struct site_finding) findings;         /* by place */
    /* Left by the writing of its page. */
    VEC(struct site_use) uses;
    VEC(struct site_edge) edges;
    VEC(struct hashed_line) hashed_lines;
    uint64_t text_hash;
};

/* Into how many files each kind of data is divided. */
struct shard_counts {
    uint32_t symbols, records, locks, messages, lines;
};

struct catalog {
    VEC(struct site_tree) trees;       /* by name */
    VEC(struct site_file) files;       /* by tree and path */
    VEC(struct site_symbol *) symbols; /* by label, tree and id */
    struct shard_counts shards;
    struct map files_by_id, symbols_by_id;
    struct arena arena;
};

void catalog_load(const struct drivers *drivers, struct catalog *catalog);
/* Hands each file's uses and edges to their symbols. */
void catalog_link(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

/* NULL for an id that is not in the index. */
struct site_file *catalog_file(const struct catalog *catalog, int64_t id);
struct site_symbol *catalog_symbol(const struct catalog *catalog, int64_t id);
/* The tree's only symbol with that label and one of the `kinds`, a bit for each; or NULL. */
struct site_symbol *catalog_symbol_labelled(const struct catalog *catalog, const char *label,
                                            int64_t tree_id, unsigned kinds);

/* Whether it lies in a class or a namespace of C++, and is no data member. */
static inline bool is_scoped(const struct site_symbol *symbol)
{
    return symbol->kind != KIND_MEMBER && symbol->label != symbol->name;
}

/* The function whose text holds the line; or NULL. */
const struct site_symbol *function_around_line(const struct site_file *file, uint32_t line);

/* null for NULL. */
void write_symbol_key(struct json_writer *json, const char *key, const struct site_symbol *symbol);
/* [file, line, function]; the file is null if it is not known. */
void write_step(struct json_writer *json, const struct catalog *catalog, int64_t file_id,
                uint32_t line, int64_t function_id);

#endif
