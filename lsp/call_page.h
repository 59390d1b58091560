/* Caller information in words: the values, locks and context at a call, each with its reason. */
#ifndef LSP_CALL_PAGE_H
#define LSP_CALL_PAGE_H

#include "lsp/page.h"
#include "lsp/view.h"

/* Adds nothing if no call stands at the place. */
void describe_call(struct page *page, struct view *view, const struct place *place);

/* The lock of a LOCK2 row, as its code writes it. */
const char *lock_as_written(const struct flow_fact *fact);

#endif
