/* Questions about cursors. */
#ifndef INDEXER_LOWER_SYNTAX_H
#define INDEXER_LOWER_SYNTAX_H

#include "indexer/lower/builder.h"

bool is_expression(const struct ast *node);
bool is_implicit_cast(const struct ast *node);
/* Below parentheses, __extension__ and implicit casts. */
const struct ast *unwrapped(const struct ast *node);
/* NULL if the variable has none. */
const struct ast *initializer_of(const struct ast *variable);
/* A key for the declaration that a name refers to. */
uint64_t referent_key(const struct ast *name);
bool has_descendant(const struct ast *root, bool (*matches)(const struct ast *node));
bool is_effect(const struct ast *node);
/* Asks the compiler, which ignores side effects. */
bool evaluate(const struct ast *node, uint64_t *value);
bool is_constant(const struct ast *node);
const struct ir_type *type_of(struct builder *b, const struct ast *node);
/* libclang gives a parameter's type as it was written, so a value may seem to be an array. */
const struct ir_type *value_type_of(struct builder *b, const struct ast *node);
/* A declaration as clang prints it, in `arena`; with `is_whole`, its body or initializer too. */
char *printed(struct arena *arena, CXCursor declaration, bool is_whole);

#endif
