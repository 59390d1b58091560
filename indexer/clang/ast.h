/* A snapshot of one top-level declaration's cursors, as a tree that is cheap to walk again.
 * libclang is asked once, without recursion; references and lowering both read the snapshot. */
#ifndef INDEXER_CLANG_AST_H
#define INDEXER_CLANG_AST_H

#include "base/arena.h"
#include "indexer/clang/libclang.h"

struct ast {
    CXCursor cursor;
    enum CXCursorKind kind;
    unsigned child_count;
    struct ast *parent, *first, *last, *next;
};

#define AST_EACH_CHILD(child, node) \
    for (const struct ast *child = (node)->first; child; child = child->next)

/* The children are those of clang_visitChildren(), types and attributes included. */
struct ast *ast_snapshot(CXCursor root, struct arena *arena);

/* The node after `node` in pre-order, or NULL at the end of `root`. */
const struct ast *ast_walk(const struct ast *node, const struct ast *root);
/* The same, leaving out the children of `node`. */
const struct ast *ast_skip(const struct ast *node, const struct ast *root);

/* A function's name with arguments that the compiler did not accept. */
bool is_refused_call(const struct ast *node);

#endif
