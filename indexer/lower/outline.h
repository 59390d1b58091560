/* What libclang's cursors leave out, read from the function as clang prints it. There macros are
 * expanded, which they are not in its tokens. */
#ifndef INDEXER_LOWER_OUTLINE_H
#define INDEXER_LOWER_OUTLINE_H

#include "indexer/lower/builder.h"

struct for_outline {
    bool has_start, has_condition, has_step;
};

struct asm_outline {
    const char *text, *text_end; /* the template, as a string literal */
    unsigned output_count;
    bool clobbers_memory;
    string_vec labels;
};

/* These return false or NULL if the text does not tell. */
bool outline_for(struct builder *b, const struct ast *node, struct for_outline *out);
bool outline_asm(struct builder *b, const struct ast *node, struct asm_outline *out);
const struct ast *outline_generic(struct builder *b, const struct ast *node);

void outline_free(struct outline *outline);

#endif
