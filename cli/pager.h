/* Long answers on a terminal: the pager, and the folding of what does not fit a screen. */
#ifndef CLI_PAGER_H
#define CLI_PAGER_H

#include "cli/command.h"

/* If stdout is a terminal, sends it and stderr through $RDMAXREF_PAGER, $PAGER or less, as git
 * does. Not with --no-pager or --json, nor for a pager that is empty or `cat`. */
void pager_begin(struct invocation *call);
/* Waits until the reader is done. */
void pager_end(void);

/* Whether long lists are cut short: in text for a terminal, unless --all is given. */
bool folds(const struct invocation *call);
/* How many of `count` rows to show. */
size_t rows_to_show(const struct invocation *call, size_t count);
/* Says how many were left out, if any, and which flag opens them. */
void print_folded(size_t left_out, const char *flag);

#endif
