/* The forms of a diff: a review as text or Markdown, and its changes as JSON or for an editor. */
#ifndef CLI_REVIEW_DIFF_OUTPUT_H
#define CLI_REVIEW_DIFF_OUTPUT_H

#include "cli/command.h"
#include "query/diff.h"

struct diff_heading {
    const char *old, *new; /* trees or revisions; `new` is NULL for the working tree */
    const char *subject;   /* of one commit of a series, whose id is `new`; else NULL */
    bool follows_another;
};

void print_diff(struct invocation *call, struct diff *diff, const struct diff_heading *heading);

#endif
