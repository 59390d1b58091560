/* What the name at a position stands for. */
#ifndef LSP_CURSOR_H
#define LSP_CURSOR_H

#include "lsp/view.h"

struct cursor {
    struct range range;
    struct place place; /* without a file if the index has not seen this name here */
    symbol_vec symbols; /* no tokens among them */
    /* The compiler did not see it: it is newly typed, inactive, or in a file outside the index.
     * The symbols are then the likeliest of that name. */
    bool is_guess;
};

/* The position may also be just behind the name. No symbols is an answer. */
struct cursor cursor_at(struct view *view, struct source *source, struct position position);

#endif
