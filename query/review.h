/* A diff's changes as a review: in sections, the riskiest first, and cut to a screen or two.
 *
 * In its texts, whatever comes from the sources or from a user stands between REVIEW_CODE and
 * REVIEW_PROSE, and has no control characters. All else is our own words. */
#ifndef QUERY_REVIEW_H
#define QUERY_REVIEW_H

#include "query/diff.h"

enum {
    REVIEW_CODE = '\001',
    REVIEW_PROSE = '\002',
};

struct review_item {
    const char *text;
    struct place place;
    string_vec notes; /* a line each */
};

struct review_section {
    const char *title;
    VEC(struct review_item) items;
    size_t shown; /* how many of them fit */
};

struct review {
    const char *summary;
    VEC(struct review_section) sections; /* none is empty */
};

/* It lives in the diff's arena. If `is_whole`, nothing is cut. */
struct review review_of(struct diff *diff, bool is_whole);

/* The text between those marks. */
const char *review_code(struct arena *arena, const char *text);

#endif
