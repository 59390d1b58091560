/* Running the compiler's front end, in a worker. */
#ifndef INDEXER_PARSE_H
#define INDEXER_PARSE_H

#include "indexer/extract/extract.h"

/* What a worker keeps from one unit to the next. */
struct parser {
    const struct tree_naming *tree;
    CXIndex index;
    struct extractor extractor;
    struct strmap probed;
    struct source_texts texts;
    /* The files that the compiler must not read itself, by real path. Each has the name to give its
     * text under, beside which the compiler then looks for its "headers". */
    struct strmap replaced;
};

struct parse_request {
    const char *path;
    const string_vec *flags;
    const char *pch_path; /* or NULL */
    bool makes_pch;
    const char *stand_ins; /* a header to read first, or NULL */
};

struct parsed {
    struct unit unit;
    struct reading reading;
};

void parser_init(struct parser *parser, const struct project *project,
                 const struct tree_naming *tree);

/* Parses normalised text (base/source.h), and adds the errors to `outcome`, in `arena`. If it is
 * false, the last of them says why there is no unit; else end with parsed_free(). */
bool parse(struct parser *parser, const struct parse_request *request, struct parsed *parsed,
           struct outcome *outcome, struct arena *arena);
void parsed_free(struct parsed *parsed);

/* An error about a whole file. */
void outcome_fail(struct outcome *outcome, const char *location, const char *message,
                  struct arena *arena);

#endif
