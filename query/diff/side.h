/* One version, as a comparison reads it: its files, its declarations and their tokens. */
#ifndef QUERY_DIFF_SIDE_H
#define QUERY_DIFF_SIDE_H

#include "base/lexer.h"
#include "db/bodies.h"
#include "query/diff.h"
#include "query/drivers.h"

struct side_file {
    const struct query_file *file;
    int64_t state, text_id;
    bool is_source;
    bool differs; /* from the file at its path in the other version; or there is none */
};

struct side {
    struct query *query;
    const struct query_tree *tree;
    const char *parsed_at;
    const struct strmap *absent, *paths;
    struct ir_reader *reader;
    struct drivers *drivers;
    struct strmap files;  /* struct side_file by path, without system headers */
    struct map rewritten; /* the ids of the functions that were edited, added or removed */
    struct map texts;     /* private, by the file's id */
    struct arena *arena;
};

void side_open(struct side *side, const struct version *version,
               const struct conventions *conventions, struct arena *arena);
void side_close(struct side *side);

/* Sets `differs`. A file that the other version has but did not index is not compared. */
void mark_differing_files(struct side *side, const struct side *other);

/* The code of some lines, without comments. */
struct token_walk {
    struct lexer lexer;
    uint32_t last_line;
};

struct token_walk diff_tokens_of(struct side *side, const struct query_file *file,
                                 uint32_t first_line, uint32_t last_line);
/* False at the end. */
bool diff_next_token(struct token_walk *walk, struct token *token);
/* Extends `seed` by the tokens, less those that spell `left_out`, which may be NULL. */
uint64_t diff_hash_tokens(uint64_t seed, struct token_walk walk, const char *left_out);

/* The text, with paths below the tree's folder made relative. */
const char *diff_without_root(const struct side *side, const char *text, struct arena *arena);

#endif
