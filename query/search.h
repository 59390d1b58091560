/* Symbols by a pattern of their name. */
#ifndef QUERY_SEARCH_H
#define QUERY_SEARCH_H

#include "query/symbols.h"

enum pattern_syntax {
    PATTERN_PREFIX,
    PATTERN_GLOB,  /* of the whole name */
    PATTERN_REGEX, /* POSIX extended, anywhere in the name */
};

struct name_pattern {
    const char *text;
    enum pattern_syntax syntax;
    bool ignores_case;
    size_t limit; /* the search stops when `found` has so many; 0 for none */
};

/* Appends the symbols, but no tokens, whose name or written name matches. It fails for a wrong
 * regular expression. */
bool search_symbols(struct query *query, const struct name_pattern *pattern, symbol_vec *found,
                    struct error *err);

/* Those that match any of the globs. */
symbol_vec symbols_matching(struct query *query, const string_vec *globs);

/* A text that every match of the pattern holds, maybe "". `at_start` says if it begins with it. */
char *required_text(struct arena *arena, const struct name_pattern *pattern, bool *at_start);

#endif
