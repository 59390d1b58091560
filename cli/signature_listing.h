/* The part of `ident` that is about an ops member's signature. */
#ifndef CLI_SIGNATURE_LISTING_H
#define CLI_SIGNATURE_LISTING_H

#include "cli/command.h"
#include "query/symbols.h"

/* Prints nothing for the symbols that are no members, or hold no functions. */
void print_signature_parts(struct invocation *call, const symbol_vec *symbols);

#endif
